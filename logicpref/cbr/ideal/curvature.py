"""How much the loss must curve in a node, which is what makes its lower bound tight.

These are steps 1 and 2 of `lower_bounds`. Every node gets curvatures of its own. That takes a few
times as long as one set for a whole batch, but it leaves a tenth of the nodes or fewer.

The diagonal that is put below a Hessian is the perturbation of *quadratic convex reformulation*,
whose best choice would take a semidefinite program. Here it is only improved a little in each node,
and handed on to the node's children. Any choice is valid, since it is then scaled to fit.
"""

from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.cbr.ideal.relaxation import Nodes, Relaxation, pair_losses

_PAIRS_PER_AXIS = 3  # with fewer, too little curvature is left to pay for finding it
MOST_PRODUCTS = (
    3 * 10**9
)  # multiplications for the Hessians of one batch: about a tenth of a second
_NARROWEST = 0.1  # log-odds; over a shorter span, rounding would hide a loss's curvature
_RIDGE = 1e-20  # keeps the Hessian's diagonal above 0, and is far below the rounding allowed for
_SQUARINGS = 7  # the least eigenvalue is then at most about 2% too low; an eighth gains no time
_LEAST_SHARE = 0.1  # of the mean; a variable that has lost its curvature must be able to regain it
_DECIDED_NEED = 0.15  # curvature on a decided variable still raises the cost of its other values
# A curvature changes by at most 5 ** 0.05, or 8%, from a node to its children. Steps of half or
# twice this size do as well.
_MOST_IMBALANCE = 5.0
_STEP = 0.05
_TINY = 1e-30


class Diagonal(NamedTuple):
    """A diagonal matrix that lies below each node's Hessian, and a better guess for its children.

    `beta` has shape (nodes,), and the others have shape (free variables, nodes).
    """

    beta: Floats
    variables: Floats
    proposed: Floats


def products(axes: int, pairs: int) -> int:
    """Return the multiplications for one node's Hessian, or 0 if it is not worth computing."""
    amount = pairs * axes**2
    return amount if pairs >= _PAIRS_PER_AXIS * axes and amount <= MOST_PRODUCTS else 0


def pair_curvatures(
    relaxation: Relaxation, nodes: Nodes, log_odds: Floats, losses: Floats, slopes: Floats
) -> Floats:
    """Return, for each pair and node, a curvature that keeps the pair's parabola below its loss.

    The parabola has these `losses` and `slopes` at these `log_odds`. The loss curves less the
    farther the log-odds are from 0, so the ends of their range decide. It does no harm to widen the
    range to include 0, and then only the highest beta matters.
    """
    fixed, reach, high = (
        each.astype(log_odds.dtype)
        for each in (relaxation.fixed, relaxation.reach[:, np.newaxis], nodes.high)
    )

    def to_meet_the_loss_at(ends: Floats) -> Floats:
        span = ends - log_odds
        return np.asarray(2 * (pair_losses(ends) - losses - slopes * span) / span**2)

    lowest = np.minimum((fixed - reach) * high, log_odds - _NARROWEST).clip(max=0)
    highest = np.maximum((fixed + reach) * high, log_odds + _NARROWEST).clip(min=0)
    return np.asarray(np.minimum(*map(to_meet_the_loss_at, (lowest, highest))).clip(min=0))


