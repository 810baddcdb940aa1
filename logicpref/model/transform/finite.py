"""Cuts a model down to its statements, and to the numbers that those name.

A catalogue or a survey brings thousands of numbers, whereas statements name only a few. Searches
over all outcomes need only the latter.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np

from logicpref.model.cpnet.recoding import centres_in, stated_intervals
from logicpref.model.domain.intervals import Interval, ends_of
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.model import Model
from logicpref.model.parts.cases import Cases
from logicpref.model.parts.utility import Slope
from logicpref.model.transform.alignment import with_numbers_of
from logicpref.model.transform.units import with_units_stated


def named_intervals(model: Model) -> dict[int, set[Interval]]:
    """Return, for each `numbers` variable, the intervals that any condition or order names."""
    found, domains = stated_intervals(model.net), model.space.numeric_domains
    parts = [part for total in model.totals for part in total.parts]
    conditioned: Iterable[Any] = (*model.utility_parts, *parts)
    value_sets = [condition for each in conditioned for condition in each.conditions]
    value_sets += (condition for each in model.constraints for condition in each.value_sets())
    for x, values in value_sets:
        if x in domains:
            found[x].update(domains[x].intervals(values))
    return found


def named_numbers(model: Model) -> dict[int, set[Decimal]]:
    """Return, for each `numbers` variable, the numbers that are named outside whole outcomes."""
    found = {x: ends_of(intervals) for x, intervals in named_intervals(model).items()}
    for slope in (part for part in model.utility_parts if isinstance(part, Slope)):
        found[slope.variable].update(Interval(slope.low, slope.high).ends())
    for x, ends in model.ranges.items():
        found[x].update(ends)
    return found


def statements_of(model: Model) -> Model:
    """Return the model without its outcomes and observations, and without their numbers."""
    bare = replace(
        model,
        comparisons=Model.of(model.net).comparisons,
        with_none=None,
        named={},
        queries=(),
        cases=replace(model.cases, solutions=()),
    )
    domains = {x: NumericDomain.through(numbers) for x, numbers in named_numbers(model).items()}
    return bare.in_space(model.space.with_numeric_domains(domains))


def with_statements_of(learned: Model, stated: Model) -> Model:
    """Return a learned net and utility, with another model's constraints and totals."""
    kept = statements_of(stated)
    space = with_numbers_of(learned.space, kept.space)
    kept = kept.in_space(space)
    tests_features = any(each.tested_features() for each in stated.constraints)
    features = stated.cases.features if tests_features else ()
    return replace(
        with_units_stated(learned.in_space(space)),
        constraints=kept.constraints,
        totals=kept.totals,
        cases=Cases(features, values=np.empty((0, len(features)))),
        distance_weights=stated.distance_weights,
    )


def sampled(model: Model, more: Mapping[int, Iterable[Decimal]], samples: int) -> Model:
    """Return the model's statements on a finite space, with its slopes turned into terms.

    The space has the named numbers, those in `more`, and so many `samples` between each two.
    """
    bare, centres = statements_of(model), centres_in(model.net)
    domains = {
        x: NumericDomain.through([*domain.breakpoints, *more.get(x, ())], samples, centres.get(x))
        for x, domain in bare.space.numeric_domains.items()
    }
    finite = bare.in_space(bare.space.with_numeric_domains(domains))
    terms = (term for s in finite.slopes for term in s.as_terms(finite.space[s.variable]))
    return replace(finite, utility=(*finite.utility, *terms), slopes=(), spreads=())
