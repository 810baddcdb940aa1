"""Orders the items of each layer so that every prefix is a good short list.

A person's *regret* is how much better their best item is than the best on the list. The order is
that of the greedy algorithm for a k-regret set (Nanongkai and others 2010), with the mean regret
over `sampled_utilities` in place of the largest: each next item is the one that lowers it most.
Local search then improves the first five as a set, of which the best on average comes first.
This is a heuristic.

Items are distinct rows of cells, in an order that does not depend on that of the catalogue.
"""

from collections.abc import Iterator

import numpy as np

from logicpref.base.arrays import Floats, Ints
from logicpref.ranking.sampled_utilities import SampledUtilities

SHORT_LIST = 5
"""The number of items that are chosen as a set, and that a report has by default."""

_MOST_CHOSEN = 50  # by then there is hardly any regret left, and nobody reads further
_POOL = 2_000  # of a larger layer, the items that are tried; each choice then takes 3 ms
_SCREENING_DRAWS = 100  # a pool from more draws gave lists that were no better
_MEAN_DRAWS = 32  # for the order of the rest, where a million items take half a second
_CELLS_AT_ONCE = 2**20  # items times draws; they stay in the processor's cache
_LEAST_GAIN = 1e-6  # in mean utility; less is rounding in single precision


def short_list_order(utilities: SampledUtilities, items: Ints, layers: Ints) -> Ints:
    """Return the positions of the items, by layer, and within each in short-list order."""
    means = np.concatenate([each.mean(axis=1) for each in _in_parts(utilities, items, _MEAN_DRAWS)])
    order = np.lexsort((-means, layers))
    starts = np.flatnonzero(np.diff(layers[order], prepend=0, append=0))
    for start, end in zip(starts[starts < _MOST_CHOSEN], starts[1:]):
        layer = order[start:end]
        pool = promising(utilities, items[layer], _POOL)
        worths = utilities.of(items[layer[pool]])
        # An item that an earlier layer beats adds nothing to it. So each layer starts afresh, and
        # holds the alternatives for someone who cannot have those.
        chosen = _chosen(worths, _MOST_CHOSEN - start)
        rest = pool[np.argsort(-worths.mean(axis=1), kind="stable")]
        first = np.append(pool[chosen], rest[~np.isin(rest, pool[chosen])])
        order[start:end] = np.append(layer[first], np.delete(layer, first))
    return order


def promising(utilities: SampledUtilities, items: Ints, most: int) -> Ints:
    """Return the positions of up to `most` items: those that come nearest to someone's best."""
    if len(items) <= most:
        return np.arange(len(items))
    best = np.max([each.max(axis=0) for each in _in_parts(utilities, items, _SCREENING_DRAWS)], 0)
    regrets = [(best - each).min(axis=1) for each in _in_parts(utilities, items, _SCREENING_DRAWS)]
    return np.sort(np.argsort(np.concatenate(regrets), kind="stable")[:most])


def _in_parts(utilities: SampledUtilities, items: Ints, draws: int) -> Iterator[Floats]:
    size = _CELLS_AT_ONCE // draws
    return (utilities.of(items[at : at + size], draws) for at in range(0, len(items), size))


def _chosen(worths: Floats, most: int) -> list[int]:
    """Return the rows that lower the regret, in the order in which to list them."""
    first = _swapped(worths, _greedy(worths, [], SHORT_LIST))
    in_order = np.array(first)[_greedy(worths[first], [], SHORT_LIST)].tolist()
    return _greedy(worths, in_order, most)


def _greedy(worths: Floats, chosen: list[int], most: int) -> list[int]:
    """Add the row that raises the mean best utility most, until none does."""
    chosen = chosen or [int(worths.mean(axis=1).argmax())]
    while len(chosen) < most:
        row, gain = _best_addition(worths, chosen)
        if gain < _LEAST_GAIN:
            break
        chosen = [*chosen, row]
    return chosen


def _swapped(worths: Floats, chosen: list[int]) -> list[int]:
    """Replace one row after another with one that adds more to the others, while there is one."""
    improved = len(chosen) > 1
    while improved:
        improved = False
        for at in range(len(chosen)):
            others = chosen[:at] + chosen[at + 1 :]
            row, gain = _best_addition(worths, others)
            own = (worths[chosen[at]] - worths[others].max(axis=0)).clip(0).mean()
            if gain > own + _LEAST_GAIN:
                chosen[at], improved = row, True
    return chosen


def _best_addition(worths: Floats, chosen: list[int]) -> tuple[int, float]:
    best = worths[chosen].max(axis=0)
    gains = (worths - best).clip(0).mean(axis=1)
    return int(gains.argmax()), float(gains.max())
