"""Drops the row of totals and the footnotes that a spreadsheet often has under its table.

Read as items, a total would have the most of everything, and a footnote would be all blanks, which
nothing beats. An item may be called Total too, so a row counts as one only if a column adds up.
"""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np

from logicpref.base.errors import InputError
from logicpref.base.phrases import count
from logicpref.tables.decimals import floats, is_number, without_na
from logicpref.tables.table import Table, normalized

_MOST_ROWS = 20  # as many as may be titles above the header
_LEAST_COLUMNS = 3  # with fewer, a single blank leaves an ordinary row with one cell
_TOTAL = re.compile(r"(grand )?totals?:?|(sum|summe|gesamt|totale|totaal):?")
_FOOTNOTE = re.compile(r"\W+|[*#].*|.*: .*|.* .* .*[.]", re.DOTALL)
_ROUNDING = 1e-3  # of a total, which is often shown with fewer decimals than it has


def without_footer(table: Table) -> Table:
    """Return the table without such last rows, and with a note if it had any."""
    end = len(table)
    for row in range(len(table) - 1, max(0, len(table) - 1 - _MOST_ROWS), -1):
        cells = [cell for column in table.columns if (cell := column[row])]
        if len(cells) == 1 and len(table.columns) >= _LEAST_COLUMNS:
            if _FOOTNOTE.fullmatch(cells[0]) or (" " in cells[0] and _follows_a_gap(table, row)):
                end = row
        elif cells and _TOTAL.fullmatch(normalized(cells[0])) and _adds_up(table, row):
            end = row
        else:
            break
    if end == len(table):
        return table
    rows = count(len(table) - end, "row")
    note = f"Skipped, as totals or footnotes: {rows} from line {table.lines[end]} of {table.file}."
    return replace(table.rows(np.arange(len(table)) < end), notes=(*table.notes, note))


def _follows_a_gap(table: Table, row: int) -> bool:
    """Return whether there is an empty line above this row."""
    breaks = sum(column[row - 1].count("\n") for column in table.columns)
    return bool(table.lines[row] > table.lines[row - 1] + breaks + 1)


def _adds_up(table: Table, row: int) -> bool:
    """Return whether a cell of this row is the sum of several numbers above it."""
    for column in (column for column in table.columns if is_number(column[row])):
        with suppress(InputError):
            numbers, _ = floats(without_na(column.rows(np.arange(len(table)) <= row)))
            parts, total = np.nan_to_num(numbers[:-1]), numbers[-1]
            if np.count_nonzero(parts) > 1 and abs(parts.sum() - total) <= _ROUNDING * abs(total):
                return True
    return False
