"""Compares a net's moves with the model's utility.

If every move lowers the utility, then the utility is a ranking function, and the net is consistent.
Only the terms on the variables that a move changes can matter. So each move is checked exactly, on
a small table of those terms' sums. If that table would be too large, nothing is claimed about the
move.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from math import prod

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Floats
from logicpref.base.errors import GaveUpError, TooLargeError
from logicpref.base.masks import full, members
from logicpref.model.cpnet.move import Move
from logicpref.model.domain.conditions import Condition, conjoin, uncovered
from logicpref.model.model import Model
from logicpref.model.parts.utility import local_utility, terms_by_variable
from logicpref.solvers.deadline import Deadline

# A drop so small that rounding could hide it must not be relied on to order outcomes. This is a
# share of the largest term, and a thousand times the resolution of `best`'s weights.
_LEAST_DROP = 1e-6


def agrees_with_utility(model: Model, deadline: Deadline) -> bool:
    """Return True if every move is shown to lower the utility.

    Then the net is consistent, and it never entails what the utility denies.
    """
    if not model.utility or not model.space.is_finite or splits_a_class(model):
        return False
    drops = _Drops(model)
    try:
        for move in model.net.moves:
            deadline.check()
            if drops.context_below(move, drops.least) is not None:
                return False
    except GaveUpError:
        return False
    return True


def splits_a_class(model: Model) -> bool:
    """Return whether the utility may rate equivalent outcomes differently."""
    conditions = (condition for term in model.utility for condition in term.conditions)
    return any(map(model.net.classes.parted_by, conditions))


def moves_against_utility(model: Model, deadline: Deadline) -> Iterator[Move]:
    """Yield moves that raise the utility, at most one for each variable.

    Each is narrowed to a context in which it does. The model must be finite, with its whole utility
    in terms.
    """
    drops = _Drops(model)
    reported: set[int] = set()
    for move in model.net.moves if model.utility else ():
        deadline.check()
        with suppress(TooLargeError):
            if move.sets[0].variable in reported:
                continue
            if raising := drops.context_below(move, -drops.least):
                reported.add(move.sets[0].variable)
                yield raising


class _Drops:
    """How far moves lower a utility. Only the terms on the variables that change can matter."""

    def __init__(self, model: Model) -> None:
        self._space = model.space
        self._terms = terms_by_variable(model.space, model.utility)
        # Moves come variable by variable.
        self._local_table = lru_cache(maxsize=1)(self._local_utility)
        self.least = _LEAST_DROP * max((abs(term.amount) for term in model.utility), default=0)

    def _local_utility(self, changed: frozenset[int]) -> tuple[list[int], Floats]:
        """Return the variables of the terms on `changed`, and their sum as a table."""
        terms = list({id(term): term for x in changed for term in self._terms[x]}.values())
        axes = sorted({x for term in terms for x, _ in term.conditions})
        if prod(max(2, self._space.sizes[x]) for x in axes) > limits.AGREEMENT_CELLS:
            raise TooLargeError
        return axes, local_utility(self._space, terms, axes)

    def context_below(self, move: Move, drop: float) -> Move | None:
        """Return a case of the move that lowers the utility by at most `drop`, or None."""
        sizes = self._space.sizes
        changed = move.frees.union(x for x, _ in move.sets)
        axes, utility_table = self._local_table(changed)
        needs, sets = dict(move.needs), dict(move.sets)
        old = [members(needs.get(x, full(sizes[x]))) for x in axes]
        new = [
            members(sets.get(x, full(sizes[x]))) if x in changed else values
            for x, values in zip(axes, old)
        ]
        changing = tuple(at for at, x in enumerate(axes) if x in changed)
        best_after = np.max(utility_table[np.ix_(*new)], axis=changing, keepdims=True)
        for cell in np.argwhere(utility_table[np.ix_(*old)] - best_after <= drop).tolist():
            values = (Condition(x, 1 << own[at]) for x, own, at in zip(axes, old, cell))
            within = conjoin([*move.needs, *values])
            for context in uncovered(sizes, move.unless, within):
                return Move(context, move.sets, move.frees)
        return None
