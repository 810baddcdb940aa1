"""The variables of a catalogue that comes without a model: its columns, but for the first."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import cast

import numpy as np

from logicpref import limits
from logicpref.arguments import require_items, require_type
from logicpref.errors import CsvError
from logicpref.model.binning import MOST_LISTED
from logicpref.model.line import NumberLine
from logicpref.model.model import Model
from logicpref.model.names import canonical
from logicpref.model.net import Net
from logicpref.model.numbers import readings
from logicpref.model.space import Outcome, Space
from logicpref.model.tables.catalogue import Catalogue, Items, read_catalogue
from logicpref.model.tables.cells import fold_id, folded, is_flag, without_na
from logicpref.model.tables.sheet import Column, Sheet, is_frame, sheet_of
from logicpref.model.variable import Variable
from logicpref.phrases import listing
from logicpref.problems import Place

_MOSTLY = 0.75  # of a column's rows; if so many are numbers, the other cells are slips


Earlier = Mapping[str, Sequence[str]]
"""For some variables, values that they had before, though no item may have them now."""


def with_own_variables(items: Items, earlier: Earlier) -> tuple[Model, Catalogue]:
    """For a data frame, or for dicts of values."""
    if is_frame(items):
        return catalogue_alone(sheet_of(items), earlier)
    require_items("items", items)
    named = items if isinstance(items, Mapping) else dict(enumerate(items))
    for outcome in named.values():
        require_type("without a model, each item", outcome, Mapping, "a dict of values")
    outcomes = cast(list[Outcome], list(named.values()))
    cells = {"": list(named)}
    for name in dict.fromkeys(name for outcome in outcomes for name in outcome):
        cells[name] = [outcome.get(name) for outcome in outcomes]
    lines = np.arange(1, len(named) + 1)
    columns = []
    for name, own in cells.items():
        texts = ["" if cell is None else canonical(str(cell)).strip() for cell in own]
        levels, codes = np.unique(np.array(texts, dtype=object), return_inverse=True)
        mark = "." if any(isinstance(cell, Real) for cell in own) else None
        columns.append(
            Column(canonical(str(name)), levels.tolist(), codes, "the items", lines, mark)
        )
    return catalogue_alone(Sheet("the items", columns, lines), earlier)


def catalogue_alone(sheet: Sheet, earlier: Earlier) -> tuple[Model, Catalogue]:
    ids, *columns = sheet.columns
    variables = {column: _variable(column, earlier) for column in columns if column.name}
    kept = {column: variable for column, variable in variables.items() if variable}
    if not kept:
        message = "no column beside the first, which has the ids, describes the items."
        raise CsvError(message, Place(sheet.file), "no-data")
    used = replace(sheet, columns=[replace(ids, name=ids.name or "id"), *kept])
    for column in kept:
        used.column(column.name)
    model = Model.of(Net(Space(tuple(kept.values()))))
    catalogue = read_catalogue(used, model, None)
    if idle := [column.name for column in variables if column not in kept]:
        catalogue.notes += (
            f"Left out, as empty or different for nearly every item: {listing(idle)}.",
        )
    if "id" not in fold_id(ids.name or "id") and all(map(readings, ids.levels)):
        catalogue.notes += (f"The first column, {ids.name}, is taken for the ids.",)
    return model, catalogue


def _variable(column: Column, earlier: Earlier) -> Variable | None:
    """None for a blank column, and for text such as a title or a link."""
    filled = without_na(column)
    rows = int((~filled.missing).sum())
    if not rows:
        return None
    is_number = np.array([bool(readings(level)) for level in filled.levels])
    is_yes_or_no = is_flag(filled) or set(map(fold_id, filled.levels)) <= {"", "1", "2"}
    if is_number[filled.codes].sum() >= _MOSTLY * rows and not is_yes_or_no:
        return Variable(column.name, NumberLine())
    names, _ = folded(filled if is_yes_or_no else column, sort=True)
    if len(names) > max(MOST_LISTED, _MOSTLY * rows):
        return None
    names = [*names, *(each for each in earlier.get(column.name, ()) if each not in names)]
    limits.VALUES.check(len(names), f"the column {column.name}", Place(column.file))
    return Variable(column.name, tuple(names))
