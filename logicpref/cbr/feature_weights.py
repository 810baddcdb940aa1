"""Learns how much each feature counts in retrieval, from what the cases say about their solutions.

The method is metric learning for kernel regression (Weinberger and Tesauro 2007), with one weight
for each feature. A case's *target* is a vector that stands for its ideal solution. It is predicted
as the mean of the other cases' targets, weighted by `exp(-squared distance)`. The squared error of
that leave-one-out prediction, with a small penalty, is minimised over the logs of the weights by
Adam.

The weights are used only if, in cross-validation, they clearly beat equal weights at their own best
kernel width. The result is then the geometric mean of the folds' weights. Cases with the same
features are first merged, so that a case is not predicted by its own copy.
"""

from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Floats, Ints, totals
from logicpref.cbr.retrieval import Retriever
from logicpref.solvers.deadline import Deadline

_FEWEST_CASES = 16  # with different features; fewer cannot show that anything predicts better
_FOLDS = 3
_STANDARD_ERRORS = 1.5  # by which the weights must win; chance alone does that once in fifteen
_WIDTHS = 2.0 ** np.arange(-1, 8)  # the mean squared distance of equal weights, to choose from
_STEPS = 60
_LEARNING_RATE = 0.25  # so a weight can move by a factor of some thousands
_PENALTY = 1.0  # a weight of 1 must save this share of an average case's error
_MOST_BATCH = 200  # cases that are predicted in one step
_PRODUCTS_PER_STEP = 2e8  # with many features, batches are smaller: about 20 ms a step
_FEWEST_IN_A_BATCH = 32
_LEAST_WEIGHT = 1e-4  # of the greatest; a problem may name nothing but the weakest features


class _Cases(NamedTuple):
    """Cases with their targets and counts. `Retriever.factors` explains the other fields."""

    left: Floats
    right: Floats
    targets: Floats
    counts: Floats
    numbers: Ints

    def taken(self, which: Ints | Bools) -> "_Cases":
        return _Cases._make(each[which] for each in self)


def can_learn_weights(features: int, cases: int) -> bool:
    return features > 1 and cases >= _FEWEST_CASES


def with_learned_weights(
    retriever: Retriever, cases: Ints, targets: Floats, counts: Floats, deadline: Deadline
) -> Retriever:
    """Return the retriever with weights that have a mean of 1, or as it is if that does as well.

    `targets` and `counts` have a row for each of the `cases`.
    """
    values = np.nan_to_num(retriever.cases.values[cases], nan=np.inf)
    _, firsts, which = np.unique(values, axis=0, return_index=True, return_inverse=True)
    merged = totals(which, counts, len(firsts))
    means = np.zeros((len(firsts), targets.shape[1]))
    np.add.at(means, which, targets * (counts / merged[which])[:, np.newaxis])
    means -= np.average(means, axis=0, weights=merged)
    variance = np.average((means**2).sum(axis=1), weights=merged)
    if not can_learn_weights(values.shape[1], len(firsts)) or variance < 1e-12:
        return retriever
    left, right, owners = retriever.factors(cases[firsts])
    arrays = (left, right, means / np.sqrt(variance), merged / merged.mean())
    data = _Cases._make([*(each.astype(np.float32) for each in arrays), np.arange(len(firsts))])
    rng = np.random.default_rng(0)
    data = data.taken(rng.permutation(len(firsts)))

    equal = _equal_weights(data, owners, values.shape[1])
    gains, learned, fold_of = [], [], np.arange(len(firsts)) % _FOLDS
    for fold in range(_FOLDS):
        is_held_out = fold_of[data.numbers] == fold
        rest, test = data.taken(~is_held_out), data.taken(is_held_out)
        learned.append(_descended(equal, rest, owners, rng, deadline))
        before, after = (_errors(each[owners], test, data)[0] for each in (equal, learned[-1]))
        gains += (before - after).tolist()
    if np.mean(gains) <= _STANDARD_ERRORS * np.std(gains) / np.sqrt(len(gains)):
        return retriever
    weights = np.exp(np.log(learned).mean(axis=0))
    weights = weights.clip(_LEAST_WEIGHT * weights.max())
    held_out = {case: learned[fold] for case, fold in zip(cases.tolist(), fold_of[which].tolist())}
    return retriever.weighted(weights / weights.mean(), held_out)


def _equal_weights(data: _Cases, owners: Ints, features: int) -> Floats:
    """Return the equal weights whose kernel predicts best."""
    mean_square = float(data.left.mean(axis=0) @ data.right.mean(axis=0)) or 1
    some = data.taken(np.arange(min(len(data.counts), _MOST_BATCH)))
    errors = [_errors(np.full(len(owners), w / mean_square), some, data)[0].sum() for w in _WIDTHS]
    return np.full(features, _WIDTHS[np.argmin(errors)] / mean_square)


def _descended(
    weights: Floats, data: _Cases, owners: Ints, rng: np.random.Generator, deadline: Deadline
) -> Floats:
    """Return the weights after some steps of Adam, whose rate falls to nothing."""
    size = len(data.counts)
    batch = int(np.clip(_PRODUCTS_PER_STEP / data.right.size, _FEWEST_IN_A_BATCH, _MOST_BATCH))
    momentum, square = np.zeros((2, len(weights)))
    for step in range(1, _STEPS + 1):
        deadline.check()
        some = data.taken(rng.permutation(size)[:batch])
        _, slopes = _errors(weights[owners], some, data)
        by_column = (some.left * (slopes @ data.right)).sum(axis=0) / some.counts.sum()
        gradient = weights * (totals(owners, by_column, len(weights)) + _PENALTY / size)
        momentum += (gradient - momentum) * 0.3
        square += (gradient**2 - square) / step
        rate = _LEARNING_RATE * min(1, 2 * (1 - step / (_STEPS + 1)))
        weights = weights * np.exp(-rate * momentum / (np.sqrt(square) + 1e-12))
    return weights


def _errors(by_column: Floats, some: _Cases, others: _Cases) -> tuple[Floats, Floats]:
    """Predict some cases from the others. Return their squared errors times their counts, and the
    derivative of those by each squared distance, in shape (some, others).
    """
    # The kernel is large, and learning spends most of its time on it, so it is changed in place.
    kernel = (some.left * -by_column.astype(np.float32)) @ others.right.T
    kernel[some.numbers[:, np.newaxis] == others.numbers] = -np.inf
    kernel -= kernel.max(axis=1, keepdims=True)
    # Below this, floats become subnormal, and arithmetic is many times slower.
    np.exp(kernel.clip(-50, 0, out=kernel), out=kernel)
    sums = (kernel @ others.counts)[:, np.newaxis]
    weighted = others.targets * others.counts[:, np.newaxis]
    predictions = kernel @ weighted / sums
    misses = (some.targets - predictions) * some.counts[:, np.newaxis]
    along = np.column_stack([misses, -(misses * predictions).sum(axis=1)]) * (2 / sums)
    kernel *= along @ np.column_stack([weighted, others.counts]).T
    return (misses * (some.targets - predictions)).sum(axis=1), kernel
