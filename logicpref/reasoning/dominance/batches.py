"""Decides many dominance queries on one net, for callers that need only the verdicts.

`decide_rows` runs the prefilters on all pairs as array operations (`prefilter_verdicts`), and gives
the rest to the exact search one by one (`PairDecider`). Pairs are rows of two code arrays, `better`
and `worse`, each of shape (pairs, variables).
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from logicpref.base import graph
from logicpref.base.arrays import Bools, Codes
from logicpref.base.errors import OutOfTimeError
from logicpref.model.cpnet.abstraction import FiniteAbstraction
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.space import Point
from logicpref.reasoning.dominance.engines import DominanceResult, decide
from logicpref.reasoning.prefilters.greedy import greedy_rows
from logicpref.reasoning.prefilters.ordering import ordering_rows
from logicpref.reasoning.prefilters.transparent import reason_rows
from logicpref.reasoning.proofs.answers import Verdict
from logicpref.reasoning.proofs.forms import Refutation
from logicpref.solvers.deadline import Allowance
from logicpref.solvers.jobs import Progress, quietly

_VERDICTS_KEPT = 100_000  # some 20 MB for parts of 20 variables


class _Part(NamedTuple):
    """An independent part. `seen` holds its `own` variables and the constants that they test."""

    own: list[int]
    seen: list[int]


class PairDecider:
    """Decides pair after pair of one net, where no flipping sequence is wanted.

    A pair is entailed if moves lead from the one outcome to the other in each independent part of
    the net. The verdict for each part is cached, since many pairs are alike there.
    """

    def __init__(self, net: Net, allowance: Allowance) -> None:
        self._net = net
        self._allowance = allowance
        self._known: dict[tuple[int, bytes], bool] = {}

    @cached_property
    def _parts(self) -> list[_Part]:
        moves = self._net.moves
        constant = {
            x for x, flips in moves.flips.items() if not (x in moves.changing or any(flips.reach))
        }
        links = {
            x: [y for y in others if y not in constant] for x, others in moves.depends_on.items()
        }
        return [
            _Part(own, sorted(set(own).union(*(moves.depends_on[x] for x in own))))
            for own in graph.components(links)
        ]

    def decide(self, better: Codes, worse: Codes) -> DominanceResult:
        """Decide one pair. Only the parts with no cached verdict are searched."""
        better, worse = self._net.classes.rows(np.array([better, worse]))
        differs, pair = better != worse, np.array([better, worse])
        target, asked = better.copy(), {}
        for number, part in enumerate(self._parts):
            if differs[part.own].any():
                key = number, pair[:, part.seen].tobytes()
                if key not in self._known:
                    asked[key] = part
                    target[part.own] = worse[part.own]
                elif not self._known[key]:
                    return DominanceResult("not_entailed", "known")
        if differs.any() and not asked:
            return DominanceResult("entailed", "known")
        result = self._search(tuple(better.tolist()), tuple(target.tolist()))
        if len(self._known) > _VERDICTS_KEPT:
            self._known.clear()
        for key, part in asked.items():
            if result.verdict == "entailed":
                self._known[key] = True
            elif isinstance(result.proof, Refutation) and result.proof.variables() <= set(
                part.seen
            ):
                self._known[key] = False
        return result

    def _search(self, first: Point, second: Point) -> DominanceResult:
        if self._allowance.total.passed:
            return DominanceResult("unknown", OutOfTimeError.obstacle)
        return decide(self._net, first, second, self._allowance.start())


class Verdicts(NamedTuple):
    """For each pair, whether it is `entailed`, and whether the search gave up on that."""

    entailed: Bools
    unknown: Bools


class PrefilterVerdicts(NamedTuple):
    """The pairs that are proved (`yes`) and refuted (`no`). The rest are undecided."""

    yes: Bools
    no: Bools


def prefilter_verdicts(net: Net, better: Codes, worse: Codes) -> PrefilterVerdicts:
    """Run the sound but incomplete prefilters on each pair of rows."""
    better, worse = net.classes.rows(better), net.classes.rows(worse)
    no = ordering_rows(net.moves, better, worse) | (better == worse).all(axis=1)
    yes = np.zeros(len(better), dtype=bool)
    better, worse = better[~no], worse[~no]
    yes[~no] = reason_rows(net, better, worse) | greedy_rows(net.moves, better, worse)
    return PrefilterVerdicts(yes, no)


def decide_rows(
    abstraction: FiniteAbstraction,
    better: Codes,
    worse: Codes,
    wanted: Bools,
    allowance: Allowance,
    progress: Progress = quietly,
) -> Verdicts:
    """Decide the `wanted` rows exactly. The others are skipped, and come back as not entailed."""
    entailed, unknown = np.zeros((2, len(better)), dtype=bool)
    rows = np.flatnonzero(wanted)
    if len(rows):
        prefiltered = prefilter_verdicts(abstraction.net, better[rows], worse[rows])
        entailed[rows] = prefiltered.yes
        rows = rows[~(prefiltered.yes | prefiltered.no)]
    decider = PairDecider(abstraction.exact, allowance)
    verdicts: dict[bytes, Verdict] = {}
    for done, row in enumerate(rows):
        if allowance.total.passed:
            unknown[rows[done:]] = True
            break
        progress("deciding comparisons", done, len(rows))
        key = better[row].tobytes() + worse[row].tobytes()
        if key not in verdicts:
            verdicts[key] = decider.decide(better[row], worse[row]).verdict
        entailed[row] = verdicts[key] == "entailed"
        unknown[row] = verdicts[key] == "unknown"
    return Verdicts(entailed, unknown)
