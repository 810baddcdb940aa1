"""An exact search for the ideal solution that calls CP-SAT at one beta at a time.

`FixedBeta` minimises the loss over solutions at a single beta. This module covers the whole range
of beta with finitely many such solves, by one-dimensional global optimisation with a bound on the
second derivative.

Let F(beta) be the least loss of any solution that has not been scored yet. If no solution's loss
has a second derivative above c on `[a, b]`, then on that interval

    F(beta) >= chord(beta) - c * (beta - a) * (b - beta) / 2

where the chord joins the lower bounds at a and at b. The interval with the least lower bound is
split, at the cost of one solve. A solution that a solve finds is scored at its own best beta, and
excluded from later solves. The search ends when no interval can beat the best solution scored.

Below, the *sag* of an interval is `c * (b - a) ** 2 / 2`, and the *headroom* at a beta is how far
its lower bound lies above the best loss.
"""

from bisect import bisect
from functools import cache
from itertools import pairwise, starmap
from math import inf, log, sqrt
from typing import NamedTuple

from logicpref.cbr.ideal import branch_and_bound
from logicpref.cbr.ideal.fixed_beta import FixedBeta
from logicpref.cbr.ideal.searches import SearchResult
from logicpref.cbr.ideal.within_cells import best_within
from logicpref.cbr.likelihood import Likelihood, Scored
from logicpref.model.domain.space import Point
from logicpref.solvers.deadline import Deadline

# A solve proves losses up to a cutoff, and takes longer the higher that is. These cap how far above
# the best loss it goes. They only trade few slow solves for many quick ones, never exactness.
_HEADROOM_AT_BEST_BETA = 0.9  # in log-likelihood
_HEADROOM_PER_LOG_BETA = 3.0  # away from the best beta all losses rise, so a proof there is cheap
_USUAL_LOSS = 50  # both were tuned at this loss (about 90 comparisons), and grow with a larger one


class _Interval(NamedTuple):
    """From beta `low` to `high`, no unscored solution has a loss below `lower_bound`."""

    lower_bound: float
    low: float
    high: float


class BetaSearch:
    """The state of the search: a lower bound at each of some betas, and the best solution.

    It can be run again after its time is up, and loses only the solve that was cut short.
    """

    def __init__(self, likelihood: Likelihood, start: Scored, deadline: Deadline) -> None:
        self._likelihood, self._deadline = likelihood, deadline.with_grace()
        self._tolerance = likelihood.tolerance
        self._solver = FixedBeta(likelihood)
        self._relaxation = (
            branch_and_bound.RelaxationSolver(likelihood, start)
            if branch_and_bound.is_applicable(likelihood)
            else None
        )
        self._curvature = cache(self._solver.curvature)
        self._termwise_bound = cache(self._solver.lower_bound)
        self.best = start
        self._scored: list[Point] = []
        self._scored_bound = inf
        self._score(start.point)
        coin_flips = log(2) * float(likelihood.weights.sum())
        top = likelihood.max_beta
        self._bound_at = {0.0: coin_flips, top: self._termwise_bound(top, top)}
        self._overall_bound = self._cheap_bound(0, top)
        self._solved = {0.0}

    def found(self) -> SearchResult:
        """Return the best solution and the lower bound so far."""
        of_the_rest = min(self._scored_bound, self._weakest().lower_bound)
        lower_bound = min(self.best.loss, max(self._overall_bound, of_the_rest))
        return SearchResult(self.best, lower_bound, tie_candidates=tuple(self._scored))

    def run(self, turn: Deadline) -> None:
        """Solve at more betas until the best solution is proved, or raise `OutOfTimeError`."""
        while True:
            lower_bound, low, high = self._weakest()
            if self.best.beta not in self._solved:
                # This is where a better solution is likeliest to be, and where a tie would be.
                self._solve(self.best.beta, turn)
            elif lower_bound >= self.best.loss - self._tolerance:
                return
            elif high not in self._solved:
                self._solve(high, turn)
            else:
                self._solve(sqrt(low * high) if low else high / 2, turn)

    def _cheap_bound(self, low: float, high: float) -> float:
        """Return the better of two bounds that need no solve: termwise, or by the relaxation."""
        termwise = self._termwise_bound(low, high)
        if self._relaxation is None:
            return termwise
        return max(termwise, self._relaxation.lower_bound(low, high, self._deadline))

    def _weakest(self) -> _Interval:
        """Return the interval with the least lower bound."""
        return min(starmap(self._interval, pairwise(sorted(self._bound_at))))

    def _sag(self, low: float, high: float) -> float:
        """Return the sag: at a fraction s of the way, a loss is at least chord - sag s (1 - s)."""
        return self._curvature(low) * (high - low) ** 2 / 2

    def _interval(self, low: float, high: float) -> _Interval:
        sag = self._sag(low, high)
        rise = self._bound_at[high] - self._bound_at[low]
        # Where the sagging chord is lowest, as a share of the way along.
        share = min(1, max(0, (1 - rise / sag) / 2)) if sag else float(rise < 0)
        lowest_point = self._bound_at[low] + rise * share - sag * share * (1 - share)
        return _Interval(max(lowest_point, self._termwise_bound(low, high)), low, high)

    def _cutoff(self, beta: float) -> float:
        """Return the loss up to which a solve at this beta should search.

        A higher cutoff is slower, so it is no higher than it takes to close the intervals on both
        sides. An interval is closed when its lower bound reaches the best loss.
        """
        others = sorted(set(self._bound_at) - {beta})
        at = bisect(others, beta)
        neighbours = others[max(0, at - 1) : at + 1]
        needed = max(self._headroom_to_close(beta, other) for other in neighbours)
        distance = abs(log(beta / self.best.beta))
        affordable = _HEADROOM_AT_BEST_BETA + _HEADROOM_PER_LOG_BETA * distance
        affordable *= max(1, self.best.loss / _USUAL_LOSS)
        return self.best.loss + min(needed, affordable) + self._tolerance

    def _headroom_to_close(self, beta: float, other: float) -> float:
        """Return the headroom that `beta` needs to close the interval between it and `other`.

        The interval's bound equals the best loss exactly when the square roots of the two ends'
        headrooms sum to the square root of the sag.
        """
        sag = self._sag(min(beta, other), max(beta, other))
        other_headroom = max(0, self._bound_at[other] - self.best.loss)
        return max(0, sqrt(sag) - sqrt(other_headroom)) ** 2

    def _solve(self, beta: float, turn: Deadline) -> None:
        """Record a lower bound at this beta, and score the solution that the solve finds."""
        cutoff, known = self._cutoff(beta), self._cheap_bound(beta, beta)
        point, lower_bound = None, known
        if known < cutoff:
            point, lower_bound = self._solver.least(beta, cutoff, self._scored, turn)
        self._bound_at[beta] = max(lower_bound, known)
        if point is not None:
            self._score(point)
        # With graded variables, the solve may have underrated its solution. It is then repeated.
        if self._bound_at[beta] >= self.best.loss - self._tolerance:
            self._solved.add(beta)

    def _score(self, point: Point) -> None:
        """Score an outcome of the grid at its own best beta and numbers, and exclude it."""
        outcomes = self._likelihood.space.stack([point])
        self.best, bound = best_within(self._likelihood, outcomes, self.best, self._deadline)
        self._scored_bound = min(self._scored_bound, bound)
        self._scored.append(point)
