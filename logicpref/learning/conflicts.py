"""Rules out nearly all parent sets without a solver.

If two comparisons order a pair of values in opposite ways, then some parent must vary over their
four outcomes. So a parent set must hit each such conflict, taken as the variables that vary.
"""

from collections.abc import Iterator
from itertools import combinations
from math import isqrt

import numpy as np

from logicpref.learning.evidence import Evidence
from logicpref.model.arrays import Bools, Ints
from logicpref.model.masks import members, pack
from logicpref.solvers.deadline import Deadline

_CELLS_COMPARED = 2_000_000  # for one variable: a few milliseconds
_KEPT = 400  # the smallest conflicts rule out the most, and each one kept slows every test


def conflicts(evidence: Evidence) -> list[int]:
    """Some of the smallest conflicts, smallest first, as bit masks of variables."""
    pairs = np.unique(evidence.pair).tolist()
    each = 4 + isqrt(_CELLS_COMPARED // (max(20, len(evidence.space)) * max(1, len(pairs))))
    found: set[int] = set()
    for pair in pairs:
        one, other = (
            evidence.outcomes(_spread((evidence.pair == pair) & (evidence.sign == sign), each))
            for sign in (1, -1)
        )
        varies = one[0, :, None] != other[0]
        varies |= (one[0] != one[1])[:, None] | (other[0] != other[1])
        varies = varies.reshape(-1, len(evidence.space))
        found.update(map(pack, varies[np.argsort(varies.sum(axis=1), kind="stable")[:_KEPT]]))
    return sorted(found, key=int.bit_count)[:_KEPT]


def _spread(chosen: Bools, most: int) -> Ints:
    rows = np.flatnonzero(chosen)
    return rows[:: -(-len(rows) // most) or 1]


def hitting_sets(
    masks: list[int], allowed: int, size: int, deadline: Deadline
) -> Iterator[tuple[int, ...]]:
    """Each set of `size` allowed variables that has a member in every mask, once."""
    if not masks:
        yield from combinations(members(allowed), size)
        return
    deadline.check()
    for first in members(masks[0] & allowed) if size else []:
        bit = 1 << first
        allowed ^= bit
        if size == 2:
            # The last member must be in every mask that is left, and a few masks rule out all.
            last = allowed
            for mask in masks:
                if not mask & bit and not (last := last & mask):
                    break
            yield from ((first, second) for second in members(last))
        else:
            unhit = [mask for mask in masks if not mask & bit]
            for rest in hitting_sets(unhit, allowed, size - 1, deadline):
                yield first, *rest
