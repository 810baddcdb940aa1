"""Distances between solutions: weighted Hamming, Jaccard, or a user's function.

A distance is called with two arrays of coded outcomes, of shapes (m, variables) and (n, variables),
and returns the (m, n) matrix of their distances. Only the Hamming distance is a sum over variables,
which branch and bound, CP-SAT and belief propagation all rely on.
"""

from collections.abc import Callable, Mapping
from typing import Literal, get_args

import numpy as np

from logicpref.base.arguments import require_choice
from logicpref.base.arrays import Codes, Floats, Ints
from logicpref.base.errors import InputError
from logicpref.model.domain.space import Space
from logicpref.model.model import Model

DistanceName = Literal["hamming", "weighted", "jaccard"]
DISTANCES = get_args(DistanceName)
DistanceFunction = Callable[[Mapping[str, str], Mapping[str, str]], float]
DistanceLike = DistanceName | DistanceFunction | None


class Hamming:
    """The weighted share of the variables that differ. `total` is the sum of the weights."""

    def __init__(self, space: Space, weights: Mapping[int, int] | None = None) -> None:
        self.space = space
        self.weights = np.array([(weights or {}).get(x, 1) for x in range(len(space))])
        self.total = int(self.weights.sum())

    def __call__(self, first: Codes, second: Codes) -> Floats:
        same = self.space.one_hot(first) @ self.matches(second).T
        return np.asarray(1 - same.astype(float) / self.total)

    def matches(self, outcomes: Codes) -> Floats:
        """Return the one-hot rows of the outcomes, with each variable's weight in place of 1."""
        return self.space.one_hot(outcomes) * self.weights[self.space.owners].astype(np.float32)

    def gains(self, winners: Codes, losers: Codes) -> Ints:
        """Return what each value of a solution adds to each pair's margin, times `total`.

        The result has shape (pairs, values). `likelihood` defines the margin.
        """
        return (self.matches(winners) - self.matches(losers)).astype(np.int16)


class Jaccard:
    """One minus the size of two label sets' intersection over that of their union.

    A variable that is not a label adds its value to the set.
    """

    def __init__(self, space: Space) -> None:
        self.space = space
        self._counts = np.ones(len(space.owners), dtype=np.float32)
        self._counts[space.offsets[[variable.label for variable in space.variables]]] = 0

    def __call__(self, first: Codes, second: Codes) -> Floats:
        left, right = (self.space.one_hot(side) * self._counts for side in (first, second))
        shared = (left @ right.T).astype(float)
        union = left.sum(axis=1)[:, np.newaxis] + right.sum(axis=1) - shared
        return np.asarray((union - shared) / np.maximum(union, 1))


class CustomDistance:
    """A user's function of two outcomes, each given as `{variable: value}`."""

    def __init__(self, space: Space, function: DistanceFunction) -> None:
        self.space = space
        self._function = function

    def __call__(self, first: Codes, second: Codes) -> Floats:
        left, right = (list(map(self.space.decode, side.tolist())) for side in (first, second))
        found = np.array([[self._function(a, b) for b in right] for a in left], dtype=float)
        if not (np.isfinite(found) & (found >= 0)).all():
            raise InputError("a distance must be a finite number, and not negative.")
        return found.reshape(len(first), len(second))


Distance = Hamming | Jaccard | CustomDistance


def cells_at_once(distance: Distance) -> int:
    """Return how many distances to compute between two checks of the deadline: about 30 ms."""
    return 10_000 if isinstance(distance, CustomDistance) else 500_000


def distance_for(model: Model, distance: DistanceLike) -> Distance:
    """Return the distance that a user's argument names.

    The default is Hamming, with the model's `distance` weights if it has any.
    """
    if callable(distance):
        return CustomDistance(model.space, distance)
    if distance is not None:
        require_choice("distance", distance, DISTANCES)
    if distance == "jaccard":
        return Jaccard(model.space)
    return Hamming(model.space, None if distance == "hamming" else model.distance_weights)
