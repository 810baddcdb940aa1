"""Two simple searches for the ideal solution: hill climbing and enumeration.

`hill` is the paper's steepest-ascent local search. It is a heuristic, and may stop at a local
optimum. `enumerate_all` is exact under any distance, but its time grows with the number of
outcomes. Every search in this package has the same signature as these, and returns a
`SearchResult`.
"""

from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.cbr.distances import CustomDistance
from logicpref.cbr.ideal.median import median
from logicpref.cbr.likelihood import Likelihood, Scored, slack
from logicpref.feasibility.feasibility import Feasibility
from logicpref.model.domain.space import Point
from logicpref.solvers.deadline import Deadline

_TIES_KEPT = 64  # from each chunk; on a plateau every outcome ties, and only a few are shown


class SearchResult(NamedTuple):
    """What a search found.

    Attributes:
        best: the feasible solution with the least loss so far.
        lower_bound: a proved lower bound on every feasible solution's loss, if there is one.
        proved: whether `best` is optimal, to within the likelihood's tolerance.
        tie_candidates: solutions that may be as good as `best`. The caller scores them again.
    """

    best: Scored
    lower_bound: float | None = None
    proved: bool = False
    tie_candidates: tuple[Point, ...] = ()


def hill(likelihood: Likelihood, feasible: Feasibility, deadline: Deadline) -> SearchResult:
    """Start at the median (8), and move to the likeliest solution one change away (6).

    It stops when no feasible change improves the likelihood, or when the deadline has passed.
    """
    space, (winners, losers, weights, _) = likelihood.space, likelihood.feedback
    outcomes, signed = np.vstack([winners, losers]), np.concatenate([weights, -weights])
    point = median(outcomes, signed, likelihood.distance, feasible, deadline.with_grace())
    while True:
        around = space.neighbours(point)
        best = likelihood.best_of(
            np.vstack([space.stack([point]), around[feasible.allowed(around)]])
        )
        if best.point == point or deadline.passed:
            return SearchResult(best)
        point = best.point


def can_enumerate(likelihood: Likelihood) -> bool:
    """Return whether `enumerate_all` would stay within the size limits."""
    return all(amount <= limit.most for limit, amount in _enumeration_costs(likelihood))


def _enumeration_costs(likelihood: Likelihood) -> list[tuple[limits.Limit, int]]:
    size = likelihood.space.size
    calls = (
        2 * size * len(likelihood.weights) if isinstance(likelihood.distance, CustomDistance) else 0
    )
    return [(limits.ENUMERATED, size), (limits.OWN_DISTANCE_CALLS, calls)]


def enumerate_all(
    likelihood: Likelihood, feasible: Feasibility, deadline: Deadline
) -> SearchResult:
    """Score every feasible outcome. It starts from `hill`, to have an answer if time runs out."""
    for limit, amount in _enumeration_costs(likelihood):
        limit.check(amount, "this search")
    space = likelihood.space
    best = hill(likelihood, feasible, deadline).best
    tie_candidates: list[Point] = []
    for start in range(0, space.size, likelihood.chunk):
        if deadline.passed:
            return SearchResult(best, 0.0)
        outcomes = space.numbered(start, start + likelihood.chunk)
        outcomes = outcomes[feasible.allowed(outcomes)]
        losses, _ = likelihood.score(outcomes)
        if (least := losses.min(initial=np.inf)) < best.loss - slack(best.loss):
            best, tie_candidates = likelihood.best_of(outcomes[losses == least]), []
        tied = outcomes[losses <= best.loss + slack(best.loss)]
        tie_candidates += map(tuple, tied[:: 1 + len(tied) // _TIES_KEPT].tolist())
    return SearchResult(best, best.loss, True, tuple(tie_candidates))
