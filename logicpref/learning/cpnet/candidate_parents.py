"""A quick guess at a variable's parents among all variables, whether or not they are placed.

To try every set of three takes time in the square of the variables, for each of them. A parent
nearly always shows in the votes alone, and with one parent known the search is linear.
"""

from itertools import islice

import numpy as np

from logicpref.base.arrays import totals
from logicpref.base.masks import full, mask_of
from logicpref.learning.cpnet.conflicts import hitting_sets, spread
from logicpref.learning.cpnet.evidence import Evidence
from logicpref.solvers.deadline import Deadline

_SUSPECTS = 8  # among 1,000 variables, a few look like parents by chance
_VOTES = 1000  # for each pair of values: enough for the faintest of three parents to show


def hunch(
    evidence: Evidence, conflicts: list[int], most: int, deadline: Deadline
) -> tuple[int, ...] | None:
    """The smallest set with a suspect in it that hits all conflicts, if no other one does."""
    others = full(len(evidence.space)) ^ 1 << evidence.variable
    masks = [_suspects(evidence), *conflicts]
    for size in range(1, most + 1):
        found = list(islice(hitting_sets(masks, others, size, deadline), 2))
        if found:
            return found[0] if len(found) == 1 else None
    return None


def _suspects(evidence: Evidence) -> int:
    """The variables whose values go most with one order of this one's, as a bit mask."""
    space = evidence.space
    lean = np.zeros(sum(space.sizes))
    for pair in np.unique(evidence.pair).tolist():
        rows = spread(evidence.pair == pair, _VOTES)
        votes = evidence.sign[rows] - evidence.sign[rows].mean()
        values = evidence.outcomes(rows)[0] + space.offsets
        lean += totals(values, np.repeat(votes, len(space)), len(lean)) ** 2
    by_variable = np.add.reduceat(lean, space.offsets)
    by_variable[evidence.variable] = 0
    return mask_of(np.argsort(-by_variable, kind="stable")[:_SUSPECTS].tolist())
