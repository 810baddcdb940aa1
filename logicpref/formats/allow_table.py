"""Writes a spreadsheet of allowed combinations as a `.cpn` file with one `allow` statement.

Each column is a variable. It is declared by `default var`, so that the file loads alone, beside
other such files, or beside a model that declares the variable itself.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.errors import CsvError, InputError
from logicpref.base.files import PathLike, extension, write_atomically
from logicpref.base.phrases import Option
from logicpref.base.problems import Place
from logicpref.formats.io import NOT_CPN_EXTENSIONS, SPREADSHEET_EXTENSIONS, loads
from logicpref.model.cpnet.spelling import braced
from logicpref.model.domain.numbers import readings_with_unit, text_of
from logicpref.model.domain.quoting import quote
from logicpref.model.domain.units import converted
from logicpref.model.domain.variable import LABEL_VALUES
from logicpref.model.model import Model
from logicpref.tables.cells import TRUTH, normalized_id
from logicpref.tables.column_types import column_type
from logicpref.tables.decimals import is_number, numbers
from logicpref.tables.reader import read_table
from logicpref.tables.table import Column, DecimalName, Table

_SET = re.compile(r"\{(.*)\}", re.DOTALL)
_FLAGS = {"yes", "no", "true", "false"}  # y, n, 0 and 1 may well be names of their own


class _Coded(NamedTuple):
    """A column's variable with its `values`, and each row's cell, all spelled for a file."""

    name: str
    values: list[str]
    cells: list[str]
    notes: list[str]


def write_allow_table(
    source: PathLike,
    target: PathLike,
    sheet: str | None = None,
    decimal: DecimalName | None = None,
    ignore: Sequence[str] = (),
) -> Model:
    """Write the file, and return its model with the reader's notes. `ignore` names columns."""
    if extension(source) in set(NOT_CPN_EXTENSIONS).difference(SPREADSHEET_EXTENSIONS) | {".cpn"}:
        message = "allowed combinations are read from a .csv or .tsv file, or a workbook."
        raise InputError(message, Place(str(source)))
    if extension(target) in NOT_CPN_EXTENSIONS:
        raise InputError("allowed combinations are written as .cpn.", Place(str(target)))
    # Combinations are never summed up, and `average` may well be a value.
    table = read_table(source, sheet=sheet, decimal=decimal, may_have_footer=False)
    # A column that has only * says nothing, and gives its variable no values to declare.
    columns = [each for each in map(_coded, _columns(table, ignore)) if each.values]
    if not columns:
        raise CsvError("this table names no values.", Place(table.file), "no-data")
    rows = dict.fromkeys(map(", ".join, zip(*(each.cells for each in columns))))
    statement = f"allow ({', '.join(each.name for each in columns)}):\n"
    statement += ",\n".join(f"  ({row})" for row in rows)
    limits.TABLE_LENGTH.check(len(statement), "as text, this table", Place(table.file))
    declarations = (f"default var {each.name}: {', '.join(each.values)}" for each in columns)
    text = "\n".join([*declarations, "", statement, ""])
    model = loads(text)
    write_atomically(target, text)
    return replace(model, notes=(*table.notes, *(note for each in columns for note in each.notes)))


def _columns(table: Table, ignore: Sequence[str]) -> list[Column]:
    """Return the columns to use. Each must have a name of its own, and no blank cell."""
    ignored = list(map(table.column, ignore))
    columns = [c for c in table.columns if c not in ignored and (c.name or not c.missing.all())]
    for column in columns:
        if not column.name:
            message = "a column has no name. Write its variable's name above it, or remove it."
            raise CsvError(message, Place(table.file))
        table.get(column.name)  # which refuses a name that two columns have
        if column.missing.any():
            raise column.error(
                column.missing,
                "a cell is blank. Each row is one combination, so write a value, or * for any. To "
                "leave the column out, use ",
                Option("ignore", column.name),
                ".",
            )
    return columns


def _coded(column: Column) -> _Coded:
    """Cells that differ only in letter case or spacing are one value, as in every table."""
    words = {at: _words(column, at) for at in dict.fromkeys(column.codes.tolist())}
    plain, notes = _as_numbers(column, words)
    words = {at: [plain.get(word, word) for word in own] for at, own in words.items()}
    spelling: dict[str, str] = {}
    for word in (word for own in words.values() for word in own):
        spelling.setdefault(normalized_id(word), quote(word))
    limits.VALUES.check(len(spelling), f"the column {column.name}", Place(column.file))
    values = list(spelling.values())
    if spelling and spelling.keys() <= _FLAGS:
        spelling = {key: LABEL_VALUES[TRUTH[key]] for key in spelling}
        values = list(LABEL_VALUES)
    cells = {}
    for at, own in words.items():
        distinct = list(dict.fromkeys(spelling[normalized_id(word)] for word in own))
        cells[at] = braced(distinct) if len(distinct) > 1 else next(iter(distinct), "*")
    return _Coded(quote(column.name), values, [cells[at] for at in column.codes.tolist()], notes)


def _as_numbers(column: Column, words: dict[int, list[str]]) -> tuple[dict[str, str], list[str]]:
    """In a column of numbers, respell those that a `.cpn` file would not read as the table does.

    Equal amounts with a unit get one spelling, while codes such as `1.1` and `1.10` stay apart.
    `words` has the values in each level. Return the new spellings, and any notes.
    """
    line_of = dict(zip(column.codes[::-1].tolist(), column.lines[::-1].tolist()))
    lines = {word: line_of[at] for at, own in reversed(words.items()) for word in own}
    each_once = replace(
        column, levels=list(lines), codes=np.arange(len(lines)), lines=np.array([*lines.values()])
    )
    if not (lines and all(map(is_number, lines)) and column_type(each_once).is_numeric):
        return {}, []
    found, plain = numbers(each_once), {}
    for word, number in zip(lines, found.of_levels):
        ways, unit = readings_with_unit(word)
        common = found.read_in.unit
        for mark, own in ways.items():
            if number == (converted(own, unit, common) if unit and common else own):
                if "," in word or (mark == "," and "." in word):
                    plain[word] = f"{text_of(own)} {unit or ''}".rstrip()
                break
    amounts = dict(zip(lines, found.of_levels))
    first: dict[object, str] = {}
    for word in (word for own in words.values() for word in own if readings_with_unit(word)[1]):
        plain[word] = first.setdefault(amounts[word], plain.get(word, word))
    return plain, found.notes


def _words(column: Column, level: int) -> list[str]:
    """Return the values in a cell: one, those of a set such as `{a, b}`, or none for `*`."""
    cell = column.levels[level]
    if not (found := _SET.fullmatch(cell)):
        return [] if cell == "*" else [cell]
    words = [word.strip() for word in found[1].split(",")]
    if "" in words or "*" in words:
        raise column.error(column.codes == level, "{} is not a set of values such as {a, b}.")
    return words
