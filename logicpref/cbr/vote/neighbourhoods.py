"""How far a neighbourhood reaches, and how much more its nearer cases count.

The *decay* is the log of the nearest neighbour's weight over the farthest one's. Both it and k are
chosen by leave-one-out validation, for which `LeftOut` holds some cases with their neighbours.
"""

from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, Ints

DEFAULT_K = 15
_FEWEST_NEIGHBOURS = 3  # the paper's k
_WIDER = (1, 2, 4, 8)  # times the usual k; where each case says little, more of them are needed
DECAYS = np.array([0, 1, 2.5, 6])  # at the last, about a fifth of the neighbours count


class LeftOut(NamedTuple):
    """Some cases of a sample, each with its nearest others.

    Attributes:
        ks: the numbers of neighbours to choose from, in ascending order.
        cases: (cases,) the positions of those that are left out in turn.
        others: (cases, neighbours) the positions of their neighbours.
        weights: (cases, ks, decays, neighbours) the `kernel_weights` of those.
        counts: how many times each case of the whole sample counts.
    """

    ks: list[int]
    cases: Ints
    others: Ints
    weights: Floats
    counts: Floats


def kernel_weights(distances: Floats, counts: Floats) -> Floats:
    """Return each neighbour's weight under each decay, in shape (..., decays, neighbours).

    Weights fall exponentially with distance. Each row sums to the effective number of cases
    (Kish's), which is the sum of the counts if there is no decay.
    """
    distances, counts = distances[..., np.newaxis, :], counts[..., np.newaxis, :]
    nearest, farthest = (end(distances, axis=-1, keepdims=True) for end in (np.min, np.max))
    reach = np.where(farthest - nearest > 1e-6 * farthest, farthest - nearest, np.inf)
    kernel = np.exp(-DECAYS[:, np.newaxis] * (distances - nearest) / reach)
    weights = counts * kernel
    size = weights.sum(axis=-1, keepdims=True) / (weights * kernel).sum(axis=-1, keepdims=True)
    return np.asarray(weights * size)


def candidate_ks(cases: int) -> list[int]:
    """Return the usual k, and the wider ones that take no more than a quarter of the cases."""
    return [k for times in _WIDER if (k := times * usual_k(cases)) <= quarter_of(cases)]


def usual_k(cases: int) -> int:
    """Return the default k. It is lower in a small case base, so as not to take most of it."""
    return min(DEFAULT_K, quarter_of(cases))


def quarter_of(cases: int) -> int:
    """Return a quarter of the number of cases, but at least the paper's k of 3."""
    return max(_FEWEST_NEIGHBOURS, cases // 4)
