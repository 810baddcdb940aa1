"""The ranking of equation (9): the feasible solutions of least cost, in order.

A best-first search goes outward from the cheapest outcome, one change at a time, and passes through
forbidden outcomes without reporting them. If it meets too many, and the cost is a sum over values,
a MaxSAT solver finds the remaining solutions one by one.
"""

from collections.abc import Callable, Collection
from heapq import heappop, heappush
from math import prod

import numpy as np

from logicpref.base.arrays import Codes, Floats
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.solving import cheapest
from logicpref.model.constraints.nogood import Nogood
from logicpref.model.domain.conditions import exactly
from logicpref.model.domain.space import Point
from logicpref.solvers.deadline import Deadline

Cost = Callable[[Codes], Floats]

_ENUMERATED = 2**12  # outcomes; costing them all takes a few milliseconds
_MOST_WASTED_CELLS = 2_000_000  # after this much work on forbidden outcomes, MaxSAT is quicker
_CELLS_PER_CONSTRAINT = 20  # the work of testing one constraint, in the same units


def best_first(
    start: Point,
    cost: Cost,
    feasible: Feasibility,
    top: int,
    deadline: Deadline,
    ignored: Collection[int] = (),
) -> list[Point]:
    """Return up to `top` feasible outcomes by best-first search from the cheapest, `start`.

    The order is exact in small spaces, which are enumerated. It is also exact if every outcome has
    a path to `start` along which the cost never rises, as with Hamming and Jaccard distances. The
    list is cut short if the search meets too many forbidden outcomes, or the deadline passes. Of
    outcomes that differ only in the `ignored` variables, just the first is listed.
    """
    space = feasible.space
    frontier: list[tuple[float, int, Point]] = [(-np.inf, 0, start)]
    seen = {start}
    found: dict[Point, Point] = {}
    tests = len(feasible.constraints) + sum(len(total.parts) for total in feasible.totals)
    wasted = 0
    while frontier and wasted < _MOST_WASTED_CELLS:
        *_, point = heappop(frontier)
        if feasible.allows(point):
            found.setdefault(tuple(v for x, v in enumerate(point) if x not in ignored), point)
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
    return list(found.values())


def cheapest_first(
    costs: Floats,
    feasible: Feasibility,
    top: int,
    deadline: Deadline,
    ignored: Collection[int] = (),
) -> list[Point]:
    """Return the `top` cheapest feasible outcomes, where each value adds its entry of `costs`.

    The result is exact, since MaxSAT takes over where the best-first search stops.
    """
    space = feasible.space

    def cost(outcomes: Codes) -> Floats:
        return np.asarray(costs[outcomes + space.offsets].sum(axis=1))

    found = best_first(space.least(costs), cost, feasible, top, deadline, ignored)
    compared = [x for x in range(len(space)) if x not in ignored]
    while len(found) < min(top, prod(space.sizes[x] for x in compared)):
        nogoods = [Nogood(exactly(point, compared)) for point in found]
        rest = feasible.with_constraints([*feasible.constraints, *nogoods])
        if (point := cheapest(rest, costs, deadline)) is None:
            break
        found.append(point)
    return found
