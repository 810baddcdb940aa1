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

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from itertools import pairwise, permutations
from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Codes, Ints
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.recoding import Recoding, centres_in, stated_numbers
from logicpref.model.cpnet.rules import Rule
from logicpref.model.cpnet.statements import PriorityRule, Trade, TradeOffRule
from logicpref.model.domain.numbers import INFINITY, between, mirrored
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.space import Outcome, Space

_REPRESENTATIVES = 2  # in each interval: one for each outcome of a question


class Representatives(NamedTuple):
    """Maps some numbers to their representative points.

    A number takes the code in `first` if it comes first in its pair, and else that in `second`.
    `rank` gives the order of the numbers, which is by their distance from the centre if there is
    one.
    """

    first: Ints
    second: Ints
    rank: Ints


class FiniteAbstraction:
    """The finite form of a net. Without numbers, `net` and `exact` are that net itself.

    All moves of `net` are real ones, which is enough for the prefilters. Only `exact`, which has
    the stutter steps too, leaves out no way from one representative point to another.
    """

    def __init__(self, net: Net) -> None:
        self.net = net
        self.endless: list[int] = []
        self._stated: dict[int, NumericDomain] = {}
        if not net.space.numeric_domains:
            return
        centres, freeing = centres_in(net), freed_by_variable(net)
        for x, numbers in stated_numbers(net).items():
            has_direction = any(rule.direction for rule in net.rules_of[x])
            if has_direction and (x in centres or x in freeing):
                self.endless.append(x)
            domain = self._stated[x] = NumericDomain.through(
                numbers, 1 + (x in self.endless), centres.get(x)
            )
            limits.STATED_NUMBERS.check(
                len(domain.breakpoints), net.space.names[x], net.space[x].place
            )
        domains = {x: with_representatives(domain, ()) for x, domain in self._stated.items()}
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
            {x: with_representatives(self._stated[x], numbers[x]) for x in numbers}
        )

    def representatives(self, space: Space, outcomes: Codes) -> dict[int, Representatives]:
        """Return, for each `numbers` variable, where these outcomes of another space go."""
        return {
            x: self._representatives(x, domain, outcomes[:, x])
            for x, domain in space.numeric_domains.items()
        }

    def _representatives(self, x: int, domain: NumericDomain, codes: Ints) -> Representatives:
        stated, fine = self._stated[x], self.net.space.numeric_domains[x]
        distinct, which = np.unique(codes, return_inverse=True)
        numbers = list(map(domain.number, distinct.tolist()))
        keys = [_folded(stated, number) for number in numbers]
        rank_of = {key: rank for rank, key in enumerate(sorted(set(keys)))}
        rows = []
        for number, key in zip(numbers, keys):
            at = bisect_left(stated.breakpoints, number)
            if stated.breakpoints[at : at + 1] == (number,):
                first = second = number
            else:
                start = at * (_REPRESENTATIVES + 1)
                first, second = fine.breakpoints[start : start + _REPRESENTATIVES]
                if key != number:  # below the centre, the higher representative is the nearer one
                    first, second = second, first
            rows.append((fine.code(first), fine.code(second), rank_of[key]))
        return Representatives(*np.array(rows, dtype=np.int16).reshape(-1, 3)[which].T)

    def pairs(self, space: Space, better: Codes, worse: Codes) -> tuple[Codes, Codes]:
        """Return pairs of another space as pairs of the net's that have the same verdicts."""
        if not space.numeric_domains:
            return better, worse
        both = np.vstack([better, worse])
        others = np.roll(np.arange(len(both)), len(better))
        for x, (first, second, rank) in self.representatives(space, both).items():
            both[:, x] = np.where(rank > rank[others], second, first)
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
