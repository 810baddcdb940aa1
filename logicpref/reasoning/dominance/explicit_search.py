"""Explicit-state search: all the joint values of a few variables, and the moves among them.

A state is a number in mixed radix, with one digit for each variable, so that NumPy can expand many
states at once. `StateGraph.shortest_path` is breadth-first search, which decides dominance exactly.
`StateGraph.heights` is a topological sort (Kahn 1962), which decides exactly whether there is a
cycle. Memory grows with the number of states, so callers ask `StateGraph.suits` first.
"""

from collections.abc import Generator, Iterable, Iterator
from itertools import pairwise, starmap
from math import prod
from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Bools, Ints
from logicpref.base.errors import TooLargeError
from logicpref.base.masks import full, members, strides_of, unpack
from logicpref.model.cpnet.flips.flips import Flips
from logicpref.model.cpnet.move import Move, step_between
from logicpref.model.cpnet.moves import Moves
from logicpref.model.domain.conditions import Condition, Conditions
from logicpref.model.domain.space import Point
from logicpref.reasoning.proofs.forms import Steps
from logicpref.solvers.deadline import Deadline

# One cell of a variable's table of flips takes a 64th of the memory that one state does.
_CELLS_PER_STATE = 64
_STATES_PER_TURN = 2**15  # their columns stay in the processor's cache


class Lasso(NamedTuple):
    """Values of some variables, and steps from there that reach some outcome a second time."""

    start: dict[int, int]
    steps: Steps


