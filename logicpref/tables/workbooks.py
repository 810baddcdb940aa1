"""Reads one sheet of a workbook (.xlsx, .xlsm, .xls or .ods) as a `Table`, with python-calamine.

Every cell becomes text, so that workbooks and CSV files go through the same rules. A sheet has no
separators or quotes that could break a row, so only its header has to be found. Its row numbers
take the place of lines. calamine gives an error cell, such as `#N/A`, as a blank.

A numeric cell has no decimal mark of its own: the spreadsheet shows it in the style of whoever
opens it. So it is never ambiguous, and it is no evidence for what a text cell `1.299` means.
"""

import io
import math
import re
import zlib
from collections import defaultdict
from collections.abc import Container, Sequence
from datetime import timedelta
from decimal import Decimal
from itertools import compress, count
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Ints
from logicpref.base.errors import CsvError, InputError, LimitError
from logicpref.base.files import PathLike, read_bytes
from logicpref.base.phrases import Advice, Option, listing
from logicpref.base.problems import Place
from logicpref.model.domain.units import with_unit
from logicpref.tables.decimals import is_number
from logicpref.tables.dialect import SAMPLE_ROWS, Expected, find_header, require_names
from logicpref.tables.number_formats import cells_with_units
from logicpref.tables.shapes import evidence
from logicpref.tables.table import Column, Notation, Table, cell_text, normalized

_SHOWN_DIGITS = 15  # a spreadsheet shows no more, which hides the noise of sums such as 0.1 + 0.2
_MARK_AND_THREE = re.compile(r"[.,][0-9]{3}(?![0-9])")
_FRACTION = re.compile(r"([0-9]+)\.([0-9]+)")
_SHEETS_LISTED = 50  # more than nearly any workbook has, and still a few lines
_DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, SyntaxError, LookupError, ValueError)
_UNREADABLE = (
    "this file cannot be opened as a workbook. If it has a password, save a copy without one. If "
    "it is CSV text, end its name in .csv. Otherwise it may be damaged: open it in a spreadsheet, "
    "and save it again."
)


class _Measure(NamedTuple):
    """A numeric cell as its format shows it, with a unit."""

    number: float
    unit: str


def table_of_workbook(
    path: PathLike,
    sheet: str | None,
    expected: Expected,
    stated_mark: str | None,
    variables: Container[str] | None,
    most_rows: limits.Limit | None,
) -> Table:
    """Read the sheet of this name, or else the first. `read_table` describes the arguments."""
    file, data = str(path), read_bytes(path)
    found, names = _open_sheet(data, sheet, Place(file))
    limits.DATA_CELLS.check(found.height * found.width, "this sheet", Place(file))
    rows = _rows_of(found, data, Place(file))
    is_filled = list(map(_is_filled, rows))
    rows = list(compress(rows, is_filled))
    lines = np.flatnonzero(is_filled) + (found.start[0] + 1 if rows else 0)
    sample = [list(map(_text, row)) for row in rows[:SAMPLE_ROWS]]
    at = find_header(sample, expected)
    if at is None or at + 1 == len(rows):
        problem = f"the sheet {found.name!r} has no header with rows under it."
        others = listing([repr(name) for name in names if name != found.name], _SHEETS_LISTED)
        advice = (" Choose another with ", Option("sheet"), f": {others}.") if others else ()
        raise CsvError(Advice(problem, *advice), Place(file))
    require_names(sample[at], sample[at + 1 :], expected, Place(file, int(lines[at])))
    rows, lines = rows[at + 1 :], lines[at + 1 :]
    if most_rows:
        most_rows.check(len(rows), "this sheet", Place(file))
    coded = [
        (cell_text(name), _coded([row[place] for row in rows]))
        for place, name in enumerate(sample[at])
    ]
    coded = [(name, own) for name, own in coded if name or any(own.levels)]
    as_typed = [(name, own.texts) for name, own in coded]
    notation = Notation(evidence(as_typed), stated_mark, doubts_commas=True, variables=variables)
    columns = [
        Column(name, own.levels, own.codes, file, lines, notation, own.decimal_mark)
        for name, own in coded
    ]
    return Table(file, columns, lines)


