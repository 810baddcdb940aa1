"""Orders the variables so that every move makes the first stage that it changes worse.

A *stage* is one variable, or a *cyclic component*: variables that depend on each other so that none
can go first. A net without cyclic components is consistent, since every move then leads down a
lexicographic order. That condition is sufficient, but not necessary.

In a net with only flips, the stages are the strongly connected components of the parent graph,
parents first. With other moves, a variable can go first in its component if it has no parent there,
no move there frees it, and every move there that sets it makes it worse.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from logicpref.base.errors import OutOfTimeError
from logicpref.model.cpnet.move import Family
from logicpref.model.cpnet.moves import Moves
from logicpref.model.cpnet.net import Net
from logicpref.reasoning.dominance.sat.contexts import beyond_flips
from logicpref.solvers.deadline import Deadline


class Stage(NamedTuple):
    """One variable, or the variables of a cyclic component.

    For a cyclic component, `component` holds the moves that change it and no earlier stage.
    """

    variables: tuple[int, ...]
    component: Moves | None = None


def stages(net: Net, deadline: Deadline) -> list[Stage]:
    """Return the stages of a net, the most important first."""
    moves = net.moves
    if net.acyclic and not moves.families:
        return [Stage((x,)) for x in moves.flips]
    return stages_of(moves, deadline)


def has_no_cyclic_component(net: Net, deadline: Deadline) -> bool:
    """Return True if the stages show the net consistent before time runs out."""
    try:
        return not any(stage.component for stage in stages(net, deadline))
    except OutOfTimeError:
        return False


def stages_of(moves: Moves, deadline: Deadline) -> list[Stage]:
    """In each component, take off the variables that can go first, and split the rest again."""
    gets_worse = cache(partial(_gets_worse, moves, deadline))
    found = []
    waiting = moves.components[::-1]
    while waiting:
        block = waiting.pop()
        inside = frozenset(block)
        leaders = [x for x in block if _can_go_first(moves, x, inside, gets_worse)]
        found += [Stage((x,)) for x in leaders]
        if not leaders:
            found.append(Stage(tuple(block), moves.among(block, {})))
        elif len(leaders) < len(block):
            deadline.check()
            waiting += moves.among(inside.difference(leaders), {}).components[::-1]
    return found


def _can_go_first(
    moves: Moves, x: int, block: frozenset[int], gets_worse: Callable[[Family, int], bool]
) -> bool:
    if not block.isdisjoint(moves.flips[x].essential.parents):
        return False
    families = [family for family in moves.changing.get(x, ()) if block.issuperset(family.sets)]
    if any(x in family.frees for family in families):
        return False
    return all(family.follows_rules or gets_worse(family, x) for family in families)


def _gets_worse(moves: Moves, deadline: Deadline, family: Family, x: int) -> bool:
    return beyond_flips(moves.sizes, family.moves, moves.flips[x], deadline) is None
