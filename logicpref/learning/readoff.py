"""Reads the net off a utility. The rounded terms give the orders, so that the two agree."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import prod

import numpy as np

from logicpref import limits
from logicpref.learning.design import Curve
from logicpref.learning.orders import BEYOND_THE_DATA, merged, order_of, rules_that_give
from logicpref.learning.sureness import Sureness
from logicpref.learning.terms import Contrasts
from logicpref.model.arrays import Floats
from logicpref.model.conditions import cube_conditions
from logicpref.model.model import Model
from logicpref.model.rules import Order, Rule
from logicpref.model.space import Space
from logicpref.model.utility import Term, local_utility, terms_by_variable
from logicpref.model.variable import Direction

_DECIMALS = 6  # sums of rounded terms that agree to so many are equal


def rules_of(model: Model, contrasts: Contrasts, is_sure: Sureness, *, guess: bool) -> list[Rule]:
    """What is not sure is left out, or else given in a rule that is marked as a guess."""
    rules = []
    for x, terms in enumerate(terms_by_variable(model.space, model.utility)):
        if x in model.space.lines:
            rules += _direction(model, contrasts, x, is_sure)
        else:
            rules += _orders(model.space, contrasts, x, terms, is_sure)
    return [rule for rule in rules if guess or not rule.comment]


def _direction(model: Model, contrasts: Contrasts, x: int, is_sure: Sureness) -> list[Rule]:
    """A direction is sure if the numbers in the data that it puts furthest apart surely differ."""
    curves = (b for b in contrasts.design.blocks if isinstance(b, Curve) and b.variable == x)
    slopes = [slope for slope in model.slopes if slope.variable == x]
    if (curve := next(curves, None)) is None:
        return []
    low, high = contrasts.design.basis.ranges[x]
    if curve.centre is not None:
        centre = float(curve.centre)
        direction, claims = Direction("near", curve.centre), [(centre, low), (centre, high)]
        signs = [1 if slope.high <= curve.centre else -1 for slope in slopes]
    elif slopes[0].amount > 0:
        direction, claims, signs = Direction("higher"), [(high, low)], [1] * len(slopes)
    else:
        direction, claims, signs = Direction("lower"), [(low, high)], [-1] * len(slopes)
    if not all(slope.amount * sign > 0 for slope, sign in zip(slopes, signs)):
        return []
    better, worse = (contrasts.of_number(x, side) for side in np.array(claims).T)
    comment = "" if is_sure(better - worse).all() else BEYOND_THE_DATA
    return [Rule(x, (), comment=comment, direction=direction)]


def _orders(
    space: Space, contrasts: Contrasts, x: int, terms: Sequence[Term], is_sure: Sureness
) -> list[Rule]:
    """A partner that never changes the order drops out as the rows are merged."""
    partners = sorted({y for term in terms for y, _ in term.conditions} - {x})
    shape = [space.sizes[y] for y in partners]
    limits.TABLE_ROWS.check(prod(shape) * space.sizes[x], space.names[x])
    worths = local_utility(space, terms, [*partners, x]).round(_DECIMALS)
    sure_rows: dict[Order, list[int]] = defaultdict(list)
    guessed_rows: dict[Order, list[int]] = defaultdict(list)
    for row, context in enumerate(np.ndindex(*shape)):
        above = worths[context][:, np.newaxis] > worths[context]
        own = _of_each_value(contrasts, x, dict(zip(partners, context)))
        sure = np.zeros_like(above)
        for value, lower in enumerate(above):
            sure[value, lower] = is_sure(own[value] - own[lower])
        known, whole = order_of(sure), order_of(above)
        sure_rows[known].append(row)
        if whole != known:
            guessed_rows[whole].append(row)
    return [
        Rule(x, tiers, cube_conditions(partners, shape, cube), comment=comment)
        for rows_with, comment in ((sure_rows, ""), (guessed_rows, BEYOND_THE_DATA))
        for cube, order in merged(shape, rows_with)
        for tiers in rules_that_give(order)
    ]


def _of_each_value(contrasts: Contrasts, x: int, context: Mapping[int, int]) -> Floats:
    tables = (
        table[tuple(slice(None) if y == x else context.get(y, 0) for y in variables)]
        for variables, table in contrasts.tables.items()
        if x in variables
    )
    return np.asarray(sum(tables))
