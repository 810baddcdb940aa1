"""Reads a catalogue: a row for each item, with an id and a column for each variable."""

import numpy as np

from logicpref.errors import CsvError
from logicpref.formats.csv.cells import MISSING, codes_of, fold_id
from logicpref.formats.csv.sheet import Column, Sheet, fold, read_sheet
from logicpref.formats.files import PathLike
from logicpref.model.model import Model, require_model
from logicpref.model.space import Space
from logicpref.phrases import listing, suggest
from logicpref.problems import Place


def load_items(path: PathLike, model: Model) -> dict[str, dict[str, str]]:
    """The items of a CSV catalogue by id, as outcomes of the model.

    The id is the column called `id`, or else the first that is no variable. Others are ignored.
    """
    require_model(model)
    space = model.space
    sheet = read_sheet(path, set(map(fold, space.names)).__contains__)
    columns = columns_for(sheet, space)
    others = [column for column in sheet.columns if column not in columns]
    if not others:
        raise CsvError("a catalogue needs a column of ids beside the variables.", Place(sheet.file))
    ids = next((column for column in others if fold(column.name) == "id"), others[0])
    codes = []
    for column, variable in zip(columns, space.variables):
        codes.append(codes_of(column, variable))
        if (codes[-1] == MISSING).any():
            raise column.error(column.missing, "this cell is empty, and an item needs every value.")
        if (unseen := codes[-1] < 0).any():
            hint = suggest(column[int(unseen.argmax())], variable.values)
            raise column.error(unseen, f"the model has no value {{}}. {hint}")
    rows = np.array(codes).T.tolist()
    return {ids[row]: space.decode(rows[row]) for row in rows_by_id(ids).values()}


def columns_for(sheet: Sheet, space: Space) -> list[Column]:
    if missing := [name for name in space.names if sheet.get(name) is None]:
        message = f"there is no column for {listing(missing)}. It has {listing(sheet.names, 20)}."
        raise CsvError(message, Place(sheet.file))
    return [sheet.column(name) for name in space.names]


def rows_by_id(ids: Column) -> dict[str, int]:
    """The row of each id, in the form in which cells are matched."""
    if ids.missing.any():
        raise ids.error(ids.missing, "this row has no id.")
    rows: dict[str, int] = {}
    for row in range(len(ids.codes)):
        if rows.setdefault(fold_id(ids[row]), row) != row:
            raise ids.error(np.arange(len(ids.codes)) == row, "the id {} is used twice.")
    return rows
