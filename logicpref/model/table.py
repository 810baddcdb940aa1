"""A variable's conditional preference table: its order in each context."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logicpref.model.arrays import Bools, Ints, present
from logicpref.model.bits import closure, members, strides_of
from logicpref.model.rules import Order

_RESTRICTIONS_KEPT = 256


@dataclass(frozen=True, eq=False)
class Table:
    """`rows` has an axis per parent, and holds an index into the distinct, transitive `orders`."""

    parents: tuple[int, ...]
    rows: Ints
    orders: tuple[Order, ...]

    @property
    def size(self) -> int:
        """The number of values of the variable."""
        return len(self.orders[0])

    @cached_property
    def strides(self) -> tuple[tuple[int, int], ...]:
        """Each parent with the distance between rows that differ by one in it."""
        return tuple(zip(self.parents, strides_of(self.rows.shape)))

    def order(self, point: Sequence[int] | Mapping[int, int]) -> Order:
        """The order in the context of an outcome."""
        row = 0
        for parent, stride in self.strides:
            row += point[parent] * stride
        return self.orders[self.rows.item(row)]

    def row_numbers(self, columns: Ints) -> Ints:
        """The row for each of many outcomes, given as one array per variable."""
        row = np.zeros(columns.shape[1], dtype=np.int32)
        for parent, stride in self.strides:
            row += columns[parent] * np.int32(stride)
        return row

    @cached_property
    def above(self) -> Bools:
        """`above[order, u, v]`: whether that order puts value u above value v."""
        cells = np.zeros((len(self.orders), self.size, self.size), dtype=bool)
        for number, order in enumerate(self.orders):
            for value, below in enumerate(order):
                cells[number, value, members(below)] = True
        return cells

    @property
    def silent(self) -> Bools:
        """The rows that order nothing."""
        return np.asarray(np.array([not any(order) for order in self.orders])[self.rows])

    @cached_property
    def used(self) -> list[int]:
        """The indices of the orders that some row has."""
        return present(self.rows)

    @cached_property
    def reach(self) -> Order:
        """For each value, where one or more flips can take it if the parents change at will."""
        union = [0] * self.size
        for number in self.used:
            union = [known | below for known, below in zip(union, self.orders[number])]
        return closure(union)

    @cached_property
    def essential(self) -> "Table":
        """The same table without the parents that change nothing."""
        rows, parents = self.rows, list(self.parents)
        for axis in reversed(range(len(parents))):
            slabs = rows.swapaxes(0, axis)
            if slabs[:-1].tobytes() == slabs[1:].tobytes():
                rows = np.asarray(rows.take(0, axis))
                del parents[axis]
        return self if rows is self.rows else Table(tuple(parents), rows, self.orders)

    @cached_property
    def _restrictions(self) -> dict[tuple[int | None, ...], "Table"]:
        return {}

    def given(self, held: Mapping[int, int]) -> "Table":
        """The table that is left when some variables are held at one value."""
        key = tuple(map(held.get, self.parents))
        if key.count(None) == len(key):
            return self
        table = self._restrictions.get(key)
        if table is None:
            if len(self._restrictions) >= _RESTRICTIONS_KEPT:
                self._restrictions.clear()
            rows = self.rows[(*[slice(None) if value is None else value for value in key], ...)]
            free = tuple([parent for parent in self.parents if parent not in held])
            table = self._restrictions[key] = Table(free, rows, self.orders)
        return table
