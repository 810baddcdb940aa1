"""The ordering query of Boutilier and others (2004): a quick, incomplete no.

A variable is *settled* if it agrees in both outcomes and all that it depends on is settled. Then
nothing can move it. One that differs, and depends only on settled ones, has one context for good.
"""

import numpy as np

from logicpref.base.arrays import Bools, Codes
from logicpref.model.cpnet.moves import Moves
from logicpref.model.domain.space import Point
from logicpref.reasoning.prefilters.fixing import out_of_reach
from logicpref.reasoning.proofs.forms import Regions


def ordering_query(moves: Moves, better: Point, worse: Point) -> Regions | None:
    settled: dict[int, int] = {}
    for x in testable(moves):
        if all(other in settled for other in moves.depends_on[x]):
            if better[x] == worse[x]:
                settled[x] = better[x]
            elif not moves.flips[x].allows(better, better[x], worse[x]):
                return out_of_reach(moves, settled, x, better[x])
    return None


def ordering_rows(moves: Moves, better: Codes, worse: Codes) -> Bools:
    """Where the ordering query says no. Variables on or below a cycle are never settled."""
    first, second = better.T.copy(), worse.T.copy()
    settled = np.zeros(first.shape, dtype=bool)
    refuted = np.zeros(len(better), dtype=bool)
    for x in testable(moves):
        has_one_context = settled[list(moves.depends_on[x])].all(axis=0)
        agrees = first[x] == second[x]
        ordered = moves.flips[x].allows_rows(first, first[x], second[x])
        refuted |= has_one_context & ~agrees & ~ordered
        settled[x] = has_one_context & agrees
    return refuted


def testable(moves: Moves) -> list[int]:
    """The variables that only their own rules can set."""
    others = {x for family in moves.families if not family.follows_rules for x in family.sets}
    return [x for x in moves.flips if x not in others]
