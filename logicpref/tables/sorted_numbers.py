"""Reads a column of numbers as its distinct numbers in order, and each row's position among them.

A catalogue keeps its numbers in this form. Positions compare exactly as the numbers do, so millions
of rows can be compared as integers, and only a few numbers are ever needed as exact decimals.
"""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, Ints
from logicpref.model.domain.numbers import Value, plain
from logicpref.model.domain.variable import Variable
from logicpref.model.transform.alignment import UNSEEN
from logicpref.tables.cells import MISSING, match_levels
from logicpref.tables.decimals import without_na
from logicpref.tables.table import Column


class SortedNumbers(Sequence[Decimal]):
    """Distinct exact numbers in ascending order."""

    def __init__(self, numbers: Iterable[Decimal]) -> None:
        self._numbers = sorted(set(numbers))

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, position: Any) -> Any:
        return self._numbers[position]

    @cached_property
    def floats(self) -> Floats:
        """The nearest float to each number. Two very close numbers may have the same one."""
        return np.array(self._numbers, dtype=float)

    def values(self, positions: Ints) -> list[Value]:
        """Return the numbers at these positions as an outcome has them."""
        return [plain(self._numbers[at]) for at in positions.tolist()]


class NumberColumn(NamedTuple):
    """A column, read as numbers.

    Attributes:
        numbers: Its distinct numbers.
        positions: For each row, the position of its number. That is `MISSING` for a blank or a word
            such as `NA`, and `UNSEEN` for any other cell that is no number.
        notes: Notes on anything that had to be interpreted.
    """

    numbers: SortedNumbers
    positions: Ints
    notes: list[str]


def number_column(column: Column, variable: Variable) -> NumberColumn:
    """Read a column as the values of a `numbers` variable."""
    column = without_na(column)
    _, of_levels, notes, _ = match_levels(column, variable)
    numbers = SortedNumbers(number for number in of_levels if number is not None)
    position = {number: at for at, number in enumerate(numbers)}
    positions = [
        (UNSEEN if level else MISSING) if number is None else position[number]
        for level, number in zip(column.levels, of_levels)
    ]
    return NumberColumn(numbers, np.array(positions, dtype=np.int32)[column.codes], notes)
