"""Lower bounds on the loss (the negative log-likelihood) in the nodes of the branch and bound.

A bound is valid from any point of the convex relaxation, so the relaxation need not be solved to
optimality. It is derived in three steps:

1. Each pair's loss lies above a parabola that is tangent to it at the point, over all the log-odds
   that the node allows (`_pair_curvatures`). The parabolas sum to a quadratic minorant of the loss.
2. That quadratic's Hessian is replaced by a smaller diagonal one, with one curvature for each free
   variable and one for beta (`_diagonal_curvatures`). The smallest eigenvalue says how large these
   may be.
3. The minorant is now a sum of one term for each variable. Over real solutions, it is least where
   each variable takes its cheapest value. What remains is a quadratic in beta, whose minimum and
   roots have closed forms (`LowerBounds`).

Where step 2 would cost too much or the Hessian is singular, the curvatures are 0. The bound is then
that of the tangent plane, as in the Frank-Wolfe duality gap.
"""

from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, logistic, softplus
from logicpref.cbr.ideal.relaxation import Nodes, Relaxation

_PAIRS_PER_AXIS = 3  # with fewer, too little curvature is left to pay for finding it
_MOST_PRODUCTS = 3e9  # for the curvature of one batch: about a fifth of a second
# The variables take the first of these shares of the least eigenvalue that leaves beta a curvature
# of 0 or more.
_SHARES = (0.95, 0.7, 0.4)
_FLAT = 1e-6  # a curvature below this share of the mean may be rounding alone
_NARROWEST = 0.01  # log-odds; over a shorter span, rounding would hide a loss's curvature
_CURVATURE_ROUNDING = 1e-8  # taken off each curvature, so that rounding cannot make it too large
_ROUNDING = 1e-12  # the relative error allowed for in the numbers that a bound is summed from
_TINY = 1e-200


class LowerBounds(NamedTuple):
    """For each node, a quadratic in beta that lies below the loss of all its solutions.

    At each beta, the loss is at least `constant + linear * beta + square * beta ** 2`. For one
    particular solution, each free variable's value adds its entry of `costs` to `linear`. `costs`
    has shape (values, free variables, nodes), and is 0 at each variable's cheapest value.
    """

    constant: Floats
    linear: Floats
    square: Floats
    costs: Floats
    penalty: Floats
    """Each free variable's curvature, which the next descent uses as a quadratic penalty."""

    def least(self, nodes: Nodes, extra: Floats | float = 0.0) -> Floats:
        """Return each node's bound over its range of beta, with `extra` added to `linear`."""
        linear = self.linear + extra
        beta = np.clip(-linear / (2 * self.square + _TINY), nodes.low, nodes.high)
        least = self.constant + linear * beta + self.square * beta**2
        return np.asarray(np.maximum(nodes.lower_bound, least))

    def narrowed(self, nodes: Nodes, cutoff: float) -> Nodes:
        """Return the nodes with their new bounds, and only the betas that may beat the cutoff."""
        constant = self.constant - cutoff
        root = np.sqrt(np.maximum(0, self.linear**2 - 4 * self.square * constant))
        # This form of the quadratic formula avoids cancellation, and also works if `square` is 0.
        half = -(self.linear + np.copysign(root + _TINY**0.5, self.linear)) / 2
        zeros = np.sort([constant / half, half / (self.square + _TINY)], axis=0)
        low, high = zeros.clip(nodes.low, nodes.high)
        return nodes._replace(lower_bound=self.least(nodes), low=low, high=high)


