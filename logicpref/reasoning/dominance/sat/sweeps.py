"""Writes the clauses of one sweep, in which each variable and each family of moves has a turn.

A turn sees the new values of the turns before it and the old values of the rest, which is valid on
cyclic nets too. So a variable goes through several *versions* in a sweep, as in static single
assignment form: the first is in the old state, each change makes another, and the last is in the
new state. All turns are numbered at once, in arrays.

A move that frees a variable is not expanded into its outcomes. The variable is *passed on* to a new
version just before it is next read, and that may differ only if a move has freed it.

A sweep has its own SAT variables: those of the old state, then the new one, then auxiliary ones.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Ints, present, ramps
from logicpref.model.cpnet.move import Change
from logicpref.model.cpnet.moves import Moves
from logicpref.reasoning.dominance.sat.transitions import Template, Turn, family_turn, flip_turn
from logicpref.reasoning.proofs.forms import Steps
from logicpref.solvers.bits import Bits, ManyBits, renumbering
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Clause


class Turns:
    """The turns of a part, parents first, and all that does not depend on their order in a sweep.

    A *slot* is a place for one variable in one turn's template. The `slot_` arrays give each one's
    turn and variable, and whether it is for the result of the turn.
    """

    def __init__(self, moves: Moves, deadline: Deadline) -> None:
        self.moves = moves
        self.variables = np.array([*moves.outside, *moves.flips])
        self.sizes = np.array(moves.sizes)
        self.state = ManyBits.in_a_row(self.sizes[self.variables])
        self.turns = list(_turns(moves, deadline))
        sets, tests, _, templates = zip(*self.turns)

        setting = np.array(list(map(len, sets)))
        slots = 2 * setting + list(map(len, tests))
        self.slot_turn = np.repeat(np.arange(len(sets)), slots)
        self.slot_variable = np.array([*chain.from_iterable(chain(*zip(sets, sets, tests)))])
        self.slot_is_result = ramps(slots) // setting[self.slot_turn] == 1

        # Each template numbers its slots' SAT variables from 1, and then its selectors.
        self._slot_widths = ManyBits.widths(self.sizes[self.slot_variable])
        selectors = np.array([template.selectors for template in templates])
        own = np.add.reduceat(self._slot_widths, np.cumsum(slots) - slots) + selectors
        self._is_selector = ramps(own) >= np.repeat(own - selectors, own)
        self._clauses = _by_length(templates, np.cumsum(own) - own)
        self.moving = 2 * self.state.end + np.cumsum(selectors) - selectors + 1
        """For each turn of a family, the selector that says that it moves."""
        self.top = 2 * self.state.end + int(selectors.sum())

    def clauses(self, slot_offsets: Ints) -> list[Ints]:
        """Return arrays of equally long clauses, with each slot's `Bits` at the given offset."""
        numbers = np.empty(len(self._is_selector), dtype=np.int32)
        widths = self._slot_widths
        numbers[~self._is_selector] = np.repeat(slot_offsets + 1, widths) + ramps(widths)
        numbers[self._is_selector] = np.arange(2 * self.state.end, self.top) + 1
        literals = renumbering(numbers)
        return [literals[group] for group in self._clauses]


def _turns(moves: Moves, deadline: Deadline) -> Iterator[Turn]:
    """Yield the turns, parents first. A family goes just before the first variable that it sets."""
    families_at = defaultdict(list)
    for family in moves.families:
        families_at[min(family.sets, key=moves.position.__getitem__)].append(family)
    for x, flips in moves.flips.items():
        for family in families_at.get(x, ()):
            yield family_turn(moves.sizes, family, deadline)
        yield flip_turn(moves.sizes, flips, deadline)


def _by_length(templates: Sequence[Template], shifts: Ints | list[int]) -> list[Ints]:
    """Return arrays of equally long clauses, with each template's variables shifted up."""
    own = [template.literals for template in templates]
    literals = np.concatenate(own)
    literals += np.sign(literals) * np.repeat(shifts, list(map(len, own)))
    lengths = np.concatenate([template.lengths for template in templates])
    starts = np.cumsum(lengths) - lengths
    return [
        literals[np.add.outer(starts[lengths == length], np.arange(length))]
        for length in present(lengths)
    ]


