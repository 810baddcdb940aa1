"""Finds flipping sequences by bounded model checking, as in planning by SAT.

The formula has states 0 to `horizon`, and one *sweep* joins each state to the next. In a sweep,
each variable and each family of moves has one *turn*, in which it may make one move. A model of the
formula is a flipping sequence. If there is no model, a longer horizon may still have one, so the
method is sound but never refutes a query.

Sweeps go children first and parents first alternately, so two of them cover all that `reason`
finds. A turn sees the new values of the turns before it and the old values of the rest, which is
valid on cyclic nets too.

A move that frees a variable is not expanded into its outcomes. The variable gets a new value just
before it is next read, and only if a move has freed it since the last time.

A caller calls `extend`, perhaps `aim`, and then solves `sat` under assumptions from `holding`.
After that it reads either `solution` or `core_cube`.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Bools, Ints, present
from logicpref.model.cpnet.move import Change
from logicpref.model.cpnet.moves import Moves
from logicpref.model.domain.conditions import exactly
from logicpref.model.domain.space import Point
from logicpref.reasoning.dominance.sat.transitions import Template, Turn, family_turn, flip_turn
from logicpref.reasoning.proofs.forms import Region, Steps
from logicpref.solvers.bits import Bits, ManyBits, Numbering
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Clause, Sat

_URGENCY = 1e-3  # one conflict adds 1, and so outweighs the order that the solver starts with


class Bmc:
    """An incremental SAT encoding of states 0 to `horizon`, joined by sweeps.

    `bits` hold state 0. Each state takes `_stride` SAT variables: first its values, and then the
    auxiliary variables of the sweep that leads to it.
    """

    def __init__(self, moves: Moves, deadline: Deadline) -> None:
        self.sat = Sat(deadline)
        self.horizon = 0
        numbering = Numbering()
        self.bits = {x: numbering.bits(moves.sizes[x]) for x in (*moves.outside, *moves.flips)}
        self.width = numbering.top
        turns = _turns(moves, deadline)
        self._sweeps = [_Sweep(moves, self.bits, order) for order in (turns[::-1], turns)]
        self._stride = max(sweep.numbering.top for sweep in self._sweeps) - self.width
        self._clauses = [sweep.clauses(self._stride) for sweep in self._sweeps]
        self._literals = self._stride + sum(group.size for group in self._clauses[0])
        self.sat.add_all(clause for bits in self.bits.values() for clause in bits.exactly_one())

        self._variables = np.array(list(self.bits))
        self._state = ManyBits.of(self.bits.values())
        self._urgency: dict[int, float] = {}

    def literals(self, horizon: int) -> int:
        """Return about how many literals the encoding has at this horizon."""
        return horizon * self._literals

    def fits(self, horizon: int) -> bool:
        """Return whether this horizon is within the limit on memory."""
        return self.literals(horizon) <= limits.SWEEP_LITERALS

    def extend(self, horizon: int) -> None:
        """Add sweeps until there are `horizon` of them."""
        while self.horizon < horizon:
            for group in self._clauses[self.horizon % 2]:
                shift = np.sign(group) * (self.horizon * self._stride)
                self.sat.add_rows(group + shift)
            self.horizon += 1

    def at(self, variable: int, state: int) -> Bits:
        """Return the SAT variables that hold a variable's value in a state."""
        offset, size = self.bits[variable]
        return Bits(offset + state * self._stride, size)

    def _values(self, point: Point) -> Ints:
        return np.take(point, self._variables)

    def holding(self, point: Point, state: int) -> list[int]:
        """Return the literals that say that a state is this outcome."""
        literals = self._state.equal(self._values(point))
        return list((literals + np.sign(literals) * (state * self._stride)).tolist())

    def aim(self, start: Point, goal: Point) -> None:
        """Make the solver branch parents first, and first try changing each variable once, halfway.

        It then meets half as many conflicts, resolves each near where it arose, and makes few
        detours.
        """
        states = np.arange(self.horizon + 1)[:, np.newaxis]
        numbers = np.arange(1, self.width + 1) + states * self._stride
        signs = (self._state.signs(self._values(point)) for point in (start, goal))
        self.sat.prefer((numbers * np.where(states < self.horizon // 2, *signs)).ravel().tolist())
        if len(self._urgency) != numbers.size:
            in_order = numbers[::-1].T.ravel().tolist()
            self._urgency = dict(zip(in_order, np.linspace(_URGENCY, 0, numbers.size).tolist()))
        self.sat.decide_first(self._urgency)

    def core_cube(self, goal: Point) -> Region:
        """After an unsatisfiable call, return the goal's values in the unsatisfiable core."""
        last = self.horizon * self._stride
        numbers = np.abs(np.array(self.sat.core(), dtype=int)) - last
        variables = self._variables[self._state.owners(numbers[numbers > 0])]
        return dict(exactly(goal, variables.tolist()))

    def numbering_past(self, horizon: int) -> Numbering:
        """Return a source of SAT variables that no sweep up to this horizon uses."""
        return Numbering((horizon + 1) * self._stride)

    def solution(self) -> tuple[dict[int, int], Steps]:
        """After a satisfiable call, return state 0 and the steps from there."""
        stride = self._stride
        model = np.array(self.sat.model((self.horizon + 1) * stride)) > 0
        start = dict(zip(self.bits, self._state.read(model).tolist()))
        steps = []
        for state in range(self.horizon):
            old = model[state * stride : state * stride + self.width]
            new = model[(state + 1) * stride : (state + 2) * stride]
            steps += self._sweeps[state % 2].read(np.concatenate([old, new]))
        return start, steps


def _turns(moves: Moves, deadline: Deadline) -> list[Turn]:
    """Return the turns, parents first. A family goes just before the first variable it sets."""
    families_at = defaultdict(list)
    for family in moves.families:
        families_at[min(family.sets, key=moves.position.__getitem__)].append(family)
    turns = []
    for x, flips in moves.flips.items():
        turns += [family_turn(moves.sizes, family, deadline) for family in families_at.get(x, ())]
        turns.append(flip_turn(moves.sizes, flips, deadline))
    return turns


_Write = tuple[int, Bits, Bits, Sequence[int]]
"""A variable, its last value, a new one, and the turns of which one has given it that."""


class _Sweep:
    """One sweep, over its own SAT variables: the old state, the new one, then auxiliary ones."""

    def __init__(self, moves: Moves, old: dict[int, Bits], turns: Sequence[Turn]) -> None:
        self._width = max(bits.end for bits in old.values())
        self.numbering = Numbering(2 * self._width)
        self._current = dict(old)
        self._writes: list[_Write] = []
        self._templates: list[Template] = []
        self._variables: list[list[int]] = []
        self._links: list[Clause] = []
        self._moving: dict[int, int] = {}
        """For each turn that frees something, the selector that says that it moves."""
        self._freed_by: dict[int, list[int]] = {}
        """For each variable, the turns that may have freed it since it was last read."""

        new = {x: Bits(bits.offset + self._width, bits.size) for x, bits in old.items()}
        for number, turn in enumerate(turns):
            # A variable that only its own turn can change needs no value in between.
            results = [self._fresh(x) if x in moves.changing else new[x] for x in turn.sets]
            self._take(number, turn, results)
        for x in (*moves.outside, *moves.changing):
            self._pass_on(x, new[x])

    def _fresh(self, variable: int) -> Bits:
        return self.numbering.bits(self._current[variable].size)

    def _pass_on(self, variable: int, bits: Bits) -> None:
        """Move a variable into these bits. It keeps its value, unless it has been freed."""
        turns = self._freed_by.pop(variable, [])
        freed = [self._moving[turn] for turn in turns]
        self._links += bits.exactly_one()
        self._links += self._current[variable].same_as(bits, unless=freed)
        self._writes.append((variable, self._current[variable], bits, turns))
        self._current[variable] = bits

    def _take(self, number: int, turn: Turn, results: list[Bits]) -> None:
        if self._freed_by:
            for x in (*turn.sets, *turn.tests):
                if x in self._freed_by:
                    self._pass_on(x, self._fresh(x))
        look_up = self._current.__getitem__
        bits = [*map(look_up, turn.sets), *results, *map(look_up, turn.tests)]
        variables = turn.variables(bits, self.numbering)
        self._templates.append(turn.template)
        self._variables.append(variables)
        for x, result in zip(turn.sets, results):
            self._writes.append((x, self._current[x], result, (number,)))
            self._current[x] = result
        if turn.frees:
            self._moving[number] = turn.moving(variables)
            for x in turn.frees:
                self._freed_by.setdefault(x, []).append(number)

    def clauses(self, stride: int) -> list[Ints]:
        """Return arrays of equally long clauses, in which the new state starts after `stride`."""
        templates = [*self._templates, Template(self._links)]
        variables = [*self._variables, list(range(1, self.numbering.top + 1))]
        # Renumber all templates at once: each one's literals index its own slice of `table`.
        table = np.array([variable for own in variables for variable in own], dtype=np.int32)
        table[table > self._width] += stride - self._width
        offsets = np.cumsum([0, *map(len, variables[:-1])])
        local = np.concatenate([template.literals for template in templates])
        offset = np.repeat(offsets, [len(template.literals) for template in templates])
        literals = np.sign(local) * table[offset + np.abs(local) - 1]

        lengths = np.concatenate([template.lengths for template in templates])
        starts = np.cumsum(lengths) - lengths
        return [
            literals[np.add.outer(starts[lengths == length], np.arange(length))]
            for length in present(lengths)
        ]

    @cached_property
    def _written(self) -> tuple[ManyBits, ManyBits]:
        _, old, new, _ = zip(*self._writes)
        return ManyBits.of(old), ManyBits.of(new)

    def read(self, model: Bools) -> Steps:
        """Return the steps in a model of this sweep's variables."""
        old, new = (bits.read(model) for bits in self._written)
        changed = np.flatnonzero(old != new)
        changes: dict[int, list[Change]] = defaultdict(list)
        for at, value in zip(changed.tolist(), new[changed].tolist()):
            x, _, _, turns = self._writes[at]
            changes[self._responsible(turns, model)].append(Change(x, value))
        return [tuple(changes[turn]) for turn in sorted(changes)]

    def _responsible(self, turns: Sequence[int], model: Bools) -> int:
        if len(turns) == 1:
            return turns[0]
        return next(turn for turn in turns if model[self._moving[turn] - 1])
