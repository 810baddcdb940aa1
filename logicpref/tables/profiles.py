"""Profiles a catalogue's columns: which of them describe the items, and what values those have.

It is the first half of `init`; `formats/starter.py` words the result as a model. The types come
from `column_types`. What is added here is heuristic: telling ids and free text from attributes.
"""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from logicpref.model.domain.numbers import readings
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.variable import Variable
from logicpref.model.transform.binning import MOST_LISTED
from logicpref.tables.cells import TRUTH, factorize, is_flag
from logicpref.tables.column_types import column_type, notes_on_names
from logicpref.tables.columns import is_named_like_id
from logicpref.tables.decimals import MOSTLY, without_na
from logicpref.tables.measures import UnitError
from logicpref.tables.sorted_numbers import number_column
from logicpref.tables.table import Column, Table, normalized

_MOST_NAMES = 100  # about a screen of text; nobody would put more in order
_LONGEST_NAME = 60  # characters; anything longer is a description or a link
_FEWEST_COUNTED = 10  # rows; fewer may run 1, 2, 3 by chance, as the sizes of three tents do
_LEADING_ZERO = re.compile(r"0[0-9]+")


class NumberProfile(NamedTuple):
    """A column of numbers. Its five `quartiles`, from the least to the most, occur in it."""

    name: str
    quartiles: list[Decimal]
    unit: str | None
    missing: int
    notes: list[str]


class NameProfile(NamedTuple):
    """A column of names, with the rows that each value has. The values are sorted."""

    name: str
    rows_of: dict[str, int]
    missing: int
    notes: list[str]


class LeftOut(NamedTuple):
    """A column that makes no variable. The `reason` is a sentence about it."""

    name: str
    reason: str
    notes: list[str]


Profile = NumberProfile | NameProfile | LeftOut


def profiles(table: Table) -> Iterator[Profile]:
    """Yield the profile of each column that has a name."""
    ids, times = _ids(table), Counter(table.names)
    for column in table.columns:
        if times[column.name] > 1 and column.name:
            yield LeftOut(column.name, "Two columns have this name. Rename one to use it.", [])
        elif column.name:
            yield (
                LeftOut(column.name, "It names the items.", [])
                if column is ids
                else _profile(column)
            )


def _ids(table: Table) -> Column | None:
    """Return the column `id`, or else the first of names or codes that seldom repeat."""
    if named := [column for column in table.columns if normalized(column.name) == "id"]:
        return named[0]
    nearly = None
    for column in table.columns:
        distinct = len(column.levels)
        if distinct >= MOSTLY * len(table) and (
            _holds_codes(column) or column_type(column).kind == "names"
        ):
            if distinct >= len(table):
                return column
            nearly = nearly or column
    return nearly


def _holds_codes(column: Column) -> bool:
    """Return whether a column's digits label things and do not measure them, as a postcode's do."""
    if not all(level.isdigit() for level in column.levels if level):
        return False
    if is_named_like_id(column.name) or any(map(_LEADING_ZERO.fullmatch, column.levels)):
        return True
    rows = len(column.codes)
    if rows < _FEWEST_COUNTED or column[0] not in ("0", "1"):
        return False
    return all(column[row] == str(row + int(column[0])) for row in range(rows))


def _profile(column: Column) -> Profile:
    kind = column_type(column).kind
    if kind == "empty":
        return LeftOut(column.name, "It is empty.", [])
    if kind == "numbers" and not _holds_codes(column):
        return _numbers(column)
    return _names(without_na(column) if kind == "binary" else column)


def _numbers(column: Column) -> Profile:
    try:
        read = number_column(column, Variable(column.name, NumericDomain()))
    except UnitError as error:
        return LeftOut(column.name, "Its numbers cannot all be put in one unit.", [str(error)])
    if len(read.numbers) < 2:
        return _constant(column)
    positions = read.positions[read.positions >= 0]
    quartiles = np.quantile(positions, np.linspace(0, 1, 5), method="nearest").tolist()
    missing = len(read.positions) - len(positions)
    numbers = [read.numbers[at] for at in quartiles]
    return NumberProfile(column.name, numbers, read.read_in.unit, missing, read.notes)


def _names(column: Column) -> Profile:
    names, codes = factorize(column)
    rows = np.bincount(codes[codes >= 0], minlength=len(names)).tolist()
    rows_of = dict(zip(names, rows))
    if is_flag(column):  # Yes and Y are one value
        spelling = {
            TRUTH[normalized(name)]: name for name in sorted(names, key=rows_of.__getitem__)
        }
        rows_of = {
            name: sum(times for each, times in rows_of.items() if TRUTH[normalized(each)] == truth)
            for truth, name in spelling.items()
        }
    if len(rows_of) < 2:
        return _constant(column)
    if len(names) > max(MOST_LISTED, MOSTLY * sum(rows)):
        return LeftOut(column.name, "It is different for nearly every item.", [])
    if max(map(len, names)) > _LONGEST_NAME:
        return LeftOut(column.name, "It is free text.", [])
    if len(names) > _MOST_NAMES:
        return LeftOut(column.name, f"It has {len(names):,} values, too many to list.", [])
    ordered = {name: rows_of[name] for name in sorted(rows_of, key=_natural_order)}
    notes = notes_on_names(column.name, names)
    return NameProfile(column.name, ordered, len(codes) - sum(rows), notes)


def _constant(column: Column) -> LeftOut:
    return LeftOut(column.name, "It has only one value.", [])


def _natural_order(name: str) -> tuple[Decimal, str]:
    """Return a key by which numbers come first, by size, and then words by the alphabet."""
    return min(readings(name).values(), default=Decimal("Infinity")), normalized(name)
