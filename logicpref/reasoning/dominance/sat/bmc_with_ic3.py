"""Shares the time between sweeps, which can say yes, and IC3, which can say no."""

from collections.abc import Iterator

from logicpref.model.cpnet.moves import Moves
from logicpref.model.domain.space import Point
from logicpref.reasoning.dominance.sat.bmc import Bmc
from logicpref.reasoning.dominance.sat.ic3 import Ic3, Standing, Unreachable
from logicpref.reasoning.proofs.forms import Region, Steps
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.portfolio import Portfolio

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
        self._portfolio = Portfolio()
        self._portfolio.add(self._sweep(part, better, worse, deadline))
        # IC3 has nothing to try before the first core, or while it knows the core to be reachable.
        self._portfolio.add(
            self._prove(part, better, deadline), only_if=lambda: self._blamed != self._reachable
        )

    def run(self) -> Iterator[None]:
        """Yield after each turn, until there is a proof or neither method has anything to try."""
        while self._portfolio and not (self.steps or self.regions):
            self._portfolio.take_one()
            yield

    def _sweep(
        self, part: Moves, better: Point, worse: Point, deadline: Deadline
    ) -> Iterator[None]:
        sweeps = Bmc(part, deadline)
        sweeps.sat.add_all([literal] for literal in sweeps.holding(better, 0))
        horizon = _FIRST_HORIZON
        while sweeps.fits(horizon):
            sweeps.extend(horizon)
            sweeps.aim(better, worse)
            goal = sweeps.holding(worse, horizon)
            while (found := sweeps.sat.attempt(goal)) is None:
                yield
            if found:
                _, self.steps = sweeps.solution()
                return
            self._blamed = sweeps.blamed(worse)
            horizon += max(_LEAST_GROWTH, int(horizon * _GROWTH_SHARE))
            yield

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
