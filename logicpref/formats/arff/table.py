"""Reads an ARFF file's header, and its dense or sparse rows."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from types import MappingProxyType
from typing import Literal, NamedTuple, cast

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Floats
from logicpref.base.errors import ArffError
from logicpref.base.names import canonical
from logicpref.base.phrases import count, suggest
from logicpref.base.problems import Place
from logicpref.formats.arff.dates import ISO_8601, python_format, seconds_at
from logicpref.formats.arff.tokens import Quoted, is_bare_word, spans_of, words_of
from logicpref.formats.cpn.source import LINE_BREAK
from logicpref.model.parts.cases import LARGEST_FEATURE

_NUMERIC = ("numeric", "real", "integer")
_NUMBER = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?[dDfF]?")


class Attribute(NamedTuple):
    """A declared column.

    `codes` numbers the values of a nominal attribute. The kind `other` stands for cells that are
    not read: free text, nested rows, or dates in an unsupported format.
    """

    name: str
    kind: Literal["number", "nominal", "date", "other"]
    codes: Mapping[str, int] = MappingProxyType({})
    date_format: str = ""

    def cell(self, word: str) -> float:
        """Return a number, a value's code or a date's seconds, or NaN for a missing value.

        Raise `ValueError` if the word does not suit the attribute.
        """
        if self.kind == "other" or (word == "?" and not isinstance(word, Quoted)):
            return math.nan
        if self.kind == "nominal":
            if word not in self.codes:
                hint = suggest(word, self.codes)
                raise ValueError(f"the attribute {self.name} does not list {word[:60]!r}. {hint}")
            return self.codes[word]
        if self.kind == "date":
            with suppress(ValueError):
                return seconds_at(word, self.date_format)
            raise ValueError(f"{word[:60]!r} is not a date in the format of {self.name}.")
        if word == "NaN":
            return math.nan
        if (
            not _NUMBER.fullmatch(word)
            or abs(amount := float(word.rstrip("dDfF"))) > LARGEST_FEATURE
        ):
            raise ValueError(
                f"{self.name} needs a number within the limit of {LARGEST_FEATURE:g}, "
                f"not {word[:60]!r}."
            )
        return amount


class ArffTable(NamedTuple):
    """`cells` has a column for each attribute. `weights` has the weight of each row."""

    relation: str
    attributes: list[Attribute]
    cells: Floats
    weights: Floats


class _WordError(Exception):
    """Something is wrong with the word at this position of its line."""

    def __init__(self, message: str, at: int) -> None:
        self.message, self.at = message, at


class ArffReader:
    """Parses the text of one ARFF file, and keeps track of the line for error messages."""

    def __init__(self, text: str, file: str) -> None:
        self._file = file
        self._lines = LINE_BREAK.split(text)
        self._number = 0

    def read(self) -> ArffTable:
        """Return the file's attributes and rows."""
        try:
            lines = self._lines_with_words()
            relation, attributes = _header(lines)
            rows_left = sum(
                line.strip()[:1] not in ("", "%") for line in self._lines[self._number :]
            )
            limits.DATA_CELLS.check(rows_left * len(attributes), "this file", Place(self._file))
            cells, weights, rows = np.zeros((rows_left, len(attributes))), np.ones(rows_left), 0
            for rows, words in enumerate(lines, 1):
                weights[rows - 1] = _read_row(words, attributes, cells[rows - 1])
        except _WordError as error:
            raise ArffError(error.message, self._place_of(error.at)) from None
        return ArffTable(relation, attributes, cells[:rows], weights[:rows])

    def _lines_with_words(self) -> Iterator[list[str]]:
        for number, line in enumerate(self._lines, 1):
            self._number = number
            try:
                words = words_of(line)
            except ArffError as error:
                (problem,) = error.problems
                place = Place(
                    self._file, self._number, cast(Place, problem.place).column, text=line
                )
                raise ArffError(problem.message, place) from None
            if words:
                yield words

    def _place_of(self, at: int) -> Place:
        """Return the place of word number `at` of the current line, or else of the line's end."""
        line = self._lines[self._number - 1]
        _, start, stop = next(islice(spans_of(line), at, None), ("", len(line), len(line) + 1))
        return Place(self._file, self._number, start + 1, stop - start, line)


