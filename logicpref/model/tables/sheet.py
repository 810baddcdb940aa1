"""A table as columns of text, whether it came from a file or from a data frame."""

import sys
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Any
from unicodedata import normalize

import numpy as np

from logicpref.errors import CsvError, InputError
from logicpref.model.arrays import Bools, Ints, present
from logicpref.model.names import canonical
from logicpref.phrases import suggest
from logicpref.problems import Place


def fold(text: str) -> str:
    """The form in which cells and headers are matched."""
    return " ".join(normalize("NFKC", text).casefold().split())


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds `levels[codes[i]]`. Levels are trimmed, and only an empty one is missing."""

    name: str
    levels: list[str]
    codes: Ints
    file: str
    lines: Ints
    decimal_mark: str | None = None
    """Known only if the cells were numbers before they became text."""

    def __getitem__(self, row: int) -> str:
        return self.levels[int(self.codes[row])]

    @cached_property
    def missing(self) -> Bools:
        return np.array([not level for level in self.levels], dtype=bool)[self.codes]

    def rows(self, kept: Bools) -> "Column":
        """Just these rows, and just the levels that they have."""
        codes = self.codes[kept]
        used = present(codes)
        renumbered = np.zeros(len(self.levels), dtype=np.int32)
        renumbered[used] = range(len(used))
        levels = [self.levels[code] for code in used]
        return replace(self, levels=levels, codes=renumbered[codes], lines=self.lines[kept])

    def only(self, kept: Bools) -> "Column":
        """With a blank in every other row."""
        if kept.all() and len(present(self.codes)) == len(self.levels):
            return self
        own = self.rows(kept)
        codes = np.full(len(self.codes), len(own.levels), dtype=np.int32)
        codes[kept] = own.codes
        return replace(self, levels=[*own.levels, ""], codes=codes)

    def error(self, rows: Bools, message: str) -> InputError:
        """An error at the first of these rows. `{}` in the message stands for its cell."""
        row = int(rows.argmax())
        text = f"column {self.name}: " + message.replace("{}", repr(self[row][:60]), 1)
        return CsvError(text, Place(self.file, int(self.lines[row])))


@dataclass(frozen=True)
class Sheet:
    file: str
    columns: list[Column]
    lines: Ints

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def rows(self, kept: Bools) -> "Sheet":
        return Sheet(self.file, [column.rows(kept) for column in self.columns], self.lines[kept])

    def get(self, name: str) -> Column | None:
        exact = [column for column in self.columns if column.name == name]
        found = exact or [column for column in self.columns if fold(column.name) == fold(name)]
        if len(found) > 1:
            raise CsvError(f"two columns are called {name!r}. Rename one.", Place(self.file))
        return found[0] if found else None

    def column(self, name: str) -> Column:
        if (found := self.get(name)) is None:
            message = f"there is no column {name!r}. {suggest(name, self.names)}"
            raise CsvError(message, Place(self.file))
        return found


def is_frame(items: object) -> bool:
    """Whoever has a data frame has imported pandas, which is too slow to import for a look."""
    return "pandas" in sys.modules and isinstance(items, sys.modules["pandas"].DataFrame)


def categorical_columns(table: Any) -> list[str]:
    """Those of a data frame. A file does not say which it has."""
    kinds = table.dtypes.items() if is_frame(table) else ()
    return [str(name) for name, kind in kinds if kind.name == "category"]


def sheet_of(frame: Any) -> Sheet:
    """A data frame's columns, and before them its index if that is more than a count of rows.

    Its rows count as lines from 1.
    """
    name, lines = "the data frame", np.arange(1, len(frame) + 1)
    if not len(frame):
        raise InputError("the data frame has no rows.", code="no-data")
    if frame.index.nlevels > 1:
        frame = frame.reset_index(allow_duplicates=True)
    series = [(label, frame.iloc[:, at]) for at, label in enumerate(frame.columns)]
    if frame.index.name is not None or frame.index.dtype.kind not in "iu":
        series.insert(0, (frame.index.name or "", frame.index.to_series()))
    columns = []
    for label, cells in series:
        codes, levels = cells.astype(str).where(cells.notna(), "").factorize()
        texts = [canonical(level).strip() for level in levels]
        if cells.dtype.kind == "f":  # one blank turns whole numbers, and ids, into floats
            texts = [text.removesuffix(".0") for text in texts]
        mark = (
            "."
            if any(isinstance(cell, Real | Decimal) for cell in cells.dropna().unique())
            else None
        )
        columns.append(Column(canonical(str(label)).strip(), texts, codes, name, lines, mark))
    return Sheet(name, columns, lines)
