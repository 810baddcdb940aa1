"""Two sound but incomplete dominance tests, run on all pairs of a catalogue at once.

`surely_entailed` proves a > b by moving variables straight to b's values, as `greedy` does.
`Refuter` refutes it by finding a variable that cannot reach b's value, as `fixing` does. Pairs that
neither decides go to the exact search.

`Prefilter` prepares the net once. Each test then runs on a block of `Pairs`, and every quantity in
it is a `PairSet`: a bit matrix that says for which pairs something is true.
"""

import operator
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cache, partial, reduce
from itertools import starmap
from typing import NamedTuple

import numpy as np

from logicpref.base.masks import full, mask_of, members
from logicpref.model.cpnet.move import Family, Move
from logicpref.model.cpnet.moves import with_moves
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.rules import Order
from logicpref.model.domain.conditions import Condition, Conditions, can_hold, conjoin
from logicpref.reasoning.prefilters.pair_sets import ALL, NONE, Pairs, PairSet, every, some
from logicpref.solvers.deadline import Deadline


class CptRow(NamedTuple):
    """A row of a conditional preference table, which gives a variable this `order`.

    It applies where its `conditions` hold, unless one of the conjunctions in `unless` does.
    """

    conditions: Conditions
    unless: tuple[Conditions, ...]
    order: Order


class Freeing(NamedTuple):
    """A family of flips that free other variables: those of `rows`, where `conditions` hold."""

    conditions: Conditions
    rows: Sequence[CptRow]
    frees: list[int]


class Prefilter:
    """A net's moves, regrouped so that one array operation covers all the values of a variable.

    Attributes:
        net: The finite net.
        rows: For each variable, the rows of its conditional preference table.
        freeing: For each variable, the families in which a flip of it frees others.
        freers: For each variable, and some conditions, the variables whose flips then free it.
        trade_offs: For each variable, the trade-off moves that set it.
        freeing_trade_offs: For each variable, the trade-off moves that free it.
        reach: For each variable and value, where flips and trade-offs can take it in any contexts.
        alike: For each variable and value, the class of values that are equally good.
    """

    def __init__(self, net: Net) -> None:
        self.net = net
        # The rules' moves are taken as written, not as compiled. Compiling may split one order over
        # rows that overlap, and `Refuter` is weaker wherever two rows apply.
        self.rows = [
            self._rows_of(x, [move for rule in rules for move in rule.moves(rules)])
            for x, rules in enumerate(net.rules_on_classes)
        ]
        self.freeing: dict[int, list[Freeing]] = defaultdict(list)
        self.freers: dict[int, dict[Conditions, list[int]]] = defaultdict(
            partial(defaultdict, list)
        )
        self.trade_offs: dict[int, list[Move]] = defaultdict(list)
        self.freeing_trade_offs: dict[int, list[Move]] = defaultdict(list)
        for family in net.moves.families:
            if family.follows_rules:
                self._add_freeing(family)
            else:
                for x in family.sets:
                    self.trade_offs[x] += family.moves
                for x in family.frees:
                    self.freeing_trade_offs[x] += family.moves
        self.reach = [self._reach(x) for x in range(len(net.space))]
        self.alike = [
            tuple(net.classes.of(x, value) for value in range(size))
            for x, size in enumerate(net.space.sizes)
        ]
        self.passes = cache(self._passes)

    def _rows_of(self, x: int, flips: Iterable[Move]) -> list[CptRow]:
        """Group flips by their context. Each row is closed under the unconditional flips too."""
        grouped = defaultdict(list)
        for flip in flips:
            grouped[flip.context(), flip.unless].append(flip)
        unordered, always = [0] * self.net.space.sizes[x], grouped.get(((), ()), [])
        return [
            CptRow(conditions, unless, with_moves(unordered, x, own + always))
            for (conditions, unless), own in grouped.items()
        ]

    def _add_freeing(self, family: Family) -> None:
        (x,) = family.sets
        conditions = self._shared_conditions(family.moves)
        # Where a priority holds, it allows every flip, so the variable's own rows can be reused.
        flips = self.net.moves.flips[x].moves
        if _narrowed(flips, conditions) <= _narrowed(family.moves, conditions):
            rows = self.rows[x]
        else:
            rows = self._rows_of(x, family.moves)
        self.freeing[x].append(Freeing(conditions, rows, list(family.frees)))
        for y in family.frees:
            self.freers[y][conditions].append(x)

    def _shared_conditions(self, moves: Sequence[Move]) -> Conditions:
        """Return the strongest conjunction that holds in the context of each of these moves."""
        shared = dict(moves[0].context())
        for move in moves[1:]:
            needs = dict(move.needs)
            shared = {y: values | needs[y] for y, values in shared.items() if y in needs}
        sizes = self.net.space.sizes
        return tuple(Condition(y, v) for y, v in sorted(shared.items()) if v != full(sizes[y]))

    def _reach(self, x: int) -> Order:
        """Return where flips and trade-offs can take a variable, in any contexts."""
        reach = self.net.moves.flips[x].reach
        return with_moves(reach, x, self.trade_offs[x]) if x in self.trade_offs else reach

    def _passes(self, x: int, values: int) -> Order:
        """Return, for each value, where the variable can get by way of one of `values`."""
        reach = self.reach[x]
        return tuple(
            reduce(operator.or_, (reach[v] for v in members(own & values)), 0) for own in reach
        )


