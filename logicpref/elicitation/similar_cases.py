"""Starts an interview from the vote of the cases nearest to a problem, as `recommend` takes it.

The person's utility is taken to fall with the distance from an unknown ideal solution. The vote
gives each possible ideal value a chance. The prior's components match the mean and the covariance
of that lottery, and add some independent variation.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.cbr.casebase import CaseBase
from logicpref.cbr.likelihood import MAX_BETA
from logicpref.cbr.solutions import NumberRange
from logicpref.elicitation.features import Feature
from logicpref.elicitation.prior import PriorComponent
from logicpref.model.domain.conditions import Condition
from logicpref.model.domain.intervals import Interval
from logicpref.model.domain.numbers import INFINITY
from logicpref.model.model import Model
from logicpref.model.parts.utility import Slope, Term
from logicpref.solvers.deadline import Deadline, or_undecided

# In an interview, people answer with more care than past feedback shows. This is the least that a
# variable's ideal value gains in utility, against another name or the far end of its likely
# numbers.
_LEAST_GAIN = 2.5
_UNEVEN = 0.25  # of that gain: some variables matter more than others
_LIKELY_NUMBERS = 11  # a dozen questions can hardly tell more of them apart
_ROUNDING = 0.02  # of the span of the likely numbers, which is a fifth of the gap between two


class CasePrior(NamedTuple):
    """The prior's `components`, and for each number, its `ranges` and its `likely` values."""

    components: list[PriorComponent]
    ranges: Mapping[int, tuple[Decimal, Decimal]]
    likely: Mapping[int, Sequence[Decimal]]


def prior_of_cases(
    model: Model, problem: Mapping[str, str | float], deadline: Deadline
) -> CasePrior:
    """Return what the nearest cases' vote says about a person who has this problem."""
    base = CaseBase.of(model)
    retriever, coded = base.retriever(deadline), model.cases.problem(problem)
    with or_undecided("the nearest cases had voted"):
        voter = base.voter(retriever, None, MAX_BETA, deadline)
        near = base.nearest(base.distances(coded, retriever), voter.k)
        chances, quantiles = base.forecast(voter, near, retriever.share_lacking(coded), deadline)
    distance, grid, ranges = voter.listed, voter.listed.grid, base.solutions.ranges
    gains = voter.beta * distance.weights / distance.total
    likely = {x: _likely_numbers(ranges[x], own) for x, own in zip(ranges, quantiles.T)}
    found: list[PriorComponent] = []
    for x, size in enumerate(grid.space.sizes):
        if x in ranges:
            found += _of_number(x, likely[x], gains[x], ranges[x])
            continue
        terms = [Term((Condition(x, 1 << value),), 1.0) for value in range(size)]
        steps = distance.steps.get(x, 1 - np.eye(size))
        closeness = 1 - steps / max(1, steps.max())
        found += _lottery(x, terms, closeness, chances[grid.block(x)], max(_LEAST_GAIN, gains[x]))
    for x, members in enumerate(grid.space.label_kinds.values(), len(grid.space)):
        is_off = Term(tuple(Condition(member, 1) for member in members), 1.0)
        if_ideal, gain = np.array([[1], [-1]]), max(_LEAST_GAIN, gains[x])
        found += _lottery(members[0], [is_off], if_ideal, chances[grid.block(x)], gain)
    return CasePrior(found, {x: (own.low, own.high) for x, own in ranges.items()}, likely)


def _likely_numbers(own: NumberRange, quantiles: Floats) -> list[Decimal]:
    """Return round numbers at even steps through the quantiles. One may occur several times."""
    levels = (np.arange(_LIKELY_NUMBERS) + 0.5) / _LIKELY_NUMBERS
    positions = np.quantile(quantiles, levels).clip(0, own.end)
    within = Interval(own.low, own.high, has_low=True, has_high=True)
    room = _ROUNDING * float(np.ptp(positions))
    return [own.rounded(position, within, room) for position in positions.tolist()]


def _of_number(
    x: int, likely: Sequence[Decimal], gain: float, own: NumberRange
) -> Iterator[PriorComponent]:
    """The utility rises up to the ideal number and falls after it, so it is a sum of slopes."""
    numbers, times = np.unique(np.array(likely), return_counts=True)
    slopes = [Slope(x, 1, (), *ends) for ends in pairwise([-INFINITY, *numbers, INFINITY])]
    signs = 2 * np.tri(len(numbers), len(slopes)) - 1
    span = float(numbers[-1] - numbers[0] or own.width)
    per_unit = max(2 * _LEAST_GAIN / span, gain / float(own.width))
    return _lottery(x, slopes, signs, times / times.sum(), per_unit)


def _lottery(
    x: int, features: Sequence[Feature], if_ideal: Floats, chances: Floats, gain: float
) -> Iterator[PriorComponent]:
    """Yield the components of one variable.

    For each possible ideal value, `if_ideal` has a row with each feature's share of the gain.
    """
    mean = chances @ if_ideal
    yield PriorComponent(x, dict(zip(features, mean.tolist())), gain, spread=0)
    for own, chance in zip((if_ideal - mean).tolist(), chances.tolist()):
        yield PriorComponent(x, dict(zip(features, own)), spread=gain * math.sqrt(chance))
    yield from (PriorComponent(x, {feature: 1}, spread=gain * _UNEVEN) for feature in features)
