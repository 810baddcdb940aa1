"""`Grid`: a finite space that stands for a solution space, so that solvers can search it.

Each number's range is divided into *cells*, which become the values of a listed variable. A cell
lies within one *piece*, which is an interval whose numbers all the constraints treat alike. So the
constraints carry over to the grid exactly. Where there are no numbers, the grid is the space
itself.

The *extended* space adds a label for each kind of labels. A Hamming distance is a sum over its
variables, and constraints link each kind to its members.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Codes, Floats, Ints, Rows
from logicpref.base.masks import full, mask_of
from logicpref.cbr.solutions import NumberRange, SolutionSpace
from logicpref.feasibility.feasibility import Feasibility
from logicpref.model.constraints.nogood import Nogood
from logicpref.model.domain.conditions import Condition, Conditions
from logicpref.model.domain.intervals import Interval
from logicpref.model.domain.numbers import INFINITY
from logicpref.model.domain.space import Space
from logicpref.model.domain.variable import LABEL_VALUES, Variable
from logicpref.model.model import Model
from logicpref.model.parts.feedback import Feedback
from logicpref.model.parts.totals import Part
from logicpref.model.transform.given import range_constraint

_NO, _YES = 1, 2  # a label's values, as sets
# Finer cells give the searches tighter bounds, but more outcomes. All the numbers share so many.
_CELLS = 24
_FEWEST_CELLS = 6
_POINTS = 64  # a case's comparisons seldom tell a number more finely
_ENUMERATED_POINTS = 1_024  # outcomes; a user's distance takes some seconds to vote on so many
_FEWEST_POINTS = 4


class Piece(NamedTuple):
    """An `interval` that no constraint divides, and the `code` of some of its numbers.

    From the position `low` to `high` lies its part of the range, or else its number that is nearest
    to the range.
    """

    interval: Interval
    code: int
    low: float
    high: float


class Cells(NamedTuple):
    """The cells of one number in ascending order: the positions of their ends, and their pieces."""

    lows: Floats
    highs: Floats
    pieces: list[Piece]

    @property
    def middles(self) -> Floats:
        return (self.lows + self.highs) / 2


class Grid:
    """The cells of each number, and the constraints in terms of them.

    Each piece is cut at the `marks` of its variable. With `points`, each cell is instead a single
    number: the nearest to one of the marks that the piece has.

    Attributes:
        stated: the constraints in the model's own terms, which messages cite.
        space: the variables, with cells in place of numbers.
    """

    def __init__(
        self,
        solutions: SolutionSpace,
        stated: Feasibility | None = None,
        marks: Mapping[int, Floats] | None = None,
        *,
        points: bool = False,
    ) -> None:
        self.solutions = solutions
        self.stated = stated or Feasibility(solutions.space)
        self.cells = {
            x: _cells(_pieces(self.stated, x, own), (marks or {}).get(x, np.empty(0)), points)
            for x, own in solutions.ranges.items()
        }
        self.space = solutions.space.with_variables(
            {
                x: Variable(solutions.space.names[x], tuple(map(str, range(len(own.lows)))))
                for x, own in self.cells.items()
            }
        )

    @cached_property
    def feasible(self) -> Feasibility:
        """The constraints on `space`."""
        if not self.cells:
            return self.stated
        totals = [
            replace(total, parts=tuple(Part(self._recoded(c), amount) for c, amount in total.parts))
            for total in self.stated.totals
        ]
        constraints = [each.recoded(self._recoded) for each in self.stated.constraints]
        return Feasibility(self.space, constraints, totals)

    def _recoded(self, conditions: Conditions) -> Conditions:
        def cells_in(x: int, values: int) -> int:
            pieces = enumerate(self.cells[x].pieces)
            return mask_of(cell for cell, piece in pieces if values >> piece.code & 1)

        return tuple(Condition(x, cells_in(x, v) if x in self.cells else v) for x, v in conditions)

    def rows(self, outcomes: Codes, numbers: Floats | None = None) -> Rows:
        """Return outcomes as rows, with these positions or else the middles of their cells."""
        if not self.cells:
            return outcomes
        rows = outcomes.astype(float)
        rows[:, self.solutions.numeric] = (
            sum(self.ends(outcomes)) / 2 if numbers is None else numbers
        )
        return rows

    def ends(self, outcomes: Codes) -> tuple[Floats, Floats]:
        """Return the low and the high ends of the outcomes' cells, in shape (outcomes, numbers)."""
        lows, highs = np.empty((2, len(outcomes), len(self.cells)))
        for at, (x, own) in enumerate(self.cells.items()):
            lows[:, at], highs[:, at] = own.lows[outcomes[:, x]], own.highs[outcomes[:, x]]
        return lows, highs

    def nearest(self, rows: Rows) -> Codes:
        """Return the outcomes whose cells' middles are nearest to the numbers of these rows."""
        outcomes = self.solutions.listed(rows).copy()
        for x, own in self.cells.items():
            outcomes[:, x] = np.abs(rows[:, x, np.newaxis] - own.middles).argmin(axis=1)
        return outcomes

    # The extended space

    @cached_property
    def extended(self) -> Space:
        if not (kinds := self.space.label_kinds):
            return self.space
        labels = (Variable(name, LABEL_VALUES, label=True) for name in kinds)
        return Space((*self.space.variables, *labels))

    def extend(self, outcomes: Codes) -> Codes:
        """Return outcomes in the extended space. A kind is on where one of its members is."""
        kinds = [outcomes[:, members].max(axis=1) for members in self.space.label_kinds.values()]
        return np.column_stack([outcomes, *kinds]) if kinds else outcomes

    @cached_property
    def linked(self) -> Feasibility:
        """The constraints on the extended space."""
        if self.extended is self.space:
            return self.feasible
        links = []
        for kind, members in enumerate(self.space.label_kinds.values(), len(self.space)):
            links += [Nogood((Condition(kind, _NO), Condition(x, _YES))) for x in members]
            links.append(Nogood((Condition(kind, _YES), *(Condition(x, _NO) for x in members))))
        constraints = [*self.feasible.constraints, *links]
        return Feasibility(self.extended, constraints, self.feasible.totals)

    def block(self, x: int) -> slice:
        """Return where a variable lies on the axis of all the values of the extended space."""
        start = int(self.extended.offsets[x])
        return slice(start, start + self.extended.sizes[x])

    @cached_property
    def uncut(self) -> Ints:
        """For each value of the extended space, its place in a grid whose numbers have one cell."""
        is_new = np.ones(len(self.extended.owners), dtype=bool)
        for x in self.cells:
            is_new[self.block(x)][1:] = False
        return np.asarray(is_new.cumsum() - 1)


