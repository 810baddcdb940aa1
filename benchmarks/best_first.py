"""The baseline: best-first search over outcomes, with suffix fixing and rank pruning."""

from heapq import heappop, heappush
from time import perf_counter

from logicpref.model.bits import members


def best_first(net, better, worse, seconds):
    """True, False, or None when the time is up."""
    end = perf_counter() + seconds
    tables, order = net.tables, net.order
    # A variable outweighs its children together, so every flip lowers the rank by at least 1.
    weight = dict.fromkeys(order, 0)
    for x in reversed(order) if net.acyclic else []:
        weight[x] = 1 + sum(weight[c] * (tables[c].size - 1) for c in net.children[x])

    def rank(point, variables):
        return sum(weight[x] * tables[x].order(point)[point[x]].bit_count() for x in variables)

    distance = sum(a != b for a, b in zip(better, worse))
    frontier = [(distance, rank(better, order) - rank(worse, order), bytes(better))]
    seen = {bytes(better)}
    while frontier:
        if perf_counter() > end:
            return None
        distance, slack, point = heappop(frontier)
        movable = list(order)
        while net.acyclic and movable and point[movable[-1]] == worse[movable[-1]]:
            movable.pop()
        for x in movable:
            family = [x, *net.children[x]]
            for value in members(tables[x].order(point)[point[x]]):
                after = point[:x] + bytes([value]) + point[x + 1 :]
                left = distance + (value != worse[x]) - (point[x] != worse[x])
                if not left:
                    return True
                if after not in seen:
                    seen.add(after)
                    room = slack - rank(point, family) + rank(after, family)
                    if room >= left or not net.acyclic:
                        heappush(frontier, (left, room, after))
    return False
