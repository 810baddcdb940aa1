"""The generalised median, equations (7) and (8): near the winners, and far from the losers.

Hill climbing starts from it. Under a Hamming distance, the sum of distances is a sum of one cost
for each value, so the median is the cheapest feasible outcome.
"""

import numpy as np

from logicpref.base.arrays import Floats, Rows
from logicpref.cbr.distances import Distance, Hamming
from logicpref.cbr.grid import Cells
from logicpref.feasibility.solving import cheapest
from logicpref.model.domain.space import Point
from logicpref.solvers.deadline import Deadline

_ENUMERATED = 2**12  # outcomes; scoring them all takes a few milliseconds
# Of equally good numbers, this much more weight on the winners picks the one nearest to them.
_TIE_BREAK = 1e-8


def median(
    rows: Rows, weights: Floats, distance: Distance, deadline: Deadline
) -> tuple[Point, Floats]:
    """Return the feasible solution with the least weighted sum of distances to the `rows`.

    It is an outcome of the grid, and the positions of its numbers. Losers are given negative
    weights. The result is exact for Hamming distances and in small finite spaces. Elsewhere it is a
    local optimum, reached from the Hamming median. Some outcome must be feasible.
    """
    grid, space = distance.grid, distance.grid.space
    linear = distance if isinstance(distance, Hamming) else Hamming(grid)
    weights = weights / np.abs(weights).max(initial=1e-300)
    costs, best_numbers = weights @ linear.costs(rows), {}
    for x, cells in grid.cells.items():
        best_numbers[x], least = _cheapest_numbers(rows[:, x], weights, cells)
        costs[grid.block(x)] = linear.weights[x] * least
    # Rounded, so that votes which cancel tie, and the first value wins as in the paper.
    found = cheapest(grid.linked, np.round(costs, 10), deadline)
    assert found is not None
    point = found[: len(space)]
    while linear is not distance and not deadline.passed:
        others = (
            space.numbered(0, space.size) if space.size <= _ENUMERATED else space.neighbours(point)
        )
        candidates = np.vstack([space.stack([point]), others[grid.feasible.allowed(others)]])
        best = int(np.round(distance(grid.rows(candidates), rows) @ weights, 10).argmin())
        point = tuple(candidates[best].tolist())
        if best == 0 or space.size <= _ENUMERATED:
            break
    return point, np.array([own[point[x]] for x, own in best_numbers.items()])


def _cheapest_numbers(numbers: Floats, weights: Floats, cells: Cells) -> tuple[Floats, Floats]:
    """Return the position in each cell with the least weighted sum of differences, and that sum.

    The sum is piecewise linear, so it is least at one of the `numbers` or at an end of the cell.
    """
    order = np.argsort(numbers)
    numbers, weights = numbers[order], (weights + _TIE_BREAK * weights.clip(0))[order]
    below, moments = (np.append(0, each.cumsum()) for each in (weights, weights * numbers))
    found = []
    for low, high in zip(cells.lows, cells.highs):
        at = np.unique(np.append(numbers, [low, high]).clip(low, high))
        before = np.searchsorted(numbers, at)
        sums = at * (2 * below[before] - below[-1]) + moments[-1] - 2 * moments[before]
        found.append((at[sums.argmin()], sums.min()))
    positions, least = np.array(found).T
    return positions, least
