"""Rules out cycles over the real numbers, where a number may move within one open interval.

A real number can always move a little further within its interval, so the finite abstraction alone
could miss a cycle. But on a cycle, a number that moves one way within an interval must also move
back, or leave the interval. So take the state graph with each interval as one value, and find its
strongly connected components. If a number moves only one way inside one, those moves are on no
cycle. Drop them, and repeat until nothing changes.

If no edges are left, there is no cycle. The test is sound but incomplete: edges that are left need
not form a real cycle. It needs far fewer states than the finite abstraction, so a small net takes
it first. A larger one takes it last, and only where the abstraction could have missed a cycle.
"""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from logicpref.base.arrays import Ints
from logicpref.base.errors import TooLargeError
from logicpref.base.graph import strongly_connected_components
from logicpref.model.cpnet.moves import Moves
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.recoding import cut_at
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.reasoning.consistency.cycles import components_within, cyclic_components
from logicpref.reasoning.consistency.interval_graph import SAMPLES, Edges, IntervalGraph
from logicpref.solvers.deadline import Deadline

_MOST_EDGES = 5_000_000  # a round over so many takes about half a second, and 300 MB
_FEW_EDGES = 1_000_000  # all rounds over so many take less than a search of the abstraction
_QUICK_WITHOUT_SCIPY = 5_000  # nodes and edges: Python takes 10 ms, and SciPy 200 ms to load
_MOST_CASES_DEEP = 200  # as in the search for cycles


def passes_interval_test(net: Net, deadline: Deadline) -> bool | None:
    """Return whether the test shows that a net has no cycle, or None if it would not be quick."""
    sampled = cut_at(net, {}, SAMPLES)
    try:
        return not any(
            _has_edges_left(
                IntervalGraph(each, sampled.space.numeric_domains, _FEW_EDGES, each.outside),
                deadline,
            )
            for each in cyclic_components(sampled, deadline)
        )
    except TooLargeError:
        return None


def rule_out_interval_cycles(net: Net, deadline: Deadline) -> None:
    """Show that a net has no cycle, given that its finite abstraction has none.

    Raise `GaveUpError` if that cannot be shown.
    """
    sampled = cut_at(net, {}, SAMPLES)
    domains = sampled.space.numeric_domains
    for component in cyclic_components(sampled, deadline):
        _rule_out(component, domains, deadline, depth=0)


def _rule_out(
    component: Moves, domains: Mapping[int, NumericDomain], deadline: Deadline, depth: int
) -> None:
    """If outside variables that change at will may close a cycle, try each value of one."""
    deadline.check()
    inside = {x: domain for x, domain in domains.items() if x in component.flips}
    if not any(_interval_moves_matter(component, x, domain) for x, domain in inside.items()):
        return
    with suppress(TooLargeError):
        if not _has_edges_left(IntervalGraph(component, inside, _MOST_EDGES), deadline):
            return
    if not component.outside or depth > _MOST_CASES_DEEP:
        raise TooLargeError
    variable = component.outside[0]
    for value in range(component.sizes[variable]):
        for smaller in components_within(component, {variable: value}, deadline):
            _rule_out(smaller, domains, deadline, depth + 1)


def _interval_moves_matter(component: Moves, x: int, domain: NumericDomain) -> bool:
    """Return whether such a move frees a variable, or crosses a centre that is tested."""
    frees = any(family.frees and x in family.sets for family in component.changing.get(x, ()))
    return frees or (domain.centre is not None and bool(component.dependents[x]))


def _has_edges_left(graph: IntervalGraph, deadline: Deadline) -> bool:
    """Drop the edges that can be on no cycle, until none is left or none can be dropped."""
    edges = graph.edges(deadline)
    while len(edges.sources):
        deadline.check()
        groups = _strong_components(edges, graph.size)
        is_inside = groups[edges.sources] == groups[edges.targets]
        edges = Edges(*(each[is_inside] for each in edges))
        group = groups[edges.sources]
        onward, backward = np.zeros((2, graph.size), dtype=np.int32)
        np.bitwise_or.at(onward, group, edges.onward)
        np.bitwise_or.at(backward, group, edges.backward)
        is_one_way = (edges.onward | edges.backward) & (onward ^ backward)[group] != 0
        if len(group) and not is_one_way.any():
            return True
        edges = Edges(*(each[~is_one_way] for each in edges))
    return False


def _strong_components(edges: Edges, size: int) -> Ints:
    """Return, for each node, the number of its strongly connected component."""
    if size + len(edges.sources) > _QUICK_WITHOUT_SCIPY:
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import connected_components

        links = np.ones(len(edges.sources), dtype=bool), (edges.sources, edges.targets)
        return np.asarray(
            connected_components(csr_array(links, (size,) * 2), connection="strong")[1]
        )
    parents: dict[int, list[int]] = {node: [] for node in range(size)}
    for source, target in zip(edges.sources.tolist(), edges.targets.tolist()):
        parents[target].append(source)
    groups = np.empty(size, dtype=int)
    for number, nodes in enumerate(strongly_connected_components(parents)):
        groups[nodes] = number
    return groups
