"""Splits a CSV text into rows, and finds its separator and its header.

Each separator is tried on the first rows. Titles may stand above the header, and the header may
have blank cells or be a cell short, so its width alone does not tell it from a title or from data.
It is the row with the most names that the caller expects. Failing that, it is the first full row,
unless that row looks like the data under it: then it is the nearest row above that does not.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from logicpref.base.errors import CsvError, InputError
from logicpref.base.phrases import listing
from logicpref.base.problems import Place
from logicpref.model.domain.numbers import unit_of
from logicpref.model.domain.units import is_money_or_percent
from logicpref.tables.decimals import MOSTLY, is_na, is_number
from logicpref.tables.table import cell_text, normalized

Expected = Callable[[str], bool]
"""Tells whether a normalized cell is a name that the header should have."""

Row = tuple[int, int, list[str]]
"""The first and the last line of a row, which differ if a cell has a line break; and its cells."""

_SEPARATORS = "\t;,|"
_END = "\ud800"  # no UTF-8 file can hold this
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_YEAR = re.compile(r"(19|20)[0-9]{2}")  # the one kind of number that often names a column
SAMPLE_ROWS = 200  # enough to outvote any titles, and quick to split four times
_SAMPLE_COLUMNS = 100  # enough to tell a header from data, however wide the table is
_TITLE_ROWS = 20  # a report's preamble is shorter, and a match further down would be data


class Dialect(NamedTuple):
    """How a CSV text is laid out.

    Attributes:
        separator: The character between cells.
        header: The row that names the columns.
        sample: The cells of the first rows under the header.
        sample_lines: The first line of each of those rows, as written, with its quotes and spaces.
    """

    separator: str
    header: Row
    sample: list[list[str]]
    sample_lines: list[str]


def rows_of(text: str, separator: str, file: str) -> Iterator[Row]:
    """Yield the rows that are not empty. A quote that is never closed is an error."""
    # The sentinel at the end is a row of its own, unless an open quote swallows it.
    lines = chain((line[0] for line in _LINE.finditer(text)), ["\n", _END])
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 1
    with suppress(csv.Error):
        for row in reader:
            if row and row[-1].endswith(_END):
                if row == [_END]:
                    return
                break
            end = reader.line_num
            if "".join(row).strip():
                yield start, end, row
            start = end + 1
    raise CsvError(
        "a quote that opens here is never closed. Close or remove it.", Place(file, start)
    )


def end_of_line(text: str, line: int) -> int:
    """Return the position in the text at which the line after this one starts."""
    return next(islice(_LINE.finditer(text), line - 1, None)).end()


def filled_width(cells: Sequence[str]) -> int:
    """Return the number of cells, not counting the blank ones at the end."""
    return max((at for at, cell in enumerate(cells, 1) if cell.strip()), default=0)


def number_columns(sample: Sequence[Sequence[str]], width: int) -> list[int]:
    """Return the positions, below `width`, at which the rows mostly have numbers."""
    found = []
    for at in range(width):
        cells = [cell for row in sample if at < len(row) and not is_missing(cell := row[at])]
        if cells and sum(map(holds_number, cells)) >= MOSTLY * len(cells):
            found.append(at)
    return found


def holds_number(cell: str) -> bool:
    """Return whether a cell, as the CSV parser gives it, can be read as a number."""
    return is_number(cell_text(cell))


def _has_unit(cell: str) -> bool:
    unit = unit_of(cell_text(cell))
    return unit is not None and not is_money_or_percent(unit)


def is_missing(cell: str) -> bool:
    """Return whether a cell is blank, or a word for a missing number such as `NA`."""
    return not cell.strip() or is_na(cell.strip())


def find_dialect(text: str, file: str, expected: Expected) -> Dialect:
    """Detect the separator and the header.

    The best separator shows the most expected names, and then gives the most rows one length.
    """
    best: tuple[tuple[int, int, int], Dialect] | None = None
    unclosed = []
    for separator in _SEPARATORS:
        rows: list[Row] = []
        try:
            rows.extend(islice(rows_of(text, separator, file), SAMPLE_ROWS))
        except InputError as error:
            unclosed.append(error)
        table = [cells for _, _, cells in rows]
        if (at := find_header(table, expected)) is not None:
            usual = _usual_width(table)
            lengths = Counter(map(len, table[at + 1 :]))
            # Rows may be one cell longer: under R's header, or if they end in a separator.
            length = len(table[at])
            fitting = max(lengths[length], lengths[length + 1], lengths[usual])
            score = _expected_names(table[at], expected), fitting, usual
            if best is None or score > best[0]:
                lines = [line[0] for line in islice(_LINE.finditer(text), rows[-1][0])]
                first_lines = [lines[start - 1] for start, _, _ in rows[at + 1 :]]
                best = score, Dialect(separator, rows[at], table[at + 1 :], first_lines)
    if best is None:
        message = "expected a header and rows, with commas, semicolons or tabs between the cells."
        raise unclosed[0] if unclosed else CsvError(message, Place(file, 1))
    _, dialect = best
    line, _, header = dialect.header
    require_names(header, dialect.sample, expected, Place(file, line))
    return dialect


def require_names(
    header: Sequence[str], below: Sequence[Sequence[str]], expected: Expected, place: Place
) -> None:
    """Refuse a header that looks like the rows `below` it, as the first row of data would."""
    is_named = _expected_names(header, expected) or normalized(header[0]) in ("", "id")
    if not is_named and _likeness_to_data(header, below) > 0:
        raise CsvError(
            f"this row looks like data, and not like a header: {listing(header)}. "
            "Start the table with a row that names each column in words.",
            place,
        )


def _expected_names(cells: Sequence[str], expected: Expected) -> int:
    return sum(map(expected, {normalized(cell_text(cell)) for cell in cells}))


def _usual_width(table: list[list[str]]) -> int:
    """Return the commonest number of cells among the rows that have several, or else 0."""
    widths = Counter(width for width in map(filled_width, table) if width > 1)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def find_header(table: list[list[str]], expected: Expected) -> int | None:
    """Return the position of the header among the first rows, or None if none has two cells."""
    if not (usual := _usual_width(table)):
        return None
    # The first cell counts as filled, because R and pandas leave the first column without a name.
    filled = [1 + sum(bool(cell.strip()) for cell in cells[1:]) for cells in table]
    matches = [_expected_names(cells, expected) for cells in table[:_TITLE_ROWS]]
    if any(matches):
        return max(range(len(matches)), key=lambda at: (matches[at], min(filled[at], usual), -at))
    full = [at for at, number in enumerate(filled) if number >= usual]
    first = (full or [at for at, number in enumerate(filled) if number > 1])[0]
    below = table[first + 1 :]
    likeness = _likeness_to_data(table[first], below)
    above = [at for at in reversed(range(first)) if filled[at] > 1]
    if likeness > 0:
        return next((at for at in above if _likeness_to_data(table[at], below) <= 0), first)
    if likeness == 0 and above:  # nothing but distinct words: a header spans most of the table
        spans = filled_width(table[above[0]]) >= usual and 2 * filled[above[0]] > usual
        return above[0] if spans else first
    return first


def _likeness_to_data(cells: Sequence[str], below: Sequence[Sequence[str]]) -> float:
    """Score a row: positive if it looks like the rows below it, negative if like their header.

    A number above numbers speaks for data, and so does a cell that its column repeats. A word above
    numbers speaks for a header, and counts a little more, as headers may hold a few numbers.
    """
    others, cells = [row for row in below if row != cells], cells[:_SAMPLE_COLUMNS]
    numeric = set(number_columns(below, len(cells)))
    likeness = 0.0
    for at, cell in enumerate(cells):
        if is_missing(cell) or _YEAR.fullmatch(cell.strip()):
            continue
        if at in numeric:
            # `1 year` is a name above bare numbers, and data above `2 years`.
            is_data = holds_number(cell) and (
                not _has_unit(cell) or any(_has_unit(own[at]) for own in below if at < len(own))
            )
            likeness += 1 if is_data else -1.5
        else:
            likeness += any(row[at : at + 1] == [cell] for row in others)
    return likeness
