"""Two simple searches for the ideal solution: hill climbing and enumeration.

`hill` is the paper's steepest-ascent local search. It is a heuristic, and may stop at a local
optimum. `enumerate_all` is exact, but its time grows with the number of outcomes of the
grid. Every search in this package has the same signature as these, and returns a
`SearchResult`.
"""

from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Codes, Floats
from logicpref.cbr.distances import CustomDistance, Hamming
from logicpref.cbr.grid import Grid
from logicpref.cbr.ideal.median import median
from logicpref.cbr.ideal.within_cells import best_within
from logicpref.cbr.likelihood import Likelihood, Scored, better, slack
from logicpref.model.domain.space import Point
from logicpref.solvers.deadline import Deadline

_TIES_KEPT = 64  # from each chunk; on a plateau every outcome ties, and only a few are shown
# A number moves by these shares of its range, from all of it down to about a millionth.
_STEPS = np.outer([-1, 1], 3.0 ** -np.arange(14)).ravel()
_LEAST_GAIN = 1e-5  # in log-likelihood; numbers could go on gaining less than this for very long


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


def hill(likelihood: Likelihood, deadline: Deadline) -> SearchResult:
    """Start at the median (8), and move to the likeliest solution one change away (6).

    It stops when no feasible change improves the likelihood, or when the deadline has passed.
    """
    winners, losers, weights, _ = likelihood.feedback
    rows, signed = np.vstack([winners, losers]), np.concatenate([weights, -weights])
    point, numbers = median(rows, signed, likelihood.distance, deadline.with_grace())
    start = likelihood.best_of(likelihood.space.stack([point]), numbers[np.newaxis])
    return SearchResult(_climbed(likelihood, start, deadline))


def _climbed(likelihood: Likelihood, here: Scored, deadline: Deadline) -> Scored:
    while True:
        best = _best_around(likelihood, here, deadline)
        is_level = best.loss >= here.loss - _LEAST_GAIN * min(1, here.loss)
        if (best.point == here.point and is_level) or deadline.passed:
            return best
        here = best


def _best_around(likelihood: Likelihood, here: Scored, deadline: Deadline) -> Scored:
    """Return the best solution at most one change away, or the best so far if time runs out."""
    outcomes, numbers = around(likelihood.grid, here)
    best = here
    for start in range(0, len(outcomes), likelihood.chunk):
        chunk = slice(start, start + likelihood.chunk)
        best = better(best, likelihood.best_of(outcomes[chunk], numbers[chunk]))
        if deadline.passed:
            break
    return best


def around(grid: Grid, here: Scored) -> tuple[Codes, Floats]:
    """Return a solution and the feasible ones that are one change away, as `Grid.rows` takes them.

    A number may move to the middle or the nearest end of any cell, or by a step within its own.
    """
    outcomes = np.vstack([grid.space.stack([here.point]), grid.space.neighbours(here.point)])
    outcomes = outcomes[grid.feasible.allowed(outcomes)]
    lows, highs = grid.ends(outcomes)
    numbers = np.clip(here.numbers, lows, highs)
    if not grid.cells:
        return outcomes, numbers
    steps = np.kron(np.eye(len(grid.cells)), _STEPS).T
    stepped = np.unique((numbers[0] + steps).clip(lows[0], highs[0]), axis=0)
    is_other_cell = (outcomes != outcomes[0])[:, grid.solutions.numeric]
    middles = np.where(is_other_cell, (lows + highs) / 2, numbers)[is_other_cell.any(axis=1)]
    repeated = np.repeat(outcomes[:1], len(stepped), axis=0)
    return (
        np.vstack([outcomes, outcomes[is_other_cell.any(axis=1)], repeated]),
        np.vstack([numbers, middles, stepped]),
    )


def can_enumerate(likelihood: Likelihood) -> bool:
    """Return whether `enumerate_all` would stay within the size limits."""
    return all(amount <= limit.most for limit, amount in _enumeration_costs(likelihood))


def _enumeration_costs(likelihood: Likelihood) -> list[tuple[limits.Limit, int]]:
    size = likelihood.space.size
    calls = (
        2 * size * len(likelihood.weights) if isinstance(likelihood.distance, CustomDistance) else 0
    )
    return [(limits.ENUMERATED, size), (limits.OWN_DISTANCE_CALLS, calls)]


def enumerate_all(likelihood: Likelihood, deadline: Deadline) -> SearchResult:
    """Score every feasible outcome. It starts from `hill`, to have an answer if time runs out.

    Nothing bounds another distance than Hamming inside a cell of numbers. There it scores each
    cell's middle, climbs from the best, and proves nothing.
    """
    for limit, amount in _enumeration_costs(likelihood):
        limit.check(amount, "this search")
    grid, space = likelihood.grid, likelihood.space
    can_prove = isinstance(likelihood.distance, Hamming) or not grid.cells
    best, lower_bound = hill(likelihood, deadline).best, np.inf
    tie_candidates: list[Point] = []
    for start in range(0, space.size, likelihood.chunk):
        if deadline.passed:
            return SearchResult(best, 0.0 if can_prove else None)
        outcomes = space.numbered(start, start + likelihood.chunk)
        outcomes = outcomes[grid.feasible.allowed(outcomes)]
        if not can_prove:
            best = better(best, likelihood.best_of(outcomes)) if len(outcomes) else best
            continue
        losses = likelihood.least_losses(grid.extend(outcomes))
        old, may_tie = best, losses <= best.loss + slack(best.loss)
        best, bound = best_within(likelihood, outcomes[may_tie], best, deadline)
        lower_bound = min(lower_bound, bound, best.loss)
        tied = outcomes[losses <= best.loss + slack(best.loss)]
        tie_candidates = tie_candidates if best is old else []
        tie_candidates += map(tuple, tied[:: 1 + len(tied) // _TIES_KEPT].tolist())
    if not can_prove:
        return SearchResult(_climbed(likelihood, best, deadline))
    is_proved = lower_bound >= best.loss - likelihood.tolerance
    return SearchResult(best, lower_bound, is_proved, tuple(tie_candidates))
