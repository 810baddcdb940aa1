"""An additive utility: the terms whose conditions an outcome meets sum to its worth."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from logicpref.model.arrays import Codes, Floats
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
