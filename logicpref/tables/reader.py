"""Reads a CSV file into columns, whatever its separator, title rows and empty rows.

`dialect.py` finds the header. If the rows under it are many and regular, `regular_rows.py` codes
them all at once. Otherwise they are coded a chunk at a time, so that a large file is never held as
Python strings. Cells past the header's last name are kept apart until all rows are known: only then
can `broken_rows.py` tell a column without a name from a row with a cell too many.
"""

import csv
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import count, dropwhile, islice
from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arguments import require_choice, require_type
from logicpref.base.arrays import Ints
from logicpref.base.errors import CsvError, InputError, LimitError
from logicpref.base.files import PathLike, decode, read_bytes
from logicpref.base.phrases import Advice, Option, listing
from logicpref.base.problems import Place
from logicpref.tables.broken_rows import (
    QuoteCheck,
    could_be_row_names,
    is_under_short_header,
    require_no_extra_cells,
    require_no_overflow,
)
from logicpref.tables.dialect import (
    Dialect,
    Expected,
    Row,
    end_of_line,
    filled_width,
    find_dialect,
    rows_of,
)
from logicpref.tables.footers import without_footer
from logicpref.tables.frames import is_frame, table_of_frame
from logicpref.tables.regular_rows import RegularRows, regular_rows
from logicpref.tables.shapes import evidence
from logicpref.tables.table import (
    DECIMAL_MARKS,
    Column,
    DecimalName,
    Notation,
    Table,
    cell_text,
    is_workbook,
)
from logicpref.tables.workbooks import table_of_workbook

_CHUNK_ROWS = 2_000  # enough to keep the loops in C, and few enough to take little memory
_LARGE_COLUMN = 5_000  # bytes; with fewer for each column, arrays are no faster than rows


def read_table(
    source: PathLike,
    expected: Expected = lambda _: False,
    *,
    decimal: DecimalName | None = None,
    sheet: str | None = None,
    variables: Container[str] | None = None,
    most_rows: limits.Limit | None = None,
    may_have_footer: bool = True,
) -> Table:
    """Read a CSV file, a sheet of a workbook, or a data frame.

    Args:
        source: The path of the file, or a pandas data frame.
        expected: Recognises names that the header should have, which tells it from a title.
        decimal: The decimal mark for a number such as `1.299` whose own column does not tell.
        sheet: The sheet of a workbook. By default, it is the first.
        variables: The normalized names of the model's variables, if the table is read for one.
        most_rows: A limit on the number of rows, which is checked before the costly work.
        may_have_footer: Whether a file's last rows are skipped if they look like totals or notes.
    """
    if decimal is not None:
        require_choice("decimal mark", decimal, DECIMAL_MARKS)
    stated_mark = DECIMAL_MARKS.get(decimal or "")
    require_type("sheet", sheet, str | None, "a sheet's name")
    if sheet is not None and not is_workbook(source):
        place = None if is_frame(source) else Place(str(source))
        advice = "this table is no workbook, so it has no sheets. Leave out ", Option("sheet"), "."
        raise InputError(Advice(*advice), place)
    if is_frame(source):
        return table_of_frame(source, stated_mark, most_rows)
    if is_workbook(source):
        table = table_of_workbook(source, sheet, expected, stated_mark, variables, most_rows)
    else:
        table = _table_of_csv(source, expected, stated_mark, variables, most_rows)
    return without_footer(table) if may_have_footer else table


def _table_of_csv(
    path: PathLike,
    expected: Expected,
    stated_mark: str | None,
    variables: Container[str] | None,
    most_rows: limits.Limit | None,
) -> Table:
    file, data = str(path), read_bytes(path)
    text = decode(data, path)
    csv.field_size_limit(max(csv.field_size_limit(), len(text) + 1))
    dialect = find_dialect(text, file, expected)
    header_line, header_end, header = dialect.header
    names = list(map(cell_text, header[: filled_width(header)]))

    quotes = QuoteCheck(dialect, file)
    if header_end > header_line:
        quotes.require_no_swallowed_rows(dialect.header)

    def require_within_limits(rows: int) -> None:
        if most_rows:
            most_rows.check(rows, "this file", Place(file))
        limits.DATA_CELLS.check(rows * len(names), "this file", Place(file))

    def rows() -> Iterator[Row]:
        return dropwhile(lambda row: row[0] <= header_line, rows_of(text, dialect.separator, file))

    body = None
    if len(data) >= _LARGE_COLUMN * len(names):
        head = text[: end_of_line(text, header_end)]
        start = data.index(encoded := head.encode()) + len(encoded)  # past any byte-order mark
        regular = regular_rows(memoryview(data)[start:], dialect.separator, header_end + 1)
        if regular:
            require_within_limits(len(regular.lines))
            body = _regular_body(regular, len(names), quotes, head)
    if body is None:
        try:
            require_within_limits(text.count("\n") + text.count("\r"))
        except LimitError:  # there may be fewer rows than that, and only parsing tells
            require_within_limits(sum(1 for _ in rows()))
        body = _read_body(rows(), len(names), quotes)
        if body is None:
            message = f"there are no rows under the header {listing(names)}."
            raise CsvError(message, Place(file, header_line))
        quotes.require_no_stolen_quote(text)
    names, notes = _names_for(body, names, dialect, file)
    limits.DATA_CELLS.check(len(names) * len(body.lines), "this file", Place(file))
    coded = [*body.columns, *_tail_columns(body, len(names) - len(body.columns))]
    as_read = [(name, levels) for name, (levels, _) in zip(names, coded)]
    notation = Notation(
        evidence(as_read),
        stated_mark,
        assumes_point=dialect.separator == ",",
        doubts_commas=dialect.separator != ";",
        variables=variables,
    )
    columns = [Column(name, *own, file, body.lines, notation) for name, own in zip(names, coded)]
    return Table(file, columns, body.lines, tuple(notes))


