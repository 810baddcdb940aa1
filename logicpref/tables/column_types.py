"""Infers the type of a column. Catalogues, surveys and tables of people all use this one rule.

The rule is a heuristic, and docs/tables.md states it for users. Blank cells and words for a missing
number, such as `NA`, are not counted. The first case that applies gives the type:

1. `empty`: no cell is left.
2. `binary`: the cells are the numbers 0 and 1, or 1 and 2, or words for yes and no.
3. `names`: fewer than `MOSTLY` of the cells are numbers.
4. `names`: a few values recur, as the levels of a designed survey do, and they include a word
   (`1`, `2`, `3`, `4+`) or numbers in units that do not convert (`$5`, `10%`).
5. `names`: the numbers measure different things (`5 kg`, `2 L`). Two currencies do not count as
   that, but are an error once the numbers are read.
6. `numbers`. Any word among them is a *stray*, which stands for a number that is not known.

What is done about a stray is up to the caller, but it must be reported: a catalogue sets the item
aside, a survey sets the pair aside, and a person's feature is missing.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from logicpref.base.phrases import Advice, Option, listing
from logicpref.model.domain.numbers import readings, readings_with_unit, unit_of
from logicpref.model.domain.units import UNITS, is_money_or_percent
from logicpref.model.transform.binning import MOST_LISTED
from logicpref.tables.cells import TRUTH
from logicpref.tables.decimals import (
    MOSTLY,
    is_na,
    is_number,
    is_simple_number,
    without_na,
    without_unfilled,
)
from logicpref.tables.table import Column, normalized

_BINARY_CODES = ({0, 1}, {1, 2})
_ROWS_PER_LEVEL = 3  # with fewer on average, a column's values cannot be said to recur
_SHARE_OF_A_LEVEL = 0.5  # of an even share of the rows; a rarer word is a stray, and not a level
_NUMBERS_PER_WORD = 3  # a column of names with so many numbers may have been meant as numbers


class ColumnType(NamedTuple):
    """The inferred type of a column.

    Attributes:
        kind: One of the four types in the module's docstring.
        strays: The levels that are words in a column of numbers.
        is_numeric: Whether every cell but the strays and the missing ones is a number. This holds
            for `numbers`, for `empty`, and for `binary` unless that is written in words.
    """

    kind: Literal["empty", "binary", "numbers", "names"]
    strays: tuple[str, ...] = ()
    is_numeric: bool = False


def column_type(column: Column) -> ColumnType:
    """Return the type of a column, by the rule in the module's docstring."""
    rows_of: dict[str, int] = {}
    for level, rows in zip(column.levels, np.bincount(column.codes).tolist()):
        if rows and level and not is_na(level):
            rows_of[level] = rows_of.get(level, 0) + rows
    if not rows_of:
        return ColumnType("empty", is_numeric=True)
    if all(normalized(level) in TRUTH for level in rows_of) or _are_binary_codes(list(rows_of)):
        return ColumnType("binary", is_numeric=all(map(is_number, rows_of)))
    total, words, rows_of_words = sum(rows_of.values()), [], 0
    units = set()
    for level, rows in rows_of.items():
        if is_simple_number(level):
            continue
        ways, unit = readings_with_unit(level)
        units.add(unit)
        if not ways:
            words.append(level)
            rows_of_words += rows
            if total - rows_of_words < MOSTLY * total:
                return ColumnType("names")
    clashing = _clashing(units)
    if not all(map(is_money_or_percent, clashing)):
        return ColumnType("names")
    if len(rows_of) <= MOST_LISTED and total >= _ROWS_PER_LEVEL * len(rows_of):
        least = _SHARE_OF_A_LEVEL * total / len(rows_of)
        if clashing or any(rows_of[word] >= least for word in words):
            return ColumnType("names")
    return ColumnType("numbers", tuple(words), is_numeric=True)


def type_in_catalogue(column: Column) -> ColumnType:
    """Do as `column_type` does, but take a dash or `?` among numbers for a blank."""
    found = column_type(without_unfilled(column))
    return found if found.is_numeric else column_type(column)


def _clashing(units: Iterable[str | None]) -> list[str]:
    """Return the units if they do not all convert to each other, and otherwise nothing."""
    used = sorted({unit for unit in units if unit})
    return used if len({UNITS[unit].quantity for unit in used}) > 1 else []


def _are_binary_codes(levels: Sequence[str]) -> bool:
    if len(levels) > MOST_LISTED or not all(map(is_number, levels)):
        return False
    if not all(is_money_or_percent(unit) for unit in map(unit_of, levels) if unit):
        return False  # 1 TB and 2 TB are amounts
    numbers = {number for level in levels for number in readings(level).values()}
    return any(numbers <= codes for codes in _BINARY_CODES)


def with_missing_blanked(column: Column, found: ColumnType) -> tuple[Column, list[str]]:
    """Return the column with a blank for each `NA` and each stray, and a note on any strays.

    A column of names is returned as it is, since `NA` and `None` may be names.
    """
    if found.kind == "names":
        return column, []
    column = without_na(column)
    if not found.strays:
        return column, []
    strays = set(found.strays)
    is_stray = np.array([level in strays for level in column.levels])[column.codes]
    note = Advice(
        f"In {column.name}, which is mostly numbers, these count as missing: "
        f"{listing(repr(word[:60]) for word in found.strays)}, the first on line "
        f"{column.lines[is_stray].min()}. To read that column as names, add ",
        Option("nominal", column.name),
        ".",
    )
    levels = ["" if level in strays else level for level in column.levels]
    return replace(column, levels=levels), [note]


def with_unknowns_blanked(column: Column) -> tuple[Column, str, list[str]]:
    """Do as `with_missing_blanked` does, with a catalogue's types, and also return the type."""
    found = type_in_catalogue(column)
    filled = column if found.kind == "names" else without_unfilled(column)
    column, notes = with_missing_blanked(filled, found)
    return column, found.kind, notes


def notes_on_names(name: str, values: Sequence[str]) -> list[str]:
    """Return a note if a column that is read as these names may have been meant as numbers."""
    words = sorted(value for value in values if not is_number(value))
    if words and _NUMBERS_PER_WORD * len(words) <= len(values) - len(words):
        cause = listing(map(repr, words))
    elif not words and (units := _clashing(map(unit_of, values))):
        cause = f"its different units, {listing(units)}"
    else:
        return []
    return [f"{name} is read as names, and not as numbers, because of {cause}."]