def lower_bounds_of(relaxation: Relaxation, nodes: Nodes, reach: Floats) -> LowerBounds:
    """Return the bounding quadratics that follow from the nodes' points of the relaxation.

    `reach` is the most that the free variables can add to each pair's margin, or take away.
    """
    beta, centred = nodes.points
    log_odds = relaxation.log_odds(nodes.points)
    losses = softplus(-log_odds)
    loss, slope = (relaxation.weights.T @ losses)[0], relaxation.gradient(log_odds)
    penalty, beta_curvature = np.zeros_like(relaxation.sizes), np.zeros_like(beta)
    axes, pairs = relaxation.axes.shape
    if pairs >= _PAIRS_PER_AXIS * axes and pairs * axes**2 <= _MOST_PRODUCTS:
        curvatures = _pair_curvatures(log_odds, losses, _log_odds_range(relaxation, nodes, reach))
        penalty, beta_curvature = _diagonal_curvatures(relaxation, curvatures) or (
            penalty,
            beta_curvature,
        )

    # In a real solution, a variable's centred coefficients have the squared length
    # beta ** 2 * (1 - 1 / size) whatever its value, so the value enters only the linear term.
    costs = np.where(relaxation.exists, slope.centred - penalty * centred, np.inf)
    cheapest = costs.min(axis=0)
    constant = loss - slope.beta * beta + beta_curvature * beta**2 / 2
    constant -= ((slope.centred - penalty * centred / 2) * centred).sum(axis=(0, 1))
    linear = slope.beta - beta_curvature * beta + cheapest.sum(axis=0)
    square = (beta_curvature + (penalty * (1 - 1 / relaxation.sizes)).sum()) / 2
    constant -= _ROUNDING * relaxation.weights.sum() * (1 + nodes.high)
    return LowerBounds(constant, linear, square, costs - cheapest, penalty)


def _log_odds_range(relaxation: Relaxation, nodes: Nodes, reach: Floats) -> tuple[Floats, Floats]:
    """Return the least and the greatest log-odds that each pair can have in each node."""
    least = relaxation.fixed - reach[:, np.newaxis]
    most = relaxation.fixed + reach[:, np.newaxis]
    return (
        np.minimum(least * nodes.low, least * nodes.high),
        np.maximum(most * nodes.low, most * nodes.high),
    )


def _pair_curvatures(log_odds: Floats, losses: Floats, extremes: tuple[Floats, Floats]) -> Floats:
    """Return a curvature for each pair that keeps its parabola below its loss in all the nodes.

    The loss curves less the farther the log-odds are from 0, so the ends of their range decide.
    """
    slopes = -logistic(-log_odds)
    spans = (
        np.minimum(extremes[0] - log_odds, -_NARROWEST),
        np.maximum(extremes[1] - log_odds, _NARROWEST),
    )
    curvatures = [
        2 * (softplus(-log_odds - span) - losses - slopes * span) / span**2 for span in spans
    ]
    return np.asarray(np.maximum(0, np.minimum(*curvatures).min(axis=1) - _CURVATURE_ROUNDING))


def _diagonal_curvatures(
    relaxation: Relaxation, curvatures: Floats
) -> tuple[Floats, Floats] | None:
    """Return a curvature for each free variable, and one for each node's beta.

    The Hessian of the pairs' parabolas, minus the diagonal matrix of these, is positive
    semidefinite. The result is None if no such positive curvatures are found.
    """
    roots = np.sqrt(curvatures * relaxation.weights[:, 0])
    axes, fixed = relaxation.axes * roots, relaxation.fixed * roots[:, np.newaxis]
    hessian = axes @ axes.T
    _, owners = np.nonzero(relaxation.in_use)
    own = np.bincount(owners, hessian.diagonal())[:, np.newaxis] / (relaxation.sizes - 1)
    if own.min() <= _FLAT * own.mean():
        return None
    units = own[owners] ** -0.5
    values, vectors = np.linalg.eigh(hessian * units * units.T)
    if values[0] <= _FLAT:
        return None
    coupling = (vectors.T @ (axes @ fixed * units)) ** 2
    along_beta = (fixed**2).sum(axis=0)
    for share in _SHARES:
        # What is left for beta is the Schur complement.
        left = along_beta - (1 / (values - share * values[0])) @ coupling * (1 + _FLAT)
        if (left >= 0).all():
            return share * values[0] * own, left
    return None
