"""The ideal solution with a proof: optimal over the solution and beta together.

Let F(beta) be the least loss of any solution not yet scored. If no loss bends more than c on
`[a, b]`, then F there is at least its chord less `c (beta - a) (b - beta) / 2`. Intervals are
split, with one CP-SAT solve each, until none can beat the best solution scored.
"""

from bisect import bisect
from contextlib import suppress
from functools import cache
from itertools import pairwise
from math import log, sqrt

from logicpref.cbr.distances import Hamming
from logicpref.cbr.fixed_beta import FixedBeta
from logicpref.cbr.likelihood import Likelihood, Scored, slack
from logicpref.cbr.searches import Found, enumerate_all, hill
from logicpref.reasoning.feasibility import Feasibility
from logicpref.solvers.deadline import Deadline, OutOfTimeError

TOLERANCE = 1e-3
"""In log-likelihood. Where the weights sum to over 100,000, it grows in proportion."""

_MARGIN = 3.0


def exact(likelihood: Likelihood, feasible: Feasibility, deadline: Deadline) -> Found:
    if not isinstance(likelihood.distance, Hamming):
        return enumerate_all(likelihood, feasible, deadline)
    tolerance = TOLERANCE * max(1, float(likelihood.weights.sum()) / 1e5)
    solver = FixedBeta(likelihood.feedback, likelihood.distance, feasible, tolerance)
    start = hill(likelihood, feasible, deadline).best
    if start.beta == 0:
        # The climb began at the greatest sum of margins. If no beta helps there, none can.
        return Found(start, start.loss, True)
    search = _Search(likelihood, solver, start, tolerance, deadline)
    with suppress(OutOfTimeError):
        search.run()
    floor = min(search.best.loss, search.weakest()[0])
    return Found(search.best, floor, floor >= search.best.loss - tolerance, tuple(search.scored))


class _Search:
    def __init__(
        self,
        likelihood: Likelihood,
        solver: FixedBeta,
        start: Scored,
        tolerance: float,
        deadline: Deadline,
    ) -> None:
        self._likelihood, self._solver = likelihood, solver
        self._tolerance, self._deadline = tolerance, deadline
        self._curvature, self._floor = cache(solver.curvature), cache(solver.floor)
        self.best = start
        self.scored = [start.point]
        top = likelihood.max_beta
        self._bounds = {0.0: log(2) * float(likelihood.weights.sum()), top: self._floor(top, top)}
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

    def weakest(self) -> tuple[float, float, float]:
        """The lowest bound of any interval, and that interval's ends."""
        return min((self._bound(a, b), a, b) for a, b in pairwise(sorted(self._bounds)))

    def _sag(self, low: float, high: float) -> float:
        return self._curvature(low) * (high - low) ** 2 / 2

    def _bound(self, low: float, high: float) -> float:
        sag, rise = self._sag(low, high), self._bounds[high] - self._bounds[low]
        at = min(1, max(0, (1 - rise / sag) / 2)) if sag else float(rise < 0)
        return max(self._bounds[low] + rise * at - sag * at * (1 - at), self._floor(low, high))

    def _cutoff(self, beta: float) -> float:
        """As high as it takes to close the intervals on both sides, since higher is slower."""
        others = sorted(set(self._bounds) - {beta})
        at = bisect(others, beta)
        needs = [0.0]
        for other in others[max(0, at - 1) : at + 1]:
            room = max(0, self._bounds[other] - self.best.loss)
            needs.append(max(0, sqrt(self._sag(*sorted((beta, other)))) - sqrt(room)) ** 2)
        most = _MARGIN * (0.3 + abs(log(beta / self.best.beta))) * max(1, self.best.loss / 50)
        return self.best.loss + min(max(needs), most) + self._tolerance

    def _solve(self, beta: float) -> None:
        point, bound = self._solver.least(beta, self._cutoff(beta), self.scored, self._deadline)
        self._bounds[beta] = max(bound, self._floor(beta, beta))
        self._solved.add(beta)
        if point is not None:
            self.scored.append(point)
            scored = self._likelihood.best_of(self._likelihood.space.stack([point]))
            if scored.loss < self.best.loss - slack(self.best.loss):
                self.best = scored
