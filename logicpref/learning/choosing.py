"""`auto`: a net alone or a utility, by which of them predicts held-out comparisons better."""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from logicpref.errors import LimitError, OutOfTimeError
from logicpref.learning import folds
from logicpref.learning.design import Basis
from logicpref.learning.logit import fit_logit
from logicpref.learning.nets import NetFit, NetLearner
from logicpref.learning.tasks import Choices
from logicpref.model.arrays import Floats
from logicpref.model.comparisons import Comparisons
from logicpref.model.model import Model
from logicpref.model.space import Space
from logicpref.reasoning.batches import cheap_verdicts
from logicpref.solvers.deadline import Deadline

_HANDFUL = 20  # comparisons; on fewer, nothing can be held out, and only a utility generalises
_PROBE_SIZE = 20_000  # comparisons; a fifth of them measure a share to within one point
_FOLDS = 5
_ENOUGH_HELD_OUT = 300  # comparisons; with fewer in one fold, the next is tried too
_EXACT_SHARE = 0.4  # of the time; most must be left for the method that is chosen
_PROBE_SHARE = 0.3
_CLEARLY = 2  # standard errors of the difference
_HEAD_START = 0.15  # for a net that entails every comparison, as it hardly could by luck


class Selection(NamedTuple):
    """The method, why it was chosen, and for `exact` its result."""

    method: str
    why: str
    exact: NetFit | None = None


class Scores(NamedTuple):
    """The shares of held-out comparisons that each gets right, and the difference's error."""

    net: float
    utility: float
    error: float

    def __str__(self) -> str:
        return (
            f"A utility predicted {self.utility:.0%} of held-out comparisons, and a net alone "
            f"{self.net:.0%}, with a coin toss where it was undecided."
        )


def choose_method(
    learner: NetLearner, data: Comparisons, is_survey: bool, seed: int, deadline: Deadline
) -> Selection:
    """A survey gets a utility unless a net is clearly better. For plain pairs, a net wins a tie."""
    if len(data) < _HANDFUL:
        return Selection(
            "tradeoff",
            "There are too few comparisons to hold some out, and a utility needs the fewest.",
        )
    try:
        exact = None
        with suppress(OutOfTimeError):
            exact = learner.exact(data, deadline.share(_EXACT_SHARE))
        fits = "One net entails every comparison."
        if exact and not is_survey and exact.share_told_by_others() >= 1 - _HEAD_START:
            return Selection("exact", fits, exact)
        scores = _held_out(learner, data, bool(exact), seed, deadline.share(_PROBE_SHARE))
    except LimitError as error:
        return Selection(
            "tradeoff", f"The data is past what a net alone can be learned from: {error}"
        )
    if scores is None:
        return (
            Selection("exact", fits, exact)
            if exact
            else Selection("noisy", "Time ran out before methods could be compared.")
        )
    allowance = _HEAD_START if exact else scores.error
    if scores.net < scores.utility + (_CLEARLY * scores.error + 1e-9 if is_survey else -allowance):
        return Selection("tradeoff", str(scores))
    return (
        Selection("exact", f"{fits} {scores}", exact) if exact else Selection("noisy", str(scores))
    )


def _held_out(
    learner: NetLearner, data: Comparisons, is_exact: bool, seed: int, deadline: Deadline
) -> Scores | None:
    data = folds.sample(data, _PROBE_SIZE, seed)
    fold = folds.by_person(data, _FOLDS, seed)
    design = Basis(learner.stated.net, data).main_effects()
    weights: list[Floats] = []
    by_net, by_utility = [], []
    with suppress(OutOfTimeError):
        for number in range(_FOLDS):
            train, test = data[fold != number], data[fold == number]
            if len(train) and len(test) and sum(map(len, weights)) < _ENOUGH_HELD_OUT:
                deadline.check()
                fit = (is_exact and learner.exact(train, deadline)) or learner.noisy(
                    train, deadline, solve=False
                )
                margins = fit_logit(design, Choices.of(train), deadline).margins(Choices.of(test))
                by_net.append(
                    _right(fit.model(deadline, guess=True)[0], learner.stated.space, test)
                )
                by_utility.append((1 + np.sign(margins.round(9))) / 2)
                weights.append(test.weight)
    if not weights:
        return None
    weight, net, utility = map(np.concatenate, (weights, by_net, by_utility))
    weight = weight / weight.sum()
    lead = net - utility
    error = math.sqrt(weight**2 @ (lead - weight @ lead) ** 2)
    return Scores(float(weight @ net), float(weight @ utility), error)


def _right(model: Model, space: Space, test: Comparisons) -> Floats:
    """1 where the net plainly entails a comparison, 0 where its reverse, and otherwise a half."""
    net, (better, worse) = model.grid.net, model.grid.pairs(space, test.better, test.worse)
    forward, backward = (
        cheap_verdicts(net, better, worse).yes,
        cheap_verdicts(net, worse, better).yes,
    )
    return np.asarray((1.0 + forward - backward) / 2)
