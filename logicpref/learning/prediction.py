"""Predicts which side of each pair is preferred, for any learned model and any values.

With a utility, the chance is the logit's. With rules alone, the side that they entail wins unless
noise reverses the pair, and an undecided pair is a coin toss. Entailment is that of the prefilters,
which need no search and no time limit, so a prediction is quick and always the same.
"""

from dataclasses import replace

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Floats, logistic
from logicpref.learning.learned import Learned
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.space import Space
from logicpref.model.domain.variable import Variable
from logicpref.model.model import Model
from logicpref.model.parts.comparisons import Comparisons
from logicpref.model.transform.alignment import recode, with_numbers_of
from logicpref.model.transform.units import in_common_units
from logicpref.reasoning.dominance.batches import prefilter_verdicts
from logicpref.surveys.attributes import Attribute, numeric_attribute
from logicpref.tables.cells import match_levels
from logicpref.tables.column_types import column_type, with_missing_blanked
from logicpref.tables.table import Column, Table

# So many pairs never have more different numbers than a variable has codes.
_PAIRS_AT_ONCE = limits.NUMBERS.most // 4


def leads(learned: Learned, sides: Table) -> Floats:
    """Return by how much the chance of each pair's first side exceeds a half.

    `sides` has a column for each variable, with all the first sides above all the second ones.
    """
    pair = np.tile(np.arange(len(sides) // 2), 2)
    batch = pair // _PAIRS_AT_ONCE
    return np.concatenate(
        [_leads(learned, sides.rows(batch == number)) for number in range(batch[-1] + 1)]
    )


def _leads(learned: Learned, sides: Table) -> Floats:
    model, data = in_common_units(learned.model, _pairs(learned.model.space, sides))
    model = model.in_space(with_numbers_of(model.space, data.space))
    first, second = (
        recode(side, data.space, model.space) for side in (data.choices.better, data.choices.worse)
    )
    if model.has_utility:
        margins = model.utilities(first) - model.utilities(second)
        return np.asarray(np.sign(margins) * (logistic(np.abs(margins)) - 0.5))
    net = model.abstraction.net
    first, second = model.abstraction.pairs(model.space, first, second)
    verdicts = 1.0 * prefilter_verdicts(net, first, second).yes
    verdicts -= prefilter_verdicts(net, second, first).yes
    # By Laplace's rule of succession, data without errors does not make the next pair certain.
    noise = max(learned.noise or 0, 1 / (learned.comparisons + 2))
    return np.asarray(verdicts * max(0, 0.5 - noise))


def _pairs(space: Space, sides: Table) -> Model:
    """Encode the pairs. Where a side's value is missing or unknown, both get the same value."""
    attributes = [_encoded(sides.column(known.name), known) for known in space.variables]
    first, second = np.split(np.column_stack([each.codes for each in attributes]), 2)
    is_unknown = (first < 0) | (second < 0)
    any_value = [int(bool(each.variable.numeric_domain)) for each in attributes]
    shared = np.maximum(np.maximum(first, second), any_value)
    first, second = (
        np.where(is_unknown, shared, each).astype(np.int16) for each in (first, second)
    )
    own = Space(tuple(each.variable for each in attributes))
    return Model(Net(own), Comparisons.of(first, second))


def _encoded(column: Column, known: Variable) -> Attribute:
    if not known.numeric_domain:
        return Attribute(known, np.array(match_levels(column, known).codes)[column.codes], [])
    column, _ = with_missing_blanked(column, column_type(column))
    if column.missing.all():  # a variable needs one number at least
        blank = numeric_attribute(replace(column, levels=["0"] * len(column.levels)), known)
        return blank._replace(codes=-blank.codes)
    return numeric_attribute(column, known)
