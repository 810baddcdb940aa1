"""Rules out, all at once, the outcomes that a feasible outcome beats by a single flip."""

from collections.abc import Iterator
from functools import cache

from logicpref.constraints.feasibility import Feasibility
from logicpref.model.conditions import Conditions, left_to_meet
from logicpref.model.masks import members
from logicpref.model.moves import Moves
from logicpref.solvers.bits import Numbering, met_if
from logicpref.solvers.sat import Clause


def unimprovable(moves: Moves, feasible: Feasibility, numbering: Numbering) -> Iterator[Clause]:
    """Clauses that say: wherever a flip leads to the outcome, a constraint forbids its start."""
    bits_of = feasible.bits.__getitem__
    definitions: list[Clause] = []

    @cache
    def holding(conditions: Conditions) -> int:
        switch = numbering.switch()
        definitions.extend(met_if(switch, conditions, bits_of))
        return switch

    def forbidden(x: int, value: int) -> Clause:
        """Some constraint would be broken if x had this value."""
        tested = (constraint.conditions for constraint in feasible.touching[x])
        rests = (left_to_meet(conditions, {x: value}) for conditions in tested)
        return [holding(rest) for rest in rests if rest is not None]

    for x, flips in moves.flips.items():
        for move in flips.moves:
            no_flip_here = feasible.avoid(move.context() + move.sets)
            no_flip_here += map(holding, move.unless)
            for source in members(move.sources(x)):
                yield no_flip_here + forbidden(x, source)
    yield from definitions
