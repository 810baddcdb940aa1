"""Transparent entailment: Algorithm 1 of Michael and Papageorgiou (IJCAI 2013).

The test is unsound where the variables that differ have a cycle among them: if A and B each prefer
to match the other, both aa > bb and bb > aa pass it, and neither is entailed.
"""

from collections.abc import Sequence

import numpy as np

from logicpref.base import graph
from logicpref.base.arrays import Bools, Codes
from logicpref.model.cpnet.move import Change
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.space import Point
from logicpref.reasoning.proofs.forms import Steps

_CHUNK_ROWS = 2**14  # a variable's column of so many rows stays in the processor's cache


def differing(net: Net, better: Point, worse: Point) -> list[int] | None:
    """The variables that differ, parents first; None if they have a cycle among them."""
    variables = [x for x in net.moves.flips if better[x] != worse[x]]
    if net.acyclic:
        return variables
    parents = {x: [p for p in net.parents[x] if better[p] != worse[p]] for x in variables}
    blocks = graph.strongly_connected_components(parents)
    return [x for (x,) in blocks] if len(blocks) == len(variables) else None


def reason(net: Net, better: Point, worse: Point, variables: Sequence[int]) -> Steps | None:
    """Flip each of the `differing` variables to its target: children first, then parents first."""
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
    """Where `reason` succeeds: each variable that differs is ordered in one of the two contexts."""
    better, worse = net.classes.rows(better), net.classes.rows(worse)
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
    for block in net.cyclic_components:
        passed &= ~_cycle_among(net, block, differs)
    return np.asarray(passed)


def _cycle_among(net: Net, block: list[int], differs: Bools) -> Bools:
    """Peel off the variables that have no differing parent; whatever is left holds a cycle."""
    left = np.zeros_like(differs)
    left[block] = differs[block]
    while True:
        before = np.count_nonzero(left)
        for x in block:
            left[x] &= left[list(net.parents[x])].any(axis=0)
        if np.count_nonzero(left) == before:
            return np.asarray(left.any(axis=0))
