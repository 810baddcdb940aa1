"""Results that are tables."""

from collections.abc import Mapping, Sequence
from typing import Any

Columns = list[tuple[str, Sequence[Any]]]
"""Each with its name. A cell is text, a number, or None where it is empty."""


class Tabular:
    def _columns(self) -> Columns:
        raise NotImplementedError

    def to_frame(self) -> Any:
        """This result as a pandas data frame."""
        import pandas

        def series(cells: Sequence[Any]) -> Any:
            has_gaps_in_whole_numbers = set(map(type, cells)) == {int, type(None)}
            return pandas.Series(cells, dtype="Int64" if has_gaps_in_whole_numbers else None)

        return pandas.DataFrame({name: series(cells) for name, cells in table_of(self).items()})


def table_of(result: Tabular) -> dict[str, Sequence[Any]]:
    """A variable may have the name of an earlier column, such as `layer`, which then ends in `_`.

    The variable keeps its name, so that the table can be read back as a catalogue.
    """
    table: dict[str, Sequence[Any]] = {}
    for name, cells in reversed(result._columns()):
        while name in table:
            name += "_"
        table[name] = cells
    return dict(reversed(table.items()))


def columns_of(rows: Sequence[Mapping[str, Any]]) -> Columns:
    return [(name, [row[name] for row in rows]) for name in (rows[0] if rows else ())]


def if_any(name: str, cells: Sequence[Any]) -> Columns:
    """A column that is left out if it would be empty."""
    return [(name, cells)] if any(cell is not None for cell in cells) else []
