"""The normal prior over a person's utility, as a sum of independent components.

A component is a pattern of features, such as "more memory, if it is for video", times a normal
amount. Each value and each number gets a component with mean zero. Each stated rule gets one with a
positive mean, and shrinks its variable's other components if it orders all the values. A priority
shrinks the variables that it outweighs. If the model has a utility, that is the mean.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, cast

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Codes, Floats, Ints, present
from logicpref.base.errors import TooLargeError
from logicpref.base.masks import mask_of, members
from logicpref.elicitation.features import Feature, Features
from logicpref.learning.stated import split_by_intervals
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.rules import Rule, Tiers, ordinary
from logicpref.model.domain.conditions import Condition, Conditions, uncovered
from logicpref.model.domain.numbers import INFINITY
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.variable import Direction
from logicpref.model.model import Model
from logicpref.model.parts.utility import Slope, Term, floats_of, utilities, vary_enough
from logicpref.model.transform.binning import MOST_LISTED

# These are standard deviations in utility, where 1 turns even odds into nearly three to one.
_WORTH = 1.0  # of a value, or of one standard deviation of a number, as in `learn`
_DEPARTURE = 1.0  # of one of a few numbers from their line: as much as of any value
_SHARE_WITH_A_RULE = 0.35  # the share of both that is left where rules order all of a variable
# The share of everything that is left to a variable that others outweigh.
_SHARE_IF_OUTWEIGHED = 0.5
# A rule tells a worth's sign, but not its size. These are the moments of half of a normal.
_RULE_MEAN, _RULE_SPREAD = 1.0, 0.6
_SHARE_WITH_A_UTILITY = 0.6  # how far people deviate from a survey's utility, against `_WORTH`
_MOST_RULES = 1500  # with more, rules still bind, but are too many to get a component each


@dataclass(frozen=True, eq=False)
class Prior:
    """A normal prior: the coefficients are `mean + factors @ z`, where z is standard normal.

    `factors` has the shape (features, components).
    """

    features: Features
    mean: Floats
    factors: Floats


class PriorComponent(NamedTuple):
    """A `pattern` of features, times a normal amount with this `mean` and standard deviation.

    `variable` is the variable that it is about, or -1 if it is about several.
    """

    variable: int
    pattern: Mapping[Feature, float]
    mean: float = 0.0
    spread: float = _WORTH

    def times(self, share: float) -> "PriorComponent":
        """Return the component with its mean and its spread scaled by `share`."""
        return self._replace(mean=self.mean * share, spread=self.spread * share)


def prior_of(model: Model, components: Sequence[PriorComponent]) -> Prior:
    """Sum independent components into one prior."""
    owners = {
        feature: _owner(feature, each.variable) for each in components for feature in each.pattern
    }
    uncertain = [each for each in components if each.spread]
    limits.COEFFICIENTS.check(len(uncertain), "this interview")
    features = Features(model, owners)
    mean, factors = np.zeros(len(features)), np.zeros((len(features), len(uncertain)))
    for component in components:
        for feature, amount in component.pattern.items():
            mean[features.column[feature]] += amount * component.mean
    for at, component in enumerate(uncertain):
        for feature, amount in component.pattern.items():
            factors[features.column[feature], at] = amount * component.spread
    return Prior(features, mean, factors)


def _owner(feature: Feature, variable: int) -> int:
    """Return the variable that a feature counts for when reasons are given."""
    if isinstance(feature, Slope):
        return feature.variable
    tested = [x for x, _ in feature.conditions]
    return variable if variable in tested else tested[0]


def components_of(model: Model, sample: Codes) -> list[PriorComponent]:
    """Return the default components. The `sample` tells which values occur, and their spread."""
    net = model.net
    outweighed = {x for each in net.priorities for tier in each.tiers[1:] for x in tier}
    found: list[PriorComponent] = []
    for x in range(len(model.space)):
        own = _VariableComponents(net, x, sample[:, x])
        rules = net.rules_of[x] if len(net.rules) <= _MOST_RULES else ()
        is_ordered = any(rule.direction or len(rule.tiers) == own.classes for rule in rules)
        components = [each.times(_SHARE_WITH_A_RULE if is_ordered else 1) for each in own.free()]
        components += (each for rule in rules for each in own.of_rule(rule))
        found += (each.times(_SHARE_IF_OUTWEIGHED if x in outweighed else 1) for each in components)
    found += _of_totals(model, sample)
    if not model.has_utility:
        return found
    uncertain = (
        each._replace(mean=0, spread=each.spread * _SHARE_WITH_A_UTILITY) for each in found
    )
    return [*uncertain, _of_utility(model)]


class _VariableComponents:
    """Makes the components of one variable. `classes` counts its distinguishable values."""

    def __init__(self, net: Net, x: int, codes: Ints) -> None:
        self._net, self._x, self._codes = net, x, codes
        self._variable = net.space[x]
        self._seen = list(dict.fromkeys(net.classes.of(x, code) for code in present(codes)))
        self.classes = len(self._seen)

    def _term(self, values: int, conditions: Conditions = ()) -> Term:
        return Term((Condition(self._x, values), *conditions), 1.0)

    def free(self) -> Iterator[PriorComponent]:
        """Yield the components with mean zero, which the variable has whatever the rules say."""
        if self.classes < 2:
            return
        is_ordered = self._variable.bins or self._variable.is_numeric
        if self._variable.numeric_domain:
            yield from self._of_any_number()
        elif self.classes > 2 and is_ordered and vary_enough(self._numbers):
            yield from self._of_listed_numbers()
        else:
            yield from (PriorComponent(self._x, {self._term(values): 1}) for values in self._seen)

    @cached_property
    def _numbers(self) -> Floats:
        variable = self._variable
        if variable.numeric_domain:
            return floats_of(variable.numeric_domain, self._codes)
        listed = range(len(variable.values)) if variable.bins else variable.numbers
        return np.asarray(np.array(listed, dtype=float)[self._codes])

    def _of_listed_numbers(self) -> Iterator[PriorComponent]:
        """Yield components for listed numbers. Indifferent ones count as the first of them."""
        number_of_code = dict(zip(self._codes.tolist(), self._numbers.tolist()))
        firsts = (next(c for c in members(each) if c in number_of_code) for each in self._seen)
        numbers = np.array([number_of_code[code] for code in firsts])
        terms = list(map(self._term, self._seen))
        for worths in _shapes(numbers, self._numbers):
            yield PriorComponent(self._x, dict(zip(terms, worths.tolist())))

    def _of_any_number(self) -> Iterator[PriorComponent]:
        """Yield a slope, and departures from it if the variable has few numbers on offer."""
        domain = cast(NumericDomain, self._variable.numeric_domain)
        if not vary_enough(self._numbers):
            return
        present_numbers = list(map(domain.number, present(self._codes)))
        numbers = np.array(present_numbers, dtype=float)
        if len(present_numbers) > MOST_LISTED or not all(
            map(vary_enough, map(np.array, pairwise(numbers)))
        ):
            yield PriorComponent(self._x, {Slope(self._x, 1): 1 / self._numbers.std()})
            return
        ends = pairwise([-INFINITY, *present_numbers[1:-1], INFINITY])
        segments = [Slope(self._x, 1, (), low, high) for low, high in ends]
        for worths in _shapes(numbers, self._numbers):
            slopes = np.diff(worths) / np.diff(numbers)
            yield PriorComponent(self._x, dict(zip(segments, slopes.tolist())))

    def of_rule(self, rule: Rule) -> Iterator[PriorComponent]:
        """Yield a component with a positive mean, whose pattern follows the rule's order."""
        pattern: dict[Feature, float] = {}
        for scope in self._scopes(rule) if self.classes > 1 else ():
            if self._variable.numeric_domain and rule.direction:
                pattern |= self._direction(rule.direction, scope)
            elif len(rule.tiers) > 1:
                pattern |= self._tiers(rule.tiers, scope)
        if pattern:
            yield PriorComponent(self._x, pattern, _RULE_MEAN, _RULE_SPREAD)

    def _scopes(self, rule: Rule) -> list[Conditions]:
        """Return the conditions under which a rule applies, with `otherwise` spelled out."""
        if not rule.otherwise:
            return [rule.conditions]
        covers = (each.conditions for each in ordinary(self._net.rules_of[self._x]))
        with suppress(TooLargeError):
            pieces = uncovered(self._net.space.sizes, covers)
            return [
                scope for piece in pieces for scope in split_by_intervals(self._net.space, piece)
            ]
        return []

    def _tiers(self, tiers: Tiers, scope: Conditions) -> dict[Feature, float]:
        worths = np.linspace(1, -1, len(tiers))
        classes = (self._net.classes.widened(self._x, mask_of(tier)) for tier in tiers)
        return {
            Term(conditions, 1.0): worth
            for values, worth in zip(classes, (worths / worths.std()).tolist())
            for conditions in split_by_intervals(
                self._net.space, self._term(values, scope).conditions
            )
        }

    def _direction(self, direction: Direction, scope: Conditions) -> dict[Feature, float]:
        if not vary_enough(self._numbers):
            return {}
        whole = Slope(self._x, 1, scope)
        signs = {whole: 1 if direction.word == "higher" else -1}
        if direction.centre is not None:
            signs = {
                whole._replace(high=direction.centre): 1,
                whole._replace(low=direction.centre): -1,
            }
        worths = sum(sign * slope.units(self._numbers) for slope, sign in signs.items())
        spread = float(np.std(worths)) or float(self._numbers.std())
        pattern: dict[Feature, float] = {slope: sign / spread for slope, sign in signs.items()}
        if scope:  # or else the rule would make its own conditions look good or bad
            pattern[Term(scope, 1.0)] = -float(np.mean(worths)) / spread
        return pattern


