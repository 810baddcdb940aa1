"""A person is a case, with features from a table of people."""

import numpy as np

from logicpref.formats.csv.layouts import Layout
from logicpref.model.arrays import Floats
from logicpref.model.cases import Cases, Feature
from logicpref.model.tables.cells import fold_id, folded, numbers, ways_to_read
from logicpref.model.tables.columns import rows_by_id
from logicpref.model.tables.sheet import Column, Sheet, fold
from logicpref.phrases import count


def cases_of(names: list[str], people: Sheet | None, layout: Layout) -> tuple[Cases, list[str]]:
    """The cases, and notes on them. The table's id is its person column, or else its first."""
    if people is None:
        return Cases((), tuple(names), np.empty((len(names), 0))), []
    ids = people.get(layout.person or "") or people.columns[0]
    known = rows_by_id(ids)
    rows = np.array([known.get(fold_id(name), -1) for name in names])
    ignored, nominal = set(map(fold, layout.ignore)), set(map(fold, layout.nominal))
    described = [
        _feature(column, nominal=fold(column.name) in nominal)
        for column in people.columns
        if column is not ids and column.name and fold(column.name) not in ignored
    ]
    values = np.array([amounts[rows] for _, amounts in described]).reshape(-1, len(names)).T
    values[rows < 0] = np.nan
    absent = int((rows < 0).sum())
    notes = [f"{people.file} has no row for {count(absent, 'person')}."] if absent else []
    return Cases(tuple(feature for feature, _ in described), tuple(names), values), notes


def _feature(column: Column, *, nominal: bool) -> tuple[Feature, Floats]:
    if column.missing.all() or (not nominal and ways_to_read(column.levels)):
        return Feature(column.name, "number"), numbers(column)
    names, codes = folded(column, sort=True)
    return Feature(column.name, "nominal", tuple(names)), np.where(codes < 0, np.nan, codes)
