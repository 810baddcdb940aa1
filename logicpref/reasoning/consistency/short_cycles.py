"""Looks for a cycle of a given length, by bounded model checking.

Unlike a sweep, each step of this encoding is exactly one move. So asking for lengths 2, 3, ... in
turn finds a shortest cycle of the component. It is used only to make a proof easier to read.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise, starmap

from logicpref.model.cpnet.move import step_between
from logicpref.model.cpnet.moves import Moves
from logicpref.reasoning.dominance.explicit_search import Lasso
from logicpref.reasoning.dominance.sat.transitions import Turn, family_turn, flip_turn
from logicpref.solvers.bits import Bits, Numbering, at_most_one, renumber
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Sat


class ShortCycles:
    """An incremental SAT encoding of the paths in one cyclic component."""

    def __init__(self, component: Moves, deadline: Deadline) -> None:
        self._component = component
        self._sat = Sat(deadline)
        self._numbering = Numbering()
        self._turns = [
            flip_turn(component.sizes, flips, deadline) for flips in component.flips.values()
        ]
        self._turns += [
            family_turn(component.sizes, family, deadline) for family in component.families
        ]
        self._outside = self._fresh_state(component.outside)
        self._states = [self._fresh_state(component.flips)]

    def of_length(self, length: int) -> Lasso | None:
        """Return a cycle of this length, or None. Ask for lengths in rising order."""
        while len(self._states) <= length:
            self._add_step()
        first, last = self._states[0], self._states[length]
        closes = self._numbering.selector()
        for x, bits in first.items():
            self._sat.add_all(bits.same_as(last[x], unless=[-closes]))
        if not self._sat.solve([closes]):
            return None
        model = self._sat.model(self._numbering.top)
        outside, *path = (
            {x: bits.read(model) for x, bits in state.items()}
            for state in (self._outside, *self._states)
        )
        return Lasso(outside | path[0], list(starmap(step_between, pairwise(path))))

    def _fresh_state(self, variables: Iterable[int]) -> dict[int, Bits]:
        state = {x: self._numbering.bits(self._component.sizes[x]) for x in variables}
        self._sat.add_all(clause for bits in state.values() for clause in bits.exactly_one())
        return state

    def _add_step(self) -> None:
        old = self._outside | self._states[-1]
        new = self._fresh_state(self._component.flips)
        taken = [self._numbering.selector() for _ in self._turns]
        may_change: dict[int, list[int]] = defaultdict(list)
        for selector, turn in zip(taken, self._turns):
            self._add_turn(selector, turn, old, new)
            for x in (*turn.sets, *turn.frees):
                may_change[x].append(selector)
        for x, bits in new.items():
            self._sat.add_all(old[x].same_as(bits, unless=may_change[x]))
        self._sat.add_all([taken, *at_most_one(taken, self._numbering)])
        self._states.append(new)

    def _add_turn(self, taken: int, turn: Turn, old: dict[int, Bits], new: dict[int, Bits]) -> None:
        """While `taken` is true, make the turn hold and really change what it sets."""
        bits = [*(old[x] for x in turn.sets), *(new[x] for x in turn.sets)]
        variables = turn.variables([*bits, *(old[x] for x in turn.tests)], self._numbering)
        clauses = renumber(turn.template.clauses, variables)
        x = turn.sets[0]
        clauses += old[x].other_than(new[x])
        self._sat.add_all([-taken, *clause] for clause in clauses)
