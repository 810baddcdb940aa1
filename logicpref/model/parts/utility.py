"""An additive utility: an outcome's utility is the sum of the terms whose conditions it meets.

A term on one variable is a part-worth, as in conjoint analysis, and one on two is an interaction. A
`numbers` variable has slopes instead, which together make a piecewise linear curve. A utility
orders outcomes that the net leaves incomparable, and never affects a verdict. A `Spread` says how
people differ from it, which only market shares take into account.
"""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Codes, Floats, Ints
from logicpref.base.masks import full, members, only
from logicpref.model.domain.conditions import Conditions, can_hold, conjoin, rows_meeting
from logicpref.model.domain.numbers import INFINITY, text_of
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.space import Space
from logicpref.model.domain.variable import Variable

_DIGITS = 4  # significant digits of a learned amount, which is never known any better
_FLOAT_DIGITS = 17  # so many digits write any float exactly
# Floats have 16 digits, and a few of those are lost in sums. So a worth that is smaller than this,
# or a difference that is a smaller share of two numbers, cannot be told from a rounding error.
_NOISE = 1e-12


class Term(NamedTuple):
    """An amount of utility that counts wherever the conditions hold."""

    conditions: Conditions
    amount: float


class Slope(NamedTuple):
    """Where the conditions hold, each unit of a `numbers` variable is worth this amount.

    Only the units from `low` to `high` count, so that several slopes make a curve with no jumps.
    `error` is the amount's standard error, if it was learned.
    """

    variable: int
    amount: float
    conditions: Conditions = ()
    low: Decimal = -INFINITY
    high: Decimal = INFINITY
    error: float | None = None

    def units(self, numbers: Floats) -> Floats:
        low, high = float(self.low), float(self.high)
        return np.asarray(np.clip(numbers, low, high) - (low if self.low.is_finite() else 0))

    def reach(self, numbers: Floats) -> float:
        """The most units, of either sign, that it counts for any of these numbers."""
        return float(np.abs(self.units(numbers)).max(initial=0))

    def worths(self, space: Space, outcomes: Codes) -> Floats:
        numbers = floats_of(space.numeric_domains[self.variable], outcomes[:, self.variable])
        return self.amount * self.units(numbers) * rows_meeting(outcomes, self.conditions)

    def as_terms(self, variable: Variable) -> Iterator[Term]:
        """Yield the same as a term for each value, for a variable that has finitely many."""
        for code, units in enumerate(self.units(np.array(variable.numbers, dtype=float)).tolist()):
            conditions = conjoin([(self.variable, 1 << code), *self.conditions])
            if can_hold(conditions):
                yield Term(conditions, float(f"{self.amount * units:.15g}"))

    def segment_text(self) -> str:
        """Return words such as ` from 2 to 5`, with a space before them, or nothing."""
        start = f" from {text_of(self.low)}" if self.low.is_finite() else ""
        return start + (f" to {text_of(self.high)}" if self.high.is_finite() else "")


class Spread(NamedTuple):
    """How people differ in a worth: each adds `part` to the utility `shift + deviation * z` times.

    `part` has an amount of 1, and None stands for the no-choice alternative. The person's z is
    standard normal. Spreads with the same `taste` share it, and all others are independent.
    """

    part: Term | Slope | None
    deviation: float
    shift: float = 0.0
    taste: str | None = None


def vary_enough(numbers: Floats) -> bool:
    """Whether some numbers differ within their first 12 digits, which a slope needs.

    A slope that told apart any closer numbers would make utilities so large that the worths of all
    other variables were lost to rounding.
    """
    return bool(np.ptp(numbers) > _NOISE * np.abs(numbers).max())


def rounded_amount(amount: float, reach: float = 1.0) -> float:
    """Round a learned amount that is multiplied by at most `reach` units, whatever their scale.

    It keeps four significant digits, and more where the product needs them to be right to about
    three decimals, as with a slope on years. If the product is mere rounding noise, it becomes 0.
    The result is within the limit on a worth, so that it can be read again.
    """
    amount = max(-limits.LARGEST_WORTH, min(limits.LARGEST_WORTH, amount))
    product = abs(amount) * reach
    if 0 < product < _NOISE:
        return 0.0
    digits = min(_FLOAT_DIGITS, _DIGITS + math.floor(math.log10(max(1, product))))
    return float(f"{amount:.{digits}g}") + 0.0


def floats_of(domain: NumericDomain, codes: Ints) -> Floats:
    """Return the number of each code, as a float."""
    distinct, which = np.unique(codes, return_inverse=True)
    return np.array([float(domain.number(code)) for code in distinct.tolist()])[which]


def utilities(terms: Sequence[Term], outcomes: Codes) -> Floats:
    """Return the sum of the terms for each row of a code array."""
    by_column = np.asfortranarray(outcomes)
    total = np.zeros(len(outcomes))
    for term in terms:
        total += term.amount * rows_meeting(by_column, term.conditions)
    return total


def terms_by_variable(space: Space, terms: Sequence[Term]) -> list[list[Term]]:
    found: list[list[Term]] = [[] for _ in space.variables]
    for term in terms:
        for x, _ in term.conditions:
            found[x].append(term)
    return found


def local_utility(space: Space, terms: Sequence[Term], axes: Sequence[int]) -> Floats:
    """Return the sum of some terms, as an array with an axis for each of these variables."""
    total = np.zeros([space.sizes[x] for x in axes])
    for term in terms:
        tested = dict(term.conditions)
        if all(values.bit_count() == 1 for values in tested.values()):
            total[*(only(tested[x]) if x in tested else slice(None) for x in axes)] += term.amount
        elif can_hold(term.conditions):
            cells = [members(tested.get(x, full(space.sizes[x]))) for x in axes]
            total[np.ix_(*cells)] += term.amount
    return total
