"""Reads a column of numbers as its distinct numbers in order, and each row's position among them.

A catalogue keeps its numbers in this form. Positions compare exactly as the numbers do, so millions
of rows can be compared as integers, and only a few numbers are ever needed as exact decimals.

A column with many levels is not read level by level. The ordinary rules read a few examples of each
shape (see `shapes.py`), and the rest follows by arithmetic on arrays. Those numbers are sorted by
their nearest floats, which is exact unless two share one. If they do, or if a number is rounded or
has too many digits for an int64, every level goes through the ordinary rules after all.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, Ints
from logicpref.model.domain.numbers import EXACT, Value, plain
from logicpref.model.domain.variable import Variable
from logicpref.model.transform.alignment import UNSEEN
from logicpref.model.transform.units import ColumnUnit
from logicpref.tables.cells import MISSING, match_levels
from logicpref.tables.decimals import without_unfilled
from logicpref.tables.levels import MANY_LEVELS, LazyList, NumberLevels, take
from logicpref.tables.measures import unit_of_bare_column
from logicpref.tables.shapes import MOST_DIGITS, shapes_of
from logicpref.tables.table import Column

_WHOLE_FLOATS = 2**53  # every whole number up to this is a float
_POWERS = np.array([float(10**power) for power in range(23)])  # the ones that are exact floats
_EXPONENTS = range(-80, 12)  # with `MOST_DIGITS` digits, these stay within the limits on a number
_FACTOR_DIGITS = 6  # a longer factor may come from a conversion that rounds, as from kg to lb
_FLOAT_DIGITS = 15  # a number with no more digits is the shortest text of its nearest float


class SortedNumbers(Sequence[Decimal]):
    """Distinct exact numbers in ascending order.

    Attributes:
        floats: The nearest float to each number. Two very close numbers may have the same one.
    """

    def __init__(self, numbers: Iterable[Decimal]) -> None:
        self._numbers: Sequence[Decimal] | None = sorted(set(numbers))
        self.floats: Floats = np.array(self._numbers, dtype=float)

    @classmethod
    def of_floats(cls, floats: Floats, exact: Sequence[Decimal] | None) -> "SortedNumbers":
        """Take numbers that are in order already. Without `exact`, each is as its float prints."""
        numbers = cls(())
        numbers._numbers, numbers.floats = exact, floats
        return numbers

    def __len__(self) -> int:
        return len(self.floats)

    def __getitem__(self, position: Any) -> Any:
        return self._exact()[position]

    def __iter__(self) -> Iterator[Decimal]:
        return iter(self._exact())

    def values(self, positions: Ints) -> list[Value]:
        """Return the numbers at these positions as an outcome has them."""
        if self._numbers is None:
            return [int(x) if x.is_integer() else x for x in self.floats[positions].tolist()]
        distinct, codes = np.unique(positions, return_inverse=True)
        return take(list(map(plain, take(self._numbers, distinct))), codes)

    def _exact(self) -> Sequence[Decimal]:
        return LazyList(_as_printed, self.floats) if self._numbers is None else self._numbers


class NumberColumn(NamedTuple):
    """A column, read as numbers.

    Attributes:
        numbers: Its distinct numbers.
        positions: For each row, the position of its number. That is `MISSING` for a blank or a word
            such as `NA`, and `UNSEEN` for any other cell that is no number.
        notes: Notes on anything that had to be interpreted.
        read_in: The unit of the numbers.
    """

    numbers: SortedNumbers
    positions: Ints
    notes: list[str]
    read_in: ColumnUnit


def number_column(column: Column, variable: Variable) -> NumberColumn:
    """Read a column as the values of a `numbers` variable."""
    found = None
    if len(column.levels) >= MANY_LEVELS:
        found = _from_frame(column, variable) or _by_shapes(column, variable)
    return found or _level_by_level(column, variable)


def _level_by_level(column: Column, variable: Variable) -> NumberColumn:
    column = without_unfilled(column)
    matches = match_levels(column, variable)
    numbers = SortedNumbers(number for number in matches.numbers if number is not None)
    position = {number: at for at, number in enumerate(numbers)}
    positions = [
        (UNSEEN if level else MISSING) if number is None else position[number]
        for level, number in zip(column.levels, matches.numbers)
    ]
    of_rows = np.array(positions, dtype=np.int32)[column.codes]
    return NumberColumn(numbers, of_rows, matches.notes, matches.read_in)


def _from_frame(column: Column, variable: Variable) -> NumberColumn | None:
    """Read a data frame's own numbers, unless some are extremely large or small."""
    if not isinstance(column.levels, NumberLevels):
        return None
    floats = column.levels.arrays[0].astype(float)
    sizes = np.abs(floats[floats != 0])
    if (sizes >= _WHOLE_FLOATS).any() or (sizes < 10.0**_EXPONENTS.start).any():
        return None
    positions = np.full(len(floats), MISSING, dtype=np.int32)
    filled = ~np.isnan(floats)
    distinct, positions[filled] = np.unique(floats[filled], return_inverse=True)
    unit = unit_of_bare_column(column, variable.measured_in if variable.has_stated_unit else None)
    return NumberColumn(SortedNumbers.of_floats(distinct, None), positions[column.codes], [], unit)


