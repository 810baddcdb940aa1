"""Proves regions unreachable by IC3 (Bradley 2011), also called property-directed reachability.

Frame k holds every state that k steps can reach; it is what is left when the lemmas (regions) of
level k and above are taken away. Once two frames are equal, their lemmas are never entered at all.
"""

from collections.abc import Generator
from heapq import heappop, heappush
from itertools import count

from logicpref.model import graph
from logicpref.model.bits import full, members
from logicpref.model.space import Point
from logicpref.reasoning.proofs import Region
from logicpref.reasoning.sat.frames import Frames
from logicpref.reasoning.shrink import Part
from logicpref.solvers.deadline import Deadline

_SPENT_SWITCHES = 500


def contains(region: Region, point: Point) -> bool:
    return all(values >> point[x] & 1 for x, values in region.items())


def _covers(outer: Region, inner: Region) -> bool:
    return all(x in inner and not inner[x] & ~values for x, values in outer.items())


class Ic3:
    """Lemmas hold whatever the target is, so the target may change between calls to `advance`."""

    def __init__(self, part: Part, start: Point, deadline: Deadline) -> None:
        self._part = part
        self._start = start
        self._deadline = deadline
        self._lemmas: list[list[Region]] = [[], []]
        self._restart()

    def _restart(self) -> None:
        """Start a new solver, without the switches that single questions have used up."""
        self._frames = Frames(self._part, self._deadline)
        self._spent = 0
        self._switches = [self._frames.switch() for _ in self._lemmas]
        self._started: set[int] = set()
        for level, lemmas in enumerate(self._lemmas):
            for lemma in lemmas:
                self._exclude(lemma, level)

    def advance(self, target: Region) -> Generator[None, None, list[Region] | bool]:
        """Clear the last frame of the target and add a frame, yielding often.

        Returns lemmas that prove the target unreachable, or else whether it still may be.
        """
        if not (yield from self._block(target)):
            return False
        self._lemmas.append([])
        self._switches.append(self._frames.switch())
        for level in range(1, len(self._lemmas) - 1):
            for lemma in list(self._lemmas[level]):
                if lemma in self._lemmas[level] and self._shut(lemma, level + 1, own=False):
                    self._learn(lemma, level + 1)
                yield
            if not self._lemmas[level]:
                closed = [lemma for lemmas in self._lemmas[level:] for lemma in lemmas]
                return self._needed(closed, target)
        return True

    def _block(self, target: Region) -> Generator[None, None, bool]:
        last = len(self._lemmas) - 1
        age = count(0, -1)
        queue = [(last, next(age), target)]
        while queue:
            yield
            if self._spent > _SPENT_SWITCHES + len(self._frames.old):
                self._restart()
            level, _, region = queue[0]
            if any(_covers(lemma, region) for known in self._lemmas[level:] for lemma in known):
                heappop(queue)
            elif lemma := self._shut(region, level):
                heappop(queue)
                lemma = self._widen(lemma, level)
                while level < last and (higher := self._shut(lemma, level + 1)):
                    lemma, level = higher, level + 1
                self._learn(lemma, level)
                if level < last:
                    heappush(queue, (level + 1, next(age), region))
            elif contains(earlier := self._frames.predecessor(region), self._start):
                return False
            else:
                heappush(queue, (level - 1, next(age), earlier))
        return True

    def _shut(self, region: Region, level: int, *, own: bool = True) -> Region | None:
        """If no step from frame `level - 1` enters the region from outside: a wider such region.

        `own` is False for a region that this frame excludes already.
        """
        frames = self._frames
        entering = frames.entering(region)
        assumptions = self._switches[level - 1 :]
        if level == 1:
            self._pin_start()
        elif own:
            assumptions.append(frames.switch())
            frames.sat.add([-assumptions[-1], *frames.outside(region)])
        entered = frames.sat.solve(assumptions + list(entering))
        core = [] if entered else [entering[at] for at in frames.sat.core() if at in entering]
        if own and level > 1:
            self._spent += 1
            frames.retire(assumptions[-1])
        if entered:
            return None
        if all(value != self._start[x] for x, value in core):
            core.append(next((x, v) for x, v in entering.values() if v == self._start[x]))
        wider: Region = {}
        for x, value in core:
            wider[x] = wider.get(x, full(self._part[x].size)) & ~(1 << value)
        return wider

    def _pin_start(self) -> None:
        """Make frame 0 the start, on the variables that have been loaded since the last time."""
        frames = self._frames
        for x in frames.old.keys() - self._started:
            frames.sat.add([-self._switches[0], frames.old[x].equals(self._start[x])])
            self._started.add(x)

    def _widen(self, lemma: Region, level: int) -> Region:
        """Drop what the lemma does not need: first whole variables, then single values."""
        for x in list(lemma):
            if x in lemma:
                lemma = self._try({y: vs for y, vs in lemma.items() if y != x}, level) or lemma
        for x in list(lemma):
            everything = full(self._part[x].size)
            for value in members(everything & ~lemma.get(x, everything)):
                values = lemma.get(x, everything)
                if values != values | 1 << value != everything:
                    lemma = self._try(lemma | {x: values | 1 << value}, level) or lemma
        return lemma

    def _try(self, region: Region, level: int) -> Region | None:
        return None if contains(region, self._start) else self._shut(region, level)

    def _learn(self, lemma: Region, level: int) -> None:
        for known in self._lemmas[1 : level + 1]:
            known[:] = [other for other in known if not _covers(lemma, other)]
        self._lemmas[level].append(lemma)
        self._exclude(lemma, level)

    def _exclude(self, lemma: Region, level: int) -> None:
        self._frames.sat.add([-self._switches[level], *self._frames.outside(lemma)])

    def _needed(self, closed: list[Region], target: Region) -> list[Region]:
        """The lemma that holds the target, and those that keep it shut, and so on."""
        frames = Frames(self._part, self._deadline)
        lemmas = {frames.switch(): lemma for lemma in sorted(closed, key=len)}
        frames.sat.add_all([[-switch, *frames.outside(lemma)] for switch, lemma in lemmas.items()])

        def support(switch: int) -> list[int]:
            if frames.sat.solve([switch, *frames.entering(lemmas[switch]), *lemmas]):
                raise AssertionError("a lemma of a closed frame can be entered")
            return [other for other in frames.sat.core() if other in lemmas]

        first = next(switch for switch, lemma in lemmas.items() if _covers(lemma, target))
        return [lemmas[switch] for switch in graph.reachable([first], support)]
