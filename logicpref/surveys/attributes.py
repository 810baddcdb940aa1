"""Turns the columns that describe alternatives into variables and codes."""

from dataclasses import replace
from decimal import Context, Decimal
from typing import NamedTuple, cast

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Ints
from logicpref.base.errors import CsvError
from logicpref.base.names import canonical
from logicpref.base.problems import Place
from logicpref.model.domain.numbers import text_of
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.variable import UnitOrigin, Variable
from logicpref.model.transform.alignment import UNSEEN
from logicpref.surveys.layouts import Layout
from logicpref.tables.cells import MISSING, factorize, flags, match_levels
from logicpref.tables.column_types import column_type
from logicpref.tables.decimals import is_na, numbers, require_numbers
from logicpref.tables.table import Column, Table, normalized

_MOST_DIGITS = 6  # where a column has more different numbers than codes, they are rounded to fit


def with_one_hots(table: Table, layout: Layout) -> Table:
    """Replace each group of dummy columns by one column that names the dummy that is on."""
    columns = list(table.columns)
    for name, parts in layout.one_hot.items():
        group = [Table(table.file, columns, table.lines).column(part) for part in parts]
        on = np.array([flags(column) for column in group])
        if (several := (on == 1).sum(axis=0) > 1).any():
            message = f"more than one column of {name} is on here, so they are not one variable."
            raise CsvError(message, Place(table.file, int(table.lines[several.argmax()])))
        levels = [column.name for column in group]
        levels += ["other" if "none" in map(normalized, levels) else "none", ""]
        off = len(group) + (on == MISSING).all(axis=0)
        codes = np.where((on == 1).any(axis=0), on.argmax(axis=0), off)
        columns[columns.index(group[0])] = Column(
            canonical(name), levels, codes, table.file, table.lines
        )
        columns = [column for column in columns if column not in group]
    return Table(table.file, columns, table.lines)


def chosen_columns(table: Table, layout: Layout) -> list[Column]:
    """Return the columns that the layout selects as attributes, or does not ignore."""
    wanted = [*layout.attributes, *layout.one_hot] if layout.attributes else table.names
    dummies = {normalized(part) for parts in layout.one_hot.values() for part in parts}
    ignored = set(map(normalized, layout.ignore)) | dummies.difference(
        map(normalized, layout.one_hot)
    )
    columns = (table.column(name) for name in wanted if name and normalized(name) not in ignored)
    return list(dict.fromkeys(columns))


class Attribute(NamedTuple):
    """A variable, each row's code or `MISSING`, and notes on how its numbers were read."""

    variable: Variable
    codes: Ints
    notes: list[str]


def variable_of(column: Column, *, nominal: bool) -> Attribute:
    """Return the variable for a column: a numeric one for numbers, and else one with listed values.

    Binary codes and a single number are listed too, since they give no scale to fit a slope on.
    The caller has blanked the strays of the whole column. If its rows in use still have words
    among their numbers, those were not strays in the whole, and so the column is one of names.
    """
    found = None if nominal else column_type(column)
    if found and found.is_numeric and not (found.strays or any(map(is_na, column.levels))):
        variable, codes, notes = numeric_attribute(column, Variable(column.name, NumericDomain()))
        breakpoints = cast(NumericDomain, variable.numeric_domain).breakpoints
        if len(breakpoints) < 2 or found.kind == "binary":
            variable = replace(variable, values=tuple(map(text_of, breakpoints)))
            codes = np.where(codes < 0, codes, codes // 2)  # breakpoint i has the code 2i + 1
        return Attribute(variable, codes, notes)
    names, codes = factorize(column, sort=True)
    limits.VALUES.check(len(names), f"the column {column.name}", Place(column.file))
    return Attribute(Variable(column.name, tuple(names)), codes, [])


def numeric_attribute(column: Column, variable: Variable, *, exact: bool = False) -> Attribute:
    """Return a numeric variable with a breakpoint at each of a column's numbers.

    Too many different numbers are rounded, or refused if they must stay `exact`.
    """
    stated = variable.unit if variable.has_stated_unit else None
    found, notes, (unit, is_mixed, _) = numbers(column, unit=stated)
    if not stated:
        origin: UnitOrigin = "several units" if is_mixed else "all numbers"
        variable = replace(variable, unit=unit, unit_origin=origin)
    require_numbers(column, found)
    digits = _MOST_DIGITS
    most = limits.NUMBERS.most - (0 if exact else limits.STATED_NUMBERS.most)
    while len(breakpoints := set(found) - {None}) > most:
        if exact:
            limits.NUMBERS.check(len(breakpoints), f"the column {column.name}", Place(column.file))
        found = [each and Context(prec=digits).plus(each) for each in found]
        digits -= 1
    domain = NumericDomain.through(cast(set[Decimal], breakpoints))
    codes = [MISSING if each is None else domain.code(each) for each in found]
    return Attribute(replace(variable, values=domain), np.array(codes)[column.codes], notes)


def variable_like(column: Column, known: Variable) -> Attribute:
    """Encode a column by a model's variable. Values that it lacks are added at its end."""
    if known.numeric_domain:
        return numeric_attribute(column, known)
    of_levels, _, notes, _ = match_levels(column, known)
    codes = np.array(of_levels)[column.codes]
    if not (unseen := codes == UNSEEN).any():
        return Attribute(known, codes, notes)
    if known.bins:
        raise column.error(unseen, "{} is not a number.")
    if known.ordered:
        raise column.error(unseen, "{} has no place in the declared order. Add it there.")
    names, fresh = factorize(column.rows(unseen))
    codes[unseen] = len(known.values) + fresh
    kinds = known.kinds and (*known.kinds, *[()] * len(names))
    return Attribute(replace(known, values=(*known.values, *names), kinds=kinds), codes, notes)
