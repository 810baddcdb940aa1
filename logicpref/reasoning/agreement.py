"""Whether a net agrees with a utility: every flip must lower it."""

from collections.abc import Iterator, Sequence
from math import prod

import numpy as np

from logicpref import limits
from logicpref.model.arrays import Floats
from logicpref.model.bits import members
from logicpref.model.document import Model
from logicpref.model.space import Space
from logicpref.model.utility import Term


def terms_by_variable(space: Space, terms: Sequence[Term]) -> list[list[Term]]:
    found: list[list[Term]] = [[] for _ in space.variables]
    for term in terms:
        for x, _ in term.conditions:
            found[x].append(term)
    return found


def local_utility(space: Space, terms: Sequence[Term], axes: Sequence[int]) -> Floats:
    """The sum of some terms, as an array with an axis for each variable that they may mention."""
    total = np.zeros([space.sizes[x] for x in axes])
    for term in terms:
        tested = dict(term.conditions)
        if all(values.bit_count() == 1 for values in tested.values()):
            total[*(tested[x].bit_length() - 1 if x in tested else slice(None) for x in axes)] += (
                term.amount
            )
        else:
            cells = [members(tested[x]) if x in tested else range(space.sizes[x]) for x in axes]
            total[np.ix_(*(np.array(values, dtype=int) for values in cells))] += term.amount
    return total


def dissenter(model: Model) -> int | None:
    """A variable with a flip that may not lower the utility, if there is one.

    If there is none, the net is consistent, and it never entails what the utility denies.
    """
    return model.derived("dissenter", lambda: next(_dissenters(model), None))


def _dissenters(model: Model) -> Iterator[int]:
    # A drop so small that rounding could hide it must not be relied on to order outcomes.
    least = 1e-6 * max((abs(term.amount) for term in model.utility), default=0)
    space = model.space
    for x, (table, terms) in enumerate(
        zip(model.net.tables, terms_by_variable(space, model.utility))
    ):
        if not any(table.reach):
            continue
        others = {y for term in terms for y, _ in term.conditions} - {x, *table.parents}
        axes = [*others, *table.parents, x]
        if prod(max(2, space.sizes[y]) for y in axes) * table.size > limits.AGREEMENT_CELLS:
            yield x
            continue
        worth = local_utility(space, terms, axes)
        if (table.above[table.rows] & (worth[..., :, None] <= worth[..., None, :] + least)).any():
            yield x
