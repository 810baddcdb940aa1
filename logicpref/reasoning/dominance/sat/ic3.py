"""Proves cubes unreachable by IC3 (Bradley 2011), also called property-directed reachability.

A *cube* (`Region`) is the set of outcomes in which some variables each have one of some values. A
*lemma* of level k is a cube that cannot be reached within k steps. Frame k is what is left when the
lemmas of level k and above are taken away, so it holds every state that k steps can reach.

Each call of `advance` blocks the target in the last frame, by blocking its predecessors in earlier
frames and generalising each to a lemma. It then adds a frame, and propagates lemmas forward. Once
two frames are equal, they are an inductive invariant: no step ever enters their lemmas. Those
lemmas are the unreachable regions of the proof. The method is sound, and complete given time.
"""

import itertools
from collections.abc import Generator, Iterator, Mapping
from enum import Enum, auto
from heapq import heappop, heappush
from typing import NamedTuple

from logicpref.base import graph
from logicpref.base.masks import full, members
from logicpref.model.cpnet.moves import Moves
from logicpref.model.domain.conditions import meets
from logicpref.model.domain.space import Point
from logicpref.reasoning.dominance.sat.frames import Frames
from logicpref.reasoning.proofs.forms import Region
from logicpref.solvers.deadline import Deadline

# Each SAT call leaves a dead selector behind, which every later model carries. A new solver costs
# about as much as this many calls, plus one for each variable that it has to load again.
_SPENT_SELECTORS = 500


class Status(Enum):
    """What is known of a target that has not been proved unreachable."""

    OPEN = auto()
    REACHABLE = auto()


class Unreachable(NamedTuple):
    """Cubes that no step enters from outside them all. One of them contains the target."""

    regions: list[Region]


class _Obligation(NamedTuple):
    """A proof obligation: a cube to block at this level. The lowest and newest goes first."""

    level: int
    age: int
    region: Region


def _covers(outer: Region, inner: Region) -> bool:
    return all(x in inner and not inner[x] & ~values for x, values in outer.items())


