"""Decides which items one member prefers to which.

A member without a utility prefers an item that dominates another. A member with one prefers what
`rank` puts earlier for their model: the earlier layer, and then the higher utility.

An item dominates another just if it is at least as good in each independent part of the net, and
they differ. A part has far fewer distinct items than the whole, so the parts are decided one by
one. That does not carry over to blanks or to a model that contradicts itself, which are decided
as a whole.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from logicpref.base import graph
from logicpref.base.arrays import Bools, Ints, distinct_rows
from logicpref.feasibility.screening import Screening
from logicpref.ranking.dominance import Dominance, unpacked
from logicpref.ranking.dominance_matrix import DominanceMatrix, in_blocks
from logicpref.ranking.layers import layers_of
from logicpref.ranking.pareto import costs_of
from logicpref.reasoning.prefilters.pair_sets import BITS, PairSet
from logicpref.solvers.deadline import Allowance, or_undecided

_DECIMALS = 9  # utilities that agree so far differ only by the rounding of their sums


class Preferences(Protocol):
    """One member's strict partial order. Items are positions among those that nobody vetoes."""

    @property
    def classes(self) -> Ints:
        """A number for each item, which is the same just for items that are equally good."""

    def preferred(self, items: Ints) -> Bools:
        """Return a row for each of these items, with the items that it is preferred to."""

    def undecided(self, items: Ints) -> Bools | None:
        """Return the like for the pairs on which a search gave up, or None if there are none."""


def preferences_of(screening: Screening, rows: Ints, allowance: Allowance) -> Preferences:
    """Return a member's preferences among some of the rows that are feasible for them."""
    dominance = Dominance(screening.catalogue, allowance)
    if screening.catalogue.model.has_utility:
        return _by_ranking(screening, dominance, rows)
    return _by_dominance(dominance, rows)


def _classes(levels: Ints, has_blank: Bools) -> Ints:
    """Give each item with a blank a class of its own, as two blanks may hide different values."""
    return np.where(has_blank, -1 - np.arange(len(levels)), levels).astype(np.int32)


class _Part(NamedTuple):
    """What is known of some variables. Item `a` has the row `which[a]` of each set of pairs.

    A row has the items that `a` is at least as good as: those for which that is `sure`, and those
    for which it is `possible`. The two are the same object unless a search gave up.
    """

    which: Ints
    sure: PairSet
    possible: PairSet


@dataclass(frozen=True)
class _ByDominance:
    parts: Sequence[_Part]
    classes: Ints

    def preferred(self, items: Ints) -> Bools:
        return self._in_all([part.sure[part.which[items]] for part in self.parts], items)

    def undecided(self, items: Ints) -> Bools | None:
        if all(part.possible is part.sure for part in self.parts):
            return None
        possible = self._in_all([part.possible[part.which[items]] for part in self.parts], items)
        return np.asarray(possible & ~self.preferred(items))

    def _in_all(self, rows: Sequence[PairSet], items: Ints) -> Bools:
        is_as_good = unpacked(np.bitwise_and.reduce(rows), len(self.classes))
        return np.asarray(is_as_good & (self.classes[items, np.newaxis] != self.classes))


def _by_dominance(dominance: Dominance, rows: Ints) -> _ByDominance:
    cells = dominance.completions.cells(rows)
    has_blank = np.asarray((cells < 0).any(axis=1))
    groups = [list(range(cells.shape[1]))]
    if dominance.is_consistent and not has_blank.any():
        groups = graph.components(dominance.net.moves.depends_on)
    with or_undecided("the items were compared"):
        parts = [_part(dominance, cells, variables) for variables in groups]
    return _ByDominance(parts, _classes(distinct_rows(cells)[1], has_blank))


def _part(dominance: Dominance, cells: Ints, variables: Sequence[int]) -> _Part:
    """Compare the items as if they were equal in all the other variables."""
    own = np.zeros_like(cells)
    own[:, variables] = cells[:, variables]
    firsts, which = distinct_rows(own)
    is_complete = np.asarray((own[firsts] >= 0).all(axis=1))
    equal = _items_of_each(which)
    equal[~is_complete] = 0
    x, *others = variables
    is_alone = not others and x not in dominance.net.moves.changing and is_complete.all()
    if is_alone and (costs := costs_of(dominance, x)).is_exact:
        _, ranks = np.unique(-costs.of_cells[own[:, x]], return_inverse=True)  # the worst is 0
        level = _items_of_each(ranks)
        worse = np.bitwise_or.accumulate(level) ^ level
        sure = worse[ranks[firsts]] | equal
        return _Part(which, sure, sure)
    # Spreading a matrix of the distinct items over all of them pays only if they are far fewer.
    is_merged = 2 * len(firsts) < len(own)
    matrix = DominanceMatrix(dominance, own[firsts] if is_merged else own)
    matrix.decide_all_pairs()

    def table(rows_of: Callable[[Ints], Bools]) -> PairSet:
        blocks = map(rows_of, in_blocks(matrix.everyone if is_merged else firsts))
        spread = (block.take(which, axis=1) if is_merged else block for block in blocks)
        return np.concatenate([np.packbits(block, axis=1) for block in spread])

    sure = table(matrix.dominates) | equal
    return _Part(which, sure, sure | table(matrix.in_doubt) if matrix.gave_up else sure)


def _items_of_each(numbers: Ints) -> PairSet:
    """Return a row for each number from 0, with the items that have it."""
    items = np.arange(len(numbers))
    rows = np.zeros((numbers.max() + 1, (len(items) + 7) // 8), dtype=np.uint8)
    np.bitwise_or.at(rows, (numbers, items >> 3), BITS[items & 7])
    return rows


@dataclass(frozen=True)
class _ByRanking:
    """Items with a lower place come earlier. Among those `in_doubt`, the order is not settled."""

    places: Ints
    in_doubt: Bools
    classes: Ints

    def preferred(self, items: Ints) -> Bools:
        return np.asarray(self.places[items, np.newaxis] < self.places)

    def undecided(self, items: Ints) -> Bools | None:
        if not self.in_doubt.any():
            return None
        differ = self.classes[items, np.newaxis] != self.classes
        return np.asarray(self.in_doubt[items, np.newaxis] & self.in_doubt & differ)


def _by_ranking(screening: Screening, dominance: Dominance, rows: Ints) -> _ByRanking:
    """The layers are those of all the member's feasible items, so that `rank` shows the same."""
    layers = layers_of(dominance, screening.feasible)
    number = layers.number[np.searchsorted(screening.feasible, rows)]
    utilities = screening.catalogue.utilities(rows).round(_DECIMALS)
    by_utility = np.unique(-utilities, return_inverse=True)[1]  # NaN comes last
    places = distinct_rows(np.column_stack([number, by_utility]))[1]
    # An item whose layer is undecided may sink, and so may any in its layer or a later one.
    first_in_doubt = layers.number[list(layers.undecided)].min(initial=len(layers.number) + 1)
    in_doubt = number >= first_in_doubt
    classes = _classes(places, np.isnan(utilities) | in_doubt)
    return _ByRanking(np.where(in_doubt, len(rows), places).astype(np.int32), in_doubt, classes)
