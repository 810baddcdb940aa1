"""Reads a CSV file into columns, whatever its separator, title rows and empty rows."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, count, islice

import numpy as np

from logicpref import limits
from logicpref.errors import CsvError, InputError
from logicpref.formats.files import PathLike, read_text
from logicpref.model.names import canonical
from logicpref.model.tables.sheet import Column, Sheet, fold, is_frame, sheet_of
from logicpref.phrases import listing
from logicpref.problems import Place

_SEPARATORS = "\t;,|"
_END = "\ud800"  # no UTF-8 file can hold this
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_SAMPLE_ROWS = 200
_TITLE_ROWS = 10
_CHUNK_ROWS = 2_000


def read_table(source: PathLike, expected: Callable[[str], bool] = lambda _: False) -> Sheet:
    """A CSV file, or a data frame in its place."""
    return sheet_of(source) if is_frame(source) else read_sheet(source, expected)


def read_sheet(path: PathLike, expected: Callable[[str], bool] = lambda _: False) -> Sheet:
    """`expected` knows some folded names of the header, which tells it from a title as wide."""
    file, text = str(path), read_text(path)
    csv.field_size_limit(max(csv.field_size_limit(), len(text) + 1))
    separator, header_line, header = _layout(text, file, expected)

    def body() -> Iterator[tuple[int, list[str]]]:
        return ((line, row) for line, row in _rows(text, separator, file) if line > header_line)

    # Short rows are filled up, so a small file can hold very many cells.
    most_rows = text.count("\n") + text.count("\r")
    if most_rows * len(header) > limits.DATA_CELLS.most:
        limits.DATA_CELLS.check(sum(len(header) for _ in body()), "this file", Place(file))
    rows = body()
    numbering: list[dict[str, int]] = [defaultdict(count().__next__) for _ in header]
    chunks, lines = [], []
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        cells = zip(*(_fitted(row, len(header), file, line) for line, row in chunk))
        coded = [list(map(numbers.__getitem__, own)) for numbers, own in zip(numbering, cells)]
        chunks.append(np.array(coded, dtype=np.int32))
        lines += [line for line, _ in chunk]
    if not lines:
        raise CsvError(
            f"there are no rows under the header {listing(header)}.", Place(file, header_line)
        )
    numbers = np.array(lines)
    columns = [
        Column(name, [canonical(level).strip() for level in levels], codes, file, numbers)
        for name, levels, codes in zip(header, numbering, np.concatenate(chunks, axis=1))
    ]
    return Sheet(file, columns, numbers)


def _rows(text: str, separator: str, file: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, each with its line."""
    # The mark at the end is a row of its own, unless an open quote swallows it.
    lines = chain((line[0] for line in _LINE.finditer(text)), ["\n", _END])
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 1
    with suppress(csv.Error):
        for row in reader:
            if row and row[-1].endswith(_END):
                if row == [_END]:
                    return
                break
            if "".join(row).strip():
                yield start, row
            start = reader.line_num + 1
    raise CsvError("a quote that opens here is never closed.", Place(file, start))


def _width(row: Sequence[str]) -> int:
    return max(at for at, cell in enumerate(row, 1) if cell.strip())


def _layout(text: str, file: str, expected: Callable[[str], bool]) -> tuple[str, int, list[str]]:
    """The separator that gives most rows one width, and the first row to fill that width."""
    best: tuple[tuple[int, int], str, int, list[str]] | None = None
    for separator in _SEPARATORS:
        rows: list[tuple[int, list[str]]] = []
        with suppress(InputError):
            rows.extend(islice(_rows(text, separator, file), _SAMPLE_ROWS))
        widths = Counter(_width(row) for _, row in rows if _width(row) > 1)
        if widths:
            usual = max(widths, key=lambda width: (widths[width], width))
            # R and pandas leave the first column without a name.
            full = [r for r in rows if sum(bool(c.strip()) for c in ["x", *r[1][1:]]) >= usual]
            named = [r for r in full[:_TITLE_ROWS] if any(map(expected, map(fold, r[1])))]
            line, header = (named or full or [r for r in rows if _width(r[1]) > 1])[0]
            fitting = sum(len(row) == len(header) for at, row in rows if at >= line)
            if best is None or (fitting, usual) > best[0]:
                best = (fitting, usual), separator, line, header[: _width(header)]
    if best is None:
        message = "expected a header and rows, with commas, semicolons or tabs between the cells."
        raise CsvError(message, Place(file, 1))
    return best[1], best[2], [canonical(name).strip() for name in best[3]]


def _fitted(row: list[str], width: int, file: str, line: int) -> list[str]:
    if len(row) == width:
        return row
    if _width(row) > width:
        message = f"this row has {_width(row)} cells, but the header has {width}."
        raise CsvError(
            f"{message} A cell with the separator in it needs quotes.", Place(file, line)
        )
    return (row + [""] * width)[:width]