class Ic3:
    """IC3 from one start. Lemmas hold for any target, so that may change between calls."""

    def __init__(
        self, part: Moves, start: Point, fixed: Mapping[int, int], deadline: Deadline
    ) -> None:
        self._part, self._fixed = part, fixed
        self._start = start
        self._deadline = deadline
        self._lemmas: list[list[Region]] = [[], []]
        self._restart()

    def _restart(self) -> None:
        """Start a new solver, without the selectors that single SAT calls have used up."""
        self._frames = Frames(self._part, self._fixed, self._deadline)
        self._spent = 0
        self._selectors = [self._frames.selector() for _ in self._lemmas]
        self._pinned: set[int] = set()
        for level, lemmas in enumerate(self._lemmas):
            for lemma in lemmas:
                self._exclude(lemma, level)

    def advance(self, target: Region) -> Generator[None, None, Unreachable | Status]:
        """Block the target in the last frame, add a frame and propagate, yielding often."""
        blocked = yield from self._block(target)
        if not blocked:
            return Status.REACHABLE
        self._lemmas.append([])
        self._selectors.append(self._frames.selector())
        for level in range(1, len(self._lemmas) - 1):
            yield from self._propagate(level)
            if not self._lemmas[level]:
                closed = [lemma for lemmas in self._lemmas[level:] for lemma in lemmas]
                return Unreachable(self._needed(closed, target))
        return Status.OPEN

    def pursue(self, target: Region) -> Iterator[Unreachable | None]:
        """Advance for one target, yielding often. Stop if the target is reachable."""
        while (result := (yield from self.advance(target))) is not Status.REACHABLE:
            yield result if isinstance(result, Unreachable) else None

    def _propagate(self, level: int) -> Iterator[None]:
        """Raise each lemma of this level that still holds one step later."""
        for lemma in list(self._lemmas[level]):
            if lemma in self._lemmas[level] and self._blocked_cube(lemma, level + 1, excluded=True):
                self._learn(lemma, level + 1)
            yield

    def _block(self, target: Region) -> Generator[None, None, bool]:
        """Exclude the target from the last frame. Return False if the start leads to it."""
        last = len(self._lemmas) - 1
        ages = itertools.count(0, -1)
        queue = [_Obligation(last, next(ages), target)]
        while queue:
            yield
            if self._spent > _SPENT_SELECTORS + len(self._frames.old):
                self._restart()
            level, _, region = queue[0]
            if any(_covers(lemma, region) for known in self._lemmas[level:] for lemma in known):
                heappop(queue)
            elif lemma := self._blocked_cube(region, level):
                heappop(queue)
                level = self._learn_as_high_as_it_holds(self._generalize(lemma, level), level)
                if level < last:
                    heappush(queue, _Obligation(level + 1, next(ages), region))
            else:
                earlier = self._frames.predecessor(region)
                if self._has_start(earlier):
                    return False
                heappush(queue, _Obligation(level - 1, next(ages), earlier))
        return True

    def _has_start(self, region: Region) -> bool:
        return meets(self._start, region.items())

    def _blocked_cube(self, region: Region, level: int, *, excluded: bool = False) -> Region | None:
        """Check relative induction: can a step from frame `level - 1` enter the cube from outside?

        If so, return None. If not, return the cube, widened by the unsatisfiable core. `excluded`
        says that this frame is already known to lie outside the cube.
        """
        frames = self._frames
        entering = frames.entering(region)
        assumptions = self._selectors[level - 1 :]
        if level == 1:
            self._pin_start()
        elif not excluded:
            from_outside = frames.selector()
            frames.sat.add([-from_outside, *frames.outside(region)])
            frames.retire(from_outside)
            self._spent += 1
            assumptions.append(from_outside)
        if frames.sat.solve(assumptions + list(entering)):
            return None
        ruled_out = [entering[literal] for literal in frames.sat.core() if literal in entering]
        # The wider region must leave out the start, as this one does.
        if all(value != self._start[x] for x, value in ruled_out):
            ruled_out.append(
                next(c for c in entering.values() if c.value == self._start[c.variable])
            )
        wider: Region = {}
        for x, value in ruled_out:
            wider[x] = wider.get(x, full(self._part.sizes[x])) & ~(1 << value)
        return wider

    def _pin_start(self) -> None:
        """Make frame 0 the start, on the variables that have been loaded since the last time."""
        frames = self._frames
        for x in frames.old.keys() - self._pinned:
            frames.sat.add([-self._selectors[0], frames.old[x].equals(self._start[x])])
            self._pinned.add(x)

    def _generalize(self, lemma: Region, level: int) -> Region:
        """Widen a lemma as far as it holds: drop whole variables, then add single values."""
        for x in list(lemma):
            if x in lemma:
                without = {y: values for y, values in lemma.items() if y != x}
                lemma = self._try(without, level) or lemma
        for x in list(lemma):
            everything = full(self._part.sizes[x])
            for value in members(everything & ~lemma.get(x, everything)):
                more = lemma.get(x, everything) | 1 << value
                if more not in (lemma.get(x), everything):
                    lemma = self._try(lemma | {x: more}, level) or lemma
        return lemma

    def _try(self, region: Region, level: int) -> Region | None:
        return None if self._has_start(region) else self._blocked_cube(region, level)

    def _learn_as_high_as_it_holds(self, lemma: Region, level: int) -> int:
        while level < len(self._lemmas) - 1 and (higher := self._blocked_cube(lemma, level + 1)):
            lemma = higher
            level += 1
        self._learn(lemma, level)
        return level

    def _learn(self, lemma: Region, level: int) -> None:
        for known in self._lemmas[1 : level + 1]:
            known[:] = [other for other in known if not _covers(lemma, other)]
        self._lemmas[level].append(lemma)
        self._exclude(lemma, level)

    def _exclude(self, lemma: Region, level: int) -> None:
        self._frames.sat.add([-self._selectors[level], *self._frames.outside(lemma)])

    def _needed(self, closed: list[Region], target: Region) -> list[Region]:
        """Return the lemma that contains the target, and all those that its induction uses."""
        frames = Frames(self._part, self._fixed, self._deadline)
        lemmas = {frames.selector(): lemma for lemma in sorted(closed, key=len)}
        frames.sat.add_all(
            [[-selector, *frames.outside(lemma)] for selector, lemma in lemmas.items()]
        )

        def support(selector: int) -> list[int]:
            if frames.sat.solve([selector, *frames.entering(lemmas[selector]), *lemmas]):
                raise AssertionError("a lemma of a closed frame can be entered")
            return [other for other in frames.sat.core() if other in lemmas]

        first = next(selector for selector, lemma in lemmas.items() if _covers(lemma, target))
        return [lemmas[selector] for selector in graph.reachable([first], support)]
