"""What a person's utility is taken to be before any answer: a sum of independent *leanings*.

Each is a normal amount of some pattern of traits, such as "more memory, if it is for video".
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
from logicpref.elicitation.features import Trait, Traits
from logicpref.learning.cpnet.stated import writable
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
_BESIDE_A_RULE = 0.35  # the share of both that is left where rules order all of a variable
_BELOW_A_PRIORITY = 0.5  # the share of everything that is left to a variable that others outweigh
# A rule tells a worth's sign, but not its size. These are the moments of half of a normal.
_RULE_MEAN, _RULE_SPREAD = 1.0, 0.6
_BESIDE_A_UTILITY = 0.6  # how far people stray from a survey's utility, against `_WORTH`
_MOST_RULES = 1500  # with more, rules still bind, but are too many to lean on one by one


@dataclass(frozen=True, eq=False)
class Prior:
    """The amounts of the traits are `mean`, plus `factors` times some standard normal numbers."""

    traits: Traits
    mean: Floats
    factors: Floats


class Leaning(NamedTuple):
    variable: int
    pattern: Mapping[Trait, float]
    mean: float = 0.0
    spread: float = _WORTH

    def times(self, share: float) -> "Leaning":
        return self._replace(mean=self.mean * share, spread=self.spread * share)


def prior_of(model: Model, leanings: Sequence[Leaning]) -> Prior:
    owners = {trait: _owner(trait, each.variable) for each in leanings for trait in each.pattern}
    uncertain = [each for each in leanings if each.spread]
    limits.COEFFICIENTS.check(len(uncertain), "this interview")
    traits = Traits(model, owners)
    mean, factors = np.zeros(len(traits)), np.zeros((len(traits), len(uncertain)))
    for leaning in leanings:
        for trait, amount in leaning.pattern.items():
            mean[traits.column[trait]] += amount * leaning.mean
    for at, leaning in enumerate(uncertain):
        for trait, amount in leaning.pattern.items():
            factors[traits.column[trait], at] = amount * leaning.spread
    return Prior(traits, mean, factors)


def _owner(trait: Trait, variable: int) -> int:
    if isinstance(trait, Slope):
        return trait.variable
    tested = [x for x, _ in trait.conditions]
    return variable if variable in tested else tested[0]


def leanings_of(model: Model, sample: Codes) -> list[Leaning]:
    """The `sample` of the outcomes on offer tells which numbers there are, and how they spread."""
    net = model.net
    outweighed = {x for each in net.priorities for tier in each.tiers[1:] for x in tier}
    found: list[Leaning] = []
    for x in range(len(model.space)):
        own = _Leanings(net, x, sample[:, x])
        rules = net.rules_of[x] if len(net.rules) <= _MOST_RULES else ()
        is_ordered = any(rule.direction or len(rule.tiers) == own.classes for rule in rules)
        leanings = [each.times(_BESIDE_A_RULE if is_ordered else 1) for each in own.free()]
        leanings += (each for rule in rules for each in own.of_rule(rule))
        found += (each.times(_BELOW_A_PRIORITY if x in outweighed else 1) for each in leanings)
    found += _of_totals(model, sample)
    if not model.has_utility:
        return found
    doubts = (each._replace(mean=0, spread=each.spread * _BESIDE_A_UTILITY) for each in found)
    return [*doubts, _of_utility(model)]


class _Leanings:
    """Those about one variable."""

    def __init__(self, net: Net, x: int, codes: Ints) -> None:
        self._net, self._x, self._codes = net, x, codes
        self._variable = net.space[x]
        self._seen = list(dict.fromkeys(net.classes.of(x, code) for code in present(codes)))
        self.classes = len(self._seen)

    def _term(self, values: int, conditions: Conditions = ()) -> Term:
        return Term((Condition(self._x, values), *conditions), 1.0)

    def free(self) -> Iterator[Leaning]:
        """Whatever the rules say."""
        if self.classes < 2:
            return
        is_ordered = self._variable.bins or self._variable.is_numeric
        if self._variable.numeric_domain:
            yield from self._of_any_number()
        elif self.classes > 2 and is_ordered and vary_enough(self._numbers):
            yield from self._of_listed_numbers()
        else:
            yield from (Leaning(self._x, {self._term(values): 1}) for values in self._seen)

    @cached_property
    def _numbers(self) -> Floats:
        variable = self._variable
        if variable.numeric_domain:
            return floats_of(variable.numeric_domain, self._codes)
        listed = range(len(variable.values)) if variable.bins else variable.numbers
        return np.asarray(np.array(listed, dtype=float)[self._codes])

    def _of_listed_numbers(self) -> Iterator[Leaning]:
        """A class counts as its first number."""
        number_of_code = dict(zip(self._codes.tolist(), self._numbers.tolist()))
        firsts = (next(c for c in members(each) if c in number_of_code) for each in self._seen)
        numbers = np.array([number_of_code[code] for code in firsts])
        terms = list(map(self._term, self._seen))
        for worths in _shapes(numbers, self._numbers):
            yield Leaning(self._x, dict(zip(terms, worths.tolist())))

    def _of_any_number(self) -> Iterator[Leaning]:
        line = cast(NumericDomain, self._variable.numeric_domain)
        if not vary_enough(self._numbers):
            return
        marks = list(map(line.number, present(self._codes)))
        numbers = np.array(marks, dtype=float)
        if len(marks) > MOST_LISTED or not all(map(vary_enough, map(np.array, pairwise(numbers)))):
            yield Leaning(self._x, {Slope(self._x, 1): 1 / self._numbers.std()})
            return
        ends = pairwise([-INFINITY, *marks[1:-1], INFINITY])
        stretches = [Slope(self._x, 1, (), low, high) for low, high in ends]
        for worths in _shapes(numbers, self._numbers):
            slopes = np.diff(worths) / np.diff(numbers)
            yield Leaning(self._x, dict(zip(stretches, slopes.tolist())))

    def of_rule(self, rule: Rule) -> Iterator[Leaning]:
        pattern: dict[Trait, float] = {}
        for scope in self._scopes(rule) if self.classes > 1 else ():
            if self._variable.numeric_domain and rule.direction:
                pattern |= self._direction(rule.direction, scope)
            elif len(rule.tiers) > 1:
                pattern |= self._tiers(rule.tiers, scope)
        if pattern:
            yield Leaning(self._x, pattern, _RULE_MEAN, _RULE_SPREAD)

    def _scopes(self, rule: Rule) -> list[Conditions]:
        if not rule.otherwise:
            return [rule.conditions]
        covers = (each.conditions for each in ordinary(self._net.rules_of[self._x]))
        with suppress(TooLargeError):
            pieces = uncovered(self._net.space.sizes, covers)
            return [scope for piece in pieces for scope in writable(self._net.space, piece)]
        return []

    def _tiers(self, tiers: Tiers, scope: Conditions) -> dict[Trait, float]:
        worths = np.linspace(1, -1, len(tiers))
        classes = (self._net.classes.widened(self._x, mask_of(tier)) for tier in tiers)
        return {
            Term(conditions, 1.0): worth
            for values, worth in zip(classes, (worths / worths.std()).tolist())
            for conditions in writable(self._net.space, self._term(values, scope).conditions)
        }

    def _direction(self, direction: Direction, scope: Conditions) -> dict[Trait, float]:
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
        pattern: dict[Trait, float] = {slope: sign / spread for slope, sign in signs.items()}
        if scope:  # or else the rule would make its own conditions look good or bad
            pattern[Term(scope, 1.0)] = -float(np.mean(worths)) / spread
        return pattern


def _shapes(numbers: Floats, sample: Floats) -> list[Floats]:
    """Worths for some numbers: a line, and departures from it that are alike for near numbers."""
    scaled = (numbers - sample.mean()) / sample.std()
    if not 2 < len(numbers) <= MOST_LISTED:
        return [scaled]
    likeness = np.exp(-np.abs(scaled[:, np.newaxis] - scaled)) + 1e-9 * np.eye(len(scaled))
    return [scaled, *(_DEPARTURE * np.linalg.cholesky(likeness).T)]


def _of_totals(model: Model, sample: Codes) -> Iterator[Leaning]:
    """A total, such as a price, may matter as a whole."""
    for total in model.totals:
        parts = [
            Term(conditions, float(amount)) for conditions, amount in total.parts if conditions
        ]
        if spread := float(utilities(parts, sample).std()):
            yield Leaning(-1, _pattern_of(parts)).times(1 / spread)


def _of_utility(model: Model) -> Leaning:
    terms = (term for term in model.utility if term.conditions)
    slopes = (slope._replace(error=None) for slope in model.slopes)
    return Leaning(-1, _pattern_of([*terms, *slopes]), mean=1, spread=0)


def _pattern_of(parts: Iterable[Term | Slope]) -> dict[Trait, float]:
    pattern: dict[Trait, float] = defaultdict(float)
    for part in parts:
        pattern[part._replace(amount=1.0)] += part.amount
    return pattern
