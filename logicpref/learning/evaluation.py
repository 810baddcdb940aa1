"""`evaluate`: how well a model accounts for some comparisons.

The rules are judged by dominance queries. Transparent entailment is tested first, for all rows at
once and in both directions. The "auto" engine then searches for the remaining pairs, which is exact
unless a query runs out of time. A utility is judged by the usual measures of a logit model:
accuracy, log loss and calibration by pair, and hit rate and log-likelihood by task.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from logicpref.base.arguments import require_choice, require_function
from logicpref.base.arrays import Bools, Floats, logistic, present, softplus
from logicpref.base.errors import InputError
from logicpref.base.limits import DEFAULT_TIMEOUT
from logicpref.base.phrases import listing
from logicpref.learning.utility.tasks import Choices
from logicpref.model.domain.space import Space
from logicpref.model.model import Model, require_model
from logicpref.model.parts.comparisons import Comparisons
from logicpref.model.transform.alignment import UNSEEN, recode, with_numbers_of
from logicpref.model.transform.units import in_common_units
from logicpref.reasoning.consistency.agreement import agrees_with_utility
from logicpref.reasoning.consistency.stages import has_no_cyclic_component
from logicpref.reasoning.dominance.batches import decide_rows
from logicpref.reasoning.prefilters.transparent import reason_rows
from logicpref.solvers.deadline import Allowance, Timeout
from logicpref.solvers.jobs import Progress, quietly

EVALUATION_ENGINES = ("auto", "reason")

_BANDS = 10  # of the favourite's chance, which is never in the lower half of them
_EQUAL_DIGITS = 9  # utilities that agree to so many decimals differ only by rounding


@dataclass(frozen=True)
class Band:
    """One bin of a calibration table.

    It has the `comparisons` in which the utility gave its favourite a chance from `low` to `high`.
    `predicted` is the mean of those chances, and `observed` is how often the favourite won.
    """

    low: float
    high: float
    comparisons: int
    predicted: float
    observed: float


@dataclass(frozen=True)
class Evaluation:
    """How well a model accounts for some comparisons, as `evaluate` returns it.

    The counts take each comparison once, and `entailed + contradicted + undecided == comparisons`.
    The shares and the measures of the utility take it as many times as its weight says. Those
    measures are None, or empty, if the model has no utility.

    Attributes:
        comparisons: The number of comparisons that were judged, without `ties` and `unseen` ones.
        entailed: How many of them the model entails.
        contradicted: For how many it entails only the reverse.
        undecided: How many are neither entailed nor contradicted.
        accuracy: The share in which the winner has the higher utility. Equal utilities count a
            half.
        log_loss: The mean negative log-probability that the utility gives to a pair's winner.
        calibration: Bins of the favourite's predicted chance, each with how often it really won.
        unknown: How many of the undecided comparisons ran out of time.
        ties: The number of ties, which are not judged.
        unseen: The number of comparisons with a value that the model lacks, which are not judged.
        notes: The notes that were made when the data was read.
        shares: The weighted shares that are "entailed", "contradicted" and "undecided".
        tasks: The number of tasks, which are whole questions or rankings.
        hit_rate: The share of tasks whose winner has the highest utility.
        log_likelihood: The log-likelihood of the multinomial logit, summed over the tasks.

    Example:
        >>> import logicpref as lp
        >>> model = lp.loads("var tea: green, black\\nprefer tea: green > black")
        >>> data = lp.loads("var tea: green, black\\ncompare (green) > (black)")
        >>> fit = lp.evaluate(model, data)
        >>> fit.comparisons, fit.shares["entailed"], fit.accuracy
        (1, 1.0, None)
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
    notes: tuple[str, ...] = ()
    shares: Mapping[str, float] = field(default_factory=dict, hash=False)
    tasks: int = 0
    hit_rate: float | None = None
    log_likelihood: float | None = None

    def to_json(self) -> dict[str, Any]:
        """Return the fields as a dict that `json.dumps` accepts."""
        lists = {"calibration": list(map(asdict, self.calibration)), "notes": list(self.notes)}
        return vars(self) | lists


