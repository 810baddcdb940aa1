"""Random flipping sequences, many at once."""

from typing import NamedTuple

import numpy as np

from logicpref import limits
from logicpref.model.arrays import Bools, Codes, Ints
from logicpref.model.net import Net


class Walks(NamedTuple):
    start: Codes
    end: Codes
    finished: Bools
    attempts: Ints
    rows_used: Ints
    """Per walk and flip, the table row that allowed it, numbered across the net; else -1."""


class Walker:
    """Holds all tables as flat arrays, so that each walk can try a variable of its own."""

    def __init__(self, net: Net) -> None:
        tables = net.tables
        self._sizes = np.array(net.space.sizes)
        widest = int(self._sizes.max())
        orders = sum(len(table.orders) for table in tables)
        limits.ORDER_CELLS.check(orders * widest**2, "the net")
        self._parents = np.zeros((len(tables), max(len(t.parents) for t in tables)), dtype=int)
        self._strides = np.zeros_like(self._parents)
        self._above = np.zeros((orders, widest, widest), dtype=bool)
        self.first_row = np.cumsum([0, *(table.rows.size for table in tables)])
        self._order = np.zeros(self.first_row[-1], dtype=np.int32)
        first = 0
        for x, table in enumerate(tables):
            for at, (parent, stride) in enumerate(table.strides):
                self._parents[x, at], self._strides[x, at] = parent, stride
            self._order[self.first_row[x] : self.first_row[x + 1]] = table.rows.ravel() + first
            self._above[first : first + len(table.orders), : table.size, : table.size] = table.above
            first += len(table.orders)

    def walk(self, rng: np.random.Generator, flips: Ints, downward: Bools) -> Walks:
        """From random outcomes, make so many flips each, given one attempt per variable."""
        variables = len(self._sizes)
        start = rng.integers(self._sizes, size=(len(flips), variables)).astype(np.int16)
        point = start.copy()
        made, attempts = np.zeros((2, len(flips)), dtype=int)
        rows_used = np.full((len(flips), flips.max()), -1)
        for _ in range(variables):
            at = np.flatnonzero(made < flips)
            if not len(at):
                break
            attempts[at] += 1
            x = rng.integers(variables, size=len(at))
            context = (point[at[:, None], self._parents[x]] * self._strides[x]).sum(axis=1)
            row = self.first_row[x] + context
            order, value = self._order[row], point[at, x]
            options = np.where(
                downward[at, None], self._above[order, value], self._above[order, :, value]
            )
            moved = options.any(axis=1)
            target = (options * (1 + rng.random(options.shape))).argmax(axis=1)
            at = at[moved]
            point[at, x[moved]] = target[moved]
            rows_used[at, made[at]] = row[moved]
            made[at] += 1
        return Walks(
            start, point, (made == flips) & (start != point).any(axis=1), attempts, rows_used
        )
