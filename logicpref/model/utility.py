"""An additive utility: the terms whose conditions an outcome meets sum to its worth."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from logicpref.model.arrays import Codes, Floats, Ints
from logicpref.model.conditions import Conditions, can_hold, rows_meeting
from logicpref.model.line import NumberLine
from logicpref.model.masks import full, members, only
from logicpref.model.space import Space


class Term(NamedTuple):
    conditions: Conditions
    amount: float


class Slope(NamedTuple):
    """Where the conditions hold, each unit of a `numbers` variable is worth this amount."""

    variable: int
    amount: float
    conditions: Conditions = ()

    def worths(self, space: Space, outcomes: Codes) -> Floats:
        numbers = floats_of(space.lines[self.variable], outcomes[:, self.variable])
        return self.amount * numbers * rows_meeting(outcomes, self.conditions)


def floats_of(line: NumberLine, codes: Ints) -> Floats:
    distinct, which = np.unique(codes, return_inverse=True)
    return np.array([float(line.number(code)) for code in distinct.tolist()])[which]


def utilities(terms: Sequence[Term], outcomes: Codes) -> Floats:
    by_column = np.asfortranarray(outcomes)
    total = np.zeros(len(outcomes))
    for term in terms:
        total += term.amount * rows_meeting(by_column, term.conditions)
    return total


def terms_by_variable(space: Space, terms: Sequence[Term]) -> list[list[Term]]:
    found: list[list[Term]] = [[] for _ in space.variables]
    for term in terms:
        for x, _ in term.conditions:
            found[x].append(term)
    return found


def local_utility(space: Space, terms: Sequence[Term], axes: Sequence[int]) -> Floats:
    """The sum of some terms, as an array with an axis for each variable that they may mention."""
    total = np.zeros([space.sizes[x] for x in axes])
    for term in terms:
        tested = dict(term.conditions)
        if all(values.bit_count() == 1 for values in tested.values()):
            total[*(only(tested[x]) if x in tested else slice(None) for x in axes)] += term.amount
        elif can_hold(term.conditions):
            cells = [members(tested.get(x, full(space.sizes[x]))) for x in axes]
            total[np.ix_(*cells)] += term.amount
    return total
