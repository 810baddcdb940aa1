"""Makes a `Catalogue` of items in any form that Python can give: dicts, lists or a data frame."""

import os
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np

from logicpref.base import limits
from logicpref.base.arguments import require_items
from logicpref.base.arrays import Codes, Ints
from logicpref.base.errors import InputError
from logicpref.catalogue.catalogue import Catalogue
from logicpref.catalogue.from_table import read_catalogue
from logicpref.model.domain.numbers import Value, readings_with_unit, unit_of
from logicpref.model.domain.space import OutcomeLike, Space
from logicpref.model.domain.units import are_alike
from logicpref.model.domain.variable import Variable
from logicpref.model.model import Model
from logicpref.model.transform.alignment import UNSEEN
from logicpref.model.transform.given import Given, declared_in, fixed_by
from logicpref.model.transform.units import ColumnUnit, in_units
from logicpref.tables.cells import MISSING
from logicpref.tables.frames import is_blank, is_frame, table_of_frame
from logicpref.tables.measures import in_one_unit
from logicpref.tables.sorted_numbers import SortedNumbers
from logicpref.tables.table import Column

Items = Mapping[str, OutcomeLike] | Iterable[OutcomeLike]
"""Outcomes by name, or a data frame, or just outcomes, which are named by their numbers from 0."""

_SOURCE = "the items"


class ItemDict(dict[str, dict[str, Any]]):
    """A catalogue as a dict that a program may change. It remembers the rest of the table."""

    def __init__(self, source: Catalogue) -> None:
        super().__init__(zip(source, source.outcomes(np.flatnonzero(source.is_usable))))
        self.source = source
        self.set_aside = source.set_aside
        self.notes = source.notes


def catalogue_for(model: Model, items: Items | None, given: Given | None = None) -> Catalogue:
    """Return the items as a catalogue for this model, or without any, its named outcomes.

    An item that is a dict also gets the values that `given` fixes.
    """
    if is_frame(items):
        return read_catalogue(table_of_frame(items, most_rows=limits.CATALOGUE_ROWS), model, given)
    if isinstance(items, str | os.PathLike):
        raise InputError(
            f"items are outcomes or a data frame. Read {str(items)!r} with load_items."
        )
    source = items.source if isinstance(items, ItemDict) else items
    if isinstance(source, Catalogue):
        model = in_units_of(source, model)
    if (
        isinstance(source, Catalogue)
        and _have_the_same_variables(model.space, source.space)
        and (items is source or _is_unchanged(items))
    ):
        return source if source.model is model else replace(source, model=model)
    if items is None:
        items = {name: name for name in model.named}
    require_items("items", items)
    if isinstance(items, Catalogue):
        items = ItemDict(items)
    outcomes = list(items.values() if isinstance(items, Mapping) else items)
    limits.CATALOGUE_ROWS.check(len(outcomes), "this catalogue")
    names = list(map(str, items if isinstance(items, Mapping) else range(len(outcomes))))
    if model.space.holds_codes(items):
        return catalogue_of_codes(model, model.encode(items), names)
    keys: list[Any] = list(items) if isinstance(items, Mapping) else []
    own_keys = {name: key for name, key in zip(names, keys) if not isinstance(key, str)}
    if own_keys and len(set(names)) < len(names):
        ((twice, _),) = Counter(names).most_common(1)
        raise InputError(f"two items have keys that are both written {twice}. Rename one.")
    ids = _ids(names)
    fixed = fixed_by(model, declared_in(model, given))
    outcomes = [filled(each, fixed) for each in outcomes]
    if isinstance(items, ItemDict):
        return replace(_with_rest_of(items.source, model, ids, outcomes), own_keys=own_keys)
    return replace(_of_outcomes(model, ids, outcomes, {}), own_keys=own_keys)


def catalogue_of_codes(model: Model, codes: Codes, names: Sequence[str] | None = None) -> Catalogue:
    """Return outcomes that are coded in the model's space. Without names, they are numbered."""
    cells, numbers = codes.astype(np.int32), {}
    for x, domain in model.space.numeric_domains.items():
        used, cells[:, x] = np.unique(codes[:, x], return_inverse=True)
        numbers[x] = SortedNumbers(map(domain.number, used.tolist()))
    return Catalogue(model, _ids(list(names or map(str, range(len(codes))))), cells, numbers)


def _ids(names: list[str]) -> Column:
    return Column("", names, np.arange(len(names)), _SOURCE, np.arange(1, len(names) + 1))


def filled(outcome: OutcomeLike, fixed: Mapping[str, Value]) -> Any:
    """Add the `fixed` values to an outcome that is a dict. Return any other form as it is."""
    return {**fixed, **outcome} if fixed and isinstance(outcome, Mapping) else outcome


def in_units_of(source: Catalogue, model: Model) -> Model:
    """Return the model in the units of items that were read already, perhaps for another one."""
    columns = {}
    for x, read_in in source.read_in.items():
        if (y := model.space.index.get(source.space.names[x])) is not None:
            columns[y], own = read_in, model.space[y]
            if own.has_stated_unit and not are_alike([*filter(None, (own.unit, read_in.unit))]):
                message = (
                    f"these items have {own.name} in {read_in.unit}, and the model in {own.unit}."
                )
                raise InputError(f"{message} Load them again for this model.", code="bad-number")
    return in_units(model, columns)


