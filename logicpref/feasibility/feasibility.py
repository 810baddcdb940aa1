"""`Feasibility`: tests outcomes against the constraints, and cites the ones that they violate.

No solver runs here. The class also fixes the SAT variables that hold an outcome, so that all the
searches over one set of constraints agree on them.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from logicpref.base.arrays import Bools, Codes
from logicpref.base.masks import full
from logicpref.base.phrases import listing
from logicpref.model.constraints.protocol import Constraint
from logicpref.model.constraints.spelling import ConstraintSpelling
from logicpref.model.cpnet.move import Change, after
from logicpref.model.domain.space import Point, Space
from logicpref.model.model import Model
from logicpref.model.parts.cases import Feature
from logicpref.model.parts.totals import Total
from logicpref.solvers.bits import Bits, Numbering, unmet
from logicpref.solvers.sat import Clause

_QUOTED = 100  # characters of a rule; with its place, that is about a line
_NAMED = 8  # variables, where a constraint has no place to be cited by

# To choose the best few of so many, MaxSAT needs seconds or hours, and CP-SAT only an inequality.
_WIDE_COUNT = 20


class Citation(str):
    """Where a constraint comes from, such as `shop.cpn:7`. `rule` quotes its statement, if any."""

    rule: str = ""

    @classmethod
    def of(cls, source: str, rule: str) -> "Citation":
        citation = cls(source)
        citation.rule = rule if len(rule) <= _QUOTED else rule[: _QUOTED - 3] + "..."
        return citation


def quoted(citations: Iterable[str]) -> list[str]:
    """Return each citation for a person to read, with its rule in brackets after it."""
    return [
        f"{each} ({each.rule})" if isinstance(each, Citation) and each.rule else each
        for each in citations
    ]


class Feasibility:
    """The constraints that apply in one problem, with the totals and features that they test."""

    def __init__(
        self,
        space: Space,
        constraints: Sequence[Constraint] = (),
        totals: Sequence[Total] = (),
        features: Sequence[Feature] = (),
    ) -> None:
        self.space = space
        self.constraints = constraints
        self.totals = totals
        self._features = features
        self._last_units: tuple[Point, list[int]] = (), []

    @classmethod
    def of(cls, model: Model) -> "Feasibility":
        """The model must already be `conditioned_on` the problem and on what was given."""
        return cls(model.space, model.constraints, model.totals, model.cases.features)

    def with_constraints(self, constraints: Sequence[Constraint]) -> "Feasibility":
        return Feasibility(self.space, constraints, self.totals, self._features)

    @cached_property
    def tests_totals(self) -> bool:
        return any(constraint.tested_totals() for constraint in self.constraints)

    @cached_property
    def needs_sums(self) -> bool:
        """Whether a constraint tests a total, or counts too many parts to be good as clauses."""
        widths = (constraint.widest_count() for constraint in self.constraints)
        return self.tests_totals or max(widths, default=0) >= _WIDE_COUNT

    @cached_property
    def constraints_by_variable(self) -> list[list[Constraint]]:
        """For each variable, the constraints that have it in their scope."""
        found: list[list[Constraint]] = [[] for _ in self.space.variables]
        for constraint in self.constraints:
            for x in constraint.scope(self.totals):
                found[x].append(constraint)
        return found

    @cached_property
    def domains(self) -> list[int]:
        """For each variable, the set of values that no constraint on it alone forbids."""
        allowed = list(map(full, self.space.sizes))
        for x, values in filter(None, (each.forbidden_values() for each in self.constraints)):
            allowed[x] &= ~values
        return allowed

    # Testing outcomes

    def allows(self, point: Point) -> bool:
        units = self._units(point)
        return not any(each.violated_by(point, self.totals, units) for each in self.constraints)

    def allowed(self, outcomes: Codes) -> Bools:
        """Return, for each outcome, whether it is feasible."""
        allowed = np.ones(len(outcomes), dtype=bool)
        for constraint in self.constraints:
            allowed &= ~constraint.violated_by_rows(outcomes, self.totals)
        return allowed

    def violated_by_partial(self, outcomes: Codes, assigned: set[int], last: int) -> Bools:
        """Return which partial outcomes surely violate a constraint on the `last` variable set.

        A tree search calls this after each assignment, so the other constraints were tested before.
        """
        violated = np.zeros(len(outcomes), dtype=bool)
        for constraint in self.constraints_by_variable[last]:
            violated |= constraint.violated_by_partial(outcomes, assigned, self.totals)
        return violated

    def violated_after(self, point: Point, change: Change) -> list[Constraint]:
        """Return the constraints that a feasible outcome would violate after this change."""
        affected = self.constraints_by_variable[change.variable]
        if not affected:
            return []
        changed = after(point, (change,))
        units = [
            before + total.rise(point, changed, [change.variable])
            for total, before in zip(self.totals, self._units(point))
        ]
        return [each for each in affected if each.violated_by(changed, self.totals, units)]

    def _units(self, point: Point) -> list[int]:
        """Return an outcome's totals. The last are remembered, as its changes come together."""
        last = self._last_units
        if self.tests_totals and last[0] != point:
            last = self._last_units = point, [total.units(point) for total in self.totals]
        return last[1]

    # Citing constraints

    def cited(self, constraints: Iterable[Constraint]) -> tuple[Citation, ...]:
        """Return a `Citation` for each source. One statement may make several constraints."""
        rules: dict[str, dict[str, None]] = defaultdict(dict)
        for each in constraints:
            is_stated = not (each.given or each.label)
            rules[self._source(each)][each.quotation(self._spelling) if is_stated else ""] = None
        return tuple(Citation.of(source, "; ".join(own)) for source, own in rules.items())

    @cached_property
    def _spelling(self) -> ConstraintSpelling:
        return ConstraintSpelling(self.space, self.totals, self._features)

    def _source(self, constraint: Constraint) -> str:
        if constraint.given:
            return f"the given {constraint.given}"
        if constraint.label:
            return constraint.label
        if constraint.place:
            return f"{constraint.place.file}:{constraint.place.line}"
        names = [self.space.names[x] for x, _ in constraint.value_sets()]
        names += [self.totals[at].name for at in constraint.tested_totals()]
        names = list(dict.fromkeys(names))
        return f"the constraint on {listing(names) if len(names) > _NAMED else ' and '.join(names)}"

    # An outcome in SAT variables

    @cached_property
    def bits(self) -> list[Bits]:
        """For each variable, the SAT variables that hold its value."""
        numbering = Numbering()
        return [numbering.bits(size) for size in self.space.sizes]

    @property
    def width(self) -> int:
        """The number of SAT variables that hold an outcome."""
        return self.bits[-1].end

    def avoid(self, conditions: Iterable[tuple[int, int]]) -> Clause:
        """Return the clause that says that these conditions do not all hold."""
        return unmet(conditions, self.bits.__getitem__)

    def other_than(self, point: Sequence[int]) -> Clause:
        """Return the blocking clause of one outcome."""
        return [-bits.equals(value) for bits, value in zip(self.bits, point)]

    def read(self, model: list[int]) -> Point:
        """Return the outcome in a solver's model."""
        return tuple([bits.read(model) for bits in self.bits])
