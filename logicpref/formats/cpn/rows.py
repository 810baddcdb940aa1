"""Reads the rows of an `allow` statement.

The parser takes each run of plain rows as one token, since a table may have 100,000 of them. Here
regular expressions split such a run, and each distinct cell is looked up once. Only if that fails
is the run split into words with positions, so that the error can point at one.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from lark import Token

from logicpref.base.masks import full
from logicpref.base.names import canonical
from logicpref.base.phrases import count, listing
from logicpref.formats.cpn.declarations import distinct, values_named
from logicpref.formats.cpn.syntax import Row, Word, WordError
from logicpref.model.domain.variable import Variable

_NAME = re.compile(r'"[^"]*+"|[^\s(){},*]++')
_CELL_OR_END = re.compile(rf'{_NAME.pattern}|[*)]|\{{(?:"[^"]*+"|[^}}])*+\}}')


def columns_of(rows: Sequence[Row | Word], variables: Sequence[Variable]) -> list[list[int]]:
    """Return, for each variable, the set of values in each of its cells."""
    columns: list[list[int]] = [[] for _ in variables]
    for part in rows:
        plain = None if isinstance(part, Row) else _plain_columns(part, variables)
        for column, cells in zip(columns, plain or zip(*_coded(part, variables))):
            column += cells
    return columns


def rows_in(part: Row | Word) -> Iterator[Row]:
    """Yield a row itself, or the rows of a plain run, with the position of each word."""
    if isinstance(part, Row):
        yield part
        return
    start = part.start_pos or 0
    cells: list[list[Word]] = []
    for cell in _CELL_OR_END.finditer(part):
        if cell[0] == ")":
            yield Row(cells, _word(cell, start))
            cells = []
        else:
            cells.append([_word(name, start) for name in _NAME.finditer(part, *cell.span())])


def _word(found: re.Match[str], start: int) -> Word:
    kind = "QUOTED" if found[0][0] == '"' else "BARE"
    text = canonical(found[0].strip('"'))
    return Token(kind, text, start + found.start(), end_pos=start + found.end())


def _plain_columns(run: str, variables: Sequence[Variable]) -> list[list[int]] | None:
    """Return the columns of a plain run, or None if it has a mistake."""
    texts, step = _CELL_OR_END.findall(run), len(variables) + 1
    if len(texts) != step * texts.count(")") or set(texts[step - 1 :: step]) != {")"}:
        return None
    with suppress(WordError):
        columns = []
        for at, variable in enumerate(variables):
            column = texts[at::step]
            sets = {
                text: _values(variable, [_word(name, 0) for name in _NAME.finditer(text)])
                for text in set(column)
            }
            columns.append(list(map(sets.__getitem__, column)))
        return columns
    return None


def _coded(part: Row | Word, variables: Sequence[Variable]) -> Iterator[list[int]]:
    for cells, end in rows_in(part):
        if len(cells) != len(variables):
            names = listing(variable.name for variable in variables)
            message = f"this row has {count(len(cells), 'cell')}, but the table has "
            raise WordError(f"{message}{count(len(variables), 'variable')}: {names}.", end)
        yield list(map(_values, variables, cells))


def _values(variable: Variable, words: list[Word]) -> int:
    distinct(words)
    return values_named(variable, words) or full(len(variable.values))
