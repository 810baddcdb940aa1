"""Derives the rules of a CP-net from a fitted utility.

A variable's parents are the variables that it interacts with, and each CPT row orders its values by
their utility in that context. Every flip that the rules allow then lowers the utility, so they are
consistent and never entail what the utility denies. The orders come from the rounded terms that are
written to the model, so that this also holds for the saved file.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import prod

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Floats
from logicpref.learning.orders import BEYOND_THE_DATA, merge_rows, order_of, rules_that_give
from logicpref.learning.utility.design import Curve
from logicpref.learning.utility.significance import Significance
from logicpref.learning.utility.terms import Contrasts
from logicpref.model.cpnet.rules import Order, Rule
from logicpref.model.domain.conditions import cube_conditions
from logicpref.model.domain.space import Space
from logicpref.model.domain.variable import Direction
from logicpref.model.model import Model
from logicpref.model.parts.utility import Term, local_utility, terms_by_variable
from logicpref.model.transform.binning import MOST_LISTED

_DECIMALS = 6  # sums of rounded terms that agree to so many are equal


def rules_of(
    model: Model, contrasts: Contrasts, is_significant: Significance, *, guess: bool
) -> list[Rule]:
    """Return the rules. An order that is not significant is marked as a guess, or is left out."""
    rules: list[Rule] = []
    for x, terms in enumerate(terms_by_variable(model.space, model.utility)):
        if x in model.space.numeric_domains:
            curves = (
                b for b in contrasts.design.blocks if isinstance(b, Curve) and b.variable == x
            )
            rules += (
                rule
                for each in curves
                for rule in _of_curve(model, contrasts, each, is_significant)
            )
        else:
            rules += _orders(model.space, contrasts, x, terms, is_significant)
    return [rule for rule in rules if guess or not rule.comment]


def _of_curve(
    model: Model, contrasts: Contrasts, curve: Curve, is_significant: Significance
) -> list[Rule]:
    """Return a number's rules. Its direction is significant if the slope of each segment is."""
    x = curve.variable
    slopes = [slope for slope in model.slopes if slope.variable == x]
    direction = Direction("higher" if slopes[0].amount > 0 else "lower")
    signs = np.full(len(slopes), 1 if slopes[0].amount > 0 else -1)
    if curve.centre is not None:
        direction = Direction("near", curve.centre)
        signs = np.array([1 if slope.high <= curve.centre else -1 for slope in slopes])
    if not all(slope.amount * sign > 0 for slope, sign in zip(slopes, signs)):
        return _among_few_numbers(model, contrasts, curve, is_significant)
    rows = np.array([row for slope, row in contrasts.slopes if slope.variable == x])
    spread = contrasts.design.basis.scales[x].sample.std()
    if is_significant(rows * spread * signs[:, np.newaxis]).all() and not curve.plateaus():
        return [Rule(x, (), direction=direction)]
    guessed = Rule(x, (), comment=BEYOND_THE_DATA, direction=direction)
    return [*_among_few_numbers(model, contrasts, curve, is_significant), guessed]


def _among_few_numbers(
    model: Model, contrasts: Contrasts, curve: Curve, is_significant: Significance
) -> list[Rule]:
    """Order just the numbers in the data, if they are few. This is for want of a direction."""
    x = curve.variable
    numbers = np.unique(contrasts.design.basis.scales[x].sample)
    if len(numbers) > MOST_LISTED or not curve.knots:
        return []
    rows = contrasts.of_number(x, numbers)
    slopes = (slope for slope in model.slopes if slope.variable == x)
    worths = sum((slope.amount * slope.units(numbers) for slope in slopes), 0 * numbers)
    significant = np.array([is_significant(own - rows) for own in rows]) & (
        worths[:, np.newaxis] > worths
    )
    on_plateaus = sum((each.units(numbers) for each in curve.plateaus()), 0 * numbers)
    sloping = numbers - on_plateaus
    significant &= np.abs(sloping[:, np.newaxis] - sloping) > np.diff(numbers).min() / 2
    breakpoints = np.array(model.space.numeric_domains[x].breakpoints, dtype=float)
    codes = (2 * np.searchsorted(breakpoints, numbers) + 1).tolist()
    return [
        Rule(x, tuple(tuple(codes[at] for at in tier) for tier in tiers))
        for tiers in rules_that_give(order_of(significant))
    ]


def _orders(
    space: Space, contrasts: Contrasts, x: int, terms: Sequence[Term], is_significant: Significance
) -> list[Rule]:
    """Return a listed variable's rules. A parent that never changes the order is merged away."""
    partners = sorted({y for term in terms for y, _ in term.conditions} - {x})
    shape = [space.sizes[y] for y in partners]
    limits.TABLE_ROWS.check(prod(shape) * space.sizes[x], space.names[x])
    worths = local_utility(space, terms, [*partners, x]).round(_DECIMALS)
    significant_rows: dict[Order, list[int]] = defaultdict(list)
    guessed_rows: dict[Order, list[int]] = defaultdict(list)
    for row, context in enumerate(np.ndindex(*shape)):
        above = worths[context][:, np.newaxis] > worths[context]
        own = _of_each_value(contrasts, x, dict(zip(partners, context)))
        significant = np.zeros_like(above)
        for value, lower in enumerate(above):
            significant[value, lower] = is_significant(own[value] - own[lower])
        known, whole = order_of(significant), order_of(above)
        significant_rows[known].append(row)
        if whole != known:
            guessed_rows[whole].append(row)
    return [
        Rule(x, tiers, cube_conditions(partners, shape, cube), comment=comment)
        for rows_with, comment in ((significant_rows, ""), (guessed_rows, BEYOND_THE_DATA))
        for cube, order in merge_rows(shape, rows_with)
        for tiers in rules_that_give(order)
    ]


def _of_each_value(contrasts: Contrasts, x: int, context: Mapping[int, int]) -> Floats:
    """Return a contrast for the utility of each value of `x` in this context."""
    tables = (
        table[tuple(slice(None) if y == x else context.get(y, 0) for y in variables)]
        for variables, table in contrasts.tables.items()
        if x in variables
    )
    return np.asarray(sum(tables))