def _shapes(numbers: Floats, sample: Floats) -> list[Floats]:
    """Return patterns of part-worths over some numbers: a line, and departures from it.

    The departures are a Gaussian process with an exponential kernel, so near numbers depart alike.
    """
    scaled = (numbers - sample.mean()) / sample.std()
    if not 2 < len(numbers) <= MOST_LISTED:
        return [scaled]
    kernel = np.exp(-np.abs(scaled[:, np.newaxis] - scaled)) + 1e-9 * np.eye(len(scaled))
    return [scaled, *(_DEPARTURE * np.linalg.cholesky(kernel).T)]


def _of_totals(model: Model, sample: Codes) -> Iterator[PriorComponent]:
    """Yield a component for each total, such as a price, since it may matter as a whole."""
    for total in model.totals:
        parts = [
            Term(conditions, float(amount)) for conditions, amount in total.parts if conditions
        ]
        if spread := float(utilities(parts, sample).std()):
            yield PriorComponent(-1, _pattern_of(parts)).times(1 / spread)


def _of_utility(model: Model) -> PriorComponent:
    """Return the model's own utility as a component with no uncertainty."""
    terms = (term for term in model.utility if term.conditions)
    slopes = (slope._replace(error=None) for slope in model.slopes)
    return PriorComponent(-1, _pattern_of([*terms, *slopes]), mean=1, spread=0)


def _pattern_of(parts: Iterable[Term | Slope]) -> dict[Feature, float]:
    pattern: dict[Feature, float] = defaultdict(float)
    for part in parts:
        pattern[part._replace(amount=1.0)] += part.amount
    return pattern
