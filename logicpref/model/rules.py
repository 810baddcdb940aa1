"""Rules as their author wrote them, and the conditions that several statements share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from logicpref.errors import Place
from logicpref.model.arrays import Bools, Codes
from logicpref.model.bits import full, mask_of, members

Order = tuple[int, ...]
"""For each value of a variable, the set of values below it, as a bit mask."""


class Condition(NamedTuple):
    """A variable has one of a set of values, given as a bit mask."""

    variable: int
    values: int


Conditions = tuple[Condition, ...]


def conjoin(conditions: Iterable[Condition]) -> Conditions:
    """The same conjunction with each variable named once."""
    merged: dict[int, int] = {}
    for variable, values in conditions:
        merged[variable] = merged.get(variable, values) & values
    return tuple(map(Condition._make, merged.items()))


def cube_conditions(variables: Sequence[int], shape: Sequence[int], cube: list[int]) -> Conditions:
    """A cube of `bits.cover` as conditions, leaving out the axes that it spans."""
    return tuple(
        Condition(variable, values)
        for variable, size, values in zip(variables, shape, cube)
        if values != full(size)
    )


def meets(point: Sequence[int], conditions: Conditions) -> bool:
    return all(values >> point[variable] & 1 for variable, values in conditions)


def rows_meeting(outcomes: Codes, conditions: Conditions) -> Bools:
    met = np.ones(len(outcomes), dtype=bool)
    for variable, values in conditions:
        column = outcomes[:, variable]
        met &= (
            column == values.bit_length() - 1
            if values.bit_count() == 1
            else np.isin(column, members(values))
        )
    return met


@dataclass(frozen=True, slots=True)
class Rule:
    """Where the conditions hold, each tier of the variable's values beats the later tiers.

    An `otherwise` rule has no conditions, and applies where no ordinary rule of its variable does.
    """

    variable: int
    tiers: tuple[tuple[int, ...], ...]
    conditions: Conditions = ()
    otherwise: bool = False
    place: Place | None = field(default=None, compare=False)
    comment: str = field(default="", compare=False)

    def order(self, size: int) -> Order:
        below = [0] * size
        lower = 0
        for tier in reversed(self.tiers):
            for value in tier:
                below[value] = lower
            lower |= mask_of(tier)
        return tuple(below)


def applying(rules: Sequence[Rule], point: Sequence[int]) -> list[Rule]:
    """Those of one variable's rules that apply at an outcome."""
    ordinary = [rule for rule in rules if not rule.otherwise and meets(point, rule.conditions)]
    return ordinary or [rule for rule in rules if rule.otherwise]


def chain(rules: Sequence[Rule], size: int, top: int, bottom: int) -> list[Rule]:
    """The fewest of these rules that together put `top` above `bottom`; empty if they do not."""
    orders = [(rule, rule.order(size)) for rule in rules]
    paths: list[tuple[int, list[Rule]]] = [(top, [])]
    seen = 0
    for value, path in paths:
        for rule, order in orders:
            if order[value] >> bottom & 1:
                return [*path, rule]
            paths += [(lower, [*path, rule]) for lower in members(order[value] & ~seen)]
            seen |= order[value]
    return []
