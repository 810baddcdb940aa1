"""How well a model accounts for comparisons."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

import numpy as np

from logicpref.errors import InputError, listing, require_choice
from logicpref.limits import DEFAULT_TIMEOUT
from logicpref.model.alignment import UNSEEN, recode
from logicpref.model.arrays import Bools, Codes, Floats, logistic, softplus
from logicpref.model.comparisons import Comparisons
from logicpref.model.document import Model, require_model
from logicpref.model.net import Net
from logicpref.model.utility import utilities
from logicpref.reasoning.agreement import dissenter
from logicpref.reasoning.engines import decide
from logicpref.reasoning.ordering import ordering_rows
from logicpref.reasoning.transparent import reason_rows
from logicpref.solvers.deadline import Deadline, require_timeout
from logicpref.solvers.jobs import Progress, quietly

ENGINES = ("auto", "reason")


@dataclass(frozen=True)
class Band:
    """The comparisons whose favourite had a chance from `low` to `high`, and how often it won."""

    low: float
    high: float
    comparisons: int
    predicted: float
    observed: float


@dataclass(frozen=True)
class Evaluation:
    """Counts of comparisons: `entailed + contradicted + undecided == comparisons`.

    `unknown` of the undecided ones ran out of time. Ties, and comparisons with a value that the
    model has never seen, are counted apart. `accuracy`, `log_loss` and `calibration` are those of
    the model's utility, if it has one.
    """

    comparisons: int
    entailed: int
    contradicted: int
    undecided: int
    accuracy: float | None = None
    log_loss: float | None = None
    calibration: tuple[Band, ...] = ()
    unknown: int = 0
    ties: int = 0
    unseen: int = 0

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"calibration": list(map(asdict, self.calibration))}


def evaluate(
    model: Model,
    data: Model,
    *,
    engine: Literal["auto", "reason"] = "auto",
    timeout: float | None = DEFAULT_TIMEOUT,
    progress: Progress = quietly,
) -> Evaluation:
    """Hold a model against the comparisons of `data`, whose variables are matched by name.

    A comparison is contradicted when only its reverse is entailed. `auto` decides exactly, with
    `timeout` seconds for each query; `reason` counts only transparent entailment.
    """
    require_model(model, data)
    require_choice("engine", engine, ENGINES)
    require_timeout(timeout)
    pairs = require_comparisons(data)
    better, worse = (recode(side, data.space, model.space) for side in (pairs.better, pairs.worse))
    lacking = (better == UNSEEN) | (worse == UNSEEN)
    unseen = lacking.any(axis=1) & ~pairs.tie
    strict = replace(pairs, better=better, worse=worse)[~(unseen | pairs.tie)]
    if unseen.any() and not len(strict):
        names = listing(model.space.names[x] for x in np.flatnonzero(lacking.any(axis=0)))
        raise InputError(f"every comparison has a value of {names} that the model lacks.")
    entailed = reason_rows(model.net, strict.better, strict.worse)
    reverse = reason_rows(model.net, strict.worse, strict.better)
    unknown = np.zeros(len(strict), dtype=bool)
    margins = utilities(model.utility, strict.better) - utilities(model.utility, strict.worse)
    if engine == "auto":
        # In an acyclic net one direction rules out the other, and so does an agreeing utility.
        agreed = bool(model.utility) and dissenter(model) is None
        ask = ~entailed & ~(reverse & model.net.acyclic) & ~(agreed & (margins < 0))
        unknown |= _settle(model.net, strict.better, strict.worse, ask, entailed, timeout, progress)
        ask = ~entailed & ~reverse & ~(agreed & (margins > 0))
        unknown |= _settle(model.net, strict.worse, strict.better, ask, reverse, timeout, progress)
    contradicted = reverse & ~entailed & (~unknown | model.net.acyclic)
    undecided = ~entailed & ~contradicted
    counts = Evaluation(
        comparisons=len(strict),
        entailed=int(entailed.sum()),
        contradicted=int(contradicted.sum()),
        undecided=int(undecided.sum()),
        unknown=int((unknown & undecided).sum()),
        ties=int(pairs.tie.sum()),
        unseen=int(unseen.sum()),
    )
    return _with_predictions(counts, margins) if model.utility and len(strict) else counts


def _with_predictions(counts: Evaluation, margins: Floats) -> Evaluation:
    right = (1 + np.sign(margins.round(9))) / 2
    chance = logistic(np.abs(margins))
    tenth = np.minimum(9, (chance * 10).astype(int))
    bands = tuple(
        Band(
            at / 10,
            (at + 1) / 10,
            int(rows.sum()),
            float(chance[rows].mean()),
            float(right[rows].mean()),
        )
        for at in range(5, 10)
        if (rows := tenth == at).any()
    )
    log_loss = float(softplus(-margins).mean())
    return replace(counts, accuracy=float(right.mean()), log_loss=log_loss, calibration=bands)


def require_comparisons(data: Model) -> Comparisons:
    if not len(data.comparisons):
        raise InputError("the data has no comparisons. Add lines such as 'compare A > B'.")
    return data.comparisons


def _settle(
    net: Net,
    better: Codes,
    worse: Codes,
    ask: Bools,
    entailed: Bools,
    timeout: float | None,
    progress: Progress,
) -> Bools:
    """Fill in `entailed` exactly at the rows to `ask`, and return where time ran out."""
    rows = np.flatnonzero(ask)
    rows = rows[~ordering_rows(net, better[rows], worse[rows])]
    unknown = np.zeros(len(better), dtype=bool)
    verdicts: dict[bytes, str] = {}
    for done, row in enumerate(rows):
        progress("deciding comparisons", done, len(rows))
        key = better[row].tobytes() + worse[row].tobytes()
        if key not in verdicts:
            pair = tuple(better[row].tolist()), tuple(worse[row].tolist())
            verdicts[key] = decide(net, *pair, Deadline(timeout)).verdict
        entailed[row], unknown[row] = verdicts[key] == "entailed", verdicts[key] == "unknown"
    return unknown
