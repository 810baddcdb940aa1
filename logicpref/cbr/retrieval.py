"""The retrieval step: k-nearest-neighbour search over the cases' features.

`Retriever` computes the weighted Euclidean distance from a problem to every case, by a full scan.
`nearest` then selects k cases, and `nearest_by_count` does so where a case may count as several.
Distances are compared as 32-bit floats, so that rounding errors seldom break ties.
"""

import math
from collections.abc import Mapping
from copy import copy
from itertools import compress
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Floats, Ints, totals
from logicpref.model.domain.taxonomy import path_lengths
from logicpref.model.parts.cases import Cases

# So many equally near cases give each value's share to within about 3 points. With a problem that
# names no feature, all the cases are equally near, and to use them all would be slow.
_MOST_TIED = 300


class Neighbours(NamedTuple):
    """Some cases, nearest first, with their distances and how many times each of them counts."""

    cases: Ints
    distances: Floats
    counts: Floats


class Retriever:
    """Computes the distances from a problem to all cases.

    A numeric or ordered feature contributes its squared difference, and a nominal one contributes 1
    if it differs. In a taxonomy, the difference is the path over the longest path. With `scale`, a
    numeric difference is measured in standard deviations. A feature that the problem lacks is left
    out. One that a case lacks contributes the mean over the cases that have it. In these means and
    standard deviations, a weighted case counts as that many repeats.

    Attributes:
        weights: the factor on each feature's contribution.
        held_out_weights: for each case that they were learned from, weights learned without it.
    """

    def __init__(self, cases: Cases, *, scale: bool = True) -> None:
        self.cases = cases
        self.weights: Floats = np.ones(len(cases.features))
        self.held_out_weights: Mapping[int, Floats] = {}
        self._nominal = np.array([feature.kind == "nominal" for feature in cases.features], bool)
        self._init_numbers(scale)
        self._init_names()

    def _init_numbers(self, scale: bool) -> None:
        counts, numbers = self.cases.counts, self.cases.values[:, ~self._nominal]
        missing = np.isnan(numbers)
        numbers[missing] = 0
        known = np.where((~missing).any(axis=0), counts @ ~missing, 1)
        self._mean = counts @ numbers / known
        numbers -= self._mean
        numbers[missing] = 0
        spread = np.sqrt(np.einsum("ij,ij->j", counts[:, np.newaxis] * numbers, numbers) / known)
        varies = spread > 1e-12 * np.abs(self._mean)
        self._unit = np.where(varies, spread, np.inf) if scale else np.ones_like(spread)
        numbers /= self._unit
        self._numbers, self._squares = numbers, numbers**2
        if missing.any():
            self._squares += missing * (spread / self._unit) ** 2

    def _init_names(self) -> None:
        """Give each nominal value a place on one axis, on which a missing one comes last."""
        features = list(compress(self.cases.features, self._nominal))
        sizes = np.array([len(feature.values) + 1 for feature in features], dtype=int)
        self._starts = sizes.cumsum() - sizes
        self._owners = np.repeat(np.arange(len(features)), sizes)
        self._missing = self._starts + sizes - 1
        self._places = self._places_of(self.cases.values)
        times = np.broadcast_to(self.cases.counts[:, np.newaxis], self._places.shape)
        times = totals(self._places, times, len(self._owners))
        times[self._missing] = 0
        self._rates = times / totals(self._owners, times, len(features)).clip(1e-300)[self._owners]
        self._trees = {
            at: ((paths := path_lengths(feature.kinds)) / max(1, paths.max())) ** 2
            for at, feature in enumerate(features)
            if feature.kinds
        }

    def share_lacking(self, problem: Floats) -> float:
        """Return the share of the features' weight that is on those which a problem lacks."""
        return float(self.weights[np.isnan(problem)].sum() / (self.weights.sum() or 1))

    def _places_of(self, problems: Floats) -> Ints:
        codes = problems[..., self._nominal]
        return np.asarray(np.where(np.isnan(codes), self._missing, codes + self._starts), np.int32)

    def _to_places(self, problem: Floats) -> Floats:
        """Return what each nominal value of a case, or its lack of one, adds for this problem."""
        places = self._places_of(problem)
        squares = (np.arange(len(self._owners)) != places[self._owners]).astype(float)
        is_given = places != self._missing
        for at, tree in self._trees.items():
            if is_given[at]:
                squares[self._starts[at] : self._missing[at]] = tree[places[at] - self._starts[at]]
        squares[self._missing] = totals(self._owners, squares * self._rates, len(places))
        return np.asarray(squares * is_given[self._owners])

    def _standardised(self, problems: Floats) -> tuple[Floats, Bools]:
        numbers = problems[..., ~self._nominal]
        present = ~np.isnan(numbers)
        return np.where(present, (numbers - self._mean) / self._unit, 0), present

    def distances(self, problem: Floats) -> Floats:
        """Return the distance to every case from a coded problem, in which NaN means missing."""
        (point, present), weights = self._standardised(problem), self.weights[~self._nominal]
        sizes = self._squares @ (weights * present) + weights @ point**2
        squares = sizes - 2 * (self._numbers @ (weights * point))
        squares[squares < 1e-12 * sizes] = 0
        if self._nominal.any():
            squares += self._to_places(problem)[self._places] @ self.weights[self._nominal]
        return np.asarray(np.sqrt(squares))

    def weighted(self, weights: Floats, held_out: Mapping[int, Floats]) -> "Retriever":
        other = copy(self)
        other.weights, other.held_out_weights = weights, held_out
        return other

    def among(self, cases: Ints) -> "Retriever":
        """Return a retriever of only these cases, which measures features as this one does."""
        other = copy(self)
        other.cases = Cases(self.cases.features, (), self.cases.values[cases])
        other._numbers, other._squares = self._numbers[cases], self._squares[cases]
        other._places = self._places[cases]
        return other

    def factors(self, cases: Ints) -> tuple[Floats, Floats, Ints]:
        """Return two matrices with a row for each of these cases, and the feature of each column.

        A row of the first times a row of the second is the squared distance, under equal weights,
        from the one case as a problem to the other. Each feature's part is in its own columns.
        """
        problems = self.cases.values[cases]
        point, present = self._standardised(problems)
        used = np.unique(self._places[cases])
        to_used = np.empty((len(cases), len(used)))
        for row, problem in zip(to_used, problems if len(used) else ()):
            row[:] = self._to_places(problem)[used]
        left = [point**2, -2 * point, present, to_used]
        is_at = self._places[cases][:, self._owners[used]] == used
        right = [np.ones_like(point), point, self._squares[cases], is_at]
        numeric, nominal = np.flatnonzero(~self._nominal), np.flatnonzero(self._nominal)
        owners = np.concatenate([numeric, numeric, numeric, nominal[self._owners[used]]])
        return np.hstack(left), np.hstack(right), owners


