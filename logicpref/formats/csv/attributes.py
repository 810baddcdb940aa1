"""Turns the columns that describe alternatives into variables and codes."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Context, Decimal
from typing import cast

import numpy as np

from logicpref import limits
from logicpref.errors import CsvError, InputError
from logicpref.formats.csv.layouts import Layout
from logicpref.model.alignment import UNSEEN
from logicpref.model.arrays import Ints
from logicpref.model.binning import MOST_LISTED
from logicpref.model.line import NumberLine
from logicpref.model.names import canonical
from logicpref.model.numbers import readings, text_of
from logicpref.model.tables.cells import MISSING, codes_of, exact_numbers, flags, folded
from logicpref.model.tables.sheet import Column, Sheet, fold
from logicpref.model.variable import Variable
from logicpref.problems import Place

_MOST_DIGITS = 6  # where a column has more different numbers than codes, they are rounded to fit
_CODES_OF_TWO = ({0, 1}, {1, 2})  # a column of just these says yes or no, and measures nothing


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


def variable_of(
    column: Column, others: Sequence[Column], *, nominal: bool
) -> tuple[Variable, Ints]:
    """A column of numbers can be any number. Codes are `MISSING` where a cell is empty."""
    if not nominal and all(readings(level) for level in column.levels if level):
        try:
            variable, codes = on_a_line(column, Variable(column.name, NumberLine()), others)
        except InputError:
            if len(column.levels) > MOST_LISTED:
                raise
        else:
            marks = cast(NumberLine, variable.line).marks
            if len(marks) > 1 and set(marks) not in _CODES_OF_TWO:
                return variable, codes
            return Variable(column.name, tuple(map(text_of, marks))), np.where(
                codes < 0, codes, codes // 2
            )
    names, codes = folded(column, sort=True)
    limits.VALUES.check(len(names), f"the column {column.name}", Place(column.file))
    return Variable(column.name, tuple(names)), codes


def on_a_line(
    column: Column, variable: Variable, others: Sequence[Column]
) -> tuple[Variable, Ints]:
    """A `numbers` variable with a mark at each of a column's numbers, and each row's code."""
    found = exact_numbers(column, others).numbers
    wrong = np.array([bool(level) and each is None for level, each in zip(column.levels, found)])
    if wrong.any():
        raise column.error(wrong[column.codes], "{} is not a number.")
    digits = _MOST_DIGITS
    while len(marks := set(found) - {None}) > limits.NUMBERS.most - limits.STATED_NUMBERS.most:
        found = [each and Context(prec=digits).plus(each) for each in found]
        digits -= 1
    line = NumberLine.through(cast(set[Decimal], marks))
    codes = [MISSING if each is None else line.code(each) for each in found]
    return replace(variable, values=line), np.array(codes)[column.codes]


def variable_like(
    column: Column, known: Variable, others: Sequence[Column]
) -> tuple[Variable, Ints]:
    """A model's variable, with any values that it has never seen added at the end."""
    if known.line:
        return on_a_line(column, known, others)
    codes = codes_of(column, known)
    if not (unseen := codes == UNSEEN).any():
        return known, codes
    names, fresh = folded(
        Column(column.name, column.levels, column.codes[unseen], column.file, column.lines)
    )
    codes[unseen] = len(known.values) + fresh
    return Variable(known.name, (*known.values, *names)), codes
