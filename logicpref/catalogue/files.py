"""Reads a catalogue from a CSV file, and writes a table as one.

What is written is safe to open in a spreadsheet, and reads back equal here.
"""

import csv
import io
import re
from collections.abc import Sequence
from typing import Any

from logicpref.base.files import PathLike, extension, write_atomically
from logicpref.catalogue.items import Catalogue, read_catalogue
from logicpref.model.domain.numbers import clear_text
from logicpref.model.model import Model, require_model
from logicpref.model.transform.given import Given
from logicpref.tables.decimals import marks_shown
from logicpref.tables.reader import read_table
from logicpref.tables.results import Tabular, table_of
from logicpref.tables.table import DecimalName, escaped, normalized

_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


def load_items(
    path: PathLike, model: Model, *, given: Given | None = None, decimal: DecimalName | None = None
) -> Catalogue:
    """The items of a CSV catalogue by id, as outcomes of the model.

    The id is the column called `id`, or else the first that is no variable. Others are ignored, and
    a variable that `given` fixes needs none. An item with a blank or unknown cell is left out: the
    result's `set_aside` has its id and the reason. `decimal` is "point" or "comma", and says how to
    read a number such as `1.299` where its own column does not tell.
    """
    require_model(model)
    names = set(map(normalized, model.space.names))
    sheet = read_table(path, names.__contains__, decimal=decimal, variables=names)
    return read_catalogue(sheet, model, given)


def write_table(path: PathLike, result: Tabular) -> None:
    """The file starts with a byte-order mark, without which Excel does not take it for UTF-8."""
    table = table_of(result)
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t" if extension(path) == ".tsv" else ",")
    writer.writerow(map(escaped, table))
    writer.writerows(zip(*map(_as_text, table.values())))
    write_atomically(path, text.getvalue().encode("utf-8-sig"))


def _as_text(cells: Sequence[Any]) -> list[str]:
    """A column's cells. 1.299 is written as 1.2990, unless another shows the decimal point."""
    texts = ["" if cell is None else str(cell) for cell in cells]
    is_settled = marks_shown(set(texts)) == {"."}

    def written(cell: Any, text: str) -> str:
        if isinstance(cell, str):
            return text if _NEGATIVE_NUMBER.fullmatch(text) else escaped(text)
        return text if is_settled else clear_text(text)

    return list(map(written, cells, texts))
