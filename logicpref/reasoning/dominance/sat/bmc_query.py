"""Puts one dominance query to a bounded model checker.

Two sweeps need no clauses. A first one that goes children first sees only the better outcome's
values, so each variable can start at any value that is below its own there. A last one that goes
parents first sees only the worse outcome's values, so each variable can end at any value that is
above its target there. The formula therefore only has to lead from one cube to another. Most
variables have a value in both cubes and may stay at it. The others are *hard*.

That argument needs parents to come first. In a net with a cycle, the cubes are the two outcomes.
"""

from functools import lru_cache

import numpy as np

from logicpref.base.arrays import Bools, Ints
from logicpref.base.masks import full
from logicpref.model.cpnet.move import Change, Step
from logicpref.model.cpnet.moves import Moves
from logicpref.model.cpnet.rules import above
from logicpref.model.domain.space import Point
from logicpref.reasoning.dominance.sat.bmc import Bmc
from logicpref.reasoning.proofs.forms import Region, Steps

_ANSWERS_KEPT = 4_096  # several times each value in each total order of five values
_above = lru_cache(_ANSWERS_KEPT)(above)


class BmcQuery:
    """A query on a `Bmc` whose first sweep goes parents first, and whose horizon is even.

    A caller calls `aim`, and solves under the literals of `start` and `goal`. After that it reads
    either `steps` or `core_cube`.
    """

    def __init__(self, bmc: Bmc, moves: Moves, better: Point, worse: Point) -> None:
        self._bmc = bmc
        self._better, self._worse = (np.take(each, bmc.variables) for each in (better, worse))
        starts, goals = (1 << each.astype(object) for each in (self._better, self._worse))
        if not moves.has_later_parents:
            flips = moves.flips.items()
            starts |= np.array([each.order(better)[better[x]] for x, each in flips], dtype=object)
            higher = [_above(each.order(worse), 1 << worse[x]) for x, each in flips]
            goals |= np.array(higher, dtype=object)

        # These arrays have an entry for each value of each variable.
        self._owners, self._values, self._literals = bmc.state.every_value()
        self._in_start, self._in_goal = (
            self._has(cube[self._owners], self._values) for cube in (starts, goals)
        )
        # These have the values that each variable is first tried at, early and late in the formula.
        is_early, is_late = self._has(starts, self._worse), self._has(goals, self._better)
        self._early = np.where(is_early, self._worse, self._better)
        self._late = np.where(is_early | is_late, self._early, self._worse)

    @staticmethod
    def _has(masks: Ints, values: Ints) -> Bools:
        return np.asarray(masks >> values.astype(object) & 1, dtype=bool)

    def _excluding(self, kept: Bools, state: int) -> list[int]:
        literals = -self._literals[~kept]
        return list((literals + np.sign(literals) * (state * self._bmc.stride)).tolist())

    def start(self) -> list[int]:
        """Return the literals that put state 0 in the first cube."""
        return self._excluding(self._in_start, 0)

    def goal(self) -> list[int]:
        """Return the literals that put the last state in the last cube."""
        return self._excluding(self._in_goal, self._bmc.horizon)

    def aim(self) -> None:
        """Make the solver first try to change each hard variable halfway, and no other at all.

        It branches on the hard variables first, and otherwise parents first. It then meets few
        conflicts, resolves each near where it arose, and makes few detours. Only the odd states are
        ordered: the sweeps on both sides of an even state see the parents' values in those.
        """
        bmc = self._bmc
        states = np.arange(bmc.horizon + 1)[:, np.newaxis]
        numbers = np.arange(1, bmc.state.end + 1) + states * bmc.stride
        signs = map(bmc.state.signs, (self._early, self._late))
        bmc.sat.prefer((numbers * np.where(states < bmc.horizon / 2, *signs)).ravel().tolist())
        is_hard = (self._early != self._late)[bmc.state.owners(numbers[0])]
        in_order = numbers[-2::-2, np.argsort(~is_hard, kind="stable")].T.ravel().tolist()
        bmc.sat.decide_first(in_order)

    def steps(self) -> Steps:
        """After a satisfiable call, return the flipping sequence."""
        bmc = self._bmc
        first, last, steps = bmc.path()
        before = self._flips(first, first != self._better)
        return before[::-1] + steps + self._flips(self._worse, last != self._worse)

    def _flips(self, targets: Ints, chosen: Bools) -> list[Step]:
        variables = self._bmc.variables[chosen].tolist()
        return list(zip(map(Change, variables, targets[chosen].tolist())))

    def core_cube(self) -> Region:
        """After an unsatisfiable call, return the part of the last cube that the core names."""
        bmc = self._bmc
        blamed = np.flatnonzero(~self._in_goal)[np.isin(self.goal(), bmc.sat.core())]
        cube: Region = {}
        for owner, value in zip(self._owners[blamed].tolist(), self._values[blamed].tolist()):
            x = int(bmc.variables[owner])
            cube[x] = cube.get(x, full(int(bmc.state.sizes[owner]))) ^ 1 << value
        return cube
