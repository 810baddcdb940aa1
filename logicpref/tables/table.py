"""A table as columns of text, whether it came from a file or from a data frame.

A column keeps each distinct cell once, as a *level*, and a code for each row. So the work of
reading cells is done once for each level, however many rows there are.
"""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal
from unicodedata import normalize

import numpy as np

from logicpref.base.arrays import Bools, Ints, present
from logicpref.base.errors import CsvError, InputError
from logicpref.base.names import canonical
from logicpref.base.phrases import Advice, Option, suggest
from logicpref.base.problems import Place

DecimalName = Literal["point", "comma"]
DECIMAL_MARKS = {"point": ".", "comma": ","}

_FORMULA = re.compile(r"['\s]*[=+@-]")


def escaped(text: str) -> str:
    """With a `'` before text that a spreadsheet would run as a formula. `cell_text` undoes it."""
    return f"'{text}" if _FORMULA.match(text) else text


def cell_text(raw: str) -> str:
    """A cell without its padding, and without the `'` that keeps it from being a formula."""
    text = canonical(raw).strip()
    return text[1:].lstrip() if text.startswith("'") and _FORMULA.match(text) else text


def normalized(text: str) -> str:
    """The form in which cells and headers are matched."""
    return " ".join(normalize("NFKC", text).casefold().split())


@dataclass(frozen=True, eq=False)
class Notation:
    """What a whole table tells about how its numbers are written. All its columns share this."""

    columns: Sequence[tuple[str, Sequence[str]]] = ()
    """The name and the levels of every column, as they were read."""
    stated_mark: str | None = None
    """The decimal mark that the user gave."""
    assumes_point: bool = False
    """Whether `1.299` is a decimal if nothing else tells, as in a comma-separated file."""
    is_frame: bool = False
    doubts_commas: bool = False
    """Whether `12,15` may be a list. It is not doubted in a file that semicolons separate, since
    that separator is chosen where commas mark decimals."""
    variables: Container[str] | None = None
    """The normalized names of the model's variables, if the table is read for a model."""


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds `levels[codes[i]]`. Levels are trimmed, and only an empty one is missing."""

    name: str
    levels: list[str]
    codes: Ints
    file: str
    lines: Ints
    notation: Notation = Notation()
    decimal_mark: str | None = None
    """Known only if the cells were numbers before they became text."""
    holds_collections: bool = False
    """Whether its cells were lists or the like in a data frame. Those are never taken for ids."""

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

    def error(self, rows: Bools, message: str, *advice: str | Option) -> InputError:
        """An error at the first of these rows. `{}` in the message stands for its cell."""
        row = int(rows.argmax())
        text = f"column {self.name}: " + message.replace("{}", repr(self[row][:60]), 1)
        return CsvError(Advice(text, *advice), Place(self.file, int(self.lines[row])))


def shared_mark(parts: Sequence[Column]) -> str | None:
    """The `decimal_mark` of a column that is made of these. A part that was text has none."""
    return "." if all(part.decimal_mark or part.missing.all() for part in parts) else None


@dataclass(frozen=True)
class Table:
    file: str
    columns: list[Column]
    lines: Ints
    notes: tuple[str, ...] = ()
    """Whatever the reader did not take just as it stood."""
    index: Column | None = None
    """The row labels of a data frame, with all the levels of its index joined."""
    index_levels: tuple[Column, ...] = ()
    """Those levels, unless the index only numbers the rows. Named ones are `columns` too."""

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def rows(self, kept: Bools) -> "Table":
        columns = [column.rows(kept) for column in self.columns]
        return Table(self.file, columns, self.lines[kept], self.notes)

    def get(self, name: str) -> Column | None:
        exact = [column for column in self.columns if column.name == name]
        found = exact or [
            column for column in self.columns if normalized(column.name) == normalized(name)
        ]
        if len(found) > 1:
            raise CsvError(f"two columns are called {name!r}. Rename one.", Place(self.file))
        return found[0] if found else None

    def column(self, name: str) -> Column:
        if (found := self.get(name)) is None:
            message = f"there is no column {name!r}. {suggest(name, self.names)}"
            raise CsvError(message, Place(self.file))
        return found
