"""Finds the rows of a CSV file that a parser accepts, but whose cells land in the wrong columns.

One cause is a separator in a cell without quotes, as in the price 1,299. It gives its row a cell
too many, and shifts the rest. The other is a stray quote, which makes one cell of everything up to
the next quote, often rows later. Both can also be valid CSV, so the checks are heuristic: they
compare a suspect row with the header and with a sample of the other rows.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice, pairwise, zip_longest

import numpy as np

from logicpref.base.arrays import Ints
from logicpref.base.errors import CsvError
from logicpref.base.problems import Place
from logicpref.tables.columns import is_named_like_id
from logicpref.tables.dialect import Dialect, Row, holds_number, is_missing, number_columns
from logicpref.tables.table import normalized

_LINE_BREAK = re.compile(r"\r\n?|\n")
_THOUSANDS = re.compile(r"[^\d.]{0,4}[1-9][0-9]{0,2}")  # the part before the comma of $1,299.50
_HUNDREDS = re.compile(r"[0-9]{3}(?![0-9])")  # the start of the part after it
_NAMES_OF_LABELS = {"title", "item", "product", "model", "label", "article"}


class QuoteCheck:
    """Tells a cell that holds several lines of text from one that has swallowed rows.

    A swallowed line has a cell for each column, with numbers where the other rows have numbers, and
    words where they have words.
    """

    def __init__(self, dialect: Dialect, file: str) -> None:
        self._dialect, self._file = dialect, file

    def require_sound_row(self, row: Row, width: int) -> None:
        """Check a row if it has several lines, or fewer cells than `width`."""
        start, end, cells = row
        if end > start:
            self.require_no_swallowed_rows(row)
        if len(cells) < width:
            self._require_no_swallowed_cells(row)

    def require_no_swallowed_rows(self, row: Row) -> None:
        """Refuse a row of several lines if those lines look like rows of their own."""
        start, end, cells = row
        lines: list[list[str]] = [[]]
        for cell in cells:
            first, *later = _LINE_BREAK.split(cell)
            lines[-1] += first.split(self._dialect.separator) if later else [first]
            lines += [line.split(self._dialect.separator) for line in later]
            if later:
                lines[-1][-1] += '"'  # the parser dropped the quote that closed this cell
        likeness = list(map(self._likeness_to_a_row, lines))
        # The first or the last line alone can look like a row by chance, as it has the row's real
        # cells. Then another must do so too, if only by half, as where a price is "on request".
        second, best = sorted([0, *likeness])[-2:]
        if (best == 1 and second >= 1 / 2) or 1 in likeness[1:-1]:
            if_meant = " If all that is one cell, remove its line breaks."
            raise self._error(start, f"swallows the rows up to line {end}", if_meant)

    def _require_no_swallowed_cells(self, row: Row) -> None:
        """Refuse a short row that would be whole if a cell with a quote inside were split."""
        start, _, cells = row
        separator = self._dialect.separator
        parts = [part for c in cells for part in (c.split(separator) if '"' in c else [c])]
        if len(parts) > len(cells) and self._likeness_to_a_row(parts) == 1:
            raise self._error(start, "swallows the next cell")

    def require_no_stolen_quote(self, text: str) -> None:
        """Refuse a quote that is closed by the opening quote of a later cell.

        In `"Dell 24,"big, heavy",100` the row may keep its length, so only the text as written
        shows the fault: a quoted cell ends in a separator, and goes on after its closing quote.
        """
        separator = re.escape(self._dialect.separator)
        ends, inside = rf"{separator}\r\n", '(?:[^"]++|"")*+'
        # This quick search rules out nearly every file, but cannot tell which quotes open a cell.
        if not re.search(rf'"(?<![^{ends} ]"){inside}(?<=[{ends} ])"[^"{ends}]', text):
            return
        rest_of_cell = re.compile(rf'(?! *[{ends}]){inside}" *(?![^{ends}])')
        line, counted = 1, 0
        for cell in re.finditer(rf'(?<![^{ends}]) *+"({inside})"[^{ends}]*+', text):
            ends_in_separator = cell[1].rstrip(" ").endswith((self._dialect.separator, "\n", "\r"))
            if ends_in_separator and rest_of_cell.match(text, cell.end(1) + 1):
                line += len(_LINE_BREAK.findall(text, counted, cell.start()))
                counted = cell.start()
                if line >= self._dialect.header[0]:  # titles are not read
                    raise self._error(line, "is closed by the quote that opens a later cell")

    def _error(self, line: int, effect: str, more: str = "") -> CsvError:
        advice = 'Close it where its cell ends, or remove it. Within quotes, write a quote as "".'
        message = f"a quote that opens here {effect}. {advice}{more}"
        return CsvError(message, Place(self._file, line))

    @cached_property
    def _lengths(self) -> set[int]:
        """The numbers of cells that a row may have: the header's, and the commonest one."""
        commonest = Counter(map(len, self._dialect.sample)).most_common(1)
        return {len(self._dialect.header[2]), *(length for length, _ in commonest if length > 1)}

    @cached_property
    def _sound_rows(self) -> list[list[str]]:
        """The sample without its suspect rows: those of several lines and of an unusual length."""
        length = len(self._dialect.header[2])
        return [
            cells
            for cells in self._dialect.sample
            if len(cells) == length or not _LINE_BREAK.search("".join(cells))
        ]

    @cached_property
    def _numeric(self) -> list[int]:
        """The positions of the columns of numbers."""
        return number_columns(self._sound_rows, min(self._lengths))

    @cached_property
    def _textual(self) -> list[int]:
        """The positions of the columns that have words, and never a number."""
        columns = islice(zip_longest(*self._sound_rows, fillvalue=""), min(self._lengths))
        return [
            at for at, own in enumerate(columns) if any(own) and not any(map(holds_number, own))
        ]

    @cached_property
    def _is_spaced(self) -> bool:
        """Whether the file itself puts a space after its separators."""
        spaced = self._dialect.separator + " "
        return any(spaced in line.partition('"')[0] for line in self._dialect.sample_lines)

    def _likeness_to_a_row(self, cells: Sequence[str]) -> float:
        """Return the share of the columns of numbers that these cells suit, or 0 if no row."""
        if len(cells) not in self._lengths:
            return 0
        # A list such as 10,20,30,40 has numbers where the rows have words. The cell that closes
        # the quote is left out, as it may well be a size in inches.
        words = [cells[at] for at in self._textual if not cells[at].endswith('"')]
        if words and all(map(holds_number, words)):
            return 0
        own = [cells[at].strip('"') for at in self._numeric]
        # Prose has a space after each comma, so such a line must have every number to count.
        if any(spaces := [cell.startswith(" ") for cell in cells[1:]]):
            is_prose = all(spaces) and not self._is_spaced
            return bool(own) and not is_prose and all(map(holds_number, own))
        return sum(is_missing(cell) or holds_number(cell) for cell in own) / len(own) if own else 1


