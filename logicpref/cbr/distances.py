"""Distances between solutions: Hamming, Jaccard, or a user's function.

A distance is called with two arrays of rows, of shapes (m, variables) and (n, variables), and
returns the (m, n) matrix of their distances. It also holds the `Grid` that is being searched. Only
the Hamming distance is a sum over variables, which branch and bound, CP-SAT and belief propagation
all rely on.

Two values of a variable differ by a number from 0 to 1. For names, that is 1 unless they are equal.
The other variables are *graded*: numbers differ by their positions, the values of an ordered
variable by steps over the most steps, and those in a taxonomy by their path over the longest path.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, Literal, get_args

import numpy as np

from logicpref.base.arguments import require_choice
from logicpref.base.arrays import Floats, Ints, Rows
from logicpref.base.errors import InputError
from logicpref.cbr.grid import Grid
from logicpref.model.domain.taxonomy import path_lengths
from logicpref.model.domain.variable import Variable
from logicpref.model.parts.feedback import Feedback

DistanceName = Literal["hamming", "weighted", "jaccard"]
DISTANCES = get_args(DistanceName)
DistanceFunction = Callable[[Mapping[str, Any], Mapping[str, Any]], float]
DistanceLike = DistanceName | DistanceFunction | None

_DECODED = 2**14  # rows; the same few thousand are compared again and again


def steps_between(variable: Variable) -> Ints | None:
    """Return the steps between each two listed values, or None if they are only names."""
    if len(variable.values) <= 2 or not (variable.ordered or variable.kinds):
        return None
    if variable.kinds:
        return path_lengths(variable.kinds)
    codes = np.arange(len(variable.values))
    return np.asarray(np.abs(codes[:, np.newaxis] - codes))


class Hamming:
    """The weighted mean of the variables' differences. Each kind of labels counts as a label.

    Attributes:
        weights: the weight of each variable of the grid's extended space, and their `total`.
        steps: `steps_between` for each listed variable that is graded.
        is_graded: whether any variable is. If not, distances are whole multiples of 1 / `total`.
    """

    def __init__(self, grid: Grid, weights: Mapping[int, int] | None = None) -> None:
        self.grid = grid
        self.weights = np.array([(weights or {}).get(x, 1) for x in range(len(grid.extended))])
        self.total = int(self.weights.sum())
        found = enumerate(map(steps_between, grid.space.variables))
        self.steps = {x: steps for x, steps in found if steps is not None}
        self.is_graded = bool(self.steps or grid.cells)

    def __call__(self, first: Rows, second: Rows) -> Floats:
        return self.sums(first, second) / self.total

    def sums(self, first: Rows, second: Rows) -> Floats:
        """Return the distances times `total`."""
        sums = (self.one_hot(first) @ self.costs(second).T).astype(float)
        for x in self.grid.cells:
            sums += self.weights[x] * np.abs(first[:, x, np.newaxis] - second[:, x])
        return np.asarray(sums)

    def paired(self, first: Rows, second: Rows) -> Floats:
        """Return the distance between each row of the first and the same row of the second."""
        numeric = self.grid.solutions.numeric
        sums = (self.one_hot(first) * self.costs(second)).sum(axis=1, dtype=float)
        sums += np.abs(first[:, numeric] - second[:, numeric]) @ self.weights[numeric]
        return np.asarray(sums / self.total)

    def one_hot(self, rows: Rows) -> Floats:
        """Return a 1 for each listed value and kind of the rows, on the extended space's axis."""
        return self.grid.extended.one_hot(self.grid.extend(self.grid.solutions.listed(rows)))

    def costs(self, rows: Rows) -> Floats:
        """Return what each listed value adds to the distance from each row, times `total`.

        The result has shape (rows, values), with 0 for the cells of numbers.
        """
        costs = (1 - self.one_hot(rows)) * self.weights[self.grid.extended.owners].astype(
            np.float32
        )
        if self.is_graded:
            costs = costs.astype(float)
        for x, steps in self.steps.items():
            differences = steps[rows[:, x].astype(int)] / steps.max()
            costs[:, self.grid.block(x)] = self.weights[x] * differences
        for x in self.grid.cells:
            costs[:, self.grid.block(x)] = 0
        return np.asarray(costs)

    def gains(self, feedback: Feedback) -> Floats:
        """Return what each value of the ideal solution adds to each pair's margin, times `total`.

        The result has shape (pairs, values). `likelihood` defines the margin. A cell has the
        greatest gain of any of its numbers. That is at one of its ends, since a pair's margin only
        rises, or only falls, along a number.
        """
        gains = self.costs(feedback.losers) - self.costs(feedback.winners)
        for x, (lows, highs, _) in self.grid.cells.items():
            at_ends = (self.number_gains(feedback, x, ends) for ends in (lows, highs))
            gains[:, self.grid.block(x)] = np.maximum(*at_ends).T
        return gains

    def number_gains(self, feedback: Feedback, x: int, positions: Floats) -> Floats:
        """Return the gains of a number at these positions, in shape (positions, pairs)."""
        at = positions[:, np.newaxis]
        differences = np.abs(feedback.losers[:, x] - at) - np.abs(feedback.winners[:, x] - at)
        return np.asarray(self.weights[x] * differences)


