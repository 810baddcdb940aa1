"""Sets of ordered pairs of items, as bit matrices.

A `PairSet` has a row for each first item and a bit for each second item, packed eight to a byte. So
`&`, `|` and `~` are the set operations. `ItemValues` holds the codes of the items on one side, and
`Pairs` makes the basic sets for two sides, such as the pairs whose first item meets a condition.
"""

import operator
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache, reduce
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from logicpref.base.arrays import Bools, Codes, Ints
from logicpref.base.masks import unpack
from logicpref.model.domain.conditions import rows_meeting

PairSet: TypeAlias = NDArray[np.uint8]
"""A bit matrix. It may have just one row or one column, which is then broadcast."""

ALL, NONE = np.full((1, 1), 255, dtype=np.uint8), np.zeros((1, 1), dtype=np.uint8)

BITS = np.packbits(np.eye(8, dtype=bool))
"""The bit of each of the eight items in a byte."""

_ROWS_TO_SORT = 128  # with fewer first items, comparing every pair was measured to be quicker
_SPAN_TO_COUNT = 4  # ranks for each item; if they lie further apart, sorting beats counting

Relates = tuple[int, ...]
"""For each value of the first item, the set of values of the second that a pair may have."""


class Ranks(NamedTuple):
    """How the numbers of one variable compare, and the code that each takes as the later of two.

    A rank is the place of a number in the order of its variable, which is by the distance from the
    centre if there is one. An item may stand for all the ranks from `low` to `high`. It then counts
    as equal to any other item in that range.
    """

    later_codes: Ints
    low: Ints
    high: Ints


class ItemValues:
    """The codes of some items in a finite abstraction, with a representative for each class.

    Each open interval has two representative points, so that two numbers in it can be told apart.
    In a pair, the number of lower rank takes its code from `codes`, and the other from `ranks`.
    """

    def __init__(self, codes: Codes, ranks: Mapping[int, Ranks]) -> None:
        self.codes = codes
        self.ranks = ranks
        self._meeting: dict[tuple[int, int], Bools] = {}
        self._partners: dict[tuple[int, Relates, bool], PairSet] = {}

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: slice | Ints) -> "ItemValues":
        ranks = {x: Ranks(*(each[rows] for each in own)) for x, own in self.ranks.items()}
        return ItemValues(self.codes[rows], ranks)

    def pair(self, a: int, others: "ItemValues", b: int) -> tuple[Codes, Codes]:
        """Return the codes of an item and one of the others, as they are when compared."""
        one, other = self.codes[a].copy(), others.codes[b].copy()
        for x, own in self.ranks.items():
            theirs = others.ranks[x]
            if own.low[a] > theirs.high[b]:
                one[x] = own.later_codes[a]
            elif own.high[a] < theirs.low[b]:
                other[x] = theirs.later_codes[b]
        return one, other

    def meeting(self, x: int, values: int) -> Bools:
        """Return the items that meet a condition. It treats both representatives alike."""
        if (x, values) not in self._meeting:
            self._meeting[x, values] = rows_meeting(self.codes, [(x, values)])
        return self._meeting[x, values]

    def partners(self, x: int, relates: Relates, *, as_later: bool) -> PairSet:
        """Return, for each value of a first item, those of these items that it is related to."""
        if (x, relates, as_later) not in self._partners:
            column = self.ranks[x].later_codes if as_later else self.codes[:, x]
            if (column == column[0]).all():  # as for a number that no statement cuts
                packed = np.where(_table_of(relates)[:, column[:1]], ALL, NONE)
            else:
                packed = np.packbits(_table_of(relates).take(column, axis=1), axis=1)
            self._partners[x, relates, as_later] = packed
        return self._partners[x, relates, as_later]


@lru_cache(maxsize=256)  # a table takes up to a megabyte, and each block of items needs it again
def _table_of(relates: Relates) -> Bools:
    return np.array([unpack(values, len(relates)) for values in relates])


