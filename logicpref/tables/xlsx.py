"""Writes a table as an Excel workbook, with XlsxWriter.

Each cell is written by the method for its own type. XlsxWriter's general `write` would make a
formula of the text `=1+1`, and a link of text that looks like an address.
"""

import io
import math
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

from logicpref.base import limits
from logicpref.base.files import reporting
from logicpref.base.problems import Place
from logicpref.tables.table import escaped

_LONG_INTEGER = 10**15  # a spreadsheet keeps 15 digits, and would change the rest to zeros
_MEASURED_ROWS = 1_000  # for the widths; these are the rows that a reader looks at
_WIDEST = 60  # characters; a few such columns fill a screen
_MARGIN = 3  # characters, which leave room for the filter's button


def xlsx_bytes(table: Mapping[str, Sequence[Any]], file: str) -> bytes:
    """Return a workbook of one sheet, with a frozen header that sorts and filters the rows."""
    import xlsxwriter

    length = max(map(len, table.values()), default=0)
    _require_room(table, length, file)
    stream = io.BytesIO()
    # With constant memory, each row goes to a temporary file as soon as the next one starts.
    options = {"constant_memory": True, "use_zip64": True}
    with reporting(file, "write"), xlsxwriter.Workbook(stream, options) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.set_row(0, None, bold)
        for at, (name, cells) in enumerate(table.items()):
            shown = (str(cell) for cell in cells[:_MEASURED_ROWS] if cell is not None)
            sheet.set_column(at, at, min(_WIDEST, max(map(len, [name, *shown])) + _MARGIN))
            _write_text(sheet, 0, at, name)
        for row, cells in enumerate(zip(*table.values()), 1):
            for at, cell in enumerate(cells):
                if isinstance(cell, bool):
                    sheet.write_boolean(row, at, cell)
                elif _fits_a_number_cell(cell):
                    sheet.write_number(row, at, cell)
                elif cell is not None:
                    _write_text(sheet, row, at, str(cell))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, length, max(0, len(table) - 1))
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})  # ids such as 00007
    return stream.getvalue()


def _require_room(table: Mapping[str, Sequence[Any]], length: int, file: str) -> None:
    """Refuse what a sheet cannot hold, which XlsxWriter would silently leave out."""
    limits.SHEET_ROWS.check(length, "this table", Place(file))
    limits.SHEET_COLUMNS.check(len(table), "this table", Place(file))
    for name, cells in table.items():
        for row, cell in enumerate([name, *cells], 1):
            if isinstance(cell, str) and len(_as_stored(cell)) > limits.SHEET_CELL.most:
                subject = f"the cell in column {name[:60]}"
                limits.SHEET_CELL.check(len(_as_stored(cell)), subject, Place(file, row))


def _fits_a_number_cell(cell: object) -> bool:
    if isinstance(cell, float):
        return math.isfinite(cell)
    return isinstance(cell, int | Integral) and abs(int(cell)) < _LONG_INTEGER


def _as_stored(text: str) -> str:
    """Return text so that the reader, which drops a `'` before a formula, gives it back."""
    return escaped(text) if text.startswith("'") else text


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such text for its own markup of rich text, and does not escape it.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, _as_stored(text))
