"""A conditional preference table that is stored whole, with a row for each context.

It is used for variables with few contexts. `TableFlips` ties a `Table` to a variable and its
parents, and `tabulate` writes rules into one.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Bools, Ints, present
from logicpref.base.errors import TooLargeError
from logicpref.base.masks import closure, cover, full, members, only
from logicpref.model.cpnet.flips.flips import Flips
from logicpref.model.cpnet.flips.table import Table
from logicpref.model.cpnet.move import Move
from logicpref.model.cpnet.rules import Order, Rule, above_itself
from logicpref.model.domain.conditions import (
    Condition,
    Conditions,
    Context,
    can_hold,
    cube_conditions,
    exactly,
)


class TableFlips(Flips):
    """The `table` has an axis for each parent."""

    knows_essential = True

    def __init__(self, variable: int, parents: tuple[int, ...], table: Table) -> None:
        super().__init__(variable, table.size, parents)
        self.table = table
        self._strides = tuple(zip(parents, table.strides))

    def _context(self, cube: list[int]) -> Conditions:
        return cube_conditions(self.parents, self.table.rows.shape, cube)

    def order(self, context: Context) -> Order:
        row = 0
        for parent, stride in self._strides:
            row += context[parent] * stride
        table = self.table
        return table.orders[table.rows.item(row)]

    def allows_rows(self, columns: Ints, sources: Ints, targets: Ints) -> Bools:
        row = np.zeros(len(sources), dtype=np.int32)
        for parent, stride in self._strides:
            row += columns[parent] * np.int32(stride)
        size = np.int32(self.size)
        return self.table.above.take((self.table.rows.take(row) * size + sources) * size + targets)

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        found = []
        for value, targets, cubes in self.table.flips():
            start, sets = Condition(self.variable, 1 << value), (Condition(self.variable, targets),)
            found += [Move((*self._context(cube), start), sets) for cube in cubes]
        return tuple(found)

    def move_to(self, point: Context, target: int) -> Move:
        targets = self.order(point)[point[self.variable]]
        needs = exactly(point, (*self.parents, self.variable))
        return Move(needs, (Condition(self.variable, targets),))

    @property
    def reach(self) -> Order:
        return self.table.reach

    def _restricted(self, values: tuple[int | None, ...]) -> Flips:
        free = tuple([parent for parent, value in zip(self.parents, values) if value is None])
        return TableFlips(self.variable, free, self.table.sliced(values))

    @property
    def essential(self) -> Flips:
        needless = self.table.needless_axes
        return self.given({self.parents[axis]: 0 for axis in needless}) if needless else self

    def unordered_contexts(self) -> Iterator[Conditions]:
        rows = self.table.rows_with.get((0,) * self.size, 0)
        return map(self._context, cover(self.table.rows.shape, rows))

    def clash(self) -> dict[int, int] | None:
        for number, order in enumerate(self.table.orders):
            if above_itself(order) is not None:
                return dict(zip(self.parents, np.argwhere(self.table.rows == number)[0].tolist()))
        return None


def tabulate(
    sizes: Sequence[int], variable: int, parents: tuple[int, ...], rules: Sequence[Rule]
) -> TableFlips:
    """Return the table of some rules, by writing each one's order into the rows that it meets."""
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
    return TableFlips(variable, parents, Table.shared(*unions.closed(rows)))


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
