"""Transparent entailment: Algorithm 1 of Michael and Papageorgiou (IJCAI 2013).

The test is unsound where the variables that differ have a cycle among them: if A and B each prefer
to match the other, both aa > bb and bb > aa pass it, and neither is entailed.
"""

from collections.abc import Sequence

import numpy as np

from logicpref.model import graph
from logicpref.model.arrays import Bools, Codes
from logicpref.model.net import Flip, Net
from logicpref.model.space import Point

_CHUNK = 1 << 14


def differing(net: Net, better: Point, worse: Point) -> list[int] | None:
    """The variables that differ, parents first; None if they have a cycle among them."""
    variables = [x for x in net.order if better[x] != worse[x]]
    if net.acyclic:
        return variables
    parents = {x: [p for p in net.parents[x] if better[p] != worse[p]] for x in variables}
    blocks = graph.blocks(parents)
    return [x for (x,) in blocks] if len(blocks) == len(variables) else None


def reason(net: Net, better: Point, worse: Point, variables: Sequence[int]) -> list[Flip] | None:
    """Flip each of the `differing` variables to its target: children first, then parents first."""
    current = list(better)
    flips = []
    for x in (*reversed(variables), *variables):
        if current[x] != worse[x] and net.tables[x].order(current)[current[x]] >> worse[x] & 1:
            current[x] = worse[x]
            flips.append((x, worse[x]))
    return flips if flips and len(flips) == len(variables) else None


def reason_rows(net: Net, better: Codes, worse: Codes) -> Bools:
    """Where `reason` succeeds: each variable that differs is ordered in one of the two contexts."""
    entailed = np.empty(len(better), dtype=bool)
    for start in range(0, len(better), _CHUNK):
        rows = slice(start, start + _CHUNK)
        entailed[rows] = _reason_columns(net, better[rows].T.copy(), worse[rows].T.copy())
    return entailed


def _reason_columns(net: Net, better: Codes, worse: Codes) -> Bools:
    differs = better != worse
    passed = differs.any(axis=0)
    for x, table in enumerate(net.tables):
        pair = better[x] * np.int32(table.size) + worse[x]
        ordered = ~differs[x]
        for context in (better, worse):
            order = table.rows.take(table.row_numbers(context))
            ordered |= table.above.take(order * np.int32(table.size**2) + pair)
        passed &= ordered
    for block in net.cyclic_blocks:
        passed &= ~_cycle_among(net, block, differs)
    return np.asarray(passed)


def _cycle_among(net: Net, block: list[int], differs: Bools) -> Bools:
    """Peel off the variables that have no differing parent; whatever is left holds a cycle."""
    left = np.zeros_like(differs)
    left[block] = differs[block]
    remaining = -1
    while remaining != (remaining := int(np.count_nonzero(left))):
        for x in block:
            left[x] &= left[list(net.parents[x])].any(axis=0)
    return np.asarray(left.any(axis=0))
