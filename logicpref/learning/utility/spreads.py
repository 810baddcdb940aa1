"""Writes a fitted mixed logit as the `spread` statements of a model."""

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.base.masks import lowest
from logicpref.learning.utility.design import Categorical, Curve
from logicpref.learning.utility.population import Population
from logicpref.learning.utility.terms import DECIMALS
from logicpref.model.domain.conditions import Condition
from logicpref.model.parts.utility import Slope, Spread, Term, rounded_amount


def spreads_of(people: Population) -> tuple[Spread, ...]:
    """Return the spreads that, added to the pooled utility, give these people.

    A value's deviation is written as it is, and not as a contrast, so that those of different
    values stay independent.
    """
    contrasts, _, shift, deviations = people
    if not deviations.size:
        return ()
    design, found = contrasts.design, []

    def add(
        part: Term | Slope | None, own: Floats | float, mean: Floats | float, taste: str | None
    ) -> None:
        if isinstance(part, Slope):
            reach = part.reach(np.array(design.basis.ranges[part.variable]))
            own, mean = (rounded_amount(float(each), reach) for each in (own, mean))
        else:
            own, mean = (round(float(each), DECIMALS) + 0.0 for each in (own, mean))
        if own or mean:
            found.append(Spread(part, own, mean, taste))

    of_curves: list[tuple[int, Term | Slope, Floats]] = []
    of_column = np.abs(deviations).sum(axis=1)
    for variables, table in contrasts.tables.items():
        x = variables[0]
        for cell in np.ndindex(table.shape[:-1]):
            term = Term(tuple(Condition(y, 1 << value) for y, value in zip(variables, cell)), 1)
            if len(variables) > 1:
                add(term, 0, table[cell] @ shift, None)
            elif x in design.basis.scales:
                of_curves.append((x, term, table[cell]))
            elif lowest(alike := design.basis.classes.of(x, cell[0])) == cell[0]:
                own = of_column[design.columns[Categorical(variables)]][cell]
                add(Term((Condition(x, alike),), 1), own, table[cell] @ shift, None)
    of_curves += [(slope.variable, slope, contrast) for slope, contrast in contrasts.slopes]
    for curve in (block for block in design.blocks if isinstance(block, Curve)):
        name = design.space.names[curve.variable]
        parts = [(part, contrast) for x, part, contrast in of_curves if x == curve.variable]
        tastes = [each for each in deviations.T if each[design.columns[curve]].any()] or [0 * shift]
        for taste, deviation, mean in zip([name, f"{name} curve"], tastes, [shift, 0 * shift]):
            for part, contrast in parts:
                add(part, contrast @ deviation, contrast @ mean, taste)
            if design.basis.has_none:  # a curve turns about its mean, and the written one about 0
                add(None, contrasts.of_none() @ deviation, 0, taste)
    if design.basis.has_none:
        add(None, of_column[-1], contrasts.of_none() @ shift, None)
    return tuple(found)
