"""A catalogue: a row for each item, with an id and a column for each variable.

`read_catalogue` matches each column with a model's variable. An item with a cell that is blank, or
is no value of its variable, is set aside with the reason. A fault of a whole column is an error.
"""

import os
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from difflib import get_close_matches
from types import MappingProxyType
from typing import Any, NamedTuple

from logicpref.base.arguments import require_items
from logicpref.base.arrays import Codes
from logicpref.base.errors import CsvError, InputError
from logicpref.base.phrases import Advice, Option, listing, suggest
from logicpref.base.problems import Place
from logicpref.model.domain.numbers import Value, plain
from logicpref.model.domain.quoting import quote
from logicpref.model.domain.space import OutcomeLike
from logicpref.model.domain.variable import Variable
from logicpref.model.model import Model
from logicpref.model.transform.given import Given, conditioned_on, fixed_by
from logicpref.tables.cells import match_levels, normalized_id
from logicpref.tables.columns import row_numbers, rows_by_id
from logicpref.tables.frames import is_frame, table_of_frame
from logicpref.tables.table import Column, Table, normalized

Items = Mapping[str, OutcomeLike] | Iterable[OutcomeLike]
"""Outcomes by name, or a data frame, or just outcomes, which are named by their numbers from 0."""

_REASONS_SHOWN = 3  # for one item; more would bury the first
_NUMBER_WITH_UNIT = re.compile(r"[^\W\d]{0,4} ?[+-]?[0-9][0-9.,]* ?[^0-9]*")  # 2 kg, or USD 5


class Catalogue(dict[str, dict[str, Any]]):
    """Outcomes by id.

    Attributes:
        set_aside: The id of each item that could not be read, with the reason.
        notes: Notes on anything else in the table that had to be interpreted.
    """

    set_aside: Mapping[str, str] = MappingProxyType({})
    notes: tuple[str, ...] = ()

    def find(self, name: str) -> str | None:
        """Return the id that a name stands for, or None. Case and spacing are ignored.

        The id of an item that was set aside is an error, which gives the reason.
        """
        if name in self:
            return name
        for each, reason in self.set_aside.items():
            if normalized_id(each) == normalized_id(name):
                raise InputError(f"{each} was set aside: {reason}", code="bad-outcome")
        return next((each for each in self if normalized_id(each) == normalized_id(name)), None)


class CodedItems(NamedTuple):
    """Items as an array of codes.

    Attributes:
        model: The model, extended so that it has a code for each of the items' numbers.
        names: The id of each item.
        codes: A row for each item, and a column for each variable.
        set_aside: The items that could not be read, with the reasons.
    """

    model: Model
    names: list[str]
    codes: Codes
    set_aside: Mapping[str, str]


def coded_items(model: Model, items: Items | None, given: Given | None = None) -> CodedItems:
    """Encode the items, or if there are none, the model's named outcomes.

    The model in the result is conditioned on what is `given`.
    """
    if items is not None and model.space.holds_codes(items) and not model.space.numeric_domains:
        codes = model.encode(items)
        return CodedItems(
            conditioned_on(model, given), list(map(str, range(len(codes)))), codes, {}
        )
    named = items_by_name(model, items, given)
    model = conditioned_on(model.including(named.values()), given)
    return CodedItems(model, list(named), model.encode(named.values()), named.set_aside)


def items_by_name(model: Model, items: Items | None, given: Given | None) -> Catalogue:
    """Return the items by id, each in the form in which it came.

    An item that is a dict also gets the values that `given` fixes.
    """
    if is_frame(items):
        return read_catalogue(table_of_frame(items), model, given)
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
    """Add the `fixed` values to an outcome that is a dict. Return any other form as it is."""
    return {**fixed, **outcome} if fixed and isinstance(outcome, Mapping) else outcome


