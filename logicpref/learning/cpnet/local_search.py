"""Finds a likely CPT by local search, for variables with too many values for MaxSAT.

It climbs the score of `formulas.likeliest_table` by coordinate ascent over the rows. With the other
rows fixed, ordering one row is a linear ordering problem, which is solved by insertion moves. This
is a heuristic, and may end in a local optimum.
"""

import math

import numpy as np

from logicpref.base.arrays import Bools, Floats
from logicpref.learning.cpnet.evidence import Cells
from logicpref.solvers.deadline import Deadline

_PASSES = 10  # over all rows; the score stops rising after two or three


def local_search_table(cells: Cells, noise: float, deadline: Deadline) -> Bools:
    """Reorder each row in turn to score best beside the others, until no row changes."""
    evidence = cells.evidence
    choice = cells.votes(evidence.weight) > 0
    if not len(cells):  # no comparison says anything about this variable, so the table has no rows
        return choice
    earned = np.array([math.log(2 * noise), 0, math.log(2 - 2 * noise)])
    high, low = np.tril_indices(evidence.size, -1)
    row_of = cells.cell // evidence.pairs
    by_row = np.argsort(row_of.ravel(), kind="stable")
    visits = np.split(by_row, np.cumsum(np.bincount(row_of.ravel()))[:-1])
    rankings: dict[int, list[int]] = {}
    for _ in range(_PASSES):
        before = choice.copy()
        for row, own in enumerate(visits):
            deadline.check()
            side, at = np.divmod(own, len(evidence.rows))
            other_agrees = (choice[cells.cell[1 - side, at]] == (evidence.sign[at] > 0)).astype(int)
            gain = earned[other_agrees + 1] - earned[other_agrees]
            gain[row_of[0, at] == row_of[1, at]] = (earned[2] - earned[0]) / 2
            gains = np.zeros((evidence.size, evidence.size))
            np.add.at(gains, (evidence.upper[at], evidence.lower[at]), gain * evidence.weight[at])
            rankings[row] = _best_ranking(gains - gains.T, rankings.get(row))
            place = np.argsort(rankings[row])
            choice[row * evidence.pairs : (row + 1) * evidence.pairs] = place[high] < place[low]
        if (choice == before).all():
            break
    return choice


def _best_ranking(lead: Floats, start: list[int] | None) -> list[int]:
    """Move one value at a time to its best place. `lead[u, v]` is the gain from u above v."""
    ranking = start or np.argsort(-lead.sum(axis=1), kind="stable").tolist()
    has_moved = True
    while has_moved:
        has_moved = False
        for value in list(ranking):
            others = [other for other in ranking if other != value]
            losses = np.concatenate([[0], np.cumsum(lead[value, others])])
            if losses.min() < losses[ranking.index(value)] - 1e-9:
                others.insert(int(losses.argmin()), value)
                ranking, has_moved = others, True
    return ranking
