"""Compiles constraints to a `Circuit` by exhaustive DPLL (Huang and Darwiche 2005).

The search branches on a SAT variable and propagates units. It splits the clauses that are left into
*components* that share no variable, and compiles each distinct component once. Its trace is the
circuit. Variables are taken in the reverse of a min-fill order, so that components part early, as
in SharpSAT-TD (Korhonen and Järvisalo 2021). This suits feature models, whose groups are too wide
for a table, and whose clauses propagate well.

Some kinds of constraint have auxiliary variables that an outcome may not determine. The search
branches on those only in a component that has no others, and then only until it is satisfied. So
each outcome is in the circuit once.
"""

from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np

from logicpref.base.errors import TooLargeError
from logicpref.configuring.compiling.circuit import Circuit, Layer, constants
from logicpref.configuring.compiling.min_fill import branching_order, elimination_order
from logicpref.configuring.compiling.tseitin import TseitinEncoder
from logicpref.model.constraints.protocol import Constraint
from logicpref.solvers.bits import Numbering
from logicpref.solvers.deadline import Deadline

_MOST_STEPS = 10_000_000  # looks at a variable or a clause, which take five to ten seconds
_STEPS_PER_BRANCH = 40  # what a branch costs, however small its component is
_SET_SPEEDUP = 16  # an operation on a whole set handles so many members in the time of one step
_ROW_WIDTH = 8  # a wider row is split, as all the rows of a layer are padded to the widest


class _Component(NamedTuple):
    """Unassigned variables, and the unsatisfied clauses of three or more literals on them.

    The variables alone tell which clauses of two literals are left.
    """

    variables: tuple[int, ...]
    clauses: tuple[int, ...]


_Search = Generator[_Component, int, int]
"""Yields the components that it needs, is sent the node of each, and returns its own."""


def by_dpll(sizes: Sequence[int], constraints: Sequence[Constraint], deadline: Deadline) -> Circuit:
    """Return the circuit of constraints that test no total, or raise `TooLargeError`."""
    numbering = Numbering()
    bits = [numbering.bits(size) for size in sizes]
    literals = [own.equals(value) for own in bits for value in range(own.size)]
    nodes = _Nodes(len(literals))
    encoder = TseitinEncoder(bits.__getitem__, numbering)
    tested = set()
    for constraint in constraints:
        deadline.check()
        encoder.add_constraints([constraint])
        tested |= constraint.scope(())
    for x in tested:
        encoder.add_all(encoder.exactly_one(bits[x]))
    free = [
        nodes.either([[leaf] for leaf in range(end - size, end)])
        for x, (size, end) in enumerate(zip(sizes, accumulate(sizes)))
        if x not in tested
    ]
    search = _Dpll(encoder, {own: at for at, own in enumerate(literals)}, nodes, deadline)
    return nodes.circuit([search.run(v for x in tested for v in bits[x].variables()), *free])


