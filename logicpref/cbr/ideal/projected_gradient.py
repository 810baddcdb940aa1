"""Approximate minimisation of the convex relaxation, by projected gradient descent.

The step lengths are those of Barzilai and Borwein (1988), and each coordinate is scaled by how
strongly the loss depends on it (a diagonal preconditioner). Only a few steps are taken, in 32-bit
floats, and the projection is approximate. None of that affects correctness: a poor point only gives
a weaker lower bound.
"""

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.cbr.ideal.relaxation import Nodes, Relaxation, RelaxedPoints
from logicpref.solvers.deadline import Deadline

# A length of 4 is Newton's step for one variable at even odds, where the curvature is greatest.
_FIRST_LENGTH = 2.0
_LENGTHS = (0.2, 200.0)
_PROJECTION_ROUNDS = 2  # a third round seldom sets another coefficient to 0
# Beta's scale is 0 until some variables are fixed, so this share of their mean scale is added.
_LEAST_BETA_SCALE = 0.01
_TINY = 1e-200


def descend(
    relaxation: Relaxation, nodes: Nodes, penalty: Floats, steps: int, deadline: Deadline
) -> Nodes:
    """Return the nodes with their points of the relaxation improved by some gradient steps.

    For each free variable, the objective adds this quadratic penalty to the loss:

        penalty / 2 * (beta ** 2 * (1 - 1 / size) - sum(centred ** 2))

    It is 0 at every real solution and positive where values are mixed, so it tightens the bound.
    """
    loss = relaxation.in_single_precision()
    penalty = penalty / relaxation.weights.max()
    own_scale = (loss.weights.T @ loss.fixed**2)[0]
    scale = RelaxedPoints(own_scale + _LEAST_BETA_SCALE * loss.scales.mean(), loss.scales)
    beta_penalty = (penalty * (1 - 1 / loss.sizes)).sum()
    here, before = nodes.points, None
    length = np.full(len(nodes.beta), _FIRST_LENGTH)
    for _ in range(steps):
        if deadline.passed:
            break
        plain = loss.gradient(loss.log_odds(here))
        slope = RelaxedPoints(
            plain.beta + beta_penalty * here.beta, plain.centred - penalty * here.centred
        )
        if before:
            length = _length(_minus(here, before[0]), _minus(slope, before[1]), scale, length)
        before = here, slope
        step = RelaxedPoints(
            length * slope.beta / scale.beta, length / scale.centred * slope.centred
        )
        here = _projected(_minus(here, step), loss, nodes, scale)
    return nodes._replace(beta=here.beta, centred=here.centred)


def _minus(first: RelaxedPoints, second: RelaxedPoints) -> RelaxedPoints:
    return RelaxedPoints(first.beta - second.beta, first.centred - second.centred)


def _length(
    moved: RelaxedPoints, gradient_change: RelaxedPoints, scale: RelaxedPoints, last: Floats
) -> Floats:
    """Return the Barzilai-Borwein step length: one over the curvature along the last step."""
    distance = scale.beta * moved.beta**2 + (scale.centred * moved.centred**2).sum(axis=(0, 1))
    curvature = moved.beta * gradient_change.beta + (moved.centred * gradient_change.centred).sum(
        axis=(0, 1)
    )
    return np.where(
        curvature > _TINY, np.clip(distance / np.maximum(curvature, _TINY), *_LENGTHS), last
    )


def _projected(
    target: RelaxedPoints, loss: Relaxation, nodes: Nodes, scale: RelaxedPoints
) -> RelaxedPoints:
    """Return about the nearest points that have no negative coefficient and a beta in range.

    This is an active-set projection onto each variable's simplex. A coefficient that would be
    negative is set to 0, and the variable's other values are all shifted to keep the sum. A larger
    beta makes the shifts smaller, so it is chosen along with them.
    """
    beta, shift = target.beta.clip(nodes.low, nodes.high), np.zeros(1)
    for _ in range(_PROJECTION_ROUNDS):
        is_empty = (target.centred + shift < -beta / loss.sizes) & loss.exists
        empty = is_empty.sum(axis=0)
        others = np.maximum(loss.sizes - empty, 1)
        shift_at_zero = (target.centred * is_empty).sum(axis=0) / others
        shift_per_beta = empty / (loss.sizes * others)
        pull = scale.beta * target.beta - (scale.centred * shift_at_zero).sum(axis=0)
        stiffness = scale.beta + (scale.centred * shift_per_beta).sum(axis=0)
        beta = (pull / stiffness).clip(nodes.low, nodes.high)
        shift = shift_at_zero + shift_per_beta * beta
    centred = np.maximum(target.centred + shift, -beta / loss.sizes) * loss.exists
    return RelaxedPoints(beta, centred - centred.sum(axis=0) / loss.sizes * loss.exists)
