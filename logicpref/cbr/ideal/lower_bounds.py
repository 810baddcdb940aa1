"""A floor under the loss of every solution of a node. It holds from any blend, good or bad.

Each pair's loss lies above a parabola that touches it at the blend, for all the odds that the node
allows. The sum of those lies above a quadratic with a separate term for each variable. Among
solutions, that is least where each variable takes its cheapest value.
"""

from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, logistic, softplus
from logicpref.cbr.ideal.relaxation import Nodes, Relaxation

_PAIRS_PER_AXIS = 3  # with fewer, too little curvature is left to pay for finding it
_MOST_PRODUCTS = 3e9  # for the curvature of one batch: about a fifth of a second
# Of the least curvature, the variables take the first of these shares that leaves some for beta.
_SHARES = (0.95, 0.7, 0.4)
_FLAT = 1e-6  # a curvature below this share of the mean may be rounding alone
_NARROWEST = 0.01  # odds; over a shorter way, rounding would hide how a loss bends
_BEND_ROUNDING = 1e-8
_ROUNDING = 1e-12  # of the numbers that a floor is summed from
_TINY = 1e-200


class Floors(NamedTuple):
    """At each beta, a solution's loss is at least `constant + linear * beta + square * beta ** 2`.

    Each of its open variables' values adds its entry of `costs` to `linear`.
    """

    constant: Floats
    linear: Floats
    square: Floats
    costs: Floats
    surcharge: Floats
    """The curvature that each open variable took."""

    def least(self, nodes: Nodes, extra: Floats | float = 0.0) -> Floats:
        """Over each node's betas, with something added to `linear`."""
        linear = self.linear + extra
        beta = np.clip(-linear / (2 * self.square + _TINY), nodes.low, nodes.high)
        least = self.constant + linear * beta + self.square * beta**2
        return np.asarray(np.maximum(nodes.floor, least))

    def narrowed(self, nodes: Nodes, cutoff: float) -> Nodes:
        """With their new floors, and with only the betas at which those are under the cutoff."""
        constant = self.constant - cutoff
        root = np.sqrt(np.maximum(0, self.linear**2 - 4 * self.square * constant))
        # In this form neither zero loses digits, and a straight line is no special case.
        half = -(self.linear + np.copysign(root + _TINY**0.5, self.linear)) / 2
        zeros = np.sort([constant / half, half / (self.square + _TINY)], axis=0)
        low, high = zeros.clip(nodes.low, nodes.high)
        return nodes._replace(floor=self.least(nodes), low=low, high=high)


def floors_of(relaxation: Relaxation, nodes: Nodes, reach: Floats) -> Floors:
    """`reach` is the most that the open variables can add to each pair's margin, or take away."""
    beta, lean = nodes.blends
    odds = relaxation.odds(nodes.blends)
    losses = softplus(-odds)
    loss, slope = (relaxation.weights.T @ losses)[0], relaxation.gradient(odds)
    surcharge, beta_bend = np.zeros_like(relaxation.sizes), np.zeros_like(beta)
    axes, pairs = relaxation.axes.shape
    if pairs >= _PAIRS_PER_AXIS * axes and pairs * axes**2 <= _MOST_PRODUCTS:
        bends = _least_bends(odds, losses, _extreme_odds(relaxation, nodes, reach))
        surcharge, beta_bend = _curvatures(relaxation, bends) or (surcharge, beta_bend)

    # A solution's lean has the squared length beta ** 2 * (1 - 1 / size), whatever its values.
    costs = np.where(relaxation.exists, slope.lean - surcharge * lean, np.inf)
    cheapest = costs.min(axis=0)
    constant = loss - slope.beta * beta + beta_bend * beta**2 / 2
    constant -= ((slope.lean - surcharge * lean / 2) * lean).sum(axis=(0, 1))
    linear = slope.beta - beta_bend * beta + cheapest.sum(axis=0)
    square = (beta_bend + (surcharge * (1 - 1 / relaxation.sizes)).sum()) / 2
    constant -= _ROUNDING * relaxation.weights.sum() * (1 + nodes.high)
    return Floors(constant, linear, square, costs - cheapest, surcharge)


def _extreme_odds(relaxation: Relaxation, nodes: Nodes, reach: Floats) -> tuple[Floats, Floats]:
    least = relaxation.settled - reach[:, np.newaxis]
    most = relaxation.settled + reach[:, np.newaxis]
    return (
        np.minimum(least * nodes.low, least * nodes.high),
        np.maximum(most * nodes.low, most * nodes.high),
    )


def _least_bends(odds: Floats, losses: Floats, extremes: tuple[Floats, Floats]) -> Floats:
    """How much each pair's parabola may bend, in all the nodes.

    The loss bends less the farther the odds are from even, so the ends of their range decide.
    """
    slopes = -logistic(-odds)
    ways = np.minimum(extremes[0] - odds, -_NARROWEST), np.maximum(extremes[1] - odds, _NARROWEST)
    bends = [2 * (softplus(-odds - way) - losses - slopes * way) / way**2 for way in ways]
    return np.asarray(np.maximum(0, np.minimum(*bends).min(axis=1) - _BEND_ROUNDING))


def _curvatures(relaxation: Relaxation, bends: Floats) -> tuple[Floats, Floats] | None:
    """A curvature for each variable, and one for each node's beta, that the parabolas all cover."""
    roots = np.sqrt(bends * relaxation.weights[:, 0])
    axes, settled = relaxation.axes * roots, relaxation.settled * roots[:, np.newaxis]
    hessian = axes @ axes.T
    _, owners = np.nonzero(relaxation.in_use)
    own = np.bincount(owners, hessian.diagonal())[:, np.newaxis] / (relaxation.sizes - 1)
    if own.min() <= _FLAT * own.mean():
        return None
    units = own[owners] ** -0.5
    values, vectors = np.linalg.eigh(hessian * units * units.T)
    if values[0] <= _FLAT:
        return None
    coupling = (vectors.T @ (axes @ settled * units)) ** 2
    along_beta = (settled**2).sum(axis=0)
    for share in _SHARES:
        # What is left for beta is the Schur complement.
        left = along_beta - (1 / (values - share * values[0])) @ coupling * (1 + _FLAT)
        if (left >= 0).all():
            return share * values[0] * own, left
    return None
