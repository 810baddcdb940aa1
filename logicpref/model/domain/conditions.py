"""Coded conditions on outcomes, which rules, moves, constraints and utility terms all share.

A `Condition` is a variable and a set of its values. `Conditions` are a conjunction of them, which
is a cube in the space of outcomes.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Bools, Ints
from logicpref.base.errors import TooLargeError
from logicpref.base.masks import full, lowest, only, unpack

Context = Sequence[int] | Mapping[int, int]
"""The value of each variable, or at least of those that will be asked for."""


class Condition(NamedTuple):
    """A variable has one of a set of values, given as a bit mask."""

    variable: int
    values: int


Conditions = tuple[Condition, ...]
"""All of these hold. Each variable is named once."""


def conjoin(conditions: Iterable[tuple[int, int]]) -> Conditions:
    """Return the same conjunction with each variable named once."""
    merged: dict[int, int] = {}
    for variable, values in conditions:
        merged[variable] = merged.get(variable, values) & values
    return tuple(map(Condition._make, merged.items()))


def exactly(context: Context, variables: Iterable[int]) -> Conditions:
    """Return the conditions that these variables have the values that they have in the context."""
    return tuple([Condition(x, 1 << context[x]) for x in variables])


def cube_conditions(variables: Sequence[int], shape: Sequence[int], cube: list[int]) -> Conditions:
    """Return a cube of `masks.cover` as conditions, without the axes that it spans."""
    axes = zip(variables, shape, cube)
    return tuple([Condition(x, values) for x, size, values in axes if values.bit_count() < size])


def can_hold(conditions: Conditions) -> bool:
    return all(values for _, values in conditions)


def example_of(conditions: Conditions) -> dict[int, int]:
    """Return a value for each variable that is named, such that the conditions hold."""
    return {variable: lowest(values) for variable, values in conditions}


def meets(context: Context, conditions: Iterable[tuple[int, int]]) -> bool:
    for variable, values in conditions:  # noqa: SIM110  (a generator takes three times as long)
        if not values >> context[variable] & 1:
            return False
    return True


def rows_meeting(outcomes: Ints, conditions: Iterable[tuple[int, int]]) -> Bools:
    """Return, for each row of a code array, whether it meets all the conditions."""
    met = np.ones(len(outcomes), dtype=bool)
    for variable, values in conditions:
        column = outcomes[:, variable]
        if values.bit_count() == 1:
            met &= column == only(values)
        else:
            met &= unpack(values, int(column.max(initial=0)) + 1)[column]
    return met


def left_to_meet(conditions: Conditions, fixed: Mapping[int, int]) -> Conditions | None:
    """Return the conditions on variables that are not fixed, or None if a fixed one fails."""
    left = []
    for condition in conditions:
        if condition.variable not in fixed:
            left.append(condition)
        elif not condition.values >> fixed[condition.variable] & 1:
            return None
    return tuple(left)


def escapes(context: Context, others: Iterable[Conditions]) -> Iterator[Condition]:
    """Yield, for each conjunction that the context fails, one of its values that makes it fail."""
    for conditions in others:
        x = next(x for x, values in conditions if not values >> context[x] & 1)
        yield Condition(x, 1 << context[x])


def uncovered(
    sizes: Sequence[int],
    covers: Iterable[Conditions],
    within: Conditions = (),
    effort: int = limits.GAP_EFFORT,
) -> Iterator[Conditions]:
    """Yield disjoint cubes that hold all the contexts `within` that meet none of the `covers`.

    This is the complement of a formula in disjunctive normal form. It is found exactly, by
    splitting on the cover that is nearest to holding, as the DPLL algorithm does. The problem is as
    hard as SAT, so it raises `TooLargeError` once it has looked at a cover `effort` times.
    """
    open_covers = [
        {x: values for x, values in conditions if values != full(sizes[x])}
        for conditions in covers
        if can_hold(conditions)
    ]
    for x, values in within:
        open_covers = _narrowed(open_covers, x, values)
    pieces = [(dict(within), open_covers)]
    while pieces:
        piece, open_covers = pieces.pop()
        if not open_covers:
            yield conjoin(piece.items())
        elif nearest := min(open_covers, key=len):
            effort -= len(open_covers)
            if effort < 0:
                raise TooLargeError
            x, values = next(iter(nearest.items()))
            possible = piece.get(x, full(sizes[x]))
            for half in (possible & values, possible & ~values):
                pieces.append((piece | {x: half}, _narrowed(open_covers, x, half)))


def _narrowed(covers: list[dict[int, int]], variable: int, possible: int) -> list[dict[int, int]]:
    """Return what is left to meet of the covers that can hold, if a variable has these values."""
    left = []
    for cover in covers:
        if variable not in cover:
            left.append(cover)
        elif not possible & ~cover[variable]:
            left.append({x: values for x, values in cover.items() if x != variable})
        elif possible & cover[variable]:
            left.append(cover)
    return left
