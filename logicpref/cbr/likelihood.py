"""The paper's logit model of a comparison, equations (3) to (5), and Newton's method for beta.

For a candidate ideal solution y, the *margin* of a compared pair is how much nearer its winner is
to y than its loser. The precision beta says how reliably the nearer solution wins:

    margin = distance(loser, y) - distance(winner, y)
    P(winner beats loser) = logistic(beta * margin)
    loss(y, beta) = sum over pairs of weight * softplus(-beta * margin)

The *loss* is the negative log-likelihood, which all the searches in `ideal` minimise. For a fixed y
it is convex in beta, so `best_beta` minimises it by Newton's method, safeguarded by bisection. Beta
is capped, since its estimate is infinite when no pair contradicts y.
"""

from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arguments import require_range
from logicpref.base.arrays import Codes, Floats, logistic, softplus, totals
from logicpref.cbr.distances import Distance, Hamming, cells_at_once
from logicpref.model.domain.space import Point
from logicpref.model.parts.feedback import Feedback

MAX_BETA = 100.0
TOLERANCE = 1e-3
"""The gap in log-likelihood within which a solution counts as proved optimal.

Where the weights sum to over 100,000, it grows in proportion.
"""

_WEIGHT_AT_FULL_PRECISION = 100_000  # past this, CP-SAT's integers could not hold the tolerance
_NEWTON_STEPS = 60  # enough even if every step is a bisection
_BETA_PRECISION = 1e-5  # the loss is flat there, so it is then right to about ten digits
# Once less than this share of the rows has yet to converge, dropping the rest pays for the copy.
_STILL_MOVING = 0.6


class Scored(NamedTuple):
    """A solution, the beta at which its loss is least, and that loss."""

    loss: float
    point: Point
    beta: float


class Likelihood:
    """Computes the loss of candidate solutions for one set of feedback.

    Attributes:
        tolerance: how far a proved optimum's loss may be above the true minimum.
        chunk: how many outcomes to score at once, and between two checks of a deadline.
    """

    def __init__(self, feedback: Feedback, distance: Distance, max_beta: float = MAX_BETA) -> None:
        self.feedback, self.distance, self.max_beta = feedback, distance, max_beta
        self.space = distance.space
        self.weights = feedback.weights
        self.tolerance = TOLERANCE * max(1, float(self.weights.sum()) / _WEIGHT_AT_FULL_PRECISION)
        limits.DATA_CELLS.check(len(self.weights) * len(self.space.owners), "this feedback")
        self.chunk = max(
            1, cells_at_once(distance) // max(len(self.weights), len(self.space.owners))
        )
        self._gains = None
        if isinstance(distance, Hamming):
            self._gains = distance.gains(feedback.winners, feedback.losers).T.astype(np.float32)

    def margins(self, outcomes: Codes) -> Floats:
        """Return each pair's margin at each outcome, in shape (outcomes, pairs)."""
        if self._gains is not None and isinstance(self.distance, Hamming):
            sums = self.space.one_hot(outcomes) @ self._gains
            return np.asarray(sums.astype(float) / self.distance.total)
        winners, losers, *_ = self.feedback
        return self.distance(outcomes, losers) - self.distance(outcomes, winners)

    def losses(self, outcomes: Codes, beta: float) -> Floats:
        """Return each outcome's loss at the given beta."""
        return np.concatenate(
            [softplus(-beta * self.margins(c)) @ self.weights for c in self._chunks(outcomes)]
        )

    def score(self, outcomes: Codes) -> tuple[Floats, Floats]:
        """Return each outcome's least loss over all betas, and the beta that attains it."""
        losses, betas = [], []
        for chunk in self._chunks(outcomes):
            margins, weights = self._tallied(self.margins(chunk))
            betas.append(best_beta(margins, weights, self.max_beta))
            losses.append((softplus(-betas[-1][:, np.newaxis] * margins) * weights).sum(axis=1))
        return np.concatenate(losses), np.concatenate(betas)

    def best_of(self, outcomes: Codes) -> Scored:
        """Return the outcome with the least loss. Among equals, the first one is taken."""
        losses, betas = self.score(outcomes)
        at = int((losses <= losses.min() + slack(losses.min())).argmax())
        return Scored(float(losses[at]), tuple(outcomes[at].tolist()), float(betas[at]))

    def _chunks(self, outcomes: Codes) -> list[Codes]:
        return [outcomes[at : at + self.chunk] for at in range(0, len(outcomes) or 1, self.chunk)]

    def _tallied(self, margins: Floats) -> tuple[Floats, Floats]:
        """Return the margins and their weights, with equal margins merged where that pays.

        Hamming margins take only `2 * total + 1` values, however many pairs there are.
        """
        weights = np.broadcast_to(self.weights, margins.shape)
        if not isinstance(self.distance, Hamming) or 2 * self.distance.total >= len(self.weights):
            return margins, weights
        total = self.distance.total
        shape = len(margins), 2 * total + 1
        level = np.rint((margins + 1) * total).astype(int) + shape[1] * np.arange(shape[0])[:, None]
        merged = totals(level, weights, shape[0] * shape[1]).reshape(shape)
        return np.broadcast_to(np.arange(-total, total + 1) / total, shape), merged


def require_beta(max_beta: float) -> None:
    """Raise `InputError` unless the cap on beta is in the supported range."""
    require_range("the cap on beta", max_beta, 1e-6, 1e4)


def slack(loss: float) -> float:
    """Return the largest difference from this loss that is put down to rounding."""
    return 1e-10 * loss + 1e-300


def best_beta(margins: Floats, weights: Floats, max_beta: float) -> Floats:
    """Return the beta in `[0, max_beta]` with the least loss, for each row of margins.

    The loss is convex in beta. A Newton step that leaves the bracket is replaced by bisection.
    """
    weighted_margins = weights * margins
    rising = weighted_margins.sum(axis=1) > 1e-12 * np.abs(weighted_margins).sum(axis=1)
    capped = rising & ((weighted_margins * logistic(-max_beta * margins)).sum(axis=1) >= 0)
    betas = np.where(capped, float(max_beta), 0.0)
    rows = np.flatnonzero(rising & ~capped)
    margins, weighted_margins = margins[rows], weighted_margins[rows]
    beta, low, high = np.zeros(len(rows)), np.zeros(len(rows)), np.full(len(rows), float(max_beta))
    for _ in range(_NEWTON_STEPS):
        wrong = logistic(-beta[:, np.newaxis] * margins)
        ascent = (weighted_margins * wrong).sum(axis=1)
        curvature = (weighted_margins * margins * wrong * (1 - wrong)).sum(axis=1)
        low, high = np.where(ascent > 0, beta, low), np.where(ascent > 0, high, beta)
        step = ascent / np.maximum(curvature, 1e-200)
        beta = np.where((low <= beta + step) & (beta + step <= high), beta + step, (low + high) / 2)
        betas[rows] = beta
        moving = np.abs(step) > _BETA_PRECISION * beta
        if not moving.any():
            break
        if moving.mean() < _STILL_MOVING:
            rows, beta, low, high = rows[moving], beta[moving], low[moving], high[moving]
            margins, weighted_margins = margins[moving], weighted_margins[moving]
    return betas
