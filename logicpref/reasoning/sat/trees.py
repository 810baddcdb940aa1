"""A greedy search for parts where no variable has two parents (Boutilier and others, 2004).

A chain of n variables can need n * n / 4 flips, far too many sweeps for a SAT solver. On binary
trees with full tables, this finds flips whenever there are any.
"""

from collections.abc import Generator
from heapq import heappop, heappush

from logicpref import limits
from logicpref.model import graph
from logicpref.model.masks import members
from logicpref.model.move import Change
from logicpref.model.moves import Moves
from logicpref.model.space import Point
from logicpref.reasoning.proofs import Steps
from logicpref.solvers.deadline import Deadline

_FLIPS_PER_TURN = 1_000  # a few milliseconds, after which IC3 gets its share


def is_tree(part: Moves) -> bool:
    """A part is connected, so with one parent each and a root it has no cycle."""
    counts = [len(flips.parents) for flips in part.flips.values()]
    return not part.families and max(counts) <= 1 and min(counts) == 0


def greedy_flips(
    part: Moves, better: Point, worse: Point, deadline: Deadline
) -> Generator[bool, None, Steps]:
    """Always flip the lowest variable that can, and retire a leaf once it is at its target.

    Yields now and then. Returns no flips if it fails.
    """
    parents, children = part.depends_on, part.dependents
    height = {x: -at for at, x in enumerate(graph.postorder(parents))}
    children_left = {x: len(below) for x, below in children.items()}
    point = list(better)
    queue = sorted((height[x], x) for x in part.flips)
    steps: Steps = []
    while queue and len(steps) < limits.GREEDY_FLIPS:
        _, x = heappop(queue)
        if x not in children_left:
            continue
        is_leaf = not children_left[x]
        order = part.flips[x].order(point)
        if is_leaf and point[x] == worse[x]:
            del children_left[x]
            for parent in parents[x]:
                children_left[parent] -= 1
                heappush(queue, (height[parent], parent))
        elif lower := members(order[point[x]]):
            if is_leaf and worse[x] in lower:
                point[x] = worse[x]
            else:
                point[x] = max(lower, key=lambda value: order[value].bit_count())
            steps.append((Change(x, point[x]),))
            for other in (x, *children[x]):
                heappush(queue, (height[other], other))
            if len(steps) % _FLIPS_PER_TURN == 0:
                deadline.check()
                yield True
    return [] if children_left else steps
