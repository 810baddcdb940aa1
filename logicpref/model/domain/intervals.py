"""Sets of numbers as sorted intervals, and the tests that people write for them.

`ValueTest.intervals` turns a test into the numbers that pass it, and `tests_for` goes back.
"""

import operator
import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from itertools import pairwise, starmap
from typing import NamedTuple

from logicpref.model.domain.numbers import INFINITY, Value, number_of, plain, text_of

COMPARATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}

_INTERVAL = re.compile(r"([(\[])([^,]+),([^,]+)([)\]])")


class Interval(NamedTuple):
    """An interval whose ends may be open or infinite. A single number is a closed interval."""

    low: Decimal
    high: Decimal
    has_low: bool = False
    has_high: bool = False

    @classmethod
    def point(cls, number: Decimal) -> "Interval":
        return cls(number, number, has_low=True, has_high=True)

    @classmethod
    def read(cls, value: Value) -> "Interval":
        """Return the interval for a number, or for text such as `(900, 1100]`."""
        found = _INTERVAL.fullmatch(value) if isinstance(value, str) else None
        if found is None:
            return cls.point(number_of(value))
        opening, low_text, high_text, closing = map(str.strip, found.groups())
        low = -INFINITY if low_text == "-inf" else number_of(low_text)
        high = INFINITY if high_text == "inf" else number_of(high_text)
        return cls(
            low, high, opening == "[" and low.is_finite(), closing == "]" and high.is_finite()
        )

    def written(self) -> Value:
        """Return the form that `read` reads."""
        if self.low == self.high:
            return plain(self.low)
        opening, closing = "[" if self.has_low else "(", "]" if self.has_high else ")"
        return f"{opening}{text_of(self.low)}, {text_of(self.high)}{closing}"

    def has(self, number: Decimal) -> bool:
        is_an_end = (self.has_low and number == self.low) or (self.has_high and number == self.high)
        return is_an_end or self.low < number < self.high

    def ends(self) -> list[Decimal]:
        return [end for end in (self.low, self.high) if end.is_finite()]


Intervals = tuple[Interval, ...]


def ends_of(intervals: Iterable[Interval]) -> set[Decimal]:
    return {end for interval in intervals for end in interval.ends()}


class ValueTest(NamedTuple):
    """What a condition asks of one value: `in`, `not in`, or one of the `COMPARATORS`."""

    relation: str
    values: tuple[Value, ...]

    def negated(self) -> "ValueTest":
        opposites = {"in": "not in", "<": ">=", ">": "<="}
        opposites |= {second: first for first, second in opposites.items()}
        return self._replace(relation=opposites[self.relation])

    def intervals(self) -> Intervals:
        """Return the numbers that pass it."""
        numbers = sorted(set(map(number_of, self.values)))
        if self.relation == "in":
            return tuple(map(Interval.point, numbers))
        if self.relation == "not in":
            return tuple(starmap(Interval, pairwise([-INFINITY, *numbers, INFINITY])))
        if self.relation in ("<", "<="):
            return (Interval(-INFINITY, numbers[0], has_high=self.relation == "<="),)
        return (Interval(numbers[0], INFINITY, has_low=self.relation == ">="),)

    def written(self, spell: Callable[[str], str] = str) -> str:
        """Return it as it follows a name in a condition, such as `< 16`."""
        words = [spell(str(value)) for value in self.values]
        if len(words) != 1:
            return f"{self.relation} {{{', '.join(words)}}}"
        sign = {"in": "=", "not in": "!="}.get(self.relation, self.relation)
        return f"{sign} {words[0]}"


def tests_for(intervals: Intervals) -> list[ValueTest] | None:
    """Return tests that just these numbers all pass, or None if no conjunction can say that."""
    if not intervals:
        return [ValueTest("<", (0,)), ValueTest(">", (0,))]
    if all(each.low == each.high for each in intervals):
        return [ValueTest("in", tuple(plain(each.low) for each in intervals))]
    if any(one.high != other.low for one, other in pairwise(intervals)):
        return None
    first, last = intervals[0], intervals[-1]
    tests = []
    if first.low.is_finite():
        tests.append(ValueTest(">=" if first.has_low else ">", (plain(first.low),)))
    if last.high.is_finite():
        tests.append(ValueTest("<=" if last.has_high else "<", (plain(last.high),)))
    if len(intervals) > 1:
        tests.append(ValueTest("not in", tuple(plain(each.low) for each in intervals[1:])))
    return tests


def worded(name: str, intervals: Intervals) -> str:
    """Return conditions for these numbers. If no conjunction states them, `or` joins the pieces."""
    tests = tests_for(intervals)
    if tests is None:
        pieces = (tests_for((each,)) or [] for each in intervals)
        words = (" and ".join(f"{name} {test.written()}" for test in own) for own in pieces)
        return f"({' or '.join(words)})"
    return ", ".join(f"{name} {test.written()}" for test in tests) or f"any {name}"
