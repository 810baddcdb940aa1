"""Reads a history of past outcomes, such as a shop's sales, and learns the `vote` from it."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from logicpref.base.arguments import require_items, require_type
from logicpref.base.arrays import Ints
from logicpref.base.errors import InputError
from logicpref.base.files import PathLike
from logicpref.base.phrases import count, listing
from logicpref.base.problems import Place
from logicpref.catalogue.from_table import read_columns
from logicpref.configuring.vote import Vote
from logicpref.model.domain.space import Space
from logicpref.model.transform.alignment import UNSEEN
from logicpref.tables.frames import is_frame, table_of_dicts
from logicpref.tables.reader import read_table
from logicpref.tables.table import DecimalName, Table, normalized

History = PathLike | Iterable[Mapping[str, Any]]
"""A CSV file, a workbook, a data frame or a list of dicts, with a row for each past outcome."""


def vote_of(
    space: Space, history: History, sheet: str | None = None, decimal: DecimalName | None = None
) -> tuple[Vote, list[str]]:
    """Return the vote that is learned from a history, and notes on how that was read."""
    variables, rows, notes = read_history(space, history, sheet, decimal)
    return Vote(variables, [space.sizes[x] for x in variables], rows), notes


def read_history(
    space: Space, history: History, sheet: str | None = None, decimal: DecimalName | None = None
) -> tuple[list[int], Ints, list[str]]:
    """Return the listed variables that the history has, a column of codes for each, and notes.

    A cell that is blank, or is no value of its variable, gets a negative code.
    """
    table = _table(space, history, sheet, decimal)
    listed = [each for each in space.variables if not each.numeric_domain]
    columns = {each.name: column for each in listed if (column := table.get(each.name))}
    variables = [space.index[name] for name in columns]
    length = len(next(iter(columns.values())).codes) if columns else 0
    read = read_columns([space[x] for x in variables], columns, {}, length)
    is_known = np.asarray((read.cells >= 0).any(axis=0))
    if not is_known.any():
        raise InputError(
            f"the history has no value of any variable. Its columns are {listing(table.names)}, "
            f"and the model's variables are {listing(space.names)}.",
            Place(table.file) if isinstance(history, str | os.PathLike) else None,
            "no-data",
        )
    notes = [*table.notes, *read.notes]
    for at, column in read.sources.items():
        rows = np.flatnonzero(read.cells[:, at] == UNSEEN)
        values = listing(map(repr, dict.fromkeys(column.texts(rows))), 3)
        notes.append(
            f"In the history, {count(len(rows), 'cell')} of {column.name} will count as blank, "
            f"since the model does not have {values}."
        )
    return [x for x, known in zip(variables, is_known) if known], read.cells[:, is_known], notes


def _table(space: Space, history: Any, sheet: str | None, decimal: DecimalName | None) -> Table:
    if is_frame(history) or isinstance(history, str | os.PathLike):
        names = set(map(normalized, space.names))
        return read_table(
            history, names.__contains__, decimal=decimal, sheet=sheet, variables=names
        )
    if sheet is not None or decimal is not None:
        raise InputError("a list of dicts has no sheet and no decimal mark, so leave those out.")
    require_items("the history", history)
    rows = list(history)
    for row in rows:
        require_type("a row of the history", row, Mapping, "a dict of values")
    if not rows:
        raise InputError("the history has no rows.", code="no-data")
    return table_of_dicts(dict(enumerate(rows)))
