"""Divides the pairs of two large sets of items into blocks, and drops most that cannot be entailed.

A variable that no statement frees can only get worse along a flipping sequence. So each item has a
cost in it, and `a > b` needs `a` to cost no more than `b`. The second items are halved again and
again by such a cost, as in a k-d tree. Each half keeps only the first items that cost no more than
its dearest, which is the divide and conquer of Kung, Luccio and Preparata (1975).
"""

from collections.abc import Iterator

import numpy as np

from logicpref.base.arrays import Ints, distinct_rows
from logicpref.ranking.dominance import Dominance
from logicpref.ranking.pareto import bounding_costs

_PAIRS_AT_ONCE = 2**21  # with fewer, the fixed cost of a block outweighs what is dropped
_LEAST_SAVING = 0.02  # of the pairs; a split that saves fewer may be so uneven that it is no help
_SAMPLE = 512  # items of each side, which are enough to choose the variable to halve by


class Partition:
    """Finds the blocks of pairs that the dominance tests have to see."""

    def __init__(self, dominance: Dominance) -> None:
        costs = list(bounding_costs(dominance))
        # The last entry is that of a blank, which must do for its worst value, or for its best.
        self._worst = [(x, np.append(own, own.max())) for x, own in costs]
        self._best = [(x, np.append(own, own.min())) for x, own in costs]

    def blocks(self, firsts: Ints, seconds: Ints) -> Iterator[tuple[Ints, Ints]]:
        """Yield positions in two arrays of cells. Each second is in at most one block.

        That block has all the firsts that may beat it, in their order.
        """
        own, theirs = _costs_of(firsts, self._worst), _costs_of(seconds, self._best)
        waiting = [(np.arange(len(firsts)), np.arange(len(seconds)), own, theirs)]
        while waiting:
            rows, columns, own, theirs = waiting.pop()
            if len(columns):
                is_kept = (own <= theirs.max(axis=1, keepdims=True)).all(axis=0)
                rows, own = rows[is_kept], own.compress(is_kept, axis=1)
            if not (len(rows) and len(columns)):
                continue
            if len(rows) * len(columns) > _PAIRS_AT_ONCE and len(columns) > 1:
                for half in _halves(own, theirs):
                    waiting.append((rows, columns[half], own, theirs.take(half, axis=1)))
                continue
            # Items with the same blanks are quicker to test side by side.
            _, pattern = distinct_rows(seconds[columns] < 0)
            yield rows, columns[np.argsort(pattern, kind="stable")]


def _costs_of(cells: Ints, tables: list[tuple[int, Ints]]) -> Ints:
    """Return a row for each table of costs, and a column for each item."""
    costs = [table[cells[:, x]] for x, table in tables]
    return np.array(costs or [np.zeros(len(cells), dtype=int)], dtype=np.int32)


def _halves(firsts: Ints, seconds: Ints) -> tuple[Ints, Ints]:
    """Split the seconds in two, at the cost that saves the most pairs, or else in the middle."""
    own, theirs = (np.sort(each[:, :: 1 + each.shape[1] // _SAMPLE]) for each in (firsts, seconds))
    # A split at a cost saves the pairs of the seconds up to it with the firsts beyond it.
    savings = np.zeros(theirs.shape, dtype=int)
    for x, costs in enumerate(theirs):
        beyond = own.shape[1] - np.searchsorted(own[x], costs, "right")
        savings[x] = np.searchsorted(costs, costs, "right") * beyond * (costs < costs[-1])
    x, at = divmod(int(savings.argmax()), len(theirs[0]))
    is_cheap = seconds[x] <= theirs[x, at]
    if savings[x, at] < _LEAST_SAVING * own.shape[1] * theirs.shape[1]:
        is_cheap = np.arange(seconds.shape[1]) < seconds.shape[1] // 2
    return np.flatnonzero(is_cheap), np.flatnonzero(~is_cheap)
