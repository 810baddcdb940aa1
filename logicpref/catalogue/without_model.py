"""Infers the variables of a catalogue that comes without a model.

Each column but that of the ids becomes a variable, of the type that `tables.column_types` gives it.
A column of names is left out if nearly every item has its own, as with titles and links.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from logicpref.base import limits
from logicpref.base.arguments import require_items, require_type
from logicpref.base.errors import CsvError
from logicpref.base.phrases import listing
from logicpref.base.problems import Place
from logicpref.catalogue.catalogue import Catalogue
from logicpref.catalogue.from_table import read_items
from logicpref.catalogue.items import Items
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.numbers import unit_of
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.space import Space
from logicpref.model.domain.variable import Variable
from logicpref.model.model import Model
from logicpref.model.transform.binning import MOST_LISTED
from logicpref.tables.cells import factorize
from logicpref.tables.column_types import column_type, notes_on_names, type_in_catalogue
from logicpref.tables.columns import added_by_rank, is_named_like_id
from logicpref.tables.decimals import MOSTLY, without_na, without_unfilled
from logicpref.tables.frames import is_frame, table_of_dicts, table_of_frame
from logicpref.tables.id_columns import has_repeats, id_column, naming_columns
from logicpref.tables.table import Column, Table, normalized
from logicpref.tables.unit_columns import with_unit_columns

EarlierValues = Mapping[str, Sequence[str]]
"""The variables of earlier answers, with values that must stay even if no item has them now."""


def with_own_variables(items: Items, earlier: EarlierValues) -> tuple[Model, Catalogue]:
    """Do as `catalogue_alone` does, for a data frame or for dicts of values."""
    if is_frame(items):
        return catalogue_alone(table_of_frame(items), earlier)
    require_items("items", items)
    named = items if isinstance(items, Mapping) else dict(enumerate(items))
    for outcome in named.values():
        require_type("without a model, each item", outcome, Mapping, "a dict of values")
    return catalogue_alone(table_of_dicts(cast(Any, named)), earlier)


def catalogue_alone(
    table: Table, earlier: EarlierValues, units: Mapping[str, str] | None = None
) -> tuple[Model, Catalogue]:
    """Return a model without rules whose variables are the table's columns, and the items.

    `units` are those of earlier answers, to which the columns are converted.
    """
    table = with_unit_columns(table, set(map(normalized, earlier)))
    naming = _naming(table, earlier)
    unused = [*naming, *(c for c in added_by_rank(table.columns) if c.name not in earlier)]
    variables = {
        column: _variable(column, earlier, (units or {}).get(column.name))
        for column in table.columns
        if column.name and column not in unused
    }
    kept = {column: variable for column, variable in variables.items() if variable}
    if not kept:
        message = "no column beside that of the ids describes the items."
        raise CsvError(message, Place(table.file), "no-data")
    used = Table(table.file, list(kept), table.lines)
    by_name = {column.name: used.column(column.name) for column in kept}
    model = Model.of(Net(Space(tuple(kept.values()))))
    free = [column for column in table.columns if column not in kept]
    ids = _ids(table, naming, free)
    others = [column for column in free if column not in (ids, *table.index_levels)]
    catalogue = read_items(ids, by_name, others, model, {})
    notes = [*table.notes, *catalogue.notes]
    for variable in kept.values():
        notes += [] if variable.numeric_domain else notes_on_names(variable.name, variable.values)
    if idle := [column.name for column in variables if column in others]:
        reason = "as empty, with one value, or different for nearly every item"
        notes.append(f"Left out, {reason}: {listing(idle)}.")
    if ids in table.columns[:1] and not is_named_like_id(ids.name) and column_type(ids).is_numeric:
        notes.append(f"The first column, {ids.name}, is taken for the ids.")
    elif not table.index and ids not in table.columns:
        notes.append(
            "The items are named by their row numbers. If a column has ids, call that one 'id'."
        )
    return catalogue.model, replace(catalogue, notes=tuple(notes))


def _naming(table: Table, earlier: EarlierValues) -> list[Column]:
    """Return the columns that name the items. The variables of earlier answers stay variables."""
    if table.index_levels or not table.columns:
        return list(table.index_levels)
    first, naming = table.columns[0], naming_columns(table)
    # Earlier releases took any first column of a file for the ids, and their answers must go on.
    if earlier and not table.index and first not in naming and not has_repeats(first):
        naming.insert(0, first)
    return [column for column in naming if column.name not in earlier]


def _ids(table: Table, naming: list[Column], free: list[Column]) -> Column:
    """Return the ids. A first column of distinct names precedes `id`, as in earlier releases."""
    if naming and naming[0] is table.columns[0] and not has_repeats(naming[0]):
        return id_column(table, naming if table.index_levels else naming[:1])
    return id_column(table, naming if table.index else free)


def _variable(column: Column, earlier: EarlierValues, unit: str | None) -> Variable | None:
    """Return the column's variable, or None if it tells nothing, holds lists, or is free text."""
    kind = type_in_catalogue(column).kind
    if kind == "empty" or column.holds_collections:
        return None
    filled = without_unfilled(column) if kind != "names" else column
    # As a variable, its blanks could only stand for that one value.
    if filled.missing.any() and column.name not in earlier and len(factorize(filled)[0]) == 1:
        return None
    # Earlier releases listed values such as 8GB, and their answers must go on.
    if kind == "numbers" and not any(map(unit_of, earlier.get(column.name, ()))):
        return Variable(column.name, NumericDomain(), unit=unit)
    names, _ = factorize(filled if kind == "binary" else column, sort=True)
    if len(names) > max(MOST_LISTED, MOSTLY * (~without_na(column).missing).sum()):
        return None
    names = [*names, *(each for each in earlier.get(column.name, ()) if each not in names)]
    limits.VALUES.check(len(names), f"the column {column.name}", Place(column.file))
    return Variable(column.name, tuple(names))
