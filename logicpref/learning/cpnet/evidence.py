"""What comparisons say about one variable, and how that falls into the rows of a table."""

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
    """Comparisons whose outcomes serve only as contexts.

    What each says of a variable is that `upper` is above `lower`, unless the two are equal. For one
    that is `directed`, they are 1 for the higher number and 0 for the lower. The comparisons
    that are `hopeless` are between equivalent outcomes.
    """

    upper: Codes
    lower: Codes
    hopeless: Bools
    directed: frozenset[int] = frozenset()

    @classmethod
    def as_they_are(cls, data: Comparisons) -> "Observed":
        if isinstance(data, Observed):
            return data
        is_identical = (data.better == data.worse).all(axis=1)
        return cls(**vars(data), upper=data.better, lower=data.worse, hopeless=is_identical)


class Evidence:
    """The comparisons that differ on a variable. Each puts its value `upper` above `lower`."""

    def __init__(self, space: Space, data: Comparisons, variable: int) -> None:
        limits.LEARNED_VALUES.check(space.sizes[variable], space.names[variable])
        data = Observed.as_they_are(data)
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
        """The two outcomes of these comparisons, as an array of shape (2, rows, variables)."""
        rows = self.rows[which]
        return np.stack([self._data.better[rows], self._data.worse[rows]])

    def shape(self, parents: Sequence[int]) -> list[int]:
        return [self.space.sizes[parent] for parent in parents]

    def cells(self, parents: tuple[int, ...]) -> "Cells":
        shape = self.shape(parents)
        limits.TABLE_ROWS.check(prod(shape), self.space.names[self.variable])
        contexts = np.zeros((2, len(self.rows)), dtype=np.int64)
        for parent, stride in zip(parents, strides_of(shape)):
            for context, side in zip(contexts, (self._data.better, self._data.worse)):
                context += side[self.rows, parent] * np.int64(stride)
        seen, row = np.unique(contexts, return_inverse=True)
        return Cells(self, parents, seen, row.reshape(contexts.shape) * self.pairs + self.pair)


@dataclass(frozen=True, eq=False)
class Cells:
    """A cell is one pair of values in one of the `seen` rows of a table over `parents`.

    A choice of table is a bool per cell: whether the later value of the pair is the better one.
    `cell[side, i]` is where comparison i falls in the context of its better or worse outcome.
    """

    evidence: Evidence
    parents: tuple[int, ...]
    seen: Ints
    cell: Ints

    def __len__(self) -> int:
        return len(self.seen) * self.evidence.pairs

    @cached_property
    def mentioned(self) -> Bools:
        return np.bincount(self.cell.ravel(), minlength=len(self)) > 0

    def votes(self, weight: Floats) -> Floats:
        """Per cell, the weight for the later value less the weight for the earlier one."""
        return totals(self.cell, np.tile(weight * self.evidence.sign, 2), len(self))

    def agreement(self, choice: Bools) -> Bools:
        """Whether each context of each comparison orders the variable that comparison's way."""
        return np.asarray(choice[self.cell] == (self.evidence.sign > 0))

    def verdicts(self, choice: Bools) -> Ints:
        """Per comparison: 1 if it supports the table, -1 if it contradicts it, else 0."""
        return np.asarray(self.agreement(choice).sum(axis=0) - 1)


Fit = tuple[Cells, Bools]
"""A table: its cells, and the choice made in each."""
