"""Holds what is known about entailment between each two items, and finds out more on demand.

The prefilters fill it first, in blocks of rows. A pair that they leave open goes to a solver only
when `decide_pairs` is asked for it. A refutation by unreachable regions holds for many other pairs
too, and is applied to them all. Where refutations gather in a small piece of the net, `pieces`
finds all that it holds.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property

import numpy as np

from logicpref.base.arrays import Bools, Codes, Ints
from logicpref.base.errors import GaveUpError
from logicpref.model.cpnet.moves import Moves
from logicpref.model.domain.conditions import rows_meeting
from logicpref.ranking.dominance import Dominance, unpacked
from logicpref.ranking.pieces import Pieces, unreachable_pairs
from logicpref.reasoning.dominance.engines import DominanceResult
from logicpref.reasoning.prefilters.pair_table import PairTable
from logicpref.reasoning.proofs.forms import Refutation, Regions

_UNPACKED_ROWS = 250  # of a table at once, so that a byte can count them
_COMPARED_ROWS = 2_000  # at once; with blanks, their bits are unpacked, which takes some 40 MB


class DominanceMatrix:
    """Three bit matrices over the items, of which the rows are the better side.

    `entailed[a, b]` and `refuted[a, b]` say that `a > b` is known to be entailed, or known not to
    be. `unknown[a, b]` says that a search gave up. A pair with none of the three is open. With
    `is_one_way`, the model is consistent, so that `a > b` rules out `b > a`.
    """

    def __init__(self, dominance: Dominance, items: Ints) -> None:
        """The `items` are rows of cells. There may be up to `limits.MATRIX_ITEMS` of them."""
        self._dominance, self._items = dominance, items
        self.is_one_way = dominance.is_consistent
        self.everyone = np.arange(len(items))
        self.entailed, self.refuted, self.unknown = (PairTable(len(items)) for _ in range(3))
        self.gave_up = False
        # A number's representative depends on the other item, so an item has no one state there.
        self._pieces = Pieces(dominance.net.moves, len(items), dominance.completions.tables)
        for start in range(0, len(items), _COMPARED_ROWS):
            rows = slice(start, start + _COMPARED_ROWS)
            self.entailed.bits[rows], self.refuted.bits[rows] = dominance.compare(
                items[rows], items
            )
        is_open = np.bitwise_or.reduce(~(self.entailed.bits | self.refuted.bits))
        self.has_open_pairs = unpacked(is_open, len(items))
        """The items for which the prefilters left open whether some other is better."""
        self.weakness = self.refuted.count_in_rows()
        """About how many items each is known not to beat. With few, it likely beats the others."""
        self.searches = 0
        """The number of pairs that a solver was asked about."""

    def dominates(self, first: Ints, second: Ints | None = None) -> Bools:
        """Return which of some items are known to dominate which of some others, or of all."""
        entailed = (
            self.entailed.rows(first) if second is None else self.entailed.rows(first)[:, second]
        )
        if self.is_one_way:
            return entailed
        no_way_back = self.refuted.columns(first).T
        return np.asarray(entailed & (no_way_back if second is None else no_way_back[:, second]))

    def first_to_dominate(self, first: Ints, second: Ints) -> Ints:
        """Return, for each `second` item, the earliest `first` that dominates it, or -1."""
        found = np.full(len(second), -1)
        for rows in reversed(list(in_blocks(first))):
            dominates = self.dominates(rows, second)
            found = np.where(dominates.any(axis=0), rows[dominates.argmax(axis=0)], found)
        return found

    def in_doubt(self, first: Ints) -> Bools:
        """Return which items each of these may dominate, as far as searches that gave up tell."""
        gave_up = self.unknown.rows(first) | self.unknown.columns(first).T
        is_settled = self.refuted.rows(first) | self.entailed.columns(first).T
        return np.asarray(gave_up & ~is_settled & ~self.dominates(first))

    def is_open(self, a: Ints, b: Ints) -> Bools:
        """Return where `a > b` has been neither decided nor given up on."""
        closed = self.entailed[a, b] | self.refuted[a, b]
        if self.gave_up:
            closed |= self.unknown[a, b]
        return np.asarray(~(closed | self.entailed[b, a]) if self.is_one_way else ~closed)

    def give_up(self, among: Ints) -> None:
        """Mark all the open pairs among these items as unknown."""
        for rows in in_blocks(among):
            is_open = np.zeros((len(rows), len(self.everyone)), dtype=bool)
            is_open[:, among] = self.is_open(rows[:, np.newaxis], among)
            self.unknown.add_all(rows, is_open)
            self.gave_up = True

    def decide_pairs(
        self, first: Ints, second: Ints, on_each: Callable[[], None] = lambda: None
    ) -> None:
        """Ask a solver about these pairs, but skip any that an earlier proof has covered."""
        pairs = list(zip(first.tolist(), second.tolist()))
        dominance, items = self._dominance, self._items
        if results := dominance.decide_in_parallel(items[first], items[second]):
            for pair, result in zip(pairs, results, strict=True):
                self._record(*pair, result)
                self.searches += 1
                on_each()
            return
        for a, b in pairs:
            if dominance.allowance.total.passed:
                self._record(a, b, DominanceResult("unknown", "timeout"))
            elif not (self.refuted[a, b] or (self.is_one_way and self.entailed[b, a])):
                self._record(a, b, dominance.decide(items[a], items[b]))
                self.searches += 1
                on_each()

    def decide_all_pairs(self) -> None:
        """Decide every pair, after taking what transitivity gives.

        The items that beat the fewest come first, so that most of what lies below an item is
        known by the time that the item is needed.
        """
        entailed, refuted = self.entailed, self.refuted
        open_pairs = ~(entailed.bits | refuted.bits) & np.packbits(self.has_open_pairs)
        is_open = np.asarray(open_pairs.any(axis=1))
        weakest_first = np.argsort(entailed.count_in_rows(), kind="stable")
        for item in weakest_first[is_open[weakest_first]].tolist():
            if self._dominance.allowance.total.passed:
                self.give_up(self.everyone)
                return
            rivals = np.flatnonzero(~entailed.rows(item) & ~refuted.rows(item))
            if len(rivals := rivals[self.is_open(np.array(item), rivals)]):
                below = entailed.bits[entailed.rows(item)]
                entailed.bits[item] |= np.bitwise_or.reduce(below) & ~refuted.bits[item]
                rivals = rivals[self.is_open(np.array(item), rivals)]
                self.decide_pairs(np.full(len(rivals), item), rivals)
        if self.is_one_way and is_open.any():
            for rows in in_blocks(self.everyone):
                refuted.add_all(rows, entailed.columns(rows).T)

    def _record(self, a: int, b: int, result: DominanceResult) -> None:
        if self.refuted[a, b]:
            return
        verdicts = {
            "entailed": self.entailed,
            "not_entailed": self.refuted,
            "unknown": self.unknown,
        }
        verdicts[result.verdict].add(a, b)
        self.gave_up |= result.verdict == "unknown"
        if isinstance(result.proof, Regions):
            self._apply(result.proof, a)
        if isinstance(result.proof, Refutation):
            for piece in self._pieces.due_after(result.proof.variables()):
                self._refute_in(piece)

    def _refute_in(self, piece: Moves) -> None:
        with suppress(GaveUpError):
            deadline = self._dominance.allowance.start()
            self.refuted.bits |= unreachable_pairs(piece, self._codes, deadline)
            self.weakness = self.refuted.count_in_rows()

    @cached_property
    def _codes(self) -> Codes:
        """One completion of each item. To refute a pair, any will do."""
        completions = self._dominance.completions
        return completions.values(completions.first_completions(self._items, "worst")).codes

    def _apply(self, proof: Regions, better: int) -> None:
        """Refute every pair that has the proof's fixed values, and crosses into its regions."""
        if not self._dominance.completions.tables.keys().isdisjoint(proof.variables()):
            return  # a number's representative depends on the other item
        items = self._codes
        has_fixed = (items[:, proof.fixed] == items[better, proof.fixed]).all(axis=1)
        inside = np.zeros(len(items), dtype=bool)
        for region in proof.unreachable:
            inside |= rows_meeting(items, region.items())
        self.refuted.add_all(np.flatnonzero(has_fixed & ~inside), has_fixed & inside)


def in_blocks(items: Ints) -> Iterator[Ints]:
    """Yield the items in blocks that are small enough to unpack their rows."""
    return (items[at : at + _UNPACKED_ROWS] for at in range(0, len(items), _UNPACKED_ROWS))


def count_in_columns(block: Bools) -> Ints:
    """Return the number of entries that are set in each column of one of those blocks."""
    return np.asarray(block.view(np.uint8).sum(axis=0, dtype=np.uint8), dtype=np.int16)
