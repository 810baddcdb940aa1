"""Lower bounds on the loss (the negative log-likelihood) in the nodes of the branch and bound.

A bound is valid from any point of the convex relaxation, so the relaxation need not be solved to
optimality. It is derived in three steps:

1. Each pair's loss lies above a parabola that is tangent to it at the point, over all the log-odds
   that the node allows (`pair_curvatures`). The parabolas sum to a quadratic minorant of the loss.
2. That quadratic's Hessian is replaced by a smaller diagonal one, with one curvature for each free
   variable and one for beta (`diagonal_below`). The least eigenvalue says how large these may be.
3. The minorant is now a sum of one term for each variable. So is the Lagrangian term of each
   budget, which is added since no feasible solution makes it positive. Over real solutions, the sum
   is least where each variable takes its cheapest value. What remains is a quadratic in beta, whose
   minimum and roots have closed forms (`LowerBounds`).

Where step 2 would cost too much or the Hessian is singular, the curvatures are 0. The bound is then
that of the tangent plane, as in the Frank-Wolfe duality gap.

Steps 1 and 2 run in 32-bit floats where they can, and the bound is lowered by the most that
rounding can then have added. Sums over the pairs that enter the bound directly have 64 bits.
"""

from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.cbr.ideal.curvature import Diagonal, diagonal_below, pair_curvatures, products
from logicpref.cbr.ideal.relaxation import Nodes, Relaxation, pair_losses

# The errors allowed for, relative to `_magnitudes`. In 32 bits, the roundings of a pair's loss,
# slope and curvature add up to 17 times the machine epsilon at worst, and this is 25 times.
_SINGLE_ROUNDING = 3e-6
_DOUBLE_ROUNDING = 1e-12
_GAP_PER_ROUNDING = 3  # nearer to the cutoff, as on a plateau, only 64 bits could prune a node
_MOST_SINGLE_CELLS = 500_000  # axes times pairs; 32 bits then cost 3% of the Hessian's diagonal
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
    """The next `penalty` of the nodes."""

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
        return nodes._replace(
            lower_bound=self.least(nodes), low=low, high=high, penalty=self.penalty
        )


def lower_bounds_of(relaxation: Relaxation, nodes: Nodes, cutoff: float) -> LowerBounds:
    """Return the bounding quadratics that follow from the nodes' points of the relaxation.

    The `cutoff` is the loss at which a node is pruned. It only decides how precisely to compute.
    """
    beta, centred = nodes.points
    log_odds = relaxation.log_odds(nodes.points)
    magnitudes, rounding = _magnitudes(relaxation, nodes, log_odds), _DOUBLE_ROUNDING
    is_far = cutoff - nodes.lower_bound > _GAP_PER_ROUNDING * _SINGLE_ROUNDING * magnitudes
    if 2 * is_far.sum() > len(is_far) and relaxation.axes.size <= _MOST_SINGLE_CELLS:
        log_odds, rounding = log_odds.astype(np.float32), _SINGLE_ROUNDING
    losses = pair_losses(log_odds)
    slopes = np.exp(-losses) - 1
    loss = (relaxation.weights.T @ losses)[0] - rounding * magnitudes
    slope = relaxation.gradient(slopes * relaxation.weights)
    diagonal = Diagonal(np.zeros_like(beta), *np.zeros((2, *nodes.penalty.shape)))
    if products(*relaxation.axes.shape):
        curvatures = pair_curvatures(relaxation, nodes, log_odds, losses, slopes)
        diagonal = diagonal_below(relaxation, nodes, curvatures)

    # In a real solution, a variable's centred coefficients have the squared length
    # beta ** 2 * (1 - 1 / size) whatever its value, so the value enters only the linear term.
    charges, pull = relaxation.charges(nodes.multipliers), diagonal.variables * centred
    costs = np.where(relaxation.exists, slope.centred + charges.centred - pull, np.inf)
    cheapest = costs.min(axis=0)
    constant = loss - slope.beta * beta + diagonal.beta * beta**2 / 2
    constant -= ((slope.centred - pull / 2) * centred).sum(axis=(0, 1))
    linear = slope.beta + charges.beta - diagonal.beta * beta + cheapest.sum(axis=0)
    square = (diagonal.beta + (diagonal.variables * (1 - 1 / relaxation.sizes)).sum(axis=0)) / 2
    return LowerBounds(constant, linear, square, costs - cheapest, diagonal.proposed)


def _magnitudes(relaxation: Relaxation, nodes: Nodes, log_odds: Floats) -> Floats:
    """Return how large the numbers can be, in all, that each node's bound is summed from."""
    weights = relaxation.weights[:, 0]
    margins = weights @ np.abs(relaxation.fixed) + weights @ relaxation.reach
    return np.asarray(weights.sum() + weights @ np.abs(log_odds) + margins * nodes.high)
