"""Finds the undominated feasible outcomes of a consistent net, by generate and test.

Each candidate is either listed or shown to be dominated, and then ruled out. This is sound and
complete: it ends without an exception only after the last undominated outcome.
"""

import operator
from collections.abc import Iterator

from logicpref.model.cpnet.net import Net
from logicpref.model.domain.space import Point
from logicpref.optimize.candidates import Candidates
from logicpref.optimize.dominators import Dominator, Dominators
from logicpref.optimize.improvable import unimprovable
from logicpref.reasoning.dominance.engines import steps_if_entailed
from logicpref.reasoning.prefilters.ordering import ordering_query
from logicpref.solvers.deadline import Deadline


def ordered_front(
    net: Net, candidates: Candidates, deadline: Deadline, *, in_order: bool = True
) -> Iterator[Point]:
    """Yield the undominated outcomes in the order of the candidates.

    If those come `in_order`, each after whatever dominates it, a candidate is dominated just if an
    outcome already found dominates it. Near dominators are tried first only because their short
    flipping sequences rule out many other candidates.
    """
    search = candidates.search
    front: list[Point] = []
    # Often the first outcome is the only one, and no dominator is ever needed.
    dominators = Dominators(net, search, deadline)
    if not in_order:
        candidates.rule_out(unimprovable(net.moves, search))
    while (candidate := candidates.next()) is not None:
        candidates.rule_out([search.feasible.avoid(net.classes.equivalent_to(candidate))])
        dominator = None
        if not in_order or any(_may_dominate(net, each, candidate) for each in front):
            dominator = dominators.nearby(candidate) or _dominator_among(
                front, candidate, net, deadline
            )
        if not (dominator or in_order):
            dominator = dominators.still_to_come(candidate)
        if dominator:
            candidates.rule_out([dominators.clause_against(dominator)])
            continue
        yield candidate
        if in_order and not front:
            candidates.rule_out(unimprovable(net.moves, search))
        front.append(candidate)


def _may_dominate(net: Net, one: Point, other: Point) -> bool:
    """Return False if a quick, incomplete test shows that one outcome does not dominate another."""
    return ordering_query(net.moves, net.classes.point(one), net.classes.point(other)) is None


def _dominator_among(
    front: list[Point], candidate: Point, net: Net, deadline: Deadline
) -> Dominator | None:
    def distance(other: Point) -> int:
        return sum(map(operator.ne, other, candidate))

    for other in sorted(front, key=distance):
        deadline.check()
        if steps := steps_if_entailed(net, other, candidate, deadline):
            return Dominator(other, steps)
    return None
