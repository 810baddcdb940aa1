"""Bounds how often each variable can change on any way from one outcome to another.

While its parents stay, a variable only goes down one order. So each change of a parent gives it one
more turn. On a binary tree the bounds are exact, and so they decide every query.
"""

from collections.abc import Iterable, Mapping
from math import inf

from logicpref.base import graph, limits
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.rules import above_itself
from logicpref.model.domain.space import Point
from logicpref.reasoning.prefilters.fixing import leaned_on
from logicpref.reasoning.proofs.forms import Counts


def too_few_changes(
    net: Net, variables: Iterable[int], better: Point, worse: Point, fixed: Mapping[int, int]
) -> Counts | None:
    """The proof that one of these variables, which come parents first, cannot change enough."""
    bounds: dict[int, int] = {}
    leans_on: dict[int, list[int]] = {}
    for x in variables:
        if not _is_countable(net, x, fixed):
            continue
        flips, differs = net.moves.flips[x], better[x] != worse[x]
        parents = [parent for parent in net.parents[x] if parent not in fixed]
        turns = sum(bounds.get(parent, inf) for parent in parents)
        turns += bool(flips.order(better)[better[x]])
        is_one_way = above_itself(flips.given(fixed).reach) is None
        if is_one_way and turns:
            turns, parents = 1, []
        if turns * flips.size > limits.COUNTED_CHANGES:
            continue
        bounds[x], leans_on[x] = int(turns) * (flips.size - 1), parents
        if flips.size == 2:
            bounds[x] -= (bounds[x] - differs) % 2
        if bounds[x] < differs:
            needed = set(graph.reachable([x], leans_on.__getitem__))
            tested = (parent for each in needed for parent in net.parents[each] if parent in fixed)
            counts = [(each, bound) for each, bound in bounds.items() if each in needed]
            return Counts(leaned_on(net.moves, fixed, [*needed, *tested]), counts)
    return None


def _is_countable(net: Net, x: int, fixed: Mapping[int, int]) -> bool:
    """Only flips change it, and it has a few listed values."""
    families = filter(None, (family.given(fixed) for family in net.moves.changing.get(x, ())))
    only_flips = all(family.follows_rules and x in family.sets for family in families)
    return (
        only_flips
        and x not in net.space.numeric_domains
        and net.space.sizes[x] <= limits.COUNTED_VALUES
    )
