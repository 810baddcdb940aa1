"""Looks for a ranking function that every move of a cyclic component lowers.

As in termination proofs, such a function shows that there is no cycle, however large the component
is. People who state many trade-offs mostly have some utility in mind, and this finds one.

The function is a sum with one term for each variable. A term has a weight w >= 0 for each *cell*,
that is, for each value of the variable in each context of its parents. For each move m and each
term t that it touches, an unknown d[m, t] bounds the term's drop from below. The linear program is

    minimise    the sum of all w
    subject to  d[m, t] <= w[old] - w[new]   for each way in which m can change the cell of t
                sum over t of d[m, t] >= 1   for each move m

Its solution is rounded to whole numbers and checked in exact arithmetic, so the method is sound. It
is incomplete, since a consistent net need not have a function of this form.
"""

from collections import defaultdict
from itertools import product
from math import prod

import numpy as np

from logicpref.base.errors import TooLargeError
from logicpref.base.masks import full, members
from logicpref.model.cpnet.equivalence import Classes
from logicpref.model.cpnet.move import Move
from logicpref.model.cpnet.moves import Moves
from logicpref.model.domain.conditions import Condition
from logicpref.model.parts.utility import Term
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.linear import Row, least_solution

_MOST_ROWS = 200_000  # HiGHS then takes a few seconds
_LARGEST_WEIGHT = 10**9  # what a MaxSAT weight may be

_Cell = tuple[int, ...]
"""A variable, and the values of its parents and itself."""


def ranking_function(component: Moves, classes: Classes, deadline: Deadline) -> list[Term] | None:
    """Return the function's terms, whose amounts are whole and not negative.

    None means that no function was found, and not that there is a cycle.
    """
    try:
        program = _Program(component, classes, deadline)
    except TooLargeError:
        return None
    weights = program.solve(deadline)
    if weights is None:
        return None
    terms = []
    for (x, *values), weight in weights.items():
        conditions = (Condition(y, classes.of(y, v)) for y, v in zip(program.scopes[x], values))
        terms.append(Term(tuple(conditions), weight))
    return terms


class _Program:
    """The linear program for one component. `scopes` gives the variables of each term."""

    def __init__(self, component: Moves, classes: Classes, deadline: Deadline) -> None:
        self._sizes = component.sizes
        self._classes = classes
        self.scopes = {x: (*flips.essential.parents, x) for x, flips in component.flips.items()}
        terms_by_variable = defaultdict(list)
        for x, scope in self.scopes.items():
            for y in scope:
                terms_by_variable[y].append(x)
        self._rows = 0
        self._changes: list[list[list[tuple[_Cell, _Cell]]]] = []
        """For each move, and each term that it touches, the ways in which the term can change."""
        for move in component:
            deadline.check()
            touched = {x for y in (*dict(move.sets), *move.frees) for x in terms_by_variable[y]}
            self._changes.append([self._ways(move, x) for x in sorted(touched)])

    def _ways(self, move: Move, x: int) -> list[tuple[_Cell, _Cell]]:
        """Return each (old, new) pair of cells by which the move may change the term of x.

        It ignores the move's `unless` and its conditions on other variables. That is safe, as they
        could only rule pairs out.
        """
        needs, sets = dict(move.needs), dict(move.sets)
        steps = []
        for y in self.scopes[x]:
            old = self._representatives(y, needs)
            if y in sets or y in move.frees:
                steps.append(list(product(old, self._representatives(y, sets))))
            else:
                steps.append([(value, value) for value in old])
        self._rows += prod(map(len, steps))
        if self._rows > _MOST_ROWS:
            raise TooLargeError
        sides = (zip(*way) for way in product(*steps))
        return [((x, *old), (x, *new)) for old, new in sides]

    def _representatives(self, y: int, allowed: dict[int, int]) -> list[int]:
        values = members(allowed.get(y, full(self._sizes[y])))
        return sorted({self._classes.representative(y, value) for value in values})

    def solve(self, deadline: Deadline) -> dict[_Cell, int] | None:
        cells: dict[_Cell, int] = {}
        for terms in self._changes:
            for cell in (cell for ways in terms for way in ways for cell in way):
                cells.setdefault(cell, len(cells))
        # Besides the weights, each term of each move has an unknown for its least drop.
        unknowns = len(cells)
        rows: list[Row] = []
        at_least = []
        for terms in self._changes:
            drops = range(unknowns, unknowns + len(terms))
            unknowns += len(terms)
            rows.append(dict.fromkeys(drops, 1))
            at_least.append(1)
            for drop, ways in zip(drops, terms):
                for old, new in ways:
                    difference = {} if old == new else {cells[old]: 1, cells[new]: -1}
                    rows.append(difference | {drop: -1})
                    at_least.append(0)
        found = least_solution(rows, at_least, np.arange(unknowns) >= len(cells), deadline)
        return None if found is None else self._made_whole(dict(zip(cells, found.tolist())))

    def _made_whole(self, weights: dict[_Cell, float]) -> dict[_Cell, int] | None:
        """Scale and round the weights until each move lowers the sum, or return None."""
        scale = 1
        while scale * max(1, *weights.values()) <= _LARGEST_WEIGHT:
            whole = {cell: max(0, round(weight * scale)) for cell, weight in weights.items()}
            if all(_least_drop(terms, whole) > 0 for terms in self._changes):
                return whole
            scale *= 2
        return None


def _least_drop(terms: list[list[tuple[_Cell, _Cell]]], weights: dict[_Cell, int]) -> int:
    return sum(min(weights[old] - weights[new] for old, new in ways) for ways in terms)
