"""Turns the columns that describe alternatives into variables and codes."""

from itertools import pairwise

import numpy as np

from logicpref import limits
from logicpref.errors import CsvError
from logicpref.formats.cpn.writer import number_text
from logicpref.formats.csv.layouts import Layout
from logicpref.model.alignment import UNSEEN
from logicpref.model.arrays import Floats, Ints
from logicpref.model.names import canonical
from logicpref.model.tables.cells import (
    MISSING,
    codes_of,
    flags,
    folded,
    numbers,
    on_a_line,
    ways_to_read,
)
from logicpref.model.tables.sheet import Column, Sheet, fold
from logicpref.model.variable import Variable
from logicpref.problems import Place

MOST_NUMBERS = 12
BINS = 8


def with_one_hots(sheet: Sheet, layout: Layout) -> Sheet:
    """Each group of dummy columns becomes one, holding the name of the dummy that is on."""
    columns = list(sheet.columns)
    for name, parts in layout.one_hot.items():
        group = [Sheet(sheet.file, columns, sheet.lines).column(part) for part in parts]
        on = np.array([flags(column) for column in group])
        if (several := (on == 1).sum(axis=0) > 1).any():
            message = f"more than one column of {name} is on here, so they are not one variable."
            raise CsvError(message, Place(sheet.file, int(sheet.lines[several.argmax()])))
        levels = [column.name for column in group]
        levels += ["other" if "none" in map(fold, levels) else "none", ""]
        off = len(group) + (on == MISSING).all(axis=0)
        codes = np.where((on == 1).any(axis=0), on.argmax(axis=0), off)
        columns[columns.index(group[0])] = Column(
            canonical(name), levels, codes, sheet.file, sheet.lines
        )
        columns = [column for column in columns if column not in group]
    return Sheet(sheet.file, columns, sheet.lines)


def chosen_columns(sheet: Sheet, layout: Layout) -> list[Column]:
    wanted = [*layout.attributes, *layout.one_hot] if layout.attributes else sheet.names
    ignored = set(map(fold, layout.ignore))
    columns = (sheet.column(name) for name in wanted if name and fold(name) not in ignored)
    return list(dict.fromkeys(columns))


def variable_of(column: Column, *, nominal: bool) -> tuple[Variable, Ints]:
    """A number with many values is binned. Codes are `MISSING` where a cell is empty."""
    ways = [] if nominal else ways_to_read(column.levels)
    if len(ways) == 1 or (ways and len(set(column.levels)) > MOST_NUMBERS):
        amounts = numbers(column)
        known = ~np.isnan(amounts)
        distinct = np.unique(amounts[known])
        if len(distinct) > MOST_NUMBERS:
            variable = _binned(column.name, amounts[known])
            codes = np.searchsorted(variable.bins, amounts, side="right")
        else:
            variable = Variable(column.name, tuple(map(number_text, distinct)))
            codes = np.searchsorted(distinct, amounts)
        return variable, np.where(known, codes, MISSING)
    names, codes = folded(column, sort=True)
    limits.VALUES.check(len(names), f"the column {column.name}", Place(column.file))
    return Variable(column.name, tuple(names)), codes


def _binned(name: str, amounts: Floats) -> Variable:
    """Bins of about equal counts. Each cut is a number in the data, and the lowest of its bin."""
    cuts: list[float] = []
    rest = np.sort(amounts)
    # Each bin takes its share of what is left, so that one very common number costs only one bin.
    while len(cuts) < BINS - 1 and len(
        rest := rest[rest > rest[(len(rest) - 1) // (BINS - len(cuts))]]
    ):
        cuts.append(float(rest[0]))
    cuts = cuts or [float(amounts.max())]
    words = list(map(number_text, cuts))
    names = [f"under_{words[0]}", *(f"{a}_to_{b}" for a, b in pairwise(words)), f"{words[-1]}_up"]
    return Variable(name, tuple(names), bins=tuple(cuts))


def variable_like(column: Column, known: Variable) -> tuple[Variable, Ints]:
    """A model's variable, with any values that it has never seen added at the end."""
    if known.line:
        return on_a_line(column, known)
    codes = codes_of(column, known)
    if not (unseen := codes == UNSEEN).any():
        return known, codes
    names, fresh = folded(
        Column(column.name, column.levels, column.codes[unseen], column.file, column.lines)
    )
    codes[unseen] = len(known.values) + fresh
    return Variable(known.name, (*known.values, *names)), codes
