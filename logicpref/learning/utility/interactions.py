"""Adds two-way interactions to a logit, by greedy forward selection.

Each round ranks all pairs of variables by a rough score test, and gives the best few the test of
`held_out`. An interaction is accepted if it gains more than the best of so many candidates would by
luck. This is a heuristic.
"""

from collections import Counter
from contextlib import suppress
from itertools import combinations

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Floats
from logicpref.base.errors import OutOfTimeError
from logicpref.learning.utility.design import INTERACTION_RIDGE, Categorical, Design
from logicpref.learning.utility.held_out import HeldOutTest, needed_gain
from logicpref.learning.utility.logit import Logit, refit
from logicpref.learning.utility.tasks import Choices, Likelihood
from logicpref.model.domain.space import Space
from logicpref.model.domain.variable import Variable
from logicpref.model.parts.comparisons import NONE_OF_THESE
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.jobs import Progress

_SHORTLIST = 6  # candidates that get the held-out test in one round; the rough score ranks the rest
_LARGEST_BLOCK = 400  # coefficients of one interaction: 20 values by 20 is already past reading
# A much weaker gain may be a side effect of the strongest, so it waits until that one is fitted.
_SHARE_OF_STRONGEST = 0.5


def with_interactions(
    logit: Logit, choices: Choices, max_parents: int, deadline: Deadline, progress: Progress
) -> Logit:
    """Add interactions of listed variables, with no variable in more than `max_parents` of them."""
    space, plain = logit.design.space, len(logit.design.blocks)
    with suppress(OutOfTimeError):
        while accepted := _accepted(logit, choices, max_parents, deadline):
            blocks = [*logit.design.blocks, *accepted]
            progress("finding interactions", len(blocks) - plain, len(space) * max_parents // 2)
            logit = refit(logit, blocks, choices, deadline)
    return logit


def _accepted(
    logit: Logit, choices: Choices, max_parents: int, deadline: Deadline
) -> list[Categorical]:
    """Return the best interaction that passes the test, and others that share no variable."""
    candidates = _candidates(logit.design, max_parents)
    if not candidates:
        return []
    deadline.check()
    test = HeldOutTest(logit, choices)
    z_scores = _score_statistics(logit.design, test.likelihood)
    gains = {}
    for block in sorted(candidates, key=lambda block: -z_scores[block.variables])[:_SHORTLIST]:
        deadline.check()
        gains[block] = test.gain(block)
    needed = max(needed_gain(len(candidates)), _SHARE_OF_STRONGEST * max(gains.values()))
    accepted: list[Categorical] = []
    for block in sorted(gains, key=gains.__getitem__, reverse=True):
        is_apart = all(set(block.variables).isdisjoint(other.variables) for other in accepted)
        if is_apart and gains[block] > needed:
            accepted.append(block)
    return accepted


def _candidates(design: Design, max_parents: int) -> list[Categorical]:
    """Return the interactions that the design lacks and has room for."""
    sizes = design.space.sizes
    taken = [
        b.variables for b in design.blocks if isinstance(b, Categorical) and len(b.variables) == 2
    ]
    used = Counter(x for variables in taken for x in variables)
    listed = (x for x, size in enumerate(sizes) if size > 1 and x not in design.basis.scales)
    free = [x for x in listed if used[x] < max_parents]
    room = min(_LARGEST_BLOCK, (limits.COEFFICIENTS.most - design.width) // _SHORTLIST)
    untaken = (pair for pair in combinations(free, 2) if pair not in taken)
    return [Categorical((x, y)) for x, y in untaken if sizes[x] * sizes[y] <= room]


def _score_statistics(design: Design, likelihood: Likelihood) -> Floats:
    """Return a rough z-score for the interaction of every two variables, as a square matrix.

    It is a standardised chi-squared score statistic, which takes a pair's cells as independent.
    """
    is_listed = np.array([x not in design.basis.scales for x in range(len(design.space))])
    variables = zip(design.space.variables, is_listed)
    space = Space(tuple(v if own else Variable(v.name, ("any",)) for v, own in variables))
    winners, losers = (
        space.one_hot(np.maximum(side, 0) * is_listed) * (side[:, :1] != NONE_OF_THESE)
        for side in (likelihood.choices.winners, likelihood.choices.losers)
    )
    slope, curvature = likelihood.residuals, likelihood.residuals * (1 - likelihood.chances)

    def cells(values: Floats, weights: Floats) -> Floats:
        return np.asarray(values.T @ (values * weights[:, np.newaxis].astype(np.float32)))

    gradient = cells(winners, slope) - cells(losers, slope)
    on_both_sides = cells(winners * losers, curvature)
    variance = cells(winners, curvature) + cells(losers, curvature) - 2 * on_both_sides
    squares = gradient**2 / (np.maximum(variance, 0) + INTERACTION_RIDGE)
    chi_squared = np.add.reduceat(np.add.reduceat(squares, space.offsets), space.offsets, axis=1)
    free_values = np.subtract(space.sizes, 1)
    freedom = np.maximum(1, np.outer(free_values, free_values))
    return np.asarray((chi_squared - freedom) / np.sqrt(freedom))
