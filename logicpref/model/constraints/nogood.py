"""Hard constraints on what may be recommended."""

from dataclasses import dataclass, field
from math import isnan
from typing import NamedTuple

from logicpref.base.arrays import Floats
from logicpref.base.problems import Place
from logicpref.model.domain.conditions import Conditions
from logicpref.model.domain.intervals import COMPARATORS, ValueTest
from logicpref.model.domain.numbers import number_of, plain
from logicpref.model.domain.quoting import quote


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


class TotalTest(NamedTuple):
    """A test on one of the model's totals."""

    total: int
    test: ValueTest

    @classmethod
    def of(cls, total: int, test: ValueTest) -> "TotalTest":
        numbers = tuple(plain(number_of(value)) for value in test.values)
        return cls(total, test._replace(values=numbers))


class GivenTest(NamedTuple):
    """One condition on a variable or a total that was given with a question."""

    name: str
    test: ValueTest

    def __str__(self) -> str:
        return f"{quote(self.name)} {self.test.written(quote)}"


@dataclass(frozen=True)
class Constraint:
    """Never all of these `conditions` and `sums` together, in a problem that passes the `tests`."""

    conditions: Conditions
    tests: tuple[FeatureTest, ...] = ()
    place: Place | None = field(default=None, compare=False)
    given: GivenTest | None = None
    """What was given with a question, if the constraint stands for that and not for a statement."""
    sums: tuple[TotalTest, ...] = ()
    label: str = ""
    """How to cite a constraint that was derived from something else, such as a range."""

    def binds(self, problem: Floats) -> bool:
        return all(test.passes(problem) for test in self.tests)
