"""Solves for a CPT over given parents, with SAT or with weighted MaxSAT. Both are exact.

Each cell is a Boolean variable, numbered from 1. A comparison gives the clause "the better
outcome's row or the worse one's orders the two values as I do". With two values that is 2-SAT. With
more, each row also needs clauses that make it transitive.
"""

from collections.abc import Iterator
from itertools import combinations
from math import log

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Bools, Floats, Ints, totals
from logicpref.learning.cpnet.evidence import Cells
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.maxsat import best_model
from logicpref.solvers.sat import Clause, Sat

_RESOLUTION = 1_000_000  # MaxSAT weights are integers; this is what a median comparison weighs


def fitting_table(cells: Cells, deadline: Deadline) -> Bools | None:
    """Return a CPT that satisfies every comparison's clause, or None if there is none."""
    clauses, _ = _clauses(cells)
    sat = Sat(deadline, clauses.tolist())
    sat.add_all(_transitivity(cells))
    majority = cells.votes(cells.evidence.weight) > 0
    sat.prefer((np.arange(1, len(cells) + 1) * np.where(majority, 1, -1)).tolist())
    return _choice(sat.model(len(cells))) if sat.solve() else None


def likeliest_table(cells: Cells, noise: float, deadline: Deadline) -> Bools:
    """Return the CPT that maximises `supports * log(2 - 2 noise) + contradicts * log(2 noise)`.

    Let p and q say that a comparison's two contexts agree with it. The soft clauses p and q each
    weigh log(2 - 2 noise), and `p or q` weighs -log(2 noise) less that. The satisfied weight is
    then the score plus a constant.
    """
    clauses, weight = _clauses(cells)
    support, contradiction = log(2 - 2 * noise), -log(2 * noise)
    either = weight * (contradiction - support)
    single = clauses[:, 0] == clauses[:, 1]
    literals = np.concatenate([clauses.ravel(), clauses[single, 0]])
    earned = np.concatenate([np.repeat(weight * support, 2), either[single]])
    # Opposite unit clauses cancel, which leaves the solver far fewer conflicts to find.
    units = totals(np.abs(literals), earned * np.sign(literals), len(cells) + 1)
    scale = _RESOLUTION / np.median(weight) if len(weight) else 1
    soft = [([v if u > 0 else -v], round(abs(u) * scale)) for v, u in enumerate(units.tolist())]
    soft += [(c, round(w * scale)) for c, w in zip(clauses[~single].tolist(), either[~single])]
    return _choice(best_model(_transitivity(cells), soft, len(cells), deadline))


def _clauses(cells: Cells) -> tuple[Ints, Floats]:
    """Return the distinct 2-clauses, and the total weight of the comparisons behind each."""
    span = 2 * len(cells) + 1
    first, second = np.sort((cells.cell + 1) * cells.evidence.sign + len(cells), axis=0)
    keys, which = np.unique(first * span + second, return_inverse=True)
    clauses = np.stack(np.divmod(keys, span), axis=1) - len(cells)
    return clauses, totals(which, cells.evidence.weight, len(keys))


def _transitivity(cells: Cells) -> Iterator[Clause]:
    """Yield clauses that forbid a cycle among any three values that a row's data mentions."""
    evidence = cells.evidence
    high, low = np.tril_indices(evidence.size, -1)
    mentioned = cells.mentioned.reshape(len(cells.seen), evidence.pairs)
    clauses = 0
    for row in np.flatnonzero(mentioned.sum(axis=1) > 2).tolist():
        values = np.union1d(high[mentioned[row]], low[mentioned[row]]).tolist()
        clauses += len(values) ** 3 // 3
        limits.TABLE_CLAUSES.check(clauses, evidence.space.names[evidence.variable])
        base = row * evidence.pairs + 1
        for a, b, c in combinations(values, 3):
            ab, bc, ac = (base + v * (v - 1) // 2 + u for u, v in ((a, b), (b, c), (a, c)))
            yield [-ab, -bc, ac]
            yield [ab, bc, -ac]


def _choice(model: list[int]) -> Bools:
    return np.array(model, dtype=int) > 0
