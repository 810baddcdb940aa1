"""Makes a `Catalogue` of a table: finds its ids, and matches each variable with a column.

A cell that is blank, or no value of its variable, is only marked. A fault of a whole column is an
error.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Ints
from logicpref.base.errors import CsvError
from logicpref.base.phrases import Advice, Option, listing
from logicpref.base.problems import Place
from logicpref.catalogue.catalogue import Catalogue
from logicpref.model.domain.numbers import Value, number_of
from logicpref.model.domain.variable import Variable
from logicpref.model.model import Model
from logicpref.model.transform.alignment import UNSEEN
from logicpref.model.transform.given import Given, declared_in, fixed_by
from logicpref.model.transform.units import ColumnUnit, in_units
from logicpref.tables.cells import MISSING, match_levels
from logicpref.tables.decimals import is_unfilled
from logicpref.tables.id_columns import id_column
from logicpref.tables.ids import unique_ids
from logicpref.tables.sorted_numbers import SortedNumbers, number_column
from logicpref.tables.table import Column, Table, normalized
from logicpref.tables.unit_columns import with_unit_columns

_EMPTY_ROWS_NAMED = 5  # enough to show whether they are headings or items


def read_catalogue(
    table: Table, model: Model, given: Given | None, of_others: Sequence[str] = ()
) -> Catalogue:
    """Return the items of a table for a model. A variable that `given` fixes needs no column.

    `of_others` are the variables of other models for the same table, which cannot be its ids.
    """
    space = model.space
    variables = set(map(normalized, (*space.names, *of_others)))
    table = with_unit_columns(table, variables)
    columns = {v.name: column for v in space.variables if (column := table.get(v.name))}
    conditions = declared_in(model, given).items()
    fixed = fixed_by(model, {name: spec for name, spec in conditions if name not in columns})
    totals = {normalized(total.name) for total in model.totals}
    derived = [
        c for c in table.columns if normalized(c.name) in totals and c not in columns.values()
    ]
    taken = [*columns.values(), *derived]
    _require_columns(table, [name for name in space.names if name not in columns | fixed], taken)
    reserved = [*taken, *map(table.get, of_others)]
    ids = id_column(table, [column for column in table.columns if column not in reserved])
    others = [c for c in table.columns if c not in (*taken, ids, *table.index_levels)]
    catalogue = read_items(ids, columns, others, model, fixed)
    unused = "The column {} is not used: the model works that total out for itself."
    notes = *table.notes, *(unused.format(column.name) for column in derived), *catalogue.notes
    return replace(catalogue, notes=notes)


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


def read_items(
    ids: Column,
    columns: Mapping[str, Column],
    others: Sequence[Column],
    model: Model,
    fixed: Mapping[str, Value],
) -> Catalogue:
    """Return the items, given that each variable has one of the `columns` or a `fixed` value."""
    id_cells, (ids, notes) = ids, unique_ids(ids)
    cells, numbers, sources, own_notes, read_in = read_columns(
        model.space.variables, columns, fixed, len(ids.codes)
    )
    named = [column for column in others if column.name and not column.holds_collections]
    catalogue = Catalogue(
        in_units(model, read_in),
        ids,
        cells,
        numbers,
        sources,
        named,
        (*notes, *own_notes),
        has_lines=True,
        read_in=read_in,
        id_cells=id_cells,
    )
    if not catalogue.is_usable.any():
        ((name, reason),) = catalogue.reasons(np.arange(1), cells[:1] == UNSEEN).items()
        raise CsvError(f"no item can be read. For {name}, {reason}", Place(ids.file))
    if len(rows := np.flatnonzero(catalogue.is_empty)):
        names = listing((repr(name[:60]) for name in ids.texts(rows)), _EMPTY_ROWS_NAMED)
        note = f"Blank in every variable, and so left off any short list: {names}."
        return replace(catalogue, notes=(*catalogue.notes, note))
    return catalogue


class ReadColumns(NamedTuple):
    """The fields of a `Catalogue` that come from the columns of its variables."""

    cells: Ints
    numbers: dict[int, SortedNumbers]
    sources: dict[int, Column]
    notes: list[str]
    read_in: dict[int, ColumnUnit]


def read_columns(
    variables: Sequence[Variable],
    columns: Mapping[str, Column],
    fixed: Mapping[str, Value],
    length: int,
) -> ReadColumns:
    """Read each variable's column, or give all the rows its `fixed` value."""
    cells = np.zeros((length, len(variables)), dtype=np.int32, order="F")
    found = ReadColumns(cells, {}, {}, [], {})
    for x, variable in enumerate(variables):
        column = columns.get(variable.name)
        if column is None:
            if variable.numeric_domain:
                found.numbers[x] = SortedNumbers([number_of(fixed[variable.name])])
            else:
                cells[:, x] = variable.code(fixed[variable.name])
            continue
        if variable.numeric_domain:
            read = number_column(column, variable)
            found.numbers[x], cells[:, x], notes = read.numbers, read.positions, read.notes
            are_small = bool(read.numbers) and 0 < read.numbers[len(read.numbers) - 1] <= 1
            found.read_in[x] = read.read_in._replace(may_be_fractions=are_small)
        else:
            cells[:, x], notes, found.read_in[x] = _listed_column(column, variable)
        found.notes.extend(notes)
        if (cells[:, x] == UNSEEN).any():
            found.sources[x] = column
        elif (cells[:, x] == MISSING).all():
            found.notes.append(f"The column {column.name} is blank in every row.")
    return found


def _listed_column(column: Column, variable: Variable) -> tuple[Ints, list[str], ColumnUnit]:
    """Return each row's code, notes and the unit. A word such as `NA` is a blank, or a value."""
    matches = match_levels(column, variable)
    codes = [
        MISSING if code == UNSEEN and is_unfilled(level) else code
        for level, code in zip(column.levels, matches.codes)
    ]
    return np.array(codes, dtype=np.int32)[column.codes], matches.notes, matches.read_in
