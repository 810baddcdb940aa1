"""The solution space: how solutions that may hold real numbers are coded.

A *row* is one solution. It has the code of each listed value. In place of each number, it has that
number's *position* in its range, from 0 at the least to 1 at the most, so that two positions differ
by the distance between their numbers. Without `numbers` variables, rows are ordinary `Codes`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from functools import cached_property
from typing import Any

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Codes, Floats, Ints, Rows, present
from logicpref.model.domain.intervals import Interval
from logicpref.model.domain.numbers import EXACT, plain
from logicpref.model.domain.space import Outcome
from logicpref.model.model import Model
from logicpref.model.parts.cases import KnownSolution
from logicpref.model.parts.comparisons import Comparisons
from logicpref.model.parts.feedback import Feedback, from_comparisons, joined

_DIGITS = 13  # of a range's width; a position is a float, whose further digits are noise
# A known number beats those that are these shares of the data's span from it. With as many on each
# side, the likeliest number for several cases is in their middle, wherever in the range they lie.
_BEATEN_STEPS = np.linspace(-1, 1, 17)
_INSIDE = 1e-3  # of the range; how far a number may move to get off a strict bound


@dataclass(frozen=True, eq=False)
class NumberRange:
    """The range of one `numbers` variable: the stated one, or else that of the numbers `seen`."""

    low: Decimal
    high: Decimal
    seen: Sequence[Decimal]

    @cached_property
    def width(self) -> Decimal:
        """The difference that counts as a distance of 1. A lone number gives its own size."""
        return EXACT.subtract(self.high, self.low) or abs(self.low) or Decimal(1)

    @cached_property
    def end(self) -> float:
        """The position of the highest number: 1, unless the range is a single number."""
        return self.position(self.high)

    @cached_property
    def seen_positions(self) -> Floats:
        return np.array(list(map(self.position, self.seen)))

    @cached_property
    def span(self) -> float:
        """How far the numbers of the data reach, in positions. A lone number gives 1."""
        return float(np.ptp(self.seen_positions)) or 1.0

    def position(self, number: Decimal) -> float:
        return float(EXACT.subtract(number, self.low)) / float(self.width)

    def nearest_seen(self, position: float) -> Decimal:
        return self.seen[int(np.abs(self.seen_positions - position).argmin())]

    def is_seen(self, position: float) -> bool:
        """Return whether a number of the data is at this position, apart from rounding errors."""
        return bool(np.abs(self.seen_positions - position).min() < 10.0**-_DIGITS)

    def number(self, position: float) -> Decimal:
        """Return the number at a position. One from the data comes back exactly."""
        if self.is_seen(position):
            return self.nearest_seen(position)
        number = EXACT.fma(Decimal(position), self.width, self.low)
        return number.quantize(self._steps[-1], context=EXACT)

    @cached_property
    def _steps(self) -> list[Decimal]:
        powers = range(self.width.adjusted(), self.width.adjusted() - _DIGITS, -1)
        return [Decimal(1).scaleb(max(power, -limits.NUMBER_DECIMALS)) for power in powers]

    def roundings(self, position: float, within: Interval) -> Iterator[Decimal]:
        """Yield numbers of an interval that come ever closer to a position in it, or at its edge.

        The roundest come first, and there is always at least one. None leaves the range needlessly.
        """
        exact = min(max(self.number(position), within.low), within.high)
        if within.has(exact) and self.low <= exact <= self.high:
            within = _cut_to(within, self.low, self.high)
        for step in self._steps:
            below, above = (
                exact.quantize(step, way, EXACT) for way in (ROUND_FLOOR, ROUND_CEILING)
            )
            if below == above:
                below, above = EXACT.subtract(exact, step), EXACT.add(exact, step)
            nearby = [exact] * (exact == exact.quantize(step, context=EXACT)) + [below, above]
            nearby.sort(key=lambda number: abs(EXACT.subtract(number, exact)))
            yield from filter(within.has, nearby)
        if within.has(exact):
            yield exact
        elif len(within.ends()) == 2 and EXACT.subtract(within.high, within.low) <= step:
            yield EXACT.divide(EXACT.add(within.low, within.high), 2)

    def rounded(self, position: float, within: Interval, room: float) -> Decimal:
        """Return the roundest number of an interval that is within some `room` of a position.

        A number of the data stays as it is, and so does an end that the interval has.
        """
        number = self.number(position)
        if within.has(number) and (self.is_seen(position) or number in within.ends() or not room):
            return number
        for number in self.roundings(position, within):
            if abs(self.position(number) - position) <= (room or _INSIDE):
                break
        return number


def _cut_to(interval: Interval, low: Decimal, high: Decimal) -> Interval:
    ends = max(interval.low, low), min(interval.high, high)
    return Interval(*ends, *map(interval.has, ends))


class SolutionSpace:
    """Translates between a model's outcomes and rows.

    Attributes:
        space: the model's own space.
        ranges: the range of each `numbers` variable, by the variable's position.
    """

    def __init__(self, model: Model) -> None:
        self.space = model.space
        self.ranges: dict[int, NumberRange] = {}
        for x, domain in self.space.numeric_domains.items():
            known = np.array([each.point[x] for each in model.cases.solutions], dtype=np.int16)
            codes = [model.comparisons.better[:, x], model.comparisons.worse[:, x], known]
            seen = list(map(domain.number, present(np.concatenate(codes)))) or [Decimal(0)]
            self.ranges[x] = NumberRange(*model.ranges.get(x, (seen[0], seen[-1])), seen)

    @cached_property
    def numeric(self) -> Ints:
        """The columns of a row that hold numbers."""
        return np.array(list(self.ranges), dtype=int)

    @cached_property
    def _positions(self) -> dict[int, Floats]:
        """The position of each code of each number. An outcome has only those of breakpoints."""
        found: dict[int, Floats] = {x: np.zeros(self.space.sizes[x]) for x in self.ranges}
        for x, own in self.ranges.items():
            found[x][1::2] = list(map(own.position, self.space.numeric_domains[x].breakpoints))
        return found

    def rows(self, outcomes: Codes) -> Rows:
        if not self.ranges:
            return outcomes
        rows = outcomes.astype(float)
        for x, positions in self._positions.items():
            rows[:, x] = positions[outcomes[:, x]]
        return rows

    def listed(self, rows: Rows) -> Codes:
        """Return the codes of the rows' listed values, with 0 in place of each number."""
        if not self.ranges:
            return rows
        is_listed = np.isin(np.arange(len(self.space)), self.numeric, invert=True)
        return np.where(is_listed, rows, 0).astype(np.int16)

    def encode(self, outcome: Outcome) -> Rows:
        """Return an array with the one row of an outcome, which may have any numbers."""
        row = [
            self.ranges[x].position(v.number(outcome[v.name]))
            if x in self.ranges
            else v.code(outcome[v.name])
            for x, v in enumerate(self.space.variables)
        ]
        return np.array([row], dtype=float if self.ranges else np.int16)

    def decode(self, row: Sequence[float]) -> dict[str, Any]:
        """Return a row as a dict from each variable's name to its value."""
        return {
            variable.name: plain(self.ranges[x].number(cell))
            if x in self.ranges
            else variable.values[int(cell)]
            for x, (variable, cell) in enumerate(zip(self.space.variables, row))
        }

    def feedback(
        self, data: Comparisons, solutions: Sequence[KnownSolution] = (), *, in_range: bool = False
    ) -> Feedback:
        """Return comparisons and known solutions as pairs of rows.

        The numbers that a known one beats may lie beyond the range, unless `in_range` is set. A
        distance other than Hamming needs that, as it may mean nothing there.
        """
        pairs = from_comparisons(data)
        pairs = pairs._replace(winners=self.rows(pairs.winners), losers=self.rows(pairs.losers))
        return joined([pairs, *self._beaten_by(solutions, in_range)])

    def _beaten_by(self, solutions: Sequence[KnownSolution], in_range: bool) -> Iterator[Feedback]:
        """A known solution beats each one that is one change away. Each pair has its weight."""
        if not solutions:
            return
        others = [
            _BEATEN_STEPS * self.ranges[x].span if x in self.ranges else range(size)
            for x, size in enumerate(self.space.sizes)
        ]
        changed = np.repeat(np.arange(len(others)), list(map(len, others)))
        limits.DATA_CELLS.check(len(solutions) * len(others) * len(changed), "this feedback")
        rows = self.rows(self.space.stack([each.point for each in solutions]))
        values = np.concatenate(others).astype(rows.dtype)
        values = values + rows[:, changed] * np.isin(changed, self.numeric)
        for x, own in self.ranges.items() if in_range else ():
            values[:, changed == x] = values[:, changed == x].clip(0, own.end)
        solution, change = np.nonzero(rows[:, changed] != values)
        losers = rows[solution]
        losers[np.arange(len(losers)), changed[change]] = values[solution, change]
        cases, _, weights = zip(*solutions)
        yield Feedback(
            rows[solution], losers, np.array(weights, float)[solution], np.array(cases)[solution]
        )
