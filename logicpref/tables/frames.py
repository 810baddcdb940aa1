"""Turns a pandas data frame, or items given as dicts, into a `Table`.

Every cell becomes text, so that frames and files go through one reader. A float becomes the
shortest text that gives it back at its own precision, so a float32 0.1 stays 0.1. Rows count as
lines from 1. pandas is slow to import, and is imported here only once a frame has been passed.
"""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Ints
from logicpref.base.errors import InputError
from logicpref.tables.levels import MANY_LEVELS, NumberLevels
from logicpref.tables.shapes import evidence
from logicpref.tables.table import Column, Notation, Table, cell_text, normalized

_FRAME = "the data frame"
_DICTS = "the items"
_BETWEEN_LEVELS = " / "


def is_frame(items: object) -> bool:
    """Return whether this is a data frame, without importing pandas.

    If pandas has not been imported, nobody can have made a frame.
    """
    return "pandas" in sys.modules and isinstance(items, sys.modules["pandas"].DataFrame)


def is_blank(value: object) -> bool:
    """Return whether a value is None, NaN, or the NA or NaT of pandas."""
    if isinstance(value, float | np.floating):
        return bool(value != value)
    pandas = sys.modules.get("pandas")
    return value is None or (pandas is not None and (value is pandas.NA or value is pandas.NaT))


def categorical_columns(table: Any) -> list[str]:
    """Return the names of a data frame's categorical columns. A file has none."""
    kinds = table.dtypes.items() if is_frame(table) else ()
    return [str(name) for name, kind in kinds if kind.name == "category"]


def table_of_frame(
    frame: Any, stated_mark: str | None = None, most_rows: limits.Limit | None = None
) -> Table:
    """Return a table of the named levels of a data frame's index, followed by its columns."""
    if not len(frame):
        raise InputError("the data frame has no rows.", code="no-data")
    if most_rows:
        most_rows.check(len(frame), _FRAME)
    limits.DATA_CELLS.check(frame.size, _FRAME)
    index = frame.index
    levels = [
        _column("" if name is None else name, index.get_level_values(at))
        for at, name in enumerate(index.names)
    ]
    own = [_column(label, frame.iloc[:, at]) for at, label in enumerate(frame.columns)]
    as_read = [(column.name, column.levels) for column in [*levels, *own]]
    notation = Notation(evidence(as_read), stated_mark, is_frame=True)
    levels, own = ([replace(c, notation=notation) for c in each] for each in (levels, own))
    labels = levels[0]
    if len(levels) > 1:
        rows = zip(*(map(level.levels.__getitem__, level.codes.tolist()) for level in levels))
        labels = _from_cells("", list(rows), _FRAME)
    elif not labels.name and index.dtype.kind in "iu":
        levels = []
    taken = {"", *(normalized(column.name) for column in own)}  # an index may repeat a column
    named = [level for level in levels if normalized(level.name) not in taken]
    return Table(_FRAME, named + own, labels.lines, index=labels, index_levels=tuple(levels))


def table_of_dicts(items: Mapping[Any, Mapping[str, Any]]) -> Table:
    """Return a table of items that are given as dicts, with their keys as its index.

    Text is read as anywhere else in Python, so "1.299" is a decimal.
    """
    names = dict.fromkeys(name for item in items.values() for name in item)
    own = [_from_cells(name, [item.get(name) for item in items.values()], _DICTS) for name in names]
    notation = Notation([(column.name, column.levels) for column in own], assumes_point=True)
    columns = [replace(column, notation=notation) for column in own]
    ids = _from_cells("", list(items), _DICTS)
    return Table(_DICTS, columns, ids.lines, index=ids, index_levels=(ids,))


def _column(label: object, cells: Any) -> Column:
    """Return the column for a series, or for a level of an index."""
    import pandas

    if cells.dtype in (np.float64, np.int64):
        codes, distinct = pandas.factorize(cells.to_numpy(), use_na_sentinel=False)
        if len(distinct) >= MANY_LEVELS:
            column = _coded(label, (), codes.astype(np.int32), _FRAME)
            return replace(column, levels=NumberLevels(_text, distinct), decimal_mark=".")
    is_filled = np.asarray(cells.notna())
    filled = cells[is_filled]
    values = np.asarray(filled)
    if values.dtype.kind == "O":
        column = _from_cells(label, values, _FRAME)
    elif values.dtype.kind in "iuf":
        codes, distinct = pandas.factorize(values)
        texts = list(map(_text, distinct.astype(values.dtype)))
        column = replace(_coded(label, texts, codes, _FRAME), decimal_mark=".")
    else:  # Booleans, dates and durations, as pandas prints them
        codes, distinct = filled.astype(str).factorize()
        column = _coded(label, distinct, codes, _FRAME)
    if is_filled.all():
        return column
    codes = np.full(len(cells), len(column.levels))
    codes[is_filled] = column.codes
    lines = np.arange(1, len(cells) + 1)
    return replace(column, levels=[*column.levels, ""], codes=codes, lines=lines)


def _from_cells(label: object, cells: Sequence[Any] | Any, file: str) -> Column:
    """Return the column for Python objects of any kind, which need not be hashable."""
    kinds = set(map(type, cells))
    texts = cells if kinds == {str} else map(_text, cells)
    numbering: dict[str, int] = {}
    codes = np.array([numbering.setdefault(text, len(numbering)) for text in texts], dtype=int)
    has_fractions = any(
        issubclass(kind, Real | Decimal) and not issubclass(kind, Integral) for kind in kinds
    )
    return replace(
        _coded(label, numbering, codes, file),
        decimal_mark="." if has_fractions else None,
        holds_collections=any(issubclass(kind, list | set | dict | np.ndarray) for kind in kinds),
    )


def _coded(label: object, texts: Iterable[str], codes: Ints, file: str) -> Column:
    lines = np.arange(1, len(codes) + 1)
    return Column(cell_text(str(label)), list(map(cell_text, texts)), codes, file, lines)


def _text(cell: object) -> str:
    if isinstance(cell, float | np.floating):
        # One blank turns a column of whole numbers, and so of ids, into floats.
        return "" if cell != cell else repr(float(str(cell))).removesuffix(".0")
    if isinstance(cell, tuple):
        return _BETWEEN_LEVELS.join(map(_text, cell))
    return "" if is_blank(cell) else str(cell)