def sheet_names(data: bytes, place: Place) -> list[str]:
    """Return the names of a workbook's sheets of cells."""
    return _open_sheet(data, None, place)[1]


def _open_sheet(data: bytes, wanted: str | None, place: Place) -> tuple[Any, list[str]]:
    """Return calamine's sheet of this name, or the first that is not hidden; and all the names."""
    import python_calamine as calamine

    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets]
        if wanted is None:
            fitting = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
        else:
            fitting = [name for name in names if normalized(name) == normalized(wanted)]
        if fitting:
            return book.get_sheet_by_name(wanted if wanted in names else fitting[0]), names
    except BaseException as error:
        # A damaged file can make calamine panic. That class cannot be imported, and it is no
        # `Exception`.
        is_panic = type(error).__name__ == "PanicException"
        if not (is_panic or isinstance(error, calamine.CalamineError | OSError)):
            raise
        if "Cell limit exceeded" in str(error):  # calamine has no class for this either
            advice = "Delete any cells that lie far outside the table, or save it as a CSV file."
            raise LimitError(f"this sheet spans too many cells. {advice}", place) from None
        raise InputError(_UNREADABLE, place, "file") from None
    lacking = "no visible sheet of cells" if wanted is None else f"no sheet {wanted!r}"
    others = f" It has {listing(map(repr, names), _SHEETS_LISTED)}." if names else ""
    raise InputError(f"this workbook has {lacking}.{others}", place, "file")


def _rows_of(sheet: Any, data: bytes, place: Place) -> list[list[Any]]:
    """Return the cells of the area that the sheet fills, with the units that they show."""
    rows: list[list[Any]] = sheet.to_python()
    top, left = sheet.start or (0, 0)
    try:
        for row, column, shown in cells_with_units(data, sheet.name):
            cells = rows[row - top] if 0 <= row - top < len(rows) else []
            if 0 <= column - left < len(cells) and type(cells[column - left]) in (int, float):
                cells[column - left] = _Measure(cells[column - left] * shown.factor, shown.unit)
    except _DAMAGE:
        raise InputError(_UNREADABLE, place, "file") from None
    return rows


def _is_filled(row: list[Any]) -> bool:
    return row.count("") < len(row) and any(str(cell).strip() for cell in row)


class _Coded(NamedTuple):
    """The fields of a `Column`, and those of its levels that were `texts` in the sheet."""

    levels: list[str]
    codes: Ints
    decimal_mark: str | None
    texts: list[str]


def _coded(cells: Sequence[Any]) -> _Coded:
    # The type is part of the key, because TRUE equals 1 in Python.
    numbering: dict[tuple[type, Any], int] = defaultdict(count().__next__)
    codes = np.fromiter(map(numbering.__getitem__, zip(map(type, cells), cells)), dtype=np.int32)
    levels = [cell_text(_text(cell)) for _, cell in numbering]
    texts = [level for level, (kind, _) in zip(levels, numbering) if kind is str]
    fractions = [
        at
        for at, (kind, _) in enumerate(numbering)
        if issubclass(kind, float | _Measure) and "." in levels[at]
    ]
    if not any(map(is_number, filter(_MARK_AND_THREE.search, texts))):
        return _Coded(levels, codes, "." if fractions else None, texts)
    # A text such as 1.299 is still to be settled, so 2.5 becomes 25e-1, which shows no mark.
    for at in fractions:
        levels[at] = _FRACTION.sub(lambda m: f"{int(m[1] + m[2])}e-{len(m[2])}", levels[at])
    return _Coded(levels, codes, None, texts)


def _text(cell: object) -> str:
    """Return a cell as text, with the digits that a spreadsheet can show. Dates are ISO 8601."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, _Measure):
        return with_unit(_text(cell.number), cell.unit)
    if isinstance(cell, float) and math.isfinite(cell):
        if cell.is_integer() and abs(cell) <= 2**53:  # a long article number keeps every digit
            return str(int(cell))
        return format(Decimal(f"{cell:.{_SHOWN_DIGITS}g}"), "f")
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
        return f"{'-' * (cell.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(cell)
