"""Writes a fitted mixed logit as the `spread` statements of a model."""

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.base.masks import lowest
from logicpref.learning.utility.design import Categorical, Curve
from logicpref.learning.utility.terms import DECIMALS, Contrasts
from logicpref.model.domain.conditions import Condition
from logicpref.model.parts.utility import Slope, Spread, Term, rounded_amount


def spreads_of(contrasts: Contrasts, deviations: Floats, shift: Floats) -> tuple[Spread, ...]:
    """Return the spreads of people who add `shift + deviations @ z` to the pooled coefficients.

    Each column of `deviations` is within one block. A value's deviation is written as it is, and
    not as a contrast, so that those of different values stay independent.
    """
    if not deviations.size:
        return ()
    design, space = contrasts.design, contrasts.design.space
    found: list[Spread] = []

    def add(part: Term | Slope | None, contrast: Floats, own: float, taste: str | None) -> None:
        amounts = [round(float(each), DECIMALS) + 0.0 for each in (own, contrast @ shift)]
        if isinstance(part, Slope):
            reach = part.reach(np.array(design.basis.ranges[part.variable]))
            amounts = [rounded_amount(float(each), reach) for each in (own, contrast @ shift)]
        if any(amounts):
            found.append(Spread(part, amounts[0], amounts[1], taste))

    # A curve's deviation is one draw, which also moves the zero that "none" is counted from.
    of_curve = {
        block.variable: deviations[:, deviations[columns].any(axis=0)].sum(axis=1)
        for block, columns in design.columns.items()
        if isinstance(block, Curve)
    }
    of_column = np.abs(deviations).sum(axis=1)
    for variables, table in contrasts.tables.items():
        x = variables[0]
        for cell in np.ndindex(table.shape[:-1]):
            term = Term(tuple(Condition(y, 1 << value) for y, value in zip(variables, cell)), 1)
            if len(variables) > 1:
                add(term, table[cell], 0, None)
            elif x in of_curve:
                add(term, table[cell], table[cell] @ of_curve[x], space.names[x])
            elif lowest(alike := design.basis.classes.of(x, cell[0])) == cell[0]:
                own = of_column[design.columns[Categorical(variables)]][cell]
                add(Term((Condition(x, alike),), 1), table[cell], own, None)
    for slope, contrast in contrasts.slopes:
        add(slope, contrast, contrast @ of_curve[slope.variable], space.names[slope.variable])
    if design.basis.has_none:
        none = contrasts.of_none()
        add(None, none, of_column[-1], None)
        for x, deviation in of_curve.items():
            add(None, 0 * none, none @ deviation, space.names[x])
    return tuple(found)
