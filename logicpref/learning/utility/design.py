"""The coefficients of a utility, in blocks, and how much of each an outcome has."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, pairwise, starmap
from math import prod
from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Codes, Floats
from logicpref.base.masks import full
from logicpref.learning.utility.tasks import Choices
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.numbers import INFINITY
from logicpref.model.parts.comparisons import NONE_OF_THESE, Comparisons
from logicpref.model.parts.utility import Slope, vary_enough

# A ridge is one over the variance of a normal prior. Worths of about 1 are what surveys show, and
# interactions are taken to be half that size. A number's slope, for one standard deviation of it,
# may well be twice that.
MAIN_RIDGE = 1.0
INTERACTION_RIDGE = 4.0
_SLOPE_RIDGE = 0.25


class Cross(NamedTuple):
    """A coefficient for each value of one variable, or for each combination of values of two."""

    variables: tuple[int, ...]


class Tie(NamedTuple):
    """A stretch's slope is this `factor` times one `coefficient` of its curve."""

    coefficient: int
    factor: float = 1.0


class Curve(NamedTuple):
    """A slope for each stretch between the `knots` of a number: its own, unless there are `ties`.

    A curve with a `centre` falls alike on both sides of it.
    """

    variable: int
    knots: tuple[Decimal, ...] = ()
    ties: tuple[Tie, ...] = ()
    centre: Decimal | None = None

    def stretches(self) -> list[Slope]:
        ends = pairwise([-INFINITY, *self.knots, INFINITY])
        return [Slope(self.variable, 1, (), low, high) for low, high in ends]

    def plateaus(self) -> list[Slope]:
        """The stretches that slope only so as to keep to the curve's direction."""
        return [each for each, tie in zip(self.stretches(), self.ties) if abs(tie.factor) < 1]

    def blend(self) -> Floats:
        """For each stretch, how much of each coefficient its slope has."""
        ties = self.ties or tuple(map(Tie, range(len(self.knots) + 1)))
        used = sorted({tie.coefficient for tie in ties})
        return np.array([[tie.factor * (tie.coefficient == c) for c in used] for tie in ties])

    def units(self, numbers: Floats) -> Floats:
        """For each number, how much of each coefficient it has."""
        return np.stack([each.units(numbers) for each in self.stretches()], axis=-1) @ self.blend()


Block = Cross | Curve


class Measure(NamedTuple):
    """The number of each code of a variable, and a `sample` of those in the data."""

    numbers: Floats
    sample: Floats

    def spreads(self, curve: Curve) -> Floats:
        """The standard deviation of what each of a curve's coefficients is multiplied by."""
        spreads = curve.units(self.sample).std(axis=0)
        return np.where(spreads > 0, spreads, 1)


_SAMPLED_ROWS = 20_000  # enough for the mean, the spread and a few quantiles


class Basis:
    """What all designs for some data share. Bins count as the numbers 0, 1, 2 and so on.

    A variable is `too_close` if its numbers differ, but by too little for a slope. They all count
    as 0.
    """

    def __init__(self, net: Net, data: Comparisons) -> None:
        self.space, self.classes = net.space, net.classes
        self.has_none = bool(data.has_none().any())
        self.measures: dict[int, Measure] = {}
        self.ranges: dict[int, tuple[float, float]] = {}
        self.too_close: list[int] = []
        for x, variable in enumerate(self.space.variables):
            if variable.numeric_domain or (variable.bins and x not in self.classes.variables):
                codes = np.concatenate([data.better[:, x], data.worse[:, x]])
                codes = codes[codes != NONE_OF_THESE]
                numbers = np.arange(len(variable.values), dtype=float)
                if variable.numeric_domain:
                    numbers[1::2] = variable.numeric_domain.breakpoints
                if np.ptp(codes) and not vary_enough(numbers[codes]):
                    self.too_close.append(x)
                    numbers[:] = 0
                self.ranges[x] = numbers[codes.min()], numbers[codes.max()]
                self.measures[x] = Measure(
                    numbers, numbers[codes[:: 1 + len(codes) // _SAMPLED_ROWS]]
                )

    def main_effects(self) -> "Design":
        """A number that is said never to matter has none."""
        variables = (x for x in range(len(self.space)) if not self._never_matters(x))
        return Design(self, [Curve(x) if x in self.measures else Cross((x,)) for x in variables])

    def _never_matters(self, x: int) -> bool:
        return x in self.space.numeric_domains and self.classes.of(x, 0) == full(
            self.space.sizes[x]
        )


class Design:
    """After the blocks comes one coefficient for none of these, if that was ever on offer."""

    def __init__(self, basis: Basis, blocks: Sequence[Block]) -> None:
        self.basis, self.space, self.blocks = basis, basis.space, list(blocks)
        sizes = list(map(self._size, blocks))
        self.columns = dict(zip(blocks, starmap(slice, pairwise(accumulate(sizes, initial=0)))))
        self.width = sum(sizes) + basis.has_none
        limits.COEFFICIENTS.check(self.width, "this utility")
        self._curves = {each: self._table(each) for each in blocks if isinstance(each, Curve)}

    def _size(self, block: Block) -> int:
        if isinstance(block, Curve):
            return int(block.blend().shape[1])
        return prod(self.space.sizes[x] for x in block.variables)

    def _table(self, curve: Curve) -> Floats:
        """A row for each code. Counted from the mean in standard deviations, it suits any unit."""
        measure = self.basis.measures[curve.variable]
        centred = curve.units(measure.numbers) - curve.units(measure.sample).mean(axis=0)
        return np.asarray(centred / measure.spreads(curve))

    @cached_property
    def ridge(self) -> Floats:
        ridge = np.full(self.width, _SLOPE_RIDGE)
        for block, columns in self.columns.items():
            if isinstance(block, Cross):
                ridge[columns] = MAIN_RIDGE if len(block.variables) == 1 else INTERACTION_RIDGE
        return ridge

    def rows(self, outcomes: Codes) -> Floats:
        matrix = np.zeros((len(outcomes), self.width))
        self._add(matrix, outcomes, 1)
        return matrix

    def matrix(self, choices: Choices) -> Floats:
        """Times the coefficients, it gives each row's margin."""
        matrix = self.rows(choices.winners)
        self._add(matrix, choices.losers, -1)
        return matrix

    def _add(self, matrix: Floats, outcomes: Codes, sign: int) -> None:
        is_none = outcomes[:, 0] == NONE_OF_THESE
        signs, outcomes = sign * ~is_none, np.maximum(outcomes, 0)
        classes = self.basis.classes.rows(outcomes)
        cells, row_starts = matrix.reshape(-1), np.arange(len(outcomes)) * self.width
        for block, columns in self.columns.items():
            if isinstance(block, Curve):
                matrix[:, columns] += (
                    self._curves[block][outcomes[:, block.variable]] * signs[:, None]
                )
            else:
                shape = [self.space.sizes[x] for x in block.variables]
                cell = np.ravel_multi_index([classes[:, x] for x in block.variables], shape)
                cells[row_starts + columns.start + cell] += signs
        if self.basis.has_none:
            matrix[:, -1] += sign * is_none
