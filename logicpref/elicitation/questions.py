"""Which question is worth the most: the one whose answer is expected to improve the pick most."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Codes, Floats, Ints
from logicpref.model.model import Model
from logicpref.reasoning.dominance.batches import cheap_verdicts, decide_rows
from logicpref.solvers.deadline import Allowance

_CONTENDERS = 32  # 496 pairs, which take about 5 ms; more were no better
_GROUPS = 20  # if so many have no open pair, the rules leave nothing that is worth asking
_DRAWS = 400
# Often no single answer could change the pick, though two would. So what an answer tells of the
# contenders counts a little too.
_LOOK_AHEAD = 0.1


class Questions(NamedTuple):
    """Pairs of contenders, the best first, with the utility that each is expected to gain."""

    first: Ints
    second: Ints
    gains: Floats


def contender_groups(utilities: Floats, pick: int) -> Iterator[Ints]:
    """First the pick, the outcomes that lead in most draws, and those that are best on average.

    For when no pair of those is left, the rest follow, each group with half of the first one.
    """
    leads = np.bincount(utilities.argmax(axis=1), minlength=utilities.shape[1])
    leads[pick] = len(utilities) + 1
    order = np.lexsort((-utilities.mean(axis=0), -leads))
    half = _CONTENDERS // 2
    for start in range(half, min(max(len(order), half + 1), _GROUPS * half), half):
        if len(order) > 1:
            yield np.concatenate([order[:half], order[start : start + half]])


def questions_among(utilities: Floats) -> Questions:
    """`utilities` has a row for each draw and a column for each contender."""
    utilities = utilities[:: 1 + len(utilities) // (_DRAWS + 1)]
    first, second = np.triu_indices(utilities.shape[1], 1)
    means = utilities.mean(axis=0)
    first_wins = (1 + np.tanh((utilities[:, first] - utilities[:, second]) / 2)) / 2
    # For each pair and contender: its utility if the first wins, times the chance of that.
    if_first = first_wins.T @ utilities / len(utilities)
    gains = if_first.max(axis=1) + (means - if_first).max(axis=1) - means.max()

    chance = np.clip(first_wins.mean(axis=0), 1e-6, 1 - 1e-6)
    shifts = (if_first - np.outer(chance, means)) / np.sqrt(chance * (1 - chance))[:, np.newaxis]
    leads = np.bincount(utilities.argmax(axis=1), minlength=len(means)) / len(utilities)
    told = np.sqrt((shifts - (shifts @ leads)[:, np.newaxis]) ** 2 @ leads)
    gains = gains + _LOOK_AHEAD * told
    order = np.argsort(-gains, kind="stable")
    return Questions(first[order], second[order], gains[order])


def first_open(model: Model, first: Codes, second: Codes, allowance: Allowance) -> int | None:
    """The first pair of which the model is shown to entail neither direction."""
    if not model.net.statements:
        return 0 if len(first) else None
    abstraction = model.abstraction
    better, worse = abstraction.pairs(
        model.space, np.vstack([first, second]), np.vstack([second, first])
    )
    cheap = cheap_verdicts(abstraction.net, better, worse)
    is_equivalent = (
        abstraction.net.classes.rows(better) == abstraction.net.classes.rows(worse)
    ).all(axis=1)
    is_decided = (cheap.yes | is_equivalent).reshape(2, -1).any(axis=0)
    distinct, ids = np.unique(np.vstack([first, second]), axis=0, return_inverse=True)
    starts, ends = ids.ravel(), np.roll(ids.ravel(), len(first))
    reaches = np.eye(len(distinct), dtype=bool)  # what follows from the searches so far
    for at in np.flatnonzero(~is_decided).tolist():
        rows = np.array([at, at + len(first)])
        if reaches[starts[rows], ends[rows]].any():
            continue
        found = decide_rows(abstraction, better[rows], worse[rows], ~cheap.no[rows], allowance)
        if not (found.entailed | found.unknown).any():
            return at
        for row in rows[found.entailed]:
            reaches |= np.outer(reaches[:, starts[row]], reaches[ends[row]])
    return None
