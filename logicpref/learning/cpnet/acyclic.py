"""Chooses one scored parent set for each variable, so that the graph has no cycle.

Maximising the total score is NP-hard, as in learning the structure of a Bayesian network. This is a
greedy heuristic: the result is always acyclic, but not always the best.
"""

from collections.abc import Mapping, Sequence

from logicpref.base import graph

Parents = tuple[int, ...]


def choose_acyclic(scores: Sequence[Mapping[Parents, float]]) -> dict[int, Parents]:
    """Return a parent set for each variable `x`, from among the keys of `scores[x]`.

    Each variable starts with its best set. While there are cycles, the edge whose loss costs least
    is banned in each. Then each variable moves to its best set that makes no cycle, until none can
    improve. Every variable must offer the empty set.
    """
    ranked = [sorted(options, key=options.__getitem__, reverse=True) for options in scores]

    def best(x: int, banned: set[int]) -> Parents:
        return next(parents for parents in ranked[x] if banned.isdisjoint(parents))

    banned: list[set[int]] = [set() for _ in scores]
    chosen = {x: options[0] for x, options in enumerate(ranked)}
    while cyclic := [
        set(block) for block in graph.strongly_connected_components(chosen) if len(block) > 1
    ]:
        for block in cyclic:
            _, x, parent = min(
                (scores[x][chosen[x]] - scores[x][best(x, banned[x] | {parent})], x, parent)
                for x in block
                for parent in block.intersection(chosen[x])
            )
            banned[x].add(parent)
            chosen[x] = best(x, banned[x])
    improved = True
    while improved:
        improved = False
        for x in (x for x in chosen if chosen[x] != ranked[x][0]):
            better = best(x, set(graph.reachable([x], graph.children_of(chosen).__getitem__)))
            if scores[x][better] > scores[x][chosen[x]]:
                chosen[x], improved = better, True
    return chosen
