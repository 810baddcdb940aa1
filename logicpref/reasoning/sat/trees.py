"""A greedy search for parts where no variable has two parents (Boutilier and others, 2004).

A chain of n variables can need n * n / 4 flips, far too many sweeps for a SAT solver. On binary
trees with full tables, this finds flips whenever there are any.
"""

from collections.abc import Generator
from heapq import heappop, heappush

from logicpref import limits
from logicpref.model import graph
from logicpref.model.bits import members
from logicpref.model.net import Flip
from logicpref.model.space import Point
from logicpref.reasoning.shrink import Part

_FLIPS_PER_TURN = 1_000


def is_tree(part: Part) -> bool:
    """A part is connected, so with one parent each and a root it has no cycle."""
    counts = [len(table.parents) for table in part.values()]
    return max(counts) <= 1 and min(counts) == 0


def greedy_flips(part: Part, better: Point, worse: Point) -> Generator[bool, None, list[Flip]]:
    """Always flip the lowest variable that can, and retire a leaf once it is at its target.

    Yields now and then. Returns no flips if it fails.
    """
    parents = {x: table.parents for x, table in part.items()}
    children = graph.children_of(parents)
    height = {x: -at for at, x in enumerate(graph.postorder(parents))}
    busy = {x: len(below) for x, below in children.items()}
    point = list(better)
    queue = sorted((height[x], x) for x in part)
    flips: list[Flip] = []
    while queue and len(flips) < limits.GREEDY_FLIPS:
        _, x = heappop(queue)
        if x not in busy:
            continue
        order = part[x].order(point)
        if not busy[x] and point[x] == worse[x]:
            del busy[x]
            for parent in parents[x]:
                busy[parent] -= 1
                heappush(queue, (height[parent], parent))
        elif lower := members(order[point[x]]):
            finish = not busy[x] and worse[x] in lower
            point[x] = worse[x] if finish else max(lower, key=lambda v: order[v].bit_count())
            flips.append((x, point[x]))
            for other in (x, *children[x]):
                heappush(queue, (height[other], other))
            if len(flips) % _FLIPS_PER_TURN == 0:
                yield True
    return [] if busy else flips
