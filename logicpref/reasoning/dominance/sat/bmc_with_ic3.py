"""Shares the time between sweeps, which can say yes, and IC3, which can say no."""

from collections.abc import Iterator
from time import perf_counter

from logicpref.model.cpnet.moves import Moves
from logicpref.model.domain.space import Point
from logicpref.reasoning.dominance.sat.bmc import Bmc
from logicpref.reasoning.dominance.sat.ic3 import Ic3, Standing, Unreachable
from logicpref.reasoning.proofs.forms import Region, Steps
from logicpref.solvers.deadline import Deadline

_FIRST_HORIZON = 4  # two sweeps are `reason`, and four settle most of what that leaves
# Proving that a horizon is too short costs more than solving one that is a little too long.
_LEAST_GROWTH = 2
_GROWTH_SHARE = 1 / 3


class Race:
    """When sweeps fail, a few target values are to blame. IC3 tries to prove just those out."""

    def __init__(self, part: Moves, better: Point, worse: Point, deadline: Deadline) -> None:
        self.steps: Steps = []
        self.regions: list[Region] = []
        self._blamed: Region = {}
        self._reachable: Region = {}
        self._sweeping = self._sweep(part, better, worse, deadline)
        self._proving = self._prove(part, better, deadline)

    def run(self) -> Iterator[None]:
        """Until one of the two wins, or the sweeps outgrow memory and IC3 has nothing to try."""
        can_sweep, sweeps_lead = True, 0.0
        while not (self.steps or self.regions):
            started = perf_counter()
            if self._blamed != self._reachable and (sweeps_lead > 0 or not can_sweep):
                next(self._proving, None)
                sweeps_lead -= perf_counter() - started
            elif can_sweep:
                can_sweep = next(self._sweeping, False)
                sweeps_lead += perf_counter() - started
            else:
                return
            yield

    def _sweep(
        self, part: Moves, better: Point, worse: Point, deadline: Deadline
    ) -> Iterator[bool]:
        sweeps = Bmc(part, deadline)
        sweeps.sat.add_all([literal] for literal in sweeps.holding(better, 0))
        horizon = _FIRST_HORIZON
        while sweeps.fits(horizon):
            sweeps.extend(horizon)
            sweeps.aim(better, worse)
            goal = sweeps.holding(worse, horizon)
            while (found := sweeps.sat.attempt(goal)) is None:
                yield True
            if found:
                _, self.steps = sweeps.solution()
                return
            self._blamed = sweeps.blamed(worse)
            horizon += max(_LEAST_GROWTH, int(horizon * _GROWTH_SHARE))
            yield True

    def _prove(self, part: Moves, better: Point, deadline: Deadline) -> Iterator[None]:
        ic3 = Ic3(part, better, {}, deadline)
        while True:
            target = self._blamed
            result = yield from ic3.advance(target)
            if isinstance(result, Unreachable):
                self.regions = result.regions
                return
            if result is Standing.REACHABLE:
                self._reachable = target
            yield