def nearest(distances: Floats, k: int) -> Ints:
    """Return the k nearest cases at a finite distance, in order. Ties go to the earlier case."""
    rounded = distances.astype(np.float32)
    edge = np.partition(rounded, k - 1)[k - 1] if k < len(rounded) else np.inf
    near = np.flatnonzero((rounded <= edge) & np.isfinite(distances))
    return near[np.argsort(rounded[near], kind="stable")[:k]]


def nearest_by_count(
    distances: Floats, counts: Floats, k: int, *, share_ties: bool = False
) -> Neighbours:
    """Return the nearest cases whose counts sum to k. The farthest may count only in part.

    Where several cases are equally near at that edge, the earlier ones are taken, as by `nearest`.
    But if any of them is weighted, they all share what is left of k in proportion to their counts,
    so that a light case cannot displace a heavy one by coming first in the file. With `share_ties`,
    they always do.
    """
    wanted = min(k, float(counts[np.isfinite(distances)].sum()))
    near = nearest(distances, math.ceil(min(len(counts), wanted / float(counts.min()))))
    # The slack keeps a sum such as 0.7 + 0.2 + 0.1 from falling just short of 1.
    last = min(len(near) - 1, int(np.searchsorted(counts[near].cumsum(), wanted * (1 - 1e-12))))
    rounded = distances.astype(np.float32)
    nearer = near[rounded[near] < rounded[near[last]]]
    tied = np.flatnonzero((rounded == rounded[near[last]]) & np.isfinite(distances))
    left, shares = wanted - counts[nearer].sum(), counts[tied]
    if (shares == 1).all() and not share_ties:
        tied = near[len(nearer) : last + 1]
        shares = np.minimum(1.0, left - np.arange(len(tied)))
    else:
        if len(tied) > max(k, _MOST_TIED):
            tied, times = np.unique(
                tied[systematic_sample(shares, max(k, _MOST_TIED))], return_counts=True
            )
            shares = times.astype(float)
        shares = left * (shares / shares.sum())
    cases = np.concatenate([nearer, tied])
    return Neighbours(cases, distances[cases], np.concatenate([counts[nearer], shares]))


def systematic_sample(counts: Floats, size: int, offset: float = 0.5) -> Ints:
    """Return `size` positions in `counts`, each occurring about in proportion to its count.

    They are taken at equal steps through the running sum, from this `offset` into the first step.
    If the counts are whole numbers that sum to `size`, each position occurs exactly that often.
    """
    ends = counts.cumsum()
    steps = (np.arange(size) + offset) * (ends[-1] / size)
    return np.asarray(np.searchsorted(ends[:-1], steps, side="right"))


def as_near(distances: Floats, cases: Ints) -> int:
    """Return how many cases are no farther than the last of `cases`, these included."""
    return max(len(cases), int(np.count_nonzero(distances <= distances[cases[-1]] * (1 + 1e-9))))
