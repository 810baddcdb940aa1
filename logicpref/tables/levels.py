"""The levels of a column that has very many, held as arrays and made into text only when needed.

A million Python strings take 60 MB and a good part of a second. A column of prices needs none of
them, since `shapes.py` reads its numbers from the bytes.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from logicpref.base.arrays import Bools, Ints

T = TypeVar("T")
Words = NDArray[np.uint64]

MANY_LEVELS = 5_000
"""With fewer levels than this, arrays would save only a few milliseconds."""

PADDING = bytes(8)
"""The end of the `data` of any `Spans`, so that a word can be loaded at any of its bytes."""

_LOW_BYTES = np.array([256**size - 1 for size in range(9)], dtype=np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, as in Fibonacci hashing
_LONGEST_IN_WORDS = 64  # bytes; for longer cells, a dict is as fast and takes less memory


class LazyList(Sequence[T]):
    """The sequence of `make(a[i], b[i], ...)` for some arrays. Only iteration makes every item."""

    def __init__(self, make: Callable[..., T], *arrays: NDArray[Any]) -> None:
        self._make, self.arrays = make, arrays

    def __len__(self) -> int:
        return len(self.arrays[0])

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return self._items[at]
        return self._make(*(array.item(at) for array in self.arrays))

    def __iter__(self) -> Iterator[T]:
        return iter(self._items)

    @cached_property
    def _items(self) -> list[T]:
        return self._made(slice(None))

    def _made(self, positions: Ints | slice) -> list[T]:
        return list(map(self._make, *(array[positions].tolist() for array in self.arrays)))


def take(items: Sequence[T], positions: Ints) -> list[T]:
    """Return the items at these positions, without making all those of a `LazyList` for a few."""
    if isinstance(items, LazyList):
        if 2 * len(positions) < len(items):
            return items._made(positions)
        items = items._items
    return list(map(items.__getitem__, positions.tolist()))


class NumberLevels(LazyList[str]):
    """The levels of a data frame's column of numbers. Its one array has NaN for the blank."""


class Spans:
    """Cells as they are written: cell i is `data[starts[i] : ends[i]]`, in UTF-8."""

    def __init__(self, data: bytes, starts: Ints, ends: Ints) -> None:
        self.data, self.starts, self.ends = data, starts, ends

    def words(self, longest: int) -> list[Words]:
        """Return the cells' first `longest` bytes, eight to an array, filled up with zeros."""
        last = len(self.data) - len(PADDING)
        word_at = np.ndarray(last + 1, "<u8", self.data, strides=1)
        lengths = self.ends - self.starts
        words = []
        for at in range(0, max(1, min(longest, int(lengths.max()))), 8):
            words.append(word_at[np.minimum(self.starts + at, last)])
            if lengths.min() < at + 8:
                words[-1] &= _LOW_BYTES.take(lengths - at, mode="clip")
        return words

    def numbered(self) -> tuple[Ints, Ints]:
        """Do as `numbered_words` does, for cells without a zero byte."""
        if (self.ends - self.starts).max() <= _LONGEST_IN_WORDS:
            return numbered_words(self.words(_LONGEST_IN_WORDS))
        return _numbered_keys(self.cells(slice(None)))

    def cells(self, positions: Ints | slice) -> Iterator[bytes]:
        bounds = zip(self.starts[positions].tolist(), self.ends[positions].tolist())
        return (self.data[start:end] for start, end in bounds)


class FileLevels(LazyList[str]):
    """The levels of a column of a file. `decode` makes them from cells that zero bytes separate."""

    def __init__(self, decode: Callable[[bytes], list[str]], spans: Spans) -> None:
        super().__init__(self._one, spans.starts, spans.ends)
        self._decode, self.spans = decode, spans

    def _one(self, start: int, end: int) -> str:
        return self._decode(self.spans.data[start:end])[0]

    def _made(self, positions: Ints | slice) -> list[str]:
        cells = list(self.spans.cells(positions))
        return self._decode(b"\0".join(cells)) if cells else []


def spans_of(levels: Sequence[str]) -> Spans:
    """Return the bytes of these levels. Those of a file may still have their padding."""
    if isinstance(levels, FileLevels):
        return levels.spans
    encoded = [level.encode(errors="surrogatepass") for level in levels]
    bounds = np.cumsum([0, *map(len, encoded)])
    return Spans(b"".join([*encoded, PADDING]), bounds[:-1], bounds[1:])


def blank_levels(levels: Sequence[str]) -> Bools:
    """Return whether each level is blank."""
    if isinstance(levels, NumberLevels):
        return np.asarray(np.isnan(levels.arrays[0]))
    if not isinstance(levels, FileLevels):
        return np.array([not level for level in levels], dtype=bool)
    spans = levels.spans
    edges = np.frombuffer(spans.data, np.uint8)[np.stack([spans.starts, spans.ends - 1])]
    is_visible = (edges > ord(" ")) & (edges <= ord("~"))
    doubtful = np.flatnonzero((spans.starts == spans.ends) | ~is_visible.any(axis=0))
    is_blank = np.zeros(len(levels), dtype=bool)
    is_blank[doubtful] = blank_levels(take(levels, doubtful))
    return is_blank


def numbered_words(words: Sequence[Words]) -> tuple[Ints, Ints]:
    """Number the distinct rows of these arrays, in the order in which they first appear.

    Returns:
        The first row that has each number, and the number of each row.
    """
    hashes = words[0]
    for word in words[1:]:
        hashes = (hashes ^ hashes >> np.uint64(29)) * _MIXER + word
    ordered = np.sort(hashes)
    starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
    if len(starts) == len(hashes):
        return starts, starts.astype(np.int32)
    order = np.argsort(hashes)
    firsts = np.minimum.reduceat(order, starts)
    is_first = np.zeros(len(order), dtype=bool)
    is_first[firsts] = True
    numbers = np.cumsum(is_first, dtype=np.int32)[firsts] - 1
    codes = np.empty(len(order), dtype=np.int32)
    codes[order] = np.repeat(numbers, np.diff(starts, append=len(order)))
    firsts = np.flatnonzero(is_first)
    # Rows with one hash are equal if all their words but the last are, which is nearly certain.
    if all((word[firsts][codes] == word).all() for word in words[:-1]):
        return firsts, codes
    return _numbered_keys(zip(*(word.tolist() for word in words)))


def _numbered_keys(keys: Iterable[Hashable]) -> tuple[Ints, Ints]:
    numbering: dict[Hashable, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(numbering.__getitem__, keys), dtype=np.int32)
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1)), codes
