"""Hard constraints on what may be recommended."""

import operator
from dataclasses import dataclass, field
from math import isnan
from typing import NamedTuple

from logicpref.model.arrays import Floats
from logicpref.model.conditions import Conditions
from logicpref.problems import Place

COMPARATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class FeatureTest(NamedTuple):
    """A test on the problem at hand: `in`, `not in`, or one of the `COMPARATORS`."""

    feature: int
    relation: str
    values: tuple[float, ...]

    def passes(self, problem: Floats) -> bool:
        """A missing feature passes no test."""
        value = float(problem[self.feature])
        if isnan(value):
            return False
        if self.relation in COMPARATORS:
            return bool(COMPARATORS[self.relation](value, self.values[0]))
        return (value in self.values) == (self.relation == "in")


@dataclass(frozen=True)
class Constraint:
    """Never all of these conditions together, in a problem that passes all of these tests."""

    conditions: Conditions
    tests: tuple[FeatureTest, ...] = ()
    place: Place | None = field(default=None, compare=False)
    given: bool = False
    """It stands for a value that was given with a question, not for a statement."""

    def binds(self, problem: Floats) -> bool:
        return all(test.passes(problem) for test in self.tests)
