"""Decides many queries at once: the cheap tests on all of them, and then a solver on the rest."""

from typing import NamedTuple

import numpy as np

from logicpref.model.arrays import Bools, Codes
from logicpref.model.net import Net
from logicpref.reasoning.answers import Verdict
from logicpref.reasoning.engines import decide
from logicpref.reasoning.greedy import greedy_rows
from logicpref.reasoning.ordering import ordering_rows
from logicpref.reasoning.transparent import reason_rows
from logicpref.solvers.deadline import Allowance
from logicpref.solvers.jobs import Progress, quietly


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
    verdicts: dict[bytes, Verdict] = {}
    for done, row in enumerate(rows):
        if allowance.total.passed:
            unknown[rows[done:]] = True
            break
        progress("deciding comparisons", done, len(rows))
        key = better[row].tobytes() + worse[row].tobytes()
        if key not in verdicts:
            pair = tuple(better[row].tolist()), tuple(worse[row].tolist())
            verdicts[key] = decide(net, *pair, allowance.start()).verdict
        entailed[row] = verdicts[key] == "entailed"
        unknown[row] = verdicts[key] == "unknown"
    return Verdicts(entailed, unknown)
