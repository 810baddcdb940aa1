"""Finds priorities that read like one chain, but do not act as one.

`priority a > b` and `priority b > c` let a outweigh c only by way of a step of b. Where b cannot
take one, a does not outweigh c. Their author nearly always meant `priority a > b > c`.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from logicpref.base import limits
from logicpref.base.masks import full
from logicpref.base.problems import Problem, lines_of
from logicpref.model.cpnet.abstraction import freed_by_variable
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.spelling import Spelling
from logicpref.model.cpnet.statements import PriorityRule
from logicpref.model.domain.conditions import can_hold, conjoin
from logicpref.solvers.deadline import Deadline


def split_chains(net: Net, deadline: Deadline) -> list[Problem]:
    """Return a warning for each chain that is stated in pieces, with the statement to add."""
    return list(islice(_Chains(net, deadline).warnings(), limits.ERRORS_SHOWN))


class _Chains:
    def __init__(self, net: Net, deadline: Deadline) -> None:
        self._net, self._deadline = net, deadline
        self._outweighed = defaultdict(set, freed_by_variable(net))
        self._led_by: dict[int, list[PriorityRule]] = defaultdict(list)
        for priority in net.priorities:
            for x, _ in priority.freeing():
                self._led_by[x].append(priority)

    def warnings(self) -> Iterator[Problem]:
        # Chains start at the top, so that one warning covers all the pieces below.
        below = set().union(*self._outweighed.values())
        for first in sorted(self._net.priorities, key=lambda each: below >= set(each.tiers[0])):
            for chain, pieces in self._extensions(first, [first]):
                while longer := next(self._extensions(chain, pieces, only_at_end=True), None):
                    chain, pieces = longer
                yield self._warning(chain, pieces)
                for x, later in chain.freeing():
                    self._outweighed[x] |= later

    def _extensions(
        self, chain: PriorityRule, pieces: list[PriorityRule], *, only_at_end: bool = False
    ) -> Iterator[tuple[PriorityRule, list[PriorityRule]]]:
        """Yield each valid chain that follows this one down to some variable, and then another."""
        for at in range(len(chain.tiers) - 1 if only_at_end else 1, len(chain.tiers)):
            for piece in (piece for x in chain.tiers[at] for piece in self._led_by[x]):
                self._deadline.check()
                if piece not in pieces and (joined := self._joined(chain, at, piece)):
                    yield joined, [*pieces, piece]

    def _joined(self, chain: PriorityRule, at: int, piece: PriorityRule) -> PriorityRule | None:
        start = next(i for i, tier in enumerate(piece.tiers) if set(tier) & set(chain.tiers[at]))
        link = tuple(x for x in chain.tiers[at] if x in piece.tiers[start])
        tiers = (*chain.tiers[:at], link, *piece.tiers[start + 1 :])
        joined = PriorityRule(tiers, conjoin([*chain.conditions, *piece.conditions]))
        return joined if self._missing_pair(joined) and self._is_valid(joined) else None

    def _missing_pair(self, chain: PriorityRule) -> tuple[int, int] | None:
        """Return two variables of which only this chain says that the first outweighs the other."""
        net = self._net
        for x, later in chain.freeing():
            for y in sorted(later - self._outweighed[x]) if net.rules_of[x] else ():
                if net.classes.of(y, 0) != full(net.space.sizes[y]):
                    return x, y
        return None

    def _is_valid(self, chain: PriorityRule) -> bool:
        variables = chain.variables()
        named = [*variables, *(x for x, _ in chain.conditions)]
        if len(set(named)) < len(named) or not can_hold(chain.conditions):
            return False
        return not any(
            y in self._net.parents[x] or x in self._outweighed[y]
            for x, later in chain.freeing()
            for y in later
        )

    def _warning(self, chain: PriorityRule, pieces: list[PriorityRule]) -> Problem:
        names = self._net.space.names
        pair = self._missing_pair(chain)
        assert pair is not None
        places = [piece.place for piece in pieces if piece.place]
        where = f" ({lines_of(places)})" if places else ""
        statement = Spelling(self._net.space).statement(chain)
        message = (
            f"{names[pair[0]]} does not always outweigh {names[pair[1]]}, because separate "
            f"priorities{where} do not form one chain. If it should, add '{statement}'."
        )
        return Problem(message, pieces[-1].place, "split-priority")
