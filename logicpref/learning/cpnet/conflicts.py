"""Rules out nearly all parent sets without a solver.

Take two comparisons that order the same two values of a variable in opposite ways. Some parent must
vary over their four outcomes, or else one CPT row would have to hold both orders. The set of
variables that vary is called a conflict, and a parent set must be a hitting set of all conflicts.

The test is sound but incomplete: it never rules out a set that fits, and a set that passes must
still be solved for. That holds for any sample of the conflicts, so only some are collected.
"""

from collections.abc import Iterator
from itertools import combinations
from math import isqrt

import numpy as np

from logicpref.base.arrays import Bools, Ints
from logicpref.base.masks import members, pack
from logicpref.learning.cpnet.evidence import Evidence
from logicpref.solvers.deadline import Deadline

_CELLS_COMPARED = 2_000_000  # for one variable: a few milliseconds
_KEPT = 400  # the smallest conflicts rule out the most, and each one kept slows every test


def conflicts(evidence: Evidence) -> list[int]:
    """Return some of the smallest conflicts, smallest first, as bit masks of variables."""
    pairs = np.unique(evidence.pair).tolist()
    each = 4 + isqrt(_CELLS_COMPARED // (max(20, len(evidence.space)) * max(1, len(pairs))))
    found: set[int] = set()
    for pair in pairs:
        one, other = (
            evidence.outcomes(
                evenly_spaced((evidence.pair == pair) & (evidence.sign == sign), each)
            )
            for sign in (1, -1)
        )
        varies = one[0, :, None] != other[0]
        varies |= (one[0] != one[1])[:, None] | (other[0] != other[1])
        varies = varies.reshape(-1, len(evidence.space))
        found.update(map(pack, varies[np.argsort(varies.sum(axis=1), kind="stable")[:_KEPT]]))
    return sorted(found, key=int.bit_count)[:_KEPT]


def evenly_spaced(chosen: Bools, most: int) -> Ints:
    """Return up to `most` of the chosen rows, evenly spaced."""
    rows = np.flatnonzero(chosen)
    return rows[:: -(-len(rows) // most) or 1]


def hitting_sets(
    masks: list[int], allowed: int, size: int, deadline: Deadline
) -> Iterator[tuple[int, ...]]:
    """Yield, once each, the sets of `size` allowed variables that have a member in every mask."""
    if not masks:
        yield from combinations(members(allowed), size)
        return
    deadline.check()
    if size == 1:
        yield from ((last,) for last in members(_in_all(masks, allowed, 0)))
        return
    for first in members(masks[0] & allowed) if size else []:
        bit = 1 << first
        allowed ^= bit
        if size > 2:
            unhit = [mask for mask in masks if not mask & bit]
            for rest in hitting_sets(unhit, allowed, size - 1, deadline):
                yield first, *rest
        elif seconds := _in_all(masks, allowed, bit):
            yield from ((first, second) for second in members(seconds))


def _in_all(masks: list[int], allowed: int, chosen: int) -> int:
    """Return the allowed variables that are in every mask that `chosen` misses."""
    for mask in masks:
        if not mask & chosen and not (allowed := allowed & mask):
            break
    return allowed
