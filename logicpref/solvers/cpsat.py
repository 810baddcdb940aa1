"""Runs a CP-SAT model on OR-Tools."""

from collections.abc import Sequence
from math import inf
from types import ModuleType
from typing import Any, NamedTuple

from logicpref.solvers.deadline import Deadline
from logicpref.solvers.waiting import run_anytime


class Minimum(NamedTuple):
    """The values of the best solution found, if any, and a bound: inf if there is no solution."""

    values: list[int] | None
    bound: float


def library() -> ModuleType:
    """`cp_model`, whose first import takes most of a second."""
    from ortools.sat.python import cp_model

    return cp_model


def minimise(model: Any, watched: Sequence[Any], deadline: Deadline) -> Minimum:
    """At the deadline, returns what is known by then."""
    cp_model = library()
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1  # so that runs repeat exactly
    solver.parameters.linearization_level = 2
    solver.parameters.catch_sigint_signal = False
    # The models are small and many, and are solved twice as fast without these extras.
    solver.parameters.cut_level = 0
    solver.parameters.cp_model_presolve = False
    solver.parameters.use_sat_inprocessing = False
    solver.parameters.cp_model_probing_level = solver.parameters.symmetry_level = 0
    status = run_anytime(lambda: solver.solve(model), solver.stop_search, deadline)
    if status == cp_model.MODEL_INVALID:
        raise AssertionError(f"CP-SAT refused a model: {model.validate()}")
    if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return Minimum([solver.value(each) for each in watched], solver.best_objective_bound)
    return Minimum(None, inf if status == cp_model.INFEASIBLE else -inf)
