"""The ideal solution with a proof: optimal over the solution and beta together.

Let F(beta) be the least loss of any solution not yet scored. If no loss bends more than c on
`[a, b]`, then F there is at least its chord less `c (beta - a) (b - beta) / 2`. Intervals are
split, with one CP-SAT solve each, until none can beat the best solution scored.
"""

from bisect import bisect
from contextlib import suppress
from functools import cache
from itertools import pairwise, starmap
from math import log, sqrt
from typing import NamedTuple

from logicpref.cbr.distances import Hamming
from logicpref.cbr.fixed_beta import FixedBeta
from logicpref.cbr.likelihood import Likelihood, Scored, slack
from logicpref.cbr.searches import Found, enumerate_all, hill
from logicpref.constraints.feasibility import Feasibility
from logicpref.errors import OutOfTimeError
from logicpref.solvers.deadline import Deadline

TOLERANCE = 1e-3
"""In log-likelihood. Where the weights sum to over 100,000, it grows in proportion."""

_WEIGHT_AT_FULL_PRECISION = 100_000  # past this, CP-SAT's integers could not hold the tolerance

# A solve proves losses up to a cutoff, and takes longer the higher that is. These cap how far above
# the best loss it goes. They only trade few slow solves for many quick ones, never exactness.
_HEADROOM_AT_BEST_BETA = 0.9  # in log-likelihood
_HEADROOM_PER_LOG_BETA = 3.0  # away from the best beta all losses rise, so a proof there is cheap
_USUAL_LOSS = 50  # the loss of about 90 comparisons, which the two above suit; it scales them


def exact(likelihood: Likelihood, feasible: Feasibility, deadline: Deadline) -> Found:
    if not isinstance(likelihood.distance, Hamming):
        return enumerate_all(likelihood, feasible, deadline)
    tolerance = TOLERANCE * max(1, float(likelihood.weights.sum()) / _WEIGHT_AT_FULL_PRECISION)
    solver = FixedBeta(likelihood.feedback, likelihood.distance, feasible, tolerance)
    start = hill(likelihood, feasible, deadline).best
    if start.beta == 0:
        # The climb began at the greatest sum of margins. If no beta helps there, none can.
        return Found(start, start.loss, True)
    search = _Search(likelihood, solver, start, tolerance, deadline)
    with suppress(OutOfTimeError):
        search.run()
    floor = min(search.best.loss, search.weakest().floor)
    return Found(search.best, floor, floor >= search.best.loss - tolerance, tuple(search.scored))


class _Interval(NamedTuple):
    """From beta `low` to `high`, no solution that is still unscored has a loss below `floor`."""

    floor: float
    low: float
    high: float


class _Search:
    def __init__(
        self,
        likelihood: Likelihood,
        solver: FixedBeta,
        start: Scored,
        tolerance: float,
        deadline: Deadline,
    ) -> None:
        self._likelihood = likelihood
        self._solver = solver
        self._tolerance = tolerance
        self._deadline = deadline
        self._curvature = cache(solver.curvature)
        self._termwise_floor = cache(solver.floor)
        self.best = start
        self.scored = [start.point]
        coin_flips = log(2) * float(likelihood.weights.sum())
        top = likelihood.max_beta
        self._floor_at = {0.0: coin_flips, top: self._termwise_floor(top, top)}
        self._solved = {0.0}

    def run(self) -> None:
        while True:
            floor, low, high = self.weakest()
            if self.best.beta not in self._solved:
                # This is where a better solution is likeliest to be, and where a tie would be.
                self._solve(self.best.beta)
            elif floor >= self.best.loss - self._tolerance:
                return
            elif high not in self._solved:
                self._solve(high)
            else:
                self._solve(sqrt(low * high) if low else high / 2)

    def weakest(self) -> _Interval:
        return min(starmap(self._interval, pairwise(sorted(self._floor_at))))

    def _sag(self, low: float, high: float) -> float:
        """A share s of the way along, a loss is at most `sag * s * (1 - s)` below its chord."""
        return self._curvature(low) * (high - low) ** 2 / 2

    def _interval(self, low: float, high: float) -> _Interval:
        sag = self._sag(low, high)
        rise = self._floor_at[high] - self._floor_at[low]
        # Where the sagging chord is lowest, as a share of the way along.
        share = min(1, max(0, (1 - rise / sag) / 2)) if sag else float(rise < 0)
        lowest_point = self._floor_at[low] + rise * share - sag * share * (1 - share)
        return _Interval(max(lowest_point, self._termwise_floor(low, high)), low, high)

    def _cutoff(self, beta: float) -> float:
        """As high as it takes to close the intervals on both sides, since higher is slower."""
        others = sorted(set(self._floor_at) - {beta})
        at = bisect(others, beta)
        neighbours = others[max(0, at - 1) : at + 1]
        needed = max(self._headroom_to_close(beta, other) for other in neighbours)
        distance = abs(log(beta / self.best.beta))
        affordable = _HEADROOM_AT_BEST_BETA + _HEADROOM_PER_LOG_BETA * distance
        affordable *= max(1, self.best.loss / _USUAL_LOSS)
        return self.best.loss + min(needed, affordable) + self._tolerance

    def _headroom_to_close(self, beta: float, other: float) -> float:
        """A chord sags to the best loss just if its ends' headrooms' roots sum to the sag's."""
        sag = self._sag(min(beta, other), max(beta, other))
        other_headroom = max(0, self._floor_at[other] - self.best.loss)
        return max(0, sqrt(sag) - sqrt(other_headroom)) ** 2

    def _solve(self, beta: float) -> None:
        point, floor = self._solver.least(beta, self._cutoff(beta), self.scored, self._deadline)
        self._floor_at[beta] = max(floor, self._termwise_floor(beta, beta))
        self._solved.add(beta)
        if point is not None:
            self.scored.append(point)
            scored = self._likelihood.best_of(self._likelihood.space.stack([point]))
            if scored.loss < self.best.loss - slack(self.best.loss):
                self.best = scored
