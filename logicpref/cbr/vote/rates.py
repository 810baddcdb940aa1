"""The vote's prior: each value's rate over the case base, shrunk toward one common rate."""

from typing import cast

import numpy as np

from logicpref.base.arrays import Floats, Ints, logistic
from logicpref.cbr.distances import Hamming
from logicpref.cbr.vote.forecasts import Forecasts, peak_of
from logicpref.cbr.vote.posteriors import normalised
from logicpref.cbr.vote.shares import chances_of, logit_of, share_chances, share_fits, shares_given
from logicpref.model.domain.space import Space
from logicpref.model.parts.feedback import Feedback

_SPREADS = np.array([0.25, 0.5, 1, 2])  # of a label's logit around the common one
_SHIFTS = np.linspace(-1.3, 1.3, 17) ** 3  # of every label's logit at once
_BETA_ZOOMS = (0.7, 0.4, 0.15, 0.05)  # steps in the log of beta, on the way to each shift's best
# Before any feedback: however many labels there are, a solution is taken to have only a few.
_USUAL_LABELS = 2.5
_USUAL_SPREAD = 1.0  # of the logit of their rate
_CELLS_AT_ONCE = 50_000  # cases times values; their fits for all shares then take about 25 MB
FIRST_BETA = 10.0  # the middle one of the paper's settings


def label_slots(space: Space) -> Ints:
    """Where each label's `yes` is among all values."""
    return space.offsets[[variable.label for variable in space.variables]] + 1


def first_rates(space: Space) -> Floats:
    return _with_labels_at(space, _usual_rate(space))


def _usual_rate(space: Space) -> Floats:
    return np.array([_USUAL_LABELS / max(2 * _USUAL_LABELS, len(label_slots(space)))])


def _with_labels_at(space: Space, rates: Floats) -> Floats:
    """Even chances for the values of other variables."""
    chances, yes = normalised(space, np.ones(len(space.owners))), label_slots(space)
    chances[yes], chances[yes - 1] = rates, 1 - rates
    return chances


def rates_given(space: Space, prior: Floats, odds: Floats, counts: Floats) -> Floats:
    """How far the rates may stray from the common one is learned from all of them together."""
    yes = label_slots(space)
    expected = _with_labels_at(space, (prior[yes].sum() + _usual_rate(space)) / (len(yes) + 1))
    parts = 1 + odds.size // _CELLS_AT_ONCE
    fits = sum(
        (times[:, np.newaxis, np.newaxis] * share_fits(space, prior, own)).sum(axis=0)
        for own, times in zip(np.array_split(odds, parts), np.array_split(counts, parts))
    )
    found = shares_given(cast(Floats, fits), share_chances(expected, _SPREADS))
    # The values of a variable tell the same story, all but one of them.
    counted = 1 - 1 / np.array(space.sizes)[space.owners]
    return normalised(space, found.mean @ chances_of(counted @ found.log_evidence))


def with_common_rate_fitted(
    prior: Floats, feedback: Feedback, in_solutions: Floats, distance: Hamming, beta: float
) -> Floats:
    """All labels made rarer or commoner alike, as suits the feedback best at any beta.

    Label by label this cannot be told: if few labels always win, each alone would take the credit.
    `in_solutions` says how many times each value occurs in the known solutions.
    """
    space, yes = distance.space, label_slots(distance.space)
    priors = np.tile(prior, (len(_SHIFTS), 1))
    priors[:, yes] = logistic(logit_of(prior[yes]) + _SHIFTS[:, np.newaxis])
    priors[:, yes - 1] = 1 - priors[:, yes]
    margins, betas = Forecasts.of(priors, feedback, distance), np.full(len(priors), beta)

    def fit(betas: Floats) -> Floats:
        return margins.log_likelihoods(betas) + log_prior_of_beta(betas)

    for step in _BETA_ZOOMS:
        betas *= np.exp(
            step * peak_of(np.array([fit(betas * np.exp(step * s)) for s in (-1, 0, 1)]))
        )
    scores = fit(betas) + np.log(priors) @ in_solutions
    strays = logit_of(priors[:, yes].mean(axis=1)) - logit_of(_usual_rate(space))
    return np.asarray(chances_of(scores - (strays / _USUAL_SPREAD) ** 2 / 2) @ priors)


def log_prior_of_beta(betas: Floats) -> Floats:
    """A nudge toward the first guess settles it where the data cannot."""
    return np.asarray(-(np.log(betas / FIRST_BETA) ** 2))
