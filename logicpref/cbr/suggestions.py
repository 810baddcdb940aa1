"""Turns a belief about the ideal solution into what users see: ranked solutions, and intervals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from logicpref.base.arrays import Ints, Rows
from logicpref.base.masks import members
from logicpref.catalogue.catalogue import Catalogue
from logicpref.cbr.vote.belief import Belief
from logicpref.cbr.vote.numbers import COVERAGE, LEVELS
from logicpref.feasibility.solving import require_some
from logicpref.model.domain.numbers import Value, plain
from logicpref.model.domain.space import Outcome
from logicpref.solvers.deadline import Deadline

_NEAR = 0.05  # of the range; the confidence in a number is that the ideal one is so near
_ROUNDING = 0.01  # of its interval; to round a number by so much hardly changes its expected error
_ITEMS_AT_ONCE = 10_000  # each is set against a hundred quantiles, or more centres
_ENDS = np.abs(LEVELS[:, np.newaxis] - [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2]).argmin(axis=0)


@dataclass(frozen=True)
class Suggestion:
    """One recommended solution.

    Attributes:
        name: the item's name, or None if no items were given.
        outcome: the value of each variable.
        distance: the distance to the ideal solution. For the vote, it is the expected distance.
        confidence: for each variable, the probability that the ideal solution has this value, or a
            number within 5% of the range from it.
    """

    name: str | None
    outcome: Outcome
    distance: float
    confidence: Mapping[str, float]


def best_solutions(belief: Belief, top: int, deadline: Deadline) -> list[Suggestion]:
    """Return the feasible solutions that are expected to be nearest to the ideal one."""
    grid = belief.distance.grid
    require_some(grid.stated, deadline)
    points = belief.best(top, deadline)
    outcomes, rows = list(map(grid.space.decode, points)), grid.rows(grid.space.stack(points))
    for at, (x, own) in enumerate(grid.solutions.ranges.items()):
        # The number that a search found is as round as it can be already.
        room = 0 if len(belief.centres) == 1 else _room(belief, at)
        for point, outcome, row in zip(points, outcomes, rows):
            number = own.rounded(row[x], grid.cells[x].pieces[point[x]].interval, room)
            outcome[grid.space.names[x]], row[x] = plain(number), own.position(number)
    order = np.argsort(belief.cost(rows).round(12), kind="stable")
    return _described(belief, [None] * len(order), [outcomes[at] for at in order], rows[order])


def best_items(belief: Belief, items: Catalogue, chosen: Ints, top: int) -> list[Suggestion]:
    """Return those of the `chosen` items that are expected to be nearest to the ideal solution."""
    ranges = belief.distance.grid.solutions.ranges
    rows = items.codes(items.space, chosen).clip(0).astype(float if ranges else np.int16)
    for x, own in ranges.items():
        # A blank is left only in a variable that is indifferent.
        rows[:, x] = np.nan_to_num((items.floats(x, chosen) - float(own.low)) / float(own.width))
    parts = np.array_split(rows, 1 + len(rows) // _ITEMS_AT_ONCE)
    order = np.argsort(np.concatenate(list(map(belief.cost, parts))).round(12), kind="stable")[:top]
    best = chosen[order]
    return _described(belief, items.ids.texts(best), items.outcomes(best), rows[order])


def _described(
    belief: Belief, names: Sequence[str | None], outcomes: Sequence[Outcome], rows: Rows
) -> list[Suggestion]:
    grid, (chances, quantiles) = belief.distance.grid, belief.forecast
    sure = chances[grid.uncut[grid.space.offsets] + grid.solutions.listed(rows)]
    numeric = grid.solutions.numeric
    sure[:, numeric] = (np.abs(rows[:, np.newaxis, numeric] - quantiles) <= _NEAR).mean(axis=1)
    return [
        Suggestion(name, outcome, cost, dict(zip(grid.space.names, own)))
        for name, outcome, cost, own in zip(
            names, outcomes, belief.cost(rows).tolist(), sure.tolist()
        )
    ]


def intervals_of(belief: Belief) -> dict[str, tuple[Value, Value]]:
    """Return each number's interval. An end that its own constraints rule out moves inside them."""
    grid, found = belief.distance.grid, {}
    for at, (x, own) in enumerate(grid.solutions.ranges.items()):
        pieces = grid.cells[x].pieces
        allowed = [pieces[cell] for cell in members(grid.feasible.domains[x])] or pieces
        ends = []
        for position in belief.forecast.quantiles[_ENDS, at].tolist():
            piece = min(allowed, key=lambda each: max(each.low - position, position - each.high))
            position = min(max(position, piece.low), piece.high)
            ends.append(own.rounded(position, piece.interval, _room(belief, at)))
        found[grid.space.names[x]] = plain(min(ends)), plain(max(ends))
    return found


def _room(belief: Belief, number: int) -> float:
    return _ROUNDING * float(np.ptp(belief.forecast.quantiles[_ENDS, number]))
