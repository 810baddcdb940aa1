"""Drops the further rows that survey tools such as Qualtrics write under the header.

They hold each question's text and its id, and would otherwise be read as answers.
"""

import numpy as np

from logicpref.base.arrays import present
from logicpref.base.phrases import count
from logicpref.model.domain.numbers import readings
from logicpref.tables.cells import TRUTH
from logicpref.tables.table import Table, normalized

_MOST_EXTRA_ROWS = 3  # survey tools write one or two
_IMPORT_ID = '{"importid"'


def without_extra_headers(table: Table) -> tuple[Table, list[str]]:
    """Return the table without such rows, and a note if it had any."""
    rows = range(min(_MOST_EXTRA_ROWS, len(table) - 1))
    extra = 0
    for row in rows:
        if any(normalized(column[row]).startswith(_IMPORT_ID) for column in table.columns):
            extra = row + 1
    extra = extra or next((row + 1 for row in reversed(rows) if _are_titles(table, row + 1)), 0)
    if not extra:
        return table, []
    note = f"Skipped, as part of the header: {count(extra, 'row')} from line {table.lines[0]}."
    return table.rows(np.arange(len(table)) >= extra), [note]


def _are_titles(table: Table, rows: int) -> bool:
    """Return whether the first `rows` rows are titles.

    Titles are words that occur nowhere below them. They must also stand above at least two columns
    that otherwise hold only numbers, or only yes and no.
    """
    numeric_columns = 0
    for column in table.columns:
        titles = set(column.codes[:rows].tolist())
        if any(_is_number_or_flag(column.levels[code]) for code in titles):
            return False
        below = present(column.codes[rows:])
        if any(column.levels[code] for code in titles.intersection(below)):
            return False
        cells = [column.levels[code] for code in below if column.levels[code]]
        has_titles = all(column.levels[code] for code in titles)
        numeric_columns += has_titles and bool(cells) and all(map(_is_number_or_flag, cells))
    return numeric_columns >= 2


def _is_number_or_flag(cell: str) -> bool:
    return bool(readings(cell)) or normalized(cell) in TRUTH