class _Body(NamedTuple):
    """The rows under the header, encoded.

    Attributes:
        columns: The levels and codes of each column up to the header's last name.
        lines: The line on which each row starts.
        lengths: Each row's number of cells, as written.
        tails: By row, the cells past the header's last name, if any of them is filled.
    """

    columns: Sequence[tuple[Sequence[str], Ints]]
    lines: Ints
    lengths: Ints
    tails: dict[int, list[str]]

    def cells(self, row: int) -> list[str]:
        """Return the cells of one row, with its tail."""
        return [levels[codes[row]] for levels, codes in self.columns] + self.tails.get(row, [])


def _regular_body(rows: RegularRows, width: int, quotes: QuoteCheck, head: str) -> _Body | None:
    """Do as `_read_body` does, unless a row has a tail. `head` is the text above them."""
    if (found := rows.columns(width)) is None:
        return None
    columns, lengths = found
    for row in rows.suspects(lengths < width):
        quotes.require_sound_row(row, width)
    quotes.require_no_stolen_quote(head)  # a regular row has none
    return _Body(columns, rows.lines, lengths, {})


def _read_body(rows: Iterator[Row], width: int, quotes: QuoteCheck) -> _Body | None:
    """Encode the rows as `width` columns, and check their quotes. Return None if there are none."""
    numbering: list[dict[str, int]] = [defaultdict(count().__next__) for _ in range(width)]
    chunks: list[Ints] = []
    lines: list[int] = []
    lengths: list[int] = []
    tails = {}
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        starts, ends, cell_rows = zip(*chunk)
        own_lengths = list(map(len, cell_rows))
        if starts != ends or set(own_lengths) != {width}:
            for at, cells in enumerate(cell_rows):
                quotes.require_sound_row(chunk[at], width)
                if len(cells) < width:
                    cells.extend([""] * (width - len(cells)))
                elif "".join(tail := cells[width:]).strip():
                    tails[len(lines) + at] = tail[: filled_width(tail)]
        coded = [
            list(map(numbers.__getitem__, own)) for numbers, own in zip(numbering, zip(*cell_rows))
        ]
        chunks.append(np.array(coded, dtype=np.int32))
        lines += starts
        lengths += own_lengths
    if not lines:
        return None
    levels = (list(map(cell_text, own)) for own in numbering)
    columns = list(zip(levels, np.concatenate(chunks, axis=1)))
    return _Body(columns, np.array(lines), np.array(lengths), tails)


def _names_for(
    body: _Body, names: list[str], dialect: Dialect, file: str
) -> tuple[list[str], list[str]]:
    """Return a name for every column, which is blank if the header has none, and notes."""
    _, _, header = dialect.header
    widths = {row: len(names) + len(tail) for row, tail in body.tails.items()}
    unnamed = [""] * (max(widths.values(), default=len(names)) - len(names))
    if is_under_short_header(header, body.lengths, widths) and _has_row_names(body, names, dialect):
        note = (
            f"The header of {file} is one cell short, as R writes it. So each row's first cell "
            f"is taken for its name, and the second for its {names[0]}."
        )
        return ["", *names, *unnamed[1:]], [note]
    require_no_extra_cells(len(names), len(header), body.lengths, widths, file, body.lines)
    if not unnamed:
        return names, []
    overflowing = {
        int(body.lines[row]): body.cells(row) for row, tail in body.tails.items() if tail[0].strip()
    }
    require_no_overflow(overflowing, len(names), len(body.lines), dialect, file)
    line = body.lines[min(widths)]
    return names + unnamed, [f"Line {line} of {file} has a cell past the last column with a name."]


def _has_row_names(body: _Body, names: list[str], dialect: Dialect) -> bool:
    levels, codes = body.columns[0]
    return could_be_row_names([levels[code] for code in codes.tolist()], names, dialect)


def _tail_columns(body: _Body, number: int) -> Iterable[tuple[list[str], Ints]]:
    """Yield the levels and codes of the first `number` columns past the header's last name."""
    for at in range(number):
        numbering: dict[str, int] = defaultdict(count().__next__)
        tails = (body.tails.get(row, ()) for row in range(len(body.lines)))
        codes = [numbering[tail[at] if at < len(tail) else ""] for tail in tails]
        yield list(map(cell_text, numbering)), np.array(codes, dtype=np.int32)
