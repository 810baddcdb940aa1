"""Weighted MaxSAT on PySAT's RC2."""

from collections.abc import Iterable

from logicpref.solvers.deadline import Deadline, run_stoppable
from logicpref.solvers.sat import Clause, Sat


def best_model(
    hard: Iterable[Clause], soft: Iterable[tuple[Clause, int]], variables: int, deadline: Deadline
) -> list[int]:
    """The true literal of each variable, to meet the most soft weight. `hard` must have a model."""
    from pysat.examples.rc2 import RC2Stratified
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
    solver = RC2Stratified(formula, adapt=True, exhaust=True, minz=True)
    found = run_stoppable(lambda: solver.compute(expect_interrupt=True), solver.interrupt, deadline)
    true = set(found)
    return [variable if variable in true else -variable for variable in range(1, variables + 1)]