def evaluate(
    model: Model,
    data: Model,
    *,
    engine: Literal["auto", "reason"] = "auto",
    timeout: Timeout = DEFAULT_TIMEOUT,
    total_timeout: Timeout = None,
    progress: Progress = quietly,
) -> Evaluation:
    """Count the comparisons that a model entails, contradicts and leaves undecided.

    A comparison is contradicted when only its reverse is entailed. If the model has a utility, its
    predictions are measured too.

    Args:
        model: The model to judge.
        data: A model that holds the comparisons. Its variables are matched to the model's by name.
        engine: "auto" decides each comparison exactly. "reason" is far quicker, but counts only
            transparent entailment, which needs no search.
        timeout: The seconds for each query, a `Deadline`, or None for no limit.
        total_timeout: The same for all queries together. A query that runs out of time counts as
            undecided and as `unknown`.
        progress: A function that is called with the stage, the work done and the work in all.

    Returns:
        An `Evaluation` with the counts, and with the measures of the utility if there is one.

    Raises:
        InputError: If an argument is wrong, or `data` has no comparison that the model can express.

    Example:
        >>> import logicpref as lp
        >>> model = lp.loads("var tea: green, black\\nprefer tea: green > black")
        >>> data = lp.loads('''
        ... var tea: green, black
        ... compare (green) > (black)
        ... compare (black) > (green)
        ... ''')
        >>> fit = lp.evaluate(model, data)
        >>> fit.entailed, fit.contradicted, fit.undecided
        (1, 1, 0)
    """
    require_model(model, data)
    require_choice("engine", engine, EVALUATION_ENGINES)
    require_function("progress", progress)
    allowance = Allowance(timeout, total_timeout)
    model, data = in_common_units(model, data)
    model = model.in_space(with_numbers_of(model.space, data.space))
    everything = _known_strict_pairs(model, data)
    all_margins = model.utilities(everything.better) - model.utilities(everything.worse)
    is_real = ~everything.has_none()
    pairs, margins = everything if is_real.all() else everything[is_real], all_margins[is_real]
    abstraction = model.abstraction
    better, worse = abstraction.pairs(model.space, pairs.better, pairs.worse)
    entailed = reason_rows(abstraction.net, better, worse)
    reverse = reason_rows(abstraction.net, worse, better)
    unknown = np.zeros(len(pairs), dtype=bool)
    one_way = has_no_cyclic_component(abstraction.net, allowance.start())
    if engine == "auto":
        # Searches can be skipped in two cases. Without cycles, one entailed direction rules out the
        # other. And if the utility agrees with the rules, no outcome dominates one of more utility.
        agreed = agrees_with_utility(model, allowance.start())
        decide = partial(decide_rows, abstraction, allowance=allowance, progress=progress)
        ruled_out = (reverse & one_way) | (agreed & (margins < 0))
        onward = decide(better, worse, ~entailed & ~ruled_out)
        entailed |= onward.entailed
        ruled_out = entailed | (agreed & (margins > 0))
        back = decide(worse, better, ~reverse & ~ruled_out)
        reverse |= back.entailed
        unknown = onward.unknown | back.unknown
    contradicted = reverse & ~entailed & (~unknown | one_way)
    kinds = {name: np.zeros(len(everything), dtype=bool) for name in ("entailed", "contradicted")}
    kinds["entailed"][is_real], kinds["contradicted"][is_real] = entailed, contradicted
    kinds["undecided"] = ~(kinds["entailed"] | kinds["contradicted"])
    ties = int(data.choices.tie.sum())
    counts = Evaluation(
        comparisons=len(everything),
        entailed=int(entailed.sum()),
        contradicted=int(contradicted.sum()),
        undecided=int(kinds["undecided"].sum()),
        unknown=int((unknown & ~entailed & ~contradicted).sum()),
        ties=ties,
        unseen=len(data.choices) - ties - len(everything),
        notes=data.notes,
        shares={kind: _mean(rows, everything.weight) for kind, rows in kinds.items()},
        tasks=len(np.unique(everything.task)),
    )
    if not (model.has_utility and len(everything)):
        return counts
    return _by_task(
        _with_predictions(counts, all_margins, everything.weight), everything, all_margins
    )


