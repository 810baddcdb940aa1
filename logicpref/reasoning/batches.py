"""Decides many queries at once: the cheap tests on all of them, and then a solver on the rest."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from logicpref.errors import OutOfTimeError
from logicpref.model.arrays import Bools, Codes
from logicpref.model.net import Net
from logicpref.model.space import Point
from logicpref.reasoning.answers import Verdict
from logicpref.reasoning.engines import Finding, decide
from logicpref.reasoning.fixing import fix
from logicpref.reasoning.greedy import greedy_rows
from logicpref.reasoning.ordering import ordering_rows
from logicpref.reasoning.sat.sweeps import Sweeps
from logicpref.reasoning.transparent import reason_rows
from logicpref.solvers.deadline import Allowance
from logicpref.solvers.jobs import Progress, quietly

# Sweeps over the whole net cost as much to set up as a few queries do, and then answer most yeses
# in a tenth of the time. Few of those need more sweeps than this.
_YESES_BEFORE_SHARING = 3
_SHARED_HORIZON = 6


class PairDecider:
    """Decides pair after pair of one net, where no proof of a yes is wanted."""

    def __init__(self, net: Net, allowance: Allowance) -> None:
        self._net = net
        self._allowance = allowance
        self._searched_yeses = 0

    def decide(self, better: Codes, worse: Codes) -> Finding:
        net = self._net
        first, second = (net.classes.point(tuple(side.tolist())) for side in (better, worse))
        try:
            self._allowance.total.check()
            if self._searched_yeses >= _YESES_BEFORE_SHARING and self._is_near(first, second):
                return Finding("entailed", "sweeps")
        except OutOfTimeError as error:
            return Finding("unknown", error.obstacle)
        finding = decide(net, first, second, self._allowance.start())
        self._searched_yeses += finding.may_have_detours
        return finding

    @cached_property
    def _sweeps(self) -> Sweeps | None:
        sweeps = Sweeps(self._net.moves, self._allowance.total)
        if not sweeps.fits(_SHARED_HORIZON):
            return None
        sweeps.extend(_SHARED_HORIZON)
        return sweeps

    def _is_near(self, better: Point, worse: Point) -> bool:
        sweeps = self._sweeps
        if (
            sweeps is None
            or better == worse
            or fix(self._net.moves, better, worse).stuck is not None
        ):
            return False
        ends = [sweeps.at(x, 0).equals(value) for x, value in enumerate(better)]
        ends += [sweeps.at(x, _SHARED_HORIZON).equals(value) for x, value in enumerate(worse)]
        return bool(sweeps.sat.attempt(ends))


class Verdicts(NamedTuple):
    """For each pair, whether it is `entailed`, and whether the search gave up on that."""

    entailed: Bools
    unknown: Bools


class CheapVerdicts(NamedTuple):
    """Pairs in neither are still open."""

    yes: Bools
    no: Bools


def cheap_verdicts(net: Net, better: Codes, worse: Codes) -> CheapVerdicts:
    better, worse = net.classes.rows(better), net.classes.rows(worse)
    no = ordering_rows(net.moves, better, worse) | (better == worse).all(axis=1)
    yes = np.zeros(len(better), dtype=bool)
    better, worse = better[~no], worse[~no]
    yes[~no] = reason_rows(net, better, worse) | greedy_rows(net.moves, better, worse)
    return CheapVerdicts(yes, no)


def decide_rows(
    net: Net,
    better: Codes,
    worse: Codes,
    wanted: Bools,
    allowance: Allowance,
    progress: Progress = quietly,
) -> Verdicts:
    """Exact on the `wanted` rows. The others are passed over, and come back as not entailed."""
    entailed, unknown = np.zeros((2, len(better)), dtype=bool)
    rows = np.flatnonzero(wanted)
    if len(rows):
        cheap = cheap_verdicts(net, better[rows], worse[rows])
        entailed[rows] = cheap.yes
        rows = rows[~(cheap.yes | cheap.no)]
    decider = PairDecider(net, allowance)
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
