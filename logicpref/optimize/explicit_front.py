"""Finds the undominated feasible outcomes of any net, even an inconsistent one, by explicit search.

It lists all outcomes above a candidate, and splits them into strongly connected components. A
component is undominated if no feasible outcome lies above it. This is exact, but needs memory for
each outcome, so it raises `TooLargeError` at the end if it had to skip a candidate.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from random import Random

from logicpref.base import graph, limits
from logicpref.base.errors import TooLargeError
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.search import OutcomeSearch
from logicpref.model.cpnet.move import after
from logicpref.model.cpnet.moves import Moves
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.space import Point
from logicpref.optimize.candidates import Candidates
from logicpref.optimize.equivalents import Equivalents
from logicpref.solvers.deadline import Deadline

# In an inconsistent net a climb need never end. By this many flips for each variable it has almost
# always reached a top, or is circling in one.
_CLIMB_FLIPS_PER_VARIABLE = 20
_OVERHEAD_CELLS = 20  # an outcome's tuple and dict entry take the room of about so many values


def explicit_front(
    net: Net, search: OutcomeSearch, equivalents: Equivalents, deadline: Deadline
) -> Iterator[Point]:
    """Yield the undominated outcomes. It ends without an exception only after the last."""
    candidates, feasible = Candidates(search), search.feasible
    shadowed: dict[Point, bool] = {}
    """For each outcome that is settled, whether it or something above it is feasible."""
    skipped = False

    def rule_out(points: Iterable[Point]) -> None:
        candidates.rule_out(feasible.avoid(net.classes.equivalent_to(point)) for point in points)

    while (candidate := candidates.next()) is not None:
        try:
            for start in (_climbed(net.moves, feasible, candidate, deadline), candidate):
                above = _above(net, net.classes.point(start), shadowed, deadline)
                for equals in _groups(above):
                    dominated = any(shadowed.get(q, False) for p in equals for q in above[p])
                    allowed = list(filter(None, map(equivalents.any_of, equals)))
                    shadowed |= dict.fromkeys(equals, dominated or bool(allowed))
                    rule_out(allowed)
                    if not dominated:
                        yield from allowed
        except TooLargeError:
            skipped = True
            rule_out([candidate])
    if skipped:
        raise TooLargeError


def _climbed(moves: Moves, feasible: Feasibility, point: Point, deadline: Deadline) -> Point:
    """Return the last feasible outcome on a random improving path. Less tends to lie above it."""
    rng = Random(0)
    highest = point
    for _ in range(_CLIMB_FLIPS_PER_VARIABLE * len(point)):
        deadline.check()
        changes = list(moves.improvements(point))
        if not changes:
            break
        point = after(point, (rng.choice(changes),))
        if feasible.allows(point):
            highest = point
    return highest


def _above(
    net: Net, start: Point, settled: Collection[Point], deadline: Deadline
) -> dict[Point, list[Point]]:
    """Return the unsettled outcomes that lead to `start`, each with those one move above it."""
    room = limits.WALKED_CELLS // (len(start) + _OVERHEAD_CELLS) - len(settled)
    found: dict[Point, list[Point]] = {}
    waiting = [start]
    while waiting:
        point = waiting.pop()
        if point in settled or point in found:
            continue
        deadline.check()
        one_move_up = islice(net.moves.outcomes_above(point), max(0, room))
        found[point] = list(map(net.classes.point, one_move_up))
        waiting += found[point]
        room -= 1 + len(found[point])
        if room < 0:
            raise TooLargeError
    return found


def _groups(above: dict[Point, list[Point]]) -> Iterator[list[Point]]:
    """Yield the groups of outcomes that all lead to each other, from the top down."""
    points = list(above)
    numbers = {point: number for number, point in enumerate(points)}
    parents = {numbers[p]: [numbers[q] for q in above[p] if q in numbers] for p in points}
    return (
        [points[number] for number in block]
        for block in graph.strongly_connected_components(parents)
    )
