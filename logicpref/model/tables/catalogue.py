"""A catalogue: a row for each item, with an id and a column for each variable."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from difflib import get_close_matches
from types import MappingProxyType
from typing import Any, NamedTuple, cast

import numpy as np

from logicpref.arguments import require_items
from logicpref.errors import CsvError, InputError
from logicpref.model.arrays import Codes
from logicpref.model.given import Given, fixed_by, narrowed
from logicpref.model.model import Model
from logicpref.model.numbers import Value, plain, readings, text_of
from logicpref.model.space import OutcomeLike
from logicpref.model.tables.cells import codes_of, exact_numbers, fold_id, is_yes_or_no
from logicpref.model.tables.columns import rows_by_id
from logicpref.model.tables.sheet import Column, Sheet, fold, is_frame, sheet_of
from logicpref.model.variable import Variable
from logicpref.phrases import Advice, Option, listing, suggest
from logicpref.problems import Place

Items = Mapping[str, OutcomeLike] | Iterable[OutcomeLike]
"""Outcomes by name, or a data frame, or just outcomes, which are named by their numbers from 0."""

_REASONS_SHOWN = 3


class Catalogue(dict[str, dict[str, Any]]):
    """Outcomes by id. `set_aside` has the id of each item that could not be read, and why not.

    `notes` tell of anything else in the table that was not taken as it stands.
    """

    set_aside: Mapping[str, str] = MappingProxyType({})
    notes: tuple[str, ...] = ()

    def find(self, name: str) -> str | None:
        """The id that a name stands for, if any. Ids are matched as cells are."""
        if name in self:
            return name
        for each, reason in self.set_aside.items():
            if fold_id(each) == fold_id(name):
                raise InputError(f"{each} was set aside: {reason}", code="bad-outcome")
        return next((each for each in self if fold_id(each) == fold_id(name)), None)


class CodedItems(NamedTuple):
    """`model` has a code for each of the items' numbers."""

    model: Model
    names: list[str]
    codes: Codes
    set_aside: Mapping[str, str]


def coded_items(model: Model, items: Items | None, given: Given | None = None) -> CodedItems:
    """The items, or else the named outcomes. The model is `narrowed` to what is given."""
    if items is not None and model.space.holds_codes(items) and not model.space.lines:
        codes = model.encode(items)
        return CodedItems(narrowed(model, given), list(map(str, range(len(codes)))), codes, {})
    named = items_by_name(model, items, given)
    model = narrowed(model.including(named.values()), given)
    return CodedItems(model, list(named), model.encode(named.values()), named.set_aside)


def items_by_name(model: Model, items: Items | None, given: Given | None) -> Catalogue:
    """Each item in the form in which it came, but a dict with whatever `given` adds to it."""
    if is_frame(items):
        return read_catalogue(sheet_of(items), model, given, list(map(str, cast(Any, items).index)))
    if items is None:
        items = {name: name for name in model.named}
    if isinstance(items, str | os.PathLike):
        raise InputError(
            f"items are outcomes or a data frame. Read {str(items)!r} with load_items."
        )
    require_items("items", items)
    named = items if isinstance(items, Mapping) else {str(at): o for at, o in enumerate(items)}
    if model.space.holds_codes(items):
        named = {name: model.outcome(codes) for name, codes in named.items()}
    fixed = fixed_by(model, given)
    found = Catalogue({name: filled(outcome, fixed) for name, outcome in named.items()})
    found.set_aside = items.set_aside if isinstance(items, Catalogue) else {}
    return found


def filled(outcome: OutcomeLike, fixed: Mapping[str, Value]) -> Any:
    return {**fixed, **outcome} if fixed and isinstance(outcome, Mapping) else outcome


def read_catalogue(
    sheet: Sheet, model: Model, given: Given | None, row_names: Sequence[str] | None = None
) -> Catalogue:
    """`row_names` serve as ids if the sheet has no column for them."""
    space, fixed = model.space, fixed_by(model, given)
    columns = {v.name: column for v in space.variables if (column := sheet.get(v.name))}
    _require_columns(sheet, [name for name in space.names if name not in {*columns, *fixed}])
    derived = {fold(total.name) for total in model.totals}
    others = [c for c in sheet.columns if c not in columns.values() and fold(c.name) not in derived]
    if not others and row_names is None:
        raise CsvError("a catalogue needs a column of ids beside the variables.", Place(sheet.file))
    if not others and row_names is not None:
        rows = np.arange(len(sheet))
        others = [Column("index", list(row_names), rows, sheet.file, sheet.lines)]
    ids = next((column for column in others if fold(column.name) == "id"), others[0])
    numeric = [
        column for name, column in columns.items() if _takes_numbers(space[space.index[name]])
    ]
    notes = [
        f"The column {column.name} is not used: the model works that total out for itself."
        for column in sheet.columns
        if fold(column.name) in derived
    ]
    cells = {name: [value] * len(sheet) for name, value in fixed.items()}
    for name, column in columns.items():
        cells[name] = cast(Any, _cells(column, space[space.index[name]], numeric, notes))
    catalogue = _sorted_out(ids, {name: cast(Any, cells[name]) for name in space.names})
    catalogue.notes = tuple(notes)
    return catalogue


