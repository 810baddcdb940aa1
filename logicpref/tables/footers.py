"""Drops the rows of totals and the footnotes that a spreadsheet often has under its table.

Read as an item, a total would have the most of everything. This is a heuristic, and losing an item
is worse than keeping a footer. An item may be called Total, so its label alone never drops a row.
A footnote that is kept does little harm, as a row without values is on no short list.
"""

import re
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

import numpy as np

from logicpref.base.errors import InputError
from logicpref.base.phrases import count
from logicpref.model.domain.numbers import decimals_in
from logicpref.tables.decimals import floats, is_number, without_unfilled
from logicpref.tables.table import Column, Table, normalized

_MOST_ROWS = 20  # as many as may be titles above the header
_LEAST_COLUMNS = 3  # with fewer, a single blank leaves an ordinary row with one cell
_SUMMARY = re.compile(
    r"((?:grand )?totals?|sum|summe|gesamt|totale|totaal|(?P<mean>average|mean|durchschnitt))"
    r"(?: \(.*\))?:?"
)
_FOOTNOTE = re.compile(r"\W+|[*#]+ .*|(sources?|notes?): .*", re.DOTALL | re.IGNORECASE)
_ROUNDING = 1e-3  # of a total, which is often shown with fewer decimals than it has


def without_footer(table: Table) -> Table:
    """Return the table without such last rows, and with a note if it had any."""
    end = len(table)
    for row in range(len(table) - 1, max(0, len(table) - 1 - _MOST_ROWS), -1):
        cells = _filled_cells(table, row)
        if len(cells) == 1 and len(table.columns) >= _LEAST_COLUMNS:
            if _FOOTNOTE.fullmatch(cells[0]) or (" " in cells[0] and _follows_a_gap(table, row)):
                end = row
        elif cells and (label := _SUMMARY.fullmatch(normalized(cells[0]))):
            stands_apart = len(cells) < len(table.columns) and _follows_a_gap(table, row)
            own = [column for column in table.columns if is_number(column[row])]
            if stands_apart or 2 * sum(_sums_up(c, row, bool(label["mean"])) for c in own) > len(
                own
            ):
                end = row
        else:
            break
    if end == len(table):
        return table
    note = (
        f"Skipped, as totals or footnotes: {count(len(table) - end, 'row')} from line "
        f"{table.lines[end]} of {table.file}, {', '.join(_filled_cells(table, end))[:60]!r}."
    )
    return replace(table.rows(np.arange(len(table)) < end), notes=(*table.notes, note))


def _filled_cells(table: Table, row: int) -> list[str]:
    return [cell for column in table.columns if (cell := column[row])]


def _follows_a_gap(table: Table, row: int) -> bool:
    """Return whether there is an empty line above this row."""
    breaks = sum(column[row - 1].count("\n") for column in table.columns)
    return bool(table.lines[row] > table.lines[row - 1] + breaks + 1)


def _sums_up(column: Column, row: int, is_mean: bool) -> bool:
    """Return whether this row's cell is the sum, or else the mean, of several numbers above it."""
    with suppress(InputError):
        numbers, _ = floats(without_unfilled(column.rows(np.arange(len(column.codes)) <= row)))
        parts, shown = numbers[:-1][~np.isnan(numbers[:-1])], float(numbers[-1])
        if np.count_nonzero(parts) > 1:
            last_digit = 10.0 ** -decimals_in(Decimal(repr(shown)))
            if is_mean:
                return bool(abs(parts.mean() - shown) <= last_digit / 2 + _ROUNDING * abs(shown))
            return bool(abs(parts.sum() - shown) <= _ROUNDING * abs(shown))
    return False
