"""Writes a result as a table that is safe to open in a spreadsheet, and reads back equal here."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from typing import Any

from logicpref.base.errors import InputError
from logicpref.base.files import PathLike, extension, write_atomically
from logicpref.base.problems import Place
from logicpref.model.domain.numbers import clear_text
from logicpref.tables.decimals import marks_shown
from logicpref.tables.results import Tabular, table_of
from logicpref.tables.table import escaped
from logicpref.tables.xlsx import xlsx_bytes

_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")
# Any other name, such as ranking.txt or /dev/stdout, gets CSV text.
_OTHER_FORMATS = (
    *(".xls", ".xlsm", ".xlsb", ".ods", ".numbers", ".parquet", ".feather", ".sqlite", ".db"),
    *(".html", ".htm", ".md", ".markdown", ".pdf", ".doc", ".docx", ".odt", ".rtf", ".tex"),
    *(".json", ".jsonl", ".yaml", ".yml", ".cpn", ".xml", ".arff", ".png", ".svg", ".gz", ".zip"),
)


def require_table_name(path: PathLike, other_advice: str = "") -> None:
    """Refuse an extension that promises another format. `other_advice` ends the last sentence."""
    if (ending := extension(path)) in _OTHER_FORMATS:
        message = f"this table cannot be written as {ending}. End the name in .csv, .tsv or .xlsx"
        raise InputError(f"{message}{other_advice}.", Place(str(path)), "file")


def write_table(path: PathLike, result: Tabular) -> None:
    """Write a result as the kind of table that the file's name promises."""
    write_atomically(path, table_bytes(path, result))


def table_bytes(path: PathLike, result: Tabular) -> bytes:
    """Return a result as a workbook if the name ends in `.xlsx`, and otherwise as a CSV file.

    A CSV file has tabs between its cells if the name ends in `.tsv`.
    """
    table = table_of(result)
    if extension(path) == ".xlsx":
        return xlsx_bytes(table, str(path))
    return _csv_bytes(table, "\t" if extension(path) == ".tsv" else ",")


def _csv_bytes(table: Mapping[str, Sequence[Any]], separator: str) -> bytes:
    """Return the file with a byte-order mark, without which Excel does not take it for UTF-8."""
    text = io.TextIOWrapper(io.BytesIO(), "utf-8-sig", newline="")
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(map(escaped, table))
    writer.writerows(zip(*map(_for_csv, table.values())))
    return text.detach().getvalue()


def _for_csv(cells: Sequence[Any]) -> Sequence[Any]:
    """Escape a column's formulas. 1.299 becomes 1.2990, unless another cell shows the point."""
    kinds = set(map(type, cells)) - {int, type(None)}
    is_clear = kinds <= {str} or _shows_the_point(cells)
    if any(issubclass(kind, str) for kind in kinds):
        cells = [_safe(c) if isinstance(c, str) and not c[:1].isalnum() else c for c in cells]
    if is_clear:
        return cells
    return [c if c is None or isinstance(c, str) else clear_text(str(c)) for c in cells]


def _shows_the_point(cells: Sequence[Any]) -> bool:
    """Return whether the cells that have only one reading show a decimal point, and no comma."""
    with_commas = {cell for cell in cells if isinstance(cell, str) and "," in cell}
    return "," not in marks_shown(with_commas) and any(marks_shown([str(cell)]) for cell in cells)


def _safe(text: str) -> str:
    return text if _NEGATIVE_NUMBER.fullmatch(text) else escaped(text)
