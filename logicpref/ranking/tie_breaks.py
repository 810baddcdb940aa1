"""Suggests a statement that would part the items, when most of them are in the first layer.

It puts each variable in turn above the others, and keeps the priority that leaves the fewest items
there. This is a heuristic, on a sample of the items and within a short time.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from logicpref.base import graph
from logicpref.base.arrays import Ints
from logicpref.base.errors import GaveUpError, UndecidedError
from logicpref.base.limits import ADVICE_SECONDS
from logicpref.catalogue.catalogue import Catalogue
from logicpref.model.cpnet.named_statements import Priority
from logicpref.model.cpnet.net import Net
from logicpref.ranking.additions import added, indifference_to, priority_over
from logicpref.ranking.completions import Completions
from logicpref.ranking.dominance import Dominance
from logicpref.ranking.layers import layers_of
from logicpref.reasoning.lint.warnings import unordered_variables
from logicpref.solvers.deadline import Allowance, Deadline

_FEWEST_ITEMS = 3  # two that are incomparable are a question for `why`
_MOST_ITEMS = 400  # an even sample of so many tells the statements apart, in 10 ms


@dataclass(frozen=True)
class TieBreak:
    """`first` of the `ranked` items are in the first layer.

    The `statement`, if one helps, would leave `left` of `tried` of those there. The items differ in
    the `unordered` variables, which no statement orders, and that alone keeps them apart. The
    statement in `indifference`, if there is a valid one, says that those do not matter.
    """

    first: int
    ranked: int
    statement: str | None
    left: int
    tried: int
    unordered: tuple[str, ...]
    indifference: str | None


def tie_break_for(catalogue: Catalogue, first_layer: Ints, ranked: int) -> TieBreak | None:
    """Return a suggestion, or None unless most items are in the first layer and differ.

    A model with a utility gets none, since that orders the layer.
    """
    if catalogue.model.has_utility:
        return None
    if len(first_layer) < _FEWEST_ITEMS or 2 * len(first_layer) <= ranked:
        return None
    sample = catalogue.taken(first_layer[:: math.ceil(len(first_layer) / _MOST_ITEMS)])
    model, net, tried = catalogue.model, catalogue.model.abstraction.net, len(sample.cells)
    cells = Completions(sample).cells(np.arange(tried))
    differing = [x for x in net.moves.flips if len(set(cells[:, x].tolist()) - {-1}) > 1]
    if not differing:
        return None
    unordered = tuple(net.space.names[x] for x in unordered_variables(net) if x in differing)
    statement, left = None, tried
    deadline = Deadline(ADVICE_SECONDS)
    indifference = indifference_to(model, unordered, deadline)
    with suppress(GaveUpError, UndecidedError):
        for priority in _priorities(net, differing):
            deadline.check()
            addition = added(model, [priority], deadline)
            size = (
                _first_layer_size(replace(sample, model=addition.model), deadline)
                if addition
                else left
            )
            if addition and size < left:
                statement, left = addition.text, size
    return TieBreak(len(first_layer), ranked, statement, left, tried, unordered, indifference)


def _priorities(net: Net, differing: Sequence[int]) -> Iterator[Priority]:
    """Yield a priority of each variable over all others that are not above it already."""
    for x in differing:
        above = graph.reachable([x], lambda y: net.moves.depends_on[y])
        if priority := priority_over(net, x, sorted(set(differing).difference(above))):
            yield priority


def _first_layer_size(items: Catalogue, deadline: Deadline) -> int:
    layers = layers_of(Dominance(items, Allowance(deadline)), np.arange(len(items.cells)), 1)
    deadline.check()
    return int(np.count_nonzero(layers.number))
