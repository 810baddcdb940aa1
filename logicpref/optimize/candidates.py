"""Generates feasible outcomes one at a time, from a solver that callers narrow down with clauses.

`Candidates` gives them in any order. `ByUtility` solves a weighted MaxSAT problem for each, so they
come by falling utility, up to the rounding of the weights.
"""

from collections.abc import Iterable, Sequence

from logicpref.feasibility.search import OutcomeSearch, Soft
from logicpref.model.domain.space import Point
from logicpref.model.parts.utility import Term
from logicpref.solvers.maxsat import WEIGHT_RESOLUTION
from logicpref.solvers.sat import Clause


class Candidates:
    """A source of the feasible outcomes that have not been ruled out."""

    def __init__(self, search: OutcomeSearch) -> None:
        """The `search` must hold the constraints, and is narrowed down from then on."""
        self.search, self._feasible = search, search.feasible

    def rule_out(self, clauses: Iterable[Clause]) -> None:
        self.search.add_all(list(clauses))

    def next(self) -> Point | None:
        """Return the next candidate, or None. It comes again unless it is ruled out."""
        return self._feasible.read(self.search.witness()) if self.search.solve() else None

    def _soft_clauses(self, terms: Sequence[Term], scale: float) -> Soft:
        """Return soft clauses whose satisfied weight is these terms' sum, plus a constant."""
        soft = []
        for conditions, amount in terms:
            if amount >= 0:
                soft.append(([self.search.reify(conditions)], round(amount * scale)))
            elif avoided := self._feasible.avoid(conditions):
                soft.append((avoided, round(-amount * scale)))
        return soft

    def _utility_clauses(self, terms: Sequence[Term]) -> Soft:
        terms = [term for term in terms if term.conditions]
        largest = max((abs(term.amount) for term in terms), default=0)
        return self._soft_clauses(terms, WEIGHT_RESOLUTION / (largest or 1))


class ByUtility(Candidates):
    """Gives the candidate with the greatest utility first."""

    def __init__(self, terms: Sequence[Term], search: OutcomeSearch) -> None:
        super().__init__(search)
        self._soft = self._utility_clauses(terms)

    def next(self) -> Point | None:
        return self._feasible.read(self.search.most_of(self._soft)) if self.search.solve() else None
