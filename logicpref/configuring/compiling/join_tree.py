"""Compiles constraints to a `Circuit` by bucket elimination (Dechter 1999), on tables of rows.

Each constraint becomes the table of the combinations that it allows. To eliminate a variable, the
tables that have it are joined into one *cluster*. The cluster's rows are a layer of the circuit,
and its projection on the other variables is a new table, whose tuples are that layer's nodes. Nodes
with the same rows are merged, as in an AND/OR decision diagram (Mateescu and Dechter 2008).

The cost is the number of rows that the clusters really have. For a product that is written as
compatibility tables, that is far less than the product of their domains.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import prod
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Codes, Ints, distinct_rows
from logicpref.base.errors import TooLargeError
from logicpref.configuring.compiling.circuit import Circuit, Layer, constants
from logicpref.configuring.compiling.min_fill import elimination_order
from logicpref.model.constraints.protocol import Constraint
from logicpref.solvers.deadline import Deadline

MOST_ROWS = 2_000_000  # of one table; with 30 variables, a join of so many takes about 400 MB
_FEW_ROWS = 2_000  # a cluster that cannot have more is made sooner than it is filtered
_TESTS_PER_CELL = 8  # so many values are tested in the time that a join takes for one
_MOST_CELLS = 200_000_000  # of all the tables that are made, which take about five seconds


class _Table(NamedTuple):
    """Distinct `rows` of values of the `variables`. `nodes` has a column for each child's node."""

    variables: tuple[int, ...]
    rows: Codes
    nodes: Ints

    @classmethod
    def of(cls, variables: Sequence[int], rows: Codes) -> "_Table":
        return cls(tuple(variables), rows, np.empty((len(rows), 0), dtype=np.int32))

    def columns(self, variables: Sequence[int]) -> Codes:
        return self.rows.T[[self.variables.index(x) for x in variables]].T


def by_join_tree(
    sizes: Sequence[int], constraints: Sequence[Constraint], deadline: Deadline
) -> Circuit:
    """Return the circuit of constraints that test no total, or raise `TooLargeError`."""
    return _Elimination(sizes, deadline).run(constraints)


