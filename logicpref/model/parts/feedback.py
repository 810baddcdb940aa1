"""Turns comparisons, ties and known solutions into weighted pairs of a winner and a loser.

That is the one form of feedback that case-based reasoning uses.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Codes, Floats, Ints
from logicpref.model.domain.space import Space
from logicpref.model.parts.cases import KnownSolution
from logicpref.model.parts.comparisons import Comparisons


class Feedback(NamedTuple):
    """In row i, `winners[i]` beat `losers[i]` in the case `case[i]`, with `weights[i]`."""

    winners: Codes
    losers: Codes
    weights: Floats
    case: Ints

    def rows(self, at: Ints) -> "Feedback":
        return Feedback(self.winners[at], self.losers[at], self.weights[at], self.case[at])


def from_comparisons(data: Comparisons) -> Feedback:
    """Return the pairs of some comparisons. A tie counts half its weight each way."""
    weights = np.where(data.tie, data.weight / 2, data.weight)
    forward = Feedback(data.better, data.worse, weights, data.case)
    ties = forward.rows(np.flatnonzero(data.tie))
    return joined([forward, ties._replace(winners=ties.losers, losers=ties.winners)])


def from_solutions(space: Space, solutions: Sequence[KnownSolution]) -> list[Feedback]:
    """A known solution beats each outcome that is one change away. Each pair has its weight."""
    limits.DATA_CELLS.check(len(solutions) * len(space) * len(space.owners), "this feedback")
    found = []
    for case, point, weight in solutions:
        losers = space.neighbours(point)
        winners = np.broadcast_to(space.stack([point]), losers.shape)
        pairs = len(losers)
        found.append(Feedback(winners, losers, np.full(pairs, weight), np.full(pairs, case)))
    return found


def joined(parts: Sequence[Feedback]) -> Feedback:
    return Feedback(*map(np.concatenate, zip(*parts)))
