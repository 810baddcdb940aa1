"""The convex relaxation of the Hamming loss, which is a constrained logistic regression.

Give each value of each variable a coefficient. A solution at some beta sets the coefficient of each
of its values to beta, and all others to 0. A pair's log-odds, `beta * margin`, are linear in these
coefficients, so the loss is convex in them. The relaxation lets a free variable spread beta over
its values: its coefficients need only be non-negative and sum to beta. Their prices must also stay
within the `budgets`, which is a linear constraint.

A variable's mean coefficient follows from beta. So a point of the relaxation is stored as beta and
the *centred* coefficients, which sum to 0 for each variable.
Products with the data use Helmert contrasts, which need only k - 1 axes for k values.

The last axis of a node's arrays is the node, so that many nodes are solved at once. The axis of
values is as long as the largest domain, and `exists` masks the padding.
"""

from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Codes, Floats, Ints, totals
from logicpref.cbr.distances import Hamming
from logicpref.cbr.ideal.budgets import prices_of
from logicpref.cbr.likelihood import Likelihood

_LARGEST_LOG_ODDS = 80  # a 32-bit float still holds the exponential of this
_LEAST_SCALE = 1e-12  # of the greatest; the cells of a number may all have the same best gains


class Regression:
    """The design matrix of the regression, which all nodes share. Equal pairs are merged.

    Attributes:
        weights: (pairs,) the weight of each distinct pair.
        sizes: (variables,) the size of each domain.
        exists: (values, variables) whether the variable has this value.
        basis: (axes, values) the Helmert contrasts. The first k - 1 serve a domain of k values.
        axes: (axes, variables, pairs) what each contrast of each variable adds to a pair's margin.
        offset: (pairs,) the part of each margin that no contrast explains. Only graded variables
            have one.
        prices: (budgets, values, variables) what each value uses of each of the `budgets`.
    """

    def __init__(self, likelihood: Likelihood) -> None:
        distance, gains = likelihood.distance, np.ascontiguousarray(likelihood.gains)
        assert isinstance(distance, Hamming)
        as_bytes = gains.view(f"V{gains[0].nbytes}").ravel()
        _, first, which = np.unique(as_bytes, return_index=True, return_inverse=True)
        self.weights = totals(which, likelihood.weights, len(first))
        self.sizes = np.array(likelihood.grid.extended.sizes)
        self.exists = np.arange(max(2, self.sizes.max()))[:, np.newaxis] < self.sizes
        by_value = np.zeros((*self.exists.shape, len(first)))
        by_value.swapaxes(0, 1)[self.exists.T] = gains[first].T.astype(float) / distance.total
        means = by_value.sum(axis=0) / self.sizes[:, np.newaxis]
        self.offset = means.sum(axis=0)
        self.basis = _helmert(len(self.exists))
        self.axes = _along(self.basis, by_value) * self.exists[1:, :, np.newaxis]
        self.reach = np.abs((by_value - means) * self.exists[..., np.newaxis]).max(axis=0)
        """The most that a variable can add to a pair's margin, or take away."""
        self.scales = (self.axes**2).sum(axis=0) @ self.weights / np.maximum(self.sizes - 1, 1)
        """How strongly the loss depends on each variable."""
        self.scales += _LEAST_SCALE * (self.scales.max() or 1)
        self.prices = prices_of(likelihood.grid.linked, self.exists, likelihood.separated)


class RelaxedPoints(NamedTuple):
    """One point of the relaxation for each node, or the gradient at such points.

    `beta` has shape (nodes,), and `centred` has shape (values, free variables, nodes).
    """

    beta: Floats
    centred: Floats


class Nodes(NamedTuple):
    """Nodes of the branch and bound. Each stands for a set of solutions and a range of beta.

    Attributes:
        values: (variables, nodes) the codes of the fixed variables. Other rows are ignored.
        lower_bound: (nodes,) a lower bound on the loss in the node.
        low, high: (nodes,) the range of beta.
        beta, centred: the node's latest point of the relaxation, as in `RelaxedPoints`.
        multipliers: (budgets, nodes) the Lagrange multiplier of each budget at that point.
        penalty: (free variables, nodes) the curvature that each variable is expected to get in the
            next lower bound. The descent uses it as a quadratic penalty.
    """

    values: Codes
    lower_bound: Floats
    low: Floats
    high: Floats
    beta: Floats
    centred: Floats
    multipliers: Floats
    penalty: Floats

    @property
    def points(self) -> RelaxedPoints:
        return RelaxedPoints(self.beta, self.centred)

    def taken(self, which: Ints | Bools) -> "Nodes":
        """Return the selected nodes."""
        return Nodes._make(each[..., which] for each in self)