def _narrowed(moves: Iterable[Move], conditions: Conditions) -> set[Hashable]:
    """Return the moves where the conditions hold, in a form that ignores what they free."""
    narrowed = ((conjoin([*move.needs, *conditions]), move) for move in moves)
    return {
        (frozenset(needs), move.sets, move.unless) for needs, move in narrowed if can_hold(needs)
    }


def surely_entailed(prefilter: Prefilter, pairs: Pairs, deadline: Deadline) -> PairSet:
    """Return the pairs that greedy moves prove entailed, and the equivalent pairs."""
    parents_first = list(prefilter.net.moves.flips)
    children_first = parents_first[::-1]
    found = _Greedy(prefilter, pairs).after(children_first + parents_first, deadline)
    if prefilter.net.wider_statements:
        found = found | _Greedy(prefilter, pairs).after(parents_first + children_first, deadline)
    return found


class _Greedy:
    """Moves each variable straight to its target, in every pair where that is allowed.

    `_done[x]` holds the pairs in which x has the second item's value. In the others it still has
    the first item's.
    """

    def __init__(self, prefilter: Prefilter, pairs: Pairs) -> None:
        self._prefilter = prefilter
        self._pairs = pairs
        alike = starmap(pairs.related, enumerate(prefilter.alike))
        self._done = np.array([np.broadcast_to(each, pairs.shape) for each in alike])
        self._having: dict[Condition, PairSet] = {}

    def after(self, turns: Sequence[int], deadline: Deadline) -> PairSet:
        """Give the variables these turns, and return the pairs in which all have arrived."""
        for x in turns:
            deadline.check()
            self._turn(x)
        return np.asarray(np.bitwise_and.reduce(self._done))

    def _turn(self, x: int) -> None:
        prefilter, done = self._prefilter, self._done
        self._having.clear()
        for move in prefilter.trade_offs.get(x, ()):
            made = self._hold(move.needs) & every(starmap(self._pairs.second, move.sets))
            done[[*dict(move.sets), *move.frees]] |= made
            self._having.clear()
        flipped = self._flips(x, prefilter.rows[x])
        freed = [
            (
                frees,
                self._hold(conditions)
                & (flipped if rows is prefilter.rows[x] else self._flips(x, rows)),
            )
            for conditions, rows, frees in prefilter.freeing.get(x, ())
        ]
        # One step is one move, so each pair takes just one of these.
        waiting = ~done[x]
        for frees, made in sorted(freed, key=lambda each: -len(each[0])):
            freeing = made & waiting
            for y in frees:
                done[y] |= freeing
            waiting &= ~made
        done[x] |= flipped

    def _flips(self, x: int, rows: Sequence[CptRow]) -> PairSet:
        return some(
            some(map(self._applies, own)) & self._pairs.related(x, order)
            for order, own in _by_order(rows).items()
        )

    def _applies(self, row: CptRow) -> PairSet:
        return every([self._hold(row.conditions), *(~self._hold(other) for other in row.unless)])

    def _hold(self, conditions: Conditions) -> PairSet:
        return every(map(self._has, conditions))

    def _has(self, condition: Condition) -> PairSet:
        """Return the pairs that meet a condition now. It is cached until something moves."""
        if condition not in self._having:
            first, second = self._pairs.first(*condition), self._pairs.second(*condition)
            self._having[condition] = first ^ ((first ^ second) & self._done[condition[0]])
        return self._having[condition]


