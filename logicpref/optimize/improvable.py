"""Rules out, all at once, the outcomes that a feasible outcome dominates by a single flip.

What is left are the local optima. That is necessary for being undominated, but not sufficient.
"""

from collections.abc import Iterator
from functools import cache

from logicpref.base.masks import members
from logicpref.feasibility.search import OutcomeSearch
from logicpref.model.cpnet.moves import Moves
from logicpref.solvers.sat import Clause


def unimprovable(moves: Moves, search: OutcomeSearch) -> Iterator[Clause]:
    """Yield clauses that say: wherever a flip leads to the outcome, its start is infeasible."""
    feasible = search.feasible

    @cache
    def forbidden(x: int, value: int) -> Clause:
        """Some constraint would be broken if x had this value."""
        ways = (
            constraint.encode_violation(search, {x: value})
            for constraint in feasible.constraints_by_variable[x]
        )
        return [literal for way in ways for literal in way]

    for x, flips in moves.flips.items():
        for move in flips.moves:
            no_flip_here = feasible.avoid(move.context() + move.sets)
            no_flip_here += map(search.reify, move.unless)
            for source in members(move.sources(x)):
                yield no_flip_here + forbidden(x, source)
