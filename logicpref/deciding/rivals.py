"""Finds a feasible outcome that beats a candidate, and all else that falls to the same moves.

This needs a consistent net, where whatever beats an outcome dominates it.
"""

from collections.abc import Collection
from typing import NamedTuple

from logicpref.constraints.feasibility import Feasibility
from logicpref.model.conditions import Condition, meets
from logicpref.model.moves import Moves
from logicpref.model.space import Point
from logicpref.reasoning.proofs import Region, Steps
from logicpref.reasoning.sat.sweeps import Sweeps
from logicpref.reasoning.shorten import shorten
from logicpref.solvers.bits import unmet
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Clause

_HORIZON = 4  # as in a query: four sweeps find nearly every rival, and the front finds the rest


class Rival(NamedTuple):
    """A feasible outcome, and the steps from it to the candidate."""

    outcome: Point
    steps: Steps


class Rivals:
    def __init__(self, moves: Moves, feasible: Feasibility, deadline: Deadline) -> None:
        self._moves = moves
        self._feasible = feasible
        self._deadline = deadline
        self._sweeps = Sweeps(moves, deadline)
        self._sweeps.extend(_HORIZON)
        self._numbering = self._sweeps.numbering_past(_HORIZON)
        start = self._sweeps.bits.__getitem__
        self._sweeps.sat.add_all(unmet(each.conditions, start) for each in feasible.constraints)

    def nearby(self, candidate: Point) -> Rival | None:
        """A rival a few sweeps away. Where there is none, there may still be one farther off."""
        sweeps, sat = self._sweeps, self._sweeps.sat
        same = {x: bits.equals(candidate[x]) for x, bits in sweeps.bits.items()}
        differs = self._numbering.switch()
        sat.add([-differs, *(-literal for literal in same.values())])
        sat.prefer([sweeps.at(x, at).equals(candidate[x]) for at in range(_HORIZON) for x in same])
        wanted = [differs, *(sweeps.at(x, _HORIZON).equals(candidate[x]) for x in same)]
        rival = None
        if sat.attempt(wanted):
            start, steps = sweeps.solution()
            # The fewer variables a rival changes, the more outcomes its moves rule out.
            for x in reversed(same):
                if start[x] != candidate[x]:
                    kept = [same[y] for y in same if y == x or start[y] == candidate[y]]
                    if sat.attempt(wanted + kept):
                        start, steps = sweeps.solution()
            rival = Rival(tuple([start[x] for x in range(len(candidate))]), steps)
        sat.add([-differs])
        return rival

    def clause_against(self, rival: Rival) -> Clause:
        """Rules out each outcome that the rival's moves reach from a feasible one.

        That other start has the rival's values on all that the moves can change, and the outcome's
        own values elsewhere.
        """
        steps = shorten(self._moves, rival.outcome, rival.steps, self._deadline)
        needs, changed = self._moves.effect_of(rival.outcome, steps)
        reached = needs | changed
        clause = self._feasible.avoid(reached.items())
        touched = {id(each): each for x in changed for each in self._feasible.touching[x]}
        for constraint in touched.values():
            tests = constraint.conditions
            unmet_now = [test for test in tests if not meets(rival.outcome, [test])]
            if not any(_stays_unmet(test, reached, changed) for test in unmet_now):
                x, values = unmet_now[0]
                clause += self._feasible.bits[x].among(values)
        return list(dict.fromkeys(clause))


def _stays_unmet(condition: Condition, reached: Region, changed: Collection[int]) -> bool:
    """Whether a condition that the rival fails is failed by every other start too."""
    x, values = condition
    return x in changed or (x in reached and not reached[x] & values)
