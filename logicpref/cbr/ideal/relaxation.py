"""Blends of values, over which the Hamming loss is a convex logistic regression.

A solution at some beta gives each of its values the amount beta, and every other value 0. In a
blend, an open variable may share beta among its values. Its *lean* is those amounts less their
mean. The last axis of an array is the node, so that many nodes are solved at once.
"""

from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Codes, Floats, Ints, totals
from logicpref.cbr.distances import Hamming
from logicpref.model.parts.feedback import Feedback

_LARGEST_ODDS = 80  # whose exponential a 32-bit float still holds


class Regression:
    """What each variable adds to each pair's margin. Equal pairs are merged.

    `axes[axis, variable, pair]` gives that along a `basis` of the leans. The axis of values is as
    long as the largest domain, and the first k - 1 rows of the basis serve a domain of k values.
    """

    def __init__(self, feedback: Feedback, distance: Hamming) -> None:
        gains = np.ascontiguousarray(distance.gains(feedback.winners, feedback.losers))
        as_bytes = gains.view(f"V{gains[0].nbytes}").ravel()
        _, first, which = np.unique(as_bytes, return_index=True, return_inverse=True)
        self.weights = totals(which, feedback.weights, len(first))
        self.sizes = np.array(distance.space.sizes)
        self.exists = np.arange(max(2, self.sizes.max()))[:, np.newaxis] < self.sizes
        by_value = np.zeros((*self.exists.shape, len(first)))
        by_value.swapaxes(0, 1)[self.exists.T] = gains[first].T / distance.total
        self.basis = _helmert(len(self.exists))
        self.axes = _along(self.basis, by_value) * self.exists[1:, :, np.newaxis]
        self.reach = by_value.max(axis=0)
        """The most that a variable can add to a pair's margin, or take away."""
        self.scales = (self.axes**2).sum(axis=0) @ self.weights / np.maximum(self.sizes - 1, 1)
        """How strongly the loss depends on each variable. It is 0 if no pair differs there."""


class Blends(NamedTuple):
    """`lean` is indexed by value and by open variable. A gradient has the same form."""

    beta: Floats
    lean: Floats


class Nodes(NamedTuple):
    """Each holds the solutions with its `values` of the settled variables, at a range of betas.

    None of those has a loss below `floor`. `beta` and `lean` are its best blend so far.
    """

    values: Codes
    floor: Floats
    low: Floats
    high: Floats
    beta: Floats
    lean: Floats

    @property
    def blends(self) -> Blends:
        return Blends(self.beta, self.lean)

    def taken(self, which: Ints | Bools) -> "Nodes":
        return Nodes._make(each[..., which] for each in self)


class Relaxation(NamedTuple):
    """The loss of some nodes that all leave the same variables open."""

    weights: Floats
    sizes: Floats
    scales: Floats
    basis: Floats
    exists: Bools
    axes: Floats
    """A row for each axis of each open variable, and a column for each pair."""
    settled: Floats
    """What each node's settled variables add to each pair's margin."""

    @classmethod
    def of(cls, regression: Regression, opened: Ints, values: Codes) -> "Relaxation":
        chosen = np.equal.outer(np.arange(len(regression.exists)), values).astype(float)
        chosen[:, opened] = 0
        along = _along(regression.basis, chosen).reshape(-1, values.shape[1])
        axis, variable = np.nonzero(regression.exists[1:, opened])
        return cls(
            regression.weights[:, np.newaxis],
            regression.sizes[opened, np.newaxis].astype(float),
            regression.scales[opened, np.newaxis],
            regression.basis,
            regression.exists[:, opened, np.newaxis],
            regression.axes[axis, opened[variable]],
            regression.axes.reshape(len(along), -1).T @ along,
        )

    @property
    def in_use(self) -> Bools:
        """For each axis and open variable, whether `axes` has a row for it."""
        return self.exists[1:, :, 0]

    def roughly(self) -> "Relaxation":
        """Twice as quick, for finding a blend. Only the weights' proportions matter for that."""
        weights = self.weights / self.weights.max()
        return self._replace(
            weights=weights.astype(np.float32),
            scales=self.scales / self.weights.max(),
            axes=self.axes.astype(np.float32),
            settled=self.settled.astype(np.float32),
        )

    def odds(self, blends: Blends) -> Floats:
        """Each pair's log-odds for its winner."""
        precision = self.axes.dtype
        odds = self.axes.T @ _along(self.basis, blends.lean)[self.in_use].astype(precision)
        odds += blends.beta.astype(precision) * self.settled
        return np.asarray(odds)

    def gradient(self, odds: Floats) -> Blends:
        pull = self.weights / (-1 - np.exp(np.minimum(odds, _LARGEST_ODDS)))
        along = np.zeros((*self.in_use.shape, odds.shape[1]))
        along[self.in_use] = self.axes @ pull
        return Blends(np.einsum("pn,pn->n", self.settled, pull), _along(self.basis.T, along))


def _helmert(size: int) -> Floats:
    """Orthonormal rows that sum to 0. Row k sets value k + 1 against all the values before it."""
    rows = np.tri(size - 1, size) - np.eye(size - 1, size, 1) * np.arange(size)
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


def _along(matrix: Floats, array: Floats) -> Floats:
    """The matrix applied to the first axis."""
    return (matrix @ array.reshape(len(array), -1)).reshape(len(matrix), *array.shape[1:])
