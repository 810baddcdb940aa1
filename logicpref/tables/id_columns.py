"""Chooses the column whose cells are the ids of a catalogue's items.

`id_column` chooses among the columns that are no variables. `init` and `ask` have no model to say
which those are, so they first keep the `naming_columns` from becoming variables. All three commands
thus call the items alike. Telling names from measurements is a heuristic.
"""

import re
from collections.abc import Sequence

import numpy as np

from logicpref.tables.cells import holds_dates
from logicpref.tables.column_types import type_in_catalogue
from logicpref.tables.columns import is_named_like_id, row_numbers
from logicpref.tables.decimals import MOSTLY, is_unfilled
from logicpref.tables.table import Column, Table, normalized

_FEWEST_COUNTED = 10  # rows; fewer may run 1, 2, 3 by chance, as the sizes of three tents do
_FEWEST_NAMES = 5  # in a column that is not the first; the colours of fewer items often all differ
_SAMPLE = 1_000  # rows; so many tell names from numbers, and a million would take seconds
_LEADING_ZERO = re.compile(r"0[0-9]+")
_NAME_OF_POSTCODES = re.compile(r"(\b|_)(zip|(zip|post|postal)[ _-]?code|plz)$")


def id_column(table: Table, free: Sequence[Column]) -> Column:
    """Return the ids, given the columns that are `free` because they are no variables.

    They are the column `id`, a data frame's own index, or the first free column. If that one cannot
    serve, they are a later one that names the items, or else the row numbers.
    """
    free = [column for column in free if not column.holds_collections]
    for column in free:
        if normalized(column.name) == "id" and column not in table.index_levels:
            return column
    if table.index and any(c in free or c not in table.columns for c in table.index_levels):
        return table.index
    # R and pandas leave the first column without a name. Any other such column is a last resort.
    free.sort(key=lambda column: not column.name and column is not table.columns[0])
    free = [column for column in free if not column.missing.all()]
    if free and _can_serve(free[0]):
        return free[0]
    return _most_telling(free) or row_numbers(table)


def naming_columns(table: Table) -> list[Column]:
    """Return the columns that name the items and do not describe them, where no model tells."""
    first, *later = table.columns
    called_id = [column for column in table.columns if normalized(column.name) == "id"]
    later = [c for c in later if is_named_like_id(c.name) or _distinct(c) >= _FEWEST_NAMES]
    # A first column is the likeliest to have the names, so it may have more repeats than others.
    is_telling = is_named_like_id(first.name) or 2 * _distinct(first) > len(table)
    fallback = first if is_telling and _holds_labels(first) else None
    found = _most_telling([first] if called_id or table.index else [first, *later]) or fallback
    return [column for column in table.columns if column is found or column in called_id]


def has_repeats(column: Column) -> bool:
    """Return whether two filled cells are the same."""
    return _distinct(column) < int(np.count_nonzero(~column.missing))


def holds_codes(column: Column) -> bool:
    """Return whether a column's digits label things and do not measure them, as a postcode's do."""
    if not all(level.isdigit() for level in column.levels if level):
        return False
    if is_named_like_id(column.name) or any(map(_LEADING_ZERO.fullmatch, column.levels)):
        return True
    rows = len(column.codes)
    if rows < _FEWEST_COUNTED or column[0] not in ("0", "1"):
        return False
    return all(column[row] == str(row + int(column[0])) for row in range(rows))


def holds_postcodes(column: Column) -> bool:
    """Return whether a column is named for postcodes, or has digits with leading zeros as they do.

    Unlike `holds_codes`, this never holds of amounts, such as an index or the numbers 1 to 20.
    """
    if _NAME_OF_POSTCODES.search(normalized(column.name)):
        return True
    cells = [level for level in column.levels if level and not is_unfilled(level)]
    return all(map(str.isdigit, cells)) and any(map(_LEADING_ZERO.fullmatch, cells))


def _can_serve(column: Column) -> bool:
    """Return whether a column is more than one constant, or than measurements that repeat."""
    if is_named_like_id(column.name) or not has_repeats(column):
        return True
    return _distinct(column) > 1 and _holds_labels(column)


def _most_telling(columns: Sequence[Column]) -> Column | None:
    """Return the first column of labels that all differ, or else the first where most do."""
    found = [c for c in columns if _distinct(c) >= MOSTLY * len(c.codes) and _holds_labels(c)]
    return min(found, key=has_repeats, default=None)


def _holds_labels(column: Column) -> bool:
    if column.holds_collections:
        return False
    if is_named_like_id(column.name) or holds_codes(column):
        return True
    sample = column.rows(np.arange(0, len(column.codes), 1 + len(column.codes) // _SAMPLE))
    return type_in_catalogue(sample).kind == "names" and not holds_dates(sample)


def _distinct(column: Column) -> int:
    return int(np.count_nonzero(np.bincount(column.codes[~column.missing])))
