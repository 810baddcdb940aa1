"""The undominated feasible outcomes of a consistent net."""

import operator
from collections.abc import Iterator

from logicpref.model.cpnet.net import Net
from logicpref.model.domain.space import Point
from logicpref.optimize.candidates import Candidates
from logicpref.optimize.dominators import Dominator, Dominators
from logicpref.optimize.improvable import unimprovable
from logicpref.reasoning.dominance.engines import steps_if_entailed
from logicpref.solvers.deadline import Deadline


def ordered_front(
    net: Net, candidates: Candidates, deadline: Deadline, *, in_order: bool = True
) -> Iterator[Point]:
    """In the candidates' order. It ends quietly only after the last.

    If they come `in_order`, each after whatever beats it, a candidate is dominated exactly if an
    outcome already found beats it. Near rivals are tried first only because their short moves rule
    out many other candidates.
    """
    search = candidates.search
    front: list[Point] = []
    # Often the first outcome is the only one, and no rival is ever needed.
    rivals = Dominators(net, search, deadline)
    if not in_order:
        candidates.rule_out(unimprovable(net.moves, search))
    while (candidate := candidates.next()) is not None:
        candidates.rule_out([search.feasible.avoid(net.classes.equivalent_to(candidate))])
        rival = None
        if front or not in_order:
            rival = rivals.nearby(candidate) or _rival_among(front, candidate, net, deadline)
        if not (rival or in_order):
            rival = rivals.still_to_come(candidate)
        if rival:
            candidates.rule_out([rivals.clause_against(rival)])
            continue
        yield candidate
        if in_order and not front:
            candidates.rule_out(unimprovable(net.moves, search))
        front.append(candidate)


def _rival_among(
    front: list[Point], candidate: Point, net: Net, deadline: Deadline
) -> Dominator | None:
    def distance(other: Point) -> int:
        return sum(map(operator.ne, other, candidate))

    for other in sorted(front, key=distance):
        deadline.check()
        if steps := steps_if_entailed(net, other, candidate, deadline):
            return Dominator(other, steps)
    return None