def within_ranges(model: Model, fixed: Collection[str] = ()) -> Feasibility:
    """Return a model's constraints, and one for each stated range whose number is not fixed."""
    ranges = [range_constraint(model, x) for x in model.ranges if model.space.names[x] not in fixed]
    return Feasibility.of(model).with_constraints([*model.constraints, *ranges])


def search_grid(solutions: SolutionSpace, stated: Feasibility, feedback: Feedback) -> Grid:
    """Return a grid whose cells hold about equally many of the numbers in some feedback."""
    cells = max(_FEWEST_CELLS, _CELLS // max(1, len(solutions.ranges)))
    shares, marks = np.linspace(0, 1, cells + 1), {}
    for x in solutions.ranges:
        compared = np.append(feedback.winners[:, x], feedback.losers[:, x])
        marks[x] = np.quantile(compared, shares, method="nearest")
    return Grid(solutions, stated, marks)


def vote_grid(solutions: SolutionSpace, *, is_hamming: bool) -> Grid:
    """Return the points at which the vote weighs numbers.

    Half are spread evenly, and half as the numbers of the data are.
    """
    half, marks = most_points(solutions, is_hamming=is_hamming) // 2, {}
    for x, own in solutions.ranges.items():
        in_data = np.quantile(own.seen_positions, (np.arange(half) + 0.5) / half, method="nearest")
        marks[x] = np.append(np.linspace(0, own.end, half), in_data)
    return Grid(solutions, marks=marks, points=True)


def ranking_grid(
    solutions: SolutionSpace, stated: Feasibility, quantiles: Floats, *, is_hamming: bool
) -> Grid:
    """Return the points that may be recommended, given some quantiles of each ideal number.

    Under a Hamming distance, the best number of a piece is the nearest to the median.
    """
    size = 1 if is_hamming else most_points(solutions, is_hamming=False) - 1 | 1
    chosen = quantiles[((np.arange(size) + 0.5) / size * len(quantiles)).astype(int)]
    return Grid(solutions, stated, dict(zip(solutions.ranges, chosen.T)), points=True)


def most_points(solutions: SolutionSpace, *, is_hamming: bool) -> int:
    """Return how many points each number may have. Other distances must enumerate the grid."""
    if is_hamming or not solutions.ranges:
        return _POINTS
    room = _ENUMERATED_POINTS / Grid(solutions).space.size
    return int(np.clip(room ** (1 / len(solutions.ranges)), _FEWEST_POINTS, _POINTS))


def _pieces(stated: Feasibility, x: int, own: NumberRange) -> list[Piece]:
    parts = (part for total in stated.totals for part in total.parts)
    conditions = [condition for part in parts for condition in part.conditions]
    conditions += (condition for each in stated.constraints for condition in each.value_sets())
    if not (sets := {values for variable, values in conditions if variable == x}):
        return [Piece(Interval(-INFINITY, INFINITY), 0, 0.0, own.end)]
    domain, pieces = stated.space.numeric_domains[x], []
    for _, alike in groupby(range(len(domain)), lambda code: [each >> code & 1 for each in sets]):
        codes = list(alike)
        (interval,) = domain.intervals(full(len(codes)) << codes[0])
        low, high = own.position(interval.low), own.position(interval.high)
        pieces.append(
            Piece(interval, codes[0], min(max(0, low), high), max(min(own.end, high), low))
        )
    return pieces


def _cells(pieces: list[Piece], marks: Floats, are_points: bool) -> Cells:
    lows, highs, owners = [], [], []
    for piece in pieces:
        ends = np.unique(marks.clip(piece.low, piece.high))
        if not are_points:
            ends = np.array(
                [piece.low, *ends[(piece.low < ends) & (ends < piece.high)], piece.high]
            )
        lows.append(ends if are_points else ends[:-1])
        highs.append(ends if are_points else ends[1:])
        owners += [piece] * len(lows[-1])
    return Cells(np.concatenate(lows), np.concatenate(highs), owners)
