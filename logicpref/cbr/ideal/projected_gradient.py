"""Approximate minimisation of the convex relaxation, by projected gradient descent.

The step lengths are those of Barzilai and Borwein (1988), and each coordinate is scaled by how
strongly the loss depends on it (a diagonal preconditioner). Only a few steps are taken, in 32-bit
floats, and the projection is approximate. None of that affects correctness: a poor point only gives
a weaker lower bound.

A budget enters the projection through its Lagrange multiplier, which each step improves by Newton's
method. The lower bound then uses the same multiplier.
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
# Where no variable mixes values, a multiplier seems to move nothing, and Newton's step would be
# huge. So this share of the variables always counts as mixed.
_LEAST_MIXED = 0.1
_IN_USE = 1e-4  # of beta; a smaller coefficient is 0 but for rounding
_TINY = 1e-30


def descend(relaxation: Relaxation, nodes: Nodes, steps: int, deadline: Deadline) -> Nodes:
    """Return the nodes with their points of the relaxation improved by some gradient steps.

    For each free variable, the objective adds this quadratic penalty to the loss:

        penalty / 2 * (beta ** 2 * (1 - 1 / size) - sum(centred ** 2))

    It is 0 at every real solution and positive where values are mixed, so it tightens the bound.
    """
    loss, unit = relaxation.in_single_precision(), relaxation.weights.max()
    low, high, beta, centred, multipliers, penalty = (
        each.astype(np.float32)
        for each in (
            nodes.low,
            nodes.high,
            *nodes.points,
            nodes.multipliers / unit,
            nodes.penalty / unit,
        )
    )
    own_scale = (loss.weights.T @ loss.fixed**2)[0]
    scale = RelaxedPoints(own_scale + _LEAST_BETA_SCALE * loss.scales.mean(), loss.scales)
    beta_penalty = (penalty * (1 - 1 / loss.sizes)).sum(axis=0)
    here, before = RelaxedPoints(beta, centred), None
    length = np.full_like(beta, _FIRST_LENGTH)
    for _ in range(steps):
        if deadline.passed:
            break
        plain = _gradient(loss, here)
        slope = RelaxedPoints(
            plain.beta + beta_penalty * here.beta, plain.centred - penalty * here.centred
        )
        if before:
            length = _length(_minus(here, before[0]), _minus(slope, before[1]), scale, length)
        before = here, slope
        target = _stepped(here, slope, length, scale)
        if len(multipliers):
            charged = _stepped(target, loss.charges(multipliers), length, scale)
            trial = _projected(charged, loss, low, high, scale)
            multipliers = (multipliers + _rises(loss, trial, multipliers, scale) / length).clip(0)
            target = _stepped(target, loss.charges(multipliers), length, scale)
        here = _projected(target, loss, low, high, scale)
    # The lower bound relies on the centred coefficients summing to 0 in 64 bits too.
    return nodes._replace(
        beta=here.beta.astype(float),
        centred=_centred(here.centred.astype(float), relaxation),
        multipliers=multipliers.astype(float) * unit,
    )


def _gradient(loss: Relaxation, points: RelaxedPoints) -> RelaxedPoints:
    """Return the gradient of the loss. It works in place, since the arrays of pairs are large."""
    odds = loss.log_odds(points)
    with np.errstate(over="ignore"):  # infinite odds give a slope of 0, as they should
        np.exp(odds, out=odds)
    odds += 1
    return loss.gradient(np.divide(-loss.weights, odds, out=odds))


def _stepped(
    points: RelaxedPoints, slope: RelaxedPoints, length: Floats, scale: RelaxedPoints
) -> RelaxedPoints:
    return RelaxedPoints(
        points.beta - length / scale.beta * slope.beta,
        points.centred - length / scale.centred * slope.centred,
    )


def _rises(
    loss: Relaxation, points: RelaxedPoints, multipliers: Floats, scale: RelaxedPoints
) -> Floats:
    """Return Newton's step for each multiplier, to bring projected points to the budget's limit.

    A higher multiplier saves in two ways. Each variable shifts to the cheaper of the values that it
    uses, and beta moves. The budgets that bind share the step, since they may pull the same way.
    """
    in_use = (points.centred + points.beta / loss.sizes > _IN_USE * points.beta) & loss.exists
    prices, used = loss.prices[..., np.newaxis], in_use.astype(np.float32)
    means = (prices * used).sum(axis=1) / np.maximum(used.sum(axis=0), 1)
    spread = (prices - means[:, np.newaxis]) ** 2 * used + _LEAST_MIXED * prices**2
    savings = (spread / scale.centred).sum(axis=(1, 2))
    savings += (loss.spent + means.sum(axis=1)) ** 2 / (scale.beta + scale.centred.sum() / 2)
    overspent = loss.overspent(points)
    binding = ((overspent > 0) | (multipliers > 0)).sum(axis=0, dtype=np.float32)
    return np.asarray(overspent / (savings * np.maximum(binding, 1) + _TINY))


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
    target: RelaxedPoints, loss: Relaxation, low: Floats, high: Floats, scale: RelaxedPoints
) -> RelaxedPoints:
    """Return about the nearest points that have no negative coefficient and a beta in range.

    This is an active-set projection onto each variable's simplex. A coefficient that would be
    negative is set to 0, and the variable's other values are all shifted to keep the sum. A larger
    beta makes the shifts smaller, so it is chosen along with them.
    """
    beta, shift = target.beta.clip(low, high), np.zeros(1, np.float32)
    for _ in range(_PROJECTION_ROUNDS):
        is_empty = (target.centred + shift < -beta / loss.sizes) & loss.exists
        empty = is_empty.sum(axis=0, dtype=np.float32)
        others = np.maximum(loss.sizes - empty, 1)
        shift_at_zero = (target.centred * is_empty).sum(axis=0) / others
        shift_per_beta = empty / (loss.sizes * others)
        pull = scale.beta * target.beta - (scale.centred * shift_at_zero).sum(axis=0)
        stiffness = scale.beta + (scale.centred * shift_per_beta).sum(axis=0)
        beta = (pull / stiffness).clip(low, high)
        shift = shift_at_zero + shift_per_beta * beta
    centred = np.maximum(target.centred + shift, -beta / loss.sizes) * loss.exists
    return RelaxedPoints(beta, _centred(centred, loss))


def _centred(coefficients: Floats, loss: Relaxation) -> Floats:
    return np.asarray(coefficients - coefficients.sum(axis=0) / loss.sizes * loss.exists)