def diagonal_below(relaxation: Relaxation, nodes: Nodes, curvatures: Floats) -> Diagonal:
    """Return a diagonal such that the Hessian of the parabolas, minus it, is positive semidefinite.

    It is the largest such multiple of each node's `penalty`, and 0 where the Hessian is singular.
    """
    precision, unit = curvatures.dtype, relaxation.weights.max()
    hessians = _hessians(relaxation, curvatures * (relaxation.weights / unit).astype(precision))
    _, owners = np.nonzero(relaxation.in_use)
    over_axes = np.equal.outer(np.arange(len(relaxation.sizes)), owners) / (relaxation.sizes - 1)
    own = _diagonals(hessians).T.astype(float)
    of_variables, of_beta = over_axes @ own[:-1], own[-1]
    shares = nodes.penalty / unit / of_variables + _TINY
    of_variables *= (shares / shares.mean(axis=0)).clip(min=_LEAST_SHARE)

    scaling = (np.vstack([of_variables[owners], of_beta]).T ** -0.5).astype(precision, order="C")
    hessians *= scaling[:, :, np.newaxis]
    hessians *= scaling[:, np.newaxis]
    least, in_the_way = _least_eigenvalues(hessians)
    # This is the most that rounding can have moved an eigenvalue, in the sums over the pairs.
    least -= (
        (len(curvatures) + len(own)) * np.finfo(precision).eps / 2 * _diagonals(hessians).sum(1)
    )
    multiple = unit * least.clip(min=0)
    of_variables *= multiple
    changes = _rebalancing(relaxation, nodes, over_axes @ in_the_way.T[:-1] + _TINY)
    return Diagonal(multiple * of_beta, of_variables, of_variables * changes)


def _hessians(relaxation: Relaxation, curvatures: Floats) -> Floats:
    """Return each node's Hessian, with a row for each of the axes and a last one for beta."""
    size = len(relaxation.axes) + 1
    hessians = np.empty((curvatures.shape[1], size, size), curvatures.dtype)
    design, scaled = np.empty((2, size, len(curvatures)), curvatures.dtype)
    design[:-1] = relaxation.axes
    # One node at a time stays in the cache, and numpy halves the work of a symmetric product.
    for hessian, roots, fixed in zip(
        hessians, np.sqrt(curvatures.T, order="C"), relaxation.fixed.T
    ):
        design[-1] = fixed
        np.multiply(design, roots, out=scaled)
        np.matmul(scaled, scaled.T, out=hessian)
    _diagonals(hessians)[:] += _RIDGE
    return hessians


def _diagonals(matrices: Floats) -> Floats:
    """Return a view of each matrix's diagonal, which can be written to."""
    return np.asarray(np.einsum("nii->ni", matrices))


def _least_eigenvalues(matrices: Floats) -> tuple[Floats, Floats]:
    """Return a lower bound on each symmetric matrix's least eigenvalue, and each row's part in it.

    No eigenvalue is farther from a `centre` than the spectral radius of `centre - matrix`, and that
    is at most the k-th root of the Frobenius norm of its k-th power. Repeated squaring finds this
    several times as fast as LAPACK finds eigenvalues. The power tends to a projection on the
    eigenvectors of the least eigenvalues, so its rows' squared lengths say where those lie.
    """
    # By Gershgorin's theorem, this is at least as near to the greatest eigenvalue as to the least.
    centre = (np.abs(matrices).sum(axis=1).max(axis=1) + _diagonals(matrices).min(axis=1)) / 2
    power = -matrices
    _diagonals(power)[:] += centre[:, np.newaxis]
    radius = np.full(len(power), 1 + power[0].size * float(np.finfo(power.dtype).eps))
    for done in range(_SQUARINGS + 1):
        power = power @ power if done else power
        rows = np.einsum("nij,nij->ni", power, power)
        norms = np.sqrt(rows.sum(axis=1) + _TINY)
        radius *= norms.astype(float) ** (0.5**done)
        power /= norms[:, np.newaxis, np.newaxis]
    return centre - radius, rows


def _rebalancing(relaxation: Relaxation, nodes: Nodes, in_the_way: Floats) -> Floats:
    """Return factors that move curvature to the variables where it raises the bound most.

    A variable needs curvature as far as its point mixes values, and is `in_the_way` of the others'
    as far as it has a part in the least eigenvalues. At the best diagonal, these are in proportion.
    """
    if_decided = nodes.beta**2 * (1 - 1 / relaxation.sizes) + _TINY
    need = (1 - (nodes.centred**2).sum(axis=0) / if_decided).clip(min=0) + _DECIDED_NEED
    imbalance = need / need.sum(axis=0) * in_the_way.sum(axis=0) / in_the_way
    factors = imbalance.clip(1 / _MOST_IMBALANCE, _MOST_IMBALANCE) ** _STEP
    return np.asarray(factors / factors.mean(axis=0))
