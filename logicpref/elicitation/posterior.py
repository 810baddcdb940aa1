"""What answers say of a utility: a normal posterior, by expectation propagation.

Laplace's method would centre it on the mode, which lies far too near zero when all answers agree.
How firm a person's tastes are against their noise is learned too, among a few scales.
"""

from math import inf
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Floats, softplus
from logicpref.elicitation.prior import Prior

_SCALES = np.array([0.5, 1, 2, 4])
_SCALE_CHANCES = np.array([0.1, 0.4, 0.3, 0.2])  # one person chooses more firmly than a crowd
_ROUNDS = 30
_SETTLED = 1e-2  # the change in every margin's mean, in its standard deviations, that ends them
_DAMPING = 0.7  # all answers are updated at once, and whole steps can oscillate
_NODES = np.linspace(-6, 6, 161)  # in standard deviations; a logistic step is narrow beside one
_LOG_NODE_WEIGHTS = -(_NODES**2) / 2 - np.logaddexp.reduce(-(_NODES**2) / 2)


class Answers(NamedTuple):
    """For each answer, the traits of the winner less those of the loser."""

    margins: Floats
    ties: Bools
    weights: Floats

    def joined(self, other: "Answers") -> "Answers":
        return Answers._make(map(np.concatenate, zip(self, other)))


class Posterior(NamedTuple):
    """The `mean` amounts of the traits, and a row of amounts for each of some `draws`."""

    mean: Floats
    draws: Floats


def posterior_of(prior: Prior, answers: Answers, draws: int, rng: np.random.Generator) -> Posterior:
    """Answers tell of only a few directions among the leanings. In all others, the prior holds."""
    told = answers.margins @ prior.factors
    rows = np.abs(told).max(axis=1, initial=0) > 1e-9
    directions, matrix = np.linalg.qr(told[rows].T)
    offsets = answers.margins[rows] @ prior.mean
    fits = [
        _fit(scale * matrix.T, scale * offsets, answers.ties[rows], answers.weights[rows])
        for scale in _SCALES
    ]
    evidence = np.array([fit.log_evidence for fit in fits])
    chances = _SCALE_CHANCES * np.exp(evidence - evidence.max())
    chances /= chances.sum()
    means = [prior.mean + prior.factors @ (directions @ fit.mean) for fit in fits]

    # Each draw comes with its mirror image, which halves the work and steadies the averages.
    scale_of = np.searchsorted(np.cumsum(chances), (np.arange(draws // 2) + 0.5) / (draws // 2))
    noise = rng.standard_normal((draws // 2, prior.factors.shape[1]))
    along = noise @ directions
    for at, fit in enumerate(fits):
        own = scale_of == at
        noise[own] += (along[own] @ fit.root.T - along[own]) @ directions.T
    centres, strays = np.array(means)[scale_of], noise @ prior.factors.T
    both = np.vstack([centres + strays, centres - strays])
    both *= np.tile(_SCALES[scale_of], 2)[:, np.newaxis]
    return Posterior(chances * _SCALES @ means, both)


class _Fit(NamedTuple):
    """`root` is a square root of the covariance."""

    mean: Floats
    root: Floats
    log_evidence: float


def _fit(matrix: Floats, offsets: Floats, ties: Bools, weights: Floats) -> _Fit:
    """For margins `offsets + matrix @ y`, with y standard normal.

    Each answer stands in as a normal factor exp(pull * m - precision * m**2 / 2) of its margin m.
    """
    precisions, pulls = np.zeros((2, len(offsets)))
    before = np.full(len(offsets), inf)
    for _ in range(_ROUNDS):
        covariance = np.linalg.inv(np.eye(matrix.shape[1]) + matrix.T * precisions @ matrix)
        pull = (pulls - precisions * offsets) @ matrix
        mean = covariance @ pull
        means, variances = offsets + matrix @ mean, ((matrix @ covariance) * matrix).sum(axis=1)
        # What the other answers say of each margin, and what this one then makes of it.
        other_variances = 1 / np.maximum(1 / variances - precisions, 1e-12)
        other_means = other_variances * (means / variances - pulls)
        log_chances, new_means, new_variances = _moments(
            other_means, other_variances, ties, weights
        )
        if (np.abs(means - before) <= _SETTLED * np.sqrt(variances)).all():
            break
        before = means
        new_precisions = np.maximum(0, 1 / new_variances - 1 / other_variances)
        new_pulls = (
            new_means * (new_precisions + 1 / other_variances) - other_means / other_variances
        )
        precisions += _DAMPING * (new_precisions - precisions)
        pulls += _DAMPING * (new_pulls - pulls)
    of_all = pulls @ offsets - precisions @ offsets**2 / 2 + pull @ mean / 2
    of_all += np.linalg.slogdet(covariance)[1] / 2
    of_each = np.log(variances / other_variances) + means**2 / variances
    of_each -= other_means**2 / other_variances
    log_evidence = float(of_all + (log_chances - of_each / 2).sum())
    return _Fit(mean, np.linalg.cholesky(covariance), log_evidence)


def _moments(
    means: Floats, variances: Floats, ties: Bools, weights: Floats
) -> tuple[Floats, Floats, Floats]:
    """For normal margins: each answer's log-chance, and its margin's mean and variance given it.

    A tie is as likely as a win and a loss together.
    """
    spreads = np.sqrt(variances)
    margins = means[:, np.newaxis] + spreads[:, np.newaxis] * _NODES
    losses = softplus(-margins)
    losses += ties[:, np.newaxis] * (losses + margins)
    logs = _LOG_NODE_WEIGHTS - weights[:, np.newaxis] * losses
    top = logs.max(axis=1)
    masses = np.exp(logs - top[:, np.newaxis])
    total = masses.sum(axis=1)
    first, second = masses @ _NODES / total, masses @ _NODES**2 / total
    least = (_NODES[1] - _NODES[0]) ** 2 / 4  # what the nodes can resolve
    narrowing = np.maximum(second - first**2, least)
    return top + np.log(total), means + spreads * first, variances * narrowing
