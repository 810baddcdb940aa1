"""`Table`: the rows of a conditional preference table, apart from the variables that it is about.

Many variables of a net have the same table. They share one object, so whatever is worked out about
a table is worked out once. To turn a table back into a short list of moves, the rows that allow the
same flips are covered by large cubes.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np

from logicpref.base.arrays import Bools, Ints, present
from logicpref.base.masks import cover, full, members, pack, strides_of
from logicpref.model.cpnet.rules import Order, combined

_RECURRING_CELLS = 4_096  # in rows times pairs of values; larger tables are hardly ever alike
_TABLES_KEPT = 2_048  # several times all the tables of a two-valued variable with three parents

Cubes = list[list[int]]
"""Sets of rows, of which each is given by a set of values for every parent."""


class Table:
    """`rows` has an axis for each parent, and holds an index into the distinct `orders`."""

    def __init__(self, rows: Ints, orders: tuple[Order, ...]) -> None:
        self.rows = rows
        self.orders = orders
        self.size = len(orders[0])
        self.strides = strides_of(rows.shape)

    @staticmethod
    def shared(rows: Ints, orders: tuple[Order, ...]) -> "Table":
        """Return the table with these rows, which is an existing one if it is small."""
        if rows.size * len(orders[0]) ** 2 > _RECURRING_CELLS:
            return Table(rows, orders)
        return _recurring(rows.shape, rows.tobytes(), orders)

    @cached_property
    def rows_with(self) -> dict[Order, int]:
        """The set of rows that have each order."""
        return {self.orders[at]: pack(self.rows == at) for at in present(self.rows)}

    @cached_property
    def reach(self) -> Order:
        """The transitive closure of the orders of all rows."""
        return combined([self.orders[at] for at in present(self.rows)], self.size)

    @cached_property
    def above(self) -> Bools:
        """`above[order, u, v]`: whether that order puts value u above value v."""
        cells = np.zeros((len(self.orders), self.size, self.size), dtype=bool)
        for number, order in enumerate(self.orders):
            for value, below in enumerate(order):
                cells[number, value, members(below)] = True
        return cells

    @cached_property
    def needless_axes(self) -> tuple[int, ...]:
        """The axes along which no row differs from the next."""
        slabs = (self.rows.swapaxes(0, axis) for axis in range(self.rows.ndim))
        return tuple(
            [axis for axis, each in enumerate(slabs) if each[:-1].tobytes() == each[1:].tobytes()]
        )

    def sliced(self, values: tuple[int | None, ...]) -> "Table":
        """Return the rows with these values of the parents. A parent with None stays an axis."""
        index = [slice(None) if value is None else value for value in values]
        return Table.shared(self.rows[(*index, ...)], self.orders)

    def flips(self) -> Iterator[tuple[int, int, Cubes]]:
        """Yield a value, a set of targets, and rows in which it can flip to at least those."""
        for value in range(self.size):
            rows_with = self._rows_by_targets(value)
            rows_with.pop(0, None)
            for targets, rows in rows_with.items():
                room = sum([others for more, others in rows_with.items() if not targets & ~more])
                yield value, targets, list(cover(self.rows.shape, rows, room))

    def bounds(self) -> Iterator[tuple[int, int, Cubes]]:
        """Yield a value, a set of targets, and rows in which it can flip to at most those."""
        for value in range(self.size):
            rows_with = self._rows_by_targets(value)
            rows_with.pop(full(self.size) ^ 1 << value, None)
            for targets, rows in rows_with.items():
                room = sum([others for fewer, others in rows_with.items() if not fewer & ~targets])
                yield value, targets, list(cover(self.rows.shape, rows, room))

    def _rows_by_targets(self, value: int) -> dict[int, int]:
        """Return the rows, grouped by the set of values to which this value can flip."""
        found: dict[int, int] = defaultdict(int)
        for order, rows in self.rows_with.items():
            found[order[value]] |= rows
        return found


@lru_cache(_TABLES_KEPT)
def _recurring(shape: tuple[int, ...], cells: bytes, orders: tuple[Order, ...]) -> Table:
    return Table(np.frombuffer(cells, dtype=np.int32).reshape(shape), orders)