class Jaccard:
    """One minus the size of two label sets' intersection over that of their union.

    A variable that is not a label adds its value to the set. Two graded values overlap by one minus
    their difference.
    """

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        is_label = np.array([variable.label for variable in grid.extended.variables])
        self._labels_on = grid.extended.offsets[is_label] + 1
        self._others = np.flatnonzero(~is_label).tolist()
        self._symmetric_difference = Hamming(grid, dict.fromkeys(self._others, 2))

    def __call__(self, first: Rows, second: Rows) -> Floats:
        apart = self._symmetric_difference.sums(first, second)
        twice_the_union = self._sizes(first)[:, np.newaxis] + self._sizes(second) + apart
        # A number beyond its range can differ by more than 1, but sets cannot overlap by less than
        # 0.
        return np.asarray(np.minimum(1, 2 * apart / np.maximum(twice_the_union, 1)))

    def _sizes(self, rows: Rows) -> Floats:
        labels = self._symmetric_difference.one_hot(rows)[:, self._labels_on]
        return np.asarray(labels.sum(axis=1) + len(self._others))


class CustomDistance:
    """A user's function of two outcomes, each given as `{variable: value}`."""

    def __init__(self, grid: Grid, function: DistanceFunction) -> None:
        self.grid = grid
        self._function = function
        self._decode = lru_cache(_DECODED)(grid.solutions.decode)

    def __call__(self, first: Rows, second: Rows) -> Floats:
        left, right = (
            [dict(self._decode(tuple(row))) for row in side.tolist()] for side in (first, second)
        )
        found = np.array([[self._function(a, b) for b in right] for a in left], dtype=float)
        if not (np.isfinite(found) & (found >= 0)).all():
            raise InputError("a distance must be a finite number, and not negative.")
        return found.reshape(len(first), len(second))


Distance = Hamming | Jaccard | CustomDistance


def cells_at_once(distance: Distance) -> int:
    """Return how many distances to compute between two checks of the deadline: about 30 ms."""
    return 10_000 if isinstance(distance, CustomDistance) else 500_000


def is_hamming(distance: DistanceLike) -> bool:
    """Return whether a user's argument names a Hamming distance."""
    if not (distance is None or callable(distance)):
        require_choice("distance", distance, DISTANCES)
    return not callable(distance) and distance != "jaccard"


def distance_for(grid: Grid, weights: Mapping[int, int], distance: DistanceLike) -> Distance:
    """Return the distance that a user's argument names. The default has the model's `weights`."""
    if is_hamming(distance):
        return Hamming(grid, None if distance == "hamming" else weights)
    return CustomDistance(grid, distance) if callable(distance) else Jaccard(grid)
