"""Sorts items into layers, asking a solver about as few pairs as it can."""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Ints
from logicpref.base.phrases import count
from logicpref.ranking.dominance_matrix import DominanceMatrix, in_blocks
from logicpref.reasoning.prefilters.pair_table import PairTable
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.jobs import Progress

# For each item. Nearly always one of the first few dominates it, or none does.
_RIVALS_AT_ONCE = 200


class Layers(NamedTuple):
    """Each item's layer, counted from 1, and an item of the layer before that beats it, or -1."""

    number: Ints
    beaten_by: Ints


def layers_of(
    relation: DominanceMatrix, deadline: Deadline, progress: Progress, most: float = inf
) -> Layers:
    """Peel off the top, up to `most` times. Items past that have the layer 0.

    Only items not known to be dominated are compared with each other. By transitivity, if anything
    left dominates one of those, then another of those does.
    """
    size = len(relation.everyone)
    layers = Layers(np.zeros(size, dtype=int), np.full(size, -1))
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
    for rows in in_blocks(relation.everyone):
        dominates = relation.dominates(rows)
        known_at_first.add_all(rows, dominates)
        dominators_left += _count_in_columns(dominates)
    # The fewer items one is known not to beat, the likelier it is to beat another.
    weakness = relation.no.count_in_rows()
    number, previous = 0, np.arange(0)
    while len(candidates := np.flatnonzero((layers.number == 0) & (dominators_left == 0))):
        report()
        strongest_first = candidates[np.argsort(weakness[candidates], kind="stable")]
        top = np.sort(_undominated(relation, strongest_first, deadline, on_each_pair))
        number += 1
        layers.number[top] = number
        layers.beaten_by[top] = relation.first_to_dominate(previous, top)
        for rows in in_blocks(top):
            dominators_left -= _count_in_columns(known_at_first.rows(rows))
        previous = top
        if number == most:
            break
    return layers


def _count_in_columns(block: Bools) -> Ints:
    return np.asarray(block.view(np.uint8).sum(axis=0, dtype=np.uint8), dtype=np.int16)


def _undominated(
    relation: DominanceMatrix, items: Ints, deadline: Deadline, on_each_pair: Callable[[], None]
) -> Ints:
    """Of items that the cheap tests did not tell apart, those that no other dominates."""
    if not relation.has_open_pairs[items].any():
        return items
    while True:
        items = items[relation.first_to_dominate(items, items) < 0]
        if deadline.passed:
            relation.give_up(items)
            return items
        rivals, targets = _open_pairs(relation, items)
        if not len(targets):
            return items
        _ask_in_turn(relation, rivals, targets, deadline, on_each_pair)


def _open_pairs(relation: DominanceMatrix, items: Ints) -> tuple[Ints, Ints]:
    """For each item, its first few open questions, with the rivals in the order of `items`."""
    rivals, targets = [np.arange(0)], [np.arange(0)]
    for block in in_blocks(items[relation.has_open_pairs[items]]):
        is_open = relation.is_open(items, block[:, np.newaxis])
        is_open &= is_open.cumsum(axis=1, dtype=np.int16) <= _RIVALS_AT_ONCE
        target_at, rival_at = np.nonzero(is_open)
        rivals.append(items[rival_at])
        targets.append(block[target_at])
    return np.concatenate(rivals), np.concatenate(targets)


def _ask_in_turn(
    relation: DominanceMatrix,
    rivals: Ints,
    targets: Ints,
    deadline: Deadline,
    on_each_pair: Callable[[], None],
) -> None:
    """One question for each item, and then the next for those that are not seen to be beaten."""
    beaten = np.zeros(len(relation.everyone), dtype=bool)
    while len(targets) and not deadline.passed:
        firsts = np.flatnonzero(np.diff(targets, prepend=-1))
        relation.settle(rivals[firsts], targets[firsts], on_each_pair)
        beaten[targets[firsts][relation.yes[rivals[firsts], targets[firsts]]]] = True
        kept = ~beaten[rivals] & ~beaten[targets] & relation.is_open(rivals, targets)
        rivals, targets = rivals[kept], targets[kept]
