"""The `OutcomeSearch` for constraints that test totals or count many parts. It runs on CP-SAT.

Each total is one linear sum over the outcome's literals, counted in whole units, so it is exact. A
test of a total is a half-reified linear constraint on that sum.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from logicpref.base import graph
from logicpref.base.masks import members
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.search import OutcomeSearch, Soft
from logicpref.model.constraints.atoms import TotalTest
from logicpref.model.constraints.protocol import Constraint
from logicpref.model.domain.conditions import Conditions, left_to_meet
from logicpref.model.domain.space import Point
from logicpref.solvers.bits import met_if
from logicpref.solvers.cpsat import CpSat
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Clause

# CP-SAT refuses a model if the ranges of all its variables sum to more than 2^63. Totals may take
# an eighth of that, which leaves the rest for what callers add, such as the terms of a likelihood.
_ROOM_FOR_TOTALS = 2**60


class SumSearch(OutcomeSearch):
    """`solver` is the CP-SAT model, and `sum_of(total)` a total's linear expression in it."""

    def __init__(self, feasible: Feasibility, deadline: Deadline) -> None:
        super().__init__(feasible)
        self.solver = CpSat(deadline)
        self.solver.literal(feasible.width)
        for bits in feasible.bits:
            self.solver.model.add_exactly_one(
                [self.solver.literal(bits.equals(value)) for value in range(bits.size)]
            )
        self._room = _ROOM_FOR_TOTALS
        self.sum_of = cache(self._sum_of)
        self._is_met = cache(self._reify_exactly)

    def add_all(self, clauses: Iterable[Clause]) -> None:
        self.solver.add_all(clauses)

    def solve(self, assumptions: Sequence[int] = ()) -> bool:
        return self.solver.solve(assumptions)

    def solve_toward(self, literals: list[int]) -> bool:
        return self.solver.solve(first=literals)

    def witness(self) -> list[int]:
        return self.solver.true_literals(self.feasible.width)

    def most_of(self, soft: Soft, assumptions: Sequence[int] = ()) -> list[int]:
        # In units of their common divisor, a bound need only come within one to end the search.
        unit = math.gcd(*(weight for _, weight in soft)) or 1
        met = self.solver.sum_of((self._implying(clause), own // unit) for clause, own in soft)
        self.solver.solve(assumptions, least=-met)
        return self.witness()

    def extreme(self, total: int, *, is_least: bool) -> Point | None:
        """Return an outcome that has the least of a total, or the most, if any is feasible."""
        if not self.solver.solve(least=self.sum_of(total) * (1 if is_least else -1)):
            return None
        return self.feasible.read(self.witness())

    def minimal_core(self, assumptions: list[int]) -> list[int]:
        """Try to drop half of the assumptions at a time, then a quarter, and so on down to one."""
        core, size = assumptions, len(assumptions)
        while size > 1:
            size = (size + 1) // 2
            for dropped in [core[at : at + size] for at in range(0, len(core), size)]:
                rest = [literal for literal in core if literal not in dropped]
                core = core if self.solve(rest) else rest
        return core

    def add_constraints(self, constraints: Iterable[Constraint]) -> None:
        """Values that exclude each other in pairs become one sum, of which at most one is true.

        Pair by pair, the linear relaxation could take half of each, and so overrate a total.
        """
        clauses = self.encode(constraints)
        self.solver.add_as_sums(clause for clause in clauses if len(set(clause)) != 2)
        pairs = (
            tuple(-each for each in set(clause)) for clause in clauses if len(set(clause)) == 2
        )
        for clique in graph.clique_cover(pairs):
            self.solver.model.add_at_most_one(list(map(self.solver.literal, clique)))

    def at_least(self, number: int, literals: Sequence[int]) -> list[Clause]:
        """It is one inequality, which also tightens the bounds on totals."""
        selector = self.numbering.selector()
        terms = [(selector, -number), *((literal, 1) for literal in literals)]
        self.solver.model.add(self.solver.sum_of(terms) >= 0)
        return [[selector]]

    def reify_total(self, test: TotalTest, changes: Mapping[int, int]) -> int:
        """The changed sum is the total, less the parts that the changes touch, plus their rest."""
        terms = []
        for conditions, units in self.feasible.totals[test.total].parts_on(changes):
            terms += self._terms(conditions, -units)
            if (rest := left_to_meet(conditions, changes)) is not None:
                terms += self._terms(rest, units)
        selector = self.numbering.selector()
        changed_sum = self.sum_of(test.total) + self.solver.sum_of(terms)
        self.solver.add_within(selector, changed_sum, test.spans(self.feasible.totals))
        return selector

    def _sum_of(self, total: int) -> Any:
        """Return the total, in its units, as a CP-SAT expression.

        That is normally an integer variable, so that all the tests of a total share one sum. Once
        there is no room for another variable's range, it is the sum over the literals itself. That
        always fits in 64 bits: a total has at most 10^15 units, and `_terms` repeats an amount for
        at most the 1,000 values of one variable.
        """
        parts = self.feasible.totals[total].parts_in_units
        lowest_sum = sum(min(0, units) for _, units in parts)
        highest_sum = sum(max(0, units) for _, units in parts)
        terms = [term for conditions, units in parts for term in self._terms(conditions, units)]
        if highest_sum - lowest_sum > self._room:
            return self.solver.sum_of(terms)
        self._room -= highest_sum - lowest_sum
        variable = self.solver.model.new_int_var(lowest_sum, highest_sum, "")
        self.solver.model.add(variable == self.solver.sum_of(terms))
        return variable

    def _terms(self, conditions: Conditions, units: int) -> list[tuple[int, int]]:
        """Return literals, each with the amount, of which one is true if the conditions hold."""
        if len(conditions) != 1:
            return [(self._is_met(conditions), units)]
        ((x, values),) = conditions
        return [(self.feasible.bits[x].equals(value), units) for value in members(values)]

    def _reify_exactly(self, conditions: Conditions) -> int:
        selector = self.numbering.selector()
        only_there = met_if(selector, conditions, self.feasible.bits.__getitem__)
        self.solver.add_as_sums([*only_there, [selector, *self.feasible.avoid(conditions)]])
        return selector

    def _implying(self, clause: Clause) -> int:
        if len(clause) == 1:
            return clause[0]
        selector = self.numbering.selector()
        self.add_all([[-selector, *clause]])
        return selector
