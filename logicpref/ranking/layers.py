"""Sorts any number of items into layers (Pareto fronts), and only as many as are wanted.

Items that are equal, or equally good, are merged first. Then one of three exact methods is used:

- Under a plain model and without blanks, items are points, and `pareto` sorts them.
- Up to `limits.MATRIX_ITEMS` items fit a `DominanceMatrix`, whose fronts `peeling` takes off.
- More are sorted in passes. A pass finds one wide layer with `sweeps`. If layers are narrow, it
  instead drops all that a few pivots beat, as quickselect does, and peels many layers off the rest.
"""

from math import inf

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Ints, distinct_rows
from logicpref.base.errors import LimitError
from logicpref.ranking.dominance import Dominance
from logicpref.ranking.dominance_matrix import DominanceMatrix
from logicpref.ranking.pareto import as_points, pareto_layers, strongest_first
from logicpref.ranking.peeling import Layers, peel
from logicpref.ranking.sweeps import Sweeps
from logicpref.solvers.deadline import or_undecided
from logicpref.solvers.jobs import Progress, quietly

_FEWEST_POINTS = 2_000  # a matrix sorts fewer items in less time than it takes to import moocore
_NARROW = 500  # items in a layer; several such layers fit the matrix of one pass
_ITEMS_OF_A_PASS = 4_000  # their matrix takes about as long as pivots do on 100,000 items
_SAMPLE = 500  # items from which pivots are chosen; their matrix takes a few milliseconds
_BAND = 1_000  # items of narrow layers whose dominators are looked for together


def layers_of(
    dominance: Dominance, rows: Ints, wanted: float = inf, progress: Progress = quietly
) -> Layers:
    """Sort rows of a catalogue into the layers that the first `wanted` of them are in.

    The result goes by positions in `rows`. Where equally good rows could each be named, as the one
    that beats another, it is the first of them. Nothing else depends on their order.
    """
    cells = dominance.completions.cells(rows)
    firsts, which = distinct_rows(cells)
    order = strongest_first(dominance, cells[firsts])
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    firsts, which = firsts[order], places[which]
    with or_undecided("the items were compared"):
        merged = _Sorter(dominance, cells[firsts], progress).sorted(wanted)
    doubted = np.flatnonzero(np.isin(which, list(merged.undecided))).tolist()
    return Layers(
        merged.number[which],
        np.append(firsts, -1)[merged.beaten_by[which]],
        {at: np.flatnonzero(np.isin(which, merged.undecided[which[at]])) for at in doubted},
    )


class _Sorter:
    """Sorts the distinct items in `cells`, which come with the strongest first."""

    def __init__(self, dominance: Dominance, cells: Ints, progress: Progress) -> None:
        self._dominance, self._cells, self._progress = dominance, cells, progress
        self._sweeps = Sweeps(dominance, cells, progress)
        self._layers = Layers.empty(len(cells))

    def sorted(self, wanted: float) -> Layers:
        size = len(self._cells)
        if (
            size >= _FEWEST_POINTS
            and (points := as_points(self._dominance, self._cells)) is not None
        ):
            self._layers.number[:] = pareto_layers(points, wanted)
            self._find_dominators()
        elif size <= limits.MATRIX_ITEMS:
            return self._peeled(np.arange(size), wanted)
        elif self._dominance.is_consistent:
            self._sort_in_passes(wanted)
        else:
            raise LimitError(
                f"this catalogue has {size:,} different items; the limit is "
                f"{limits.MATRIX_ITEMS:,} for a model that is not shown to be consistent. "
                "Check the model for a contradiction, or narrow the items with a constraint."
            )
        return self._layers

    def _peeled(self, items: Ints, wanted: float) -> Layers:
        matrix = DominanceMatrix(self._dominance, self._cells[items])
        return peel(matrix, self._dominance.allowance.total, self._progress, wanted)

    def _find_dominators(self) -> None:
        """Find an item of the layer before that beats each item, given all their layers."""
        number = self._layers.number
        order = np.flatnonzero(number)[np.argsort(number[number > 0], kind="stable")]
        starts = np.searchsorted(number[order], np.arange(1, number.max() + 2))
        first = 1
        while first < len(starts) - 1:
            end = max(first + 1, np.searchsorted(starts, starts[first] + _BAND, side="right") - 1)
            beaten, rivals = (
                order[starts[first] : starts[end]],
                order[starts[first - 1] : starts[end - 1]],
            )
            # The deepest item that beats another is in the layer just before it.
            deepest_first = rivals[np.argsort(-number[rivals], kind="stable")]
            self._layers.beaten_by[beaten] = self._sweeps.dominators(deepest_first, beaten).found
            first = int(end)

    def _sort_in_passes(self, wanted: float) -> None:
        layers, size = self._layers, len(self._cells)
        left, previous, depth = np.arange(size), np.arange(0), 0
        while len(left) and size - len(left) < wanted:
            self._progress("ranking", size - len(left), size)
            items, found = self._next_layers(left, wanted - size + len(left), previous)
            placed = found.number > 0
            layers.number[items[placed]] = depth + found.number[placed]
            layers.beaten_by[items[placed]] = np.append(items, -1)[found.beaten_by[placed]]
            layers.undecided.update(
                (int(items[at]), items[rivals])
                for at, rivals in found.undecided.items()
                if placed[at]
            )
            front = items[found.number == 1]
            layers.beaten_by[front] = self._sweeps.dominators(previous, front).found
            depth += found.number.max()
            previous, left = (
                items[found.number == found.number.max()],
                left[layers.number[left] == 0],
            )

    def _next_layers(self, left: Ints, wanted: float, previous: Ints) -> tuple[Ints, Layers]:
        """Return some of the items that are `left`, with one or more of their first layers."""
        if len(left) <= _ITEMS_OF_A_PASS:
            return left, self._peeled(left, wanted)
        if 0 < len(previous) < _NARROW:
            items, pivots = self._above_pivots(left, wanted)
            if len(items) <= limits.MATRIX_ITEMS:
                found = self._peeled(items, wanted)
                # All that was dropped lies below some pivot, and so deeper than the highest one.
                reached = found.number[np.isin(items, pivots) & (found.number > 0)]
                found.number[found.number > reached.min(initial=len(items))] = 0
                return items, found
        front, undecided = self._sweeps.front(left)
        items = np.union1d(front, np.concatenate([front[:0], *undecided.values()]))
        found = Layers.empty(len(items))
        found.number[np.searchsorted(items, front)] = 1
        for item, rivals in undecided.items():
            found.undecided[int(np.searchsorted(items, item))] = np.searchsorted(items, rivals)
        return items, found

    def _above_pivots(self, items: Ints, wanted: float) -> tuple[Ints, Ints]:
        """Drop what some pivots beat, until few items are left or that no longer helps.

        The pivots are the layer of an even sample above which about the right share of it lies.
        """
        pivots, aim = items[:0], min(_ITEMS_OF_A_PASS // 2, max(wanted, _SAMPLE))
        while len(items) > 2 * aim:
            sample = items[:: max(1, len(items) // _SAMPLE)]
            number = self._peeled(sample, len(sample) * aim / len(items)).number
            own = sample[number == number.max()]
            is_kept = ~self._sweeps.surely_beaten(self._cells[own], self._cells[items])
            items, pivots = items[is_kept], np.append(pivots, own)
            if 4 * len(items) > 3 * len(is_kept):
                break
        return items, pivots
