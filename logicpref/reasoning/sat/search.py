"""Shares the time between sweeps, which can say yes, and IC3, which can say no."""

from collections.abc import Iterator
from time import perf_counter

from logicpref.errors import TooLargeError
from logicpref.model.conditions import exactly
from logicpref.model.moves import Moves
from logicpref.model.space import Point
from logicpref.reasoning.fixing import proof_by_regions
from logicpref.reasoning.proofs import CodedProof, Region, Steps
from logicpref.reasoning.sat.ic3 import Ic3, Standing, Unreachable
from logicpref.reasoning.sat.sweeps import Sweeps
from logicpref.reasoning.sat.trees import greedy_flips, is_tree
from logicpref.solvers.deadline import Deadline

_FIRST_HORIZON = 4  # two sweeps are `reason`, and four settle most of what that leaves
# Proving that a horizon is too short costs more than solving one that is a little too long.
_LEAST_GROWTH = 2
_GROWTH_SHARE = 1 / 3


def search(
    moves: Moves, better: Point, worse: Point, fixed: dict[int, int], deadline: Deadline
) -> CodedProof:
    """Steps for every independent part of the query, or unreachable regions in one of them."""
    deadline.check()
    differing = [x for x in moves.flips if better[x] != worse[x]]
    races = [_Race(part, better, worse, deadline) for part in moves.around(differing, fixed)]
    steps: Steps = []
    # The parts take turns, so that a hard one cannot hide an easy no in another.
    while races:
        if all(race.exhausted for race in races):
            raise TooLargeError
        for race in races:
            race.run_a_little()
            steps += race.steps
            if race.regions:
                return proof_by_regions(moves, fixed, race.regions)
        races = [race for race in races if not race.steps]
    return steps


class _Race:
    """When sweeps fail, a few target values are to blame. IC3 tries to prove just those out."""

    def __init__(self, part: Moves, better: Point, worse: Point, deadline: Deadline) -> None:
        self.steps: Steps = []
        self.regions: list[Region] = []
        self._blamed: Region = {}
        self._reachable: Region = {}
        self._sweeping = self._sweep(part, better, worse, deadline)
        self._proving = self._prove(part, better, deadline)
        self._can_sweep = True
        self._sweeps_lead = 0.0
        """How many seconds more the sweeps have had than IC3."""

    @property
    def _can_prove(self) -> bool:
        return self._blamed != self._reachable

    @property
    def exhausted(self) -> bool:
        """The sweeps are as long as memory allows, and IC3 has nothing left to try."""
        return not (self._can_sweep or self._can_prove)

    def run_a_little(self) -> None:
        started = perf_counter()
        if self._can_prove and (self._sweeps_lead > 0 or not self._can_sweep):
            next(self._proving, None)
            self._sweeps_lead -= perf_counter() - started
        elif self._can_sweep:
            self._can_sweep = next(self._sweeping, False)
            self._sweeps_lead += perf_counter() - started

    def _sweep(
        self, part: Moves, better: Point, worse: Point, deadline: Deadline
    ) -> Iterator[bool]:
        sweeps = Sweeps(part, deadline)
        sweeps.sat.add_all([bits.equals(better[x])] for x, bits in sweeps.bits.items())
        horizon = _FIRST_HORIZON
        while sweeps.fits(horizon):
            sweeps.extend(horizon)
            goal = {sweeps.at(x, horizon).equals(worse[x]): x for x in part.flips}
            while (found := sweeps.sat.attempt(list(goal))) is None:
                yield True
            if found:
                _, self.steps = sweeps.solution()
                return
            to_blame = [goal[literal] for literal in sweeps.sat.core()]
            self._blamed = dict(exactly(worse, to_blame))
            if horizon == _FIRST_HORIZON and is_tree(part):
                self.steps = yield from greedy_flips(part, better, worse, deadline)
            horizon += max(_LEAST_GROWTH, int(horizon * _GROWTH_SHARE))
            yield True

    def _prove(self, part: Moves, better: Point, deadline: Deadline) -> Iterator[None]:
        ic3 = Ic3(part, better, deadline)
        while True:
            target = self._blamed
            result = yield from ic3.advance(target)
            if isinstance(result, Unreachable):
                self.regions = result.regions
                return
            if result is Standing.REACHABLE:
                self._reachable = target
            yield
