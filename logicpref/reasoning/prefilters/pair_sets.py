"""Sets of ordered pairs of items, as bit matrices.

A `PairSet` has a row for each first item and a bit for each second item, packed eight to a byte. So
`&`, `|` and `~` are the set operations. `ItemValues` holds the items' codes, and `Pairs` makes the
basic sets for one block of rows, such as the pairs whose first item meets a condition.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import cache, reduce
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from logicpref.base.arrays import Bools, Codes
from logicpref.base.masks import unpack
from logicpref.model.cpnet.abstraction import FiniteAbstraction
from logicpref.model.domain.conditions import rows_meeting
from logicpref.model.domain.space import Space

PairSet: TypeAlias = NDArray[np.uint8]
"""A bit matrix. It may have just one row or one column, which is then broadcast."""

ALL, NONE = np.full((1, 1), 255, dtype=np.uint8), np.zeros((1, 1), dtype=np.uint8)

Relates = Sequence[int]
"""For each value of the first item, the set of values of the second that a pair may have."""


class ItemValues:
    """The codes of the items in a finite abstraction.

    Each open interval has two representatives, so that two numbers in it can be told apart. In a
    pair, the number of lower rank takes its code from `first`, and the other from `second`.
    `representatives` holds those codes and ranks for each numeric variable.
    """

    def __init__(self, abstraction: FiniteAbstraction, space: Space, items: Codes) -> None:
        self.representatives = abstraction.representatives(space, items)
        first, second = items.copy(), items.copy()
        for x, own in self.representatives.items():
            first[:, x], second[:, x] = own.first, own.second
        self.first, self.second = map(abstraction.net.classes.rows, (first, second))
        self._sizes = abstraction.net.space.sizes
        self.meeting = cache(self._meeting)
        self.partners = cache(self._partners)

    def __len__(self) -> int:
        return len(self.first)

    def pair(self, a: int, b: int) -> tuple[Codes, Codes]:
        """Return the codes of two items, as they are when compared with each other."""
        one, other = self.first[a].copy(), self.first[b].copy()
        for x, own in self.representatives.items():
            if own.rank[a] > own.rank[b]:
                one[x] = self.second[a, x]
            elif own.rank[a] < own.rank[b]:
                other[x] = self.second[b, x]
        return one, other

    def differ_in(self, x: int) -> bool:
        """Return whether some two items have values of x that are not equally good."""
        has_two_codes = x in self.representatives and (self.first[:, x] != self.second[:, x]).any()
        return bool(
            np.ptp(self.first[:, x]) or (has_two_codes and np.ptp(self.representatives[x].rank))
        )

    def _meeting(self, x: int, values: int) -> Bools:
        """Return the items that meet a condition. It treats both representatives alike."""
        return rows_meeting(self.first, [(x, values)])

    def _partners(self, x: int, relates: Relates, *, as_second: bool) -> PairSet:
        """Return, for each value of the first item, the items that it is related to."""
        column = (self.second if as_second else self.first)[:, x]
        table = np.array([unpack(values, self._sizes[x]) for values in relates])
        return np.packbits(table[:, column], axis=1)


class Pairs:
    """The pairs whose first items are these `rows`, and whose second item is any.

    `first(x, values)` and `second(x, values)` give the pairs in which that item has one of these
    values. `related(x, relates)` gives those whose two values of x are in a relation.
    """

    def __init__(self, items: ItemValues, rows: slice) -> None:
        self._items = items
        self._rows = rows
        self.shape = len(items.first[rows]), (len(items) + 7) // 8
        self.first = cache(self._first)
        self.second = cache(self._second)
        self.related = cache(self._related)
        self._by_rank = cache(self._earlier_and_later)

    def forget(self) -> None:
        """Clear the caches. They refer to this object, so only the cycle collector would."""
        for cached in (self.first, self.second, self.related, self._by_rank):
            cached.cache_clear()

    def second_items(self, pairs: PairSet) -> Bools:
        """Return, for each item, whether it is the second of one of these pairs."""
        in_any_row = np.bitwise_or.reduce(np.broadcast_to(pairs, self.shape))
        return np.unpackbits(in_any_row, count=len(self._items)).view(bool)

    def _first(self, x: int, values: int) -> PairSet:
        """Return the pairs whose first item has one of these values."""
        return np.where(self._items.meeting(x, values)[self._rows, np.newaxis], ALL, NONE)

    def _second(self, x: int, values: int) -> PairSet:
        return np.packbits(self._items.meeting(x, values))[np.newaxis]

    def _related(self, x: int, relates: Relates) -> PairSet:
        items, own = self._items, self._items.first[self._rows, x]
        level: PairSet = items.partners(x, relates, as_second=False)
        if x not in items.representatives:
            return level[own]
        earlier, later = self._by_rank(x)
        if_earlier = items.partners(x, relates, as_second=True)[own]
        if_later = level[items.second[self._rows, x]]
        return some([earlier & if_earlier, later & if_later, ~(earlier | later) & level[own]])

    def _earlier_and_later(self, x: int) -> tuple[PairSet, PairSet]:
        # Narrow integers are four times as quick to compare.
        rank = self._items.representatives[x].rank.astype(np.int16)
        own = rank[self._rows, np.newaxis]
        return np.packbits(own < rank, axis=1), np.packbits(own > rank, axis=1)


def every(sets: Iterable[PairSet]) -> PairSet:
    """Return the intersection. It may be one of the sets itself, so do not change it in place."""
    return _joined(operator.and_, sets, ALL)


def some(sets: Iterable[PairSet]) -> PairSet:
    """Return the union. It may be one of the sets itself, so do not change it in place."""
    return _joined(operator.or_, sets, NONE)


def _joined(join: Callable[..., PairSet], sets: Iterable[PairSet], neutral: PairSet) -> PairSet:
    others = (each for each in sets if each is not neutral)
    return reduce(join, others, next(others, neutral))
