"""Weighted MaxSAT on PySAT's RC2, an exact core-guided solver, within a deadline."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from logicpref.base.errors import OutOfTimeError
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Clause, Sat
from logicpref.solvers.waiting import run_stoppable

WEIGHT_RESOLUTION = 10**9
"""Weights are integers. With the largest scaled to this, rounding is past any digit shown."""


def best_model(
    hard: Iterable[Clause], soft: Iterable[tuple[Clause, int]], variables: int, deadline: Deadline
) -> list[int]:
    """Return the true literal of each variable in a model that satisfies the most soft weight.

    The `hard` clauses must be satisfiable.
    """
    from pysat.formula import WCNF

    formula = WCNF()
    formula.extend(hard)
    for clause, weight in soft:
        if weight > 0:  # PySAT takes a weight of 0 to mean hard
            formula.append(clause, weight=weight)
    if not formula.soft:  # RC2 would never call its solver, and then fail to read a model
        sat = Sat(deadline, formula.hard)
        sat.solve()
        return sat.model(variables)[:variables]
    deadline.check()
    # Plain RC2 stalls on tables of three or more values; with these options it does not.
    solver = _stoppable_rc2()(formula, adapt=True, exhaust=True, minz=True)
    true = set(run_stoppable(solver.compute, solver.interrupt, deadline))
    return [variable if variable in true else -variable for variable in range(1, variables + 1)]


@cache
def _stoppable_rc2() -> Any:
    """Return a subclass of RC2 that can be stopped while it shrinks or exhausts a core."""
    from pysat.examples.rc2 import RC2Stratified

    class StoppableRc2(RC2Stratified):  # type: ignore[misc]
        def _call_oracle(self, assumptions: Sequence[int] = (), **_: object) -> bool | None:
            found: bool | None = super()._call_oracle(assumptions, expect_interrupt=True)
            if self.interrupted:
                raise OutOfTimeError
            return found

    return StoppableRc2
