"""A table as columns of text, whether it came from a file or from a data frame.

Columns are dictionary-encoded, like factors in R: a column keeps each distinct cell once, as a
*level*, and a code for each row. So the work of reading cells is done once for each level, however
many rows there are.
"""

import os
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal
from unicodedata import normalize

import numpy as np

from logicpref.base.arrays import Bools, Ints, present
from logicpref.base.errors import CsvError, InputError
from logicpref.base.files import extension
from logicpref.base.names import canonical
from logicpref.base.phrases import Advice, Option, suggest
from logicpref.base.problems import Place
from logicpref.tables.levels import blank_levels, take

DecimalName = Literal["point", "comma"]
DECIMAL_MARKS = {"point": ".", "comma": ","}
WORKBOOK_EXTENSIONS = (".xlsx", ".xlsm", ".xls", ".ods")

_FORMULA = re.compile(r"['\s]*[=+@-]")


def is_workbook(source: object) -> bool:
    """Return whether this is the path of a workbook, by its extension."""
    return isinstance(source, str | os.PathLike) and extension(source) in WORKBOOK_EXTENSIONS


def escaped(text: str) -> str:
    """Put a `'` before text that a spreadsheet would run as a formula. `cell_text` undoes it."""
    return f"'{text}" if _FORMULA.match(text) else text


def cell_text(raw: str) -> str:
    """Return a cell without its padding, and without the `'` that `escaped` adds."""
    text = canonical(raw).strip()
    return text[1:].lstrip() if text.startswith("'") and _FORMULA.match(text) else text


def cell_texts(raw: str) -> list[str]:
    """Do as `cell_text` does, for many cells that are separated by the character 0."""
    cells = canonical(raw).split("\0")
    return list(map(cell_text if "'" in raw else str.strip, cells))


def normalized(text: str) -> str:
    """Return the form in which cells and headers are matched, which ignores case and spacing."""
    return " ".join(normalize("NFKC", text).casefold().split())


@dataclass(frozen=True, eq=False)
class Notation:
    """What a whole table tells about how its numbers are written. All its columns share this."""

    columns: Sequence[tuple[str, Sequence[str]]] = ()
    """The name and the levels of every column as they were read, or examples of very many."""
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
    """One column of a table. Row i holds `levels[codes[i]]`, and starts on line `lines[i]`.

    Levels are trimmed, and only an empty one is missing. Two levels may be equal, and a level may
    be unused. Columns compare by identity.
    """

    name: str
    levels: Sequence[str]
    codes: Ints
    file: str
    lines: Ints
    notation: Notation = Notation()
    decimal_mark: str | None = None
    """The decimal mark, which is known only if the cells were numbers in a data frame or dict."""
    holds_collections: bool = False
    """Whether its cells were lists or the like in a data frame. Those are never taken for ids."""

    def __getitem__(self, row: int) -> str:
        return self.levels[int(self.codes[row])]

    def texts(self, rows: Ints) -> list[str]:
        """Return the cells of these rows."""
        return take(self.levels, self.codes[rows])

    @cached_property
    def missing(self) -> Bools:
        """Whether each row's cell is blank."""
        return blank_levels(self.levels)[self.codes]

    def rows(self, kept: Bools | Ints) -> "Column":
        """Return a column of only the `kept` rows, with only the levels that they use."""
        codes = self.codes[kept]
        used = present(codes)
        renumbered = np.zeros(len(self.levels), dtype=np.int32)
        renumbered[used] = range(len(used))
        levels = take(self.levels, np.array(used, dtype=int))
        return replace(self, levels=levels, codes=renumbered[codes], lines=self.lines[kept])

    def only(self, kept: Bools) -> "Column":
        """Return a column of the same length, in which the rows that are not `kept` are blank."""
        if kept.all() and len(present(self.codes)) == len(self.levels):
            return self
        own = self.rows(kept)
        codes = np.full(len(self.codes), len(own.levels), dtype=np.int32)
        codes[kept] = own.codes
        return replace(self, levels=[*own.levels, ""], codes=codes)

    def error(self, rows: Bools, message: str, *advice: str | Option) -> InputError:
        """Return an error at the first of these rows. `{}` in the message stands for its cell."""
        row = int(rows.argmax())
        text = f"column {self.name}: " + message.replace("{}", repr(self[row][:60]), 1)
        return CsvError(Advice(text, *advice), Place(self.file, int(self.lines[row])))


def shared_mark(parts: Sequence[Column]) -> str | None:
    """Return the `decimal_mark` of a column made of these parts: None if any part was text."""
    return "." if all(part.decimal_mark or part.missing.all() for part in parts) else None


@dataclass(frozen=True)
class Table:
    """Columns of equal length, with the name of their `file` and the line of each row."""

    file: str
    columns: list[Column]
    lines: Ints
    notes: tuple[str, ...] = ()
    """Notes for the user on anything that the reader had to interpret."""
    index: Column | None = None
    """The row labels of a data frame, with all the levels of its index joined."""
    index_levels: tuple[Column, ...] = ()
    """The levels of that index, unless it only numbers the rows. Named ones are `columns` too."""

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def rows(self, kept: Bools) -> "Table":
        """Return a table of only the `kept` rows, without the index."""
        columns = [column.rows(kept) for column in self.columns]
        return Table(self.file, columns, self.lines[kept], self.notes)

    def get(self, name: str) -> Column | None:
        """Return the column of this name, or None. An exact match beats a normalized one."""
        exact = [column for column in self.columns if column.name == name]
        found = exact or [
            column for column in self.columns if normalized(column.name) == normalized(name)
        ]
        if len(found) > 1:
            raise CsvError(f"two columns are called {name!r}. Rename one.", Place(self.file))
        return found[0] if found else None

    def column(self, name: str) -> Column:
        """Return the column of this name, or raise an error that suggests a similar name."""
        if (found := self.get(name)) is None:
            message = f"there is no column {name!r}. {suggest(name, self.names)}"
            raise CsvError(message, Place(self.file))
        return found
