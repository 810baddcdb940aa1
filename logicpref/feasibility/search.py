"""An incremental search for one outcome, which callers narrow down with clauses.

`OutcomeSearch` is the interface. `SatSearch` implements it with a SAT solver, and optimises with
weighted MaxSAT. `sums.SumSearch` implements it with CP-SAT. Both are complete: they find an outcome
if there is one, or else raise `OutOfTimeError`.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from logicpref.base.errors import OutOfTimeError
from logicpref.feasibility.encoding import ClauseEncoder
from logicpref.feasibility.feasibility import Feasibility
from logicpref.solvers import cpsat, maxsat
from logicpref.solvers.bits import Numbering
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Clause, Sat

Soft = Sequence[tuple[Clause, int]]
"""The soft clauses of a MaxSAT problem, each with its weight."""
_Optimiser = Callable[[list[Clause], Soft, int, Deadline], list[int]]

# MaxSAT nearly always ends within a second. On counting problems, such as more guests than seats,
# it may never end, whereas CP-SAT needs far less than five. The one that succeeds is kept.
_USUAL_SECONDS = 1.0
_CPSAT_SECONDS = 5.0


class OutcomeSearch(ClauseEncoder):
    """A solver's clauses about one outcome, which is held in the SAT variables `feasible.bits`."""

    def __init__(self, feasible: Feasibility) -> None:
        super().__init__(feasible.bits.__getitem__, Numbering(feasible.width))
        self.feasible = feasible

    @abstractmethod
    def solve(self, assumptions: Sequence[int] = ()) -> bool:
        """Return whether the clauses can be satisfied while these literals are true."""

    @abstractmethod
    def solve_toward(self, literals: list[int]) -> bool:
        """Do as `solve` does, and steer toward a witness in which many of these literals hold."""

    @abstractmethod
    def witness(self) -> list[int]:
        """After `solve` has succeeded, return the true literal of each of the outcome's bits."""

    @abstractmethod
    def most_of(self, soft: Soft, assumptions: Sequence[int] = ()) -> list[int]:
        """Return a witness that satisfies the most weight of soft clauses. One must exist."""

    @abstractmethod
    def minimal_core(self, assumptions: list[int]) -> list[int]:
        """Return a minimal subset of unsatisfiable assumptions that is still unsatisfiable."""


class SatSearch(OutcomeSearch):
    """The search for constraints that test no total, and have no wide count."""

    def __init__(self, feasible: Feasibility, deadline: Deadline) -> None:
        super().__init__(feasible)
        self._deadline = deadline
        self._clauses = [clause for bits in feasible.bits for clause in bits.exactly_one()]
        self._sat = Sat(deadline, self._clauses)
        self._optimise: _Optimiser = maxsat.best_model
        self._has_tried_both = False

    def add_all(self, clauses: Iterable[Clause]) -> None:
        added = list(clauses)
        self._clauses += added
        self._sat.add_all(added)

    def solve(self, assumptions: Sequence[int] = ()) -> bool:
        return self._sat.solve(assumptions)

    def solve_toward(self, literals: list[int]) -> bool:
        self._sat.prefer(literals)
        return self._sat.solve()

    def witness(self) -> list[int]:
        return self._sat.model(self.feasible.width)

    def most_of(self, soft: Soft, assumptions: Sequence[int] = ()) -> list[int]:
        hard = [*self._clauses, *([literal] for literal in assumptions)]
        problem = hard, soft, self.feasible.width
        if not self._has_tried_both:
            with suppress(OutOfTimeError):
                return self._optimise(*problem, self._deadline.within(_USUAL_SECONDS))
            self._deadline.check()
            self._has_tried_both = True
            with suppress(OutOfTimeError):
                found = cpsat.best_model(*problem, self._deadline.within(_CPSAT_SECONDS))
                self._optimise = cpsat.best_model
                return found
        return self._optimise(*problem, self._deadline)

    def minimal_core(self, assumptions: list[int]) -> list[int]:
        return self._sat.minimal_core(assumptions)