class Pairs:
    """The pairs of one of the `firsts` and one of the `seconds`.

    `first(x, values)` and `second(x, values)` give the pairs in which that item has one of these
    values. `related(x, relates)` gives those whose two values of x are in a relation.
    """

    def __init__(self, firsts: ItemValues, seconds: ItemValues) -> None:
        self._firsts, self._seconds = firsts, seconds
        self.shape = len(firsts), (len(seconds) + 7) // 8
        self.first = cache(self._first)
        self.second = cache(self._second)
        self.related = cache(self._related)
        self._by_rank = cache(self._earlier_and_later)

    def forget(self) -> None:
        """Clear the caches. They refer to this object, so only the cycle collector would."""
        for cached in (self.first, self.second, self.related, self._by_rank):
            cached.cache_clear()
        del self._firsts, self._seconds

    def _first(self, x: int, values: int) -> PairSet:
        return np.where(self._firsts.meeting(x, values)[:, np.newaxis], ALL, NONE)

    def _second(self, x: int, values: int) -> PairSet:
        return np.packbits(self._seconds.meeting(x, values))[np.newaxis]

    def _related(self, x: int, relates: Relates) -> PairSet:
        own = self._firsts.codes[:, x]
        level = self._seconds.partners(x, relates, as_later=False)
        if x not in self._firsts.ranks:
            return _rows(level, own)
        earlier, later = self._by_rank(x)
        if_level = _rows(level, own)
        if_earlier = _rows(self._seconds.partners(x, relates, as_later=True), own)
        if_later = _rows(level, self._firsts.ranks[x].later_codes)
        changes = (earlier & (if_earlier ^ if_level)) ^ (later & (if_later ^ if_level))
        return np.asarray(if_level ^ changes)

    def _earlier_and_later(self, x: int) -> tuple[PairSet, PairSet]:
        own, theirs = self._firsts.ranks[x], self._seconds.ranks[x]
        if all((each == own.low[0]).all() for each in (own.low, own.high, theirs.low, theirs.high)):
            return NONE, NONE
        return _less(own.high, theirs.low), _less(-own.low, -theirs.high)


def _rows(table: PairSet, rows: Ints) -> PairSet:
    """Return these rows of a table, or just one to be broadcast if they are all the same."""
    return table[rows[:1] if (rows == rows[0]).all() else rows]


def _less(firsts: Ints, seconds: Ints) -> PairSet:
    """Return the pairs whose first number is less than their second."""
    if len(firsts) < _ROWS_TO_SORT:
        return np.packbits(firsts[:, np.newaxis] < seconds, axis=1)
    # Each second item is marked at the highest first number below it, and a running union then
    # hands it down to the lower ones. That takes one operation for 64 pairs, in place of one each.
    places, below, size = _places(firsts, seconds)
    columns, width = np.arange(len(seconds)), (len(seconds) + 63) // 64
    words = np.zeros((size + 1, width), dtype=np.uint64)
    marks = (size - below) * 8 * width + (columns >> 3)
    np.add.at(words.view(np.uint8).ravel(), marks, BITS[columns & 7])
    np.bitwise_or.accumulate(words, axis=0, out=words)
    return words.view(np.uint8)[size - 1 - places, : (len(seconds) + 7) // 8]


def _places(firsts: Ints, seconds: Ints) -> tuple[Ints, Ints, int]:
    """Count the distinct first numbers below each first, below each second, and in all."""
    least, span = int(firsts.min()), int(firsts.max()) - int(firsts.min()) + 1
    if span > _SPAN_TO_COUNT * (len(firsts) + len(seconds)):
        distinct, places = np.unique(firsts, return_inverse=True)
        return places, np.searchsorted(distinct, seconds), len(distinct)
    below = np.append(0, np.cumsum(np.bincount(firsts - least) > 0))
    return below[firsts - least], below.take(seconds - np.int64(least), mode="clip"), int(below[-1])


def every(sets: Iterable[PairSet]) -> PairSet:
    """Return the intersection. It may be one of the sets itself, so do not change it in place."""
    return _joined(operator.and_, sets, ALL)


def some(sets: Iterable[PairSet]) -> PairSet:
    """Return the union. It may be one of the sets itself, so do not change it in place."""
    return _joined(operator.or_, sets, NONE)


def _joined(join: Callable[..., PairSet], sets: Iterable[PairSet], neutral: PairSet) -> PairSet:
    others = (each for each in sets if each is not neutral)
    return reduce(join, others, next(others, neutral))
