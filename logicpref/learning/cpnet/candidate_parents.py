"""Guesses a variable's parents, so that the exact learner can try the likeliest set first.

Finding every set of three that hits all conflicts takes quadratic time in the variables. But a true
parent nearly always correlates with the order of the variable's values, and with one parent known
the search is linear. This is a heuristic: a wrong guess, or none, only costs time. It considers all
variables, whether or not they are placed yet.
"""

from itertools import islice

import numpy as np

from logicpref.base.arrays import totals
from logicpref.base.masks import full, mask_of
from logicpref.learning.cpnet.conflicts import evenly_spaced, hitting_sets
from logicpref.learning.cpnet.evidence import Evidence
from logicpref.solvers.deadline import Deadline

_LIKELY_PARENTS = 8  # among 1,000 variables, a few look like parents by chance
_VOTES = 1000  # for each pair of values: enough for the faintest of three parents to show


def guess_parents(
    evidence: Evidence, conflicts: list[int], most: int, deadline: Deadline
) -> tuple[int, ...] | None:
    """Return the smallest set that has a likely parent and hits all conflicts, if it is unique."""
    others = full(len(evidence.space)) ^ 1 << evidence.variable
    masks = [_likely_parents(evidence), *conflicts]
    for size in range(1, most + 1):
        found = list(islice(hitting_sets(masks, others, size, deadline), 2))
        if found:
            return found[0] if len(found) == 1 else None
    return None


def _likely_parents(evidence: Evidence) -> int:
    """Return a bit mask of the variables whose values correlate most with this one's order."""
    space = evidence.space
    association = np.zeros(sum(space.sizes))
    for pair in np.unique(evidence.pair).tolist():
        rows = evenly_spaced(evidence.pair == pair, _VOTES)
        votes = evidence.sign[rows] - evidence.sign[rows].mean()
        values = evidence.outcomes(rows)[0] + space.offsets
        association += totals(values, np.repeat(votes, len(space)), len(association)) ** 2
    by_variable = np.add.reduceat(association, space.offsets)
    by_variable[evidence.variable] = 0
    return mask_of(np.argsort(-by_variable, kind="stable")[:_LIKELY_PARENTS].tolist())
