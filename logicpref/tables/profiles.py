"""Profiles a catalogue's columns: which of them describe the items, and what values those have.

It is the first half of `init`; `formats/starter.py` words the result as a model. The types come
from `column_types`. What is added here is heuristic: telling free text from attributes.
"""

from collections import Counter
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from logicpref.model.domain.numbers import readings
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.variable import Variable
from logicpref.model.transform.binning import MOST_LISTED
from logicpref.tables.cells import TRUTH, factorize, holds_dates, is_flag
from logicpref.tables.column_types import notes_on_names, type_in_catalogue
from logicpref.tables.columns import added_by_rank
from logicpref.tables.decimals import MOSTLY, without_unfilled
from logicpref.tables.id_columns import holds_codes, id_column, naming_columns
from logicpref.tables.measures import UnitError
from logicpref.tables.sorted_numbers import number_column
from logicpref.tables.table import Column, Table, normalized
from logicpref.tables.unit_columns import with_unit_columns

_MOST_NAMES = 100  # about a screen of text; nobody would put more in order
_LONGEST_NAME = 60  # characters; anything longer is a description or a link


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


def profiles(table: Table) -> list[Profile]:
    """Return the profile of each column that has a name."""
    table = with_unit_columns(table)
    naming, earlier = naming_columns(table), added_by_rank(table.columns)
    times = Counter(table.names)
    found: dict[Column, Profile] = {}
    for column in (column for column in table.columns if column.name):
        if times[column.name] > 1:
            reason = "Two columns have this name. Rename one to use it."
            found[column] = LeftOut(column.name, reason, [])
        elif column in earlier:
            found[column] = LeftOut(column.name, "It is a part of an earlier ranking.", [])
        elif column in naming:
            found[column] = LeftOut(column.name, "It is different for nearly every item.", [])
        else:
            found[column] = profile_of(column)
    free = [c for c in table.columns if c not in found or isinstance(found[c], LeftOut)]
    if (ids := id_column(table, free)) in found:
        found[ids] = LeftOut(ids.name, "It names the items.", found[ids].notes)
    return list(found.values())


def profile_of(column: Column, *, nominal: bool = False, most_names: int = _MOST_NAMES) -> Profile:
    """Return the profile of a column that does not name the items."""
    kind = type_in_catalogue(column).kind
    if kind == "empty":
        return LeftOut(column.name, "It is empty.", [])
    if nominal:
        return _names(column, most_names)
    if holds_dates(column):
        return LeftOut(column.name, "It holds dates, which a given condition can compare.", [])
    if kind == "numbers" and not holds_codes(column):
        return _numbers(column)
    return _names(without_unfilled(column) if kind == "binary" else column, most_names)


def is_free_text(column: Column) -> bool:
    """Return whether a column has a cell that is too long for a name."""
    return max(map(len, column.levels)) > _LONGEST_NAME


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


def _names(column: Column, most: int) -> Profile:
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
    if is_free_text(column):
        return LeftOut(column.name, "It is free text.", [])
    if len(names) > most:
        return LeftOut(column.name, f"It has {len(names):,} values, too many to list.", [])
    ordered = {name: rows_of[name] for name in sorted(rows_of, key=_natural_order)}
    notes = notes_on_names(column.name, names)
    return NameProfile(column.name, ordered, len(codes) - sum(rows), notes)


def _constant(column: Column) -> LeftOut:
    return LeftOut(column.name, "It has only one value.", [])


def _natural_order(name: str) -> tuple[Decimal, str]:
    """Return a key by which numbers come first, by size, and then words by the alphabet."""
    return min(readings(name).values(), default=Decimal("Infinity")), normalized(name)
