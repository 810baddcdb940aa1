"""Carries the columns of a catalogue that are no variables into a table that is written."""

import re
from contextlib import suppress

import numpy as np

from logicpref.base.arrays import Ints
from logicpref.base.errors import InputError
from logicpref.model.domain.numbers import Value
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.variable import Variable
from logicpref.tables.sorted_numbers import number_column
from logicpref.tables.table import Column

# With a leading zero, a unit or over 15 digits, a spreadsheet would lose some of it as a number.
_BARE_NUMBER = re.compile(r"(?!.{17})(-?(0|[1-9][0-9]{0,14})([.,][0-9]+)?)?")


def cells_to_write(column: Column, rows: Ints) -> list[Value | None]:
    """Return a column's cells in these rows: as numbers if that loses nothing, and else as text."""
    if all(map(_BARE_NUMBER.fullmatch, column.levels)):
        with suppress(InputError):
            read = number_column(column, Variable(column.name, NumericDomain()))
            # Where both 1.1 and 1.10 occur, they are versions or the like.
            if len(read.numbers) == len(set(column.levels) - {""}) and not read.notes:
                values = [*read.numbers.values(np.arange(len(read.numbers))), None]
                return list(map(values.__getitem__, read.positions[rows].clip(-1).tolist()))
    return [text or None for text in column.texts(rows)]
