"""The cheap tests, on all pairs of a catalogue at once. Neither is ever wrong, nor complete.

The yes is that of `greedy_steps`, and the no that of `fix`, made a little stronger.
"""

import operator
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial, reduce
from itertools import starmap
from typing import NamedTuple

import numpy as np

from logicpref.base.masks import full, mask_of, members
from logicpref.model.cpnet.move import Move
from logicpref.model.cpnet.moves import with_moves
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.rules import Order, Rule, combined, ordinary
from logicpref.model.cpnet.statements import MovingStatement, PriorityRule
from logicpref.model.domain.conditions import Condition, Conditions
from logicpref.reasoning.prefilters.pair_sets import ALL, NONE, Pairs, PairSet, every, some
from logicpref.solvers.deadline import Deadline


class Case(NamedTuple):
    """Where the conditions hold, and none of those that it holds `unless`, this order does."""

    conditions: Conditions
    unless: tuple[Conditions, ...]
    order: Order


class Freeing(NamedTuple):
    """Where the conditions hold, a flip by one of these cases frees these variables."""

    conditions: Conditions
    cases: Sequence[Case]
    frees: list[int]


class Prefilter:
    """What the two tests need to know of a net."""

    def __init__(self, net: Net) -> None:
        self.net = net
        self.cases = [self._cases(rules, rules) for rules in net.rules_on_classes]
        self.freeing: dict[int, list[Freeing]] = defaultdict(list)
        self.trade_offs: dict[int, list[Move]] = defaultdict(list)
        self.freeing_trade_offs: dict[int, list[Move]] = defaultdict(list)
        for statement in net.wider_statements:
            self._add(statement)
        self.freers: dict[int, dict[Conditions, list[int]]] = defaultdict(
            partial(defaultdict, list)
        )
        for x, ways in self.freeing.items():
            for conditions, _, frees in ways:
                for y in frees:
                    self.freers[y][conditions].append(x)
        self.reach = [self._reach(x) for x in range(len(net.space))]
        self.alike = [
            tuple(net.classes.of(x, value) for value in range(size))
            for x, size in enumerate(net.space.sizes)
        ]
        self.passes = cache(self._passes)

    def _cases(self, rules: Sequence[Rule], siblings: Sequence[Rule]) -> list[Case]:
        """Rules with the same conditions make one case, along with those that have none."""
        size = self.net.space.sizes[rules[0].variable] if rules else 0
        orders = defaultdict(list)
        for rule in rules:
            orders[rule.conditions, rule.otherwise].append(rule.order(size))
        covered = tuple(dict.fromkeys(rule.conditions for rule in ordinary(siblings)))
        always = orders.get(((), False), [])
        return [
            Case((), covered, combined(own, size))
            if otherwise
            else Case(conditions, (), combined(own + always, size))
            for (conditions, otherwise), own in orders.items()
        ]

    def _add(self, statement: MovingStatement) -> None:
        net = self.net
        if isinstance(statement, PriorityRule):
            for x, later in statement.freeing():
                self.freeing[x].append(Freeing(statement.conditions, self.cases[x], list(later)))
        elif isinstance(statement, Rule):
            x = statement.variable
            cases = self._cases([net.classes.rule(statement)], net.rules_of[x])
            self.freeing[x].append(Freeing((), cases, list(statement.frees)))
        else:
            for move in net.family_maker.moves_of(statement):
                for x, _ in move.sets:
                    self.trade_offs[x].append(move)
                for x in move.frees:
                    self.freeing_trade_offs[x].append(move)

    def _reach(self, x: int) -> Order:
        """Where its rules and trade-offs can take a variable, in any contexts."""
        reach = self.net.moves.flips[x].reach
        return with_moves(reach, x, self.trade_offs[x]) if x in self.trade_offs else reach

    def _passes(self, x: int, values: int) -> Order:
        """For each value, where the variable can get to by way of one of these."""
        reach = self.reach[x]
        return tuple(
            reduce(operator.or_, (reach[v] for v in members(own & values)), 0) for own in reach
        )


def surely_entailed(screen: Prefilter, pairs: Pairs, deadline: Deadline) -> PairSet:
    """Pairs that are equivalent are among them too."""
    parents_first = list(screen.net.moves.flips)
    children_first = parents_first[::-1]
    found = _Greedy(screen, pairs).after(children_first + parents_first, deadline)
    if screen.net.wider_statements:
        found = found | _Greedy(screen, pairs).after(parents_first + children_first, deadline)
    return found


