"""Which outcomes the constraints allow, as tests and as clauses."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from logicpref.base.arrays import Bools, Codes
from logicpref.model.constraints.nogood import Constraint, TotalTest
from logicpref.model.cpnet.move import Change, after
from logicpref.model.cpnet.spelling import Spelling
from logicpref.model.domain.conditions import meets, rows_meeting
from logicpref.model.domain.quoting import quote
from logicpref.model.domain.space import Point, Space
from logicpref.model.model import Model
from logicpref.model.parts.totals import Total, UnitRange
from logicpref.solvers.bits import Bits, Numbering, unmet
from logicpref.solvers.sat import Clause


class Citation(str):
    """Where a constraint comes from. `faults` spells out what it forbids of the outcome at hand."""

    faults: tuple[str, ...] = ()

    @classmethod
    def of(cls, source: str, faults: Iterable[str]) -> "Citation":
        citation = cls(source)
        citation.faults = tuple(faults)
        return citation


class Feasibility:
    """The constraints that bind in one problem. A given value forbids the variable's others."""

    def __init__(
        self, space: Space, constraints: Sequence[Constraint] = (), totals: Sequence[Total] = ()
    ) -> None:
        self.space = space
        self.constraints = constraints
        self.totals = totals
        self._last_sums: tuple[Point, list[int]] = (), []

    @classmethod
    def of(cls, model: Model) -> "Feasibility":
        """For a model that has been `narrowed` to one problem."""
        return cls(model.space, model.constraints, model.totals)

    @cached_property
    def tests_totals(self) -> bool:
        return any(constraint.sums for constraint in self.constraints)

    def spans(self, test: TotalTest) -> list[UnitRange]:
        """The sums that pass a test, in its total's units."""
        return self.totals[test.total].spans(test.test.intervals())

    def _sums(self, point: Point) -> list[int]:
        return [total.units(point) for total in self.totals if self.tests_totals]

    def _sums_of(self, point: Point) -> list[int]:
        """Like `_sums`, but it remembers the last outcome, whose changes are tried together."""
        last = self._last_sums
        if last[0] != point:
            last = self._last_sums = point, self._sums(point)
        return last[1]

    def _breaks(self, point: Point, sums: Sequence[int], constraint: Constraint) -> bool:
        return meets(point, constraint.conditions) and all(
            self._passes(sums[test.total], test) for test in constraint.sums
        )

    def _passes(self, units: int, test: TotalTest) -> bool:
        return any(low <= units <= high for low, high in self.spans(test))

    def rows_breaking(self, outcomes: Codes, constraint: Constraint) -> Bools:
        broken = rows_meeting(outcomes, constraint.conditions)
        for test in constraint.sums:
            units = self.totals[test.total].units_of_rows(outcomes)
            passes = np.zeros(len(outcomes), dtype=bool)
            for low, high in self.spans(test):
                passes |= (low <= units) & (units <= high)
            broken &= passes
        return broken

    def allows(self, point: Point) -> bool:
        sums = self._sums(point)
        return not any(self._breaks(point, sums, constraint) for constraint in self.constraints)

    def allowed(self, outcomes: Codes) -> Bools:
        allowed = np.ones(len(outcomes), dtype=bool)
        for constraint in self.constraints:
            allowed &= ~self.rows_breaking(outcomes, constraint)
        return allowed

    def forbidden_by(self, outcomes: Codes) -> list[tuple[str, ...]]:
        """For each outcome, the constraints that it breaks, in words."""
        broken: list[tuple[int, ...]] = [()] * len(outcomes)
        for at, constraint in enumerate(self.constraints):
            for row in np.flatnonzero(self.rows_breaking(outcomes, constraint)).tolist():
                broken[row] += (at,)
        citations = {own: self.cited(self.constraints[at] for at in own) for own in set(broken)}
        return [citations[own] for own in broken]

    @cached_property
    def constraints_by_variable(self) -> list[list[Constraint]]:
        """The constraints that mention each variable, or a total that depends on it."""
        found: list[list[Constraint]] = [[] for _ in self.space.variables]
        for constraint in self.constraints:
            parts = (part for test in constraint.sums for part in self.totals[test.total].parts)
            scopes = [constraint.conditions, *(part.conditions for part in parts)]
            for x in {x for conditions in scopes for x, _ in conditions}:
                found[x].append(constraint)
        return found

    def broken_by(self, point: Point, change: Change) -> list[Constraint]:
        """The constraints that a feasible outcome would break after this change."""
        if not self.constraints_by_variable[change.variable]:
            return []
        changed = after(point, (change,))
        sums = [
            units + total.rise(point, changed, [change.variable])
            for total, units in zip(self.totals, self._sums_of(point))
        ]
        return [
            each
            for each in self.constraints_by_variable[change.variable]
            if self._breaks(changed, sums, each)
        ]

    def cited(self, constraints: Iterable[Constraint]) -> tuple[str, ...]:
        """One statement may make several constraints, and is named once."""
        faults: dict[str, list[str]] = defaultdict(list)
        for constraint in constraints:
            speaks_for_itself = constraint.given or constraint.label
            faults[self._cite(constraint)] += [] if speaks_for_itself else [self._words(constraint)]
        return tuple(Citation.of(source, own) for source, own in faults.items())

    @cached_property
    def _spelling(self) -> Spelling:
        return Spelling(self.space)

    def _words(self, constraint: Constraint) -> str:
        sums = [f"{quote(self.totals[at].name)} {test.written()}" for at, test in constraint.sums]
        return ", ".join(filter(None, [*sums, self._spelling.conditions(constraint.conditions)]))

    def _cite(self, constraint: Constraint) -> str:
        if constraint.given:
            return f"the given {constraint.given}"
        if constraint.label:
            return constraint.label
        if constraint.place:
            return f"{constraint.place.file}:{constraint.place.line}"
        names = [self.space.names[x] for x, _ in constraint.conditions]
        names += [self.totals[test.total].name for test in constraint.sums]
        return f"the constraint on {' and '.join(names)}"

    # An outcome in SAT variables

    @cached_property
    def bits(self) -> list[Bits]:
        numbering = Numbering()
        return [numbering.bits(size) for size in self.space.sizes]

    @property
    def width(self) -> int:
        """The number of SAT variables that hold an outcome."""
        return self.bits[-1].end

    def avoid(self, conditions: Iterable[tuple[int, int]]) -> Clause:
        """The clause that says these conditions do not all hold."""
        return unmet(conditions, self.bits.__getitem__)

    def other_than(self, point: Sequence[int]) -> Clause:
        return [-bits.equals(value) for bits, value in zip(self.bits, point)]

    def read(self, model: list[int]) -> Point:
        return tuple([bits.read(model) for bits in self.bits])
