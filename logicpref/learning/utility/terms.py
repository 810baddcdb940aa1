"""Writes a fitted logit as the terms and slopes of a model's utility.

The raw coefficients are standardised and not unique, so they are not shown. Each amount that is
shown is a *contrast*: a vector c whose product with the coefficients is the amount. Its standard
error is then sqrt(c V c), where V is their covariance.
"""

from dataclasses import replace
from math import prod

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.learning.utility.design import Block, Categorical, Curve, Design
from logicpref.learning.utility.logit import errors_of
from logicpref.model.domain.conditions import Condition
from logicpref.model.model import Model
from logicpref.model.parts.comparisons import NONE_OF_THESE
from logicpref.model.parts.utility import Slope, Term, rounded_amount

DECIMALS = 3  # of a worth
_ERROR_DIGITS = 3  # a standard error is itself uncertain in its second digit


class Contrasts:
    """The contrast for each part-worth of a design.

    Part-worths are centred (effects coding), or with `from_first` are counted from the first value
    (dummy coding). What an interaction gives a value on average is moved to that value's main
    effect.

    Attributes:
        tables: For one variable or two, an array with an axis for each, and the contrast on the
            last.
        slopes: Each segment of each numeric variable, with the contrast for its slope per unit.
    """

    def __init__(self, design: Design, *, from_first: bool = False) -> None:
        self.design = design
        self.tables: dict[tuple[int, ...], Floats] = {}
        self.slopes: list[tuple[Slope, Floats]] = []
        for block in design.blocks:
            if isinstance(block, Categorical):
                self.tables[block.variables] = self._cells(block, block.variables)
            elif block.variable in design.space.numeric_domains:
                self.slopes += self._segments(block)
            else:
                self.tables[block.variable,] = self._cells(block, (block.variable,))
        for variables, table in reversed(self.tables.items()):
            axes = tuple(range(len(variables)))
            table -= table[(0,) * len(variables)].copy() if from_first else table.mean(axis=axes)
            for axis, x in enumerate(variables if len(variables) == 2 else ()):
                average = table.mean(axis=1 - axis, keepdims=True)
                table -= average
                self.tables[x,] += average.reshape(-1, design.width)

    def _cells(self, block: Block, variables: tuple[int, ...]) -> Floats:
        design = self.design
        shape = [design.space.sizes[x] for x in variables]
        outcomes = np.zeros((prod(shape), len(design.space)), dtype=np.int16)
        outcomes[:, variables] = np.indices(shape).reshape(len(shape), -1).T
        cells = np.zeros((len(outcomes), design.width))
        alone = Design(design.basis, [block])
        cells[:, design.columns[block]] = alone.rows(outcomes)[:, alone.columns[block]]
        return cells.reshape(*shape, design.width)

    def _segments(self, curve: Curve) -> list[tuple[Slope, Floats]]:
        """Return a curve's segments from low to high, with neighbours of equal slope joined."""
        per_unit = np.zeros((len(curve.knots) + 1, self.design.width))
        spreads = self.design.basis.scales[curve.variable].spreads(curve)
        per_unit[:, self.design.columns[curve]] = curve.slope_matrix() / spreads
        found: list[tuple[Slope, Floats]] = []
        for segment, contrast in zip(curve.segments(), per_unit):
            if found and (found[-1][1] == contrast).all():
                segment = segment._replace(low=found.pop()[0].low)
            found.append((segment, contrast))
        return found

    def of_number(self, x: int, numbers: Floats) -> Floats:
        """Return a contrast for the utility of each of some numbers of the variable `x`."""
        parts = (np.outer(s.units(numbers), c) for s, c in self.slopes if s.variable == x)
        return sum(parts, np.zeros((len(numbers), self.design.width)))

    def of_none(self) -> Floats:
        """Return the contrast for the no-choice alternative, on the scale of the written terms.

        That scale differs from the logit's by a constant, which any one outcome reveals.
        """
        design = self.design
        point = [int(x in design.space.numeric_domains) for x in range(len(design.space))]
        none, outcome = design.rows(design.space.stack([[NONE_OF_THESE] * len(point), point]))
        written = [table[tuple(point[x] for x in xs)] for xs, table in self.tables.items()]
        written += [
            self.of_number(x, design.basis.scales[x].numbers[1:2])[0]
            for x in design.space.numeric_domains
        ]
        return np.asarray(none - outcome + sum(written))


def with_utility(
    model: Model,
    contrasts: Contrasts,
    coefficients: Floats,
    covariance: Floats,
    decimals: int | None = None,
) -> Model:
    """Return the model with this utility in place of its own. Its space must be the design's."""
    terms, errors = [], []
    for variables, table in contrasts.tables.items():
        own_errors = errors_of(table, covariance)
        for cell, amount in np.ndenumerate((table @ coefficients).round(decimals or DECIMALS)):
            if amount or len(variables) == 1:
                conditions = tuple(Condition(x, 1 << value) for x, value in zip(variables, cell))
                terms.append(Term(conditions, float(amount) + 0.0))
                errors.append(_rounded_error(own_errors[cell]))
    ranges = contrasts.design.basis.ranges
    slopes = (
        slope._replace(
            amount=rounded_amount(
                float(contrast @ coefficients), slope.reach(np.array(ranges[slope.variable]))
            ),
            error=_rounded_error(errors_of(contrast, covariance)),
        )
        for slope, contrast in contrasts.slopes
    )
    has_none = contrasts.design.basis.has_none
    return replace(
        model,
        utility=tuple(terms),
        spreads=(),
        term_errors=dict(enumerate(errors)),
        slopes=tuple(slopes),
        worth_of_none=round(float(contrasts.of_none() @ coefficients), DECIMALS)
        if has_none
        else None,
    )


def _rounded_error(error: Floats) -> float:
    return float(f"{float(error):.{_ERROR_DIGITS}g}")
