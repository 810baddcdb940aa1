"""Streams the feasible outcomes that no feasible outcome dominates.

Each stream ends quietly only when it has given them all.
"""

from collections.abc import Iterator
from random import Random

from logicpref import limits
from logicpref.model import graph
from logicpref.model.net import Net
from logicpref.model.space import Point
from logicpref.reasoning.deciding.candidates import Candidates
from logicpref.reasoning.deciding.rivals import Rivals, Victory, improvements
from logicpref.reasoning.engines import decide
from logicpref.reasoning.feasibility import Feasibility
from logicpref.solvers.deadline import Deadline, OutOfTimeError

_CLIMB_STEPS = 20


def ordered_front(
    net: Net, feasible: Feasibility, candidates: Candidates, deadline: Deadline
) -> Iterator[Point]:
    """For a consistent net, and candidates that come after whatever beats them.

    A candidate is then dominated exactly if an outcome already found beats it. Near rivals are
    tried first only because their short flips rule out many other candidates.
    """
    rivals = Rivals(net, feasible, deadline)
    front: list[Point] = []
    while (point := candidates.next()) is not None:
        victories = (
            rivals.nearby(point) or _from_front(net, front, point, deadline) if front else []
        )
        for victory in victories:
            candidates.rule_out(rivals.lesson(point, victory))
        if not victories:
            candidates.rule_out(feasible.other_than(point))
            front.append(point)
            yield point


def _from_front(net: Net, front: list[Point], point: Point, deadline: Deadline) -> list[Victory]:
    for rival in sorted(front, key=lambda other: sum(map(int.__ne__, other, point))):
        deadline.check()
        finding = decide(net, rival, point, deadline)
        if isinstance(finding.evidence, list):
            return [(rival, finding.evidence)]
        if finding.verdict == "unknown":
            raise OutOfTimeError
    return []


def walked_front(net: Net, feasible: Feasibility, deadline: Deadline) -> Iterator[Point]:
    """For any net: walk to everything above a candidate, and settle all of that at once."""
    candidates = Candidates(feasible, deadline)
    shadows: dict[Point, bool] = {}
    """For each outcome walked, whether it or something above it is feasible."""
    skipped = False
    while (candidate := candidates.next()) is not None:
        for start in (_climbed(net, feasible, candidate, deadline), candidate):
            if (above := _above(net, start, shadows, deadline)) is None:
                skipped = True
                candidates.rule_out(feasible.other_than(candidate))
                break
            points = list(above)
            numbers = {point: number for number, point in enumerate(points)}
            parents = {numbers[p]: [numbers[q] for q in above[p] if q in numbers] for p in points}
            for block in graph.blocks(parents):
                equals = [points[number] for number in block]
                dominated = any(shadows.get(q, False) for p in equals for q in above[p])
                allowed = list(filter(feasible.allows, equals))
                shadows.update(dict.fromkeys(equals, dominated or bool(allowed)))
                for point in allowed:
                    candidates.rule_out(feasible.other_than(point))
                yield from [] if dominated else allowed
    if skipped:
        raise OutOfTimeError


def _climbed(net: Net, feasible: Feasibility, point: Point, deadline: Deadline) -> Point:
    """The last feasible outcome on a random way up. Less lies above it, as a rule."""
    rng, best = Random(0), point
    for _ in range(_CLIMB_STEPS * len(point)):
        deadline.check()
        if not (steps := list(improvements(net, point))):
            break
        *_, point = rng.choice(steps)
        best = point if feasible.allows(point) else best
    return best


def _above(
    net: Net, start: Point, known: dict[Point, bool], deadline: Deadline
) -> dict[Point, list[Point]] | None:
    """The outcomes not yet known that lead to `start`, each with those one flip above it."""
    found: dict[Point, list[Point]] = {}
    todo = [start]
    cells = len(known) * (len(start) + 20)
    while todo:
        if (point := todo.pop()) not in known and point not in found:
            deadline.check()
            found[point] = [better for *_, better in improvements(net, point)]
            todo += found[point]
            cells += (1 + len(found[point])) * (len(start) + 20)
            if cells > limits.WALKED_CELLS:
                return None
    return found