class _Nodes:
    """The nodes of a circuit as they are made. Equal ones are shared."""

    def __init__(self, leaves: int) -> None:
        self._leaves = leaves
        self.true, self.false = constants(leaves)
        self._heights = [0] * (leaves + 2)
        self._known: dict[tuple[tuple[int, ...], ...], int] = {}

    def either(self, rows: list[list[int]]) -> int:
        """Return the node that is the disjunction of these rows."""
        if not rows:
            return self.false
        narrow = tuple(map(self._narrowed, rows))
        return narrow[0][0] if len(narrow) == len(narrow[0]) == 1 else self._node(narrow)

    def _narrowed(self, row: list[int]) -> tuple[int, ...]:
        row = sorted(node for node in row if node != self.true)
        while len(row) > _ROW_WIDTH:
            # The lowest nodes are grouped, which keeps the circuit shallow.
            row.sort(key=self._heights.__getitem__)
            groups = min(len(row) // _ROW_WIDTH, -((_ROW_WIDTH - len(row)) // (_ROW_WIDTH - 1)))
            starts = range(0, groups * _ROW_WIDTH, _ROW_WIDTH)
            grouped = [self._node((tuple(row[at : at + _ROW_WIDTH]),)) for at in starts]
            row[: groups * _ROW_WIDTH] = grouped
        return tuple(row) or (self.true,)

    def _node(self, rows: tuple[tuple[int, ...], ...]) -> int:
        node = self._known.setdefault(rows, len(self._heights))
        if node == len(self._heights):
            self._heights.append(1 + max([self._heights[each] for row in rows for each in row]))
        return node

    def circuit(self, parts: list[int]) -> Circuit:
        """Return the circuit of the conjunction of these nodes, with a layer for each height."""
        top = self._narrowed(parts)
        rows_of = {node: rows for rows, node in self._known.items()} | {len(self._heights): (top,)}
        heights = [*self._heights, max(self._heights) + 1]
        order = sorted(range(len(heights)), key=heights.__getitem__)
        number = np.argsort(order)
        layers = []
        for _, nodes in groupby(order[self._leaves + 2 :], heights.__getitem__):
            owners, rows = zip(*((node, row) for node in nodes for row in rows_of[node]))
            width = max(map(len, rows))
            padded = np.array([row + (self.true,) * (width - len(row)) for row in rows])
            layers.append(Layer(number[padded.T], number[list(owners)]))
        return Circuit(self._leaves, layers)


class _Dpll:
    """`leaves` has the leaf of each literal that gives a variable its value."""

    def __init__(
        self, encoder: TseitinEncoder, leaves: dict[int, int], nodes: _Nodes, deadline: Deadline
    ) -> None:
        self._leaves, self._nodes, self._deadline = leaves, nodes, deadline
        self._steps = 0
        self._true: set[int] = set()
        self._units: list[int] = []
        self._implied: dict[int, set[int]] = defaultdict(set)
        self._neighbours: dict[int, set[int]] = defaultdict(set)
        self._long: list[frozenset[int]] = []
        self._with_literal: dict[int, set[int]] = defaultdict(set)
        self._with_variable: dict[int, set[int]] = defaultdict(set)
        self._variables_of: list[set[int]] = []
        self._rank: dict[int, int] = {}
        self._is_empty = False
        self._undetermined = encoder.undetermined
        for clause in encoder.clauses:
            self._add(frozenset(clause))

    def _add(self, clause: frozenset[int]) -> None:
        variables = set(map(abs, clause))
        if len(variables) < len(clause):
            return
        if len(clause) < 2:
            self._is_empty |= not clause
            self._units += clause
        elif len(clause) == 2:
            one, other = clause
            self._implied[-one].add(other)
            self._implied[-other].add(one)
            self._neighbours[abs(one)].add(abs(other))
            self._neighbours[abs(other)].add(abs(one))
        else:
            for literal in clause:
                self._with_literal[literal].add(len(self._long))
                self._with_variable[abs(literal)].add(len(self._long))
            self._long.append(clause)
            self._variables_of.append(variables)

    def run(self, variables: Iterable[int]) -> int:
        """Return the node of all the clauses. A stack of generators replaces recursion."""
        everything = _Component(
            tuple({*variables, *self._neighbours, *self._with_variable}),
            tuple(range(len(self._long))),
        )
        if self._is_empty or (assigned := self._propagated(self._units, everything)) is None:
            return self._nodes.false
        self._rank_variables(set(everything.variables).difference(map(abs, assigned)))
        known: dict[_Component, int] = {}
        stack = [(everything, self._conjunction(assigned, everything))]
        node = None
        while True:
            try:
                needed = next(stack[-1][1]) if node is None else stack[-1][1].send(node)
            except StopIteration as finished:
                node = known[stack.pop()[0]] = int(finished.value)
                if not stack:
                    return node
            else:
                if (node := known.get(needed)) is None:
                    stack.append((needed, self._disjunction(needed)))

    def _spend(self, steps: int) -> None:
        self._deadline.check()
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise TooLargeError

    def _rank_variables(self, unassigned: set[int]) -> None:
        graph = {v: self._neighbours[v] & unassigned for v in unassigned}
        for clause, variables in zip(self._long, self._variables_of):
            if self._true.isdisjoint(clause):
                self._spend(len(variables) ** 2 // _SET_SPEEDUP)
                for v in (own := variables & unassigned):
                    graph[v] |= own
        eliminated = []
        for v, around in elimination_order(graph, self._deadline):
            self._spend(len(around) ** 2 // _SET_SPEEDUP)
            eliminated.append((v, around))
        for at, v in enumerate(reversed(branching_order(eliminated))):
            self._rank[v] = at - len(graph) if v in self._undetermined else at

    def _disjunction(self, component: _Component) -> _Search:
        """Compile a component, by giving one of its variables each value in turn."""
        variable = max(component.variables, key=self._rank.__getitem__)
        rows = []
        for literal in (variable, -variable):
            if (assigned := self._propagated([literal], component)) is not None:
                row = yield from self._row(assigned, component)
                if row is not None and variable in self._undetermined:
                    return self._nodes.true
                rows += [] if row is None else [row]
        return self._nodes.either(rows)

    def _conjunction(self, assigned: set[int], component: _Component) -> _Search:
        row = yield from self._row(assigned, component)
        return self._nodes.either([] if row is None else [row])

    def _row(
        self, assigned: set[int], component: _Component
    ) -> Generator[_Component, int, list[int] | None]:
        """Return the nodes of the assigned literals and of what is left, and unassign them."""
        row: list[int] | None = None
        parts = [self._leaves[literal] for literal in assigned if literal in self._leaves]
        for part in list(self._components(component, assigned)):
            parts.append((yield part))
            if parts[-1] == self._nodes.false:
                break
        else:
            row = parts
        self._true -= assigned
        return row

    def _propagated(self, literals: Iterable[int], component: _Component) -> set[int] | None:
        """Assign literals and all that they imply, and return those. On a conflict, assign none."""
        true, assigned = self._true, set[int]()
        waiting, shortened = set(literals), set()
        while waiting:
            literal = waiting.pop()
            if -literal in true:
                true -= assigned
                return None
            true.add(literal)
            assigned.add(literal)
            waiting |= self._implied[literal] - true
            shortened |= self._with_literal[-literal]
            while shortened and not waiting:
                clause = self._long[shortened.pop()]
                if true.isdisjoint(clause):
                    rest = [each for each in clause if -each not in true]
                    if len(rest) < 2:  # with none left, any of its literals shows the conflict
                        waiting.add(next(iter(rest or clause)))
        return assigned

    def _components(self, whole: _Component, assigned: set[int]) -> Iterator[_Component]:
        """Split what is left of a component, by a search of its graph."""
        self._spend(_STEPS_PER_BRANCH + len(whole.variables) + 2 * len(whole.clauses))
        unseen = set(whole.variables).difference(map(abs, assigned))
        open_clauses = set(whole.clauses)
        for literal in assigned:
            open_clauses -= self._with_literal[literal]
        neighbours, with_variable = self._neighbours, self._with_variable
        while unseen:
            variables, clauses = [unseen.pop()], list[int]()
            for v in variables:
                if found := neighbours[v] & unseen:
                    unseen -= found
                    variables += found
                if own := with_variable[v] & open_clauses:
                    open_clauses -= own
                    clauses += own
                    for at in own:
                        found = self._variables_of[at] & unseen
                        unseen -= found
                        variables += found
            yield _Component(tuple(sorted(variables)), tuple(sorted(clauses)))
