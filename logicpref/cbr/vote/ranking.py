"""The ranking (9): the feasible solutions of least cost, in order."""

from collections.abc import Callable
from heapq import heappop, heappush

import numpy as np

from logicpref.base.arrays import Codes, Floats
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.solving import cheapest
from logicpref.model.domain.space import Point
from logicpref.solvers.deadline import Deadline

Cost = Callable[[Codes], Floats]

_ENUMERATED = 2**12  # outcomes; costing them all takes a few milliseconds
_WALK_CELLS = 2_000_000  # of work on forbidden outcomes, after which MaxSAT is the quicker way on
_CELLS_PER_CONSTRAINT = 20  # what testing one costs, in the same units


def walk_out(
    start: Point, cost: Cost, feasible: Feasibility, top: int, deadline: Deadline
) -> list[Point]:
    """Best first, one change at a time, from the outcome of least cost.

    That is exact in small spaces, and for any cost that never has to rise on the way to the start,
    as with Hamming and Jaccard. It stops short if it meets too many forbidden outcomes.
    """
    space = feasible.space
    frontier: list[tuple[float, int, Point]] = [(-np.inf, 0, start)]
    seen = {start}
    found: list[Point] = []
    tests = len(feasible.constraints) + sum(len(total.parts) for total in feasible.totals)
    wasted = 0
    while frontier and wasted < _WALK_CELLS:
        *_, point = heappop(frontier)
        if feasible.allows(point):
            found.append(point)
        else:
            wasted += len(space) * len(space.owners) + _CELLS_PER_CONSTRAINT * tests
        if len(found) == top or deadline.passed:
            break
        small = point is start and space.size <= _ENUMERATED
        around = space.numbered(0, space.size) if small else space.neighbours(point)
        for other, amount in zip(map(tuple, around.tolist()), cost(around).round(12).tolist()):
            if other not in seen:
                seen.add(other)
                heappush(frontier, (amount, len(seen), other))
    return found


def cheapest_first(
    costs: Floats, feasible: Feasibility, top: int, deadline: Deadline
) -> list[Point]:
    """The same for a cost that is a sum over values. MaxSAT takes over where the walk stops."""
    space = feasible.space

    def cost(outcomes: Codes) -> Floats:
        return np.asarray(costs[outcomes + space.offsets].sum(axis=1))

    found = walk_out(space.least(costs), cost, feasible, top, deadline)
    while len(found) < top and (point := cheapest(feasible, costs, deadline, found)):
        found.append(point)
    return found