class Relaxation(NamedTuple):
    """The relaxed loss of some nodes that all leave the same variables free.

    The fields are those of `Regression` for the free variables, shaped to broadcast over nodes.
    """

    weights: Floats
    sizes: Floats
    scales: Floats
    basis: Floats
    exists: Bools
    axes: Floats
    """A row for each contrast of each free variable, and a column for each pair."""
    fixed: Floats
    """What each node's fixed variables add to each pair's margin, in shape (pairs, nodes)."""
    reach: Floats
    """The most that the free variables can add to each pair's margin, or take away."""
    prices: Floats
    """The centred prices of the free variables, in shape (budgets, values, free variables)."""
    spent: Floats
    """The fixed values' prices plus the free variables' mean prices, in shape (budgets, nodes)."""

    @classmethod
    def of(cls, regression: Regression, free: Ints, values: Codes) -> "Relaxation":
        """Return the relaxation of the nodes with these `free` variables and fixed `values`."""
        chosen = np.equal.outer(np.arange(len(regression.exists)), values).astype(float)
        chosen[:, free] = 0
        along = _along(regression.basis, chosen).reshape(-1, values.shape[1])
        fixed = regression.axes.reshape(len(along), -1).T @ along
        fixed += regression.offset[:, np.newaxis]
        axis, variable = np.nonzero(regression.exists[1:, free])
        prices = regression.prices[..., free]
        means = prices.sum(axis=1, keepdims=True) / regression.sizes[free]
        return cls(
            regression.weights[:, np.newaxis],
            regression.sizes[free, np.newaxis].astype(float),
            regression.scales[free, np.newaxis],
            regression.basis,
            regression.exists[:, free, np.newaxis],
            regression.axes[axis, free[variable]],
            fixed,
            regression.reach[free].sum(axis=0),
            (prices - means) * regression.exists[:, free],
            np.einsum("kvx,vxn->kn", regression.prices, chosen) + means.sum(axis=2),
        )

    @property
    def in_use(self) -> Bools:
        """Whether `axes` has a row for each contrast and free variable."""
        return self.exists[1:, :, 0]

    def in_single_precision(self) -> "Relaxation":
        """Return a copy in 32-bit floats, which is twice as quick but not fit for bounds.

        The weights are scaled to at most 1, which does not move the minimum.
        """
        unit = self.weights.max()
        scaled = self._replace(weights=self.weights / unit, scales=self.scales / unit)
        return Relaxation._make(
            each if each.dtype == bool else each.astype(np.float32) for each in scaled
        )

    def log_odds(self, points: RelaxedPoints) -> Floats:
        """Return the log-odds that each pair's winner wins, in shape (pairs, nodes)."""
        log_odds = self.axes.T @ _along(self.basis, points.centred)[self.in_use]
        log_odds += points.beta * self.fixed
        return np.asarray(log_odds)

    def gradient(self, slopes: Floats) -> RelaxedPoints:
        """Return the gradient of the loss, given its derivative in each pair's log-odds."""
        along = np.zeros((*self.in_use.shape, slopes.shape[1]), slopes.dtype)
        along[self.in_use] = self.axes @ slopes
        return RelaxedPoints(np.einsum("pn,pn->n", self.fixed, slopes), _along(self.basis.T, along))

    def overspent(self, points: RelaxedPoints) -> Floats:
        """Return by how much the points exceed each budget, in shape (budgets, nodes)."""
        return np.asarray(self.spent * points.beta + np.tensordot(self.prices, points.centred))

    def charges(self, multipliers: Floats) -> RelaxedPoints:
        """Return the gradient of the sum of `overspent` times these Lagrange multipliers."""
        return RelaxedPoints(
            (self.spent * multipliers).sum(axis=0), np.tensordot(self.prices, multipliers, (0, 0))
        )


def pair_losses(log_odds: Floats) -> Floats:
    """Return `softplus(-log_odds)` several times as fast. Only its absolute error is small."""
    against = -log_odds
    losses = np.exp(against.clip(-_LARGEST_LOG_ODDS, _LARGEST_LOG_ODDS))
    losses += 1
    return np.asarray(np.maximum(np.log(losses, out=losses), against, out=losses))


def _helmert(size: int) -> Floats:
    """Orthonormal rows that sum to 0. Row k sets value k + 1 against all the values before it."""
    rows = np.tri(size - 1, size) - np.eye(size - 1, size, 1) * np.arange(size)
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


def _along(matrix: Floats, array: Floats) -> Floats:
    """Multiply the first axis of the array by the matrix."""
    return (matrix @ array.reshape(len(array), -1)).reshape(len(matrix), *array.shape[1:])
