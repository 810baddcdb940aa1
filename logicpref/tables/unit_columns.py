"""Reads a column such as `weight unit` as the unit of the bare numbers in the column `weight`.

A written ranking has its units in this form, so that its numbers stay numbers for other programs.
"""

from collections.abc import Container
from dataclasses import replace

import numpy as np

from logicpref.model.domain.numbers import readings_with_unit
from logicpref.model.domain.units import symbol_of
from logicpref.tables.decimals import is_simple_number, without_unfilled
from logicpref.tables.table import Column, Table, normalized


def name_of_unit_column(name: str) -> str:
    return f"{name} unit"


def with_unit_columns(table: Table, variables: Container[str] = ()) -> Table:
    """Return the table with each such column's units put into the cells that they belong to.

    A column that has the normalized name of one of the `variables` is left as it is.
    """
    by_name = {normalized(column.name): column for column in table.columns}
    columns = list(table.columns)
    for name, column in by_name.items():
        units = by_name.get(name_of_unit_column(name))
        if (
            units is not None
            and units in columns
            and column in columns
            and column not in table.index_levels
            and normalized(units.name) not in variables
            and any(map(symbol_of, units.levels))
            and any(map(_is_bare, column.levels))
        ):
            columns[columns.index(column)] = _joined(column, without_unfilled(units))
            columns.remove(units)
    return replace(table, columns=columns)


def _joined(column: Column, units: Column) -> Column:
    kinds = len(units.levels)
    pairs = column.codes.astype(np.int64) * kinds + units.codes
    _, rows, codes = np.unique(pairs, return_index=True, return_inverse=True)
    levels = [
        f"{cell} {unit}" if unit and _is_bare(cell) else cell
        for cell, unit in zip(column.texts(rows), units.texts(rows))
    ]
    return replace(column, levels=levels, codes=codes.astype(np.int32))


def _is_bare(cell: str) -> bool:
    if is_simple_number(cell):
        return True
    ways, unit = readings_with_unit(cell)
    return bool(ways) and not unit