def _require_columns(sheet: Sheet, missing: list[str]) -> None:
    if missing:
        message = f"there is no column for {listing(missing)}. It has {listing(sheet.names, 20)}. "
        for name in missing:
            if alike := [
                own for own in sheet.names if fold(name) in fold(own)
            ] or get_close_matches(name, sheet.names):
                raise CsvError(
                    f"{message}If {alike[0]} is {name}, give both one name.", Place(sheet.file)
                )
        advice = "If all items have the same value, pass that with ", Option("given"), "."
        raise CsvError(Advice(message, *advice), Place(sheet.file))


class _Fault(NamedTuple):
    """Why a cell has no value."""

    reason: str


def _takes_numbers(variable: Variable) -> bool:
    return bool(variable.bins) or variable.is_numeric


def _cells(
    column: Column, variable: Variable, numeric: list[Column], notes: list[str]
) -> list[Value | _Fault]:
    """Each row's value. A cell is matched with the listed values first, and then as a number."""
    listed = {} if variable.line else _listed_values(column, variable)
    unmatched = replace(column, levels=["" if each in listed else each for each in column.levels])
    numbers: list[Decimal | None] = [None] * len(column.levels)
    if _takes_numbers(variable):
        numbers, own_notes = exact_numbers(unmatched, numeric)
        notes += own_notes
    levels = [
        listed[level] if level in listed else _value(variable, level, number)
        for level, number in zip(column.levels, numbers)
    ]
    return [levels[code] for code in column.codes.tolist()]


def _listed_values(column: Column, variable: Variable) -> dict[str, str]:
    """The value that each level names. Numbers are left for the whole sheet to tell."""
    levels = column.levels
    if _takes_numbers(variable) and not is_yes_or_no(variable):
        levels = [each for each in levels if each in variable.index or not readings(each)]
    alone = replace(column, levels=levels, codes=np.arange(len(levels)))
    codes = codes_of(alone, replace(variable, bins=())).tolist()
    return {level: variable.values[code] for level, code in zip(levels, codes) if code >= 0}


def _value(variable: Variable, level: str, number: Decimal | None) -> Value | _Fault:
    name = variable.name
    if not level:
        return _Fault(f"its {name} is blank. Fill it in.")
    if number is not None and variable.line:
        return plain(number)
    if number is not None and variable.bins:
        return variable.values[variable.code(text_of(number))]
    if number is not None and number in variable.numbers:
        return variable.values[variable.numbers.index(number)]
    if variable.line or variable.bins:
        hint = "Write just a number, with no unit, as the other rows have it."
        return _Fault(f"its {name} is {level[:60]!r}, which is not a number. {hint}")
    hint = suggest(level, variable.values)
    if number is not None:
        hint = f"Add it to the values of {name}, or declare 'numbers {name}'."
    return _Fault(f"its {name} is {level[:60]!r}, which the model does not have. {hint}")


def _sorted_out(ids: Column, cells: Mapping[str, list[Value | _Fault]]) -> Catalogue:
    """The items that have every value, and the others set aside."""
    rows_by_id(ids.rows(~ids.missing), " If another column has the ids, call that one 'id'.")
    catalogue, set_aside = Catalogue(), {}
    for row, values in enumerate(zip(*cells.values())):
        line = int(ids.lines[row])
        reasons = [value.reason for value in values if isinstance(value, _Fault)]
        if not ids[row]:
            set_aside[f"the item on line {line}"] = f"its {ids.name or 'id'} is blank. Fill it in."
        elif reasons:
            set_aside[ids[row]] = f"on line {line}, " + " Also, ".join(reasons[:_REASONS_SHOWN])
        else:
            catalogue[ids[row]] = dict(zip(cells, values))
    if set_aside and not catalogue:
        name, reason = next(iter(set_aside.items()))
        raise CsvError(f"no item can be read. For {name}, {reason}", Place(ids.file))
    catalogue.set_aside = set_aside
    return catalogue
