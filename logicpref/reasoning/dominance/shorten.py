"""Removes detours from a flipping sequence.

A SAT solver may change a variable more often than it needs to. This local search takes a run of
consecutive changes of one variable, and replaces it by one change or by none, if every affected
step stays allowed. The result is always a valid sequence. It is short, but not always shortest.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from logicpref.model.cpnet.move import Change, Step
from logicpref.model.cpnet.moves import Moves
from logicpref.model.domain.space import Point
from logicpref.reasoning.proofs.forms import Steps
from logicpref.solvers.deadline import Deadline


def shorten(moves: Moves, start: Point, steps: Steps, deadline: Deadline) -> Steps:
    """Return the sequence with runs of changes merged, as far as the deadline allows."""
    history = _History(moves, start, steps)
    unsettled = set(filter(history.changes_twice, list(history.times)))
    while unsettled:
        # Children first: once a child's detour is gone, its parents' often can go too.
        for x in sorted(unsettled, key=moves.position.__getitem__, reverse=True):
            if deadline.passed:
                return history.steps()
            unsettled.discard(x)
            if history.merge_runs(x):
                unsettled.update(filter(history.changes_twice, moves.depends_on[x]))
    return history.steps()


class _Run(NamedTuple):
    """The `times` of some changes in a row, which take a variable from `source` to `target`."""

    variable: int
    times: list[int]
    source: int
    target: int


class _History:
    """For each variable, the `times` of its changes, and its values before, between and after."""

    def __init__(self, moves: Moves, start: Point, steps: Steps) -> None:
        self._moves = moves
        self._steps = list(steps)
        self.times: dict[int, list[int]] = defaultdict(list)
        self._values = [[value] for value in start]
        for time, step in enumerate(steps):
            for x, value in step:
                self.times[x].append(time)
                self._values[x].append(value)

    def steps(self) -> Steps:
        return [step for step in self._steps if step]

    def changes_twice(self, x: int) -> bool:
        return len(self.times[x]) > 1

    def merge_runs(self, x: int) -> bool:
        """Merge the runs of one variable's changes, and return whether any was merged.

        Runs need be no longer than the number of values, since such a run already contains a loop.
        """
        times = self.times[x]
        before = len(times)
        first = 0
        while first < len(times) - 1:
            last = min(first + self._moves.sizes[x], len(times)) - 1
            if any(self._merge(x, first, end) for end in range(last, first, -1)):
                first = max(0, first - 1)
            else:
                first += 1
        return len(times) < before

    def _merge(self, x: int, first: int, last: int) -> bool:
        """Replace changes `first..last` of x by none, or by one at either end, if that is legal."""
        times, values = self.times[x], self._values[x]
        run = _Run(x, times[first : last + 1], values[first], values[last + 1])
        is_loop = run.source == run.target
        for moment in [run.times[-1]] if is_loop else [run.times[-1], run.times[0]]:
            rewritten = self._rewritten(run, moment)
            if self._stays_legal(run, moment, rewritten):
                for time, step in rewritten.items():
                    self._steps[time] = step
                times[first : last + 1] = [] if is_loop else [moment]
                values[first + 1 : last + 2] = [] if is_loop else [run.target]
                return True
        return False

    def _rewritten(self, run: _Run, moment: int) -> dict[int, Step]:
        """Return the run's steps as they would be if its variable changed only at `moment`."""
        steps = {
            time: tuple([each for each in self._steps[time] if each.variable != run.variable])
            for time in run.times
        }
        if run.source != run.target:
            steps[moment] += (Change(run.variable, run.target),)
        return steps

    def _stays_legal(self, run: _Run, moment: int, rewritten: dict[int, Step]) -> bool:
        for time in self._affected(run):
            step = rewritten.get(time, self._steps[time])
            if step:
                context = _ValuesAt(self, time)
                context[run.variable] = run.source if time <= moment else run.target
                if not self._moves.allows(context, step):
                    return False
        return True

    def _affected(self, run: _Run) -> Iterator[int]:
        """Yield the times of the run's steps, and of those in between that may depend on it."""
        yield from run.times
        for other in self._moves.dependents[run.variable]:
            times = self.times[other]
            yield from times[bisect_right(times, run.times[0]) : bisect_left(times, run.times[-1])]

    def value_before(self, x: int, time: int) -> int:
        return self._values[x][bisect_left(self.times[x], time)]


class _ValuesAt(dict[int, int]):
    """The outcome just before some time. A step looks at few values, so each is found on demand."""

    def __init__(self, history: _History, time: int) -> None:
        self._history = history
        self._time = time

    def __missing__(self, x: int) -> int:
        value = self[x] = self._history.value_before(x, self._time)
        return value
