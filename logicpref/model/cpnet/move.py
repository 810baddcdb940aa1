"""The move: the one way in which a model leads from an outcome to a worse one.

It generalises the worsening flip of a CP-net, and is much like an action in planning, with
preconditions and effects. A `Move` is a schema that applies at many outcomes. A `Step` is what one
application of it changed, and a proof is a list of steps.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from logicpref.model.domain.conditions import (
    Conditions,
    Context,
    conjoin,
    escapes,
    left_to_meet,
    meets,
)
from logicpref.model.domain.space import Point


class Change(NamedTuple):
    """A variable gets a new value."""

    variable: int
    value: int


Step = tuple[Change, ...]
"""What one move changed."""


def after(point: Sequence[int], step: Step) -> Point:
    """Return the outcome that a step leads to."""
    changed = list(point)
    for variable, value in step:
        changed[variable] = value
    return tuple(changed)


def step_between(old: Mapping[int, int], new: Mapping[int, int]) -> Step:
    return tuple([Change(x, value) for x, value in new.items() if value != old[x]])


class Move(NamedTuple):
    """Where the better outcome meets its `needs`, it `sets` some variables and `frees` others.

    A variable that is set gets one of the listed values, and `needs` says which it had before. A
    freed variable may take any value. All else stays. A flip sets one variable and frees none.

    The move of an `otherwise` rule applies `unless` the conditions of an ordinary rule hold.
    """

    needs: Conditions
    sets: Conditions
    frees: frozenset[int] = frozenset()
    unless: tuple[Conditions, ...] = ()

    def applies(self, point: Context) -> bool:
        return meets(point, self.needs) and not any(meets(point, other) for other in self.unless)

    def makes(self, step: Step) -> bool:
        """Return whether it can change just these variables, to these values."""
        changed = dict(step)
        is_set = all(x in changed and values >> changed[x] & 1 for x, values in self.sets)
        return is_set and len(changed.keys() - self.frees) == len(self.sets)

    def sources(self, variable: int) -> int:
        """Return the set of values from which it moves a variable that it sets."""
        return next(values for x, values in self.needs if x == variable)

    def context(self) -> Conditions:
        """Return its conditions on the variables that it does not set."""
        changed = dict(self.sets)
        return tuple([each for each in self.needs if each.variable not in changed])

    def at(self, point: Context) -> "Move":
        """Return a special case of this move that applies at the point, and needs no `unless`."""
        needs = conjoin([*self.needs, *escapes(point, self.unless)])
        return Move(needs, self.sets, self.frees)

    def given(self, fixed: Mapping[int, int]) -> "Move | None":
        """Return the move as it is when some variables are fixed, or None if it cannot apply."""
        needs = left_to_meet(self.needs, fixed)
        others = (left_to_meet(conditions, fixed) for conditions in self.unless)
        unless = tuple([conditions for conditions in others if conditions is not None])
        if needs is None or () in unless:
            return None
        return Move(needs, self.sets, self.frees, unless)


class Effect(NamedTuple):
    """The net effect of some moves in a row: a macro-operator, in the terms of planning.

    From any outcome that has what they need, they can lead to any that has what they leave. `needs`
    and `leaves` each give a set of values for some variables. All other variables keep their
    values.
    """

    needs: dict[int, int]
    leaves: dict[int, int]


@dataclass(frozen=True, eq=False)
class Family:
    """Moves that set the same variables and free the same others, so one encoding serves them all.

    With `follows_rules`, each sets one variable as a flip by the rules could.
    """

    sets: tuple[int, ...]
    frees: frozenset[int]
    moves: tuple[Move, ...]
    follows_rules: bool

    @cached_property
    def tests(self) -> tuple[int, ...]:
        """The variables that its moves look at, besides those that they set."""
        conjunctions = (each for move in self.moves for each in (move.needs, *move.unless))
        named = dict.fromkeys(x for conditions in conjunctions for x, _ in conditions)
        return tuple([x for x in named if x not in self.sets])

    def given(self, fixed: Mapping[int, int]) -> "Family | None":
        """Return its moves that can leave the fixed variables alone, or None if there are none."""
        if not fixed.keys().isdisjoint(self.sets):
            return None
        if fixed.keys().isdisjoint(self.tests):
            return self
        moves = tuple(filter(None, (move.given(fixed) for move in self.moves)))
        return replace(self, moves=moves) if moves else None
