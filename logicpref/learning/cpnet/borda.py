"""Scores the parents of a variable with many values, from the Borda count in each row of its CPT.

With ten values and three parents, a CPT has 45,000 cells. Long before the data can fill those, it
shows which parents are right: in their rows, a value that wins once tends to win again. The score
measures just that. It is an approximate log Bayes factor against chance, with the orders integrated
out, so a row costs only as much as the data could learn about it.

In each row, a value has a normal worth of variance k. A win or a loss is a vote y of 1 or -1, which
is taken as normal, with a mean of r times that worth and the remaining variance v = 1 - k r^2. Here
r is the comparison's reliability, halved if it falls into two rows. With s = sum(r y / v) and
n = sum(r^2 / v) over its votes, the value adds

    (k s^2 / (1 + k n) - log(1 + k n) - sum(1 / v - 1 + log(v))) / 2

That is 0 for a lone vote. Values count as independent, which is near the truth if they are many.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from math import log, prod

import numpy as np

from logicpref.base.arrays import Floats, Ints, totals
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
        r = np.outer([0.5, 1], reliability)
        v = 1 - _VARIANCE * r**2
        # What a comparison adds to the three sums in each of two rows, or by halves in one row.
        terms = np.stack([r / v, r**2 / v, 1 / v - 1 + np.log(v)], axis=1) * evidence.weight
        self._apart, self._together = terms[0], terms[1] / 2

    def of(self, sets: Iterable[tuple[int, ...]]) -> Iterator[float]:
        """Yield the score of each set of parents, less the description length of their names."""
        evidence, sizes = self._evidence, self._evidence.space.sizes
        column = cache(evidence.values_of)
        for parents in sets:
            rows: Ints = np.zeros((2, len(evidence.rows)), dtype=np.intp)
            for parent in parents:
                rows = rows * sizes[parent] + column(parent)
            cells = prod(evidence.shape(parents)) * evidence.size
            terms = np.where(rows[0] == rows[1], self._together, self._apart)
            votes, squares = np.tile(terms[:2], 2)
            rows *= evidence.size
            wins, losses = rows + evidence.upper, rows + evidence.lower
            lead = totals(wins, votes, cells) - totals(losses, votes, cells)
            scale = 1 + _VARIANCE * (totals(wins, squares, cells) + totals(losses, squares, cells))
            log_factor = (_VARIANCE * lead**2 / scale - np.log(scale)).sum() / 2
            log_factor -= 2 * terms[2].sum()  # half of it, for two values in two rows
            yield float(log_factor) - len(parents) * log(len(sizes))