class StateGraph:
    """The graph whose nodes are the states of a part, and whose edges are its moves.

    A variable outside the part may take whichever value allows a move. So if there are such
    variables, the graph may have more edges than any one context gives.
    """

    def __init__(self, part: Moves, most_states: int = limits.WALKED_STATES) -> None:
        if not self.suits(part, most_states):
            raise TooLargeError
        self._part = part
        self._sizes = {x: part.sizes[x] for x in part.flips}
        self.strides = dict(zip(self._sizes, strides_of(list(self._sizes.values()))))
        self.size = prod(self._sizes.values())
        self._parents = {x: self._inside(flips.parents) for x, flips in part.flips.items()}
        self._allowed = {x: self._flip_table(flips) for x, flips in part.flips.items()}

    @staticmethod
    def suits(part: Moves, most_states: int) -> bool:
        """Return whether the part's states and tables fit within the limits."""
        sizes = part.sizes
        states = prod(sizes[x] for x in part.flips)
        tables = (
            sizes[x] ** 2 * prod(sizes[p] for p in flips.parents if p in part.flips)
            for x, flips in part.flips.items()
        )
        out_degree = sum(prod(sizes[x] for x in family.frees) for family in part.families)
        cells = max(*tables, states * out_degree)
        return states <= most_states and cells <= _CELLS_PER_STATE * limits.WALKED_STATES

    def _inside(self, variables: Iterable[int]) -> list[int]:
        return [x for x in variables if x in self._sizes]

    def _exceptions(self, move: Move) -> list[Conditions]:
        """Return the conjunctions in `unless` that no outside variable can make false."""
        return [other for other in move.unless if all(x in self._sizes for x, _ in other)]

    def _flip_table(self, flips: Flips) -> Bools:
        """Return which changes are flips, by `[parents' values..., old value, new value]`."""
        axes = [*self._parents[flips.variable], flips.variable]
        shape = [self._sizes[x] for x in axes]

        def cells(conditions: Conditions) -> list[list[int]]:
            tested = dict(conditions)
            return [members(tested.get(x, full(self._sizes[x]))) for x in axes]

        allowed = np.zeros([*shape, flips.size], dtype=bool)
        for move in flips.moves:
            block = np.ix_(*cells(move.needs), members(move.sets[0].values))
            if exceptions := self._exceptions(move):
                applies = np.ones([*shape, 1], dtype=bool)
                for conditions in exceptions:
                    applies[np.ix_(*cells(conditions))] = False
                allowed[block] |= np.broadcast_to(applies, allowed.shape)[block]
            else:
                allowed[block] = True
        return allowed

    def values(self, state: int) -> dict[int, int]:
        """Return the value of each variable in one state."""
        return {x: state // stride % self._sizes[x] for x, stride in self.strides.items()}

    def columns(self, states: Ints) -> dict[int, Ints]:
        """Return, for each variable, its values in these states."""
        return {
            x: (states // stride % self._sizes[x]).astype(np.int16)
            for x, stride in self.strides.items()
        }

    def edges(self, states: Ints, *, downward: bool) -> Iterator[tuple[Ints, Ints]]:
        """Yield batches of edges: positions in `states`, and the states one move away from them.

        With `downward` those are the worse states, and otherwise the better ones.
        """
        values = self.columns(states)
        for x, allowed in self._allowed.items():
            table = allowed if downward else allowed.swapaxes(-1, -2)
            at, target = np.nonzero(table[*(values[p] for p in self._parents[x]), values[x]])
            yield at, states[at] + (target - values[x][at]) * self.strides[x]
        for family in self._part.families:
            for move in family.moves:
                yield from self._move_edges(move, states, values, downward=downward)

    def _move_edges(
        self, move: Move, states: Ints, values: dict[int, Ints], *, downward: bool
    ) -> Iterator[tuple[Ints, Ints]]:
        sources = tuple(Condition(x, move.sources(x)) for x, _ in move.sets)
        here, there = (sources, move.sets) if downward else (move.sets, sources)
        at = np.flatnonzero(self._meeting(values, move.context() + here))
        choices = {x: members(mask) for x, mask in there}
        choices |= {x: list(range(self._sizes[x])) for x in move.frees}
        # Zero the digits that change, then add each way to fill them in.
        zeroed = states[at] - sum(values[x][at].astype(int) * self.strides[x] for x in choices)
        fillings = np.zeros(1, dtype=int)
        for x, options in choices.items():
            fillings = np.add.outer(fillings, np.array(options) * self.strides[x]).ravel()
        rows = max(1, limits.WALKED_BATCH // len(fillings))
        for first in range(0, len(at), rows):
            origins = np.repeat(at[first : first + rows], len(fillings))
            others = np.add.outer(zeroed[first : first + rows], fillings).ravel()
            for conditions in self._exceptions(move):
                better = self.columns(states[origins] if downward else others)
                kept = ~self._meeting(better, conditions)
                origins, others = origins[kept], others[kept]
            yield origins, others

    def _meeting(self, values: dict[int, Ints], conditions: Conditions) -> Bools:
        met = np.ones(len(next(iter(values.values()))), dtype=bool)
        for x, mask in conditions:
            if x in values:
                met &= unpack(mask, self._sizes[x])[values[x]]
        return met

    def shortest_path(
        self, start: Point, goal: Point, deadline: Deadline
    ) -> Generator[None, None, Steps | None]:
        """Search breadth-first, yielding between turns of the portfolio.

        Return a shortest flipping sequence, or None if the goal cannot be reached.
        """
        first, last = (
            sum(p[x] * stride for x, stride in self.strides.items()) for p in (start, goal)
        )
        levels = np.zeros(self.size, dtype=np.int32)  # 0 until a state is seen
        levels[first] = level = 1
        states = np.array([first], dtype=np.int32)
        while len(states) and not levels[last]:
            level += 1
            found = []
            for at in range(0, len(states), _STATES_PER_TURN):
                for _, below in self.edges(states[at : at + _STATES_PER_TURN], downward=True):
                    deadline.check()
                    found.append(below[levels[below] == 0])
                    levels[found[-1]] = level
                yield
            states = np.sort(np.concatenate(found).astype(np.int32))
            states = states[np.diff(states, prepend=-1) > 0]
        return self._steps_to(last, levels) if levels[last] else None

    def _steps_to(self, last: int, levels: Ints) -> Steps:
        states = [last]
        for level in range(levels[last] - 1, 0, -1):
            edges = self.edges(np.array(states[-1:]), downward=False)
            above = np.concatenate([others for _, others in edges])
            states.append(int(above[levels[above] == level][0]))
        return list(starmap(step_between, pairwise(map(self.values, reversed(states)))))

    def heights(self, deadline: Deadline) -> Ints:
        """Return the longest path's length from each state, or -1 if it can reach a cycle."""
        out_degree = np.zeros(self.size, dtype=np.int32)
        for at, _ in self.edges(np.arange(self.size, dtype=np.int32), downward=True):
            deadline.check()
            out_degree += np.bincount(at, minlength=self.size)
        heights = np.full(self.size, -1)
        level = np.flatnonzero(out_degree == 0)
        height = 0
        while len(level):
            heights[level] = height
            finished = []
            for _, above in self.edges(level, downward=False):
                deadline.check()
                np.subtract.at(out_degree, above, np.int32(1))
                finished.append(above[out_degree[above] == 0])
            level = np.unique(np.concatenate(finished))
            height += 1
        return heights

    def lasso(self, heights: Ints) -> Lasso:
        """Follow moves among the states that can reach a cycle, until a state repeats."""
        states = [int(heights.argmin())]
        seen: set[int] = set()
        while states[-1] not in seen:
            seen.add(states[-1])
            edges = self.edges(np.array(states[-1:]), downward=True)
            below = np.concatenate([others for _, others in edges])
            states.append(int(below[heights[below] < 0][0]))
        path = list(map(self.values, states))
        return Lasso(path[0], list(starmap(step_between, pairwise(path))))
