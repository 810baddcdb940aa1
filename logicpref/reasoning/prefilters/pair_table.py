"""A yes or no for each ordered pair of items, in one bit."""

import numpy as np

from logicpref.base.arrays import Bools, Ints


class PairTable:
    """`bits` has a row for each first item, packed as a `PairSet` is."""

    def __init__(self, size: int) -> None:
        self._size = size
        self.bits = np.zeros((size, (size + 7) // 8), dtype=np.uint8)

    def __getitem__(self, pair: tuple[Ints | int, Ints | int]) -> Bools:
        """The first and second items are broadcast against each other."""
        first, second = pair
        return np.asarray(self.bits[first, second >> 3] & _BITS[second & 7] != 0)

    def add(self, first: int, second: int) -> None:
        self.bits[first, second >> 3] |= _BITS[second & 7]

    def add_all(self, first: Ints, is_second: Bools) -> None:
        """`is_second` has an entry for each item, in one row for all of `first` or one for each."""
        self.bits[first] |= np.packbits(is_second, axis=-1)

    def rows(self, first: Ints | int | slice = slice(None)) -> Bools:
        return np.unpackbits(self.bits[first], axis=-1, count=self._size).view(bool)

    def count_in_rows(self) -> Ints:
        return np.asarray(np.bitwise_count(self.bits).sum(axis=1, dtype=int))


_BITS = np.packbits(np.eye(8, dtype=bool))
