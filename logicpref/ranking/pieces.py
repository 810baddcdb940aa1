"""Refutes many pairs of items at once, by exact reachability among a few variables.

A *piece* is a set of variables together with all that they depend on. Any flipping sequence of the
net is one of the piece too, once the other variables are left out. So if no moves of the piece lead
from one item's values to another's, the pair is not entailed.

`unreachable_pairs` takes the transitive closure of a piece's moves, with one bit for each item.
That costs several searches, so `Pieces` waits until searches have found refutations in the piece.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice, product
from math import ceil, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from logicpref.base import graph
from logicpref.base.arrays import Codes
from logicpref.base.errors import TooLargeError
from logicpref.base.masks import full, members
from logicpref.model.cpnet.flips.flips import Flips
from logicpref.model.cpnet.move import Move
from logicpref.model.cpnet.moves import Moves
from logicpref.reasoning.prefilters.pair_sets import BITS, PairSet
from logicpref.solvers.deadline import Deadline

_WORD = 64  # bits
_ITEMS_AT_ONCE = 16 * _WORD  # each state then takes 128 bytes
_MOST_STATES = 2**18  # their bits take 32 MB
_MOST_STEPS = 20_000  # each is one call of NumPy in every sweep, which takes some microseconds
_MOST_SWEEPS = 64  # about ten are usual, but flipping sequences can be exponentially long
# The closure of so many states, for one block of items, takes as long as some five searches for a
# refutation. A piece that has held a few is likely to hold many times as many.
_STATES_PER_REFUTATION = 32_000


class Pieces:
    """Counts the refutations that searches find in each small piece of a net."""

    def __init__(self, moves: Moves, items: int, left_out: Collection[int]) -> None:
        """No piece may have one of the variables that are `left_out`."""
        self._moves, self._items, self._left_out = moves, items, left_out
        self._refutations: Counter[frozenset[int]] = Counter()
        self._taken: list[frozenset[int]] = []

    def due_after(self, refuted_by: Iterable[int]) -> list[Moves]:
        """Count a refutation by these variables. If their piece is now due, return its parts."""
        moves = self._moves
        piece = frozenset(graph.reachable(refuted_by, moves.depends_on.__getitem__))
        # A variable with one value counts too, since an array has only so many axes.
        states = prod(max(2, moves.sizes[x]) for x in piece)
        if states > _MOST_STATES or not piece.isdisjoint(self._left_out):
            return []
        if any(piece <= other for other in self._taken):
            return []
        self._refutations[piece] += 1
        within = [other for other in self._refutations if other <= piece]
        cost = (states + self._items) * ceil(self._items / _ITEMS_AT_ONCE)
        if sum(map(self._refutations.__getitem__, within)) * _STATES_PER_REFUTATION < cost:
            return []
        for other in within:
            del self._refutations[other]
        self._taken.append(piece)
        return moves.around(piece, {})


class _Step(NamedTuple):
    """Moves lead from the states with the values `before` to those with the values `after`.

    The variables that it `frees` may end at any value, and all others keep theirs.
    """

    before: Mapping[int, int]
    after: Mapping[int, int]
    frees: frozenset[int] = frozenset()


def unreachable_pairs(piece: Moves, items: Codes, deadline: Deadline) -> PairSet:
    """Return the pairs of items between which no moves of a piece lead. May raise `GaveUpError`."""
    steps = list(islice(_steps(piece), _MOST_STEPS + 1))
    if len(steps) > _MOST_STEPS:
        raise TooLargeError
    values, blocks = items[:, list(piece.flips)], []
    for start in range(0, len(items), _ITEMS_AT_ONCE):
        targets = values[start : start + _ITEMS_AT_ONCE]
        # There is an axis for each variable, and a last one for the items that a state can reach.
        shape = [*(piece.sizes[x] for x in piece.flips), ceil(len(targets) / _WORD)]
        reached, at = np.zeros(shape, dtype=np.uint64), np.arange(len(targets))
        np.bitwise_or.at(reached.view(np.uint8), (*targets.T, at >> 3), BITS[at & 7])
        _close(reached, list(piece.flips), steps, deadline)
        everyone = np.packbits(np.ones(len(targets), dtype=bool))
        blocks.append(~reached[*values.T].view(np.uint8)[:, : len(everyone)] & everyone)
    return np.hstack(blocks)


def _close(
    reached: NDArray[np.uint64], axes: list[int], steps: list[_Step], deadline: Deadline
) -> None:
    """Give each state the bits of those that its steps lead to, until a sweep adds none."""

    def view(values: Mapping[int, int]) -> NDArray[np.uint64]:
        return reached[
            *(slice(values[x], values[x] + 1) if x in values else slice(None) for x in axes)
        ]

    views = [(view(old), view(new), tuple(map(axes.index, frees))) for old, new, frees in steps]
    count = 0
    for _ in range(_MOST_SWEEPS):
        deadline.check()
        for before, after, freed in views:
            before |= np.bitwise_or.reduce(after, freed, keepdims=True) if freed else after
        last, count = count, int(np.bitwise_count(reached).sum(dtype=np.uint32))
        if count == last:
            return
    raise TooLargeError


def _steps(piece: Moves) -> Iterator[_Step]:
    for flips in piece.flips.values():
        for values in product(*(range(piece.sizes[x]) for x in flips.parents)):
            yield from _steps_of_flips(flips, dict(zip(flips.parents, values)))
    for family in piece.families:
        for move in family.moves:
            yield from _steps_of_move(move, piece)


def _steps_of_flips(flips: Flips, context: dict[int, int]) -> Iterator[_Step]:
    """Yield the flips to the next values in a context's order, the worst first."""
    x, order = flips.variable, flips.order(context)
    for value in sorted(range(flips.size), key=lambda value: order[value].bit_count()):
        following = order[value]
        for lower in members(order[value]):
            following &= ~order[lower]
        yield from (_Step(context | {x: value}, context | {x: each}) for each in members(following))


def _steps_of_move(move: Move, piece: Moves) -> Iterator[_Step]:
    tested = {x: full(piece.sizes[x]) for conditions in move.unless for x, _ in conditions}
    needs, sets = tested | dict(move.needs), dict(move.sets)
    for old in product(*map(members, needs.values())):
        if move.applies(before := dict(zip(needs, old))):
            kept = {x: value for x, value in before.items() if x not in move.frees}
            for new in product(*map(members, sets.values())):
                yield _Step(before, kept | dict(zip(sets, new)), move.frees)
