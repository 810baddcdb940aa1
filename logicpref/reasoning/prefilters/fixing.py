"""Finds the variables that cannot move in a query, and those that cannot reach their target.

This generalises the suffix fixing and forward pruning of Boutilier and others (2004). A variable is
*fixed* if it agrees in both outcomes and could never return to its value once it left it. Every
flipping sequence then leaves it alone, which rules out the moves that need it to have another
value, and may fix further variables. A variable is *stuck* if the remaining moves cannot take it to
its target, and that refutes the query. The test is sound but incomplete. The exact search also uses
the fixed variables, to shrink its problem.
"""

from collections import deque
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from logicpref.base import graph
from logicpref.base.masks import full
from logicpref.model.cpnet.moves import Moves
from logicpref.model.domain.conditions import Context
from logicpref.reasoning.proofs.forms import Region, Regions


class Fixing(NamedTuple):
    """The `fixed` variables in the order found, and a variable that is `stuck`, if there is one."""

    fixed: dict[int, int]
    stuck: int | None


def fix(moves: Moves, better: Context, worse: Context) -> Fixing:
    """Fix variables until one is stuck, or no more can be fixed."""
    fixed: dict[int, int] = {}
    queue = deque(moves.one_way)
    waiting = set(queue)
    while queue:
        x = queue.popleft()
        waiting.remove(x)
        if moves.reach(x, better[x], fixed) >> worse[x] & 1:
            continue
        if better[x] != worse[x]:
            return Fixing(fixed, x)
        fixed[x] = better[x]
        for other in moves.dependents[x]:
            if other not in waiting and other not in fixed:
                waiting.add(other)
                queue.append(other)
    return Fixing(fixed, None)


def out_of_reach(moves: Moves, fixed: Mapping[int, int], variable: int, value: int) -> Regions:
    """Return the proof that a variable never gets from `value` to those it cannot reach."""
    reach = moves.reach(variable, value, fixed)
    if moves.reach(variable, value, {}) == reach:
        fixed = {}
    unreachable = full(moves.sizes[variable]) & ~reach & ~(1 << value)
    return proof_by_regions(moves, fixed, [{variable: unreachable}])


def proof_by_regions(moves: Moves, fixed: Mapping[int, int], regions: list[Region]) -> Regions:
    """Return a proof with these regions, and only the fixed variables that it needs."""
    named = (variable for region in regions for variable in region)
    return Regions(fixed_needed_by(moves, fixed, named), regions)


def fixed_needed_by(moves: Moves, fixed: Mapping[int, int], named: Iterable[int]) -> list[int]:
    """Return the fixed variables that a proof about the `named` ones needs, in order."""
    needed = set(graph.reachable(named, lambda x: (y for y in moves.depends_on[x] if y in fixed)))
    return [x for x in fixed if x in needed]
