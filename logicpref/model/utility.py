"""An additive utility: the terms whose conditions an outcome meets sum to its worth."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from logicpref.model.arrays import Codes, Floats, logistic
from logicpref.model.rules import Conditions, rows_meeting


class Term(NamedTuple):
    conditions: Conditions
    amount: float


def utilities(terms: Sequence[Term], outcomes: Codes) -> Floats:
    by_column = np.asfortranarray(outcomes)
    total = np.zeros(len(outcomes))
    for term in terms:
        total += term.amount * rows_meeting(by_column, term.conditions)
    return total


def probability(terms: Sequence[Term], pair: Codes) -> float:
    """The logit chance that the first of two outcomes is chosen."""
    worth = utilities(terms, pair)
    return float(logistic(worth[:1] - worth[1:])[0])
