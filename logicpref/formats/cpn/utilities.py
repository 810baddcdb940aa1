"""Reads the statements of an additive utility, and the `range` of a numeric variable."""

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
from logicpref.model.parts.utility import Slope, Term


class Utilities(Preferences):
    """Collects the utility and the ranges, in addition to the net of `Preferences`."""

    def __init__(self, space: Space, declared: Declarations) -> None:
        super().__init__(space, declared)
        self._terms: list[Term] = []
        self._term_errors: dict[int, float] = {}
        self._slopes: list[Slope] = []
        self._worth_of_none: float | None = None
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
            self._none(name, amount)
            return
        x, (start, stop, tests) = self._variable(name), per_unit
        low, high = self._number_range(x, start, stop)
        slope = Slope(x, amount_in(amount), self._conditions(tests or []), low, high)
        if self.space[x].numeric_domain:
            self.space[x].number(1)  # on trial, this records that a bare number is in use
            self._slopes.append(slope._replace(error=None if error is None else _error(error)))
            return
        terms = lookup(lambda _: list(slope.as_terms(self.space[x])), name)
        if any(abs(term.amount) > limits.LARGEST_WORTH for term in terms):
            message = f"this makes a value worth more than the limit of {limits.LARGEST_WORTH:g}."
            raise WordError(message, amount, "bad-number")
        self._terms += terms

    def range(self, at: Place, name: Word, start: Word, stop: Word) -> None:
        x = self._variable(name)
        if not self.space[x].numeric_domain:
            raise WordError(f"the values of {name} are listed, so it needs no range.", name)
        if x in self._ranges:
            raise WordError(f"{name} already has a range. Remove one.", name, "duplicate")
        self._ranges[x] = self._number_range(x, start, stop)

    def _none(self, name: Word, amount: Word) -> None:
        if name.lower() != "none":
            start = f"utility {quote(name)}"
            hint = f"Write '{start}: {amount} per unit', or '{start} = VALUE: {amount}'."
            raise WordError(f"a worth is of a value, or of each unit. {hint}", name, "syntax")
        self._worth_of_none = (self._worth_of_none or 0) + amount_in(amount)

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
