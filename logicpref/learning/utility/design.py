"""The coefficients of a utility, and the design matrix that maps them to outcomes.

The coefficients come in blocks. A `Categorical` block is a main effect or a two-way interaction, in
one-hot coding. No reference level is dropped, since the ridge penalty makes the fit unique. A
`Curve` block is a linear spline of one number, whose columns are standardised so that the same
penalty suits any unit. `Basis` holds what depends on the data, and a `Design` is one list of
blocks.
"""

from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, pairwise, starmap
from math import prod
from typing import Any, NamedTuple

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
_WIDEST_DENSE = 30  # values; with fewer, a sparse matrix saves less than importing SciPy costs


class Categorical(NamedTuple):
    """A coefficient for each value of one variable, or for each combination of values of two."""

    variables: tuple[int, ...]


class SharedCoefficient(NamedTuple):
    """Says that a spline segment's slope is `factor` times one `coefficient` of its curve."""

    coefficient: int
    factor: float = 1.0


class Curve(NamedTuple):
    """A linear spline of one numeric variable. With no `knots`, it is a straight line.

    Each segment has a coefficient of its own, unless `sharing` has an entry for each segment. A
    curve with a `centre` falls alike on both sides of it.
    """

    variable: int
    knots: tuple[Decimal, ...] = ()
    sharing: tuple[SharedCoefficient, ...] = ()
    centre: Decimal | None = None

    def segments(self) -> list[Slope]:
        """Return a slope of 1 for each segment, from low numbers to high ones."""
        ends = pairwise([-INFINITY, *self.knots, INFINITY])
        return [Slope(self.variable, 1, (), low, high) for low, high in ends]

    def plateaus(self) -> list[Slope]:
        """Return the segments that are flat but for a slight slope in the curve's direction."""
        return [
            each for each, shared in zip(self.segments(), self.sharing) if abs(shared.factor) < 1
        ]

    def slope_matrix(self) -> Floats:
        """Return the matrix of shape (segments, coefficients) that gives the segments' slopes."""
        sharing = self.sharing or tuple(map(SharedCoefficient, range(len(self.knots) + 1)))
        used = sorted({shared.coefficient for shared in sharing})
        return np.array(
            [[shared.factor * (shared.coefficient == c) for c in used] for shared in sharing]
        )

    def units(self, numbers: Floats) -> Floats:
        """Return the spline's basis at some numbers, in shape (numbers, coefficients)."""
        return (
            np.stack([each.units(numbers) for each in self.segments()], axis=-1)
            @ self.slope_matrix()
        )


Block = Categorical | Curve


class NumericScale(NamedTuple):
    """The number that each code of a variable stands for, and a `sample` of those in the data."""

    numbers: Floats
    sample: Floats

    def spreads(self, curve: Curve) -> Floats:
        """Return the standard deviation of each of a curve's basis columns over the sample."""
        spreads = curve.units(self.sample).std(axis=0)
        return np.where(spreads > 0, spreads, 1)


_SAMPLED_ROWS = 20_000  # enough for the mean, the spread and a few quantiles


class Basis:
    """What all designs for some data share.

    Attributes:
        has_none: Whether the no-choice alternative was ever on offer.
        scales: The scale of each variable that gets a curve. Bins count as the numbers 0, 1, 2, ...
        ranges: The least and the greatest number of each such variable in the data.
        too_close: The variables whose numbers differ by too little for a slope. They all count as
            0.
    """

    def __init__(self, net: Net, data: Comparisons) -> None:
        self.space, self.classes = net.space, net.classes
        self.has_none = bool(data.has_none().any())
        self.scales: dict[int, NumericScale] = {}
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
                self.scales[x] = NumericScale(
                    numbers, numbers[codes[:: 1 + len(codes) // _SAMPLED_ROWS]]
                )

    def main_effects(self) -> "Design":
        """Return a design with a block for each variable, except numbers stated never to matter."""
        variables = (x for x in range(len(self.space)) if not self._never_matters(x))
        return Design(
            self, [Curve(x) if x in self.scales else Categorical((x,)) for x in variables]
        )

    def _never_matters(self, x: int) -> bool:
        return x in self.space.numeric_domains and self.classes.of(x, 0) == full(
            self.space.sizes[x]
        )


class Design:
    """A list of blocks, with the slice of `columns` that each has among `width` coefficients.

    After the blocks comes one coefficient for the no-choice alternative, if that was ever on offer.
    """

    def __init__(self, basis: Basis, blocks: Sequence[Block]) -> None:
        self.basis, self.space, self.blocks = basis, basis.space, list(blocks)
        sizes = list(map(self._size, blocks))
        self.columns = dict(zip(blocks, starmap(slice, pairwise(accumulate(sizes, initial=0)))))
        self.width = sum(sizes) + basis.has_none
        limits.COEFFICIENTS.check(self.width, "this utility")
        self._curves = {each: self._table(each) for each in blocks if isinstance(each, Curve)}

    def _size(self, block: Block) -> int:
        if isinstance(block, Curve):
            return int(block.slope_matrix().shape[1])
        return prod(self.space.sizes[x] for x in block.variables)

    def _table(self, curve: Curve) -> Floats:
        """Return a curve's standardised basis, with a row for each code of its variable."""
        scale = self.basis.scales[curve.variable]
        centred = curve.units(scale.numbers) - curve.units(scale.sample).mean(axis=0)
        return np.asarray(centred / scale.spreads(curve))

    @cached_property
    def ridge(self) -> Floats:
        """The usual penalty on each coefficient, which is the precision of its normal prior."""
        ridge = np.full(self.width, _SLOPE_RIDGE)
        for block, columns in self.columns.items():
            if isinstance(block, Categorical):
                ridge[columns] = MAIN_RIDGE if len(block.variables) == 1 else INTERACTION_RIDGE
        return ridge

    def rows(self, outcomes: Codes) -> Floats:
        """Return the matrix that, times the coefficients, gives each outcome's utility."""
        matrix = np.zeros((len(outcomes), self.width))
        self._add(matrix, outcomes, 1)
        return matrix

    def matrix(self, choices: Choices) -> Floats:
        """Return the matrix that, times the coefficients, gives each row's margin."""
        matrix = self.rows(choices.winners)
        self._add(matrix, choices.losers, -1)
        return matrix

    def is_sparse_for(self, choices: Choices) -> bool:
        """Return whether each row of the matrix is one pair of values of one wide variable."""
        is_one_variable = self.blocks == [Categorical((0,))] and not self.basis.has_none
        is_wide = self.width > _WIDEST_DENSE
        return is_one_variable and is_wide and len(choices.starts) == len(choices)

    def sparse_matrix(self, choices: Choices) -> Any:
        """Return `matrix` as a sparse array, where `is_sparse_for` allows it."""
        from scipy.sparse import coo_array

        columns = self.basis.classes.rows(np.concatenate([choices.winners, choices.losers]))[:, 0]
        rows, signs = np.tile(np.arange(len(choices)), 2), np.repeat([1.0, -1.0], len(choices))
        return coo_array((signs, (rows, columns)), shape=(len(choices), self.width)).tocsr()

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
