"""Results that can be given as tables: as a data frame, a CSV file or a workbook.

A result class inherits from `Tabular` and implements `_columns`. `writer` writes the file.
"""

from collections.abc import Mapping, Sequence
from typing import Any

Columns = list[tuple[str, Sequence[Any]]]
"""The name and the cells of each column. A cell is text, a number, or None if it is empty."""


class Tabular:
    """A result with rows and columns. A subclass implements `_columns`."""

    def _columns(self) -> Columns:
        raise NotImplementedError

    def to_frame(self) -> Any:
        """Return this result as a pandas data frame."""
        import pandas

        def series(cells: Sequence[Any]) -> Any:
            is_nullable_integer = set(map(type, cells)) == {int, type(None)}
            return pandas.Series(cells, dtype="Int64" if is_nullable_integer else None)

        return pandas.DataFrame({name: series(cells) for name, cells in table_of(self).items()})


def table_of(result: Tabular) -> dict[str, Sequence[Any]]:
    """Return a result's columns by name, with the names made unique.

    A variable may have the name of an earlier column, such as `layer`. The earlier one then ends in
    `_`, and the variable keeps its name, so that the table can be read back as a catalogue.
    """
    table: dict[str, Sequence[Any]] = {}
    for name, cells in reversed(result._columns()):
        while name in table:
            name += "_"
        table[name] = cells
    return dict(reversed(table.items()))


def columns_of(rows: Sequence[Mapping[str, Any]]) -> Columns:
    """Turn rows, which all have the same keys, into columns."""
    return [(name, [row[name] for row in rows]) for name in (rows[0] if rows else ())]


def if_any(name: str, cells: Sequence[Any]) -> Columns:
    """Return this one column, or no column if all its cells are empty."""
    return [(name, cells)] if any(cell is not None for cell in cells) else []
