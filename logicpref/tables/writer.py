"""Writes a result as a table that is safe to open in a spreadsheet, and reads back equal here."""

import csv
import io
import re
from collections.abc import Sequence
from typing import Any

from logicpref.base.files import PathLike, extension, write_atomically
from logicpref.model.domain.numbers import clear_text
from logicpref.tables.decimals import marks_shown
from logicpref.tables.results import Tabular, table_of
from logicpref.tables.table import escaped

_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


def write_table(path: PathLike, result: Tabular) -> None:
    """Write a result as a CSV file, or with tabs if the name ends in `.tsv`.

    The file starts with a byte-order mark, without which Excel does not take it for UTF-8.
    """
    table = table_of(result)
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t" if extension(path) == ".tsv" else ",")
    writer.writerow(map(escaped, table))
    writer.writerows(zip(*map(_as_text, table.values())))
    write_atomically(path, text.getvalue().encode("utf-8-sig"))


def _as_text(cells: Sequence[Any]) -> list[str]:
    """Return a column's cells as text. 1.299 becomes 1.2990, unless another shows the point."""
    texts = ["" if cell is None else str(cell) for cell in cells]
    is_settled = marks_shown(set(texts)) == {"."}

    def written(cell: Any, text: str) -> str:
        if isinstance(cell, str):
            return text if _NEGATIVE_NUMBER.fullmatch(text) else escaped(text)
        return text if is_settled else clear_text(text)

    return list(map(written, cells, texts))
