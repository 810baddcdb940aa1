"""Approximates the posterior over a person's utility, by expectation propagation (Minka, 2001).

The coefficients are `scale * (prior.mean + prior.factors @ z)`, where z is standard normal. An
answer with margin m has the likelihood logistic(m). The scale says how consistently the person
chooses. It is one of a few values, so the posterior is a mixture with one normal for each scale,
weighted by its evidence.

Laplace's method would centre each normal on the mode, which lies far too near zero when all answers
agree. Expectation propagation (EP) matches means and variances instead.
"""

from math import inf
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Floats, softplus
from logicpref.elicitation.prior import Prior

_SCALES = np.array([0.5, 1, 2, 4])
_SCALE_CHANCES = np.array([0.1, 0.4, 0.3, 0.2])  # one person chooses more firmly than a group
_ROUNDS = 30  # of EP, at most
_CONVERGED = 1e-2  # the change in every margin's mean, in standard deviations, that ends EP
_DAMPING = 0.7  # all answers are updated at once, and whole steps can oscillate
_NODES = np.linspace(-6, 6, 161)  # in standard deviations; a logistic step is narrow beside one
_LOG_NODE_WEIGHTS = -(_NODES**2) / 2 - np.logaddexp.reduce(-(_NODES**2) / 2)


class Answers(NamedTuple):
    """A row for each answer. `margins` has the winner's features less the loser's."""

    margins: Floats
    ties: Bools
    weights: Floats

    def joined(self, other: "Answers") -> "Answers":
        return Answers._make(map(np.concatenate, zip(self, other)))


class Posterior(NamedTuple):
    """The `mean` of the coefficients, and `draws` of them in shape (draws, features)."""

    mean: Floats
    draws: Floats


def posterior_of(prior: Prior, answers: Answers, draws: int, rng: np.random.Generator) -> Posterior:
    """Return the posterior's mean, and a number of draws from it.

    The answers span only a few directions of z, which a QR decomposition finds. EP runs in those,
    and in all others the prior holds.
    """
    loadings = answers.margins @ prior.factors
    rows = np.abs(loadings).max(axis=1, initial=0) > 1e-9
    directions, matrix = np.linalg.qr(loadings[rows].T)
    offsets = answers.margins[rows] @ prior.mean
    fits = [
        _expectation_propagation(
            scale * matrix.T, scale * offsets, answers.ties[rows], answers.weights[rows]
        )
        for scale in _SCALES
    ]
    evidence = np.array([fit.log_evidence for fit in fits])
    chances = _SCALE_CHANCES * np.exp(evidence - evidence.max())
    chances /= chances.sum()
    means = [prior.mean + prior.factors @ (directions @ fit.mean) for fit in fits]

    # The draws come in antithetic pairs, which halves the work and steadies the averages.
    scale_of = np.searchsorted(np.cumsum(chances), (np.arange(draws // 2) + 0.5) / (draws // 2))
    noise = rng.standard_normal((draws // 2, prior.factors.shape[1]))
    along = noise @ directions
    for at, fit in enumerate(fits):
        own = scale_of == at
        noise[own] += (along[own] @ fit.root.T - along[own]) @ directions.T
    centres, deviations = np.array(means)[scale_of], noise @ prior.factors.T
    both = np.vstack([centres + deviations, centres - deviations])
    both *= np.tile(_SCALES[scale_of], 2)[:, np.newaxis]
    return Posterior(chances * _SCALES @ means, both)


class _Fit(NamedTuple):
    """A normal posterior. `root` is the Cholesky factor of its covariance."""

    mean: Floats
    root: Floats
    log_evidence: float


def _expectation_propagation(matrix: Floats, offsets: Floats, ties: Bools, weights: Floats) -> _Fit:
    """Fit a normal to y, whose prior is standard normal, given the margins `offsets + matrix @ y`.

    Each answer is replaced by a site exp(shift * m - precision * m**2 / 2) of its margin m. All
    sites are updated in parallel, with damping.
    """
    precisions, shifts = np.zeros((2, len(offsets)))
    before = np.full(len(offsets), inf)
    for _ in range(_ROUNDS):
        covariance = np.linalg.inv(np.eye(matrix.shape[1]) + matrix.T * precisions @ matrix)
        shift = (shifts - precisions * offsets) @ matrix
        mean = covariance @ shift
        means, variances = offsets + matrix @ mean, ((matrix @ covariance) * matrix).sum(axis=1)
        # The cavity distribution is what the prior and the other answers say of each margin.
        cavity_variances = 1 / np.maximum(1 / variances - precisions, 1e-12)
        cavity_means = cavity_variances * (means / variances - shifts)
        log_chances, new_means, new_variances = _tilted_moments(
            cavity_means, cavity_variances, ties, weights
        )
        if (np.abs(means - before) <= _CONVERGED * np.sqrt(variances)).all():
            break
        before = means
        new_precisions = np.maximum(0, 1 / new_variances - 1 / cavity_variances)
        new_shifts = (
            new_means * (new_precisions + 1 / cavity_variances) - cavity_means / cavity_variances
        )
        precisions += _DAMPING * (new_precisions - precisions)
        shifts += _DAMPING * (new_shifts - shifts)
    of_all = shifts @ offsets - precisions @ offsets**2 / 2 + shift @ mean / 2
    of_all += np.linalg.slogdet(covariance)[1] / 2
    of_each = np.log(variances / cavity_variances) + means**2 / variances
    of_each -= cavity_means**2 / cavity_variances
    log_evidence = float(of_all + (log_chances - of_each / 2).sum())
    return _Fit(mean, np.linalg.cholesky(covariance), log_evidence)


def _tilted_moments(
    means: Floats, variances: Floats, ties: Bools, weights: Floats
) -> tuple[Floats, Floats, Floats]:
    """Return each answer's log-probability, and its margin's mean and variance given the answer.

    The margins are normal beforehand, and the integrals are by quadrature. A tie counts as a win
    and a loss together.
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
