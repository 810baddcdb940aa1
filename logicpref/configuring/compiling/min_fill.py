"""Orders the vertices of a graph for elimination, by the greedy rule of least fill-in.

Eliminating a vertex joins all its neighbours, and its *fill-in* is the number of edges that this
adds. A vertex and its neighbours at that moment are a cluster of a join tree. See Dechter,
Constraint Processing (2003), section 9.1. The rule is a heuristic, so any order is correct.
"""

from collections.abc import Iterator, Mapping, Sequence
from heapq import heapify, heappop, heappush

from logicpref.solvers.deadline import Deadline

# Counting the fill-in takes the square of the degree. A vertex with more neighbours than this is
# seldom the best, so it is taken to have no edges among them.
_MOST_NEIGHBOURS_COUNTED = 64
# Cutting a path costs a copy of each half for each state of the separator, of which there may be
# 2^6. That pays off only for a path of some length.
_SMALL_SEPARATOR = 6
_SHORT_PATH = 32


def elimination_order(
    graph: Mapping[int, set[int]], deadline: Deadline
) -> Iterator[tuple[int, set[int]]]:
    """Yield each vertex, with its neighbours as it is eliminated. `graph` has their first ones."""
    left = {vertex: around - {vertex} for vertex, around in graph.items()}

    def key(vertex: int) -> tuple[int, int, int]:
        around = left[vertex]
        missing = len(around) * (len(around) - 1)
        if len(around) <= _MOST_NEIGHBOURS_COUNTED:
            missing -= sum([len(around & left[other]) for other in around])
        return missing, len(around), vertex

    keys = {vertex: key(vertex) for vertex in left}
    heap = list(keys.values())
    heapify(heap)
    while left:
        missing, _, vertex = entry = heappop(heap)
        if vertex not in left or keys[vertex] != entry:
            continue
        deadline.check()
        around = left.pop(vertex)
        yield vertex, around
        for other in around:
            if missing:
                left[other] |= around
            left[other] -= {vertex, other}
        for other in around:
            # If no edge was added, a neighbour loses just the edges that it lacked to this vertex.
            degree = len(left[other])
            if missing or degree >= _MOST_NEIGHBOURS_COUNTED:
                keys[other] = key(other)
            else:
                keys[other] = keys[other][0] - 2 * (degree + 1 - len(around)), degree, other
            heappush(heap, keys[other])


def branching_order(eliminated: Sequence[tuple[int, set[int]]]) -> list[int]:
    """Return the order in which a search should take the vertices of an `elimination_order`.

    That is the elimination tree from its roots down. But along a path, each step would leave nearly
    as much to do as before. So a long path is first cut in the middle, as in nested dissection.
    """
    separators = dict(eliminated)
    position = {vertex: at for at, vertex in enumerate(separators)}
    sizes, heaviest = dict.fromkeys(separators, 1), dict[int, int]()
    for vertex, around in eliminated:
        if around:
            parent = min(around, key=position.__getitem__)
            sizes[parent] += sizes[vertex]
            heaviest[parent] = max(heaviest.get(parent, vertex), vertex, key=sizes.__getitem__)

    def dissected(path: list[int]) -> list[int]:
        if len(path) <= _SHORT_PATH:
            return path
        middle = sorted(range(1, len(path)), key=lambda at: abs(2 * at - len(path)))
        cuts = (at for at in middle if len(separators[path[at]]) <= _SMALL_SEPARATOR)
        if not (cut := next(cuts, 0)) or not len(path) <= 4 * cut <= 3 * len(path):
            return path
        return [*separators[path[cut]], *dissected(path[:cut]), *dissected(path[cut:])]

    order: dict[int, None] = {}
    for vertex in reversed(separators):
        if vertex not in order:
            path = [vertex]
            while path[-1] in heaviest:
                path.append(heaviest[path[-1]])
            order |= dict.fromkeys(dissected(path))
    return list(order)
