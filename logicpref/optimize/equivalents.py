"""Chooses among equivalent outcomes, which constraints and a utility may still tell apart."""

from functools import cached_property

from logicpref.base.masks import members
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.search import OutcomeSearch
from logicpref.feasibility.solving import search_for
from logicpref.model.cpnet.move import Change, after
from logicpref.model.domain.space import Point
from logicpref.model.model import Model
from logicpref.model.parts.utility import utilities
from logicpref.optimize.candidates import ByUtility
from logicpref.reasoning.consistency.agreement import splits_a_class
from logicpref.solvers.deadline import Deadline


class Equivalents:
    """Chooses among the feasible outcomes that are equivalent to a given one."""

    def __init__(self, model: Model, feasible: Feasibility, deadline: Deadline) -> None:
        self._classes = model.net.classes
        self._utility = model.utility if splits_a_class(model) else ()
        self._feasible = feasible
        self._deadline = deadline

    @cached_property
    def _search(self) -> OutcomeSearch:
        return search_for(self._feasible, self._deadline)

    def _literals(self, point: Point) -> list[int]:
        conditions = self._classes.equivalent_to(point)
        return [each for x, values in conditions for each in self._feasible.bits[x].within(values)]

    def any_of(self, point: Point) -> Point | None:
        """Return a feasible outcome that is equivalent to this one, or None."""
        if self._feasible.allows(point):
            return point
        if self._classes and self._search.solve(self._literals(point)):
            return self._feasible.read(self._search.witness())
        return None

    def best_of(self, point: Point) -> Point:
        """Return the equivalent feasible outcome of most utility, or with the earliest values."""
        if self._utility:
            candidates = ByUtility(self._utility, search_for(self._feasible, self._deadline))
            candidates.rule_out([literal] for literal in self._literals(point))
            return candidates.next() or point
        for x in self._classes.variables:
            earliest = min([point[x], *self.as_good(point, x)])
            point = after(point, (Change(x, earliest),))
        return point

    def as_good(self, point: Point, x: int) -> list[int]:
        """Return the other values that one variable alone could have, at no loss of utility."""
        others = members(self._classes.of(x, point[x]) ^ 1 << point[x])
        feasible = [v for v in others if not self._feasible.violated_after(point, Change(x, v))]
        if not self._utility:
            return feasible
        outcomes = [point, *(after(point, (Change(x, value),)) for value in feasible)]
        own, *worths = utilities(self._utility, self._feasible.space.stack(outcomes))
        return [value for value, worth in zip(feasible, worths) if worth >= own]
