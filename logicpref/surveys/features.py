"""Gives each row of a table of cases a name and features, from the columns beside its solution.

The names are the ids that a catalogue would have. `tables.profiles` tells which columns describe
the cases, and each of those is read as it is in a table of people.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Bools, Floats
from logicpref.base.errors import CsvError
from logicpref.base.phrases import suggest
from logicpref.base.problems import Place
from logicpref.model.domain.variable import Variable, unit_statement
from logicpref.model.parts.cases import Cases, Feature
from logicpref.model.transform.alignment import UNSEEN
from logicpref.surveys.attributes import chosen_columns
from logicpref.surveys.layouts import Layout
from logicpref.surveys.people import feature_of
from logicpref.tables.cells import is_flag, looks_like_dates, match_levels
from logicpref.tables.column_types import with_unknowns_blanked
from logicpref.tables.decimals import floats, is_unfilled, numbers, without_unfilled
from logicpref.tables.id_columns import has_repeats, holds_postcodes, id_column, naming_columns
from logicpref.tables.ids import unique_ids
from logicpref.tables.profiles import LeftOut, NameProfile, is_free_text, profile_of
from logicpref.tables.table import Column, Table, normalized

_Read = tuple[Feature, Floats, list[str]]
"""A feature, each row's number or code (NaN if it is missing), and notes."""


def described_cases(
    table: Table, taken: Sequence[Column], is_kept: Bools, layout: Layout, stated: Sequence[Feature]
) -> tuple[Cases, list[str]]:
    """Return a case for each row that is kept, and notes. The `stated` features come first.

    The columns that are `taken` have another role. Those that the layout names as attributes, or
    that a stated feature has, are never left out.
    """
    ignored, nominal = set(map(normalized, layout.ignore)), set(map(normalized, layout.nominal))
    free = [c for c in table.columns if c not in taken and normalized(c.name) not in ignored]
    read: list[_Read] = []
    for feature in stated:
        if (column := table.get(feature.name)) and column in free:
            free.remove(column)
            read.append(_as_stated(column, feature))
        else:
            note = f"No column gives the feature {feature.name}, so every case lacks it."
            read.append((feature, np.full(len(table), np.nan), [note]))
    wanted = [column for column in chosen_columns(table, layout) if column in free]
    as_names = [c for c in free if normalized(c.name) in nominal or holds_postcodes(c)]
    ids = _ids(table, [c for c in free if not (layout.attributes and c in wanted)], as_names)
    left_out: list[LeftOut] = []
    for column in (column for column in wanted if column is not ids):
        found = _read(column, nominal=column in as_names, is_named=bool(layout.attributes))
        if isinstance(found, LeftOut):
            left_out.append(found)
        else:
            read.append(found)
    names, notes = unique_ids(ids)
    if ids.name:
        notes.insert(0, f"The column {ids.name} names the cases, and is no feature.")
    notes += [note for _, _, own in read for note in own]
    notes += [" ".join([f"Left out: {name}.", reason, *why]) for name, reason, why in left_out]
    if not read:
        notes.append("No column is left to be a feature, so all the cases are alike.")
    values = np.array([amounts for _, amounts, _ in read]).reshape(-1, len(table)).T[is_kept]
    features = tuple(feature for feature, _, _ in read)
    return Cases(features, tuple(names.texts(np.flatnonzero(is_kept))), values), notes


def _ids(table: Table, free: list[Column], as_names: list[Column]) -> Column:
    """Return the ids. Free text, and codes that recur, describe a case and do not name it."""
    unfit = [c for c in free if is_free_text(c) or (c in as_names and has_repeats(c))]
    fit = [c for c in free if normalized(c.name) == "id" or c not in unfit]
    others = [c for c in table.columns[1:] if c in fit]
    naming = naming_columns(replace(table, columns=[table.columns[0], *others]))
    return id_column(table, [c for c in fit if c in naming or c in table.index_levels])


def _read(column: Column, *, nominal: bool, is_named: bool) -> _Read | LeftOut:
    if column.holds_collections:
        return LeftOut(column.name, "It holds lists.", [])
    profile = profile_of(column, nominal=nominal, most_names=limits.VALUES.most)
    if not is_named:
        if not nominal and looks_like_dates(column) and not without_unfilled(column).missing.all():
            reason = "It holds dates. To use them, add a column of years or of months."
            return LeftOut(column.name, reason, [])
        if isinstance(profile, LeftOut):
            return profile
    if nominal:
        return _within_limit(feature_of(column, nominal=True), column)
    column, kind, notes = with_unknowns_blanked(column)
    are_codes = isinstance(profile, NameProfile) and kind == "numbers" and not is_named
    feature, values, remarks = _within_limit(feature_of(column, nominal=are_codes), column)
    if are_codes:
        remarks.append(f"The numbers of {column.name} are read as codes, which have no order.")
    if isinstance(profile, NameProfile) and feature.values and is_flag(column):  # Y is also Yes
        return _as_stated(column, replace(feature, values=tuple(profile.rows_of)))
    return feature, values, notes + remarks


def _within_limit(read: _Read, column: Column) -> _Read:
    limits.VALUES.check(len(read[0].values), f"the column {column.name}", Place(column.file))
    return read


def _as_stated(column: Column, feature: Feature) -> _Read:
    """Read a column as a declared feature. A number without a unit takes that of its column."""
    if feature.kind == "number":
        column, _, notes = with_unknowns_blanked(column)
        column = without_unfilled(column)
        if not feature.unit:
            unit, is_mixed, _ = numbers(column).read_in
            if unit and is_mixed:
                message = f"the column {column.name} is in several units. Say which one the model "
                advice = f"means, as in {unit_statement(feature.name, unit)!r}."
                raise CsvError(message + advice, Place(column.file))
            feature = replace(feature, unit=unit)
        values, remarks = floats(column, feature.unit)
        return feature, values, notes + remarks
    matches = match_levels(column, Variable(feature.name, feature.values))
    is_new = np.array(
        [c == UNSEEN and not is_unfilled(v) for c, v in zip(matches.codes, column.levels)]
    )
    if (rows := is_new[column.codes]).any():
        advice = suggest(column[int(rows.argmax())], feature.values)
        raise column.error(rows, "{} is not a declared value of this feature. ", advice)
    codes = np.array(matches.codes)[column.codes]
    return feature, np.where(codes < 0, np.nan, codes), matches.notes