class _PassOn(NamedTuple):
    """Just before this step of the sweep, a variable may change if one of some turns has moved."""

    variable: int
    step: int
    freed_by: list[int]


class Sweep:
    """One sweep. `clauses` holds arrays of equally long clauses over the variables up to `top`.

    The turn at step s of the sweep reads at time 2s + 1 and writes at time 2s + 2. What is passed
    on for it is written at time 2s + 1. A version is the number `variable * period + time`. So in
    sorted order, the version that a slot wants is the last one up to its own such number.
    """

    def __init__(self, turns: Turns, *, parents_first: bool) -> None:
        self._turns = turns
        count, width = len(turns.turns), turns.state.end
        self._order = range(count)[:: 1 if parents_first else -1]
        self._period = period = 2 * count + 2
        steps = np.array(self._order)[turns.slot_turn]
        wanted = turns.slot_variable * period + 2 * steps + 1 + turns.slot_is_result
        self._freed_by = {x * period + 2 * step + 1: by for x, step, by in self._passed_on()}
        written = [turns.variables * period, wanted[turns.slot_is_result], list(self._freed_by)]
        self._versions = np.sort(np.concatenate([np.array(each, dtype=int) for each in written]))

        variables, times = np.divmod(self._versions, period)
        is_first = times == 0
        is_last = np.append(is_first[1:], True)
        widths = ManyBits.widths(turns.sizes[variables]) * ~(is_first | is_last)
        offsets = turns.top + np.cumsum(widths) - widths
        offsets[is_first] = turns.state.offsets[np.argsort(turns.variables)]
        offsets[is_last] = offsets[is_first] + width
        self._bits = ManyBits(offsets, turns.sizes[variables])
        self._later = np.flatnonzero(~is_first)
        self.top = turns.top + int(widths.sum())

        self.clauses = turns.clauses(offsets[np.searchsorted(self._versions, wanted, "right") - 1])
        if self._freed_by:
            self.clauses += _by_length([Template(list(self._links()))], [0])

    def _passed_on(self) -> Iterator[_PassOn]:
        """Yield where each freed variable is next read, or else the end of the sweep.

        A variable outside the part has no turn that writes its new version, so it is yielded too.
        """
        moves, turns = self._turns.moves, self._turns.turns
        freed_by: dict[int, list[int]] = {x: [] for x in moves.outside}
        for step, number in enumerate(self._order if moves.families else ()):
            turn = turns[number]
            for x in (*turn.sets, *turn.tests):
                if freed_by.get(x):
                    yield _PassOn(x, step, freed_by.pop(x))
            for x in turn.frees:
                freed_by.setdefault(x, []).append(number)
        for x, numbers in freed_by.items():
            yield _PassOn(x, len(turns), numbers)

    def _links(self) -> Iterator[Clause]:
        """Yield the clauses by which a variable that is passed on keeps its value unless freed."""
        offsets, sizes = self._bits.offsets.tolist(), self._bits.sizes.tolist()
        moving = self._turns.moving.tolist()
        places = np.searchsorted(self._versions, list(self._freed_by)).tolist()
        for at, turns in zip(places, self._freed_by.values()):
            old, new = Bits(offsets[at - 1], sizes[at]), Bits(offsets[at], sizes[at])
            yield from new.exactly_one()
            yield from old.same_as(new, unless=[moving[turn] for turn in turns])

    def read(self, model: Bools) -> Steps:
        """Return the steps in a model of this sweep's variables."""
        values = self._bits.read(model)
        changed = self._later[values[self._later] != values[self._later - 1]]
        variables, times = np.divmod(self._versions[changed], self._period)
        steps = times // 2 - 1
        for at in np.flatnonzero(times % 2):
            turns = self._freed_by[self._versions[changed[at]]]
            responsible = next(turn for turn in turns if model[self._turns.moving[turn] - 1])
            steps[at] = self._order[responsible]
        made: dict[int, tuple[Change, ...]] = defaultdict(tuple)
        changes = map(Change, variables.tolist(), values[changed].tolist())
        for step, change in zip(steps.tolist(), changes):
            made[step] += (change,)
        return [made[step] for step in sorted(made)]
