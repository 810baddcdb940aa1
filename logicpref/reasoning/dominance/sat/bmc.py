"""Bounded model checking: one formula for all flipping sequences up to some length.

The formula has states 0 to `horizon`, and one *sweep* joins each state to the next, as in planning
by SAT. In a sweep, each variable and each family of moves has one *turn*, in which it may make one
move. Sweeps go parents first and children first alternately. A model of the formula is a flipping
sequence. If there is no model, a longer horizon may still have one, so the method is sound but
never refutes a query.

A caller calls `extend`, says what the first and last states must be, solves `sat`, and then reads
the `solution`.
"""

from functools import cached_property

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Ints
from logicpref.model.cpnet.moves import Moves
from logicpref.reasoning.dominance.sat.sweeps import Sweep, Turns
from logicpref.reasoning.proofs.forms import Steps
from logicpref.solvers.bits import Bits, Numbering, renumbering
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Sat


class Bmc:
    """An incremental SAT encoding of states 0 to `horizon`, joined by sweeps.

    `state` holds the `variables` in state 0. Each state takes `stride` SAT variables: first its
    values, and then the auxiliary variables of the sweep that leads to it.
    """

    def __init__(self, moves: Moves, deadline: Deadline, *, parents_first: bool = False) -> None:
        self.sat = Sat(deadline)
        self.horizon = 0
        turns = Turns(moves, deadline)
        self.variables, self.state = turns.variables, turns.state
        directions = parents_first, not parents_first
        self._sweeps = [Sweep(turns, parents_first=each) for each in directions]
        self.stride = max(sweep.top for sweep in self._sweeps) - self.state.end
        self._literals = self.stride + sum(group.size for group in self._sweeps[0].clauses)
        if not self.state.is_binary.all():
            self.sat.add_all(clause for bits in self.bits.values() for clause in bits.exactly_one())

    @cached_property
    def bits(self) -> dict[int, Bits]:
        """The SAT variables that hold each variable's value in state 0."""
        return dict(zip(self.variables.tolist(), self.state.each()))

    def literals(self, horizon: int) -> int:
        """Return about how many literals the encoding has at this horizon."""
        return horizon * self._literals

    def fits(self, horizon: int) -> bool:
        """Return whether this horizon is within the limit on memory."""
        return self.literals(horizon) <= limits.SWEEP_LITERALS

    def extend(self, horizon: int) -> None:
        """Add sweeps until there are `horizon` of them."""
        width = self.state.end
        while self.horizon < horizon:
            sweep = self._sweeps[self.horizon % 2]
            numbers = np.arange(1, sweep.top + 1) + self.horizon * self.stride
            numbers[width:] += self.stride - width
            # Clauses share these Python integers, which is far quicker than to make their own.
            literals = renumbering(numbers).astype(object)
            for group in sweep.clauses:
                self.sat.add_rows(literals[group])
            self.horizon += 1

    def at(self, variable: int, state: int) -> Bits:
        """Return the SAT variables that hold a variable's value in a state."""
        offset, size = self.bits[variable]
        return Bits(offset + state * self.stride, size)

    def numbering_past(self, horizon: int) -> Numbering:
        """Return a source of SAT variables that no sweep up to this horizon uses."""
        return Numbering((horizon + 1) * self.stride)

    def solution(self) -> tuple[dict[int, int], Steps]:
        """After a satisfiable call, return state 0 and the steps from there."""
        first, _, steps = self.path()
        return dict(zip(self.variables.tolist(), first.tolist())), steps

    def path(self) -> tuple[Ints, Ints, Steps]:
        """After a satisfiable call, return the first and last values, and the steps between."""
        size = (self.horizon + 1) * self.stride
        states = (np.fromiter(self.sat.model(size), np.int32, size) > 0).reshape(-1, self.stride)
        steps = []
        for at in range(self.horizon):
            own = np.concatenate([states[at, : self.state.end], states[at + 1]])
            steps += self._sweeps[at % 2].read(own)
        return self.state.read(states[0]), self.state.read(states[-1]), steps
