"""Finds the past cases nearest to a problem, by Euclidean distance over their features."""

import numpy as np

from logicpref.model.arrays import Floats, Ints
from logicpref.model.cases import Cases


class Retriever:
    """Numbers and places on a scale count by their difference, and names by 1 if they differ.

    With `scale`, a difference is measured in standard deviations. A feature that the problem lacks
    is left out. One that a case lacks counts as the mean over the cases that have it.
    """

    def __init__(self, cases: Cases, *, scale: bool = True) -> None:
        self._nominal = np.array([feature.kind == "nominal" for feature in cases.features], bool)
        self._names = np.nan_to_num(cases.values[:, self._nominal], nan=-1).astype(np.int32)
        self._names_missing = self._names < 0
        numbers = cases.values[:, ~self._nominal]
        missing = np.isnan(numbers)
        numbers[missing] = 0
        known = np.maximum(1, len(numbers) - missing.sum(axis=0))
        self._mean = numbers.sum(axis=0) / known
        numbers -= self._mean
        numbers[missing] = 0
        spread = np.sqrt(np.einsum("ij,ij->j", numbers, numbers) / known)
        varies = spread > 1e-12 * np.abs(self._mean)
        self._unit = np.where(varies, spread, np.inf) if scale else np.ones_like(spread)
        numbers /= self._unit
        self._numbers, self._squares = numbers, numbers**2
        if missing.any():
            self._squares += missing * (spread / self._unit) ** 2

    def distances(self, problem: Floats) -> Floats:
        """From a coded problem to every case."""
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
            known = np.maximum(1, (~self._names_missing).sum(axis=0))
            squares -= self._names_missing @ (asked * (~differs).sum(axis=0) / known)
        return np.asarray(np.sqrt(squares))


def nearest(distances: Floats, k: int) -> Ints:
    """The k least finite distances' cases, nearest first; among equals, the earlier case."""
    rounded = distances.astype(np.float32)
    edge = np.partition(rounded, k - 1)[k - 1] if k < len(rounded) else np.inf
    near = np.flatnonzero((rounded <= edge) & np.isfinite(distances))
    return near[np.argsort(rounded[near], kind="stable")[:k]]


def as_near(distances: Floats, cases: Ints) -> int:
    """How many cases are no farther than the last of these."""
    return max(len(cases), int(np.count_nonzero(distances <= distances[cases[-1]] * (1 + 1e-9))))
