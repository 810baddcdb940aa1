"""The ideal solution by CP-SAT, one beta at a time.

Let F(beta) be the least loss of any solution not yet scored. If no loss bends more than c on
`[a, b]`, then F there is at least its chord less `c (beta - a) (b - beta) / 2`. Intervals are
split, with one CP-SAT solve each, until none can beat the best solution scored.
"""

from bisect import bisect
from functools import cache
from itertools import pairwise, starmap
from math import log, sqrt
from typing import NamedTuple

from logicpref.cbr.distances import Hamming
from logicpref.cbr.ideal import branch_and_bound
from logicpref.cbr.ideal.fixed_beta import FixedBeta
from logicpref.cbr.ideal.searches import Found
from logicpref.cbr.likelihood import Likelihood, Scored, slack
from logicpref.feasibility.feasibility import Feasibility
from logicpref.solvers.deadline import Deadline

# A solve proves losses up to a cutoff, and takes longer the higher that is. These cap how far above
# the best loss it goes. They only trade few slow solves for many quick ones, never exactness.
_HEADROOM_AT_BEST_BETA = 0.9  # in log-likelihood
_HEADROOM_PER_LOG_BETA = 3.0  # away from the best beta all losses rise, so a proof there is cheap
_USUAL_LOSS = 50  # the loss of about 90 comparisons, which the two above suit; it scales them


class _Interval(NamedTuple):
    """From beta `low` to `high`, no solution that is still unscored has a loss below `floor`."""

    floor: float
    low: float
    high: float


class BetaSearch:
    """It can be run again after its time is up, and loses only the solve that was cut short."""

    def __init__(
        self, likelihood: Likelihood, feasible: Feasibility, start: Scored, deadline: Deadline
    ) -> None:
        assert isinstance(likelihood.distance, Hamming)
        self._likelihood, self._deadline = likelihood, deadline.with_grace()
        self._tolerance = likelihood.tolerance
        self._solver = FixedBeta(
            likelihood.feedback, likelihood.distance, feasible, self._tolerance
        )
        self._bounds = (
            branch_and_bound.Bounds(likelihood, start)
            if branch_and_bound.suits(likelihood)
            else None
        )
        self._curvature = cache(self._solver.curvature)
        self._termwise_floor = cache(self._solver.floor)
        self.best = start
        self._scored = [start.point]
        coin_flips = log(2) * float(likelihood.weights.sum())
        top = likelihood.max_beta
        self._floor_at = {0.0: coin_flips, top: self._termwise_floor(top, top)}
        self._overall_floor = self._known_floor(0, top)
        self._solved = {0.0}

    def found(self) -> Found:
        floor = min(self.best.loss, max(self._overall_floor, self._weakest().floor))
        return Found(self.best, floor, rivals=tuple(self._scored))

    def run(self, turn: Deadline) -> None:
        while True:
            floor, low, high = self._weakest()
            if self.best.beta not in self._solved:
                # This is where a better solution is likeliest to be, and where a tie would be.
                self._solve(self.best.beta, turn)
            elif floor >= self.best.loss - self._tolerance:
                return
            elif high not in self._solved:
                self._solve(high, turn)
            else:
                self._solve(sqrt(low * high) if low else high / 2, turn)

    def _known_floor(self, low: float, high: float) -> float:
        """The higher of the floor from each pair alone, and that from the convex relaxation."""
        termwise = self._termwise_floor(low, high)
        if self._bounds is None:
            return termwise
        return max(termwise, self._bounds.floor(low, high, self._deadline))

    def _weakest(self) -> _Interval:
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

    def _solve(self, beta: float, turn: Deadline) -> None:
        cutoff, known = self._cutoff(beta), self._known_floor(beta, beta)
        point, floor = None, known
        if known < cutoff:
            point, floor = self._solver.least(beta, cutoff, self._scored, turn)
        self._floor_at[beta] = max(floor, known)
        self._solved.add(beta)
        if point is not None:
            self._scored.append(point)
            scored = self._likelihood.best_of(self._likelihood.space.stack([point]))
            if scored.loss < self.best.loss - slack(self.best.loss):
                self.best = scored
