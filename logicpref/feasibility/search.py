"""Finds feasible outcomes: by SAT, or by CP-SAT where a constraint tests a total."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress

from logicpref.base.errors import OutOfTimeError
from logicpref.feasibility.feasibility import Feasibility
from logicpref.model.constraints.nogood import Constraint
from logicpref.model.domain.conditions import Conditions, left_to_meet
from logicpref.solvers import cpsat, maxsat
from logicpref.solvers.bits import Numbering, met_if
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Clause, Sat

Soft = Sequence[tuple[Clause, int]]
"""Clauses that should hold, each with what that is worth."""
_Optimiser = Callable[[list[Clause], Soft, int, Deadline], list[int]]

# MaxSAT nearly always ends within the first time. Where it must count, as with more guests than
# seats, it may never end, and CP-SAT needs far less than the second.
_USUAL_SECONDS = 1.0
_CPSAT_SECONDS = 5.0


class OutcomeSearch(ABC):
    """Clauses about one outcome. Its SAT variables come first, and `numbering` gives more."""

    def __init__(self, feasible: Feasibility) -> None:
        self.feasible = feasible
        self.numbering = Numbering(feasible.width)
        self._selectors: dict[Conditions, int] = {}

    @abstractmethod
    def add_all(self, clauses: Iterable[Clause]) -> None: ...

    @abstractmethod
    def solve(self, assumptions: Sequence[int] = ()) -> bool: ...

    @abstractmethod
    def witness(self) -> list[int]:
        """After a yes: the true literal of each of the outcome's variables."""

    @abstractmethod
    def most_of(self, soft: Soft, assumptions: Sequence[int] = ()) -> list[int]:
        """A witness that meets the most weight. There must be some witness."""

    @abstractmethod
    def minimal_core(self, assumptions: list[int]) -> list[int]:
        """Of assumptions that clash, some that do so with none to spare."""

    def add_constraints(self, constraints: Iterable[Constraint]) -> None:
        self.add_all(list(map(self.keeping, constraints)))

    def keeping(self, constraint: Constraint) -> Clause:
        """The clause that says the outcome does not break a constraint."""
        return self.feasible.avoid(constraint.conditions)

    def holding(self, conditions: Conditions) -> int:
        """A switch that can be on only where the conditions hold."""
        if conditions not in self._selectors:
            selector = self._selectors[conditions] = self.numbering.selector()
            self.add_all(met_if(selector, conditions, self.feasible.bits.__getitem__))
        return self._selectors[conditions]

    def breaking(self, constraint: Constraint, settings: Mapping[int, int]) -> Clause:
        """It says that the constraint would be broken if the outcome had these values instead."""
        rest = left_to_meet(constraint.conditions, settings)
        return [] if rest is None else [self.holding(rest)]


class SatSearch(OutcomeSearch):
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
