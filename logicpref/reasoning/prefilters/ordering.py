"""The ordering query of Boutilier and others (2004), a sound but incomplete refutation.

A variable is *fixed* here if it agrees in both outcomes and all that it depends on is fixed. Then
no flipping sequence can move it. A variable that differs, and depends only on fixed ones, has the
same context throughout. If that context does not order its two values the right way, the query is
refuted. `fixing` refutes all that this test does, and more.
"""

import numpy as np

from logicpref.base.arrays import Bools, Codes
from logicpref.model.cpnet.moves import Moves
from logicpref.model.domain.space import Point
from logicpref.reasoning.prefilters.fixing import out_of_reach
from logicpref.reasoning.proofs.forms import Regions


def ordering_query(moves: Moves, better: Point, worse: Point) -> Regions | None:
    """Return a refutation if the ordering query finds one, and else None."""
    fixed: dict[int, int] = {}
    for x in testable(moves):
        if all(other in fixed for other in moves.depends_on[x]):
            if better[x] == worse[x]:
                fixed[x] = better[x]
            elif not moves.flips[x].allows(better, better[x], worse[x]):
                return out_of_reach(moves, fixed, x, better[x])
    return None


def ordering_rows(moves: Moves, better: Codes, worse: Codes) -> Bools:
    """Return the pairs that it refutes. Variables on or below a cycle are never fixed."""
    first, second = better.T.copy(), worse.T.copy()
    fixed = np.zeros(first.shape, dtype=bool)
    refuted = np.zeros(len(better), dtype=bool)
    for x in testable(moves):
        has_one_context = fixed[list(moves.depends_on[x])].all(axis=0)
        agrees = first[x] == second[x]
        ordered = moves.flips[x].allows_rows(first, first[x], second[x])
        refuted |= has_one_context & ~agrees & ~ordered
        fixed[x] = has_one_context & agrees
    return refuted


def testable(moves: Moves) -> list[int]:
    """Return the variables that no trade-off sets, parents first."""
    others = {x for family in moves.families if not family.follows_rules for x in family.sets}
    return [x for x in moves.flips if x not in others]
