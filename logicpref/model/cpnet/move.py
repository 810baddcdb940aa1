"""The move: the one way in which a model leads from an outcome to a worse one."""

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
        """Whether it can change just these variables, to these values."""
        changed = dict(step)
        is_set = all(x in changed and values >> changed[x] & 1 for x, values in self.sets)
        return is_set and len(changed.keys() - self.frees) == len(self.sets)

    def sources(self, variable: int) -> int:
        """The values from which it moves a variable that it sets."""
        return next(values for x, values in self.needs if x == variable)

    def context(self) -> Conditions:
        """What it needs of the variables that it does not set."""
        changed = dict(self.sets)
        return tuple([each for each in self.needs if each.variable not in changed])

    def at(self, point: Context) -> "Move":
        """A case of this move that applies at the point, and needs no `unless`."""
        needs = conjoin([*self.needs, *escapes(point, self.unless)])
        return Move(needs, self.sets, self.frees)

    def given(self, fixed: Mapping[int, int]) -> "Move | None":
        """What is left to ask of the other variables; None if it cannot apply."""
        needs = left_to_meet(self.needs, fixed)
        others = (left_to_meet(conditions, fixed) for conditions in self.unless)
        unless = tuple([conditions for conditions in others if conditions is not None])
        if needs is None or () in unless:
            return None
        return Move(needs, self.sets, self.frees, unless)


class Effect(NamedTuple):
    """Some moves in a row. From any outcome that has what they `need`, they can `leave` these.

    Both give a set of values for each of some variables. All other variables keep their values.
    """

    needs: dict[int, int]
    leaves: dict[int, int]


@dataclass(frozen=True, eq=False)
class Family:
    """Moves that set the same variables and free the same others, and so can share their costs.

    With `follows_rules`, each sets one variable as a flip could.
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
        """Its moves that can hold the fixed variables, if there are any."""
        if not fixed.keys().isdisjoint(self.sets):
            return None
        if fixed.keys().isdisjoint(self.tests):
            return self
        moves = tuple(filter(None, (move.given(fixed) for move in self.moves)))
        return replace(self, moves=moves) if moves else None
