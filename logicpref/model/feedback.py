"""Comparisons, ties and known solutions, all as weighted pairs of a winner and a loser."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from logicpref import limits
from logicpref.model.arrays import Codes, Floats, Ints
from logicpref.model.comparisons import Comparisons
from logicpref.model.space import Point, Space


class Feedback(NamedTuple):
    winners: Codes
    losers: Codes
    weights: Floats
    case: Ints

    def rows(self, at: Ints) -> "Feedback":
        return Feedback(self.winners[at], self.losers[at], self.weights[at], self.case[at])


def from_comparisons(data: Comparisons) -> Feedback:
    """A tie is half its weight each way."""
    weights = np.where(data.tie, data.weight / 2, data.weight)
    forward = Feedback(data.better, data.worse, weights, data.case)
    ties = forward.rows(np.flatnonzero(data.tie))
    return joined([forward, ties._replace(winners=ties.losers, losers=ties.winners)])


def from_solutions(space: Space, solutions: Sequence[tuple[int, Point]]) -> list[Feedback]:
    """A known solution beats each outcome that is one change away."""
    limits.DATA_CELLS.check(len(solutions) * len(space) * len(space.owners), "this feedback")
    found = []
    for case, point in solutions:
        losers = space.neighbours(point)
        winners = np.broadcast_to(space.stack([point]), losers.shape)
        found.append(Feedback(winners, losers, np.ones(len(losers)), np.full(len(losers), case)))
    return found


def joined(parts: Sequence[Feedback]) -> Feedback:
    return Feedback(*map(np.concatenate, zip(*parts)))