def is_under_short_header(header: Sequence[str], lengths: Ints, widths: Mapping[int, int]) -> bool:
    """Return whether every row has exactly one cell more than the header, and fills it.

    `lengths` has each row's number of cells. `widths` has the filled width of the rows that reach
    past the header's last name. A row whose last cell is blank also fits the header as it stands,
    so one such row is enough to rule out a short header.
    """
    filled = sum(width > len(header) for width in widths.values())
    return filled == len(lengths) and bool((lengths == len(header) + 1).all())


def could_be_row_names(first_cells: Sequence[str], names: Sequence[str], dialect: Dialect) -> bool:
    """Return whether it is plausible that the rows start with names that the header leaves out.

    The other explanation is that every row has a cell too many. It is the likelier one if the
    header already has a name for the first cells, or if every row seems to hold a number that a
    comma has split. R puts its row names in quotes, and a program that writes quotes would have
    quoted such a number too.
    """
    if "" in first_cells or len(set(first_cells)) < len(first_cells):
        return False
    if not names[0] or "id" in map(normalized, names):
        return False
    are_numbers = all(map(holds_number, first_cells))
    if not are_numbers and (is_named_like_id(names[0]) or normalized(names[0]) in _NAMES_OF_LABELS):
        return False
    if dialect.separator != "," or all(line.startswith('"') for line in dialect.sample_lines):
        return True
    counts_rows = first_cells[0] in ("0", "1") and all(map(str.isdigit, first_cells))
    if are_numbers and not counts_rows:  # they may be data, so a split 2,5 is doubt enough
        return not all(map(_has_split_number, dialect.sample))
    return not all(_has_split_thousands(cells[1:]) for cells in dialect.sample)


