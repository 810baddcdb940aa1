"""Finds the likeliest real numbers within cells of the grid, by spatial branch and bound.

The exact searches give each cell the best margins that any of its numbers has, so their losses are
only lower bounds. They pass the outcomes that may still win to `best_within`, which is exact.

A node is a box of numbers, with the listed values fixed. Along one number, a pair's margin is
linear, apart from kinks at the pair's own two numbers. In each node:

1. Each margin is replaced by a linear function that lies above it. The two are equal unless the box
   has one of the pair's kinks inside it.
2. The loss of those margins is convex in beta and in beta times each number. A few projected Newton
   steps come near its minimum, and the tangent plane there gives a lower bound. The bound is valid
   however poor the point is.
3. The true loss at that point may improve the best solution.
4. A box that may still beat the best is split at a kink, along its least exact number.
"""

from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Codes, Floats, Ints, logistic, softplus
from logicpref.cbr.distances import Hamming
from logicpref.cbr.likelihood import Likelihood, Scored, best_beta, better
from logicpref.solvers.deadline import Deadline

_CELLS_AT_ONCE = 60_000  # boxes times pairs times numbers: about 30 ms
_NEWTON_STEPS = 12  # most boxes need five; one that needs more is split instead
_STEP_LENGTHS = (1, 1 / 4, 1 / 16, 1 / 256)
_RIDGE = 1e-9  # as a share of the Hessian's diagonal, for directions in which the loss is flat
_NARROWEST = 1e-14  # a box that is no wider is a point, as far as floats can tell


class _Boxes(NamedTuple):
    """For each node: its `outcome`'s index, its ends in shape (nodes, numbers), and its bound."""

    outcome: Ints
    lows: Floats
    highs: Floats
    bound: Floats

    def taken(self, which: Ints) -> "_Boxes":
        return _Boxes._make(each[which] for each in self)


