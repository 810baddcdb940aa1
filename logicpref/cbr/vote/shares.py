"""Bayesian inference of a value's *share*: the fraction of some cases whose ideal solution has it.

The prior of a share is logit-normal, with a given mean and a *spread*, which is the standard
deviation of its logit. A case's feedback has the likelihood `1 - share + ratio * share`, where the
ratio says how much likelier the feedback is with the value than without it. The posterior is
computed by quadrature on the fixed grid `SHARES`, for each value separately and for several spreads
at once.
"""

from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, logistic
from logicpref.cbr.vote.posteriors import normalised, probit_scale
from logicpref.model.domain.space import Space

_WIDEST_LOGIT = 9  # a share of about 1 in 8,000
_LOGITS = np.linspace(-_WIDEST_LOGIT, _WIDEST_LOGIT, 61)
SHARES = logistic(_LOGITS)
_CENTRING_STEPS = 3


def share_log_likelihoods(space: Space, prior: Floats, likelihoods: Floats) -> Floats:
    """Return the log-likelihood of each case's feedback at each share, up to a constant.

    `likelihoods` has shape (cases, values), and the result (cases, values, shares).
    """
    belief = np.clip(normalised(space, prior * likelihoods), 1e-12, 1 - 1e-12)
    ratio = belief / (1 - belief) * np.maximum(1 - prior, 1e-12) / prior
    shares = SHARES.astype(np.float32)
    return np.asarray(np.log(1 - shares + ratio.astype(np.float32)[..., np.newaxis] * shares))


def share_prior(expected: Floats, spreads: Floats) -> Floats:
    """Return the prior over the grid, in shape (values, spreads, shares).

    Its centre is adjusted in a few steps, so that the mean share is about `expected`.
    """
    wanted, spreads = logit_of(expected)[:, np.newaxis], spreads[:, np.newaxis]
    centres = wanted * probit_scale(spreads[:, 0] ** 2)
    for _ in range(_CENTRING_STEPS + 1):
        centres = np.clip(centres, -_WIDEST_LOGIT, _WIDEST_LOGIT)
        chances = np.exp(-(((_LOGITS - centres[..., np.newaxis]) / spreads) ** 2) / 2)
        chances /= chances.sum(axis=-1, keepdims=True)
        centres = centres + wanted - logit_of(chances @ SHARES)
    return np.asarray(chances)


class SharePosterior(NamedTuple):
    """For each value and spread: the posterior `mean` share, and the `log_evidence`."""

    mean: Floats
    log_evidence: Floats


def share_posterior(log_likelihoods: Floats, chances: Floats) -> SharePosterior:
    """Combine log-likelihoods of shape (..., values, shares) with the result of `share_prior`."""
    likelihood = np.exp(log_likelihoods - log_likelihoods.max(axis=-1, keepdims=True)).astype(float)
    by_value = likelihood.reshape(-1, *likelihood.shape[-2:]).swapaxes(0, 1)

    def integral(weights: Floats) -> Floats:
        integrals = (by_value @ weights.swapaxes(1, 2)).swapaxes(0, 1)
        return np.asarray(integrals.reshape(*likelihood.shape[:-1], -1))

    evidence, mean = integral(chances) + 1e-300, integral(chances * SHARES) + 1e-306
    return SharePosterior(mean / evidence, np.log(evidence))


def logit_of(share: Floats) -> Floats:
    """Return the log-odds of each share, kept finite at 0 and 1."""
    return np.asarray(np.log(np.maximum(share, 1e-12) / np.maximum(1 - share, 1e-12)))


def softmax(scores: Floats) -> Floats:
    """Return the posterior probabilities for these log-likelihoods, under a uniform prior."""
    likelihoods = np.exp(scores - scores.max())
    return np.asarray(likelihoods / likelihoods.sum())
