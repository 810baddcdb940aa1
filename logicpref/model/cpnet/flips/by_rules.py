"""A conditional preference table that is kept as its rules.

Its cost follows the length of the text, however many contexts there are. The order in a context is
worked out when it is asked for, and cached by the set of rules that apply.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Bools, Ints
from logicpref.base.errors import TooLargeError
from logicpref.base.masks import members
from logicpref.model.cpnet.flips.clashes import RuleIndex, clashing_context
from logicpref.model.cpnet.flips.flips import Flips
from logicpref.model.cpnet.move import Move
from logicpref.model.cpnet.rules import (
    Order,
    Rule,
    Tiers,
    above_itself,
    applying,
    chain,
    combined,
    ordinary,
    parents_in,
)
from logicpref.model.domain.conditions import (
    Condition,
    Conditions,
    Context,
    can_hold,
    conjoin,
    escapes,
    example_of,
    left_to_meet,
    rows_meeting,
    uncovered,
)

_ORDERS_KEPT = 1_024  # a search stays among a few sets of rules, and a long run must not pile up
# Showing that ordinary rules leave no room for an `otherwise` only sharpens the prefilters, so
# it gets about as long as reading the rules did.
_COVER_EFFORT_PER_RULE = 100


class RuleFlips(Flips):
    def __init__(self, sizes: Sequence[int], variable: int, rules: Iterable[Rule]) -> None:
        self._sizes = sizes
        self._rules = [rule for rule in rules if can_hold(rule.conditions)]
        self._ordinary = ordinary(self._rules)
        self._fallbacks = [rule for rule in self._rules if rule.otherwise]
        self._orders: dict[int, Order] = {}
        super().__init__(variable, sizes[variable], parents_in(self._rules))

    @cached_property
    def _index(self) -> RuleIndex:
        return RuleIndex(self._ordinary)

    def _combined(self, rules: Iterable[Rule]) -> Order:
        distinct = {rule.tiers: rule for rule in rules}
        return combined([rule.order(self.size) for rule in distinct.values()], self.size)

    def _uncovered(self, effort: int = limits.GAP_EFFORT) -> Iterator[Conditions]:
        return uncovered(self._sizes, [rule.conditions for rule in self._ordinary], effort=effort)

    def order(self, context: Context) -> Order:
        holding = self._index.possible((parent, 1 << context[parent]) for parent in self.parents)
        order = self._orders.get(holding)
        if order is None:
            if len(self._orders) >= _ORDERS_KEPT:
                self._orders.clear()
            rules = [self._ordinary[at] for at in members(holding)]
            order = self._orders[holding] = self._combined(rules or self._fallbacks)
        return order

    def allows_rows(self, columns: Ints, sources: Ints, targets: Ints) -> Bools:
        """Spread from each source through the orders that apply in its row, to a fixed point."""
        rows_with = self._rows_by_tiers(columns.T)
        everyone = np.arange(len(sources))
        reached = np.zeros((len(sources), self.size), dtype=bool)
        reached[everyone, sources] = True
        known = 0
        while known < np.count_nonzero(reached):
            known = int(np.count_nonzero(reached))
            for tiers, rows in rows_with.items():
                reached[rows] = _with_all_below(reached[rows], tiers)
        return np.asarray(reached[everyone, targets] & (sources != targets))

    def _rows_by_tiers(self, outcomes: Ints) -> dict[Tiers, Bools]:
        """Return, for each order that a rule gives, the outcomes at which that order applies."""
        found = {rule.tiers: np.zeros(len(outcomes), dtype=bool) for rule in self._rules}
        covered = np.zeros(len(outcomes), dtype=bool)
        for rule in self._ordinary:
            met = rows_meeting(outcomes, rule.conditions)
            found[rule.tiers] |= met
            covered |= met
        for rule in self._fallbacks:
            found[rule.tiers] |= ~covered
        return found

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        return tuple(move for rule in self._rules for move in rule.moves(self._ordinary))

    def move_to(self, point: Context, target: int) -> Move:
        source = point[self.variable]
        rules = chain(applying(self._rules, point), self.size, source, target)
        needs = [condition for rule in rules for condition in rule.conditions]
        if rules[0].otherwise:
            needs += escapes(point, (rule.conditions for rule in self._ordinary))
        needs.append(Condition(self.variable, 1 << source))
        targets = rules[0].order(self.size)[source] | 1 << target
        return Move(conjoin(needs), (Condition(self.variable, targets),))

    @cached_property
    def _live_rules(self) -> list[Rule]:
        """All the rules, but no `otherwise` where the others are seen to cover every context."""
        with suppress(TooLargeError):
            effort = _COVER_EFFORT_PER_RULE * len(self._rules)
            if self._fallbacks and next(self._uncovered(effort), None) is None:
                return self._ordinary
        return self._rules

    @cached_property
    def reach(self) -> Order:
        return self._combined(self._live_rules)

    def _restricted(self, values: tuple[int | None, ...]) -> Flips:
        fixed = {parent: value for parent, value in zip(self.parents, values) if value is not None}
        left = ((rule, left_to_meet(rule.conditions, fixed)) for rule in self._rules)
        rules = (replace(rule, conditions=rest) for rule, rest in left if rest is not None)
        return RuleFlips(self._sizes, self.variable, rules)

    @cached_property
    def essential(self) -> Flips:
        rules = self._live_rules
        alike = len({rule.tiers for rule in rules}) == 1
        if self.parents and alike and not all(rule.conditions for rule in rules):
            return RuleFlips(self._sizes, self.variable, [Rule(self.variable, rules[0].tiers)])
        return self

    def unordered_contexts(self) -> Iterator[Conditions]:
        return iter(()) if self._fallbacks else self._uncovered()

    def clash(self) -> dict[int, int] | None:
        context = clashing_context(self._ordinary, self._index, self.size)
        if context is None and above_itself(self._combined(self._fallbacks)) is not None:
            context = next(self._uncovered(), None)
        return None if context is None else example_of(context)


def _with_all_below(values: Bools, tiers: Tiers) -> Bools:
    """Add to each row, which is a set of values, those that the tiers put below a member."""
    below_a_member: Bools = np.zeros((len(values), 1), dtype=bool)
    for tier in map(list, tiers):
        values[:, tier] |= below_a_member
        below_a_member = np.any(values[:, tier], axis=1, keepdims=True)
    return values
