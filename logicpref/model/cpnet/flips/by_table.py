"""A conditional preference table that is stored whole, with a row for each context.

It is used for variables with few contexts. To turn it back into a short list of moves, the rows
that allow the same flips are covered by large cubes.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Bools, Ints, present
from logicpref.base.errors import TooLargeError
from logicpref.base.masks import closure, cover, full, members, only, pack, strides_of
from logicpref.model.cpnet.flips.flips import Bound, Flips
from logicpref.model.cpnet.move import Move
from logicpref.model.cpnet.rules import Order, Rule, above_itself, combined, parents_in
from logicpref.model.domain.conditions import (
    Condition,
    Conditions,
    Context,
    can_hold,
    cube_conditions,
    exactly,
)

_RECURRING_ROWS = 256  # larger tables are hardly ever alike


class TableFlips(Flips):
    """`rows` has an axis for each parent, and holds an index into the distinct `orders`."""

    knows_essential = True

    def __init__(
        self, variable: int, parents: tuple[int, ...], rows: Ints, orders: tuple[Order, ...]
    ) -> None:
        super().__init__(variable, len(orders[0]), parents)
        self._rows = rows
        self._orders = orders

    @cached_property
    def _strides(self) -> tuple[tuple[int, int], ...]:
        """Each parent with the distance between rows that differ by one in it."""
        return tuple(zip(self.parents, strides_of(self._rows.shape)))

    @cached_property
    def _rows_with(self) -> dict[Order, int]:
        """The set of rows that have each order."""
        return {self._orders[at]: pack(self._rows == at) for at in present(self._rows)}

    @cached_property
    def _above(self) -> Bools:
        """`_above[order, u, v]`: whether that order puts value u above value v."""
        cells = np.zeros((len(self._orders), self.size, self.size), dtype=bool)
        for number, order in enumerate(self._orders):
            for value, below in enumerate(order):
                cells[number, value, members(below)] = True
        return cells

    def _contexts(self, rows: int, room: int | None = None) -> Iterator[Conditions]:
        shape = self._rows.shape
        return (cube_conditions(self.parents, shape, cube) for cube in cover(shape, rows, room))

    def order(self, context: Context) -> Order:
        row = 0
        for parent, stride in self._strides:
            row += context[parent] * stride
        return self._orders[self._rows.item(row)]

    def allows_rows(self, columns: Ints, sources: Ints, targets: Ints) -> Bools:
        row = np.zeros(len(sources), dtype=np.int32)
        for parent, stride in self._strides:
            row += columns[parent] * np.int32(stride)
        size = np.int32(self.size)
        return self._above.take((self._rows.take(row) * size + sources) * size + targets)

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        found = []
        for value in range(self.size):
            start = Condition(self.variable, 1 << value)
            rows_with = self._rows_by_targets(value)
            rows_with.pop(0, None)
            for targets, rows in rows_with.items():
                # The move is also true in rows that allow more, so it may spread over them.
                room = sum(others for more, others in rows_with.items() if not targets & ~more)
                sets = (Condition(self.variable, targets),)
                found += [Move((*context, start), sets) for context in self._contexts(rows, room)]
        return tuple(found)

    def bounds(self) -> Iterator[Bound]:
        for value in range(self.size):
            rows_with = self._rows_by_targets(value)
            rows_with.pop(full(self.size) ^ 1 << value, None)
            for targets, rows in rows_with.items():
                # The bound is also true in rows that allow less, so it may spread over them.
                room = sum(others for fewer, others in rows_with.items() if not fewer & ~targets)
                for context in self._contexts(rows, room):
                    yield Bound(context, value, targets)

    def _rows_by_targets(self, value: int) -> dict[int, int]:
        """Return the rows, grouped by the set of values to which this value can flip."""
        found: dict[int, int] = defaultdict(int)
        for order, rows in self._rows_with.items():
            found[order[value]] |= rows
        return found

    def move_to(self, point: Context, target: int) -> Move:
        targets = self.order(point)[point[self.variable]]
        needs = exactly(point, (*self.parents, self.variable))
        return Move(needs, (Condition(self.variable, targets),))

    @cached_property
    def reach(self) -> Order:
        return combined([self._orders[at] for at in present(self._rows)], self.size)

    def _restricted(self, fixed: Mapping[int, int]) -> Flips:
        index = [fixed.get(parent, slice(None)) for parent in self.parents]
        free = tuple([parent for parent in self.parents if parent not in fixed])
        return TableFlips(self.variable, free, self._rows[(*index, ...)], self._orders)

    @cached_property
    def essential(self) -> Flips:
        rows, parents = self._rows, list(self.parents)
        for axis in reversed(range(len(parents))):
            slabs = rows.swapaxes(0, axis)
            if slabs[:-1].tobytes() == slabs[1:].tobytes():
                rows = np.asarray(rows.take(0, axis))
                del parents[axis]
        if rows is self._rows:
            return self
        return TableFlips(self.variable, tuple(parents), rows, self._orders)

    def unordered_contexts(self) -> Iterator[Conditions]:
        return self._contexts(self._rows_with.get((0,) * self.size, 0))

    def clash(self) -> dict[int, int] | None:
        for number, order in enumerate(self._orders):
            if above_itself(order) is not None:
                return dict(zip(self.parents, np.argwhere(self._rows == number)[0].tolist()))
        return None

    @cached_property
    def pattern(self) -> Hashable | None:
        if self._rows.size > _RECURRING_ROWS:
            return None
        return self._rows.shape, self._rows.tobytes(), self._orders


def tabulate(sizes: Sequence[int], variable: int, rules: Sequence[Rule]) -> TableFlips:
    """Return the table of some rules, by writing each one's order into the rows that it meets."""
    parents = parents_in(rules)
    rows = np.zeros([sizes[parent] for parent in parents], dtype=np.int32)
    unions = _Unions(sizes[variable])
    fallback = _Unions.EMPTY
    for rule in rules:
        order = rule.order(sizes[variable])
        tested = dict(rule.conditions)
        if rule.otherwise:
            fallback = unions.extended(fallback, order)
        elif all(tested.get(parent, 0).bit_count() == 1 for parent in parents):
            row = tuple([only(tested[parent]) for parent in parents])
            rows[row] = unions.extended(rows.item(row), order)
        elif can_hold(rule.conditions):
            block = np.ix_(*(members(tested.get(p, full(sizes[p]))) for p in parents))
            rows[block] = unions.all_extended(rows[block], order)
    if fallback != _Unions.EMPTY:
        rows[rows == _Unions.EMPTY] = fallback
    return TableFlips(variable, parents, *unions.closed(rows))


