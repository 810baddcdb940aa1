"""Finds dominators among more items than a matrix of all pairs could hold.

This is the sort-filter skyline of Chomicki and others (2003), on bit matrices. The items come with
the strongest first. A block of those is compared with all the rest, and what it beats drops out. A
few dozen items usually beat nearly all, so only the front itself is compared pair by pair.

Items are positions in one array of `cells`.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Ints
from logicpref.ranking.dominance import Dominance, unpacked
from logicpref.solvers.jobs import Progress

# Blocks of dominators grow from the one size to the other. Preparing an item for a block costs as
# much as some 200 pairs, so a smaller first block would save nothing.
_FIRST_BLOCK, _LARGEST_BLOCK = 64, 2_048
_PAIRS_AT_ONCE = 2**22  # these take half a megabyte, and so stay in the processor's cache


class Dominators(NamedTuple):
    """For each item, one that beats it or -1; and where a search gave up, those that may."""

    found: Ints
    undecided: dict[int, Ints]


class Sweeps:
    """Compares sets of the items in `cells`. The model must be consistent."""

    def __init__(self, dominance: Dominance, cells: Ints, progress: Progress) -> None:
        self._dominance, self._cells, self._progress = dominance, cells, progress

    def front(self, items: Ints) -> tuple[Ints, dict[int, Ints]]:
        """Return the items that none of them beats, and any doubts about those.

        An item with a blank is hard to beat, so the front can be very large. But it is not needed
        as a dominator if another beats one of its completions, since that beats all that it does.
        """
        cells = self._cells[items]
        is_needed = np.zeros(len(items), dtype=bool)
        is_needed[self._unbeaten(cells)] = True
        unbeaten = items[is_needed | (cells < 0).any(axis=1)]
        found, undecided = self.dominators(items[is_needed], unbeaten)
        return unbeaten[found < 0], undecided

    def _unbeaten(self, cells: Ints) -> Ints:
        """Return the rows whose first worst completion the prefilters do not show to be beaten."""
        worst = self._dominance.completions.first_completions(cells, "worst")
        left, start = np.arange(len(cells)), 0
        for size in _block_sizes():
            block = left[left >= start][:size]
            if not len(block):
                break
            self._progress("ranking", int(np.count_nonzero(left < start)), len(left))
            left, start = left[~self.surely_beaten(cells[block], worst[left])], block[-1] + 1
        return left

    def surely_beaten(self, firsts: Ints, seconds: Ints) -> Bools:
        """Return which rows of cells the prefilters show to be beaten by one of the `firsts`."""
        beaten = np.zeros(len(seconds), dtype=bool)
        for part in _parts(len(firsts), len(seconds)):
            entailed, _ = self._dominance.compare(firsts, seconds[part], refute=False)
            beaten[part] = unpacked(np.bitwise_or.reduce(entailed), len(seconds[part]))
        return beaten

    def dominators(self, firsts: Ints, seconds: Ints) -> Dominators:
        """Find one of the `firsts` that beats each of the `seconds`, exactly.

        It is the earliest that the prefilters prove to. Failing that, a solver is asked.
        """
        found, has_open_pairs = np.full(len(seconds), -1), np.zeros(len(seconds), dtype=bool)
        start = 0
        for size in _block_sizes():
            block, left = firsts[start : start + size], np.flatnonzero(found < 0)
            if not (len(block) and len(left)):
                break
            self._progress("ranking", start, len(firsts))
            for at in (left[part] for part in _parts(len(block), len(left))):
                entailed, refuted = self._dominance.compare(
                    self._cells[block], self._cells[seconds[at]]
                )
                is_beaten = unpacked(np.bitwise_or.reduce(entailed), len(at))
                if is_beaten.any():
                    earliest = unpacked(entailed, len(at)).argmax(axis=0)
                    found[at[is_beaten]] = block[earliest[is_beaten]]
                has_open_pairs[at] |= unpacked(np.bitwise_or.reduce(~refuted), len(at))
            start += size
        result = Dominators(found, {})
        in_doubt = np.flatnonzero(has_open_pairs & (found < 0))
        for at in (in_doubt[part] for part in _parts(len(firsts), len(in_doubt))):
            self._search(firsts, seconds, at, result)
        return result

    def _search(self, firsts: Ints, seconds: Ints, wanted: Ints, result: Dominators) -> None:
        """Ask a solver about the open pairs of some of the `seconds`, until one is entailed."""
        dominance, cells = self._dominance, self._cells
        _, refuted = dominance.compare(cells[firsts], cells[seconds[wanted]])
        for at, is_open in zip(wanted.tolist(), ~unpacked(refuted, len(wanted)).T):
            self._progress("searching", at, len(seconds))
            item, doubts = int(seconds[at]), []
            for rival in firsts[is_open & (firsts != item)].tolist():
                verdict = dominance.decide(cells[rival], cells[item]).verdict
                if verdict == "entailed":
                    result.found[at] = rival
                    break
                doubts += [rival] * (verdict == "unknown")
            if doubts and result.found[at] < 0:
                result.undecided[item] = np.array(doubts)


def _block_sizes() -> Iterator[int]:
    size = _FIRST_BLOCK
    while True:
        yield size
        size = min(4 * size, _LARGEST_BLOCK)


def _parts(firsts: int, seconds: int) -> Iterator[slice]:
    """Divide the second items, so that each part makes about `_PAIRS_AT_ONCE` pairs."""
    width = max(1, _PAIRS_AT_ONCE // max(1, firsts))
    return (slice(start, start + width) for start in range(0, seconds, width))