class _Elimination:
    def __init__(self, sizes: Sequence[int], deadline: Deadline) -> None:
        self._sizes, self._deadline = sizes, deadline
        self._offsets = np.cumsum([0, *sizes])
        self._leaves = int(self._offsets[-1])
        self._layers: list[Layer] = []
        self._next_node = self._leaves + 2
        self._cells = 0

    def run(self, constraints: Sequence[Constraint]) -> Circuit:
        tables = list(self._tables(constraints))
        graph: dict[int, set[int]] = {x: set() for x in range(len(self._sizes))}
        for table in tables:
            for x in table.variables:
                graph[x].update(table.variables)
        waiting = dict(enumerate(tables))
        holding = defaultdict(set)
        for at, table in waiting.items():
            for x in table.variables:
                holding[x].add(at)
        for at, (x, around) in enumerate(elimination_order(graph, self._deadline), len(tables)):
            bucket = [waiting.pop(each) for each in sorted(holding[x]) if each in waiting]
            if prod(self._sizes[y] for y in around) > _FEW_ROWS:
                shared = Counter(each for y in around for each in holding[y] if each in waiting)
                bucket += self._projections(
                    [waiting[at] for at in shared if shared[at] > 1], around
                )
            cluster = self._joined(bucket or [self._all_rows([x])])
            if not len(cluster.rows):
                return self._circuit([constants(self._leaves)[1]])
            waiting[at] = self._without(x, cluster)
            for y in waiting[at].variables:
                holding[y].add(at)
        if not all(len(table.rows) for table in waiting.values()):
            return self._circuit([constants(self._leaves)[1]])
        return self._circuit([node for table in waiting.values() for node in table.nodes[0]])

    def _circuit(self, parts: list[int]) -> Circuit:
        root = Layer(np.array(parts)[:, np.newaxis], np.array([self._next_node]))
        return Circuit(self._leaves, [*self._layers, root])

    def _spend(self, rows: int, columns: int) -> None:
        self._deadline.check()
        self._cells += rows * columns
        if rows > MOST_ROWS or self._cells > _MOST_CELLS:
            raise TooLargeError

    def _tables(self, constraints: Sequence[Constraint]) -> Iterator[_Table]:
        """Yield each constraint's own rows, or else those that pass all with the same scope."""
        by_scope = defaultdict(list)
        for constraint in constraints:
            if (listed := constraint.allowed_rows(MOST_ROWS)) is None:
                by_scope[tuple(sorted(constraint.scope(())))].append(constraint)
            else:
                yield _Table.of(*listed)
        for scope, own in by_scope.items():
            rows = self._all_rows(scope).rows
            self._spend(len(rows), (len(own) * len(scope) + len(self._sizes)) // _TESTS_PER_CELL)
            outcomes = np.zeros((len(rows), len(self._sizes)), dtype=np.int16, order="F")
            outcomes[:, scope] = rows
            is_violated = np.zeros(len(rows), dtype=bool)
            for constraint in own:
                is_violated |= constraint.violated_by_rows(outcomes, ())
            yield _Table.of(scope, rows[~is_violated])

    def _all_rows(self, variables: Sequence[int]) -> _Table:
        shape = [self._sizes[x] for x in variables]
        self._spend(length := prod(shape), len(shape))
        rows = np.empty((length, len(shape)), dtype=np.int16)
        numbers = np.arange(length)
        for at, size in enumerate(shape):
            numbers, rows[:, at] = np.divmod(numbers, size)
        return _Table.of(variables, rows)

    def _projections(self, tables: list[_Table], onto: set[int]) -> Iterator[_Table]:
        """Yield what other tables allow of a cluster's variables. That keeps the cluster small."""
        for table in tables:
            variables = [x for x in table.variables if x in onto]
            rows = table.columns(variables)
            self._spend(*rows.shape)
            if len(variables) < len(table.variables):
                rows = rows[distinct_rows(rows)[0]]
            if len(rows) < prod(self._sizes[x] for x in variables):
                yield _Table.of(variables, rows)

    def _joined(self, tables: list[_Table]) -> _Table:
        """Join tables, each time with the one that should have the fewest matches for a row.

        The first has the variable with the most values, which would cost the most to add later.
        """
        cluster, *rest = sorted(
            tables, key=lambda each: [*sorted(-self._sizes[x] for x in each.variables), 0]
        )
        while rest:
            known = set(cluster.variables)
            matches = [
                len(each.rows) / prod(self._sizes[x] for x in known.intersection(each.variables))
                for each in rest
            ]
            cluster = self._join(cluster, rest.pop(matches.index(min(matches))))
        return cluster

    def _join(self, one: _Table, other: _Table) -> _Table:
        """Return the natural join of two tables, by sorting on the variables that they share."""
        shared = [x for x in other.variables if x in one.variables]
        added = [x for x in other.variables if x not in one.variables]
        firsts, keys = distinct_rows(np.concatenate([one.columns(shared), other.columns(shared)]))
        own_keys, other_keys = np.split(keys, [len(one.rows)])
        per_key = np.bincount(other_keys, minlength=len(firsts))
        matches = per_key[own_keys]
        self._spend(int(matches.sum()), len(one.variables) + len(added))
        left = np.repeat(np.arange(len(matches)), matches)
        shift = np.cumsum(per_key)[own_keys] - np.cumsum(matches)
        right = np.argsort(other_keys, kind="stable")[np.arange(len(left)) + shift[left]]
        columns = [one.rows.T.take(left, axis=1), other.columns(added).T.take(right, axis=1)]
        nodes = np.hstack([one.nodes[left], other.nodes[right]])
        return _Table((*one.variables, *added), np.concatenate(columns).T, nodes)

    def _without(self, x: int, cluster: _Table) -> _Table:
        """Add the cluster's layer, and return its projection on the other variables."""
        others = [y for y in cluster.variables if y != x]
        separator = cluster.columns(others)
        firsts, tuples = distinct_rows(separator)
        leaves = cluster.columns([x]) + self._offsets[x]
        order = np.lexsort([leaves[:, 0], tuples])
        children, tuples = np.hstack([leaves, cluster.nodes])[order].astype(np.int32), tuples[order]
        # Two tuples are the same node if the bytes of their rows are the same.
        data, ends = children.tobytes(), np.cumsum(np.bincount(tuples)) * children[0].nbytes
        known: dict[bytes, int] = {}
        spans = pairwise([0, *ends.tolist()])
        nodes = np.array([known.setdefault(data[start:end], len(known)) for start, end in spans])
        is_new = np.diff(np.maximum.accumulate(nodes), prepend=-1) > 0
        nodes += self._next_node
        self._next_node += len(known)
        kept = is_new[tuples]
        self._layers.append(Layer(children[kept].T, nodes[tuples[kept]]))
        rows = separator.T.take(firsts, axis=1).T
        return _Table(tuple(others), rows, nodes[:, np.newaxis].astype(np.int32))
