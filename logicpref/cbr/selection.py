"""Orders the cases of a case base from the least useful to the most, for `pruning`.

A case's *target* is its expected ideal solution as a vector, and its *miss* is how far that is from
the mean target of its nearest kept neighbours. There are two steps:

1. Editing (Wilson 1972) drops the cases whose miss is very large.
2. Backward elimination then drops, a few at a time, the cases whose loss least raises the total
   miss of all cases. Dropped cases go on counting in that total, so what they showed is preserved.

A case that is far from all others and unlike them is never dropped. Nothing contradicts it, and
nothing could replace it.
"""

from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Floats, Ints, totals
from logicpref.cbr.retrieval import Retriever, nearest
from logicpref.cbr.vote.neighbourhoods import quarter_of
from logicpref.solvers.deadline import Deadline

_LISTED = 160  # neighbours of each case; so many leave enough once seven in eight are dropped
# So many neighbours predict a case, and count alike. A selection that relies on very few fits noisy
# cases too closely, so a smaller number is taken only if it leaves this share of the misses.
_VOTERS = (16, 6, 2)
_CLEARLY_LESS = 0.85
_BATCH = 1 / 30  # of the kept cases; those of one batch then seldom share a neighbourhood
_CLOSEST = 3  # a case is not dropped in the same batch as any of so many nearest to it
# A squared miss is large if it is this many times the variance of all targets, and the median one.
_LARGE = (1.0, 2.0)
_VERY_LARGE = (2.0, 4.0)
_FAR = 3.0  # times the distance within which nine in ten cases have their nearest one


class Selection(NamedTuple):
    """The cases in the `order` in which they are dropped, as positions. Some are never dropped.

    Attributes:
        is_contradicted: for each case, whether its miss is large.
        neighbours: (cases, listed) each case's nearest others, in order.
    """

    order: Ints
    is_contradicted: Bools
    neighbours: Ints


def selection_of(
    retriever: Retriever, targets: Floats, counts: Floats, fewest: int, deadline: Deadline
) -> Selection:
    """Order the retriever's cases, until the `fewest` are left."""
    neighbours, gaps = _neighbours(retriever, deadline)
    targets = (targets - np.average(targets, axis=0, weights=counts)).astype(np.float32)
    is_kept = np.ones(len(targets), dtype=bool)
    variance = np.average((targets**2).sum(axis=1), weights=counts)
    is_far = gaps > _FAR * np.quantile(gaps, 0.9)

    def misses_by(voters: int) -> Floats:
        return _misses_and_costs(targets, neighbours, is_kept, counts, voters)[0]

    def excess(times: tuple[float, float]) -> Floats:
        """Return each squared miss over its limit. A case's own repeats bear it out."""
        squares = misses_by(max(voters, _VOTERS[1])) ** 2
        limit = max(times[0] * variance, times[1] * np.median(squares), 1e-9)
        return np.asarray(squares / counts.clip(1) / limit)

    voters = _VOTERS[0]
    for fewer in _VOTERS[1:]:
        if counts @ misses_by(fewer) < _CLEARLY_LESS * counts @ misses_by(voters):
            voters = fewer
    # The second round finds those that other wrong cases hid, and clears those that they accused.
    for _ in range(2):
        worst = excess(_VERY_LARGE) * ~is_far
        is_kept = worst <= 1
    order = np.argsort(-worst, kind="stable")[: (~is_kept).sum()].tolist()
    is_large = excess(_LARGE) > 1
    is_unique = is_large & is_far
    while is_kept.sum() > fewest and (is_kept & ~is_unique).any():
        deadline.check()
        misses, costs = _misses_and_costs(targets, neighbours, is_kept, counts, voters)
        costs += (counts - 1).clip(0) * misses
        candidates = np.flatnonzero(is_kept & ~is_unique)
        closest, batch = _kept_first(neighbours, is_kept)[:, :_CLOSEST], set[int]()
        # Of cases that cost the same, the one that is nearest to another goes first.
        for case in candidates[np.lexsort((gaps[candidates], costs[candidates].round(6)))].tolist():
            if batch.isdisjoint(closest[case].tolist()):
                batch.add(case)
                order.append(case)
            if len(batch) >= _BATCH * is_kept.sum():
                break
        is_kept[order] = False
    return Selection(np.array(order, dtype=int), is_large, neighbours)


def _neighbours(retriever: Retriever, deadline: Deadline) -> tuple[Ints, Floats]:
    """Return each case's nearest others, and its distance from the nearest."""
    problems = retriever.cases.values
    found, gaps = np.empty((len(problems), min(_LISTED, len(problems) - 1)), np.int32), []
    # Equally near cases are taken in a fresh order each time, or all would rely on the first few.
    rng = np.random.default_rng(0)
    for case, problem in enumerate(problems):
        deadline.check()
        distances, start = retriever.distances(problem), int(rng.integers(len(problems)))
        distances[case] = np.inf
        found[case] = (nearest(np.roll(distances, -start), found.shape[1]) + start) % len(problems)
        gaps.append(distances[found[case, 0]])
    return found, np.array(gaps)


def _kept_first(neighbours: Ints, is_kept: Bools) -> Ints:
    order = np.argsort(~is_kept[neighbours], axis=1, kind="stable")[:, : _VOTERS[0] + 1]
    return np.take_along_axis(neighbours, order, axis=1)


def _misses_and_costs(
    targets: Floats, neighbours: Ints, is_kept: Bools, counts: Floats, voters: int
) -> tuple[Floats, Floats]:
    """Return each case's miss, and how much the total miss would rise if it were dropped."""
    voting = min(voters, quarter_of(int(is_kept.sum())), neighbours.shape[1] - 1)
    *near, next_nearest = _kept_first(neighbours, is_kept)[:, : voting + 1].T
    errors = targets - sum(targets[each] for each in near) / voting
    misses, costs = np.linalg.norm(errors, axis=1), np.zeros(len(targets))
    for each in near:
        without = errors + (targets[each] - targets[next_nearest]) / voting
        costs += totals(each, counts * (np.linalg.norm(without, axis=1) - misses), len(costs))
    return misses, costs
