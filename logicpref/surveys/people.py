"""Makes a case of each person in a survey, with features from a table of people.

A column of numbers is a numeric feature, and any other is a nominal one; `tables.column_types`
tells which. A blank cell is a missing feature.
"""

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.base.phrases import count
from logicpref.model.parts.cases import Cases, Feature
from logicpref.surveys.layouts import Layout
from logicpref.tables.cells import factorize, normalized_id
from logicpref.tables.column_types import column_type, notes_on_names, with_missing_blanked
from logicpref.tables.columns import rows_by_id, split_ids
from logicpref.tables.decimals import floats, unit_of_column
from logicpref.tables.table import Column, Table, normalized


def cases_of(names: list[str], people: Table | None, layout: Layout) -> tuple[Cases, list[str]]:
    """Return a case for each name, and notes.

    The ids of `people` are in the column that is named like `layout.person`, or else in the first.
    """
    if people is None:
        return Cases((), tuple(names), np.empty((len(names), 0))), []
    ids, columns = split_ids(people)
    if named := people.get(layout.person or ""):
        ids, columns = named, [column for column in people.columns if column is not named]
    known = rows_by_id(ids)
    rows = np.array([known.get(normalized_id(name), -1) for name in names])
    ignored, nominal = set(map(normalized, layout.ignore)), set(map(normalized, layout.nominal))
    described = [
        feature_of(column, nominal=normalized(column.name) in nominal)
        for column in columns
        if column.name and normalized(column.name) not in ignored and not column.holds_collections
    ]
    values = np.array([amounts[rows] for _, amounts, _ in described]).reshape(-1, len(names)).T
    values[rows < 0] = np.nan
    notes = [*people.notes, *(note for _, _, own in described for note in own)]
    if absent := int((rows < 0).sum()):
        notes.append(f"{people.file} has no row for {count(absent, 'person')}.")
    return Cases(tuple(feature for feature, _, _ in described), tuple(names), values), notes


def feature_of(column: Column, *, nominal: bool) -> tuple[Feature, Floats, list[str]]:
    """Return a column's feature, each row's number or code (NaN if missing), and notes."""
    if column.missing.all():
        return Feature(column.name, "number"), *floats(column)
    notes: list[str] = []
    if not nominal:
        found = column_type(column)
        column, notes = with_missing_blanked(column, found)
        if found.is_numeric:
            values, notes_on_marks = floats(column)
            feature = Feature(column.name, "number", unit=unit_of_column(column))
            return feature, values, notes + notes_on_marks
    names, codes = factorize(column, sort=True)
    notes += [] if nominal else notes_on_names(column.name, names)
    return Feature(column.name, "nominal", tuple(names)), np.where(codes < 0, np.nan, codes), notes
