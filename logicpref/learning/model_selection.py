"""Chooses the method for `auto`: a CP-net alone or a utility, by cross-validation.

Each kind of data has a default. Surveys get a utility, and plain pairs get a CP-net. The other
family is chosen only if it predicts held-out comparisons clearly better. A CP-net scores a half for
a pair that it leaves undecided. The choice is a heuristic, and `choose_method` skips the validation
where the answer is plain without it.
"""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.base.errors import LimitError, OutOfTimeError
from logicpref.learning import folds
from logicpref.learning.cpnet.nets import NetFit, NetLearner
from logicpref.learning.utility.design import Basis
from logicpref.learning.utility.fit_utility import learn_utility
from logicpref.learning.utility.tasks import Choices
from logicpref.model.domain.space import Space
from logicpref.model.model import Model
from logicpref.model.parts.comparisons import Comparisons
from logicpref.reasoning.dominance.batches import prefilter_verdicts
from logicpref.solvers.deadline import Deadline

# On fewer comparisons, nothing can be held out, and only a utility generalises.
_FEWEST_TO_HOLD_OUT = 20
_VALIDATION_SIZE = 20_000  # comparisons; a fifth of them measure a share to within one point
_FOLDS = 5  # holding out a fifth is the usual balance of training and testing
_ENOUGH_HELD_OUT = 300  # comparisons; with fewer in one fold, the next is tried too
_EXACT_SHARE = 0.4  # of the time; most must be left for the method that is chosen
_VALIDATION_SHARE = 0.3  # of the time that is then left
_STANDARD_ERRORS = 2  # by which one family's accuracy must lead, to be more than luck
_LEAST_LEAD = 0.05  # of accuracy: for less, data gets the method that is usual for its kind
_EXACT_FIT_BONUS = 0.15  # of accuracy, for a net that entails everything, which is seldom luck


_ONE_NET_FITS = "One net entails every comparison that no statement contradicts."


class Selection(NamedTuple):
    """The chosen method and the reason. For "exact", it also has the fit, to save a second run."""

    method: str
    why: str
    exact: NetFit | None = None


class Scores(NamedTuple):
    """The held-out accuracy of each family, and the standard error of their difference."""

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
    """Return the method that suits the data, with a sentence that gives the reason."""
    if len(data) < _FEWEST_TO_HOLD_OUT:
        why = "There are too few comparisons to hold some out, and a utility needs the fewest."
        return Selection("tradeoff", why)
    try:
        exact = None
        with suppress(OutOfTimeError):
            exact = learner.exact(data, deadline.share(_EXACT_SHARE))
        if exact and not is_survey and exact.leave_one_out_share() >= 1 - _EXACT_FIT_BONUS:
            return Selection("exact", _ONE_NET_FITS, exact)
        scores = _cross_validate(
            learner, data, bool(exact), seed, deadline.share(_VALIDATION_SHARE)
        )
    except LimitError as error:
        why = f"The data is past what a net alone can be learned from: {error}"
        return Selection("tradeoff", why)
    if scores is None:
        why = "Time ran out before methods could be compared."
        return Selection("tradeoff", why) if is_survey else _select_net(exact, why)
    clear_lead = max(_STANDARD_ERRORS * scores.error, _LEAST_LEAD)
    lead_needed = clear_lead if is_survey else -max(clear_lead, _EXACT_FIT_BONUS if exact else 0)
    if scores.net - scores.utility < lead_needed:
        return Selection("tradeoff", str(scores))
    return _select_net(exact, str(scores))


def _select_net(exact: NetFit | None, why: str) -> Selection:
    """Select "exact" if it found a CP-net, and otherwise "noisy"."""
    return Selection("exact", f"{_ONE_NET_FITS} {why}", exact) if exact else Selection("noisy", why)


def _cross_validate(
    learner: NetLearner, data: Comparisons, is_exact: bool, seed: int, deadline: Deadline
) -> Scores | None:
    """Score both families on folds until enough is held out. Return None if none was finished."""
    data = folds.sample(data, _VALIDATION_SIZE, seed)
    fold = folds.by_person(data, _FOLDS, seed)
    basis = Basis(learner.stated.net, data)
    by_net, by_utility = np.full((2, len(data)), np.nan)
    with suppress(OutOfTimeError):
        for rows in (fold == number for number in range(_FOLDS)):
            train, test = data[~rows], data[rows]
            if len(train) and len(test) and np.isfinite(by_net).sum() < _ENOUGH_HELD_OUT:
                deadline.check()
                logit = learn_utility(basis, train, learner.max_parents, seed, deadline).logit
                by_utility[rows] = (1 + np.sign(logit.margins(Choices.of(test)).round(9))) / 2
                fit = learner.exact(train, deadline) if is_exact else None
                fit = fit or learner.noisy(train, deadline, solve=False)
                by_net[rows] = _net_accuracy(fit.model(deadline, guess=True)[0], basis.space, test)
    rows = np.isfinite(by_net)
    return _scores(data[rows], by_net[rows], by_utility[rows]) if rows.any() else None


def _scores(data: Comparisons, by_net: Floats, by_utility: Floats) -> Scores:
    """Average the scores. The error is clustered by person or task, whose pairs are correlated."""
    weight = data.weight / data.weight.sum()
    lead = by_net - by_utility
    groups = data.case if folds.has_people(data, 2) else data.task
    by_group = np.bincount(groups, weight * (lead - weight @ lead))
    return Scores(float(weight @ by_net), float(weight @ by_utility), math.hypot(*by_group))


def _net_accuracy(model: Model, space: Space, test: Comparisons) -> Floats:
    """Score each comparison: 1 if the prefilters prove it, 0 if its reverse, and else a half."""
    net, (better, worse) = (
        model.abstraction.net,
        model.abstraction.pairs(space, test.better, test.worse),
    )
    forward, backward = (
        prefilter_verdicts(net, better, worse).yes,
        prefilter_verdicts(net, worse, better).yes,
    )
    return np.asarray((1.0 + forward - backward) / 2)