def _by_shapes(column: Column, variable: Variable) -> NumberColumn | None:
    """Read the examples of each shape, and work out the other levels. Return None if in doubt."""
    shapes = shapes_of(column.levels)
    # Each row that is no example holds the first of its shape, so rows can still be counted.
    stand_ins = np.searchsorted(shapes.examples, shapes.firsts)[shapes.of_levels]
    stand_ins[shapes.examples] = np.arange(len(shapes.examples))
    levels = take(column.levels, shapes.examples)
    examples = replace(column, levels=levels, codes=stand_ins[column.codes])
    read = _level_by_level(examples, variable)
    of_examples = np.full(len(levels), UNSEEN, dtype=np.int32)
    of_examples[examples.codes] = read.positions
    if not np.bincount(examples.codes, minlength=len(levels)).all():
        return None  # an example that no row uses has no position
    factors = _factors(
        [read.numbers[at] if at >= 0 else None for at in of_examples.tolist()],
        shapes.digits[shapes.examples],
        shapes.of_levels[shapes.examples],
    )
    if factors is None:
        return None
    positions = of_examples[stand_ins]
    is_number = positions >= 0
    digits, own = shapes.digits[is_number], shapes.of_levels[is_number]
    multipliers, exponents = factors[0][own], factors[1][own]
    if (digits > (10**MOST_DIGITS - 1) // np.maximum(1, np.abs(multipliers))).any():
        return None
    if (found := _sorted(digits * multipliers, exponents)) is None:
        return None
    numbers, positions[is_number] = found
    return read._replace(numbers=numbers, positions=positions[column.codes])


def _factors(
    numbers: Sequence[Decimal | None], digits: Ints, shapes: Ints
) -> tuple[Ints, Ints] | None:
    """Return each shape's factor as a multiplier and a power of ten, if its examples agree."""
    factors: dict[int, Decimal | None] = {}
    for number, own, shape in zip(numbers, digits.tolist(), shapes.tolist()):
        factor = None if number is None else EXACT.divide(number, own)
        if factors.setdefault(shape, factor) != factor:
            return None
    multipliers, exponents = np.zeros(len(factors), np.int64), np.zeros(len(factors), np.int8)
    for shape, factor in factors.items():
        if factor:
            figures = len(factor.normalize(EXACT).as_tuple().digits)
            exponent = factor.adjusted() - figures + 1
            if figures > _FACTOR_DIGITS or exponent not in _EXPONENTS:
                return None
            multipliers[shape], exponents[shape] = int(factor.scaleb(-exponent, EXACT)), exponent
    return multipliers, exponents


def _sorted(significands: Ints, exponents: Ints) -> tuple[SortedNumbers, Ints] | None:
    """Return the distinct numbers `significand * 10**exponent`, and the position of each.

    The result is None if two different numbers have the same nearest float.
    """
    floats = _nearest_floats(significands, exponents)
    distinct, positions = np.unique(floats, return_inverse=True)
    if (np.abs(significands) < 10**_FLOAT_DIGITS).all() and (np.abs(floats) < _WHOLE_FLOATS).all():
        return SortedNumbers.of_floats(distinct, None), positions
    chosen = np.empty(len(distinct), dtype=np.int64)
    chosen[positions] = np.arange(len(positions))
    exact = LazyList(_scaled, significands[chosen], exponents[chosen])
    for at in np.flatnonzero(chosen[positions] != np.arange(len(positions))).tolist():
        if _scaled(significands.item(at), exponents.item(at)) != exact[positions[at]]:
            return None
    return SortedNumbers.of_floats(distinct, exact), positions


def _nearest_floats(significands: Ints, exponents: Ints) -> Floats:
    """Round `significand * 10**exponent` correctly.

    If both parts are exact floats, one operation does it (Clinger's fast path). For the others,
    Python's division of whole numbers does.
    """
    powers = _POWERS[np.minimum(np.abs(exponents), len(_POWERS) - 1)]
    floats: Floats = np.where(exponents < 0, significands / powers, significands * powers)
    is_hard = (np.abs(significands) > _WHOLE_FLOATS) | (np.abs(exponents) >= len(_POWERS))
    for exponent in np.unique(exponents[is_hard]).tolist():
        own = is_hard & (exponents == exponent)
        whole = significands[own].astype(object)
        floats[own] = whole / 10**-exponent if exponent < 0 else whole * 10**exponent
    return floats


def _scaled(significand: int, exponent: int) -> Decimal:
    return Decimal(f"{significand}e{exponent}")


def _as_printed(number: float) -> Decimal:
    return Decimal(int(number) if number.is_integer() else repr(number))
