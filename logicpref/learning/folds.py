"""Splits comparisons into folds for cross-validation.

Related comparisons stay in one fold. Otherwise a held-out pair would have been seen in another
form, such as another pair of the same task, and accuracy would be overstated.
"""

import numpy as np

from logicpref.base.arrays import Ints
from logicpref.model.parts.comparisons import NO_CASE, Comparisons


def questions(data: Comparisons) -> Ints:
    """Return a label for each comparison, which is shared by those that must stay together.

    Three things link comparisons: being in one task, being in a run of one person's pairs with the
    same winner (a choice among several, where tasks are not marked), and being one person's repeats
    of a pair in either direction. The labels are the connected components of those links.
    """
    from scipy.sparse import coo_array, csgraph

    # A random linear hash stands for an outcome together with its person.
    mix = np.random.default_rng(0).integers(2**62, size=data.better.shape[1] + 1)
    first, second = (side @ mix[:-1] + data.case * mix[-1] for side in (data.better, data.worse))
    runs = np.cumsum(np.diff(first, prepend=first[:1]) != 0)
    repeats = np.minimum(first, second) * 1_000_003 + np.maximum(first, second)
    links = []
    for keys in (data.task, runs, repeats):
        _, leader, which = np.unique(keys, return_index=True, return_inverse=True)
        links.append(leader[which])
    ends = np.tile(np.arange(len(data)), len(links)), np.concatenate(links)
    linked = coo_array((np.ones(len(ends[0])), ends), shape=(len(data), len(data)))
    return np.asarray(csgraph.connected_components(linked, directed=False)[1])


def has_people(data: Comparisons, fewest: int) -> bool:
    """Return whether every comparison belongs to a person, and there are at least `fewest`."""
    return bool((data.case != NO_CASE).all()) and len(np.unique(data.case)) >= fewest


def by_person(data: Comparisons, folds: int, seed: int) -> Ints:
    """Return each comparison's fold. People stay whole, or tasks do if there are too few people."""
    groups = data.case if has_people(data, 2 * folds) else data.task
    distinct, which = np.unique(groups, return_inverse=True)
    return np.asarray(np.random.default_rng(seed).permutation(len(distinct))[which] % folds)


def within_person(data: Comparisons, folds: int, seed: int) -> Ints:
    """Return each comparison's fold, with each person's questions spread evenly over the folds."""
    _, leader, which = np.unique(questions(data), return_index=True, return_inverse=True)
    dealt = np.lexsort((np.random.default_rng(seed).random(len(leader)), data.case[leader]))
    return np.asarray(np.argsort(dealt)[which] % folds)


def sample(data: Comparisons, most: int, seed: int) -> Comparisons:
    """Return a random sample of about `most` comparisons, in whole tasks."""
    if len(data) <= most:
        return data
    distinct, which = np.unique(data.task, return_inverse=True)
    kept = (np.random.default_rng(seed).random(len(distinct)) < most / len(data))[which]
    return data[kept] if kept.any() else data[:most]