def read_catalogue(table: Table, model: Model, given: Given | None) -> Catalogue:
    """Return the items of a table as outcomes of a model. What `given` fixes needs no column."""
    space, fixed = model.space, fixed_by(model, given)
    columns = {v.name: column for v in space.variables if (column := table.get(v.name))}
    totals = {normalized(total.name) for total in model.totals}
    derived = [
        c for c in table.columns if normalized(c.name) in totals and c not in columns.values()
    ]
    taken = [*columns.values(), *derived]
    _require_columns(table, [name for name in space.names if name not in columns | fixed], taken)
    ids = _ids(table, taken)
    if normalized(ids.name) == "id":
        advice = " Give each item an id of its own."
    elif ids is table.index:
        advice = " The index has the ids. Give each item its own, or add a column called 'id'."
    else:
        advice = " If another column has the ids, call that one 'id'."
    rows_by_id(ids.rows(~ids.missing), advice)
    catalogue = read_items(ids, columns, model, fixed)
    unused = "The column {} is not used: the model works that total out for itself."
    catalogue.notes = (*table.notes, *(unused.format(c.name) for c in derived), *catalogue.notes)
    return catalogue


def _ids(table: Table, taken: list[Column]) -> Column:
    """Return the column `id`, a data frame's own index, the first free column, or row numbers.

    A column is free if it is not `taken` by a variable or a total.
    """
    free = [c for c in table.columns if c not in taken and not c.holds_collections]
    for column in free:
        if normalized(column.name) == "id" and column not in table.index_levels:
            return column
    if table.index and any(level not in taken for level in table.index_levels):
        return table.index
    # R and pandas leave the first column without a name. Any other such column is a last resort.
    named = (column for column in free if column.name or column is table.columns[0])
    candidates = (column for column in (*named, *free) if not column.missing.all())
    return next(candidates, None) or row_numbers(table)


def _require_columns(table: Table, missing: list[str], taken: list[Column]) -> None:
    """Refuse a table that lacks the `missing` variables, and suggest a column that may be one."""
    if not missing:
        return
    names = [name for name in table.names if name]
    message = f"there is no column for {listing(missing)}. It has {listing(names, 20)}. "
    free = [column.name for column in table.columns if column not in taken]
    for name in missing:
        if alike := [
            own for own in free if normalized(name) in normalized(own)
        ] or get_close_matches(name, free):
            raise CsvError(
                f"{message}If {alike[0]} is {name}, give both one name.", Place(table.file)
            )
    advice = "If all items have the same value, pass that with ", Option("given"), "."
    raise CsvError(Advice(message, *advice), Place(table.file))


class _Fault(NamedTuple):
    """Stands in for the value of a cell that has none, and says why."""

    reason: str


def read_items(
    ids: Column, columns: Mapping[str, Column], model: Model, fixed: Mapping[str, Value]
) -> Catalogue:
    """Return the items, given that each variable has one of the `columns` or a `fixed` value."""
    cells: dict[str, list[Value | _Fault]] = {}
    notes: list[str] = []
    for variable in model.space.variables:
        if column := columns.get(variable.name):
            codes, numbers, own_notes, _ = match_levels(column, variable)
            levels = [_value(variable, *each) for each in zip(column.levels, codes, numbers)]
            cells[variable.name] = [levels[code] for code in column.codes.tolist()]
            notes += own_notes
        else:
            cells[variable.name] = [fixed[variable.name]] * len(ids.codes)
    catalogue = _catalogue_of(ids, cells)
    catalogue.notes = tuple(notes)
    return catalogue


def _value(variable: Variable, level: str, code: int, number: Decimal | None) -> Value | _Fault:
    """Return the value of a level that `match_levels` has matched, or why it has none."""
    name = variable.name
    if not level:
        return _Fault(f"its {name} is blank. Fill it in.")
    if code >= 0:
        return variable.values[code]
    if number is not None and variable.numeric_domain:
        return plain(number)
    if variable.numeric_domain or variable.bins:
        has_unit = _NUMBER_WITH_UNIT.fullmatch(level)
        hint = "Write just a number, with no unit." if has_unit else "Write one number there."
        return _Fault(f"its {name} is {level[:60]!r}, which is not a number. {hint}")
    hint = suggest(level, variable.values)
    if number is not None and variable.is_numeric:
        hint = f"Add it to the values of {name}, or replace them with 'numbers {quote(name)}'."
    return _Fault(f"its {name} is {level[:60]!r}, which the model does not have. {hint}")


def _catalogue_of(ids: Column, cells: Mapping[str, list[Any]]) -> Catalogue:
    """Return a catalogue of the items that have every value, with the others set aside."""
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
