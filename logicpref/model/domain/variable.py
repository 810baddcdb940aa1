"""`Variable`: a name and its values, and the translation between those values and their codes."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from numbers import Real
from typing import Literal, NamedTuple

from logicpref.base import limits
from logicpref.base.errors import InputError
from logicpref.base.masks import full, mask_of
from logicpref.base.names import canonical, index_of, position
from logicpref.base.phrases import listing, suggest
from logicpref.base.problems import Place
from logicpref.model.domain.intervals import COMPARATORS, Intervals, ValueTest
from logicpref.model.domain.numbers import (
    EXACT,
    Value,
    measure_of,
    number_of,
    plain,
    readings,
    text_of,
    unit_of,
    within_limits,
)
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.quoting import quote
from logicpref.model.domain.taxonomy import Taxonomy, codes_by_kind, misplaced_kind
from logicpref.model.domain.units import (
    UNITS,
    are_alike,
    common_unit,
    converted,
    converts,
    is_money_or_percent,
    symbol_of,
    unit_in_name,
)

LABEL_VALUES = ("no", "yes")

UnitOrigin = Literal["statement", "all numbers", "some numbers", "several units"]
"""Where a variable's unit comes from: a `unit` statement; all of its numbers in the model or its
column; some of them, while others are bare; or numbers in several units, of which it is one."""


def unit_statement(name: str, unit: str) -> str:
    return f"unit {quote(name)}: {unit}"


def stated_unit(name: str, word: str) -> str:
    """Return the symbol of the unit that is stated for a variable or a feature of this name."""
    unit = symbol_of(word)
    if unit is None:
        message = f"{str(word)[:60]!r} is not one of the units that are known."
        raise InputError(f"{message} {suggest(word, UNITS)}", code="unknown-name")
    named = unit_in_name(name)
    if named and converts(named, unit) and not are_alike([named, unit]):
        message = f"the name {name} says that its numbers are in {named}, and not in {unit}."
        raise InputError(f"{message} Write {unit_statement(name, named)!r}.", code="bad-statement")
    return unit


def number_in(unit: str | None, name: str, value: Value) -> Decimal:
    """Return a value of the variable or feature `name` as a number in its `unit`."""
    number, written = measure_of(value)
    if written is None or (unit is None and is_money_or_percent(written)):
        return number
    if unit is None:
        raise InputError(
            f"{str(value)[:60]!r} has a unit, but that of {name} is not known. Say which unit its "
            f"bare numbers are in, as in {unit_statement(name, written)!r}.",
            code="bad-number",
        )
    if not converts(written, unit):
        message = f"{str(value)[:60]!r} is in {written}, but {name} is in {unit}."
        raise InputError(f"{message} Write it in {unit}.", code="bad-number")
    return within_limits(converted(number, written, unit))


class AnyNumber(tuple[str, ...]):
    """What `Model.variables` gives for a `numbers` variable: the numbers that the model names."""


class Ordered(tuple[str, ...]):
    """The values of an ordered variable, from the least, as `build` takes them.

    Example:
        >>> import logicpref as lp
        >>> sizes = {"size": lp.Ordered(["small", "medium", "large"])}
        >>> model = lp.build(sizes, [lp.Prefer("size", "higher")])
        >>> lp.best(model, given={"size": "< large"}).optima[0].outcome
        {'size': 'medium'}
    """

    def __new__(cls, values: Sequence[str]) -> "Ordered":
        if isinstance(values, Set | str) or not isinstance(values, Iterable):
            raise InputError(f"ordered values must be a list or a tuple, not {values!r}.")
        return super().__new__(cls, values)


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
    `bins[i-1]` up to, but not including, `bins[i]`. All its numbers are in its `unit`, if any.
    The values of an `ordered` variable are a scale, from the least. `kinds` is its `Taxonomy`.
    """

    name: str
    values: Sequence[str]
    label: bool = False
    bins: tuple[float, ...] = ()
    place: Place | None = field(default=None, compare=False)
    unit: str | None = None
    unit_origin: UnitOrigin = field(default="statement", compare=False)
    ordered: bool = False
    kinds: Taxonomy = ()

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

    @cached_property
    def value_kinds(self) -> dict[str, list[int]]:
        """The codes of the values under each of its kinds. A label's kinds are not of this sort."""
        return {} if self.label else codes_by_kind(self.kinds)

    def with_order_checked(self) -> "Variable":
        """Return it, unless it is ordered against its own numbers, so that `<` is ambiguous."""
        numbers = self.numbers if self.ordered and self.is_numeric else ()
        for (low, high), (first, second) in zip(pairwise(numbers), pairwise(self.index)):
            if low > high:
                raise InputError(
                    f"the values of {self.name} are numbers, and {first} is not less than "
                    f"{second}. List them from the least, or give them names that are not numbers.",
                    code="bad-number",
                )
        return self

    def stated_in(self, word: str) -> "Variable":
        """Return it with a stated unit, which its listed numbers must be able to have."""
        variable = replace(self, unit=stated_unit(self.name, word))
        numbers = [variable.number(v) for v in self.index if readings(v) and not self.bins]
        if not (self.numeric_domain or self.bins or numbers):
            raise InputError(
                f"the values of {self.name} are not numbers, so it has no unit.",
                code="bad-statement",
            )
        return variable.with_order_checked()

    @property
    def has_stated_unit(self) -> bool:
        return self.unit is not None and self.unit_origin == "statement"

    @cached_property
    def units_of_values(self) -> list[str]:
        """The units that its listed values are written in, such as `GB` and `TB`."""
        return sorted(
            {unit for value in self.index if (unit := unit_of(value))} if not self.bins else ()
        )

    @cached_property
    def measured_in(self) -> str | None:
        """The unit of its numbers: its own, or else one to which its listed values convert."""
        if self.unit or not (units := self.units_of_values):
            return self.unit
        # Beside 256GB and 1TB, the value 512 could be in either unit.
        has_bare = any(any(readings(value).values()) and not unit_of(value) for value in self.index)
        if not all(converts(unit, units[0]) for unit in units) or (
            has_bare and not are_alike(units)
        ):
            return None
        return common_unit(units)

    def number(self, value: Value) -> Decimal:
        """Return the number that a value such as `1.5`, `1.5 kg` or `1500 g` is in its unit."""
        return number_in(self.measured_in, self.name, value)

    def require_clear(self, value: Value) -> None:
        """Refuse a bare number in a condition, if it could be in any of several units."""
        if self.has_stated_unit or (isinstance(value, str) and canonical(value) in self.index):
            return
        is_mixed = self.unit_origin == "several units" or not are_alike(self.units_of_values)
        if is_mixed and (unit := self.measured_in) and readings(str(value)):
            number, written = measure_of(value)
            if number and not written:
                raise InputError(
                    f"{self.name} has numbers in several units, so {value} needs one too. Write it "
                    f"as in '{value} {unit}', or add {unit_statement(self.name, unit)!r} to the "
                    "model.",
                    code="bad-number",
                )

    def value(self, code: int) -> Value:
        return (
            self.values[code]
            if self.numeric_domain is None
            else plain(self.numeric_domain.number(code))
        )

    def code(self, value: Value) -> int:
        """Return a value's code. Text is matched exactly first, and then as a number or a bin."""
        if self.numeric_domain:
            return self.numeric_domain.code(self.number(value))
        if isinstance(value, str) and value in self.index:
            return self.index[value]
        if not (isinstance(value, str) and canonical(value) in self.index):
            if codes := self.value_kinds.get(canonical(str(value))):
                advice = "Kinds are no part of an outcome, so name one of these values."
                raise misplaced_kind(str(value), self.name, (self.values[c] for c in codes), advice)
            if self.bins and readings(str(value)):
                return bisect_right(self.bins, float(self.number(value)))
            if self.is_numeric and isinstance(value, str) and unit_of(value):
                self.number(value)  # a wrong unit has an error of its own
            with suppress(InputError, ValueError):
                return self.numbers.index(self.number(value))
            if isinstance(value, Real) and self.is_numeric:
                value = str(value)
        return position(value, self.index, f"{self.name} has no value")  # type: ignore[arg-type]

    def codes(self, value: Value) -> list[int]:
        """Return the code of a value, or the codes of all the values under a kind."""
        if not (self.value_kinds and isinstance(value, str)):
            return [self.code(value)]
        with suppress(InputError):
            return self.value_kinds.get(canonical(value)) or [self.code(value)]
        names = dict.fromkeys(self.value_kinds, 0) | self.index
        return [position(value, names, f"{self.name} has no value or kind")]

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
        if self.units_of_values and not self.measured_in:
            raise InputError(
                f"{self.name} cannot be used as a number, as its values are in "
                f"{listing(self.units_of_values)} and cannot all be put in one. Name its "
                "values instead, or write them all in one unit.",
                code="bad-number",
            )
        for value in self.values:
            if self.bins or not readings(value):
                kind = "a bin" if self.bins else "not a number"
                raise InputError(
                    f"{self.name} cannot be used as a number, as its value {value!r} is {kind}. "
                    "Name its values instead, as in an order 'a > b' or a test 'in {a, b}'.",
                    code="bad-number",
                )
            if (twin := spelled.setdefault(self.number(value), value)) != value:
                raise InputError(
                    f"{self.name} cannot be used as a number, as its values {twin} and {value} are "
                    "the same number. Name its values instead, or rename one.",
                    code="bad-number",
                )
        return tuple(spelled)

    def passing(self, test: ValueTest) -> int:
        """Return the set of the values that pass a test."""
        if self.numeric_domain:
            return self.numeric_domain.mask(self._intervals(test))
        if test.relation not in COMPARATORS:
            listed = mask_of(code for value in test.values for code in self.codes(value))
            return listed if test.relation == "in" else listed ^ full(len(self.values))
        if self.ordered and not self._reads_as_number(test.values[0]):
            passes, bound = COMPARATORS[test.relation], self.code(str(test.values[0]))
            return mask_of(code for code in range(len(self.values)) if passes(code, bound))
        if self.bins:
            return self._bins_passing(test)
        numbers, (interval,) = self.numbers, self._intervals(test)
        return mask_of(code for code, number in enumerate(numbers) if interval.has(number))

    def _reads_as_number(self, bound: Value) -> bool:
        """Return whether the bound of an ordered variable is a number, and not a value's name."""
        text = canonical(str(bound))
        return bool((self.bins or self.is_numeric) and text not in self.index and readings(text))

    def _intervals(self, test: ValueTest) -> Intervals:
        return test._replace(values=tuple(plain(self.number(v)) for v in test.values)).intervals()

    def _bins_passing(self, test: ValueTest) -> int:
        bound = float(self.number(test.values[0]))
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
        is_by_place = (self.bins or self.ordered) and direction.centre is None
        numbers = map(Decimal, range(len(self.values))) if is_by_place else self.numbers
        by_cost = defaultdict(list)
        for code, number in enumerate(numbers):
            by_cost[direction.cost(number)].append(code)
        return tuple(tuple(by_cost[cost]) for cost in sorted(by_cost))