def _known_strict_pairs(model: Model, data: Model) -> Comparisons:
    """Return the comparisons that can be judged: no ties, and nothing that the model lacks."""
    pairs = known_pairs(model.space, data)
    kept = ~pairs.tie
    if model.has_utility and model.worth_of_none is None:
        kept &= ~pairs.has_none()
    return pairs if kept.all() else pairs[kept]


def known_pairs(space: Space, data: Model) -> Comparisons:
    """Return the comparisons in the codes of `space`, without those with a value that it lacks."""
    pairs = require_comparisons(data).mapped(partial(recode, source=data.space, target=space))
    lacking = (pairs.better == UNSEEN) | (pairs.worse == UNSEEN)
    unseen = lacking.any(axis=1)
    if (unseen & ~pairs.tie).any() and (unseen | pairs.tie).all():
        names = listing(space.names[x] for x in np.flatnonzero(lacking.any(axis=0)))
        message = f"every comparison has a value of {names} that the model lacks."
        raise InputError(message, code="no-data")
    return pairs[~unseen] if unseen.any() else pairs


def _by_task(counts: Evaluation, pairs: Comparisons, margins: Floats) -> Evaluation:
    """Add the hit rate and the log-likelihood.

    The winner of a ranking is its first. Alternatives that tie for the highest utility share the
    hit.
    """
    choices, rounded = Choices.of(pairs), margins.round(_EQUAL_DIGITS)
    as_good = choices.by_choice(1.0 * (rounded == 0)) + choices.twins[choices.starts]
    hits = (choices.by_choice(1.0 * (rounded < 0)) == 0) / (1 + as_good)
    widest_first = np.argsort(-np.bincount(choices.choice), kind="stable")
    firsts = widest_first[np.unique(pairs.task[choices.starts][widest_first], return_index=True)[1]]
    hit_rate = _mean(hits[firsts], pairs.weight[choices.starts][firsts])
    return replace(
        counts, hit_rate=hit_rate, log_likelihood=choices.likelihood(margins).log_likelihood
    )


def _mean(amounts: Floats | Bools, weights: Floats) -> float:
    return float(np.average(amounts, weights=weights)) if len(weights) else 0.0


def _with_predictions(counts: Evaluation, margins: Floats, weights: Floats) -> Evaluation:
    """Add the accuracy, log loss and calibration. A margin is the winner's lead in utility."""
    right = (1 + np.sign(margins.round(_EQUAL_DIGITS))) / 2
    chance = logistic(np.abs(margins))
    band_of = np.minimum(_BANDS - 1, (chance * _BANDS).astype(int))
    bands = []
    for band in present(band_of):
        rows = band_of == band
        predicted, observed = _mean(chance[rows], weights[rows]), _mean(right[rows], weights[rows])
        bands.append(Band(band / _BANDS, (band + 1) / _BANDS, int(rows.sum()), predicted, observed))
    return replace(
        counts,
        accuracy=_mean(right, weights),
        log_loss=_mean(softplus(-margins), weights),
        calibration=tuple(bands),
    )


def require_comparisons(data: Model) -> Comparisons:
    """Return the comparisons of `data`, or raise `InputError` if it has none."""
    if not len(data.choices):
        message = "the data has no comparisons. Add lines such as 'compare A > B'."
        raise InputError(message, code="no-data")
    return data.choices
