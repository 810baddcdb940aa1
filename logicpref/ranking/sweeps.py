"""Finds dominators among more items than a matrix of all pairs could hold.

This is the sort-filter skyline of Chomicki and others (2003), on bit matrices. The items come with
the strongest first. A block of those is compared with all the rest, and what it beats drops out. A
few dozen items usually beat nearly all, and `partition` spares the rest most of their pairs.

Items are positions in one array of `cells`.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Ints
from logicpref.ranking.dominance import Dominance, unpacked
from logicpref.ranking.partition import Partition
from logicpref.reasoning.prefilters.pair_sets import PairSet
from logicpref.solvers.jobs import Progress

# Preparing an item for a block of dominators costs as much as some 200 pairs. So a smaller first
# block would save nothing, and the later ones grow quickly.
_FIRST_BLOCK, _GROWTH = 32, 4


class Dominators(NamedTuple):
    """For each item, one that beats it or -1; and where a search gave up, those that may."""

    found: Ints
    undecided: dict[int, Ints]


class Sweeps:
    """Compares sets of the items in `cells`. The model must be consistent."""

    def __init__(self, dominance: Dominance, cells: Ints, progress: Progress) -> None:
        self._dominance, self._cells, self._progress = dominance, cells, progress
        self._partition = Partition(dominance)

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
        for rows, at in self._partition.blocks(firsts, seconds):
            entailed, _ = self._dominance.compare(firsts[rows], seconds[at], refute=False)
            beaten[at] = unpacked(np.bitwise_or.reduce(entailed), len(at))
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
            for rivals, at in self._blocks(block, seconds, left):
                entailed, refuted = self._dominance.compare(
                    self._cells[rivals], self._cells[seconds[at]]
                )
                found[at] = np.append(rivals, -1)[_first_rows(entailed, len(at))]
                has_open_pairs[at] |= unpacked(np.bitwise_or.reduce(~refuted), len(at))
            start += size
        result = Dominators(found, {})
        in_doubt = np.flatnonzero(has_open_pairs & (found < 0))
        for rivals, at in self._blocks(firsts, seconds, in_doubt):
            self._search(rivals, seconds, at, result)
        return result

    def _blocks(self, firsts: Ints, seconds: Ints, wanted: Ints) -> Iterator[tuple[Ints, Ints]]:
        """Yield some of the `firsts`, with the `wanted` seconds that only those may beat."""
        for rows, at in self._partition.blocks(self._cells[firsts], self._cells[seconds[wanted]]):
            yield firsts[rows], wanted[at]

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
        size *= _GROWTH


def _first_rows(pairs: PairSet, width: int) -> Ints:
    """Return the first row that has a pair in each column, or -1."""
    so_far = np.bitwise_or.accumulate(pairs)
    so_far[1:] &= ~so_far[:-1]
    rows, groups = np.nonzero(so_far)
    which, bits = np.nonzero(np.unpackbits(so_far[rows, groups, np.newaxis], axis=1))
    found = np.full(width, -1)
    found[8 * groups[which] + bits] = rows[which]
    return found
