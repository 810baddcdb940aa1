"""Rules out the cycles in which a number moves within one open interval.

A real number can always move a little further within its interval, so the finite abstraction alone
could miss a cycle. But on a cycle, a number that moves one way within an interval must also move
back, or leave the interval. So take the state graph with each interval as one value, and find its
strongly connected components. If a number moves only one way inside one, those moves are on no
cycle. Drop them, and repeat until nothing changes.

If no edges are left, there is no cycle. The test is sound but incomplete: edges that are left need
not form a real cycle, and the result is then unknown.
"""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from logicpref.base.arrays import Ints
from logicpref.base.errors import TooLargeError
from logicpref.model.cpnet.moves import Moves
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.recoding import cut_at
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.reasoning.consistency.cycles import components_within, cyclic_components
from logicpref.reasoning.dominance.explicit_search import StateGraph
from logicpref.solvers.deadline import Deadline

_SAMPLES = 2  # in each open interval: enough to show which ways a move can go in it
_MOST_EDGES = 5_000_000  # a round over so many takes about half a second, and 300 MB
_MOST_CASES_DEEP = 200  # as in the search for cycles

_BACK, _STILL, _ON, _LEAVES = -1, 0, 1, 2
"""What a move does to a number. `_ON` is upward, or away from the centre if there is one."""


def rule_out_interval_cycles(net: Net, deadline: Deadline) -> None:
    """Show that a net has no cycle, given that its finite abstraction has none.

    Raise `GaveUpError` if that cannot be shown.
    """
    sampled = cut_at(net, {}, _SAMPLES)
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
        if not _may_have_a_cycle(StateGraph(component), inside, deadline):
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


def _may_have_a_cycle(
    states: StateGraph, domains: Mapping[int, NumericDomain], deadline: Deadline
) -> bool:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    edges = _edges(states, domains, deadline)
    while edges.size:
        deadline.check()
        sources, targets, *drifts = edges
        links = csr_array((np.ones(len(sources), bool), (sources, targets)), (states.size,) * 2)
        groups = connected_components(links, connection="strong")[1]
        group = groups[sources]
        kept = group == groups[targets]
        for drift in drifts:
            goes_on = np.isin(group, group[kept & np.isin(drift, [_ON, _LEAVES])])
            goes_back = np.isin(group, group[kept & np.isin(drift, [_BACK, _LEAVES])])
            kept &= (drift == _STILL) | (goes_on & goes_back)
        if kept.all():
            return True
        edges = edges[:, kept]
    return False


def _edges(states: StateGraph, domains: Mapping[int, NumericDomain], deadline: Deadline) -> Ints:
    """Return a column for each move: its source, its target, and its effect on each number."""
    found = [np.empty((2 + len(domains), 0), dtype=np.int32)]
    room = _MOST_EDGES
    for sources, targets in states.edges(np.arange(states.size), downward=True):
        deadline.check()
        room -= len(sources)
        if room < 0:
            raise TooLargeError
        old, new = states.columns(sources), states.columns(targets)
        drifts = [_drifts(domain, old[x], new[x]) for x, domain in domains.items()]
        for x in domains:
            sources = sources - _sample_of(old[x]) * states.strides[x]
            targets = targets - _sample_of(new[x]) * states.strides[x]
        found.append(np.array([sources, targets, *drifts], dtype=np.int32))
    return np.hstack(found)


def _sample_of(codes: Ints) -> Ints:
    """Return how far each code is past the first of its interval, or 0 for a breakpoint."""
    return np.asarray(codes.astype(int) % (_SAMPLES + 1) % _SAMPLES)


def _drifts(domain: NumericDomain, old: Ints, new: Ints) -> Ints:
    if domain.centre is not None:
        old, new = (np.maximum(codes, len(domain) - 1 - codes) for codes in (old, new))
    stays = old - _sample_of(old) == new - _sample_of(new)
    return np.where(stays, np.sign(new - old), _LEAVES)
