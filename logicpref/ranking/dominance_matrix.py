"""What is known about entailment between each two of many items, learned as cheaply as possible."""

from collections.abc import Callable, Iterator
from itertools import starmap

import numpy as np

from logicpref.base import limits
from logicpref.base.arguments import require_whole
from logicpref.base.arrays import Bools, Codes, Ints
from logicpref.model.domain.conditions import rows_meeting
from logicpref.model.model import Model
from logicpref.reasoning.consistency.stages import has_no_cyclic_component
from logicpref.reasoning.dominance.batches import PairDecider
from logicpref.reasoning.dominance.engines import DominanceResult
from logicpref.reasoning.prefilters.all_pairs import Prefilter, Refuter, surely_entailed
from logicpref.reasoning.prefilters.pair_sets import ItemValues, Pairs, every
from logicpref.reasoning.prefilters.pair_table import PairTable
from logicpref.reasoning.proofs.forms import Regions
from logicpref.solvers.deadline import Allowance, Deadline, or_undecided
from logicpref.solvers.jobs import is_parallel, run_batches

_SCREENED_BYTES = 4_000_000  # of one set of pairs for each variable; a block needs about ten such
_UNPACKED_ROWS = 250  # of a table at once, so that a byte can count them
_PARALLEL_WORK = 4_000  # pairs times variables; less is done before other processes have started


class DominanceMatrix:
    """`yes[a, b]` and `no[a, b]` say whether a > b is entailed; `unknown`, that the search gave up.

    It starts from what the cheap tests say of every pair.
    """

    def __init__(self, model: Model, items: Codes, allowance: Allowance, jobs: int = 1) -> None:
        limits.ITEMS.check(len(items), "this catalogue")
        require_whole("the number of jobs", jobs, 1)
        self._grid = model.abstraction
        self._items = ItemValues(model.abstraction, model.space, items)
        self._allowance = allowance
        self._decider = PairDecider(model.abstraction.exact, allowance)
        self._jobs = jobs
        self.everyone = np.arange(len(items))
        self.yes, self.no, self.unknown = (PairTable(len(items)) for _ in range(3))
        self.gave_up = False
        self.has_open_pairs = np.zeros(len(items), dtype=bool)
        """The items for which the cheap tests left open whether some other is better."""
        deadline = allowance.total.with_grace()
        with or_undecided("the items were compared"):
            self._one_way = has_no_cyclic_component(model.abstraction.net, deadline)
            self._screen(deadline)

    def _screen(self, deadline: Deadline) -> None:
        screen, size = Prefilter(self._grid.net), len(self._items)
        height = max(1, 8 * _SCREENED_BYTES // max(1, self._items.first.size))
        for start in range(0, size, height):
            rows = slice(start, start + height)
            pairs = Pairs(self._items, rows)
            equivalent = every(starmap(pairs.related, enumerate(screen.alike)))
            yes = surely_entailed(screen, pairs, deadline) & ~equivalent
            no = Refuter(screen, pairs).refuted(deadline) | equivalent
            self.yes.bits[rows], self.no.bits[rows] = yes, no
            self.has_open_pairs |= pairs.second_items(~(yes | no))
            pairs.forget()

    def dominates(self, first: Ints, second: Ints | None = None) -> Bools:
        """Which of some items are known to dominate which of some others, or of all."""
        yes = self.yes.rows(first) if second is None else self.yes.rows(first)[:, second]
        if self._one_way:
            return yes
        return yes & self.no[self.everyone if second is None else second, first[:, np.newaxis]]

    def first_to_dominate(self, first: Ints, second: Ints) -> Ints:
        """For each of the `second` items, the earliest of the `first` that dominates it, or -1."""
        found = np.full(len(second), -1)
        for rows in reversed(list(in_blocks(first))):
            dominates = self.dominates(rows, second)
            found = np.where(dominates.any(axis=0), rows[dominates.argmax(axis=0)], found)
        return found

    def may_dominate(self, item: int) -> Bools:
        """The items on which a search gave up, unless what it could find is known another way."""
        others = self.everyone
        gave_up = self.unknown[others, item] | self.unknown.rows(item)
        dominates = self.yes[others, item] & (self._one_way | self.no.rows(item))
        return np.asarray(gave_up & ~self.no[others, item] & ~self.yes.rows(item) & ~dominates)

    def is_open(self, a: Ints, b: Ints) -> Bools:
        """Where a > b has been neither found out nor given up on."""
        closed = self.yes[a, b] | self.no[a, b]
        if self.gave_up:
            closed |= self.unknown[a, b]
        return np.asarray(~(closed | self.yes[b, a]) if self._one_way else ~closed)

    def give_up(self, among: Ints) -> None:
        for rows in in_blocks(among):
            is_open = np.zeros((len(rows), len(self.everyone)), dtype=bool)
            is_open[:, among] = self.is_open(rows[:, np.newaxis], among)
            self.unknown.add_all(rows, is_open)
            self.gave_up = True

    def settle(self, first: Ints, second: Ints, on_each: Callable[[], None] = lambda: None) -> None:
        """Ask a solver. In one process, a pair that an earlier proof has covered is skipped."""
        pairs = list(zip(first.tolist(), second.tolist()))
        if len(pairs) * len(self._grid.net.space) >= _PARALLEL_WORK and is_parallel(self._jobs):
            calls = list(starmap(self._items.pair, pairs))
            unused = PairDecider(self._grid.exact, self._allowance)  # a solver cannot be sent
            findings = run_batches(PairDecider.decide, (unused,), calls, self._jobs)
            for pair, finding in zip(pairs, findings, strict=True):
                self._learn(*pair, finding)
                on_each()
            return
        for a, b in pairs:
            if self._allowance.total.passed:
                self._learn(a, b, DominanceResult("unknown", "timeout"))
            elif not (self.no[a, b] or (self._one_way and self.yes[b, a])):
                self._learn(a, b, self._decider.decide(*self._items.pair(a, b)))
                on_each()

    def settle_all(self) -> None:
        """Decide every pair, taking all that transitivity gives first."""
        everyone = self.everyone
        for middle in range(len(everyone)):
            self.yes.add_all(everyone[self.yes[everyone, middle]], self.yes.rows(middle))
        self.yes.bits &= ~self.no.bits
        first, second = np.nonzero(self.is_open(everyone[:, np.newaxis], everyone))
        self.settle(first, second)
        if self._one_way:
            self.no.add_all(everyone, self.yes.rows().T)

    def _learn(self, a: int, b: int, finding: DominanceResult) -> None:
        if self.no[a, b]:
            return
        verdicts = {"entailed": self.yes, "not_entailed": self.no, "unknown": self.unknown}
        verdicts[finding.verdict].add(a, b)
        self.gave_up |= finding.verdict == "unknown"
        if isinstance(finding.proof, Regions):
            self._apply(finding.proof, self._items.first[a])

    def _apply(self, proof: Regions, better: Codes) -> None:
        """The proof of one no holds for every pair that has its fixed values and that it parts."""
        if not self._items.slots.keys().isdisjoint(proof.variables()):
            return  # a number's slot depends on the other item
        items = self._items.first
        has_fixed = (items[:, proof.fixed] == better[proof.fixed]).all(axis=1)
        inside = np.zeros(len(items), dtype=bool)
        for region in proof.unreachable:
            inside |= rows_meeting(items, region.items())
        self.no.add_all(np.flatnonzero(has_fixed & ~inside), has_fixed & inside)


def in_blocks(items: Ints) -> Iterator[Ints]:
    return (items[at : at + _UNPACKED_ROWS] for at in range(0, len(items), _UNPACKED_ROWS))
