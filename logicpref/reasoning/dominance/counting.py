"""Refutes a query by bounding how often each variable can change on a flipping sequence.

While its parents keep their values, a variable only moves down one order, so it changes at most
`size - 1` times. Call that a turn. It gets one turn for each change of a parent, and one more if it
can flip at the start. Going parents first gives each variable a bound. If a variable differs
between the two outcomes and its bound leaves no room for that, the query is refuted.

The test is sound on any net. On a binary tree the bounds are exact, so there it is also complete.
"""

from collections.abc import Iterable, Mapping
from math import inf

from logicpref.base import graph, limits
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.rules import above_itself
from logicpref.model.domain.space import Point
from logicpref.reasoning.prefilters.fixing import fixed_needed_by
from logicpref.reasoning.proofs.forms import Counts


def too_few_changes(
    net: Net, variables: Iterable[int], better: Point, worse: Point, fixed: Mapping[int, int]
) -> Counts | None:
    """Return a proof that one of these variables cannot change often enough, or None.

    The variables must come parents first.
    """
    bounds: dict[int, int] = {}
    bounded_by: dict[int, list[int]] = {}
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
        bounds[x], bounded_by[x] = int(turns) * (flips.size - 1), parents
        if flips.size == 2:
            bounds[x] -= (bounds[x] - differs) % 2
        if bounds[x] < differs:
            needed = set(graph.reachable([x], bounded_by.__getitem__))
            tested = (parent for each in needed for parent in net.parents[each] if parent in fixed)
            counts = [(each, bound) for each, bound in bounds.items() if each in needed]
            return Counts(fixed_needed_by(net.moves, fixed, [*needed, *tested]), counts)
    return None


def _is_countable(net: Net, x: int, fixed: Mapping[int, int]) -> bool:
    """Return whether only flips change the variable, and it has a few listed values."""
    families = filter(None, (family.given(fixed) for family in net.moves.changing.get(x, ())))
    only_flips = all(family.follows_rules and x in family.sets for family in families)
    return (
        only_flips
        and x not in net.space.numeric_domains
        and net.space.sizes[x] <= limits.COUNTED_VALUES
    )
