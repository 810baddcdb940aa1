"""The tests that a constraint may make of things other than variables: features and totals."""

import re
from collections.abc import Sequence
from math import isnan
from typing import NamedTuple

from logicpref.base.arrays import Bools, Floats, Ints
from logicpref.model.domain.intervals import COMPARATORS, ValueTest
from logicpref.model.domain.numbers import number_of, plain, unit_of
from logicpref.model.domain.quoting import quote
from logicpref.model.parts.totals import Total, UnitRange

_DIGITS_THEN_UNIT = re.compile(r'[+-]?[0-9][0-9.]*(?:"| [^\s"\d]+)')


class FeatureTest(NamedTuple):
    """A test on a feature of the problem at hand: `in`, `not in`, or one of the `COMPARATORS`."""

    feature: int
    relation: str
    values: tuple[float, ...]

    def negated(self) -> "FeatureTest":
        return self._replace(relation=ValueTest(self.relation, ()).negated().relation)

    def passes(self, problem: Floats) -> bool:
        """Return whether a coded problem passes. One that lacks the feature passes no test."""
        value = float(problem[self.feature])
        if isnan(value):
            return False
        if self.relation in COMPARATORS:
            return bool(COMPARATORS[self.relation](value, self.values[0]))
        return (value in self.values) == (self.relation == "in")


class TotalTest(NamedTuple):
    """A test on the total at this position in `Model.totals`."""

    total: int
    test: ValueTest

    @classmethod
    def of(cls, total: int, test: ValueTest) -> "TotalTest":
        """Return the test with its numbers parsed, so that a wrong one is an error at once."""
        numbers = tuple(plain(number_of(value)) for value in test.values)
        return cls(total, test._replace(values=numbers))

    def negated(self) -> "TotalTest":
        return self._replace(test=self.test.negated())

    def spans(self, totals: Sequence[Total]) -> list[UnitRange]:
        """Return the ranges of sums that pass, in the total's units."""
        return totals[self.total].spans(self.test.intervals())

    def passed_by_all(self, least: Ints, most: Ints, totals: Sequence[Total]) -> Bools:
        """Return, for each row, whether every sum from `least` to `most` units passes."""
        passes = least > most
        for low, high in self.spans(totals):
            passes |= (low <= least) & (most <= high)
        return passes


class GivenTest(NamedTuple):
    """One condition on a variable or a total that was given with a question."""

    name: str
    test: ValueTest

    def __str__(self) -> str:
        return f"{quote(self.name)} {self.test.written(_as_typed)}"


def _as_typed(value: str) -> str:
    """Spell a value of a condition, in which a number and its unit need no quotes."""
    return value if unit_of(value) and _DIGITS_THEN_UNIT.fullmatch(value) else quote(value)