def _have_the_same_variables(one: Space, other: Space) -> bool:
    """Return whether two spaces differ at most in the numbers that have codes."""
    return one is other or one.opened() == other.opened()


def _is_unchanged(items: Any) -> bool:
    try:
        return list(items.items()) == list(ItemDict(items.source).items())
    except TypeError:  # the NA of pandas is neither equal nor unequal to anything
        return False


def _with_rest_of(source: Catalogue, model: Model, ids: Column, outcomes: list[Any]) -> Catalogue:
    """Return a changed `ItemDict`'s items, with the table's other columns and unknown values."""
    row_of = {name: row for row, name in enumerate(source.ids.texts(np.arange(len(source.cells))))}
    names = list(dict.fromkeys([*ids.levels, *source.set_aside]))
    rows = np.array([row_of.get(name, -1) for name in names], dtype=int)

    def carried(column: Column) -> Column:
        codes = np.append(column.codes, len(column.levels))[rows]
        return replace(column, levels=[*column.levels, ""], codes=codes, lines=column.lines[rows])

    unknown = {
        model.space.index[name]: carried(column)
        for x, column in source.sources.items()
        if (name := source.space.names[x]) in model.space.index
    }
    blank = dict.fromkeys(model.space.names)
    outcomes += (
        {name: value for name, value in (blank | each).items() if name in blank}
        for each in source.outcomes(rows[len(outcomes) :])
    )
    ids = replace(ids, levels=names, codes=np.arange(len(names)), lines=source.ids.lines[rows])
    catalogue = _of_outcomes(model, ids, outcomes, unknown)
    return replace(
        catalogue,
        other_columns=list(map(carried, source.other_columns)),
        id_cells=source.id_cells and carried(source.id_cells),
    )


def _of_outcomes(
    model: Model, ids: Column, outcomes: Sequence[Any], sources: Mapping[int, Column]
) -> Catalogue:
    """Code outcomes a variable at a time. A wrong value is an error, unless `sources` has it."""
    rows = [_values_of(model, outcome) for outcome in outcomes]
    read_in = {
        x: unit
        for x in model.space.numeric_domains
        if not model.space[x].unit
        and (unit := _unit_of(model.space.names[x], [row[x] for row in rows], ids))
    }
    model = in_units(model, read_in)
    space = model.space
    cells = np.zeros((len(rows), len(space)), dtype=np.int32, order="F")
    numbers = {x: SortedNumbers([]) for x in space.numeric_domains}
    for x, values in enumerate(zip(*rows)):
        as_read = sources[x].texts(np.arange(len(rows))) if x in sources else ()
        cells[:, x], own_numbers = _coded(space[x], values, set(as_read))
        if x in numbers:
            numbers[x] = own_numbers
    return Catalogue(model, ids, cells, numbers, sources, read_in=read_in)


def _unit_of(name: str, values: Sequence[Any], ids: Column) -> ColumnUnit | None:
    """Return the unit that a table's column of these values would get, if any value has one."""
    if not any(map(unit_of, {value for value in values if isinstance(value, str)})):
        return None
    numbering: dict[str, int] = {}
    codes = np.array([numbering.setdefault(str(value), len(numbering)) for value in values])
    column = Column(name, list(numbering), codes, _SOURCE, ids.lines)
    ways, units = zip(*map(readings_with_unit, numbering))
    return in_one_unit(column, [own.get(".", own.get(",")) for own in ways], units, None).read_in


def _values_of(model: Model, outcome: Any) -> Sequence[Any]:
    """Return an outcome's values in the order of the variables. They are not checked yet."""
    names = model.space.names
    if isinstance(outcome, Mapping) and outcome.keys() == model.space.index.keys():
        return [outcome[name] for name in names]
    if isinstance(outcome, list | tuple) and len(outcome) == len(names):
        return outcome
    return list(model.outcome(outcome).values())


def _coded(
    variable: Variable, values: Sequence[Any], tolerated: set[str]
) -> tuple[Ints, SortedNumbers]:
    """Return the cells for one variable's values, and their numbers. Some may be blanks."""
    read: dict[tuple[type, Any], int | Decimal] = {}
    keys = []
    for value in values:
        # The type is a part of the key, since True == 1, and only one of them is a number.
        keys.append(key := (type(value), value if isinstance(value, Hashable) else id(value)))
        if key not in read:
            read[key] = _code_or_number(variable, value, tolerated)
    numbers = SortedNumbers(each for each in read.values() if isinstance(each, Decimal))
    position = {number: at for at, number in enumerate(numbers)}
    codes = {key: position[own] if isinstance(own, Decimal) else own for key, own in read.items()}
    return np.array([codes[key] for key in keys]), numbers


def _code_or_number(variable: Variable, value: Any, tolerated: set[str]) -> int | Decimal:
    if is_blank(value):
        return MISSING
    try:
        return variable.number(value) if variable.numeric_domain else variable.code(value)
    except InputError:
        if isinstance(value, str) and value in tolerated:
            return UNSEEN
        raise
