"""Turns numeric variables into finite ones for learning CPTs, and turns the rules back.

As a parent, a `numbers` variable is replaced by its few values or by a few bins. As a child, it is
*directed*: it has just two values, "the lower number" and "the higher number" of a pair. So what is
learned of it is `lower` or `higher`, which makes sense for any number. A peak (`near`) is detected
beforehand. Only where directions fail may a variable with few numbers get any order of those.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from decimal import Decimal

from logicpref.base.masks import members
from logicpref.learning.cpnet.evidence import FittedCpt, Observed
from logicpref.learning.cpnet.table_to_rules import rules_for
from logicpref.learning.stated import accounted_for, split_by_intervals
from logicpref.model.cpnet.rules import Rule
from logicpref.model.domain.conditions import Condition
from logicpref.model.domain.intervals import Interval
from logicpref.model.domain.numbers import INFINITY
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.space import Space
from logicpref.model.domain.variable import Direction
from logicpref.model.model import Model
from logicpref.model.parts.comparisons import Comparisons
from logicpref.model.parts.utility import floats_of
from logicpref.model.transform.binning import Binning

_STANDARD_DEVIATIONS = 2  # of a count of coin flips, by which a peak must beat a direction


class Discretization:
    """One way to make a model's variables finite, with the maps into it and out of it.

    The `known` directions are kept and not learned. With `any_order`, a numeric variable with few
    numbers is treated as if they were names.

    Attributes:
        space: The finite space in which CPTs are learned.
        few_valued: The numeric variables that have so few numbers that they need no bins.
    """

    def __init__(
        self,
        model: Model,
        data: Comparisons,
        known: Mapping[int, Direction],
        *,
        any_order: bool = False,
    ) -> None:
        self._model = model
        self._binning = Binning(model.space, data.better, data.worse)
        self.space = self._binning.space
        self.few_valued = [x for x in model.space.numeric_domains if not self.space[x].bins]
        binned = [x for x, variable in enumerate(model.space.variables) if variable.bins]
        directed = set(model.space.numeric_domains).difference(self.few_valued if any_order else ())
        self._directed = frozenset(directed.union(() if any_order else binned))
        peaks = {x: self._peak(x, data) for x in directed}
        self._known = {x: Direction("near", at) for x, at in peaks.items() if at is not None}
        self._known |= {x: own for x, own in known.items() if not model.net.rules_of[x]}

    def observed(self, data: Comparisons) -> Observed:
        """Return the data in the finite space, without what is stated or known already."""
        net = self._model.net
        if not (net.statements or self._directed or net.space.numeric_domains):
            return Observed.from_comparisons(data)
        better, worse = net.classes.rows(data.better), net.classes.rows(data.worse)
        contexts = replace(data, better=better, worse=worse).mapped(self._binning.rows)
        upper, lower = contexts.better.copy(), contexts.worse.copy()
        for x in self._directed:
            upper[:, x], lower[:, x] = better[:, x] > worse[:, x], better[:, x] < worse[:, x]
        settled = accounted_for(self._model, data)
        settled[:, list(self._known)] = True
        lower[settled] = upper[settled]
        is_equivalent = (better == worse).all(axis=1)
        return Observed(
            **vars(contexts),
            upper=upper,
            lower=lower,
            is_equivalent=is_equivalent,
            directed=self._directed,
        )

    def _peak(self, x: int, data: Comparisons) -> Decimal | None:
        """Return a centre that explains the winners clearly better than a direction, if any."""
        domain, variable = self._model.space.numeric_domains[x], self.space[x]
        better, worse = floats_of(domain, data.better[:, x]), floats_of(domain, data.worse[:, x])
        weight = data.weight * (better != worse)
        one_way = max(weight @ (better < worse), weight @ (better > worse))
        if self._model.net.rules_of[x] or one_way == weight.sum():
            return None
        centres = self._binning.listed[x].cuts + ([] if variable.bins else list(variable.numbers))
        nearer = {c: weight @ (abs(better - float(c)) < abs(worse - float(c))) for c in centres}
        best = max(nearer, key=nearer.__getitem__)
        needed = min(weight.sum(), one_way + _STANDARD_DEVIATIONS * math.sqrt(weight.sum()))
        return best if nearer[best] >= needed else None

    def rules(self, fits: Iterable[FittedCpt], *, guess: bool) -> tuple[Model, list[Rule]]:
        """Return the model with a breakpoint at each cut, and the CPTs as rules in its space."""
        model = self._model
        cuts = {x: own.cuts for x, own in self._binning.listed.items()}
        domains = {
            x: NumericDomain.through([*domain.breakpoints, *cuts[x]])
            for x, domain in model.space.numeric_domains.items()
        }
        model = model.in_space(model.space.with_numeric_domains(domains))
        rules = []
        for cells, choice in fits:
            x = cells.evidence.variable
            if x in self._known:
                rules.append(Rule(x, (), direction=self._known[x]))
                continue
            for rule in rules_for(cells, choice, guess=guess):
                rule = self._with_real_order(model.space, rule)
                real = tuple(self._real_condition(model.space, each) for each in rule.conditions)
                rules += [
                    replace(rule, conditions=each) for each in split_by_intervals(model.space, real)
                ]
        return model, rules

    def _with_real_order(self, space: Space, rule: Rule) -> Rule:
        """Translate a rule's order into a direction, or into the codes of the model's numbers."""
        x = rule.variable
        if x in self._directed:
            direction = Direction("higher" if rule.tiers[0] == (1,) else "lower")
            return replace(rule, tiers=space[x].tiers(direction), direction=direction)
        if x not in space.numeric_domains:
            return rule
        codes = list(map(space.numeric_domains[x].code, self.space[x].numbers))
        return replace(
            rule, tiers=tuple(tuple(codes[value] for value in tier) for tier in rule.tiers)
        )

    def _real_condition(self, space: Space, condition: Condition) -> Condition:
        """Translate a condition on bins into a condition on intervals of numbers."""
        x, values = condition
        if x not in space.numeric_domains:
            return condition
        ends = [-INFINITY, *self._binning.listed[x].cuts, INFINITY]
        intervals = (Interval(ends[at], ends[at + 1], has_low=at > 0) for at in members(values))
        return Condition(x, space.numeric_domains[x].mask(intervals))
