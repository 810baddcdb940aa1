"""What is known about entailment between each two of many items, learned as cheaply as possible."""

from collections.abc import Iterable

import numpy as np

from logicpref import limits
from logicpref.model.arrays import Bools, Codes
from logicpref.model.net import Net
from logicpref.model.rules import Condition, rows_meeting
from logicpref.reasoning.engines import Finding, decide
from logicpref.reasoning.ordering import ordering_rows
from logicpref.reasoning.proofs import Barrier
from logicpref.reasoning.transparent import reason_rows
from logicpref.solvers.deadline import Deadline, require_timeout
from logicpref.solvers.jobs import run_batches

Pair = tuple[int, int]

_CHUNK_CELLS = 2_000_000
_PARALLEL_WORK = 4_000


class Relation:
    """`yes[a, b]` and `no[a, b]` say whether a > b is entailed; `unknown`, that time ran out."""

    def __init__(self, net: Net, items: Codes, timeout: float | None, jobs: int = 1) -> None:
        limits.ITEMS.check(len(items), "this catalogue")
        require_timeout(timeout)
        self._net, self._items, self._timeout, self._jobs = net, items, timeout, jobs
        size = len(items)
        self.yes, self.no, self.unknown = np.zeros((3, size, size), dtype=bool)
        step = max(1, _CHUNK_CELLS // max(1, items.size))
        for start in range(0, size, step):
            rows = items[start : start + step]
            better, worse = np.repeat(rows, size, axis=0), np.tile(items, (len(rows), 1))
            refuted = ordering_rows(net, better, worse) | (better == worse).all(axis=1)
            self.no[start : start + step] = refuted.reshape(-1, size)
            passed = np.zeros(len(better), dtype=bool)
            passed[~refuted] = reason_rows(net, better[~refuted], worse[~refuted])
            self.yes[start : start + step] = passed.reshape(-1, size)
        if net.acyclic:
            self.no |= self.yes.T

    def dominates(self, among: Bools | slice = slice(None)) -> Bools:
        """Which of these items are known to dominate which."""
        return np.asarray(self.yes[among][:, among] & self.no[among][:, among].T)

    def unasked(self, among: Bools | slice = slice(None)) -> Bools:
        """The entailments among these items that have been neither found out nor given up on."""
        yes, no, unknown = (known[among][:, among] for known in (self.yes, self.no, self.unknown))
        return np.asarray(~(yes | no | unknown))

    def settle(self, pairs: Iterable[Pair]) -> None:
        """Ask a solver. In one process, a pair that an earlier proof has covered is skipped."""
        wanted = list(pairs)
        if self._jobs > 1 and len(wanted) * len(self._net.space) >= _PARALLEL_WORK:
            calls = [(self._items[a], self._items[b]) for a, b in wanted]
            findings = run_batches(_decide, (self._net, self._timeout), calls, self._jobs)
            for pair, finding in zip(wanted, findings, strict=True):
                self._learn(*pair, finding)
            return
        for a, b in wanted:
            if not (self.yes[a, b] or self.no[a, b]):
                self._learn(a, b, _decide(self._net, self._timeout, self._items[a], self._items[b]))

    def settle_all(self) -> None:
        """Decide every pair, taking all that transitivity gives first."""
        for middle in range(len(self.yes)):
            self.yes[self.yes[:, middle]] |= self.yes[middle]
        self.yes &= ~self.no
        self.settle((a, b) for a, b in np.argwhere(self.unasked()).tolist())

    def _learn(self, a: int, b: int, finding: Finding) -> None:
        if isinstance(finding.evidence, Barrier):
            self._apply(finding.evidence, self._items[a])
        elif finding.evidence is None:
            self.unknown[a, b] = True
        else:
            self.yes[a, b] = True
            self.no[b, a] |= self._net.acyclic

    def _apply(self, barrier: Barrier, better: Codes) -> None:
        """The proof of one no holds for every pair that has its fixed values and that it parts."""
        items = self._items
        held = (items[:, barrier.fixed] == better[barrier.fixed]).all(axis=1)
        inside = np.zeros(len(items), dtype=bool)
        for region in barrier.regions:
            inside |= rows_meeting(items, tuple(map(Condition._make, region.items())))
        self.no[held & ~inside] |= held & inside


def _decide(net: Net, timeout: float | None, better: Codes, worse: Codes) -> Finding:
    return decide(net, tuple(better.tolist()), tuple(worse.tolist()), Deadline(timeout))
