"""Turns the columns of a table's known solutions into variables and codes.

Numbers become a `numbers` variable, yes and no a label, lists a label for each item, and other
names a variable with listed values. Only the rows that have a whole solution give them values.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Bools, Codes
from logicpref.base.errors import CsvError, InputError
from logicpref.base.phrases import Advice, Option, count, listing
from logicpref.base.problems import Place
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.space import Space
from logicpref.model.domain.variable import LABEL_VALUES, Variable
from logicpref.model.model import Model
from logicpref.surveys.attributes import Attribute, numeric_attribute, variable_like, variable_of
from logicpref.surveys.item_lists import item_lists
from logicpref.surveys.layouts import Layout
from logicpref.tables.cells import factorize, flags, is_flag, normalized_id
from logicpref.tables.column_types import notes_on_names, with_unknowns_blanked
from logicpref.tables.decimals import is_unfilled, without_unfilled
from logicpref.tables.id_columns import holds_postcodes
from logicpref.tables.table import Column, Table, normalized


class Solutions(NamedTuple):
    """The variables, whether each row `is_solved`, the codes of the rows that are, and notes."""

    space: Space
    is_solved: Bools
    points: Codes
    notes: list[str]


class _Cells(NamedTuple):
    """A column with a blank for each unknown solution, its `kind`, and any variable for it."""

    column: Column
    kind: str
    known: Variable | None
    notes: list[str]


def read_solutions(
    table: Table, columns: Sequence[Column], is_kept: Bools, layout: Layout, like: Model | None
) -> Solutions:
    """Read the solutions of the rows that are kept, with the variables of `like` if it is given."""
    stated = {normalized(v.name): v for v in like.space.variables} if like else {}
    nominal = set(map(normalized, layout.nominal))
    read = [
        _cells(column, stated.get(name := normalized(column.name)), nominal=name in nominal)
        for column in columns
    ]
    is_solved = is_kept & ~np.logical_or.reduce([cells.column.missing for cells in read])
    if not is_solved.any():
        message = f"no row has a solution in {listing(column.name for column in columns)}."
        raise InputError(message, Place(table.file), "no-data")
    taken = set(map(normalized, table.names))
    found: list[Attribute] = []
    for cells in read:
        found += _attributes(cells._replace(column=cells.column.rows(is_solved)), taken)
        taken.update(normalized(each.variable.name) for each in found)
    notes = [note for cells in read for note in cells.notes]
    notes += [note for each in found for note in each.notes]
    if like:
        has_lists = any(cells.kind == "lists" for cells in read)
        absent = [v for v in like.space.variables if v.label and not table.get(v.name)]
        found = _as_stated(found, like.space, absent if has_lists else [], is_solved, table.file)
    if not found:
        raise InputError("every solution is an empty list.", Place(table.file), "no-data")
    points = np.stack([each.codes for each in found], axis=1).astype(np.int16)
    return Solutions(Space(tuple(each.variable for each in found)), is_solved, points, notes)


def _cells(column: Column, known: Variable | None, *, nominal: bool) -> _Cells:
    if known and not (known.numeric_domain or known.bins):
        levels = ["" if is_unfilled(v) and v not in known.index else v for v in column.levels]
        return _Cells(replace(column, levels=levels), "names", known, [])
    if not known and (nominal or holds_postcodes(column)):
        return _Cells(column if nominal else without_unfilled(column), "names", None, [])
    column, kind, notes = with_unknowns_blanked(column)
    if kind == "names" and (known or item_lists(column.levels)):
        return _Cells(without_unfilled(column), "names" if known else "lists", known, notes)
    if kind == "names":
        notes += _doubts(column)
    elif _is_label(column):
        kind = "label"
    elif is_flag(column):
        kind = "names"
    return _Cells(column, kind, known, notes)


def _is_label(column: Column) -> bool:
    """Return whether the cells are yes and no. `x` and `y` both spell yes, but are two names."""
    if not is_flag(column):
        return False
    return len(set(flags(column)[~column.missing].tolist())) > 1 or len(factorize(column)[0]) < 2


def _doubts(column: Column) -> list[str]:
    """Return notes on names that may have been meant as numbers, as blanks or as lists."""
    names, _ = factorize(column)
    notes = notes_on_names(column.name, names)
    if words := [repr(name) for name in names if is_unfilled(name)]:
        notes.append(
            f"In {column.name}, these are read as names: {listing(words)}. Leave a cell blank if "
            "its solution is not known."
        )
    if cell := next((name for name in names if "," in name), None):
        notes.append(
            f"In {column.name}, a cell such as {cell[:60]!r} is read as one name. If it is a list, "
            "put ; between its items."
        )
    return notes


def _attributes(cells: _Cells, taken: set[str]) -> list[Attribute]:
    column, kind, known, _ = cells
    if known and not known.numeric_domain:
        return [variable_like(column, known)]
    if known or kind in ("numbers", "binary"):
        variable = known or Variable(column.name, NumericDomain())
        return [numeric_attribute(column, variable, exact=True)]
    if kind == "label":
        return [Attribute(Variable(column.name, LABEL_VALUES, label=True), flags(column), [])]
    if kind == "lists" and (lists := item_lists(column.levels)):
        return _labels(column, lists, taken)
    return [variable_of(column, nominal=True)]


def _labels(column: Column, lists: list[list[str]], taken: set[str]) -> list[Attribute]:
    """Return a label for each item. If a name is `taken`, all start with that of the column."""
    items = [item for own in lists for item in own]
    names, codes = factorize(replace(column, levels=items, codes=np.arange(len(items))), sort=True)
    subject, place = f"the column {column.name}", Place(column.file)
    limits.VARIABLES.check(len(names), subject, place)
    limits.DATA_CELLS.check(len(names) * len(column.codes), subject, place)
    has = np.zeros((len(names), len(lists)), dtype=np.int16)
    has[codes, np.repeat(np.arange(len(lists)), list(map(len, lists)))] = 1
    while taken.intersection(map(normalized, names)):
        names = [f"{column.name}_{name}" for name in names]
    note = Advice(
        f"The cells of {column.name} are read as lists, with {count(len(names), 'label')}: "
        f"{listing(map(repr, names))}. A blank cell is an unknown solution, and {{}} or none is an "
        "empty one. To keep the cells whole, add ",
        Option("nominal", column.name),
        ".",
    )
    return [
        Attribute(Variable(name, LABEL_VALUES, label=True), own[column.codes], [] if at else [note])
        for at, (name, own) in enumerate(zip(names, has))
    ]


def _as_stated(
    found: list[Attribute], space: Space, may_be_absent: list[Variable], is_solved: Bools, file: str
) -> list[Attribute]:
    """Return the attributes in a model's order. A label that no list names is never on."""
    by_name = {normalized_id(each.variable.name): each for each in found}
    ordered = []
    for known in space.variables:
        own = by_name.pop(normalized_id(known.name), None)
        if own is None and known in may_be_absent:
            own = Attribute(known, np.zeros(int(is_solved.sum()), dtype=np.int16), [])
        if own is None:
            message = f"the model has the variable {known.name}, but no column in "
            raise CsvError(Advice(message, Option("solution"), " gives it."), Place(file))
        if own.variable.label and not known.label:
            message = f"{known.name} is an item of a list here. Declare it with 'labels'."
            raise CsvError(message, Place(file))
        is_plain_label = known.label and own.variable.values == known.values
        ordered.append(own._replace(variable=known) if is_plain_label else own)
    if new := [each.variable.name for each in by_name.values()]:
        message = f"the solutions have {listing(new)}, which the model lacks. Declare each there."
        raise CsvError(message, Place(file))
    return ordered
