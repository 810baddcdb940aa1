"""The ordering query of Boutilier and others (2004): a quick, incomplete no for acyclic nets."""

import numpy as np

from logicpref.model.arrays import Bools, Codes
from logicpref.model.net import Net
from logicpref.model.space import Point
from logicpref.reasoning.proofs import Barrier
from logicpref.reasoning.shrink import out_of_reach


def ordering_query(net: Net, better: Point, worse: Point) -> Barrier | None:
    """A no, if a variable whose ancestors all agree is not ordered the better outcome's way."""
    held: dict[int, int] = {}
    for x in net.order:
        if all(parent in held for parent in net.parents[x]):
            if better[x] == worse[x]:
                held[x] = better[x]
            elif not net.tables[x].order(better)[better[x]] >> worse[x] & 1:
                return out_of_reach(net, held, x, better[x])
    return None


def ordering_rows(net: Net, better: Codes, worse: Codes) -> Bools:
    """Where the ordering query says no. Variables on or below a cycle are passed over."""
    first, second = better.T, worse.T
    settled = np.zeros(first.shape, dtype=bool)
    refuted = np.zeros(len(better), dtype=bool)
    for x in net.order:
        table = net.tables[x]
        ancestors_agree = settled[list(table.parents)].all(axis=0)
        agrees = first[x] == second[x]
        ordered = table.above[table.rows.take(table.row_numbers(first)), first[x], second[x]]
        refuted |= ancestors_agree & ~agrees & ~ordered
        settled[x] = ancestors_agree & agrees
    return refuted
