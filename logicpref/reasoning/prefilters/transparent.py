"""Transparent entailment: Algorithm 1 of Michael and Papageorgiou (IJCAI 2013).

`a > b` is transparently entailed if each variable that differs is ordered a's way in a's context or
in b's. Each such variable can then flip once, straight to its target. The test is incomplete, since
some flipping sequences must change a variable several times.

It would be unsound where the variables that differ have a cycle among them: if A and B each prefer
to match the other, both aa > bb and bb > aa pass it, and neither is entailed. So it is not applied
there.
"""

from collections.abc import Sequence

import numpy as np

from logicpref.base import graph
from logicpref.base.arrays import Bools, Codes
from logicpref.base.masks import unpack
from logicpref.model.cpnet.move import Change
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.space import Point
from logicpref.reasoning.proofs.forms import Steps

_CHUNK_ROWS = 2**14  # a variable's column of so many rows stays in the processor's cache


def differing(net: Net, better: Point, worse: Point) -> list[int] | None:
    """Return the variables that differ, parents first, or None if they contain a cycle."""
    variables = [x for x in net.moves.flips if better[x] != worse[x]]
    if net.acyclic:
        return variables
    parents = {x: [p for p in net.parents[x] if better[p] != worse[p]] for x in variables}
    components = graph.strongly_connected_components(parents)
    return [x for (x,) in components] if len(components) == len(variables) else None


def reason(net: Net, better: Point, worse: Point, variables: Sequence[int]) -> Steps | None:
    """Return a flipping sequence if the pair is transparently entailed, and else None.

    `variables` comes from `differing`. They flip children first, and then parents first.
    """
    flips = net.moves.flips
    for x in variables:
        ends = better[x], worse[x]
        if not (flips[x].allows(better, *ends) or flips[x].allows(worse, *ends)):
            return None
    current = list(better)
    flipped = []
    for x in (*reversed(variables), *variables):
        if current[x] != worse[x] and flips[x].allows(current, current[x], worse[x]):
            current[x] = worse[x]
            flipped.append(x)
    if not flipped or len(flipped) < len(variables):
        return None
    return [(Change(x, worse[x]),) for x in flipped]


def reason_rows(net: Net, better: Codes, worse: Codes) -> Bools:
    """Return where `reason` succeeds, for code arrays of shape (pairs, variables)."""
    better, worse = net.classes.rows(better), net.classes.rows(worse)
    if len(net.space) == 1 and len(better) > (size := net.space.sizes[0]):
        # One variable has one order, and to tabulate it once is quicker than to follow its rules.
        above = np.array([unpack(below, size) for below in net.moves.flips[0].order((0,))])
        return np.asarray(above[better[:, 0], worse[:, 0]] & (better != worse)[:, 0])
    entailed = np.empty(len(better), dtype=bool)
    for start in range(0, len(better), _CHUNK_ROWS):
        rows = slice(start, start + _CHUNK_ROWS)
        entailed[rows] = _reason_columns(net, better[rows].T.copy(), worse[rows].T.copy())
    return entailed


def _reason_columns(net: Net, better: Codes, worse: Codes) -> Bools:
    differs = better != worse
    passed = differs.any(axis=0)
    for x, flips in net.moves.flips.items():
        at_better = flips.allows_rows(better, better[x], worse[x])
        at_worse = flips.allows_rows(worse, better[x], worse[x])
        passed &= ~differs[x] | at_better | at_worse
    for component in net.cyclic_components:
        passed &= ~_cycle_among(net, component, differs)
    return np.asarray(passed)


def _cycle_among(net: Net, component: list[int], differs: Bools) -> Bools:
    """Return the pairs with a cycle, by dropping variables that have no differing parent."""
    left = np.zeros_like(differs)
    left[component] = differs[component]
    while True:
        before = np.count_nonzero(left)
        for x in component:
            left[x] &= left[list(net.parents[x])].any(axis=0)
        if np.count_nonzero(left) == before:
            return np.asarray(left.any(axis=0))
