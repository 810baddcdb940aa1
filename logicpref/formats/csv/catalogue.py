"""Reads a catalogue from a CSV file, and writes a table as one."""

import csv
import io
import re
from typing import Any

from logicpref.formats.csv.reader import read_sheet
from logicpref.formats.files import PathLike, extension, write_atomically
from logicpref.model.given import Given
from logicpref.model.model import Model, require_model
from logicpref.model.tables.catalogue import Catalogue, read_catalogue
from logicpref.model.tables.sheet import fold
from logicpref.model.tables.tabular import Tabular, table_of

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def load_items(path: PathLike, model: Model, *, given: Given | None = None) -> Catalogue:
    """The items of a CSV catalogue by id, as outcomes of the model.

    The id is the column called `id`, or else the first that is no variable. Others are ignored, and
    a variable that `given` fixes needs none. An item with a blank or unknown cell is left out: the
    result's `set_aside` has its id and the reason.
    """
    require_model(model)
    sheet = read_sheet(path, set(map(fold, model.space.names)).__contains__)
    return read_catalogue(sheet, model, given)


def write_table(path: PathLike, result: Tabular) -> None:
    table = table_of(result)
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t" if extension(path) == ".tsv" else ",")
    writer.writerows(map(_as_text, row) for row in [list(table), *zip(*table.values())])
    write_atomically(path, text.getvalue())


def _as_text(cell: Any) -> Any:
    """A spreadsheet would run text that starts as a formula does, unless a quote comes first."""
    is_risky = isinstance(cell, str) and cell.lstrip(" ").startswith(_STARTS_A_FORMULA)
    return f"'{cell}" if is_risky and not re.fullmatch(r"-[0-9]+(\.[0-9]+)?", cell) else cell
