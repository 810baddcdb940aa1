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
from logicpref.tables.column_types import column_type, notes_on_names
from logicpref.tables.columns import is_named_like_id, row_numbers, split_ids
from logicpref.tables.decimals import MOSTLY, without_na
from logicpref.tables.frames import is_frame, table_of_dicts, table_of_frame
from logicpref.tables.table import Column, Table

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
    ids, columns = _split(table, earlier)
    variables = {
        column: _variable(column, earlier, (units or {}).get(column.name))
        for column in columns
        if column.name
    }
    kept = {column: variable for column, variable in variables.items() if variable}
    if not kept:
        message = "no column beside that of the ids describes the items."
        raise CsvError(message, Place(table.file), "no-data")
    used = Table(table.file, list(kept), table.lines)
    by_name = {column.name: used.column(column.name) for column in kept}
    model = Model.of(Net(Space(tuple(kept.values()))))
    catalogue = read_items(ids, by_name, [c for c in columns if c not in kept], model, {})
    notes = [*table.notes, *catalogue.notes]
    for variable in kept.values():
        notes += [] if variable.numeric_domain else notes_on_names(variable.name, variable.values)
    if idle := [column.name for column in variables if column not in kept]:
        notes.append(f"Left out, as empty or different for nearly every item: {listing(idle)}.")
    if not is_named_like_id(ids.name) and column_type(ids).is_numeric:
        notes.append(f"The first column, {ids.name}, is taken for the ids.")
    elif not table.index and ids not in table.columns:
        notes.append(
            "The items are named by their row numbers. If a column has ids, call that one 'id'."
        )
    return catalogue.model, replace(catalogue, notes=tuple(notes))


def _split(table: Table, earlier: EarlierValues) -> tuple[Column, list[Column]]:
    """Return the column of ids, and the other columns.

    The ids are a data frame's own index, or the first column if it looks like ids, or the column
    `id`. Failing these, the rows are numbered. A file whose first column is text with repeats is
    the exception: those are likelier to be the names of items, some of which repeat.
    """
    if table.index_levels or not table.columns:
        return split_ids(table)
    first = table.columns[0]
    names, _ = factorize(first)
    are_distinct = not first.holds_collections and len(names) == (~first.missing).sum() > 0
    # Prices also differ from row to row, so numbers are ids only if they are named as ids are.
    is_measure = column_type(first).kind != "names"
    # Earlier releases took any first column of a file for the ids, and their answers must go on.
    was_ids = not table.index and bool(earlier) and first.name not in earlier
    if are_distinct and (is_named_like_id(first.name) or not is_measure or was_ids):
        return split_ids(table)
    is_variable = table.index or (is_measure and not is_named_like_id(first.name))
    ids = table.get("id") or (row_numbers(table) if is_variable else first)
    return ids, [column for column in table.columns if column is not ids]


def _variable(column: Column, earlier: EarlierValues, unit: str | None) -> Variable | None:
    """Return the column's variable, or None if it is empty, holds lists, or is free text."""
    kind = column_type(column).kind
    if kind == "empty" or column.holds_collections:
        return None
    # Earlier releases listed values such as 8GB, and their answers must go on.
    if kind == "numbers" and not any(map(unit_of, earlier.get(column.name, ()))):
        return Variable(column.name, NumericDomain(), unit=unit)
    filled = without_na(column)
    names, _ = factorize(filled if kind == "binary" else column, sort=True)
    if len(names) > max(MOST_LISTED, MOSTLY * (~filled.missing).sum()):
        return None
    names = [*names, *(each for each in earlier.get(column.name, ()) if each not in names)]
    limits.VALUES.check(len(names), f"the column {column.name}", Place(column.file))
    return Variable(column.name, tuple(names))
