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

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arguments import require_range
from logicpref.base.arrays import Bools, Codes, Floats, Ints, Rows, logistic, softplus, totals
from logicpref.cbr.distances import Distance, Hamming, cells_at_once
from logicpref.model.domain.space import Point
from logicpref.model.parts.feedback import Feedback

MAX_BETA = 100.0
TOLERANCE = 1e-3
"""The gap in log-likelihood within which a solution counts as proved optimal.

Where the weights sum to over 100,000, it grows in proportion.
"""

_WEIGHT_AT_FULL_PRECISION = 100_000  # past this, CP-SAT's integers could not hold the tolerance
_SHARE_FOR_ROUNDING = 0.2  # of the tolerance; it saves a digit or two, and hardly slows a proof
_NEWTON_STEPS = 60  # enough even if every step is a bisection
_BETA_PRECISION = 1e-5  # the loss is flat there, so it is then right to about ten digits
# Once less than this share of the rows has yet to converge, dropping the rest pays for the copy.
_STILL_MOVING = 0.6


class Scored(NamedTuple):
    """A solution, the beta at which its loss is least, and that loss.

    The solution is a `point` of the grid, with the position of each of its `numbers` in its cell.
    """

    loss: float
    point: Point
    beta: float
    numbers: tuple[float, ...] = ()


