"""Finds flipping sequences for one pair after another, by adapting those found before.

The steps that `diff` must match differ mostly in their numbers, so one detour serves many of them.
As in plan reuse, an earlier sequence is run from the new start, with each variable's last change
aimed at the new goal. Every step is checked, and if none of the sequences works, a search decides.
"""

from logicpref.model.cpnet.move import Change, after
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.space import Point
from logicpref.reasoning.dominance.engines import steps_if_entailed
from logicpref.reasoning.dominance.shorten import shorten
from logicpref.reasoning.proofs.forms import Steps
from logicpref.solvers.deadline import Deadline

_KEPT = 32  # most that fail do so at once, so trying them all costs less than one search


class Sequences:
    """The sequences of a net that were of use most recently."""

    def __init__(self, net: Net, deadline: Deadline) -> None:
        self._net, self._deadline = net, deadline
        self._known: list[Steps] = []

    def between(self, better: Point, worse: Point) -> Steps | None:
        """Return a short sequence between two outcomes' representatives, or None if there is none.

        May raise `GaveUpError`.
        """
        net, known = self._net, self._known
        start, goal = map(net.classes.point, (better, worse))
        for at, earlier in enumerate(known if start != goal else ()):
            if steps := self._adapted(earlier, start, goal):
                known.insert(0, known.pop(at))
                return steps
        if (found := steps_if_entailed(net, better, worse, self._deadline)) is None:
            return None
        known.insert(0, shorten(net.moves, start, found, self._deadline))
        del known[_KEPT:]
        return known[0]

    def _adapted(self, earlier: Steps, start: Point, goal: Point) -> Steps | None:
        last = {x: at for at, step in enumerate(earlier) for x, _ in step}
        if any(x not in last for x, value in enumerate(start) if value != goal[x]):
            return None
        point, steps = start, []
        for at, old in enumerate(earlier):
            aimed = (Change(x, goal[x] if last[x] == at else value) for x, value in old)
            if step := tuple(each for each in aimed if each.value != point[each.variable]):
                if not self._net.moves.allows(point, step):
                    return None
                point = after(point, step)
                steps.append(step)
        return steps
