"""Finds rules that can apply together and contradict each other, without listing contexts.

The problem is as hard as SAT. The search splits into cases, and is sound and complete unless it
raises `TooLargeError` at its limit.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from logicpref.base import limits
from logicpref.base.errors import TooLargeError
from logicpref.base.masks import full, lowest
from logicpref.model.cpnet.rules import Rule, Tiers, above_itself, chain, combined
from logicpref.model.domain.conditions import Conditions, can_hold, conjoin


class RuleIndex:
    """Tells which rules can apply where. A set of rules is a bit mask of their positions."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.everything = full(len(rules))
        self._testing: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        for at, rule in enumerate(rules):
            for parent, values in rule.conditions:
                self._testing[parent][values] |= 1 << at
        self._testing = dict(self._testing)

    def possible(self, conditions: Iterable[tuple[int, int]]) -> int:
        """Return the rules that can apply somewhere within these conditions."""
        failing = 0
        for parent, possible in conditions:
            for values, rules in self._testing[parent].items():
                if not values & possible:
                    failing |= rules
        return self.everything & ~failing


def clashing_context(rules: Sequence[Rule], index: RuleIndex, size: int) -> Conditions | None:
    """Conditions under which some of these ordinary rules put a value above itself.

    Take rules that form a cycle when their conditions are ignored. If the conditions can all hold,
    that is a clash. If not, take one of the rules: a clash either lies within its conditions, or
    does without it. With two values, that compares each rule with the opposite ones just once.
    """
    alike: dict[Tiers, int] = defaultdict(int)
    for at, rule in enumerate(rules):
        alike[rule.tiers] |= 1 << at
    cases: list[tuple[int, Conditions]] = [(index.everything, ())]
    for _ in range(limits.CLASH_CASES + limits.CLASH_CASES_PER_RULE * len(rules)):
        if not cases:
            return None
        possible, context = cases.pop()
        cycle = _cycle(rules, alike, possible, size)
        if not cycle:
            continue
        together = conjoin([*context, *(each for at in cycle for each in rules[at].conditions)])
        if can_hold(together):
            return together
        for at in cycle:
            narrower = conjoin([*context, *rules[at].conditions])
            if narrower != context:
                cases.append((possible & ~(1 << at), context))
                cases.append((possible & index.possible(narrower), narrower))
                break
    raise TooLargeError


def _cycle(rules: Sequence[Rule], alike: dict[Tiers, int], possible: int, size: int) -> list[int]:
    """Return the positions of some `possible` rules whose orders form a cycle, if any do."""
    taken: dict[Tiers, int] = {}
    while possible:
        # A few rules nearly always do, so look after 1, 2, 4, ... different orders.
        wanted = 2 * len(taken) + 1
        while possible and len(taken) < wanted:
            at = lowest(possible)
            taken[rules[at].tiers] = at
            possible &= ~alike[rules[at].tiers]
        some = [rules[at] for at in taken.values()]
        value = above_itself(combined([rule.order(size) for rule in some], size))
        if value is not None:
            return [taken[rule.tiers] for rule in chain(some, size, value, value)]
    return []
