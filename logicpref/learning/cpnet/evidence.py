"""What comparisons say about one variable, and how that falls into the rows of its CPT.

These are the data structures that both learners share. `Observed` is all the data, `Evidence` is
the part that concerns one variable, and `Cells` lays that out for one set of parents. A CPT is then
a vector of Booleans, with one for each pair of values in each row.

The pair of values u < v has the number `v * (v - 1) // 2 + u`, as in `numpy.tril_indices`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Bools, Codes, Floats, Ints, totals
from logicpref.base.masks import strides_of
from logicpref.model.domain.space import Space
from logicpref.model.parts.comparisons import Comparisons


@dataclass(frozen=True, eq=False, kw_only=True)
class Observed(Comparisons):
    """Comparisons in which the contexts are kept apart from the orders to be learned.

    The inherited `better` and `worse` serve only to select CPT rows.

    Attributes:
        upper: For each comparison and variable, the value that is to be ordered above `lower`.
        lower: The other value. Where the two are equal, there is nothing to learn.
        is_equivalent: Whether a comparison is between equivalent outcomes, so that no net entails
            it.
        directed: The variables for which `upper` and `lower` are 1 for the higher number of the
            pair, and 0 for the lower.
    """

    upper: Codes
    lower: Codes
    is_equivalent: Bools
    directed: frozenset[int] = frozenset()

    @classmethod
    def from_comparisons(cls, data: Comparisons) -> "Observed":
        """Return the data with each outcome as both its context and its values."""
        if isinstance(data, Observed):
            return data
        is_identical = (data.better == data.worse).all(axis=1)
        return cls(**vars(data), upper=data.better, lower=data.worse, is_equivalent=is_identical)


class Evidence:
    """The comparisons that differ on one variable. The arrays have an entry for each of them.

    Attributes:
        size: The number of values to order.
        pairs: The number of pairs of those values.
        rows: Each comparison's row in the data.
        upper: The value that it puts above `lower`.
        pair: The number of that pair of values.
        sign: 1 if the value with the higher code wins, and otherwise -1.
    """

    def __init__(self, space: Space, data: Comparisons, variable: int) -> None:
        limits.LEARNED_VALUES.check(space.sizes[variable], space.names[variable])
        data = Observed.from_comparisons(data)
        self.space, self.variable, self._data = space, variable, data
        self.size = 2 if variable in data.directed else space.sizes[variable]
        self.rows = np.flatnonzero(data.upper[:, variable] != data.lower[:, variable])
        self.upper = data.upper[self.rows, variable].astype(np.int32)
        self.lower = data.lower[self.rows, variable].astype(np.int32)
        self.weight = data.weight[self.rows]
        self.pairs = self.size * (self.size - 1) // 2
        high, low = np.maximum(self.upper, self.lower), np.minimum(self.upper, self.lower)
        self.pair = high * (high - 1) // 2 + low
        self.sign = np.where(self.upper > self.lower, 1, -1).astype(np.int8)

    def outcomes(self, which: Ints | slice = slice(None)) -> Codes:
        """Return the better and the worse outcomes, in an array of shape (2, rows, variables)."""
        rows = self.rows[which]
        return np.stack([self._data.better[rows], self._data.worse[rows]])

    def values_of(self, x: int) -> Codes:
        """Return one variable's values in the better and the worse outcomes, in shape (2, rows)."""
        return np.stack([self._data.better[self.rows, x], self._data.worse[self.rows, x]])

    def shape(self, parents: Sequence[int]) -> list[int]:
        return [self.space.sizes[parent] for parent in parents]

    def cells(self, parents: tuple[int, ...]) -> "Cells":
        """Lay the comparisons out in a CPT over these parents."""
        shape = self.shape(parents)
        limits.TABLE_ROWS.check(prod(shape), self.space.names[self.variable])
        contexts = np.zeros((2, len(self.rows)), dtype=np.int64)
        for parent, stride in zip(parents, strides_of(shape)):
            contexts += self.values_of(parent) * np.int64(stride)
        seen, row = np.unique(contexts, return_inverse=True)
        return Cells(self, parents, seen, row.reshape(contexts.shape) * self.pairs + self.pair)


@dataclass(frozen=True, eq=False)
class Cells:
    """The layout of a CPT over `parents`. A cell is one pair of values in one row.

    Only the rows that the data touches have cells, and `seen` has their numbers in the full table.
    `cell[side, i]` is the cell of comparison i in the context of its better (0) or worse (1)
    outcome. A `choice` fills in the CPT with a bool per cell: whether the value with the higher
    code is the better one.
    """

    evidence: Evidence
    parents: tuple[int, ...]
    seen: Ints
    cell: Ints

    def __len__(self) -> int:
        return len(self.seen) * self.evidence.pairs

    @cached_property
    def mentioned(self) -> Bools:
        """Whether any comparison falls into each cell."""
        return np.bincount(self.cell.ravel(), minlength=len(self)) > 0

    def votes(self, weight: Floats) -> Floats:
        """Return for each cell the weight for the higher code, less the weight for the lower."""
        return totals(self.cell, np.tile(weight * self.evidence.sign, 2), len(self))

    def agreement(self, choice: Bools) -> Bools:
        """Return whether each context agrees with each comparison, in shape (2, comparisons)."""
        return np.asarray(choice[self.cell] == (self.evidence.sign > 0))

    def verdicts(self, choice: Bools) -> Ints:
        """Return for each comparison 1 if both contexts agree, -1 if both disagree, and else 0."""
        return np.asarray(self.agreement(choice).sum(axis=0) - 1)


FittedCpt = tuple[Cells, Bools]
"""A learned CPT: its cells, and the choice that is made in each."""
