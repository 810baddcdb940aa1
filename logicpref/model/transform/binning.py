"""Cuts `numbers` variables into a few listed values, for the work that cannot take any number.

A variable with few different numbers in the data keeps each as a value. Any other is cut into bins
of about equal counts (equal-frequency discretisation).
"""

import math
from bisect import bisect_right
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Codes, Floats, Ints, present
from logicpref.model.domain.numbers import EXACT, between, is_within_limits, number_of, text_of
from logicpref.model.domain.space import Space
from logicpref.model.domain.variable import Variable
from logicpref.model.parts.utility import floats_of

MOST_LISTED = 12  # numbers; with no more than so many in the data, each stays a value of its own
_BINS = 8  # fine enough to be useful, with enough comparisons left for each
_STEPS_IN_A_SPREAD = 500  # a cut is rounded to no finer than this, which drops float noise too
_FLOAT_PRECISION = 1e-14  # as a share of a number; any digits that are finer are float noise


def tidy(number: float, spread: float) -> Decimal:
    """A round number near this one, for data that is spread so widely.

    It is always within the limits on a number's digits, so that a model which names it can be read.
    """
    step = max((spread or abs(number) or 1) / _STEPS_IN_A_SPREAD, abs(number) * _FLOAT_PRECISION)
    power = max(-limits.NUMBER_DECIMALS, math.floor(math.log10(step)))
    most_steps = 10 ** (limits.NUMBER_DIGITS - power) - 1
    steps = max(-most_steps, min(most_steps, round(number / 10.0**power)))
    return number_of(text_of(Decimal(steps).scaleb(power, EXACT)))


def even_cuts(numbers: Floats, parts: int) -> list[Decimal]:
    """Return cuts for parts of about equal counts. Each is its part's lowest number, rounded."""
    cuts: list[float] = []
    rest = np.sort(numbers)
    # Each part takes its share of what is left, so that one very common number costs only one.
    while len(cuts) < parts - 1:
        rest = rest[rest > rest[(len(rest) - 1) // (parts - len(cuts))]]
        if not len(rest):
            break
        cuts.append(float(rest[0]))
    spread = float(np.subtract(*np.percentile(numbers, [95, 5]))) or float(np.ptp(numbers))
    return sorted({tidy(cut, spread) for cut in cuts or [float(numbers.max())]})


class Listed(NamedTuple):
    """A `numbers` variable as one with a few values.

    `codes` has the value for each code of its domain, and `cuts` lie between the values.
    """

    variable: Variable
    codes: Ints
    cuts: list[Decimal]


def listed(variable: Variable, seen: Ints) -> Listed:
    """Return a variable with a value for each number that was `seen`, or with bins if many were."""
    domain = variable.numeric_domain
    assert domain is not None
    numbers = list(map(domain.number, present(seen))) or [Decimal(0)]
    if len(numbers) <= MOST_LISTED:
        cuts = [_cut_between(low, high) for low, high in pairwise(numbers)]
        few = replace(variable, values=tuple(map(text_of, numbers)))
    else:
        cuts = even_cuts(floats_of(domain, seen), _BINS)
        words = list(map(text_of, cuts))
        names = (
            f"under_{words[0]}",
            *(f"{a}_to_{b}" for a, b in pairwise(words)),
            f"{words[-1]}_up",
        )
        few = replace(variable, values=names, bins=tuple(map(float, cuts)))
    codes = np.zeros(len(domain), dtype=np.int16)
    codes[1::2] = [bisect_right(cuts, number) for number in domain.breakpoints]
    return Listed(few, codes, cuts)


def _cut_between(low: Decimal, high: Decimal) -> Decimal:
    """A cut belongs to the part above it, so `high` serves if no number between can be written."""
    (cut,) = between(low, high)
    return cut if is_within_limits(cut) else high


class Binning:
    """A space in which each `numbers` variable is `listed`, by what some outcomes have."""

    def __init__(self, space: Space, *outcomes: Codes) -> None:
        self._old = space
        self.listed = {
            x: listed(space[x], np.concatenate([each[:, x] for each in outcomes]))
            for x in space.numeric_domains
        }
        variables = (
            self.listed[x].variable if x in self.listed else v
            for x, v in enumerate(space.variables)
        )
        self.space = Space(tuple(variables)) if self.listed else space

    def rows(self, outcomes: Codes) -> Codes:
        if not self.listed:
            return outcomes
        recoded = outcomes.copy()
        for x, own in self.listed.items():
            recoded[:, x] = own.codes[outcomes[:, x]]
        return recoded
