"""A Boolean matrix over the ordered pairs of items, stored in one bit for each pair."""

import numpy as np

from logicpref.base.arrays import Bools, Ints
from logicpref.reasoning.prefilters.pair_sets import BITS


class PairTable:
    """A square matrix. `bits` has a row for each first item, packed as a `PairSet` is."""

    def __init__(self, size: int) -> None:
        self._size = size
        self.bits = np.zeros((size, (size + 7) // 8), dtype=np.uint8)

    def __getitem__(self, pair: tuple[Ints | int, Ints | int]) -> Bools:
        """Look up pairs. The first and second items are broadcast against each other."""
        first, second = pair
        return np.asarray(self.bits[first, second >> 3] & BITS[second & 7] != 0)

    def add(self, first: int, second: int) -> None:
        """Set the entry of one pair."""
        self.bits[first, second >> 3] |= BITS[second & 7]

    def add_all(self, first: Ints, is_second: Bools) -> None:
        """Set entries in the rows `first`. `is_second` has one row for all, or one for each."""
        self.bits[first] |= np.packbits(is_second, axis=-1)

    def rows(self, first: Ints | int | slice = slice(None)) -> Bools:
        """Return these rows, unpacked."""
        return np.unpackbits(self.bits[first], axis=-1, count=self._size).view(bool)

    def columns(self, second: Ints) -> Bools:
        """Return these columns, unpacked."""
        return np.asarray(self.bits[:, second >> 3] & BITS[second & 7] != 0)

    def count_in_rows(self) -> Ints:
        """Return the number of entries that are set in each row."""
        return np.asarray(np.bitwise_count(self.bits).sum(axis=1, dtype=int))
