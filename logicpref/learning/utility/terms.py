"""Writes a fitted logit as the terms and slopes of a utility.

Each amount is a *contrast*: a sum of the coefficients with some factors, which gives its error too.
"""

from dataclasses import replace
from math import prod

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.learning.utility.design import Block, Cross, Curve, Design
from logicpref.learning.utility.logit import errors_of
from logicpref.model.domain.conditions import Condition
from logicpref.model.model import Model
from logicpref.model.parts.comparisons import NONE_OF_THESE
from logicpref.model.parts.utility import Slope, Term, rounded_amount

_DECIMALS = 3  # of a worth
_ERROR_DIGITS = 3


class Contrasts:
    """`tables` has one for each value or combination of values, on a last axis, and `slopes` one
    for each stretch of a number.

    Worths are centred, or else counted `from_first` value. What an interaction gives a value on
    average moves to that value's own worth.
    """

    def __init__(self, design: Design, *, from_first: bool = False) -> None:
        self.design = design
        self.tables: dict[tuple[int, ...], Floats] = {}
        self.slopes: list[tuple[Slope, Floats]] = []
        for block in design.blocks:
            if isinstance(block, Cross):
                self.tables[block.variables] = self._cells(block, block.variables)
            elif block.variable in design.space.numeric_domains:
                self.slopes += self._stretches(block)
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

    def _stretches(self, curve: Curve) -> list[tuple[Slope, Floats]]:
        """From low numbers to high ones."""
        per_unit = np.zeros((len(curve.knots) + 1, self.design.width))
        spreads = self.design.basis.measures[curve.variable].spreads(curve)
        per_unit[:, self.design.columns[curve]] = curve.blend() / spreads
        found: list[tuple[Slope, Floats]] = []
        for stretch, contrast in zip(curve.stretches(), per_unit):
            if found and (found[-1][1] == contrast).all():
                stretch = stretch._replace(low=found.pop()[0].low)
            found.append((stretch, contrast))
        return found

    def of_number(self, x: int, numbers: Floats) -> Floats:
        """One for the worth of each of some numbers."""
        parts = (np.outer(s.units(numbers), c) for s, c in self.slopes if s.variable == x)
        return sum(parts, np.zeros((len(numbers), self.design.width)))

    def of_none(self) -> Floats:
        """On the scale of the terms. Any one outcome tells how that differs from the logit's."""
        design = self.design
        point = [int(x in design.space.numeric_domains) for x in range(len(design.space))]
        none, outcome = design.rows(design.space.stack([[NONE_OF_THESE] * len(point), point]))
        written = [table[tuple(point[x] for x in xs)] for xs, table in self.tables.items()]
        written += [
            self.of_number(x, design.basis.measures[x].numbers[1:2])[0]
            for x in design.space.numeric_domains
        ]
        return np.asarray(none - outcome + sum(written))


def with_utility(
    model: Model, contrasts: Contrasts, coefficients: Floats, covariance: Floats
) -> Model:
    """The model, whose space must be the design's, with this utility in place of its own."""
    terms, errors = [], []
    for variables, table in contrasts.tables.items():
        own_errors = errors_of(table, covariance)
        for cell, amount in np.ndenumerate((table @ coefficients).round(_DECIMALS)):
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
        term_errors=dict(enumerate(errors)),
        slopes=tuple(slopes),
        worth_of_none=round(float(contrasts.of_none() @ coefficients), _DECIMALS)
        if has_none
        else None,
    )


def _rounded_error(error: Floats) -> float:
    return float(f"{float(error):.{_ERROR_DIGITS}g}")
