"""Rules out the cycles in which a number moves within one open interval.

On a cycle, a number that creeps one way must also go back, or leave its gap. So take states that
all lead to each other, with each gap as one value. If a number only ever creeps one way among them,
those moves are on no cycle. Drop them, and look again.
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
from logicpref.reasoning.consistency.cycles import cores_of, cores_within
from logicpref.reasoning.dominance.explicit_search import StateGraph
from logicpref.solvers.deadline import Deadline

_SAMPLES = 2  # in each gap: enough to show which ways a move can go in it
_MOST_EDGES = 5_000_000  # a round over so many takes about half a second, and 300 MB
_MOST_CASES_DEEP = 200  # as in the search for cycles

_BACK, _STILL, _ON, _LEAVES = -1, 0, 1, 2
"""What a move does to a number. `_ON` is upward, or away from the centre if there is one."""


def rule_out_creeping(net: Net, deadline: Deadline) -> None:
    """For a net whose grid has no cycle. Raises `GaveUpError` if there may be a real one."""
    sampled = cut_at(net, {}, _SAMPLES)
    lines = sampled.space.numeric_domains
    for core in cores_of(sampled, deadline):
        _rule_out(core, lines, deadline, depth=0)


def _rule_out(
    core: Moves, lines: Mapping[int, NumericDomain], deadline: Deadline, depth: int
) -> None:
    """If outside variables that change at will may close a cycle, try each value of one."""
    deadline.check()
    inside = {x: line for x, line in lines.items() if x in core.flips}
    if not any(_creeping_matters(core, x, line) for x, line in inside.items()):
        return
    with suppress(TooLargeError):
        if not _may_have_a_cycle(StateGraph(core), inside, deadline):
            return
    if not core.outside or depth > _MOST_CASES_DEEP:
        raise TooLargeError
    variable = core.outside[0]
    for value in range(core.sizes[variable]):
        for smaller in cores_within(core, {variable: value}, deadline):
            _rule_out(smaller, lines, deadline, depth + 1)


def _creeping_matters(core: Moves, x: int, line: NumericDomain) -> bool:
    """It must free something, or cross the centre while something else looks at it."""
    frees = any(family.frees and x in family.sets for family in core.changing.get(x, ()))
    return frees or (line.centre is not None and bool(core.dependents[x]))


def _may_have_a_cycle(
    states: StateGraph, lines: Mapping[int, NumericDomain], deadline: Deadline
) -> bool:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    edges = _edges(states, lines, deadline)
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


def _edges(states: StateGraph, lines: Mapping[int, NumericDomain], deadline: Deadline) -> Ints:
    """A column for each move: its source, its target, and what it does to each number."""
    found = [np.empty((2 + len(lines), 0), dtype=np.int32)]
    room = _MOST_EDGES
    for sources, targets in states.edges(np.arange(states.size), downward=True):
        deadline.check()
        room -= len(sources)
        if room < 0:
            raise TooLargeError
        old, new = states.columns(sources), states.columns(targets)
        drifts = [_drifts(line, old[x], new[x]) for x, line in lines.items()]
        for x in lines:
            sources = sources - _sample_of(old[x]) * states.strides[x]
            targets = targets - _sample_of(new[x]) * states.strides[x]
        found.append(np.array([sources, targets, *drifts], dtype=np.int32))
    return np.hstack(found)


def _sample_of(codes: Ints) -> Ints:
    """How far each code is past the first of its gap. For a mark, that is 0."""
    return np.asarray(codes.astype(int) % (_SAMPLES + 1) % _SAMPLES)


def _drifts(line: NumericDomain, old: Ints, new: Ints) -> Ints:
    if line.centre is not None:
        old, new = (np.maximum(codes, len(line) - 1 - codes) for codes in (old, new))
    stays = old - _sample_of(old) == new - _sample_of(new)
    return np.where(stays, np.sign(new - old), _LEAVES)
