"""Finds the columns of a table that hold variables, and the rows that have ids."""

import re
from collections.abc import Sequence

import numpy as np

from logicpref.base.errors import CsvError
from logicpref.base.phrases import listing
from logicpref.base.problems import Place
from logicpref.model.domain.space import Space
from logicpref.tables.cells import normalized_id
from logicpref.tables.table import Column, Table

# `Unnamed: 0` is what pandas calls the column of row labels when it reads its own CSV file back.
_NAME_OF_IDS = re.compile(
    r"(?i:^$|(\b|_)(id|sku|ean|isbn|key|code|no|nr|index|name|rownames|unnamed: 0)\.?$)|[a-z]I[dD]$"
    r"|(?i:artikel(nr|nummer)\.?$)"
)
_ADDED_BY_RANK = {
    *("layer", "beaten_by", "reason", "undecided"),
    *("forbidden_by", "set_aside", "blank", "utility"),
}


def is_named_like_id(name: str) -> bool:
    """Return whether a column's name is blank, or is one such as `sku`, `item_id` or `CaseID`."""
    return _NAME_OF_IDS.search(name) is not None


def added_by_rank(columns: Sequence[Column]) -> list[Column]:
    """Return the columns that hold an earlier ranking, if `rank` wrote this table.

    Where a variable has the name of such a column, the ranking's own ends in `_`.
    """
    names = {column.name for column in columns}
    if not {"layer", "beaten_by"} <= {name.rstrip("_") for name in names}:
        return []
    own = (column for column in columns if column.name.rstrip("_") in _ADDED_BY_RANK)
    return [column for column in own if f"{column.name}_" not in names]


def columns_for(table: Table, space: Space) -> list[Column]:
    """Return the column of each variable, in the order of the space. A missing one is an error."""
    if missing := [name for name in space.names if table.get(name) is None]:
        message = f"there is no column for {listing(missing)}. It has {listing(table.names, 20)}."
        raise CsvError(message, Place(table.file))
    return [table.column(name) for name in space.names]


def row_numbers(table: Table) -> Column:
    """Return ids for a table that has none: a data frame's index, or else the numbers from 1."""
    if table.index:
        return table.index
    levels = list(map(str, range(1, len(table) + 1)))
    return Column("", levels, np.arange(len(table)), table.file, table.lines)


def split_ids(table: Table) -> tuple[Column, list[Column]]:
    """Return the ids, which are a data frame's own index or the first column, and the rest."""
    if table.index and (table.index_levels or not table.columns):
        return table.index, [column for column in table.columns if column not in table.index_levels]
    return table.columns[0], table.columns[1:]


def rows_by_id(ids: Column, advice: str = "") -> dict[str, int]:
    """Return the row of each normalized id. A blank or repeated id is an error."""
    if ids.missing.any():
        raise ids.error(ids.missing, "this row has no id.")
    rows: dict[str, int] = {}
    for row in range(len(ids.codes)):
        if rows.setdefault(normalized_id(ids[row]), row) != row:
            raise ids.error(np.arange(len(ids.codes)) == row, "the id {} is used twice." + advice)
    return rows
