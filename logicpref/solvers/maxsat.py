"""Weighted MaxSAT on PySAT's RC2."""

from collections.abc import Iterable

from logicpref.solvers.deadline import Deadline, run_stoppable
from logicpref.solvers.sat import Clause


def best_model(
    hard: Iterable[Clause], soft: Iterable[tuple[Clause, int]], deadline: Deadline
) -> list[int]:
    """Literals that meet the hard clauses, which must be satisfiable, and the most soft weight."""
    from pysat.examples.rc2 import RC2Stratified
    from pysat.formula import WCNF

    formula = WCNF()
    formula.extend(hard)
    for clause, weight in soft:
        if weight > 0:  # PySAT takes a weight of 0 to mean hard
            formula.append(clause, weight=weight)
    deadline.check()
    # Plain RC2 stalls on tables of three or more values; with these options it does not.
    solver = RC2Stratified(formula, adapt=True, exhaust=True, minz=True)
    model: list[int] = run_stoppable(
        lambda: solver.compute(expect_interrupt=True), solver.interrupt, deadline
    )
    return model
