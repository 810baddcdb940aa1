"""One finite net that answers every question about a net with `numbers` variables.

Statements name only a few numbers, the breakpoints, and treat all numbers in one open interval
between them alike. So all that matters of a question's two numbers is their intervals and their
order. Each interval gets two representative points, which stand for a question's numbers. Around
those lie samples, which stand for the numbers that a proof may pass through. The abstraction is
exact: it entails a pair just if the net over the real numbers does.

A real number can always move a little further within its interval. That matters where the move
frees another variable, or leads to the other side of a centre. Such a variable is called `endless`.
It gets two samples in each stretch, so that there is room for one such move, and stutter steps
between the two, which renew that room and stand for no real change.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from itertools import pairwise, permutations

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Codes
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.recoding import Recoding, centres_in, stated_numbers
from logicpref.model.cpnet.rules import Rule
from logicpref.model.cpnet.statements import PriorityRule, Trade, TradeOffRule
from logicpref.model.domain.numbers import INFINITY, between, mirrored
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.space import Outcome, Space

_REPRESENTATIVES = 2  # in each interval: one for each outcome of a question


class FiniteAbstraction:
    """The finite form of a net. Without numbers, `net` and `exact` are that net itself.

    All moves of `net` are real ones, which is enough for the prefilters. Only `exact`, which has
    the stutter steps too, leaves out no way from one representative point to another.
    """

    def __init__(self, net: Net) -> None:
        self.net = net
        self.endless: list[int] = []
        self.stated: dict[int, NumericDomain] = {}
        """For each `numbers` variable, the domain with just the numbers that statements name."""
        if not net.space.numeric_domains:
            return
        centres, freeing = centres_in(net), freed_by_variable(net)
        for x, numbers in stated_numbers(net).items():
            has_direction = any(rule.direction for rule in net.rules_of[x])
            if has_direction and (x in centres or x in freeing):
                self.endless.append(x)
            domain = self.stated[x] = NumericDomain.through(
                numbers, 1 + (x in self.endless), centres.get(x)
            )
            limits.STATED_NUMBERS.check(
                len(domain.breakpoints), net.space.names[x], net.space[x].place
            )
        domains = {x: with_representatives(domain, ()) for x, domain in self.stated.items()}
        self.net = Recoding(net.space, net.space.with_numeric_domains(domains)).net(net)

    @cached_property
    def exact(self) -> Net:
        return with_stutter_steps(self.net, self.endless)

    def space_for(self, *outcomes: Outcome) -> Space:
        """Return the net's space, with the numbers of up to two outcomes as representatives.

        No code changes, so a proof that was found on `net` can be decoded in this space.
        """
        space = self.net.space
        numbers = space.numbers_in(*outcomes)
        return space.with_numeric_domains(
            {x: with_representatives(self.stated[x], numbers[x]) for x in numbers}
        )

    def representatives(self, x: int) -> Codes:
        """Return the two representative points of each stated interval and breakpoint of x.

        The rows alternate between open intervals and breakpoints, from low to high. Of two numbers
        in a question, the lower takes the code in the first column, and the higher that in the
        second. If there is a centre, the one that is nearer to it takes the first.
        """
        stated, fine = self.stated[x], self.net.space.numeric_domains[x]
        codes = list(map(fine.code, fine.breakpoints))
        rows = []
        for at, high in enumerate([*stated.breakpoints, INFINITY]):
            start = at * (_REPRESENTATIVES + 1)
            inside = codes[start : start + _REPRESENTATIVES]
            rows.append(
                inside[::-1] if _folded(stated, high) != high or high == stated.centre else inside
            )
            if high.is_finite():
                rows.append([fine.code(high)] * _REPRESENTATIVES)
        return np.array(rows, dtype=np.int16)

    def pairs(self, space: Space, better: Codes, worse: Codes) -> tuple[Codes, Codes]:
        """Return pairs of another space as pairs of the net's that have the same verdicts."""
        if not space.numeric_domains:
            return better, worse
        both = np.vstack([better, worse])
        others = np.roll(np.arange(len(both)), len(better))
        for x, domain in space.numeric_domains.items():
            distinct, which = np.unique(both[:, x], return_inverse=True)
            numbers, stated = list(map(domain.number, distinct.tolist())), self.stated[x]
            keys = [_folded(stated, number) for number in numbers]
            rank_of = {key: rank for rank, key in enumerate(sorted(set(keys)))}
            rank = np.array([rank_of[key] for key in keys], dtype=int)[which]
            ends = stated.breakpoints
            rows = np.array(
                [bisect_left(ends, n) + bisect_right(ends, n) for n in numbers], dtype=int
            )
            both[:, x] = self.representatives(x)[rows[which], (rank > rank[others]).astype(int)]
        return both[: len(better)], both[len(better) :]


def with_stutter_steps(net: Net, variables: Iterable[int]) -> Net:
    """Return the net with moves both ways between neighbouring samples of these variables."""
    stutter_steps = [
        TradeOffRule((Trade(x, one, other),))
        for x in variables
        for samples in net.space.numeric_domains[x].codes_in_intervals()
        for one, other in permutations(samples)
    ]
    return replace(net, trade_offs=(*net.trade_offs, *stutter_steps)) if stutter_steps else net


def freed_by_variable(net: Net) -> dict[int, set[int]]:
    """Return, for each variable whose flips can free others, the set of those others."""
    found: dict[int, set[int]] = defaultdict(set)
    for statement in net.wider_statements:
        if isinstance(statement, Rule):
            found[statement.variable].update(statement.frees)
        elif isinstance(statement, PriorityRule):
            for x, later in statement.freeing():
                found[x] |= later
    return dict(found)


def _folded(domain: NumericDomain, number: Decimal) -> Decimal:
    """Return whichever of a number and its mirror image is not below the centre."""
    return number if domain.centre is None else max(number, mirrored(number, domain.centre))


def with_representatives(stated: NumericDomain, numbers: Iterable[Decimal]) -> NumericDomain:
    """Return the domain with two more breakpoints in each open interval.

    They are these numbers where any fall in the interval, and round numbers elsewhere.
    """
    wanted = sorted({_folded(stated, number) for number in numbers})
    breakpoints = list(stated.breakpoints)
    for low, high in pairwise([-INFINITY, *stated.breakpoints, INFINITY]):
        if stated.centre is None or low >= stated.centre:
            inside = [number for number in wanted if low < number < high]
            breakpoints += inside + between(
                max([low, *inside]), high, _REPRESENTATIVES - len(inside)
            )
    return NumericDomain.through(breakpoints, stated.samples, stated.centre)
