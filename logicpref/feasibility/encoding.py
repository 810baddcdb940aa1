"""Implements the `Encoder` protocol, through which constraints write their clauses.

A variable with two values is one SAT variable, and any other is one-hot (see `solvers.bits`).
Reification is one-sided, as in the Plaisted-Greenbaum encoding: a selector literal implies its
conditions, but may be false although they hold.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence

from logicpref.model.constraints.atoms import TotalTest
from logicpref.model.constraints.protocol import Constraint
from logicpref.model.domain.conditions import Condition, Conditions
from logicpref.solvers.bits import Bits, Numbering, met_if, unmet
from logicpref.solvers.cardinality import at_most
from logicpref.solvers.sat import Clause


class ClauseEncoder(ABC):
    """Encodes for one outcome, whose variable x is held in the SAT variables `bits_of(x)`.

    `numbering` hands out further SAT variables. A subclass says where the clauses go.
    """

    def __init__(self, bits_of: Callable[[int], Bits], numbering: Numbering) -> None:
        self._bits_of = bits_of
        self.numbering = numbering
        self._selectors: dict[Conditions, int] = {}
        self._literals: dict[int, list[int]] = {}

    @abstractmethod
    def add_all(self, clauses: Iterable[Clause]) -> None: ...

    def encode(self, constraints: Iterable[Constraint]) -> list[Clause]:
        """Return the clauses of all these constraints, without adding them."""
        return [clause for constraint in constraints for clause in constraint.encode(self)]

    def add_constraints(self, constraints: Iterable[Constraint]) -> None:
        self.add_all(self.encode(constraints))

    def selector(self) -> int:
        return self.numbering.selector()

    def literals_of(self, variable: int) -> list[int]:
        if variable not in self._literals:
            bits = self._bits_of(variable)
            self._literals[variable] = list(map(bits.equals, range(bits.size)))
        return self._literals[variable]

    def met(self, condition: Condition) -> Clause:
        return self._bits_of(condition.variable).among(condition.values)

    def unmet(self, conditions: Iterable[Condition]) -> Clause:
        return unmet(conditions, self._bits_of)

    def reify(self, conditions: Conditions) -> int:
        if conditions not in self._selectors:
            selector = self._selectors[conditions] = self.selector()
            self.add_all(met_if(selector, conditions, self._bits_of))
        return self._selectors[conditions]

    def implying(self, clauses: Sequence[Clause]) -> int:
        selector = self.selector()
        self.add_all([[-selector, *clause] for clause in clauses])
        return selector

    def at_least(self, number: int, literals: Sequence[int]) -> list[Clause]:
        return at_most(len(literals) - number, [-literal for literal in literals], self.numbering)

    def reify_total(self, test: TotalTest, changes: Mapping[int, int]) -> int:
        """Clauses alone cannot say this compactly, so only `SumSearch` implements it."""
        raise TypeError("a constraint that tests a total must name it in `tested_totals`")


class ClauseList(ClauseEncoder):
    """An encoder that only collects its `clauses`, for callers that run no solver."""

    def __init__(self, bits_of: Callable[[int], Bits], numbering: Numbering) -> None:
        super().__init__(bits_of, numbering)
        self.clauses: list[Clause] = []

    def add_all(self, clauses: Iterable[Clause]) -> None:
        self.clauses += list(clauses)