def _header(lines: Iterator[list[str]]) -> tuple[str, list[Attribute]]:
    """Consume the lines up to `@data`, and return the relation's name and the attributes."""
    first = next(lines, [""])
    if not is_bare_word(first[0], "@relation"):
        raise _WordError("an ARFF file starts with @relation and a name.", 0)
    attributes: dict[str, Attribute] = {}
    depth = 0  # of relational attributes, whose own attributes are passed over
    for words in lines:
        if is_bare_word(words[0], "@data") and attributes and not depth:
            if len(words) > 1:
                raise _WordError("the rows start on the line after @data.", 1)
            return " ".join(first[1:]), list(attributes.values())
        if is_bare_word(words[0], "@end") and depth:
            depth -= 1
            continue
        attribute = _attribute(words)
        if not depth and attributes.setdefault(attribute.name, attribute) is not attribute:
            raise _WordError("this attribute is declared twice.", 1)
        depth += is_bare_word(words[2], "relational")
    raise _WordError(f"the file ends before {'@end' if depth else '@data'}.", 0)


def _attribute(words: list[str]) -> Attribute:
    if not is_bare_word(words[0], "@attribute"):
        raise _WordError("expected @attribute, or after the last of those, @data.", 0)
    if len(words) < 3:
        raise _WordError("an attribute has a name and a type.", len(words))
    name, kind = canonical(str(words[1])), words[2].lower()
    if is_bare_word(words[2], "{"):
        return Attribute(name, "nominal", _listed(words))
    if kind == "date" and len(words) <= 4:
        pattern = python_format(words[3] if words[3:] else ISO_8601)
        return (
            Attribute(name, "other")
            if pattern is None
            else Attribute(name, "date", date_format=pattern)
        )
    # Some files give a number's range after its type, which Weka passes over.
    if kind in _NUMERIC and (len(words) == 3 or words[3].startswith(("[", "("))):
        return Attribute(name, "number")
    if kind in ("string", "relational") and len(words) == 3:
        return Attribute(name, "other")
    hint = "A name or a format with a space in it needs quotes."
    raise _WordError(
        f"the type is numeric, real, integer, string, date, relational or a {{list}}. {hint}", 2
    )


def _listed(words: list[str]) -> dict[str, int]:
    if not is_bare_word(words[-1], "}"):
        raise _WordError("this list is not closed on its line.", 2)
    codes: dict[str, int] = {}
    for at, word in enumerate(words[3:-1], 3):
        if word in codes:
            raise _WordError("this value is listed twice. One with a space in it needs quotes.", at)
        codes[str(word)] = len(codes)
    return codes


def _read_row(words: list[str], attributes: list[Attribute], cells: Floats) -> float:
    """Fill in the cells, which start as 0 for the sake of sparse rows, and return the weight."""
    weight = 1.0
    if len(words) > 3 and is_bare_word(words[-3], "{") and is_bare_word(words[-1], "}"):
        words, weight = words[:-3], _weight(words[-2], len(words) - 2)
    columns = _sparse_columns(words, len(attributes)) if is_bare_word(words[0], "{") else None
    if columns is None and len(words) != len(attributes):
        message = (
            f"this row has {count(len(words), 'value')}, and needs one value for each of "
            f"{len(attributes):,} attributes."
        )
        raise _WordError(message, min(len(words), len(attributes)))
    positions = range(len(words)) if columns is None else range(2, len(words), 2)
    for column, at in zip(positions if columns is None else columns, positions):
        try:
            cells[column] = attributes[column].cell(words[at])
        except ValueError as error:
            raise _WordError(str(error), at) from None
    return weight


def _weight(word: str, at: int) -> float:
    weight = float(word.rstrip("dDfF")) if _NUMBER.fullmatch(word) else math.nan
    if not 0 <= weight <= limits.LARGEST_WEIGHT:
        message = (
            "a row's weight says how many times the row counts. It must be a number from 0 to "
            f"{limits.LARGEST_WEIGHT:g}, not {word[:60]!r}."
        )
        raise _WordError(message, at)
    return weight


def _sparse_columns(words: list[str], width: int) -> list[int]:
    if len(words) % 2 or not is_bare_word(words[-1], "}"):
        raise _WordError("a sparse row is {position value, position value, ...}.", len(words) - 1)
    columns: dict[int, None] = {}
    for at in range(1, len(words) - 1, 2):
        if not re.fullmatch("[0-9]{1,9}", words[at]) or int(words[at]) >= width:
            raise _WordError(f"a position is a whole number from 0 to {width - 1}.", at)
        if int(words[at]) in columns:
            raise _WordError("this position is given twice.", at)
        columns[int(words[at])] = None
    return list(columns)
