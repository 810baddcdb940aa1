"""Makes a column's cells into ids, which name one row each, and finds the row that an id names."""

import numpy as np

from logicpref.tables.cells import normalized_id
from logicpref.tables.table import Column


def unique_ids(column: Column) -> tuple[Column, list[str]]:
    """Return the column with an id of its own in each row, and notes on any that were changed."""
    from logicpref.tables.columns import rows_by_id

    rows_by_id(column)
    return column, []


def row_of_id(ids: Column, name: str) -> int | None:
    """Return the row that has this id, or None. An exact match beats a normalized one."""
    exact = [code for code, level in enumerate(ids.levels) if level == name]
    wanted = normalized_id(name)
    codes = exact or [c for c, level in enumerate(ids.levels) if normalized_id(level) == wanted]
    rows = np.flatnonzero(np.isin(ids.codes, codes))
    return int(rows[0]) if len(rows) else None
