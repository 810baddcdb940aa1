"""Finds a feasible outcome that beats a candidate, and all else that falls to the same flips.

This needs a consistent net, where whatever beats an outcome dominates it.
"""

from collections.abc import Iterator

from logicpref.model.net import Flip, Net
from logicpref.model.space import Point
from logicpref.reasoning.feasibility import Feasibility
from logicpref.reasoning.sat.clauses import renumber
from logicpref.reasoning.sat.sweeps import Sweeps
from logicpref.reasoning.shorten import shorten
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Clause

Victory = tuple[Point, list[Flip]]
"""A feasible rival, and the flips from it to the candidate."""

_HORIZON = 4


def improvements(net: Net, point: Point) -> Iterator[tuple[int, int, Point]]:
    """Each variable and value that would improve the outcome, and the improved outcome."""
    for x, table in enumerate(net.tables):
        for value, below in enumerate(table.order(point)):
            if below >> point[x] & 1:
                yield x, value, (*point[:x], value, *point[x + 1 :])


class Rivals:
    def __init__(self, net: Net, feasible: Feasibility, deadline: Deadline) -> None:
        self._net, self._feasible, self._deadline = net, feasible, deadline
        self._sweeps: Sweeps | None = None
        self._switch = 0

    def nearby(self, point: Point) -> list[Victory]:
        """Rivals one flip away, or else one a few sweeps away. There may be others."""
        return [
            (rival, [(x, point[x])])
            for x, _, rival in improvements(self._net, point)
            if not self._feasible.broken_at(rival, x)
        ] or self._swept(point)

    def _start(self) -> Sweeps:
        sweeps = Sweeps({x: self._net.tables[x] for x in self._net.order}, self._deadline)
        sweeps.extend(_HORIZON)
        start = [bit for x in range(len(sweeps.bits)) for bit in sweeps.bits[x].variables()]
        sweeps.sat.add_all(renumber(self._feasible.clauses(), start))
        return sweeps

    def _swept(self, point: Point) -> list[Victory]:
        sweeps = self._sweeps = self._sweeps or self._start()
        same = {x: bits.equals(point[x]) for x, bits in sweeps.bits.items()}
        goal = [sweeps.at(x, _HORIZON).equals(point[x]) for x in same]
        other = self._switch = max(self._switch, (_HORIZON + 1) * sweeps.width) + 1
        sweeps.sat.add([-other, *(-literal for literal in same.values())])
        sweeps.sat.prefer([sweeps.at(x, t).equals(point[x]) for t in range(_HORIZON) for x in same])
        found = []
        if sweeps.sat.attempt([other, *goal]):
            start, flips = sweeps.solution()
            # The fewer variables a rival changes, the more outcomes its flips rule out.
            for x in (x for x in reversed(same) if start[x] != point[x]):
                kept = [same[y] for y in same if y == x or start[y] == point[y]]
                if sweeps.sat.attempt([other, *goal, *kept]):
                    start, flips = sweeps.solution()
            found.append((tuple(start[x] for x in range(len(point))), flips))
        sweeps.sat.add([-other])
        return found

    def lesson(self, point: Point, victory: Victory) -> Clause:
        """A clause against each feasible outcome that these flips reach from a feasible one."""
        net, bits = self._net, self._feasible.bits
        rival, flips = victory
        flipped = {x for x, _ in shorten(net, rival, flips, self._deadline)}
        pinned = flipped.union(*(net.parents[x] for x in flipped))
        clause = [-bits[x].equals(point[x]) for x in pinned]
        for x in (x for x in flipped if rival[x] != point[x]):
            for constraint in self._feasible.touching[x]:
                unmet = [(y, vs) for y, vs in constraint.conditions if not vs >> rival[y] & 1]
                if pinned.isdisjoint(y for y, _ in unmet):
                    clause += bits[unmet[0][0]].among(unmet[0][1])
        return list(dict.fromkeys(clause))
