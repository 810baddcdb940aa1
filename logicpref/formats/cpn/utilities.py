"""Reads an additive utility with its spreads, and the `range` of a numeric variable."""

from decimal import Decimal
from typing import Any

from logicpref.base import limits
from logicpref.base.problems import Place
from logicpref.formats.cpn.declarations import Declarations, lookup
from logicpref.formats.cpn.preferences import Preferences
from logicpref.formats.cpn.syntax import Test, Word, WordError
from logicpref.model.domain.numbers import INFINITY
from logicpref.model.domain.quoting import quote
from logicpref.model.domain.space import Space
from logicpref.model.parts.cases import number
from logicpref.model.parts.utility import Slope, Spread, Term


class Utilities(Preferences):
    """Collects the utility and the ranges, in addition to the net of `Preferences`."""

    def __init__(self, space: Space, declared: Declarations) -> None:
        super().__init__(space, declared)
        self._terms: list[Term] = []
        self._term_errors: dict[int, float] = {}
        self._slopes: list[Slope] = []
        self._worth_of_none: float | None = None
        self._spreads: list[Spread] = []
        self._ranges: dict[int, tuple[Decimal, Decimal]] = {}

    def utility(self, at: Place, tests: list[Test], amount: Word, error: Word | None) -> None:
        if error is not None:
            self._term_errors[len(self._terms)] = _error(error)
        self._terms.append(Term(self._conditions(tests), amount_in(amount)))

    def slope(
        self, at: Place, name: Word, amount: Word, per_unit: list[Any] | None, error: Word | None
    ) -> None:
        """Apply `utility NAME: ...`: a part-worth per unit, or else that of choosing `none`.

        For a variable with listed values, a part-worth per unit becomes one term for each value.
        """
        if per_unit is None:
            _require_none("utility", name, amount)
            self._worth_of_none = (self._worth_of_none or 0) + amount_in(amount)
            return
        for part in self._per_unit(name, amount_in(amount), per_unit):
            if isinstance(part, Slope):
                self._slopes.append(part._replace(error=None if error is None else _error(error)))
            else:
                _require_within_limit(part.amount, amount)
                self._terms.append(part)

    def spread(
        self, at: Place, tests: list[Test], amount: Word, shift: Word | None, taste: Word | None
    ) -> None:
        self._spread(Term(self._conditions(tests), 1), amount, shift, taste)

    def spread_of(
        self,
        at: Place,
        name: Word,
        amount: Word,
        per_unit: list[Any] | None,
        shift: Word | None,
        taste: Word | None,
    ) -> None:
        """Apply `spread NAME: ...`. By default, the units of one variable are all one taste."""
        if per_unit is None:
            _require_none("spread", name, amount)
            self._spread(None, amount, shift, taste)
            return
        own = self.space.names[self._variable(name)] if taste is None else taste
        for part in self._per_unit(name, 1, per_unit):
            self._spread(part, amount, shift, own)

    def _spread(
        self, part: Term | Slope | None, amount: Word, shift: Word | None, taste: str | None
    ) -> None:
        units = part.amount if part else 1
        deviation, mean = (0.0 if w is None else units * amount_in(w) for w in (amount, shift))
        _require_within_limit(max(abs(deviation), abs(mean)), amount)
        if deviation < 0 and taste is None:
            message = "a spread is a standard deviation, so it cannot be negative on its own."
            advice = "To make it go against another, end both with the same 'with NAME'."
            raise WordError(f"{message} {advice}", amount, "bad-number")
        part, taste = part and part._replace(amount=1), None if taste is None else str(taste)
        self._spreads.append(Spread(part, deviation, mean, taste))

    def _per_unit(self, name: Word, amount: float, per_unit: list[Any]) -> list[Slope] | list[Term]:
        """Return a slope, or for a variable with listed values, a term for each value."""
        x, (start, stop, tests) = self._variable(name), per_unit
        low, high = self._number_range(x, start, stop)
        slope = Slope(x, amount, self._conditions(tests or []), low, high)
        if self.space[x].numeric_domain:
            self.space[x].number(1)  # on trial, this records that a bare number is in use
            return [slope]
        return lookup(lambda _: list(slope.as_terms(self.space[x])), name)

    def range(self, at: Place, name: Word, start: Word, stop: Word) -> None:
        x = self._variable(name)
        if not self.space[x].numeric_domain:
            raise WordError(f"the values of {name} are listed, so it needs no range.", name)
        if x in self._ranges:
            raise WordError(f"{name} already has a range. Remove one.", name, "duplicate")
        self._ranges[x] = self._number_range(x, start, stop)

    def _number_range(
        self, x: int, start: Word | None, stop: Word | None
    ) -> tuple[Decimal, Decimal]:
        """Return the two ends of a range of variable x. An end that is left out is infinite."""
        for word in (start, stop):
            if word is not None and self.space[x].numeric_domain:
                lookup(self.space[x].code, word)
        low = -INFINITY if start is None else lookup(self.space[x].number, start)
        high = INFINITY if stop is None else lookup(self.space[x].number, stop)
        if stop is not None and low > high:
            raise WordError("the second number must not be below the first.", stop, "bad-number")
        return low, high


def amount_in(word: Word, largest: float = limits.LARGEST_WORTH) -> float:
    """Read a number, which must be small enough that sums of many stay finite."""
    amount = lookup(number, word)
    if abs(amount) > largest:
        raise WordError(f"this number is too large; the limit is {largest:g}.", word, "bad-number")
    return amount


def _error(word: Word) -> float:
    if (error := amount_in(word)) < 0:
        raise WordError("a standard error cannot be negative.", word, "bad-number")
    return error


def _require_none(keyword: str, name: Word, amount: Word) -> None:
    if name.lower() != "none":
        start = f"{keyword} {quote(name)}"
        hint = f"Write '{start}: {amount} per unit', or '{start} = VALUE: {amount}'."
        raise WordError(f"a worth is of a value, or of each unit. {hint}", name, "syntax")


def _require_within_limit(worth: float, word: Word) -> None:
    if abs(worth) > limits.LARGEST_WORTH:
        message = f"this makes a value worth more than the limit of {limits.LARGEST_WORTH:g}."
        raise WordError(message, word, "bad-number")