class Likelihood:
    """Computes the loss of candidate solutions for one set of feedback.

    Attributes:
        tolerance: how far a proved optimum's loss may be above the true minimum.
        rounding_room: how much the loss may then still rise as its numbers are rounded.
        chunk: how many outcomes to score at once, and between two checks of a deadline.
    """

    def __init__(self, feedback: Feedback, distance: Distance, max_beta: float = MAX_BETA) -> None:
        self.feedback, self.distance, self.max_beta = feedback, distance, max_beta
        self.grid, self.space = distance.grid, distance.grid.space
        self.weights = feedback.weights
        tolerance = TOLERANCE * max(1, float(self.weights.sum()) / _WEIGHT_AT_FULL_PRECISION)
        self.rounding_room = tolerance * _SHARE_FOR_ROUNDING * bool(self.grid.cells)
        self.tolerance = tolerance - self.rounding_room
        values = len(self.grid.extended.owners)
        limits.DATA_CELLS.check(len(self.weights) * values, "this feedback")
        self.chunk = max(1, cells_at_once(distance) // max(len(self.weights), values))

    @cached_property
    def gains(self) -> Floats:
        """`Hamming.gains` for this feedback."""
        assert isinstance(self.distance, Hamming)
        return self.distance.gains(self.feedback)

    @cached_property
    def separated(self) -> Ints:
        """The variables of the extended space that matter, since some pair differs there."""
        winners, losers = self.feedback.winners, self.feedback.losers
        listed = (self.grid.extend(self.grid.solutions.listed(side)) for side in (winners, losers))
        differs = np.array(np.not_equal(*listed).any(axis=0))
        differs[: len(self.space)] = (winners != losers).any(axis=0)
        return np.flatnonzero(differs & (np.array(self.grid.extended.sizes) > 1))

    @cached_property
    def _differing(self) -> dict[int, tuple[Ints | slice, Feedback]]:
        """For each number, where the pairs are that may differ in it, and those pairs.

        A known solution's pairs each differ in one variable, so with many numbers, most are passed
        over. Picking pairs out takes time too, and pays only if they are under half.
        """
        found: dict[int, tuple[Ints | slice, Feedback]] = {}
        for x in self.grid.cells:
            pairs = np.flatnonzero(self.feedback.winners[:, x] != self.feedback.losers[:, x])
            are_few = 2 * len(pairs) < len(self.weights)
            found[x] = (
                (pairs, self.feedback.rows(pairs)) if are_few else (slice(None), self.feedback)
            )
        return found

    def margins(self, rows: Rows) -> Floats:
        """Return each pair's margin at each solution, in shape (solutions, pairs)."""
        distance, (winners, losers, *_) = self.distance, self.feedback
        if not isinstance(distance, Hamming):
            return distance(rows, losers) - distance(rows, winners)
        is_listed, gains = self._listed
        sums = (distance.one_hot(rows)[:, is_listed] @ gains.T).astype(float)
        if self.grid.cells and len(rows):
            self._add_numbers(sums, rows)
        return np.asarray(sums / distance.total)

    @cached_property
    def _listed(self) -> tuple[Bools | slice, Floats]:
        """Which values are not the cells of a number, and their `gains`."""
        is_listed = np.isin(self.grid.extended.owners, self.grid.solutions.numeric, invert=True)
        columns = is_listed if self.grid.cells else slice(None)
        return columns, self.gains[:, columns]

    def _add_numbers(self, sums: Floats, rows: Rows) -> None:
        """Add the numbers' gains to each solution's sums.

        A solution's neighbours each change one number, so only what differs from the first row is
        computed again.
        """
        assert isinstance(self.distance, Hamming)
        at_first = np.zeros(len(self.weights))
        for x, (pairs, feedback) in self._differing.items():
            changed = np.flatnonzero(rows[:, x] != rows[0, x])
            gains = self.distance.number_gains(feedback, x, rows[np.append(0, changed), x])
            at_first[pairs] += gains[0]
            where = changed if isinstance(pairs, slice) else np.ix_(changed, pairs)
            sums[where] += gains[1:] - gains[0]
        sums += at_first

    def losses(self, rows: Rows, beta: float) -> Floats:
        """Return each solution's loss at the given beta."""
        return np.concatenate(
            [softplus(-beta * self.margins(c)) @ self.weights for c in self._chunks(rows)]
        )

    def score(self, rows: Rows) -> tuple[Floats, Floats]:
        """Return each solution's least loss over all betas, and the beta that attains it."""
        return self._at_best_betas(map(self.margins, self._chunks(rows)))

    def least_losses(self, outcomes: Codes) -> Floats:
        """Return a lower bound on the losses in each outcome of the grid's extended space.

        Without numbers it is the loss itself. With them, the distance must be Hamming.
        """
        if not isinstance(self.distance, Hamming):
            return self.score(outcomes[:, : len(self.space)])[0]
        total = self.distance.total
        sums = (self.grid.extended.one_hot(c) @ self.gains.T for c in self._chunks(outcomes))
        return self._at_best_betas(each.astype(float) / total for each in sums)[0]

    def _at_best_betas(self, chunks: Iterable[Floats]) -> tuple[Floats, Floats]:
        losses, betas = [], []
        for margins, weights in map(self._tallied, chunks):
            betas.append(best_beta(margins, weights, self.max_beta))
            losses.append((softplus(-betas[-1][:, np.newaxis] * margins) * weights).sum(axis=1))
        return np.concatenate(losses), np.concatenate(betas)

    def best_of(self, outcomes: Codes, numbers: Floats | None = None) -> Scored:
        """Return the solution with the least loss. Among equals, the first one is taken.

        The arguments are those of `Grid.rows`.
        """
        rows = self.grid.rows(outcomes, numbers)
        losses, betas = self.score(rows)
        at = int((losses <= losses.min() + slack(losses.min())).argmax())
        positions = tuple(rows[at, self.grid.solutions.numeric].tolist())
        return Scored(float(losses[at]), tuple(outcomes[at].tolist()), float(betas[at]), positions)

    def _chunks(self, outcomes: Rows) -> list[Rows]:
        return [outcomes[at : at + self.chunk] for at in range(0, len(outcomes) or 1, self.chunk)]

    def _tallied(self, margins: Floats) -> tuple[Floats, Floats]:
        """Return the margins and their weights, with equal margins merged where that pays.

        Unless they are graded, Hamming margins take only `2 * total + 1` values.
        """
        weights = np.broadcast_to(self.weights, margins.shape)
        if not isinstance(self.distance, Hamming) or self.distance.is_graded:
            return margins, weights
        if 2 * (total := self.distance.total) >= len(self.weights):
            return margins, weights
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


def better(old: Scored, new: Scored) -> Scored:
    """Return the new solution if it beats the old one by more than rounding, or else the old."""
    return new if new.loss < old.loss - slack(old.loss) else old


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
