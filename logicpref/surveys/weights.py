"""How much each comparison of a survey counts.

A survey weight says how much a task counts against the others. It is often the number of people
that a respondent stands for, and must not pass for so many answers: the standard errors would
shrink with its square root. So weights are scaled to a mean of 1. A count is a number of real
repeats, and is not scaled.
"""

from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, Ints
from logicpref.surveys.layouts import Layout
from logicpref.tables.decimals import floats
from logicpref.tables.table import Table

_LARGEST_COUNT = 1e12  # the most that a weight in a .cpn file can be
_DIGITS = 12  # rounding to so many removes what floating point leaves of the weights' old scale


class RowWeights(NamedTuple):
    """The survey weight and the count of each row of a table, and notes on how they were read."""

    weights: Floats
    counts: Floats
    notes: list[str]

    def of_pairs(self, row: Ints, task: Ints) -> Floats:
        """Return each pair's scaled weight times its count, given the pairs' rows and tasks.

        The mean is over tasks and not pairs, so that a task with many alternatives does not count
        for more. A task that is repeated counts in the mean as often as it is repeated.
        """
        weights, counts = self.weights[row], self.counts[row]
        if weights.min() == weights.max():
            return counts
        share_of_task = counts / np.bincount(task)[task]
        distinct, codes = np.unique(weights, return_inverse=True)
        scaled = distinct / np.average(weights, weights=share_of_task)
        rounded = np.array([float(f"{weight:.{_DIGITS}g}") for weight in scaled.tolist()])
        return np.asarray(rounded[codes] * counts)


def row_weights(table: Table, layout: Layout) -> RowWeights:
    """Read the layout's columns of weights and counts. Without such a column, each row has 1."""
    weights, weight_notes = _amounts(table, layout.weight, np.inf, "a weight of 0 or more")
    counts, count_notes = _amounts(table, layout.count, _LARGEST_COUNT, "a count from 0 to 1e12")
    return RowWeights(weights, counts, weight_notes + count_notes)


def _amounts(table: Table, name: str | None, most: float, wanted: str) -> tuple[Floats, list[str]]:
    if not name:
        return np.ones(len(table)), []
    column = table.column(name)
    amounts, notes = floats(column)
    if (wrong := ~((amounts >= 0) & (amounts <= most))).any():
        raise column.error(wrong, f"{{}} is not {wanted}.")
    return amounts, notes
