"""Chooses the question with the greatest expected value of information (EVOI).

The EVOI of asking "a or b?" is the expected utility of the best pick after the answer, less that of
the best pick now. It is estimated from the posterior's draws, with logit answers. The choice is a
heuristic: it looks one question ahead, and only among the candidates most likely to be best.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Codes, Floats, Ints
from logicpref.model.model import Model
from logicpref.reasoning.dominance.batches import decide_rows, prefilter_verdicts
from logicpref.solvers.deadline import Allowance

_TOP_CANDIDATES = 32  # 496 pairs, which take about 5 ms; more were no better
_GROUPS = 20  # if so many have no open pair, the rules leave nothing that is worth asking
_DRAWS = 400  # enough to rank the pairs, and each one is weighed for every pair
# Often no single answer could change the pick, though two would. So what an answer tells of the
# candidates counts a little too.
_LOOK_AHEAD = 0.1


class Questions(NamedTuple):
    """Pairs of candidates, the best first, with the expected gain from asking each."""

    first: Ints
    second: Ints
    gains: Floats


def candidate_groups(utilities: Floats, pick: int) -> Iterator[Ints]:
    """Yield groups of candidates to ask about, the most promising group first.

    Candidates are ordered with the pick first, then by how many draws they lead in, then by mean
    utility. Later groups are for when no pair of the first is left, and each keeps its better half.
    """
    leads = np.bincount(utilities.argmax(axis=1), minlength=utilities.shape[1])
    leads[pick] = len(utilities) + 1
    order = np.lexsort((-utilities.mean(axis=0), -leads))
    half = _TOP_CANDIDATES // 2
    for start in range(half, min(max(len(order), half + 1), _GROUPS * half), half):
        if len(order) > 1:
            yield np.concatenate([order[:half], order[start : start + half]])


def questions_among(utilities: Floats) -> Questions:
    """Rank all pairs of candidates, whose `utilities` have the shape (draws, candidates)."""
    utilities = utilities[:: 1 + len(utilities) // (_DRAWS + 1)]
    first, second = np.triu_indices(utilities.shape[1], 1)
    means = utilities.mean(axis=0)
    first_wins = (1 + np.tanh((utilities[:, first] - utilities[:, second]) / 2)) / 2
    # For each pair and candidate: its utility if the first wins, times the chance of that.
    if_first = first_wins.T @ utilities / len(utilities)
    gains = if_first.max(axis=1) + (means - if_first).max(axis=1) - means.max()

    chance = np.clip(first_wins.mean(axis=0), 1e-6, 1 - 1e-6)
    shifts = (if_first - np.outer(chance, means)) / np.sqrt(chance * (1 - chance))[:, np.newaxis]
    leads = np.bincount(utilities.argmax(axis=1), minlength=len(means)) / len(utilities)
    information = np.sqrt((shifts - (shifts @ leads)[:, np.newaxis]) ** 2 @ leads)
    gains = gains + _LOOK_AHEAD * information
    order = np.argsort(-gains, kind="stable")
    return Questions(first[order], second[order], gains[order])


def first_open(model: Model, first: Codes, second: Codes, allowance: Allowance) -> int | None:
    """Return the position of the first pair that the model is shown not to order, or None."""
    if not model.net.statements:
        return 0 if len(first) else None
    abstraction = model.abstraction
    better, worse = abstraction.pairs(
        model.space, np.vstack([first, second]), np.vstack([second, first])
    )
    cheap = prefilter_verdicts(abstraction.net, better, worse)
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