class _Greedy:
    """Moves each variable straight to its target, in every pair where that is allowed."""

    def __init__(self, screen: Prefilter, pairs: Pairs) -> None:
        self._screen = screen
        self._pairs = pairs
        self._done = np.array(list(starmap(pairs.related, enumerate(screen.alike))))
        self._having: dict[Condition, PairSet] = {}

    def after(self, turns: Sequence[int], deadline: Deadline) -> PairSet:
        for x in turns:
            deadline.check()
            self._turn(x)
        return np.asarray(np.bitwise_and.reduce(self._done))

    def _turn(self, x: int) -> None:
        screen, done = self._screen, self._done
        self._having.clear()
        for move in screen.trade_offs.get(x, ()):
            made = self._hold(move.needs) & every(starmap(self._pairs.second, move.sets))
            done[[*dict(move.sets), *move.frees]] |= made
            self._having.clear()
        flipped = self._flips(x, screen.cases[x])
        freed = [
            (
                frees,
                self._hold(conditions)
                & (flipped if cases is screen.cases[x] else self._flips(x, cases)),
            )
            for conditions, cases, frees in screen.freeing.get(x, ())
        ]
        # One step is one move, so each pair takes just one of these.
        waiting = ~done[x]
        for frees, made in sorted(freed, key=lambda each: -len(each[0])):
            freeing = made & waiting
            for y in frees:
                done[y] |= freeing
            waiting &= ~made
        done[x] |= flipped

    def _flips(self, x: int, cases: Sequence[Case]) -> PairSet:
        return some(
            some(map(self._applies, own)) & self._pairs.related(x, order)
            for order, own in _by_order(cases).items()
        )

    def _applies(self, case: Case) -> PairSet:
        return every([self._hold(case.conditions), *(~self._hold(other) for other in case.unless)])

    def _hold(self, conditions: Conditions) -> PairSet:
        return every(map(self._has, conditions))

    def _has(self, condition: Condition) -> PairSet:
        """Many rules of a variable test the same thing, so this is kept until something moves."""
        if condition not in self._having:
            first, second = self._pairs.first(*condition), self._pairs.second(*condition)
            self._having[condition] = first ^ ((first ^ second) & self._done[condition[0]])
        return self._having[condition]


def _by_order(cases: Sequence[Case]) -> dict[Order, list[Case]]:
    found = defaultdict(list)
    for case in cases:
        found[case.order].append(case)
    return found


class Refuter:
    """Finds the pairs in which some variable cannot reach its target.

    At first any variable may change in any way. Each that is looked at then rules out some moves.
    """

    def __init__(self, screen: Prefilter, pairs: Pairs) -> None:
        self._screen = screen
        self._pairs = pairs
        variables = len(screen.cases)
        self._may_change = np.full((variables, *pairs.shape), ALL)
        self._may_be_freed = dict.fromkeys([*screen.freers, *screen.freeing_trade_offs], ALL)
        self._having: dict[tuple[int, int], PairSet] = {}
        """What is kept here stays true, as the sets that it was made from only shrink."""

    def refuted(self, deadline: Deadline) -> PairSet:
        net = self._screen.net
        rounds = 1 if net.acyclic and not net.wider_statements else 2
        found = NONE
        for x in list(net.moves.flips) * rounds:
            deadline.check()
            found = found | self._stuck(x)
        return found

    def _stuck(self, x: int) -> PairSet:
        """Under just one order, a variable can go only where that order lets it. Where a second
        one or a trade-off may apply too, it `roams` as far as they could all take it together.
        """
        pairs, reach = self._pairs, self._screen.reach[x]
        self._having.clear()
        freed = self._freed(x)
        arrives, has_one_order = NONE, NONE
        roams = some(map(self._may_be_made, self._screen.trade_offs.get(x, ())))
        for order, may_apply in self._orders(x).items():
            arrives = arrives | (may_apply & pairs.related(x, order))
            roams = roams | (has_one_order & may_apply)
            has_one_order = has_one_order | may_apply
        arrives = arrives | freed | (roams & pairs.related(x, reach))
        returning = mask_of(value for value, below in enumerate(reach) if below >> value & 1)
        differs = ~pairs.related(x, self._screen.alike[x])
        self._may_change[x] = differs | freed | (roams & pairs.first(x, returning))
        return differs & ~arrives

    def _freed(self, x: int) -> PairSet:
        if x in self._may_be_freed:
            screen = self._screen
            by_trade_offs = map(self._may_be_made, screen.freeing_trade_offs.get(x, ()))
            by_flips = (
                np.bitwise_or.reduce(self._may_change[freers]) & self._may_hold(conditions)
                for conditions, freers in screen.freers.get(x, {}).items()
            )
            self._may_be_freed[x] = some(by_flips) | some(by_trade_offs)
        return self._may_be_freed.get(x, NONE)

    def _orders(self, x: int) -> dict[Order, PairSet]:
        """For each order of a variable, the pairs in which it may come to apply."""
        sizes = self._screen.net.space.sizes
        found: dict[Order, PairSet] = {}
        for conditions, unless, order in self._screen.cases[x]:
            escapes = (
                some(self._may_have(y, values ^ full(sizes[y])) for y, values in other)
                for other in unless
            )
            may_apply = every([self._may_hold(conditions), *escapes])
            found[order] = some([found.get(order, NONE), may_apply])
        return found

    def _may_be_made(self, move: Move) -> PairSet:
        changes = every(self._may_change[x] for x, _ in move.sets)
        return changes & self._may_hold(move.needs) & self._may_hold(move.sets)

    def _may_hold(self, conditions: Conditions) -> PairSet:
        return every(starmap(self._may_have, conditions))

    def _may_have(self, x: int, values: int) -> PairSet:
        """The pairs in which the variable may have one of these values somewhere on the way."""
        pairs = self._pairs
        if (x, values) not in self._having:
            between_ends = self._may_change[x] & pairs.related(x, self._screen.passes(x, values))
            at_an_end = pairs.first(x, values) | pairs.second(x, values)
            freed = self._may_be_freed.get(x, NONE)
            self._having[x, values] = some([at_an_end, between_ends, freed])
        return self._having[x, values]
