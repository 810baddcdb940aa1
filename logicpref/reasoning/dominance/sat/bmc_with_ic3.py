"""Interleaves bounded model checking, which proves entailment, with IC3, which refutes it.

Bounded model checking tries ever longer horizons. If it finds no flipping sequence at some, its
unsatisfiable core names some of the target's values. IC3 then looks for an invariant which shows
that they cannot be reached together. That is far easier than to refute the whole target, because
IC3 loads only the variables that it meets. If the core proves reachable after all, IC3 waits for
the next one. Both methods are sound.
"""

from collections.abc import Iterator

from logicpref.model.cpnet.moves import Moves
from logicpref.model.domain.space import Point
from logicpref.reasoning.dominance.sat.bmc import Bmc
from logicpref.reasoning.dominance.sat.bmc_query import BmcQuery
from logicpref.reasoning.dominance.sat.ic3 import Ic3, Status, Unreachable
from logicpref.reasoning.proofs.forms import Region, Steps
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.portfolio import Portfolio

_FIRST_HORIZON = 4  # with the two sweeps that need no clauses, this decides most small queries
# Among so many variables, most cores at shorter horizons can be reached after all, and IC3 takes
# longer to find that out than the next horizon does.
_MANY_VARIABLES, _HORIZON_FOR_IC3 = 30, 8
# Proving that a horizon is too short costs more than solving one that is a little too long.
_GROWTH_SHARE = 1 / 3


class BmcWithIc3:
    """One search. When `run` ends, `steps` or `regions` holds the proof, if one was found."""

    def __init__(self, part: Moves, better: Point, worse: Point, deadline: Deadline) -> None:
        self.steps: Steps = []
        self.regions: list[Region] = []
        self._core: Region = {}
        self._reachable: Region = {}
        self._portfolio = Portfolio()
        self._portfolio.add(self._run_bmc(part, better, worse, deadline))
        # IC3 has nothing to try before the first core, or while it knows the core to be reachable.
        self._portfolio.add(
            self._run_ic3(part, better, deadline), only_if=lambda: self._core != self._reachable
        )

    def run(self) -> Iterator[None]:
        """Yield after each turn, until there is a proof or neither method has anything to try."""
        while self._portfolio and not (self.steps or self.regions):
            self._portfolio.take_one()
            yield

    def _run_bmc(
        self, part: Moves, better: Point, worse: Point, deadline: Deadline
    ) -> Iterator[None]:
        bmc = Bmc(part, deadline, parents_first=True)
        query = BmcQuery(bmc, part, better, worse)
        bmc.sat.add_all(zip(query.start()))
        horizon = _FIRST_HORIZON
        while bmc.fits(horizon):
            bmc.extend(horizon)
            query.aim()
            goal = query.goal()
            while (found := bmc.sat.attempt(goal)) is None:
                yield
            if found:
                self.steps = query.steps()
                return
            longer = horizon + 2 * max(1, int(horizon * _GROWTH_SHARE / 2))
            is_too_early = len(part.flips) >= _MANY_VARIABLES and horizon < _HORIZON_FOR_IC3
            if not (is_too_early and bmc.fits(longer)):
                self._core = query.core_cube()
            horizon = longer
            yield

    def _run_ic3(self, part: Moves, better: Point, deadline: Deadline) -> Iterator[None]:
        ic3 = Ic3(part, better, {}, deadline)
        while True:
            target = self._core
            result = yield from ic3.advance(target)
            if isinstance(result, Unreachable):
                self.regions = result.regions
                return
            if result is Status.REACHABLE:
                self._reachable = target
            yield
