"""`Variable`: a name and its values, and the translation between those values and their codes."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Literal, NamedTuple

from logicpref.base import limits
from logicpref.base.errors import InputError
from logicpref.base.masks import full, mask_of
from logicpref.base.names import canonical, index_of, position
from logicpref.base.phrases import listing
from logicpref.base.problems import Place
from logicpref.model.domain.intervals import COMPARATORS, ValueTest
from logicpref.model.domain.numbers import EXACT, Value, number_of, plain, readings, text_of
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.quoting import quote

LABEL_VALUES = ("no", "yes")


class AnyNumber(tuple[str, ...]):
    """What `Model.variables` gives for a `numbers` variable: the numbers that the model names."""


class Direction(NamedTuple):
    """Which numbers are better: the `lower`, the `higher`, or those `near` a centre."""

    word: Literal["lower", "higher", "near"]
    centre: Decimal | None = None

    def __str__(self) -> str:
        return self.word if self.centre is None else f"{self.word} {text_of(self.centre)}"

    def cost(self, number: Decimal) -> Decimal:
        """Return a key by which better numbers sort first."""
        if self.centre is not None:
            return EXACT.subtract(number, self.centre).copy_abs()
        return number if self.word == "lower" else number.copy_negate()


@dataclass(frozen=True)
class Variable:
    """A name and its values, which are either listed names or a `NumericDomain`.

    A `label` has the values `no` and `yes`. With `bins`, value i stands for the numbers from
    `bins[i-1]` up to, but not including, `bins[i]`.
    """

    name: str
    values: Sequence[str]
    label: bool = False
    bins: tuple[float, ...] = ()
    place: Place | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if self.numeric_domain:
            limits.NUMBERS.check(len(self.numeric_domain.breakpoints), self.name)
            return
        limits.VALUES.check(len(self.values), self.name)
        if not self.index:
            raise InputError(f"{self.name} needs at least one value.", code="bad-statement")

    @cached_property
    def numeric_domain(self) -> NumericDomain | None:
        return self.values if isinstance(self.values, NumericDomain) else None

    @cached_property
    def index(self) -> dict[str, int]:
        """The code of each listed value."""
        return {} if self.numeric_domain else index_of(self.values)

    def value(self, code: int) -> Value:
        return (
            self.values[code]
            if self.numeric_domain is None
            else plain(self.numeric_domain.number(code))
        )

    def code(self, value: Value) -> int:
        """Return a value's code. Text is matched exactly first, and then as a number or a bin."""
        if self.numeric_domain:
            return self.numeric_domain.code(number_of(value))
        if isinstance(value, str) and value in self.index:
            return self.index[value]
        if not (isinstance(value, str) and canonical(value) in self.index):
            if self.bins and readings(str(value)):
                return bisect_right(self.bins, float(number_of(value)))
            with suppress(InputError, ValueError):
                return self.numbers.index(number_of(value))
            if isinstance(value, Real) and self.is_numeric:
                value = str(value)
        return position(value, self.index, f"{self.name} has no value")  # type: ignore[arg-type]

    @cached_property
    def is_numeric(self) -> bool:
        """Whether its values can be used as numbers."""
        with suppress(InputError):
            return bool(self.numeric_domain or self.numbers)
        return False

    @cached_property
    def numbers(self) -> tuple[Decimal, ...]:
        """The number of each code. Raises `InputError` if the listed values are not numbers."""
        if self.numeric_domain:
            return tuple(map(self.numeric_domain.number, range(len(self.numeric_domain))))
        spelled: dict[Decimal, str] = {}
        for value in self.values:
            if self.bins or not readings(value):
                kind = "a bin" if self.bins else "not a number"
                raise InputError(
                    f"{self.name} cannot be used as a number, as its value {value!r} is {kind}. "
                    "Name its values instead, as in an order 'a > b' or a test 'in {a, b}'.",
                    code="bad-number",
                )
            if (twin := spelled.setdefault(number_of(value), value)) != value:
                raise InputError(
                    f"{self.name} cannot be used as a number, as its values {twin} and {value} are "
                    "the same number. Name its values instead, or rename one.",
                    code="bad-number",
                )
        return tuple(spelled)

    def passing(self, test: ValueTest) -> int:
        """Return the set of the values that pass a test."""
        if self.numeric_domain:
            return self.numeric_domain.mask(test.intervals())
        if test.relation not in COMPARATORS:
            listed = mask_of(map(self.code, test.values))
            return listed if test.relation == "in" else listed ^ full(len(self.values))
        if self.bins:
            return self._bins_passing(test)
        (interval,) = test.intervals()
        return mask_of(code for code, number in enumerate(self.numbers) if interval.has(number))

    def _bins_passing(self, test: ValueTest) -> int:
        bound = float(number_of(test.values[0]))
        if bound not in self.bins or test.relation not in ("<", ">="):
            cuts = listing(text_of(number_of(cut)) for cut in self.bins)
            raise InputError(
                f"{self.name} is cut into bins, so it can only be tested with < or >= at a cut: "
                f"{cuts}. To compare exact numbers, declare it as 'numbers {quote(self.name)}'.",
                code="bad-number",
            )
        below = full(self.bins.index(bound) + 1)
        return below if test.relation == "<" else below ^ full(len(self.values))

    def tiers(self, direction: Direction) -> tuple[tuple[int, ...], ...]:
        """Return its values in tiers, the best first, or none if there are infinitely many."""
        if self.numeric_domain and not self.numeric_domain.samples:
            return ()
        is_by_bins = self.bins and direction.centre is None
        numbers = map(Decimal, range(len(self.values))) if is_by_bins else self.numbers
        by_cost = defaultdict(list)
        for code, number in enumerate(numbers):
            by_cost[direction.cost(number)].append(code)
        return tuple(tuple(by_cost[cost]) for cost in sorted(by_cost))
