"""The two-way interactions that earn a place, by more than the best of so many would by luck."""

from collections import Counter
from contextlib import suppress
from itertools import combinations

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Floats
from logicpref.base.errors import OutOfTimeError
from logicpref.learning.utility.design import INTERACTION_RIDGE, Cross, Design
from logicpref.learning.utility.held_out import Trial, needed_gain
from logicpref.learning.utility.logit import Logit, refit
from logicpref.learning.utility.tasks import Choices, Odds
from logicpref.model.domain.space import Space
from logicpref.model.domain.variable import Variable
from logicpref.model.parts.comparisons import NONE_OF_THESE
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.jobs import Progress

_SHORTLIST = 6  # candidates that get the held-out test in one round; the rough score ranks the rest
_LARGEST_BLOCK = 400  # coefficients of one interaction: 20 values by 20 is already past reading
# A much weaker gain may be an echo of the strongest, and waits until that one has been fitted.
_SHARE_OF_STRONGEST = 0.5


def with_interactions(
    logit: Logit, choices: Choices, max_parents: int, deadline: Deadline, progress: Progress
) -> Logit:
    """Between listed variables. None is in more than `max_parents` of them."""
    space, plain = logit.design.space, len(logit.design.blocks)
    with suppress(OutOfTimeError):
        while earned := _earned(logit, choices, max_parents, deadline):
            blocks = [*logit.design.blocks, *earned]
            progress("finding interactions", len(blocks) - plain, len(space) * max_parents // 2)
            logit = refit(logit, blocks, choices, deadline)
    return logit


def _earned(logit: Logit, choices: Choices, max_parents: int, deadline: Deadline) -> list[Cross]:
    """The best interaction that earns its place, and any others on quite different variables."""
    candidates = _candidates(logit.design, max_parents)
    if not candidates:
        return []
    deadline.check()
    trial = Trial(logit, choices)
    promise = _promise(logit.design, trial.odds)
    gains = {}
    for block in sorted(candidates, key=lambda block: -promise[block.variables])[:_SHORTLIST]:
        deadline.check()
        gains[block] = trial.gain(block)
    needed = max(needed_gain(len(candidates)), _SHARE_OF_STRONGEST * max(gains.values()))
    earned: list[Cross] = []
    for block in sorted(gains, key=gains.__getitem__, reverse=True):
        is_apart = all(set(block.variables).isdisjoint(other.variables) for other in earned)
        if is_apart and gains[block] > needed:
            earned.append(block)
    return earned


def _candidates(design: Design, max_parents: int) -> list[Cross]:
    """The interactions that are not taken, and that there is room for."""
    sizes = design.space.sizes
    taken = [b.variables for b in design.blocks if isinstance(b, Cross) and len(b.variables) == 2]
    used = Counter(x for variables in taken for x in variables)
    listed = (x for x, size in enumerate(sizes) if size > 1 and x not in design.basis.measures)
    free = [x for x in listed if used[x] < max_parents]
    room = min(_LARGEST_BLOCK, (limits.COEFFICIENTS.most - design.width) // _SHORTLIST)
    untaken = (pair for pair in combinations(free, 2) if pair not in taken)
    return [Cross((x, y)) for x, y in untaken if sizes[x] * sizes[y] <= room]


def _promise(design: Design, odds: Odds) -> Floats:
    """A rough z-score for every two variables at once, from the gradient in each of their cells."""
    is_listed = np.array([x not in design.basis.measures for x in range(len(design.space))])
    variables = zip(design.space.variables, is_listed)
    space = Space(tuple(v if own else Variable(v.name, ("any",)) for v, own in variables))
    winners, losers = (
        space.one_hot(np.maximum(side, 0) * is_listed) * (side[:, :1] != NONE_OF_THESE)
        for side in (odds.choices.winners, odds.choices.losers)
    )
    slope, curvature = odds.slopes, odds.slopes * (1 - odds.chances)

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
