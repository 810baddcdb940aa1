"""The state graph of a cyclic component, with each open interval of a number as one value.

Such a value, a breakpoint or a listed value is a *cell*. Each edge says which way its move takes
each number within its interval. Every real move is a path of edges, which is all that a proof of
consistency needs. So two things keep the graph small: a flip goes only to the next values in its
order, and the moves that free the same variables share one *hub* node for each end that they have.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Ints
from logicpref.base.errors import TooLargeError
from logicpref.base.masks import members, strides_of, unpack
from logicpref.model.cpnet.move import Move
from logicpref.model.cpnet.moves import Moves
from logicpref.model.domain.conditions import Condition, Conditions
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.solvers.deadline import Deadline

SAMPLES = 2  # in each open interval: enough to show which ways a move can go in it
_MOST_NUMBERS = 31  # each takes one bit of a signed 32-bit integer


class Edges(NamedTuple):
    """Edges between nodes, with two sets of numbers for each, held as bits.

    `onward` has the numbers that go up, or away from their centre if they have one, and `backward`
    those that go the other way. A number that leaves its interval, or is freed, is in both.
    """

    sources: Ints
    targets: Ints
    onward: Ints
    backward: Ints


class IntervalGraph:
    """The graph of a component whose numeric `domains` have `SAMPLES` in each open interval.

    The variables outside the component that are `held` are part of the state, and never change. Any
    other may take whichever value allows a move. The first nodes are the states, in mixed radix,
    and each set of freed variables adds as many again for its hubs.
    """

    def __init__(
        self,
        component: Moves,
        domains: Mapping[int, NumericDomain],
        most_edges: int,
        held: Sequence[int] = (),
    ) -> None:
        self._component, self._most_edges = component, most_edges
        variables = [*held, *component.flips]
        self._domains = {x: domains[x] for x in variables if x in domains}
        self._bits = {x: 1 << at for at, x in enumerate(self._domains)}
        self._cells = {x: self._cells_of(x) for x in variables}
        self._sizes = {x: int(cells[-1]) + 1 for x, cells in self._cells.items()}
        self._strides = dict(zip(self._sizes, strides_of(list(self._sizes.values()))))
        self._states = prod(self._sizes.values())
        freed = dict.fromkeys([frozenset[int](), *(each.frees for each in component.families)])
        self._first_node = {frees: at * self._states for at, frees in enumerate(freed)}
        self.size = len(freed) * self._states
        # Most states have an edge for each variable, so there is no need to start counting them.
        likely_edges = max(self.size, self._states * len(component.flips))
        if likely_edges > most_edges or len(self._domains) > _MOST_NUMBERS:
            raise TooLargeError

    def _cells_of(self, x: int) -> Ints:
        """Return the cell of each code of a variable."""
        codes = np.arange(self._component.sizes[x])
        if x not in self._domains:
            return codes
        intervals, places = np.divmod(codes, SAMPLES + 1)
        return np.asarray(2 * intervals + (places == SAMPLES))

    def edges(self, deadline: Deadline) -> Edges:
        """Return all the edges, or raise `TooLargeError` if there are too many."""
        found, room = [np.empty((len(Edges._fields), 0), dtype=np.int32)], self._most_edges
        for sources, targets, changes in self._blocks():
            deadline.check()
            room -= len(sources) * len(changes.sources)
            if room < 0:
                raise TooLargeError
            ends = map(np.add.outer, (sources, targets), (changes.sources, changes.targets))
            ways = (np.tile(each, len(sources)) for each in (changes.onward, changes.backward))
            found.append(np.array([*map(np.ravel, ends), *ways], dtype=np.int32))
        return Edges(*np.hstack(found))

    def _blocks(self) -> Iterator[tuple[Ints, Ints, Edges]]:
        """Yield pairs of nodes, and changes of which each is to be added to each pair."""
        for move, changes in self._changes():
            sources = self._contexts(move)
            yield sources, self._hubs(sources, move.frees), changes
        states = np.arange(self._states)
        for frees in filter(None, self._first_node):
            ways = np.array([sum(self._bits.get(x, 0) for x in frees)])
            yield self._hubs(states, frees), states, Edges(0 * ways, 0 * ways, ways, ways)

    def _changes(self) -> Iterator[tuple[Move, Edges]]:
        """Yield a move, with what it and the others of its context do to what they set."""
        component = self._component
        by_rules = [flips.moves for flips in component.flips.values()]
        by_rules += [family.moves for family in component.families if family.follows_rules]
        for flips in by_rules:
            by_context = defaultdict(list)
            for flip in flips:
                by_context[flip.context(), flip.unless].append(flip)
            yield from ((own[0], self._to_next_values(own)) for own in by_context.values())
        for family in component.families:
            if not family.follows_rules:
                yield from ((move, self._of_trade_off(move)) for move in family.moves)

    def _to_next_values(self, flips: Sequence[Move]) -> Edges:
        """Return the transitive reduction of some flips. Rules have no cycle where they apply."""
        x = flips[0].sets[0].variable
        below = [0] * self._component.sizes[x]
        for flip in flips:
            for value in members(flip.sources(x)):
                below[value] |= flip.sets[0].values
        order = np.array([unpack(values, len(below)) for values in below], dtype=np.float32)
        return self._of_variable(x, *np.nonzero((order > 0) & (order @ order == 0)))

    def _of_trade_off(self, move: Move) -> Edges:
        """Return each way to change all the variables that a trade-off sets."""
        found = np.zeros((len(Edges._fields), 1), dtype=int)
        for x, targets in move.sets:
            own = self._of_variable(x, *np.meshgrid(members(move.sources(x)), members(targets)))
            found = np.array([np.add.outer(*pair).ravel() for pair in zip(found, own)])
        return Edges(*found)

    def _of_variable(self, x: int, old: Ints, new: Ints) -> Edges:
        """Return changes of one variable's code as edges among the states that are otherwise 0."""
        cells, bit = self._cells[x], self._bits.get(x, 0)
        sources, targets = cells[old] * self._strides[x], cells[new] * self._strides[x]
        if x in self._domains and self._domains[x].centre is not None:
            old, new = (np.maximum(codes, len(cells) - 1 - codes) for codes in (old, new))
        leaves = cells[old] != cells[new]
        return Edges(sources, targets, bit * (leaves | (new > old)), bit * (leaves | (new < old)))

    def _contexts(self, move: Move) -> Ints:
        """Return the states in which a move applies, with 0 for the variables that it sets."""
        applies = self._meeting(move.context())
        sets = dict(move.sets)
        for conditions in move.unless:
            if all(x in self._sizes and x not in sets for x, _ in conditions):
                applies &= ~self._meeting(conditions)
        return np.flatnonzero(applies & self._meeting(tuple(Condition(x, 1) for x in sets)))

    def _meeting(self, conditions: Conditions) -> Bools:
        """Return which states meet the conditions on their variables."""
        met, tested = np.ones(1, dtype=bool), dict(conditions)
        for x, cells in self._cells.items():
            allowed = np.zeros(self._sizes[x], dtype=bool)
            allowed[cells[members(tested[x])] if x in tested else cells] = True
            met = np.logical_and.outer(met, allowed).ravel()
        return met

    def _hubs(self, states: Ints, frees: frozenset[int]) -> Ints:
        """Return the hub of each state. If nothing is freed, that is the state itself."""
        freed = (states // self._strides[x] % self._sizes[x] * self._strides[x] for x in frees)
        return np.asarray(self._first_node[frees] + states - sum(freed))
