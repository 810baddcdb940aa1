"""Removes detours from a flipping sequence. The result is short, though not always shortest."""

from bisect import bisect_left, bisect_right
from collections import defaultdict

from logicpref.model.net import Flip, Net
from logicpref.model.space import Point
from logicpref.solvers.deadline import Deadline


def shorten(net: Net, start: Point, flips: list[Flip], deadline: Deadline) -> list[Flip]:
    """Merge runs of one variable's flips, wherever its children's flips stay allowed."""
    history = _History(net, start, flips)
    unsettled = {x for x, times in history.times.items() if len(times) > 1}
    while unsettled and not deadline.passed:
        # Children first: once a child's detour is gone, its parents' often can go too.
        for x in sorted(unsettled, key=net.position.__getitem__, reverse=True):
            unsettled.discard(x)
            if not deadline.passed and history.merge_runs(x):
                unsettled.update(p for p in net.parents[x] if len(history.times[p]) > 1)
    return history.flips()


class _History:
    """Per variable, when it flips, and its values before, between and after those flips."""

    def __init__(self, net: Net, start: Point, flips: list[Flip]) -> None:
        self._net = net
        self.times: dict[int, list[int]] = defaultdict(list)
        self._values = [[value] for value in start]
        for time, (x, value) in enumerate(flips):
            self.times[x].append(time)
            self._values[x].append(value)

    def flips(self) -> list[Flip]:
        timed = sorted(
            (time, x, value)
            for x, times in self.times.items()
            for time, value in zip(times, self._values[x][1:])
        )
        return [(x, value) for _, x, value in timed]

    def merge_runs(self, x: int) -> bool:
        times = self.times[x]
        before = len(times)
        first = 0
        while first < len(times) - 1:
            ends = range(min(first + self._net.space.sizes[x], len(times)) - 1, first, -1)
            merged = any(self._merge(x, first, last) for last in ends)
            first = max(0, first - 1) if merged else first + 1
        return len(times) < before

    def _merge(self, x: int, first: int, last: int) -> bool:
        """Replace flips `first..last` of x by none, or by one at either end, if all stays legal."""
        times, values = self.times[x], self._values[x]
        begin, end = times[first], times[last]
        source, target = values[first], values[last + 1]
        for moment, meanwhile in [(end, source), (begin, target)][: 1 + (source != target)]:
            if source != target and not self._allowed(x, moment, source, target, {}):
                continue
            if self._children_allow(x, meanwhile, begin, end):
                times[first : last + 1] = [moment] * (source != target)
                values[first + 1 : last + 2] = [target] * (source != target)
                return True
        return False

    def _children_allow(self, x: int, value: int, begin: int, end: int) -> bool:
        for child in self._net.children[x]:
            times, values = self.times[child], self._values[child]
            for at in range(bisect_right(times, begin), bisect_left(times, end)):
                if not self._allowed(child, times[at], values[at], values[at + 1], {x: value}):
                    return False
        return True

    def _allowed(self, x: int, time: int, source: int, target: int, forced: dict[int, int]) -> bool:
        table = self._net.tables[x]
        context = {p: self._values[p][bisect_left(self.times[p], time)] for p in table.parents}
        return bool(table.order(context | forced)[source] >> target & 1)
