"""Runs CP-SAT, the constraint solver of OR-Tools, within a deadline.

`minimise` solves a model that the caller has built, and returns a bound even when time runs out.
`CpSat` offers the interface of a SAT solver, with linear sums besides clauses. The solver always
runs on one thread, so that results can be repeated.
"""

from collections.abc import Iterable, Sequence
from math import gcd, inf
from types import ModuleType
from typing import Any, NamedTuple

from logicpref.base.errors import LimitError, TooLargeError
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Clause
from logicpref.solvers.waiting import run_anytime, run_stoppable


class Minimum(NamedTuple):
    """The `values` of the best solution found, if any, and a lower `bound` on the objective.

    The bound is infinite if there is no solution.
    """

    values: list[int] | None
    bound: float


def library() -> ModuleType:
    """Import and return `cp_model`. That is put off until needed, as it takes most of a second."""
    from ortools.sat.python import cp_model

    return cp_model


def minimise(model: Any, watched: Sequence[Any], deadline: Deadline) -> Minimum:
    """Minimise the model's objective. At the deadline, return what is known by then."""
    cp_model, solver = library(), _solver()
    status = run_anytime(lambda: solver.solve(model), solver.stop_search, deadline)
    if status == cp_model.MODEL_INVALID:
        raise _refusal_of(model)
    if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return Minimum([solver.value(each) for each in watched], solver.best_objective_bound)
    return Minimum(None, inf if status == cp_model.INFEASIBLE else -inf)


def best_model(
    hard: Iterable[Clause], soft: Sequence[tuple[Clause, int]], variables: int, deadline: Deadline
) -> list[int]:
    """Solve weighted MaxSAT, as `maxsat.best_model` does.

    Presolve recognises "at most one" constraints among the clauses, which lets CP-SAT count.
    """
    problem = CpSat(deadline)
    problem.literal(variables)
    problem.add_all(hard)
    unit = gcd(*(weight for _, weight in soft)) or 1
    met = [problem.model.new_bool_var("") for _ in soft]
    for selector, (clause, _) in zip(met, soft):
        problem.model.add_bool_or([~selector, *map(problem.literal, clause)])
    problem.solve(
        least=-sum(weight // unit * each for each, (_, weight) in zip(met, soft)), presolve=True
    )
    return problem.true_literals(variables)


def _refusal_of(model: Any) -> Exception:
    """Return the error for an invalid model. Unless its numbers are too large, it is a bug."""
    reason = model.validate()
    if "overflow" not in reason:
        return AssertionError(f"CP-SAT refused a model: {reason}")
    return LimitError(
        "this search needs sums that are too large for the 64-bit integers of CP-SAT. Use fewer "
        "comparisons, smaller weights or another search."
    )


def _solver() -> Any:
    solver = library().CpSolver()
    solver.parameters.num_workers = 1  # so that runs repeat exactly
    solver.parameters.linearization_level = 2
    solver.parameters.catch_sigint_signal = False
    # The models are small and many, and are solved twice as fast without these extras.
    solver.parameters.cut_level = 0
    solver.parameters.cp_model_presolve = False
    solver.parameters.use_sat_inprocessing = False
    solver.parameters.cp_model_probing_level = solver.parameters.symmetry_level = 0
    return solver


class CpSat:
    """A `model` that is solved many times, with Booleans numbered as in a SAT solver."""

    def __init__(self, deadline: Deadline) -> None:
        self.model = library().CpModel()
        self._deadline = deadline
        self._booleans: list[Any] = []
        self._solution: list[int] = []

    def literal(self, number: int) -> Any:
        """Return CP-SAT's literal for a SAT literal, creating variables as needed."""
        while len(self._booleans) < abs(number):
            self._booleans.append(self.model.new_bool_var(""))
        return self._booleans[number - 1] if number > 0 else ~self._booleans[-number - 1]

    def add_all(self, clauses: Iterable[Clause]) -> None:
        """Add clauses."""
        for clause in clauses:
            self._deadline.check()
            self.model.add_bool_or(list(map(self.literal, clause)))

    def add_as_sums(self, clauses: Iterable[Clause]) -> None:
        """Add clauses as inequalities, so that the linear relaxation bounds sums with them."""
        for clause in clauses:
            self._deadline.check()
            self.model.add(self.sum_of((literal, 1) for literal in clause) >= 1)

    def sum_of(self, terms: Iterable[tuple[int, int]]) -> Any:
        """Return the sum of the amounts whose literals are true, from (literal, amount) pairs."""
        literals, amounts = [], []
        for number, amount in terms:
            literals.append(self.literal(number))
            amounts.append(amount)
        return library().LinearExpr.weighted_sum(literals, amounts)

    def add_within(self, selector: int, expression: Any, ranges: Sequence[tuple[int, int]]) -> None:
        """Keep the expression in one of these ranges while the selector literal is true."""
        domain = library().Domain.from_intervals(list(map(list, ranges)))
        within = self.model.add_linear_expression_in_domain(expression, domain)
        within.only_enforce_if(self.literal(selector))

    def solve(
        self,
        assumptions: Sequence[int] = (),
        *,
        first: Sequence[int] = (),
        least: Any = None,
        presolve: bool = False,
    ) -> bool:
        """Return whether there is a solution under the assumptions.

        With `first`, each of its literals in turn is made true if it can be, which gives the
        lexicographically best solution. With `least`, that expression is minimised.
        """
        cp_model, solver = library(), _solver()
        if presolve:
            solver.parameters.cp_model_presolve = True
            solver.parameters.cut_level = 1
        assumed, wanted = (list(map(self.literal, each)) for each in (assumptions, first))
        model = self.model.clone()
        model.add_bool_and(assumed)
        if least is not None:
            model.minimize(least)
        if wanted:
            model.add_decision_strategy(wanted, cp_model.CHOOSE_FIRST, cp_model.SELECT_MAX_VALUE)
            solver.parameters.search_branching = cp_model.FIXED_SEARCH
            # Level 2 also linearises the clauses, which takes 3 to 10 times as long.
            solver.parameters.linearization_level = 1
        status = run_stoppable(lambda: solver.solve(model), solver.stop_search, self._deadline)
        if status == cp_model.MODEL_INVALID:
            raise _refusal_of(model)
        if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            raise TooLargeError
        if status == cp_model.OPTIMAL:
            self._solution = list(solver.response_proto.solution)
        return bool(status == cp_model.OPTIMAL)

    def true_literals(self, variables: int) -> list[int]:
        """Return the last solution, with the true literal of variable v at index v - 1."""
        values = (self._solution[boolean.index] for boolean in self._booleans[:variables])
        return [number if value else -number for number, value in enumerate(values, 1)]
