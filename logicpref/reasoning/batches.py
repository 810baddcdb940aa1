"""Decides many queries at once: the cheap tests on all of them, and then a solver on the rest."""

from typing import NamedTuple

import numpy as np

from logicpref.model.arrays import Bools, Codes
from logicpref.model.net import Net
from logicpref.reasoning.answers import Verdict
from logicpref.reasoning.engines import decide
from logicpref.reasoning.ordering import ordering_rows
from logicpref.solvers.deadline import Allowance
from logicpref.solvers.jobs import Progress, quietly


class Verdicts(NamedTuple):
    """For each pair, whether it is `entailed`, and whether the search gave up on that."""

    entailed: Bools
    unknown: Bools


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
        rows = rows[~ordering_rows(net.moves, better[rows], worse[rows])]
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
