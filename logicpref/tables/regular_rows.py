"""Splits the rows of a large CSV file with array operations, if they are regular.

The rows are regular if none reaches past the header, and every quote is where RFC 4180 puts it.
Then a separator or a line break ends a cell exactly if an even number of quotes come before it. The
result is what `dialect.rows_of` would give. This module decides nothing about any other file: it
returns None, and `reader.py` goes through that file row by row.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from logicpref.base.arrays import Bools, Ints
from logicpref.tables.dialect import Row, rows_of
from logicpref.tables.levels import MANY_LEVELS, PADDING, FileLevels, Spans
from logicpref.tables.table import cell_texts

_QUOTE, _SPACE, _RETURN, _NEWLINE = b'" \r\n'
_BLOCK = 2**19  # bytes that are searched at a time, which then stay in the cache
_MOST_TAIL = 100  # blank cells that end a row; each takes a pass over all the rows
_MOST_SPACES = 100  # before a cell; each takes a pass, and no aligned column is padded with more


class RegularRows:
    """The rows that are not empty, in a text whose quotes are regular.

    Attributes:
        lines: The line on which each row starts.
    """

    def __init__(self, data: bytes, quotes: Ints, separator: str, first_line: int) -> None:
        self._data, self._quotes, self._separator = data, quotes, separator
        self._bytes = np.frombuffer(data, np.uint8)
        breaks = _positions(data, _NEWLINE)
        ending = np.flatnonzero(_is_outside(quotes, breaks))
        self._starts, self._ends = breaks[ending[:-1]] + 1, breaks[ending[1:]]
        self.lines, self._last_lines = ending[:-1] + first_line, ending[1:] + first_line - 1
        self._ends -= self._bytes[self._ends - 1] == _RETURN
        is_filled = self._is_filled()
        self._starts, self._ends = self._starts[is_filled], self._ends[is_filled]
        self.lines, self._last_lines = self.lines[is_filled], self._last_lines[is_filled]

    def suspects(self, is_short: Bools) -> Iterator[Row]:
        """Yield the rows in which a quote may have swallowed something."""
        first, last = (np.searchsorted(self._quotes, at) for at in (self._starts, self._ends))
        is_suspect = (self._last_lines > self.lines) | (is_short & (first < last))
        for row in np.flatnonzero(is_suspect).tolist():
            yield self.lines.item(row), self._last_lines.item(row), self._cells(row)

    def columns(self, width: int) -> tuple[list[tuple[Sequence[str], Ints]], Ints] | None:
        """Return the levels and codes of the first `width` columns, and the length of each row.

        A short row is filled up with blanks. The result is None if a row has a cell past those.
        """
        separators = _positions(self._data, ord(self._separator))
        if len(self._quotes):
            separators = separators[_is_outside(self._quotes, separators)]
        first = np.searchsorted(separators, self._starts)
        lengths = np.searchsorted(separators, self._ends) - first + 1
        if not len(lengths) or lengths.max() > width + _MOST_TAIL:
            return None
        separators = np.append(separators, np.int32(len(self._data)))
        columns, ends = [], self._starts - 1
        for at in range(max(width, int(lengths.max()))):
            starts = np.minimum(ends + 1, self._ends)
            ends = np.minimum(separators.take(first + at, mode="clip"), self._ends)
            padded = np.flatnonzero(self._bytes[starts] == _SPACE)
            for _ in range(_MOST_SPACES):
                starts[padded] += 1
                padded = padded[self._bytes[starts[padded]] == _SPACE]
            is_quoted = self._bytes[starts] == _QUOTE
            cells = Spans(self._data, starts + is_quoted, ends - is_quoted)
            if len(padded) or (at >= width and (cells.starts != cells.ends).any()):
                return None
            if at < width:
                columns.append(_coded(cells))
        return columns, lengths

    def _is_filled(self) -> Bools:
        """Return whether each row has a cell that is not blank. Its start nearly always shows."""
        visible = bytes(set(range(ord("!"), ord("~") + 1)) - {_QUOTE, ord(self._separator)})
        is_visible = np.isin(np.arange(256), list(visible))
        is_filled = (
            is_visible[self._bytes[self._starts]] | is_visible[self._bytes[self._starts + 1]]
        )
        is_filled &= self._ends > self._starts
        find = re.compile(b"[%s]" % re.escape(visible)).search
        doubtful = np.flatnonzero(~is_filled & (self._ends > self._starts))
        rows = zip(
            doubtful.tolist(), self._starts[doubtful].tolist(), self._ends[doubtful].tolist()
        )
        is_filled[doubtful] = [
            bool(find(self._data, start, end) or self._cells(row)) for row, start, end in rows
        ]
        return is_filled

    def _cells(self, row: int) -> list[str]:
        text = self._data[self._starts[row] : self._ends[row]].decode()
        return next((cells for _, _, cells in rows_of(text, self._separator, "")), [])


def regular_rows(body: memoryview, separator: str, first_line: int) -> RegularRows | None:
    """Find the rows in the UTF-8 under a header. Return None if a quote or a line's end is odd."""
    data = b"".join([b"\n", body, b"\n", PADDING])
    quotes, text = _positions(data, _QUOTE), np.frombuffer(data, np.uint8)
    if data.index(0) < len(data) - len(PADDING):
        return None
    if (text[_positions(data, _RETURN) + 1] != _NEWLINE).any():
        return None
    if not np.isin(text[quotes - 1], [_QUOTE, _SPACE, _NEWLINE, ord(separator)]).any():
        quotes = quotes[:0]  # none can open a cell, so they are inch marks, as in 27"
    # A doubled quote within a cell counts as one that closes, and one that opens again.
    borders = [_QUOTE, _RETURN, _NEWLINE, ord(separator)]
    neighbours = np.append(text[quotes[::2] - 1], text[quotes[1::2] + 1])
    if len(quotes) % 2 or not np.isin(neighbours, borders).all():
        return None
    return RegularRows(data, quotes, separator, first_line)


def _positions(data: bytes, byte: int) -> Ints:
    """Return where this byte is. The limit on a file's size keeps positions within 32 bits."""
    text = np.frombuffer(data, np.uint8)
    blocks = range(0, len(text), _BLOCK)
    found = [np.flatnonzero(text[at : at + _BLOCK] == byte).astype(np.int32) + at for at in blocks]
    return np.concatenate(found)


def _is_outside(quotes: Ints, positions: Ints) -> Bools:
    """Return whether an even number of quotes come before each position."""
    return np.asarray(np.searchsorted(quotes, positions) & 1 == 0)


def _coded(cells: Spans) -> tuple[Sequence[str], Ints]:
    firsts, codes = cells.numbered()
    levels = FileLevels(_decoded, Spans(cells.data, cells.starts[firsts], cells.ends[firsts]))
    return levels if len(levels) >= MANY_LEVELS else list(levels), codes


def _decoded(cells: bytes) -> list[str]:
    return cell_texts(cells.decode().replace('""', '"'))
