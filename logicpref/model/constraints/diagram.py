"""A table of allowed rows as a multi-valued decision diagram (MDD), and that diagram as clauses.

The diagram has a layer of edges for each column. An edge carries a set of values, and each path
from the root to the sink is a set of allowed rows. Rows that start or end alike share their edges,
so a real product's table shrinks some tens of times. The sets on one node's edges may overlap.

The clauses are the Tseitin encoding of Abío, Gange, Mayer-Eichberger and Stuckey, "On CNF encodings
of decision diagrams" (2016). Unit propagation on them removes every value that no row supports.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Ints, distinct_rows
from logicpref.base.masks import full, members
from logicpref.model.constraints.protocol import Clause, Encoder
from logicpref.model.domain.conditions import Condition


class Layer(NamedTuple):
    """The edges that test one variable, which has `size` values.

    Each edge is a node above, a node below and a set of values. Nodes are numbered from 0 between
    each two layers, so the root and the sink are both 0.
    """

    variable: int
    size: int
    edges: list[tuple[int, int, int]]


def edges_of(cells: Ints, sets: Sequence[Sequence[int]]) -> list[list[tuple[int, int, int]]]:
    """Return the edges of each layer, for rows whose cells are positions in their column's `sets`.

    The sorted rows form a trie. From the last column back, nodes with the same edges are merged.
    """
    cells = cells[distinct_rows(cells)[0]]
    # Whether a row differs from the one before it in some column up to this one.
    differs = np.ones(cells.shape, dtype=bool)
    differs[1:] = np.logical_or.accumulate(cells[1:] != cells[:-1], axis=1)
    below = np.zeros(len(cells), dtype=np.int64)
    layers = []
    for column in reversed(range(cells.shape[1])):
        rows = np.flatnonzero(differs[:, column])  # one for each of the trie's edges
        starts = np.flatnonzero(differs[rows, column - 1]) if column else np.zeros(1, dtype=int)
        keys = below * len(sets[column]) + cells[rows, column]
        data, ends = keys.tobytes(), (np.append(starts, len(rows)) * keys.itemsize).tolist()
        nodes: dict[bytes, int] = {}
        below = np.array([nodes.setdefault(data[a:b], len(nodes)) for a, b in pairwise(ends)])
        merged: dict[tuple[int, int], int] = defaultdict(int)
        for own, node in nodes.items():
            for key in memoryview(own).cast("q"):
                child, cell = divmod(key, len(sets[column]))
                merged[node, child] |= sets[column][cell]
        layers.append([(node, child, values) for (node, child), values in merged.items()])
    return layers[::-1]


def encode_path(layers: Sequence[Layer], encoder: Encoder) -> list[Clause]:
    """Return clauses that can be satisfied just where the outcome follows some path.

    A true edge has its value and both its nodes, and a true node has an edge on either side. The
    clauses that are returned say that each value of the outcome is on a true edge.
    """
    supports: list[Clause] = []
    definitions: list[Clause] = []
    above: dict[int, int] = {}  # the literal of each node above the layer; the root needs none
    for depth, (x, size, edges) in enumerate(layers, 1):
        leaving = Counter(node for node, _, _ in edges)
        tests = {
            values: encoder.met(Condition(x, values))
            for values in {values for _, _, values in edges} - {full(size)}
        }
        outgoing, incoming, carrying = defaultdict(list), defaultdict(list), defaultdict(list)
        for node, child, values in edges:
            # A node's only edge shares its literal.
            edge = above[node] if above and leaving[node] == 1 else encoder.selector()
            if above and leaving[node] > 1:
                outgoing[above[node]].append(edge)
            if values in tests:
                definitions.append([-edge, *tests[values]])
            incoming[child].append(edge)
            carrying[values].append(edge)
        definitions += _either(outgoing.items())
        if depth < len(layers):
            above = {
                n: own[0] if len(own) == 1 else encoder.selector() for n, own in incoming.items()
            }
            definitions += _either((above[n], own) for n, own in incoming.items() if len(own) > 1)
        by_value = [[-literal] for literal in encoder.literals_of(x)]
        for values, own in carrying.items():
            for value in members(values):
                by_value[value] += own
        supports += by_value
    encoder.add_all(definitions)
    return supports


def _either(nodes: Iterable[tuple[int, list[int]]]) -> Iterator[Clause]:
    """Yield the clauses that make each node's literal the disjunction of some edges."""
    for node, edges in nodes:
        yield [-node, *edges]
        yield from ([-edge, node] for edge in edges)


def encode_no_path(layers: Sequence[Layer], encoder: Encoder, changes: Mapping[int, int]) -> Clause:
    """Return a clause that can be satisfied just where the changed outcome follows no path.

    A node's literal says that no path leads from it to the sink.
    """
    root = encoder.selector()
    above, definitions = {0: root}, []
    for depth, (x, _, edges) in enumerate(layers, 1):
        below: dict[int, int] = defaultdict(encoder.selector)
        for node, child, values in edges:
            if node in above and (x not in changes or values >> changes[x] & 1):
                missed = [] if x in changes else encoder.unmet([Condition(x, values)])
                onward = [below[child]] if depth < len(layers) else []
                definitions.append([-above[node], *missed, *onward])
        above = below
    encoder.add_all(definitions)
    return [root]