class _Unions:
    """Numbers the unions of orders that rows come to have, so that a row is one integer."""

    EMPTY = 0

    def __init__(self, size: int) -> None:
        self._unions: list[Order] = [(0,) * size]
        self._numbers = {self._unions[0]: self.EMPTY}

    def extended(self, number: int, order: Order) -> int:
        union = tuple([known | below for known, below in zip(self._unions[number], order)])
        if union not in self._numbers:
            if len(self._unions) * len(union) > limits.TABLE_ORDER_CELLS:
                raise TooLargeError
            self._numbers[union] = len(self._unions)
            self._unions.append(union)
        return self._numbers[union]

    def all_extended(self, numbers: Ints, order: Order) -> Ints:
        renumbered = np.zeros(len(self._unions), dtype=np.int32)
        for number in present(numbers):
            renumbered[number] = self.extended(number, order)
        return renumbered[numbers]

    def closed(self, rows: Ints) -> tuple[Ints, tuple[Order, ...]]:
        """Return the rows renumbered by the transitive closures of their unions, and those."""
        used = present(rows)
        if len(used) * len(self._unions[0]) ** 2 > limits.TABLE_ORDER_CELLS:
            raise TooLargeError
        orders: dict[Order, int] = {}
        renumbered = np.zeros(len(self._unions), dtype=np.int32)
        for number in used:
            renumbered[number] = orders.setdefault(closure(self._unions[number]), len(orders))
        return np.asarray(renumbered[rows]), tuple(orders)
