"""Looks for a score that every move of a knot lowers. Then the knot has no cycle, however large.

People who state many trade-offs mostly have some scale of worth in mind, and this finds one. The
score is a sum with a term for each variable, which has a worth for each value in each context of
its parents. A move's drop is at least the sum of the least drops of the terms that it touches, and
that is a linear program.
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
_LARGEST_WORTH = 10**9  # what a MaxSAT weight may be

_Cell = tuple[int, ...]
"""A variable, and the values of its parents and itself."""


def ranking_function(knot: Moves, classes: Classes, deadline: Deadline) -> list[Term] | None:
    """Terms with whole amounts, none of them negative. None does not mean that there is a cycle."""
    try:
        program = _Program(knot, classes, deadline)
    except TooLargeError:
        return None
    worths = program.solve(deadline)
    if worths is None:
        return None
    terms = []
    for (x, *values), worth in worths.items():
        conditions = (Condition(y, classes.of(y, v)) for y, v in zip(program.scopes[x], values))
        terms.append(Term(tuple(conditions), worth))
    return terms


class _Program:
    def __init__(self, knot: Moves, classes: Classes, deadline: Deadline) -> None:
        self._sizes = knot.sizes
        self._classes = classes
        self.scopes = {x: (*flips.essential.parents, x) for x, flips in knot.flips.items()}
        constraints_by_variable = defaultdict(list)
        for x, scope in self.scopes.items():
            for y in scope:
                constraints_by_variable[y].append(x)
        self._rows = 0
        self._changes: list[list[list[tuple[_Cell, _Cell]]]] = []
        """For each move, and each term that it touches, the ways in which the term can change."""
        for move in knot:
            deadline.check()
            touched = {
                x for y in (*dict(move.sets), *move.frees) for x in constraints_by_variable[y]
            }
            self._changes.append([self._ways(move, x) for x in sorted(touched)])

    def _ways(self, move: Move, x: int) -> list[tuple[_Cell, _Cell]]:
        """Its `unless`, and its conditions on other terms' variables, only rule some ways out."""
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
        # Besides the worths, each term of each move has an unknown for its least drop.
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

    def _made_whole(self, worths: dict[_Cell, float]) -> dict[_Cell, int] | None:
        """The least multiple that, once rounded, falls with each move in exact arithmetic."""
        scale = 1
        while scale * max(1, *worths.values()) <= _LARGEST_WORTH:
            whole = {cell: max(0, round(worth * scale)) for cell, worth in worths.items()}
            if all(_least_drop(terms, whole) > 0 for terms in self._changes):
                return whole
            scale *= 2
        return None


def _least_drop(terms: list[list[tuple[_Cell, _Cell]]], worths: dict[_Cell, int]) -> int:
    return sum(min(worths[old] - worths[new] for old, new in ways) for ways in terms)
