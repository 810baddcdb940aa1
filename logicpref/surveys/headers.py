"""Survey tools write further rows under the header: each question's text, and its id."""

import numpy as np

from logicpref.base.arrays import present
from logicpref.base.phrases import count
from logicpref.model.domain.numbers import readings
from logicpref.tables.cells import TRUTH
from logicpref.tables.table import Table, normalized

_MOST_EXTRA_ROWS = 3
_IMPORT_ID = '{"importid"'


def without_extra_headers(sheet: Table) -> tuple[Table, list[str]]:
    """The sheet without them, and a note if there were any."""
    rows = range(min(_MOST_EXTRA_ROWS, len(sheet) - 1))
    extra = 0
    for row in rows:
        if any(normalized(column[row]).startswith(_IMPORT_ID) for column in sheet.columns):
            extra = row + 1
    extra = extra or next((row + 1 for row in reversed(rows) if _are_titles(sheet, row + 1)), 0)
    if not extra:
        return sheet, []
    note = f"Skipped, as part of the header: {count(extra, 'row')} from line {sheet.lines[0]}."
    return sheet.rows(np.arange(len(sheet)) >= extra), [note]


def _are_titles(sheet: Table, rows: int) -> bool:
    """They have words found nowhere else, also above two columns of only numbers or yes and no."""
    figures = 0
    for column in sheet.columns:
        titles = set(column.codes[:rows].tolist())
        if any(_is_a_figure(column.levels[code]) for code in titles):
            return False
        below = present(column.codes[rows:])
        if any(column.levels[code] for code in titles.intersection(below)):
            return False
        cells = [column.levels[code] for code in below if column.levels[code]]
        has_titles = all(column.levels[code] for code in titles)
        figures += has_titles and bool(cells) and all(map(_is_a_figure, cells))
    return figures >= 2


def _is_a_figure(cell: str) -> bool:
    return bool(readings(cell)) or normalized(cell) in TRUTH
