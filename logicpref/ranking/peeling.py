"""Non-dominated sorting of a `DominanceMatrix`, which asks a solver about as few pairs as it can.

As in the fast non-dominated sort of NSGA-II (Deb and others 2002), each item counts its known
dominators, and is a candidate for the next front once all of those are placed. The matrix is only
partly known, so the open pairs among the candidates are then decided, and no others.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Ints
from logicpref.base.phrases import count
from logicpref.ranking.dominance_matrix import DominanceMatrix, count_in_columns, in_blocks
from logicpref.reasoning.prefilters.pair_table import PairTable
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.jobs import Progress

# For each item. Nearly always one of the first few dominates it, or none does.
_DOMINATORS_AT_ONCE = 200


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
    asked = 0

    def report() -> None:
        stage = f"ranking, after {count(asked, 'pair')}" if asked else "ranking"
        progress(stage, int(np.count_nonzero(layers.number)), size)

    def on_each_pair() -> None:
        nonlocal asked
        asked += 1
        report()

    known_at_first = PairTable(size)
    dominators_left = np.zeros(size, dtype=np.int16)
    for rows in in_blocks(matrix.everyone):
        dominates = matrix.dominates(rows)
        known_at_first.add_all(rows, dominates)
        dominators_left += count_in_columns(dominates)
    # The fewer items one is known not to beat, the likelier it is to beat another.
    weakness = matrix.refuted.count_in_rows()
    number, previous = 0, np.arange(0)
    while len(candidates := np.flatnonzero((layers.number == 0) & (dominators_left == 0))):
        report()
        strongest_first = candidates[np.argsort(weakness[candidates], kind="stable")]
        top = np.sort(_undominated(matrix, strongest_first, deadline, on_each_pair))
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
