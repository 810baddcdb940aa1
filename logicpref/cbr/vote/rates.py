"""The vote's prior: the rate of each value among the ideal solutions of the whole case base.

The rates are empirical Bayes estimates. Each label's rate is shrunk toward one rate that is common
to all labels, and the rates of any other variable toward a uniform distribution. `Voter.fit` starts
from `first_rates` and updates them by `posterior_rates`. In a large space it then corrects the
common rate by `with_common_rate_fitted`.
"""

from typing import cast

import numpy as np

from logicpref.base.arrays import Floats, Ints, logistic
from logicpref.cbr.distances import Hamming
from logicpref.cbr.vote.forecasts import Forecasts, peak_of
from logicpref.cbr.vote.posteriors import normalised
from logicpref.cbr.vote.shares import (
    logit_of,
    share_log_likelihoods,
    share_posterior,
    share_prior,
    softmax,
)
from logicpref.model.domain.space import Space
from logicpref.model.parts.feedback import Feedback

_SPREADS = np.array([0.25, 0.5, 1, 2])  # standard deviations of a logit around the common one
_SHIFTS = np.linspace(-1.3, 1.3, 17) ** 3  # candidate shifts of every label's logit at once
_BETA_ZOOMS = (0.7, 0.4, 0.15, 0.05)  # steps in the log of beta, on the way to each shift's best
# Before any feedback: however many labels there are, a solution is taken to have only a few.
_USUAL_LABELS = 2.5
_USUAL_SPREAD = 1.0  # the prior standard deviation of the logit of the common rate
_CELLS_AT_ONCE = 50_000  # cases times values; their likelihoods at all shares take about 25 MB
FIRST_BETA = 10.0  # the middle one of the paper's settings


def label_positions(space: Space) -> Ints:
    """Return the position of each label's `yes` on the axis of values."""
    return space.offsets[[variable.label for variable in space.variables]] + 1


def first_rates(space: Space) -> Floats:
    """Return the rates that are assumed before any feedback is seen."""
    return _with_labels_at(space, _usual_rate(space))


def _usual_rate(space: Space) -> Floats:
    return np.array([_USUAL_LABELS / max(2 * _USUAL_LABELS, len(label_positions(space)))])


def _with_labels_at(space: Space, rates: Floats) -> Floats:
    """Return probabilities with the labels at these rates, and other variables uniform."""
    chances, yes = normalised(space, np.ones(len(space.owners))), label_positions(space)
    chances[yes], chances[yes - 1] = rates, 1 - rates
    return chances


def posterior_rates(space: Space, prior: Floats, likelihoods: Floats, counts: Floats) -> Floats:
    """Return each value's posterior mean rate, given the cases' likelihoods and counts.

    The strength of the shrinkage is learned from all values together, by averaging over `_SPREADS`
    in proportion to their evidence.
    """
    yes = label_positions(space)
    expected = _with_labels_at(space, (prior[yes].sum() + _usual_rate(space)) / (len(yes) + 1))
    parts = 1 + likelihoods.size // _CELLS_AT_ONCE
    log_likelihoods = sum(
        (times[:, np.newaxis, np.newaxis] * share_log_likelihoods(space, prior, own)).sum(axis=0)
        for own, times in zip(np.array_split(likelihoods, parts), np.array_split(counts, parts))
    )
    found = share_posterior(cast(Floats, log_likelihoods), share_prior(expected, _SPREADS))
    # The rates of k values have k - 1 degrees of freedom, so their evidence counts that often.
    counted = 1 - 1 / np.array(space.sizes)[space.owners]
    return normalised(space, found.mean @ softmax(counted @ found.log_evidence))


def with_common_rate_fitted(
    prior: Floats, feedback: Feedback, in_solutions: Floats, distance: Hamming, beta: float
) -> Floats:
    """Return the prior with all labels' logits shifted alike, to fit the feedback.

    The shift cannot be estimated label by label: if solutions with few labels always win, each
    label alone would be credited with the whole effect. So each of `_SHIFTS` is scored at its own
    best beta, and the result is their posterior mean. `in_solutions` says how many times each value
    occurs in the known solutions.
    """
    space = distance.grid.extended
    yes = label_positions(space)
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
    deviations = logit_of(priors[:, yes].mean(axis=1)) - logit_of(_usual_rate(space))
    return np.asarray(softmax(scores - (deviations / _USUAL_SPREAD) ** 2 / 2) @ priors)


def log_prior_of_beta(betas: Floats) -> Floats:
    """Return a weak log-normal prior around `FIRST_BETA`, for when the data says little."""
    return np.asarray(-(np.log(betas / FIRST_BETA) ** 2))
