"""Writes an order of a variable's values, which may be partial, as few rules.

An `Order` has, for each value, a bit mask of the values below it. One rule can state only a chain
of tiers, such as `a > b, c > d`, so a partial order may need several. Both families of learners use
this module. Its covers are greedy: they are exact in meaning, but not always the smallest.
"""

from collections.abc import Mapping
from itertools import pairwise, product
from math import prod
from typing import TypeVar

import numpy as np

from logicpref.base.arrays import Bools
from logicpref.base.masks import closure, cover, mask_of, members, pack
from logicpref.model.cpnet.rules import Order, Tiers, above

T = TypeVar("T")

# The comments on rules that the data does not support. Reports count those that end in `GUESS`.
GUESS = "a guess"
NO_DATA = f"no data: {GUESS}"
BEYOND_THE_DATA = f"more than the data shows: {GUESS}"


def order_of(is_above: Bools) -> Order:
    """Return the transitive closure of a relation in which `is_above[u, v]` puts u above v."""
    return closure([pack(row) for row in is_above])


def rules_that_give(order: Order) -> list[Tiers]:
    """Return chains of tiers whose transitive closure is exactly `order`.

    Each chain follows the longest path of steps in the Hasse diagram that are not yet covered, and
    then takes into its tiers all other values that fit. Chains that end up redundant are dropped.
    """
    uppers = [above(order, 1 << v) for v in range(len(order))]
    steps = {
        (u, v) for u, below in enumerate(order) for v in members(below) if not below & uppers[v]
    }
    needed = set(steps)
    found: list[Tiers] = []
    while steps:
        tiers = [[value] for value in _longest_chain(order, steps)]
        for value in sorted(set(range(len(order))).difference(*tiers)):
            for at, tier in enumerate(tiers):
                higher = mask_of(tiers[at - 1]) if at else 0
                lower = mask_of(tiers[at + 1]) if at + 1 < len(tiers) else 0
                if not higher & ~uppers[value] and not lower & ~order[value]:
                    tier.append(value)
                    break
        found.append(tuple(tuple(sorted(tier)) for tier in tiers))
        steps -= _steps_in(found[-1])
    for rule in found[::-1]:
        others = (_steps_in(other) for other in found if other is not rule)
        if needed <= set().union(*others):
            found.remove(rule)
    return found


def _steps_in(tiers: Tiers) -> set[tuple[int, int]]:
    """Return the pairs (upper, lower) of values in neighbouring tiers."""
    return {step for upper, lower in pairwise(tiers) for step in product(upper, lower)}


def _longest_chain(order: Order, steps: set[tuple[int, int]]) -> list[int]:
    chains: dict[int, list[int]] = {}
    for u in sorted(range(len(order)), key=lambda value: order[value].bit_count()):
        onward = (chains[v] for v in members(order[u]) if (u, v) in steps)
        chains[u] = [u, *max(onward, key=len, default=[])]
    return max((chains[u] for u in sorted(chains)), key=len)


def merge_rows(shape: list[int], rows_with: Mapping[T, list[int]]) -> list[tuple[list[int], T]]:
    """Merge the CPT rows that share an order into cubes, and return (cube, order) in table order.

    `shape` has each parent's number of values, and a cube has a bit mask of values for each parent.
    """
    found = []
    for order, rows in rows_with.items():
        is_member = np.zeros(prod(shape), dtype=bool)
        is_member[rows] = True
        found += [(cube, order) for cube in cover(shape, pack(is_member))]
    return sorted(found, key=lambda item: [values & -values for values in item[0]])
