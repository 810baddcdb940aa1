"""Counts a circuit's outcomes by their sums, which is what a count under a budget needs.

This is dynamic programming, as for the knapsack problem: each node has a table from each sum to the
number of ways to reach it. It is exact, and gives up where there are too many different sums.
"""

from collections.abc import Sequence

import numpy as np

from logicpref.base.arrays import Bools, Floats
from logicpref.base.errors import TooLargeError
from logicpref.configuring.compiling.circuit import Circuit, constants
from logicpref.solvers.deadline import Deadline

_MOST_STEPS = 3_000_000  # pairs of sums that are added, which take about a second
_LEAVES_PER_STEP = 16  # to unpack and test so many leaves of an example takes as long as a step
_SUM_BITS = 52  # several sums share one integer, and no sum of a total reaches 2^51

_Table = dict[int, tuple[int, int]]
"""For each sum, the number of outcomes that have it, and the set of the leaves of one of them."""


def count_by_sums(
    circuit: Circuit, allowed: Bools, weights: Sequence[Floats], deadline: Deadline
) -> tuple[list[int], Bools]:
    """Group the outcomes that have the same sum for each of the `weights`, which are whole.

    Return the size of each group, and a row for each with the leaves of one of its outcomes.
    """
    tables: dict[int, _Table] = {constants(circuit.leaves)[0]: {0: (1, 0)}}
    for leaf, own in enumerate(np.array(weights, dtype=np.int64).T.tolist()):
        key = sum(weight << _SUM_BITS * at for at, weight in enumerate(own))
        tables[leaf] = {key: (1, 1 << leaf)}
    steps, table = 0, {}
    for children, owners in circuit.layers_in_use(allowed):
        for row, owner in zip(children.T.tolist(), owners.tolist()):
            deadline.check()
            table = tables.setdefault(owner, {})
            so_far = {0: (1, 0)}
            for at, other in enumerate(sorted(map(tables.__getitem__, row), key=len), 1):
                steps += len(so_far) * len(other)
                if steps > _MOST_STEPS:
                    raise TooLargeError
                so_far = _convolved(so_far, other, table if at == len(row) else {})
    if len(table) * circuit.leaves > _MOST_STEPS * _LEAVES_PER_STEP:
        raise TooLargeError
    width = (circuit.leaves + 7) // 8
    data = b"".join(leaves.to_bytes(width, "little") for _, leaves in table.values())
    packed = np.frombuffer(data, np.uint8).reshape(-1, width)
    examples = np.unpackbits(packed, axis=1, count=circuit.leaves, bitorder="little").view(bool)
    return [count for count, _ in table.values()], examples


def _convolved(one: _Table, other: _Table, into: _Table) -> _Table:
    for first, (ways, leaves) in one.items():
        for second, (other_ways, other_leaves) in other.items():
            count, example = into.get(first + second) or (0, leaves | other_leaves)
            into[first + second] = count + ways * other_ways, example
    return into