def require_no_overflow(
    rows: Mapping[int, Sequence[str]], named: int, total: int, dialect: Dialect, file: str
) -> None:
    """Refuse a row that an unquoted separator has pushed into a last column without a name.

    If every line of a file ends in a separator, such a row can have as many cells as the header.
    `rows` has, by line, the rows that fill the cell after the `named` columns; the table has
    `total` rows. If most rows fill that cell, it is a real column, unless each of them holds a
    split number. If few do, only a word after a column of numbers is safe, as it cannot have come
    from that column.
    """
    if 2 * len(rows) > total:
        is_split = dialect.separator == "," and all(map(_has_split_thousands, rows.values()))
        suspects = list(rows) if is_split else []
    else:
        ends_in_numbers = named - 1 in number_columns(dialect.sample, named)
        suspects = [
            line
            for line, cells in rows.items()
            if not ends_in_numbers or holds_number(cells[named]) or is_missing(cells[named])
        ]
    if suspects:
        raise CsvError(
            f"this row has a cell in column {named + 1}, but the header names only {named}. A cell "
            "with the separator in it needs quotes. If none has, give that column a name.",
            Place(file, suspects[0]),
        )


def _has_split_number(cells: Sequence[str]) -> bool:
    """Return whether two neighbouring cells, joined by a comma, make one number."""
    return any(holds_number(f"{left},{right}") for left, right in pairwise(cells))


def _has_split_thousands(cells: Sequence[str]) -> bool:
    """Return whether two neighbouring cells look like the halves of a number such as 1,299."""
    return any(
        _THOUSANDS.fullmatch(left) and _HUNDREDS.match(right) for left, right in pairwise(cells)
    )


def require_no_extra_cells(
    named: int, length: int, lengths: Ints, tails: Mapping[int, int], file: str, lines: Ints
) -> None:
    """Refuse the first row that has more cells than the header and the other rows allow.

    The header has `length` cells, of which number `named` is the last with a name. `lengths` has
    each row's number of cells, and `tails` the filled width of the rows that reach past that name.

    Blank cells past the header are harmless only if all the rows have as many. Blank cells that end
    the header are columns only if all the rows reach them. Short rows play no part.
    """
    reaching = lengths[lengths >= named]
    common = int(reaching.min()) if len(reaching) else named
    width = min(length, common)
    is_broken = lengths > max(length, common)
    is_broken[[row for row, filled in tails.items() if filled > width]] = True
    if is_broken.any():
        row = int(np.argmax(is_broken))
        cells, is_blank = int(lengths[row]), tails.get(row, 0) <= width
        others = f"other rows have {common}" if common > length else f"the header has {width}"
        message = f"this row has {cells} cells, but {others}."
        if cells == common:
            message = f"this row has a cell in column {tails[row]}, but the header has {width}."
        advice = " A cell with the separator in it needs quotes."
        if is_blank:
            advice += " If none has, remove the separator at the end."
        elif cells == common:
            advice += " If none has, give the header a name for each column."
        raise CsvError(message + advice, Place(file, int(lines[row])))
