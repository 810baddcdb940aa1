"""Turns comparisons and ties into weighted pairs of a winner and a loser."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, Ints, Rows
from logicpref.model.parts.comparisons import Comparisons


class Feedback(NamedTuple):
    """In row i, `winners[i]` beat `losers[i]` in the case `case[i]`, with `weights[i]`."""

    winners: Rows
    losers: Rows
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


def joined(parts: Sequence[Feedback]) -> Feedback:
    return Feedback(*map(np.concatenate, zip(*parts)))
