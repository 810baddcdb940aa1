"""The generalised median, equations (7) and (8): near the winners, and far from the losers.

Hill climbing starts from it. Under a Hamming distance, the sum of distances is a sum of one cost
for each value, so the median is the cheapest feasible outcome.
"""

import numpy as np

from logicpref.base.arrays import Codes, Floats
from logicpref.cbr.distances import Distance, Hamming
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.solving import cheapest
from logicpref.model.domain.space import Point
from logicpref.solvers.deadline import Deadline

_ENUMERATED = 2**12  # outcomes; scoring them all takes a few milliseconds


def median(
    outcomes: Codes, weights: Floats, distance: Distance, feasible: Feasibility, deadline: Deadline
) -> Point:
    """Return the feasible outcome with the least weighted sum of distances to `outcomes`.

    Losers are given negative weights. The result is exact for Hamming distances and in small
    spaces. Elsewhere it is a local optimum, reached from the Hamming median. Some outcome must be
    feasible.
    """
    space = distance.space
    linear = distance if isinstance(distance, Hamming) else Hamming(space)
    # Rounded, so that votes which cancel tie, and the first value wins as in the paper.
    costs = np.round(-weights @ linear.matches(outcomes) / np.abs(weights).max(initial=1e-300), 10)
    point = cheapest(feasible, costs, deadline)
    assert point is not None
    while linear is not distance and not deadline.passed:
        others = (
            space.numbered(0, space.size) if space.size <= _ENUMERATED else space.neighbours(point)
        )
        candidates = np.vstack([space.stack([point]), others[feasible.allowed(others)]])
        best = int(np.round(distance(candidates, outcomes) @ weights, 10).argmin())
        point = tuple(candidates[best].tolist())
        if best == 0 or space.size <= _ENUMERATED:
            break
    return point
