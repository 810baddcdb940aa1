"""What is known about entailment between each two of many items, learned as cheaply as possible."""

from collections.abc import Callable, Sequence

import numpy as np

from logicpref import limits
from logicpref.arguments import require_whole
from logicpref.model.arrays import Bools, Codes
from logicpref.model.conditions import rows_meeting
from logicpref.model.net import Net
from logicpref.reasoning.batches import PairDecider, cheap_verdicts
from logicpref.reasoning.engines import Finding
from logicpref.reasoning.proofs import Regions
from logicpref.reasoning.stages import has_no_knot
from logicpref.solvers.deadline import Allowance, or_undecided
from logicpref.solvers.jobs import run_batches

Pair = tuple[int, int]

_CHUNK_CELLS = 2_000_000  # values that the cheap tests get at once: 4 MB a side
_PARALLEL_WORK = 4_000  # pairs times variables; less is done before other processes have started


class Relation:
    """`yes[a, b]` and `no[a, b]` say whether a > b is entailed; `unknown`, that the search gave up.

    It starts from what the cheap tests say of every pair.
    """

    def __init__(self, net: Net, items: Codes, allowance: Allowance, jobs: int = 1) -> None:
        limits.ITEMS.check(len(items), "this catalogue")
        require_whole("the number of jobs", jobs, 1)
        self._net = net
        self._items = net.classes.rows(items)
        self._allowance = allowance
        self._decider = PairDecider(net, allowance)
        self._jobs = jobs
        self.yes, self.no, self.unknown = np.zeros((3, len(items), len(items)), dtype=bool)
        deadline = allowance.total.with_grace()
        with or_undecided("the items were compared"):
            self._one_way = has_no_knot(net, deadline)
            rows = max(1, _CHUNK_CELLS // max(1, items.size))
            for start in range(0, len(items), rows):
                deadline.check()
                self._test_cheaply(slice(start, start + rows))
        if self._one_way:
            self.no |= self.yes.T

    def _test_cheaply(self, rows: slice) -> None:
        items, size = self._items, len(self._items)
        better = np.repeat(items[rows], size, axis=0)
        worse = np.tile(items, (len(items[rows]), 1))
        cheap = cheap_verdicts(self._net, better, worse)
        self.no[rows] = cheap.no.reshape(-1, size)
        self.yes[rows] = cheap.yes.reshape(-1, size)

    def dominates(self, among: Bools | slice = slice(None)) -> Bools:
        """Which of these items are known to dominate which."""
        return np.asarray(self.yes[among][:, among] & self.no[among][:, among].T)

    def may_dominate(self) -> Bools:
        """Where a search gave up, and what it could have found is not known some other way."""
        gave_up = self.unknown | self.unknown.T
        return np.asarray(gave_up & ~self.no & ~self.yes.T & ~self.dominates())

    def unasked(self, among: Bools | slice = slice(None)) -> Bools:
        """The entailments among these items that have been neither found out nor given up on."""
        yes, no, unknown = (known[among][:, among] for known in (self.yes, self.no, self.unknown))
        return np.asarray(~(yes | no | unknown))

    def give_up(self, among: Bools) -> None:
        self.unknown[np.ix_(among, among)] |= self.unasked(among)

    def settle(self, pairs: Sequence[Pair], on_each: Callable[[], None] = lambda: None) -> None:
        """Ask a solver. In one process, a pair that an earlier proof has covered is skipped."""
        if self._jobs > 1 and len(pairs) * len(self._net.space) >= _PARALLEL_WORK:
            calls = [(self._items[a], self._items[b]) for a, b in pairs]
            unused = PairDecider(self._net, self._allowance)  # a solver cannot be sent
            findings = run_batches(PairDecider.decide, (unused,), calls, self._jobs)
            for pair, finding in zip(pairs, findings, strict=True):
                self._learn(*pair, finding)
                on_each()
            return
        for a, b in pairs:
            if self.yes[a, b] or self.no[a, b]:
                continue
            if self._allowance.total.passed:
                self.unknown[a, b] = True
            else:
                self._learn(a, b, self._decider.decide(self._items[a], self._items[b]))
                on_each()

    def settle_all(self) -> None:
        """Decide every pair, taking all that transitivity gives first."""
        for middle in range(len(self.yes)):
            self.yes[self.yes[:, middle]] |= self.yes[middle]
        self.yes &= ~self.no
        self.settle([(a, b) for a, b in np.argwhere(self.unasked()).tolist()])

    def _learn(self, a: int, b: int, finding: Finding) -> None:
        if finding.verdict == "unknown":
            self.unknown[a, b] = True
        elif finding.verdict == "entailed":
            self.yes[a, b] = True
            self.no[b, a] |= self._one_way
        elif isinstance(finding.proof, Regions):
            self._apply(finding.proof, self._items[a])

    def _apply(self, proof: Regions, better: Codes) -> None:
        """The proof of one no holds for every pair that has its fixed values and that it parts."""
        items = self._items
        has_fixed = (items[:, proof.fixed] == better[proof.fixed]).all(axis=1)
        inside = np.zeros(len(items), dtype=bool)
        for region in proof.unreachable:
            inside |= rows_meeting(items, region.items())
        self.no[has_fixed & ~inside] |= has_fixed & inside
