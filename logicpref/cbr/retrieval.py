"""The retrieval step: k-nearest-neighbour search over the cases' features.

`Retriever` computes the Euclidean distance from a problem to every case, by a full scan. `nearest`
then selects k cases, and `nearest_by_count` does the same where a weighted case counts as several.
Distances are compared as 32-bit floats, so that rounding errors seldom break ties.
"""

import math
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Floats, Ints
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
    if it differs. With `scale`, a difference is measured in standard deviations. A feature that the
    problem lacks is left out. One that a case lacks contributes the mean over the cases that have
    it. In these means and standard deviations, a weighted case counts as that many repeats.
    """

    def __init__(self, cases: Cases, *, scale: bool = True) -> None:
        self._nominal = np.array([feature.kind == "nominal" for feature in cases.features], bool)
        self._names = np.nan_to_num(cases.values[:, self._nominal], nan=-1).astype(np.int32)
        self._names_missing = self._names < 0
        self._counts, counts = cases.counts, cases.counts[:, np.newaxis]
        numbers = cases.values[:, ~self._nominal]
        missing = np.isnan(numbers)
        numbers[missing] = 0
        known = self._count_of(~missing, if_none=1)
        self._mean = (counts * numbers).sum(axis=0) / known
        numbers -= self._mean
        numbers[missing] = 0
        spread = np.sqrt(np.einsum("ij,ij->j", counts * numbers, numbers) / known)
        varies = spread > 1e-12 * np.abs(self._mean)
        self._unit = np.where(varies, spread, np.inf) if scale else np.ones_like(spread)
        numbers /= self._unit
        self._numbers, self._squares = numbers, numbers**2
        if missing.any():
            self._squares += missing * (spread / self._unit) ** 2

    def _count_of(self, marked: Bools, if_none: float = 0) -> Floats:
        """Return how many cases the marked rows stand for, in each column."""
        counts = self._counts @ marked
        return np.where(counts > 0, counts, if_none)

    def distances(self, problem: Floats) -> Floats:
        """Return the distance to every case from a coded problem, in which NaN means missing."""
        given = ~np.isnan(problem)
        present = given[~self._nominal]
        point = np.where(present, (problem[~self._nominal] - self._mean) / self._unit, 0)
        sizes = self._squares @ present.astype(float) + point @ point
        squares = sizes - 2 * (self._numbers @ point)
        squares[squares < 1e-12 * sizes] = 0
        asked = given[self._nominal]
        differs = (self._names != np.nan_to_num(problem[self._nominal]).astype(np.int32)) & asked
        squares += np.count_nonzero(differs, axis=1)
        if self._names_missing.any():
            known = self._count_of(~self._names_missing, if_none=1)
            squares -= self._names_missing @ (asked * self._count_of(~differs) / known)
        return np.asarray(np.sqrt(squares))


def nearest(distances: Floats, k: int) -> Ints:
    """Return the k nearest cases at a finite distance, in order. Ties go to the earlier case."""
    rounded = distances.astype(np.float32)
    edge = np.partition(rounded, k - 1)[k - 1] if k < len(rounded) else np.inf
    near = np.flatnonzero((rounded <= edge) & np.isfinite(distances))
    return near[np.argsort(rounded[near], kind="stable")[:k]]


def nearest_by_count(distances: Floats, counts: Floats, k: int) -> Neighbours:
    """Return the nearest cases whose counts sum to k. The farthest may count only in part.

    Where several cases are equally near at that edge, the earlier ones are taken, as by `nearest`.
    But if any of them is weighted, they all share what is left of k in proportion to their counts,
    so that a light case cannot displace a heavy one by coming first in the file.
    """
    wanted = min(k, float(counts[np.isfinite(distances)].sum()))
    near = nearest(distances, math.ceil(min(len(counts), wanted / float(counts.min()))))
    # The slack keeps a sum such as 0.7 + 0.2 + 0.1 from falling just short of 1.
    last = min(len(near) - 1, int(np.searchsorted(counts[near].cumsum(), wanted * (1 - 1e-12))))
    rounded = distances.astype(np.float32)
    nearer = near[rounded[near] < rounded[near[last]]]
    tied = np.flatnonzero((rounded == rounded[near[last]]) & np.isfinite(distances))
    left, shares = wanted - counts[nearer].sum(), counts[tied]
    if (shares == 1).all():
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
