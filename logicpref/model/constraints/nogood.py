"""`Nogood`: a conjunction of conditions that no feasible outcome may meet.

`forbid a, b` is one nogood. `require c, d if a` is two: `a, not c` and `a, not d`. A condition that
is given with a question is the nogood of its negation, and so is a formula such as `a or not b`.
Each is encoded as a single clause.
"""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from logicpref.base.arrays import Bools, Codes
from logicpref.base.masks import full, members
from logicpref.model.constraints.atoms import TotalTest
from logicpref.model.constraints.protocol import Budget, Clause, Constraint, Encoder
from logicpref.model.constraints.spelling import ConstraintSpelling
from logicpref.model.domain.conditions import (
    Condition,
    Conditions,
    left_to_meet,
    meets,
    rows_meeting,
)
from logicpref.model.domain.intervals import COMPARATORS
from logicpref.model.domain.space import Point, Space
from logicpref.model.parts.totals import Total


@dataclass(frozen=True)
class Nogood(Constraint):
    """An outcome violates it if it meets all the `conditions` and passes all the `total_tests`."""

    conditions: Conditions
    total_tests: tuple[TotalTest, ...] = ()

    def value_sets(self) -> Conditions:
        return self.conditions

    def tested_totals(self) -> Collection[int]:
        return [test.total for test in self.total_tests]

    def violated_by_rows(self, outcomes: Codes, totals: Sequence[Total]) -> Bools:
        violated = rows_meeting(outcomes, self.conditions)
        for test in self.total_tests:
            units = totals[test.total].units_of_rows(outcomes)
            violated &= test.passed_by_all(units, units, totals)
        return violated

    def violated_by(self, point: Point, totals: Sequence[Total], units: Sequence[int]) -> bool:
        return meets(point, self.conditions) and all(
            any(low <= units[test.total] <= high for low, high in test.spans(totals))
            for test in self.total_tests
        )

    def violated_by_partial(
        self, outcomes: Codes, assigned: set[int], totals: Sequence[Total]
    ) -> Bools:
        if not all(x in assigned for x, _ in self.conditions):
            return np.zeros(len(outcomes), dtype=bool)
        violated = rows_meeting(outcomes, self.conditions)
        for test in self.total_tests:
            violated &= test.passed_by_all(*totals[test.total].bounds(outcomes, assigned), totals)
        return violated

    def obeyed_by_partial(
        self, outcomes: Codes, assigned: set[int], totals: Sequence[Total]
    ) -> Bools:
        obeyed = ~rows_meeting(outcomes, (c for c in self.conditions if c.variable in assigned))
        for test in self.total_tests:
            bounds = totals[test.total].bounds(outcomes, assigned)
            obeyed |= test.negated().passed_by_all(*bounds, totals)
        return obeyed

    def encode(self, encoder: Encoder) -> list[Clause]:
        failures = [encoder.reify_total(test.negated(), {}) for test in self.total_tests]
        return [encoder.unmet(self.conditions) + failures]

    def encode_violation(self, encoder: Encoder, changes: Mapping[int, int]) -> Clause:
        rest = left_to_meet(self.conditions, changes)
        if rest is None:
            return []
        if not self.total_tests:
            return [encoder.reify(rest)]
        needed = [encoder.reify(rest), *(encoder.reify_total(t, changes) for t in self.total_tests)]
        selector = encoder.selector()
        encoder.add_all([-selector, literal] for literal in needed)
        return [selector]

    def recoded(self, recode: Callable[[Conditions], Conditions]) -> Self:
        return replace(self, conditions=recode(self.conditions))

    def text(self, spelling: ConstraintSpelling) -> str:
        """One that tests a total is written with `require`, which is easier to read there."""
        tests = [*map(spelling.feature_test, self.feature_tests)]
        tests += map(spelling.conjunct, self.conditions)
        if not self.total_tests:
            always = Condition(0, full(spelling.space.sizes[0]))
            return "forbid " + ", ".join(tests or [spelling.conjunct(always)])
        first, *others = self.total_tests
        scope = ", ".join([*map(spelling.total_test, others), *tests])
        return f"require {spelling.total_test(first.negated())}{scope and ' if '}{scope}"

    def forbidden_values(self) -> Condition | None:
        return self.conditions[0] if len(self.conditions) == 1 and not self.total_tests else None

    def budget(self, space: Space, totals: Sequence[Total]) -> Budget | None:
        """The first test is the one that a `require` statement asks for, so only that counts."""
        for total, (relation, _) in self.total_tests[:1]:
            is_cap = relation.startswith(">")
            return Budget(totals[total].name, is_cap) if relation in COMPARATORS else None
        for x, values in self.conditions[:1]:
            intervals = (
                space.numeric_domains[x].intervals(values) if x in space.numeric_domains else ()
            )
            if len(intervals) == 1 and len(intervals[0].ends()) == 1:
                return Budget(space.names[x], intervals[0].high.is_infinite())
        return None

    def why_vacuous(self, space: Space) -> str | None:
        impossible = (space.names[x] for x, values in self.conditions if not values)
        return next((f"no value of {name} meets its conditions" for name in impossible), None)

    def signature(self, space: Space, spelling: ConstraintSpelling) -> Hashable:
        """It is a set of names, so the order of declarations and conditions plays no part."""
        totals = map(spelling.total_test, self.total_tests)
        return frozenset([*totals, *by_names(space, self.conditions)])


def by_names(space: Space, conditions: Conditions) -> set[Hashable]:
    """Return conditions as pairs of a variable's name and a value, or its intervals of numbers."""
    found: set[Hashable] = set()
    for x, values in conditions:
        if x in space.numeric_domains:
            found.add((space.names[x], space.numeric_domains[x].intervals(values)))
        else:
            found.update((space.names[x], space[x].values[value]) for value in members(values))
    return found