def _by_order(rows: Sequence[CptRow]) -> dict[Order, list[CptRow]]:
    found = defaultdict(list)
    for row in rows:
        found[row.order].append(row)
    return found


class Refuter:
    """Finds the pairs in which some variable cannot reach its target.

    It keeps an overestimate of the pairs in which each variable may change, or be freed, on a
    flipping sequence. At first that is all pairs. Examining a variable shrinks its sets, which
    rules out moves of the variables that depend on it.
    """

    def __init__(self, prefilter: Prefilter, pairs: Pairs) -> None:
        self._prefilter = prefilter
        self._pairs = pairs
        variables = len(prefilter.rows)
        self._may_change = np.full((variables, *pairs.shape), ALL)
        self._may_be_freed = dict.fromkeys([*prefilter.freers, *prefilter.freeing_trade_offs], ALL)
        self._having: dict[tuple[int, int], PairSet] = {}
        """A cache. Its entries stay overestimates, as the sets that they come from only shrink."""

    def refuted(self, deadline: Deadline) -> PairSet:
        """Return the refuted pairs. One round, parents first, is enough in an acyclic CP-net."""
        net = self._prefilter.net
        rounds = 1 if net.acyclic and not net.wider_statements else 2
        found = NONE
        for x in list(net.moves.flips) * rounds:
            deadline.check()
            found = found | self._stuck(x)
        return found

    def _stuck(self, x: int) -> PairSet:
        """Return the pairs in which x cannot reach its target, and update where it may change.

        If just one order can apply, x can go only where that order lets it. If a second order or a
        trade-off may apply too, it is `unrestricted`, and can go as far as all its moves together
        could take it.
        """
        pairs, reach = self._pairs, self._prefilter.reach[x]
        self._having.clear()
        freed = self._freed(x)
        arrives, has_one_order = NONE, NONE
        unrestricted = some(map(self._may_be_made, self._prefilter.trade_offs.get(x, ())))
        for order, may_apply in self._orders(x).items():
            arrives = arrives | (may_apply & pairs.related(x, order))
            unrestricted = unrestricted | (has_one_order & may_apply)
            has_one_order = has_one_order | may_apply
        arrives = arrives | freed | (unrestricted & pairs.related(x, reach))
        returning = mask_of(value for value, below in enumerate(reach) if below >> value & 1)
        differs = ~pairs.related(x, self._prefilter.alike[x])
        self._may_change[x] = differs | freed | (unrestricted & pairs.first(x, returning))
        return differs & ~arrives

    def _freed(self, x: int) -> PairSet:
        if x in self._may_be_freed:
            prefilter = self._prefilter
            by_trade_offs = map(self._may_be_made, prefilter.freeing_trade_offs.get(x, ()))
            by_flips = (
                np.bitwise_or.reduce(self._may_change[freers]) & self._may_hold(conditions)
                for conditions, freers in prefilter.freers.get(x, {}).items()
            )
            self._may_be_freed[x] = some(by_flips) | some(by_trade_offs)
        return self._may_be_freed.get(x, NONE)

    def _orders(self, x: int) -> dict[Order, PairSet]:
        """Return, for each order of a variable, the pairs in which it may come to apply."""
        sizes = self._prefilter.net.space.sizes
        found: dict[Order, PairSet] = {}
        for conditions, unless, order in self._prefilter.rows[x]:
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
        """Return the pairs in which x may have one of these values somewhere on the way."""
        pairs = self._pairs
        if (x, values) not in self._having:
            between_ends = self._may_change[x] & pairs.related(x, self._prefilter.passes(x, values))
            at_an_end = pairs.first(x, values) | pairs.second(x, values)
            freed = self._may_be_freed.get(x, NONE)
            self._having[x, values] = some([at_an_end, between_ends, freed])
        return self._having[x, values]
