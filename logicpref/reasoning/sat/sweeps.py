"""Finds flips by bounded search. In one sweep every variable may flip once, in a fixed order.

Sweeps alternate children first and parents first, so two of them are `reason`. Each variable sees
the new values of those before it and the old values of the rest, which is valid on cyclic nets too.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from logicpref import limits
from logicpref.model.arrays import Ints
from logicpref.model.net import Flip
from logicpref.reasoning.sat.clauses import Bits, lay_out, move_clauses, renumber
from logicpref.reasoning.shrink import Part
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Clause, Sat


class Sweeps:
    """States 0 to `horizon`, each `width` SAT variables wide, joined by sweeps."""

    def __init__(self, part: Part, deadline: Deadline) -> None:
        self.sat = Sat(deadline)
        self.horizon = 0
        blocks = lay_out(table.size for table in part.values())
        self.bits = dict(zip(part, blocks))
        self.width = blocks[-1].end
        self._steps = self._build_steps(part, deadline)
        self._step_size = self.width + sum(clauses.size for clauses in self._steps[0])

    def _build_steps(self, part: Part, deadline: Deadline) -> tuple[list[Ints], list[Ints]]:
        """Both sweeps, as arrays of equally long clauses over states 0 and 1.

        The clauses are written once, with an earlier parent in a pretend state 2 and a later one
        in state 3. The two directions only differ in which of those is old and which is new.
        """
        width = self.width
        by_length: dict[int, list[Clause]] = defaultdict(list)
        for x, table in part.items():
            deadline.check()
            own = self.bits[x]
            variables = [*own.variables(), *(v + width for v in own.variables())]
            for parent in table.parents:
                shift = width * (2 if self.bits[parent].offset < own.offset else 3)
                variables += [v + shift for v in self.bits[parent].variables()]
            for clause in renumber(move_clauses(table, deadline), variables):
                by_length[len(clause)].append(clause)
        arrays = [np.array(clauses, dtype=np.int32) for clauses in by_length.values()]

        def direction(states: list[int]) -> list[Ints]:
            target = np.add.outer(np.array(states) * width, np.arange(1, width + 1)).ravel()
            return [np.sign(a) * target[np.abs(a) - 1] for a in arrays]

        return direction([0, 1, 0, 1]), direction([0, 1, 1, 0])

    def fits(self, horizon: int) -> bool:
        return horizon * self._step_size <= limits.SWEEP_LITERALS

    def extend(self, horizon: int) -> None:
        while self.horizon < horizon:
            self.sat.add_all(self._shifted(self._steps[self.horizon % 2]))
            self.horizon += 1

    def _shifted(self, step: list[Ints]) -> Iterator[Clause]:
        for clauses in step:
            yield from (clauses + np.sign(clauses) * (self.horizon * self.width)).tolist()

    def at(self, variable: int, state: int) -> Bits:
        offset, size = self.bits[variable]
        return Bits(offset + state * self.width, size)

    def solution(self) -> tuple[dict[int, int], list[Flip]]:
        """After the solver said yes: state 0, and the flips from there."""
        model = self.sat.model((self.horizon + 1) * self.width)
        current = {x: bits.read(model) for x, bits in self.bits.items()}
        start = dict(current)
        flips = []
        order = list(self.bits.items())
        for state in range(1, self.horizon + 1):
            order.reverse()
            values = model[state * self.width : (state + 1) * self.width]
            for x, bits in order:
                if (value := bits.read(values)) != current[x]:
                    current[x] = value
                    flips.append((x, value))
        return start, flips
