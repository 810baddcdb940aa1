"""Shares the time between sweeps, which can say yes, and IC3, which can say no."""

from collections.abc import Iterator
from time import perf_counter

from logicpref.model.net import Flip, Net
from logicpref.model.space import Point
from logicpref.reasoning.proofs import Evidence, Region
from logicpref.reasoning.sat.ic3 import Ic3
from logicpref.reasoning.sat.sweeps import Sweeps
from logicpref.reasoning.sat.trees import greedy_flips, is_tree
from logicpref.reasoning.shrink import Part, barrier, parts
from logicpref.solvers.deadline import Deadline, OutOfTimeError

_FIRST_HORIZON = 4


def search(
    net: Net, better: Point, worse: Point, held: dict[int, int], deadline: Deadline
) -> Evidence:
    """Flips for every independent part of the query, or a barrier in one of them."""
    moving = [x for x in net.order if better[x] != worse[x]]
    races = [_Race(part, better, worse, deadline) for part in parts(net, held, moving)]
    flips: list[Flip] = []
    # The parts take turns, so that a hard one cannot hide an easy no in another.
    while races := [race for race in races if not race.flips]:
        if all(race.exhausted for race in races):
            raise OutOfTimeError
        for race in races:
            race.step()
            flips += race.flips
            if race.regions:
                return barrier(net, held, race.regions)
    return flips


class _Race:
    """When sweeps fail, a few target values are to blame. IC3 tries to prove just those out."""

    def __init__(self, part: Part, better: Point, worse: Point, deadline: Deadline) -> None:
        self.flips: list[Flip] = []
        self.regions: list[Region] = []
        self._blamed: Region = {}
        self._reached: Region = {}
        self._sweeping = self._sweep(part, better, worse, deadline)
        self._proving = self._prove(part, better, deadline)
        self._can_sweep = True
        self._lead = 0.0

    @property
    def exhausted(self) -> bool:
        """The sweeps are as long as memory allows, and IC3 has nothing left to try."""
        return not self._can_sweep and self._blamed == self._reached

    def step(self) -> None:
        started = perf_counter()
        if self._blamed != self._reached and (self._lead > 0 or not self._can_sweep):
            next(self._proving, None)
            self._lead -= perf_counter() - started
        elif self._can_sweep:
            self._can_sweep = next(self._sweeping, False)
            self._lead += perf_counter() - started

    def _sweep(self, part: Part, better: Point, worse: Point, deadline: Deadline) -> Iterator[bool]:
        sweeps = Sweeps(part, deadline)
        for x, bits in sweeps.bits.items():
            sweeps.sat.add_all([*bits.exactly_one(), [bits.equals(better[x])]])
        horizon = _FIRST_HORIZON
        while sweeps.fits(horizon):
            sweeps.extend(horizon)
            goal = {sweeps.at(x, horizon).equals(worse[x]): x for x in part}
            while (found := sweeps.sat.attempt(list(goal))) is None:
                yield True
            if found:
                self.flips = sweeps.solution()[1]
                return
            self._blamed = {goal[at]: 1 << worse[goal[at]] for at in sweeps.sat.core()}
            if horizon == _FIRST_HORIZON and is_tree(part):
                self.flips = yield from greedy_flips(part, better, worse)
            horizon += max(2, horizon // 3)
            yield True

    def _prove(self, part: Part, better: Point, deadline: Deadline) -> Iterator[None]:
        ic3 = Ic3(part, better, deadline)
        while True:
            target = self._blamed
            result = yield from ic3.advance(target)
            if isinstance(result, list):
                self.regions = result
                return
            if not result:
                self._reached = target
            yield