def best_within(
    likelihood: Likelihood, outcomes: Codes, best: Scored, deadline: Deadline
) -> tuple[Scored, float]:
    """Return the best of `best` and the solutions in these outcomes, and a bound on the latter.

    The bound is within the tolerance of the best loss, unless time runs out. The distance must be
    Hamming if there are numbers.
    """
    if not len(outcomes):
        return best, np.inf
    if not likelihood.grid.cells:
        found = likelihood.best_of(outcomes)
        return better(best, found), found.loss
    bounds = likelihood.least_losses(likelihood.grid.extend(outcomes))
    boxes = _Boxes(np.arange(len(outcomes)), *likelihood.grid.ends(outcomes), bounds)
    at_once = max(1, _CELLS_AT_ONCE // (len(likelihood.weights) * len(likelihood.grid.cells)))
    closed = np.inf
    while True:
        order = np.argsort(boxes.bound, kind="stable")
        may_win = int((boxes.bound < best.loss - likelihood.tolerance).sum())
        closed = min([closed, *boxes.bound[order[may_win : may_win + 1]].tolist()])
        if not may_win or deadline.passed:
            return best, float(boxes.bound.min(initial=closed))
        now, later = (boxes.taken(part) for part in np.split(order[:may_win], [at_once]))
        children, numbers = _branched(likelihood, outcomes[now.outcome], now)
        best = better(best, likelihood.best_of(outcomes[now.outcome], numbers))
        is_point = (children.highs - children.lows).max(axis=1) <= _NARROWEST
        closed = float(children.bound[is_point].min(initial=closed))
        children = children.taken(np.flatnonzero(~is_point))
        boxes = _Boxes._make(map(np.concatenate, zip(later, children)))


def _branched(likelihood: Likelihood, outcomes: Codes, boxes: _Boxes) -> tuple[_Boxes, Floats]:
    """Bound each box and split it. Return the halves, and the best numbers of each relaxation."""
    distance, feedback, (_, lows, highs, _) = likelihood.distance, likelihood.feedback, boxes
    assert isinstance(distance, Hamming)
    at_lows = likelihood.margins(likelihood.grid.rows(outcomes, lows))
    rises, errors, cuts = [], [], []
    for x, low, high in zip(likelihood.grid.cells, lows.T, highs.T):
        start, end = (distance.number_gains(feedback, x, at) / distance.total for at in (low, high))
        # A margin is highest at the winner's number, so that is where it can lie above its chord.
        winners, losers = feedback.winners[:, x], feedback.losers[:, x]
        share = (winners - low[:, np.newaxis]) / np.maximum(high - low, _NARROWEST)[:, np.newaxis]
        peak = np.abs(losers - winners) * distance.weights[x] / distance.total
        excess = np.where((share > 0) & (share < 1), peak - start - share * (end - start), 0)
        at_lows += excess.clip(0)
        rises.append(end - start)
        cut, kinks = _cuts(np.unique([winners, losers]), low, high)
        cuts.append(cut)
        errors.append((high - low) * (kinks + 1e-3))  # with no kinks, the widest side is split
    shares, bounds = _relaxed(at_lows, np.stack(rises, axis=-1), likelihood)
    side = np.equal.outer(np.argmax(errors, axis=0), np.arange(len(errors)))
    middles = np.transpose(cuts)
    halves = _Boxes(
        np.tile(boxes.outcome, 2),
        np.vstack([lows, np.where(side, middles, lows)]),
        np.vstack([np.where(side, middles, highs), highs]),
        np.tile(np.maximum(bounds, boxes.bound), 2),
    )
    return halves, (lows * (1 - shares) + highs * shares).clip(lows, highs)


def _cuts(kinks: Floats, lows: Floats, highs: Floats) -> tuple[Floats, Ints]:
    """Return each interval's middle kink, or else its middle, and how many kinks it has."""
    first, stop = np.searchsorted(kinks, lows, side="right"), np.searchsorted(kinks, highs)
    middle = kinks[np.minimum((first + stop) // 2, len(kinks) - 1)]
    return np.where(first < stop, middle, (lows + highs) / 2), np.maximum(stop - first, 0)


def _relaxed(start: Floats, rises: Floats, likelihood: Likelihood) -> tuple[Floats, Floats]:
    """Minimise the loss of the margins `start + rises @ shares`, with each share from 0 to 1.

    `start` has shape (boxes, pairs), and `rises` (boxes, pairs, numbers). Return the shares, and a
    lower bound on each box's loss at any beta.
    """
    weights, top = likelihood.weights, likelihood.max_beta
    most = np.array([top, *np.ones(rises.shape[-1])])
    # If any shares have a best beta above 0, then those with the greatest sum of margins do.
    greatest = (weights @ rises > 0).astype(float)

    def margins_at(points: Floats) -> Floats:
        return np.asarray(start + (rises @ points[..., 1:, np.newaxis])[..., 0])

    points = np.column_stack([np.zeros(len(start)), np.full(greatest.shape, 0.5)])
    for _ in range(_NEWTON_STEPS):
        margins = margins_at(points)
        points[:, 0] = best_beta(margins, np.broadcast_to(weights, margins.shape), top)
        beta, shares = points[:, :1], points[:, 1:]
        wrong = logistic(-beta * margins)
        residuals = weights * wrong
        losses = softplus(-beta * margins) @ weights
        pulls = (residuals[:, np.newaxis] @ rises)[:, 0]
        along_beta = (residuals * margins).sum(axis=1)
        best_corner = along_beta + (pulls.clip(0) - pulls * shares).sum(axis=1)
        bounds = losses + beta[:, 0] * along_beta - top * best_corner.clip(0)
        if (losses - bounds.clip(0) < likelihood.tolerance / 4).all():
            break
        slopes = np.concatenate([margins[..., np.newaxis], beta[..., np.newaxis] * rises], axis=-1)
        descent = np.column_stack([along_beta, beta * pulls])
        is_free = np.where(descent > 0, points < most, points > 0)
        slopes *= is_free[:, np.newaxis]
        hessian = slopes.swapaxes(1, 2) @ (slopes * (residuals * (1 - wrong))[..., np.newaxis])
        hessian += np.eye(len(most)) * (_RIDGE * hessian + 1e-100)
        step = np.linalg.solve(hessian, (descent * is_free)[..., np.newaxis])[..., 0]
        tried = np.array([points + length * step for length in (*_STEP_LENGTHS, 0)]).clip(0, most)
        taken = (softplus(-tried[..., :1] * margins_at(tried)) @ weights).argmin(axis=0)
        points = tried[taken, np.arange(len(taken))]
        points[beta[:, 0] == 0, 1:] = greatest[beta[:, 0] == 0]
    return points[:, 1:], bounds
