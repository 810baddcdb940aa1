"""Non-dominated sorting of a `DominanceMatrix`, which asks a solver about as few pairs as it can.

As in the fast non-dominated sort of NSGA-II (Deb and others 2002), each item counts its known
dominators, and is a candidate for the next front once all of those are placed. The matrix is only
partly known, so the open pairs among the candidates are then decided.

An item that another candidate dominates may be a candidate again one front later, and so cost a
search for each front. So a new candidate is first compared with the weakest item that may dominate
it. If that does, the candidate waits until it is placed, and usually belongs in the next front.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Ints
from logicpref.base.phrases import count
from logicpref.ranking.dominance_matrix import DominanceMatrix, count_in_columns, in_blocks
from logicpref.reasoning.prefilters.pair_table import PairTable
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.jobs import Progress

# For each item. Nearly always one of the first few dominates it, or none does.
_DOMINATORS_AT_ONCE = 200
# A wrong guess at a dominator is a search wasted. So many are allowed, since the first refutations
# rule out the most pairs, and then this share of all the searches.
_WASTED_AT_FIRST, _WASTED_SHARE = 50, 0.25
_GUESSES_AT_ONCE = 32  # later guesses then gain from what the wrong ones have refuted


class Layers(NamedTuple):
    """The layers of some items.

    Attributes:
        number: Each item's layer, counted from 1, or 0 if that was not needed.
        beaten_by: For each item, one of the layer before that beats it, or -1.
        undecided: For an item about which a search gave up, the items that may beat it.
    """

    number: Ints
    beaten_by: Ints
    undecided: dict[int, Ints]

    @classmethod
    def empty(cls, size: int) -> "Layers":
        return cls(np.zeros(size, dtype=int), np.full(size, -1), {})


def peel(matrix: DominanceMatrix, deadline: Deadline, progress: Progress, wanted: float) -> Layers:
    """Peel off one front after another, until they hold the `wanted` number of items.

    Only items that are not known to be dominated are compared with each other. By transitivity, if
    anything that is left dominates one of those, then another of those does.
    """
    size = len(matrix.everyone)
    layers = Layers.empty(size)

    def report() -> None:
        asked = f", after {count(matrix.searches, 'pair')}" if matrix.searches else ""
        progress(f"ranking{asked}", int(np.count_nonzero(layers.number)), size)

    known_at_first = PairTable(size)
    dominators_left = np.zeros(size, dtype=np.int16)
    for rows in in_blocks(matrix.everyone):
        dominates = matrix.dominates(rows)
        known_at_first.add_all(rows, dominates)
        dominators_left += count_in_columns(dominates)
    guesses = _Guesses(matrix, report)
    number, previous = 0, np.arange(0)
    while len(candidates := np.flatnonzero((layers.number == 0) & (dominators_left == 0))):
        report()
        candidates = guesses.not_waiting(candidates, layers.number == 0, deadline)
        strongest_first = candidates[np.argsort(matrix.weakness[candidates], kind="stable")]
        top = np.sort(_undominated(matrix, strongest_first, deadline, report))
        number += 1
        layers.number[top] = number
        layers.beaten_by[top] = matrix.first_to_dominate(previous, top)
        for rows in in_blocks(top):
            dominators_left -= count_in_columns(known_at_first.rows(rows))
        previous = top
        if (wanted := wanted - len(top)) <= 0:
            break
    if matrix.gave_up:
        layers.undecided.update(_possible_dominators(matrix, np.flatnonzero(layers.number)))
    return layers


class _Guesses:
    """Guesses, for each candidate, the dominator that will be placed last."""

    def __init__(self, matrix: DominanceMatrix, report: Callable[[], None]) -> None:
        self._matrix, self._report = matrix, report
        self._waits_for = np.full(len(matrix.everyone), -1)
        self._wasted = 0

    def not_waiting(self, candidates: Ints, is_left: Bools, deadline: Deadline) -> Ints:
        """Return the candidates, without those that a guess shows an item that is left to beat."""
        matrix = self._matrix
        candidates = self._free(candidates, is_left)
        targets = candidates[matrix.has_open_pairs[candidates] & matrix.is_one_way]
        for at in range(0, len(targets), _GUESSES_AT_ONCE):
            if deadline.passed or self._wasted > _WASTED_AT_FIRST + _WASTED_SHARE * matrix.searches:
                break
            block = targets[at : at + _GUESSES_AT_ONCE]
            # An item that no other candidate may beat is in the front, and needs no search.
            if len(block := block[matrix.is_open(candidates, block[:, np.newaxis]).any(axis=1)]):
                self._guess(block, np.flatnonzero(is_left))
        return self._free(candidates, is_left)

    def _free(self, items: Ints, is_left: Bools) -> Ints:
        awaited = self._waits_for[items]
        return np.asarray(items[(awaited < 0) | ~is_left[awaited]])

    def _guess(self, targets: Ints, left: Ints) -> None:
        """Ask, for each target, about the weakest of the stronger items that may beat it."""
        matrix, searches = self._matrix, self._matrix.searches
        weakness = matrix.weakness[left, np.newaxis]
        may_beat = ~matrix.refuted.columns(targets)[left] & (weakness < matrix.weakness[targets])
        rivals = left[np.where(may_beat, weakness, -1).argmax(axis=0)]
        is_asked = may_beat.any(axis=0) & matrix.is_open(rivals, targets)
        matrix.decide_pairs(rivals[is_asked], targets[is_asked], self._report)
        is_right = matrix.entailed[rivals, targets]
        self._waits_for[targets[is_right]] = rivals[is_right]
        self._wasted += matrix.searches - searches - int((is_right & is_asked).sum())


def _possible_dominators(matrix: DominanceMatrix, items: Ints) -> Iterator[tuple[int, Ints]]:
    """Yield each of these items about which a search gave up, with those that may dominate it."""
    in_doubt = PairTable(len(matrix.everyone))
    for rows in in_blocks(matrix.everyone):
        in_doubt.add_all(rows, matrix.in_doubt(rows))
    for item in items.tolist():
        if len(rivals := np.flatnonzero(in_doubt[matrix.everyone, item])):
            yield item, rivals


def _undominated(
    matrix: DominanceMatrix, items: Ints, deadline: Deadline, on_each_pair: Callable[[], None]
) -> Ints:
    """Return those of the items that no other of them dominates, deciding pairs as needed."""
    if not matrix.has_open_pairs[items].any():
        return items
    while True:
        items = items[matrix.first_to_dominate(items, items) < 0]
        if deadline.passed:
            matrix.give_up(items)
            return items
        dominators, targets = _open_pairs(matrix, items)
        if not len(targets):
            return items
        _ask_in_turn(matrix, dominators, targets, deadline, on_each_pair)


def _open_pairs(matrix: DominanceMatrix, items: Ints) -> tuple[Ints, Ints]:
    """Return each item's first few open pairs, as possible dominators and as targets."""
    dominators, targets = [np.arange(0)], [np.arange(0)]
    for block in in_blocks(items[matrix.has_open_pairs[items]]):
        is_open = matrix.is_open(items, block[:, np.newaxis])
        is_open &= is_open.cumsum(axis=1, dtype=np.int16) <= _DOMINATORS_AT_ONCE
        target_at, rival_at = np.nonzero(is_open)
        dominators.append(items[rival_at])
        targets.append(block[target_at])
    return np.concatenate(dominators), np.concatenate(targets)


def _ask_in_turn(
    matrix: DominanceMatrix,
    dominators: Ints,
    targets: Ints,
    deadline: Deadline,
    on_each_pair: Callable[[], None],
) -> None:
    """Decide one pair for each target, and then the next for those that are not yet dominated."""
    beaten = np.zeros(len(matrix.everyone), dtype=bool)
    while len(targets) and not deadline.passed:
        firsts = np.flatnonzero(np.diff(targets, prepend=-1))
        matrix.decide_pairs(dominators[firsts], targets[firsts], on_each_pair)
        beaten[targets[firsts][matrix.entailed[dominators[firsts], targets[firsts]]]] = True
        kept = ~beaten[dominators] & ~beaten[targets] & matrix.is_open(dominators, targets)
        dominators, targets = dominators[kept], targets[kept]
