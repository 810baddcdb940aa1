"""Two plain searches for the ideal solution: the paper's climber, and brute force."""

from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.cbr.distances import Own
from logicpref.cbr.ideal.median import median
from logicpref.cbr.likelihood import Likelihood, Scored, slack
from logicpref.feasibility.feasibility import Feasibility
from logicpref.model.domain.space import Point
from logicpref.solvers.deadline import Deadline

_RIVALS_KEPT = 64  # from each chunk; on a plateau every outcome ties, and only a few are shown


class Found(NamedTuple):
    """`floor` is a proved lower bound on the loss. `rivals` may include tied optima."""

    best: Scored
    floor: float | None = None
    proved: bool = False
    rivals: tuple[Point, ...] = ()


def hill(likelihood: Likelihood, feasible: Feasibility, deadline: Deadline) -> Found:
    """From the median (8), move to the likeliest neighbour until none is likelier (6)."""
    space, (winners, losers, weights, _) = likelihood.space, likelihood.feedback
    outcomes, signed = np.vstack([winners, losers]), np.concatenate([weights, -weights])
    point = median(outcomes, signed, likelihood.distance, feasible, deadline.with_grace())
    while True:
        around = space.neighbours(point)
        best = likelihood.best_of(
            np.vstack([space.stack([point]), around[feasible.allowed(around)]])
        )
        if best.point == point or deadline.passed:
            return Found(best)
        point = best.point


def can_enumerate(likelihood: Likelihood) -> bool:
    return all(amount <= limit.most for limit, amount in _enumeration_costs(likelihood))


def _enumeration_costs(likelihood: Likelihood) -> list[tuple[limits.Limit, int]]:
    size = likelihood.space.size
    calls = 2 * size * len(likelihood.weights) if isinstance(likelihood.distance, Own) else 0
    return [(limits.ENUMERATED, size), (limits.OWN_DISTANCE_CALLS, calls)]


def enumerate_all(likelihood: Likelihood, feasible: Feasibility, deadline: Deadline) -> Found:
    """Score every feasible outcome. It starts from `hill`, to have an answer if time runs out."""
    for limit, amount in _enumeration_costs(likelihood):
        limit.check(amount, "this search")
    space = likelihood.space
    best = hill(likelihood, feasible, deadline).best
    rivals: list[Point] = []
    for start in range(0, space.size, likelihood.chunk):
        if deadline.passed:
            return Found(best, 0.0)
        outcomes = space.numbered(start, start + likelihood.chunk)
        outcomes = outcomes[feasible.allowed(outcomes)]
        losses, _ = likelihood.score(outcomes)
        if (least := losses.min(initial=np.inf)) < best.loss - slack(best.loss):
            best, rivals = likelihood.best_of(outcomes[losses == least]), []
        tied = outcomes[losses <= best.loss + slack(best.loss)]
        rivals += map(tuple, tied[:: 1 + len(tied) // _RIVALS_KEPT].tolist())
    return Found(best, best.loss, True, tuple(rivals))
