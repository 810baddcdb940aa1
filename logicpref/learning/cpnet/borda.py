"""Scores the parents of a variable with many values, from the Borda count in each row of its CPT.

With ten values and three parents, a CPT has 45,000 cells. Long before the data can fill those, it
shows which parents are right: in their rows, a value that wins once tends to win again. The score
measures just that. It is an approximate log Bayes factor against chance, with the orders integrated
out, so a row costs only as much as the data could learn about it.

Each value has in each row a normal worth of variance k, which is the mean of its signed votes. If
those votes sum to s and their squares to n, the value adds

    (k s^2 / (1 + k n) - log(1 + k n)) / 2

That is about 0 for a lone vote. Values count as independent, which is near the truth if they are
many.
"""

from math import log, prod

import numpy as np

from logicpref.base.arrays import Floats, totals
from logicpref.learning.cpnet.evidence import Evidence

MANY_VALUES = 5
"""With fewer values, a few comparisons settle a row, and a majority in each cell does as well."""

_VARIANCE = 1 / 3  # a value's mean vote is uniform from -1 to 1, as its place in the order is


class BordaScore:
    """The score of any parents of one variable.

    `reliability` has for each comparison the chance that it is right, less that of the opposite.
    """

    def __init__(self, evidence: Evidence, reliability: Floats | float) -> None:
        self._evidence = evidence
        # A comparison gives half its vote to the row of each of its two outcomes.
        self._votes = np.tile(evidence.weight * reliability / 2, 2)
        self._squares = evidence.weight * (reliability / 2) ** 2

    def __call__(self, parents: tuple[int, ...]) -> float:
        evidence = self._evidence
        rows, cells = evidence.contexts(parents), prod(evidence.shape(parents)) * evidence.size
        squares = np.tile(self._squares * (1 + (rows[0] == rows[1])), 2)
        wins, losses = (rows * evidence.size + side for side in (evidence.upper, evidence.lower))
        lead = totals(wins, self._votes, cells) - totals(losses, self._votes, cells)
        scale = 1 + _VARIANCE * (totals(wins, squares, cells) + totals(losses, squares, cells))
        log_factor = (_VARIANCE * lead**2 / scale - np.log(scale)).sum() / 2
        return float(log_factor) - len(parents) * log(len(evidence.space))
