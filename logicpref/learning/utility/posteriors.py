"""Estimates the mean and the covariance of each person's coefficients, given their choices.

This is the E-step of `population_em`. With few answers a posterior is skewed, and its mode is much
nearer to the population's mean than its own mean is. Laplace's approximation therefore makes people
look alike. Here it serves only as the proposal for importance sampling.

1. A person's n rows say nothing about more than n directions of the prior. The work is done in
   those, in coordinates z in which the prior is standard normal.
2. One Newton step moves the mode of the last round. C is the inverse Hessian there.
3. Draws around it are weighted by the posterior over the proposal.
4. The moments are taken of u = z + C g, where g is the gradient of the log posterior at a draw. By
   Stein's identity, the mean of u is that of z, and the covariance of z is C + cov(u, z). If the
   posterior is normal, u is constant, so few draws are needed (a control variate).

The draws are the same in every round and run, so the fit converges and is repeatable.
"""

from dataclasses import dataclass

import numpy as np

from logicpref.base.arrays import Floats, Ints
from logicpref.learning.utility.tasks import Choices

_DRAWS = 64  # for each person; four times as many change a spread by a few percent
_BATCH_CELLS = 100_000  # so that the draws of one batch of people stay in the processor's cache
_LONGEST_STEP = 2.0  # in any margin of a person; whole Newton steps can diverge
# A posterior's tails are heavier than the normal's at its mode. The proposal is widened by this
# over the root of the dimension, which costs the same share of the draws in any dimension.
_WIDENING = 0.7
_LARGEST_EXPONENT = 300  # a draw that is so unlikely has no weight, and must not overflow


@dataclass(frozen=True, eq=False)
class Panel:
    """The repeated choices of some people, with each person's rows next to each other.

    Attributes:
        choices: The choices.
        matrix: The effect of each deviation on each row's margin, of shape (rows, width).
        margins: Each row's margin when all deviations are zero.
        sizes: The number of rows of each person.
    """

    choices: Choices
    matrix: Floats
    margins: Floats
    sizes: list[int]


class Posteriors:
    """The posteriors of all the people of a panel, in no particular order."""

    def __init__(self, panel: Panel) -> None:
        sizes, rng = np.array(panel.sizes), np.random.default_rng(0)
        starts = np.cumsum(sizes) - sizes
        self._batches = []
        for size in np.unique(sizes):
            rows = starts[sizes == size, np.newaxis] + np.arange(size)
            step = 1 + _BATCH_CELLS // (_DRAWS * size)
            for at in range(0, len(rows), step):
                self._batches.append(_Batch(panel, rows[at : at + step], rng))

    def under(self, mean: Floats, covariance: Floats) -> tuple[Floats, Floats]:
        """Return the means (people, width) and covariances (people, width, width) for a prior."""
        root = np.linalg.cholesky(covariance)
        means, covariances = zip(*(batch.under(mean, root) for batch in self._batches))
        return np.concatenate(means), np.concatenate(covariances)


def _transposed(matrices: Floats) -> Floats:
    return matrices.swapaxes(1, 2)


class _Batch:
    """People with equally many `rows`. Arrays have people on axis 0, and vectors are columns."""

    def __init__(self, panel: Panel, rows: Ints, rng: np.random.Generator) -> None:
        from scipy.sparse import csr_array

        self._choices = choices = panel.choices[rows.ravel()]
        self._matrix, self._margins = panel.matrix[rows], panel.margins[rows][..., np.newaxis]
        people, size, width = self._matrix.shape
        self._modes: Floats = np.zeros((people, width, 1))
        half = rng.standard_normal((people, min(size, width), _DRAWS // 2))
        self._draws = np.concatenate([half, -half], axis=2)
        self._skew: Floats = np.zeros((people, min(size, width), 1))  # the mean less the mode
        starts = choices.starts
        self._by_choice = csr_array((np.ones(rows.size), (choices.choice, np.arange(rows.size))))
        self._by_person = csr_array(
            (choices.weights[starts], (starts // size, np.arange(len(starts))))
        )

    def under(self, mean: Floats, root: Floats) -> tuple[Floats, Floats]:
        """Return the posterior moments for the prior with the covariance `root @ root.T`."""
        centre = mean[:, np.newaxis]
        directions, triangle = np.linalg.qr(_transposed(self._matrix @ root))
        matrix, margins = _transposed(triangle), self._margins + self._matrix @ centre
        modes = _transposed(directions) @ (np.linalg.inv(root) @ (self._modes - centre))
        modes, factor = self._newton_step(matrix, margins, modes)
        means, covariances = self._moments(matrix, margins, modes, factor)
        loadings = root @ directions
        self._modes = centre + loadings @ modes
        # The likelihood is log-concave, so only the noise of the draws could exceed the prior.
        variances, axes = np.linalg.eigh(covariances)
        learned = loadings @ (axes * np.sqrt(1 - variances.clip(0, 1))[:, np.newaxis])
        return (centre + loadings @ means)[..., 0], root @ root.T - learned @ _transposed(learned)

    def _newton_step(self, matrix: Floats, margins: Floats, modes: Floats) -> tuple[Floats, Floats]:
        """Return better modes, and F such that F @ F.T is the inverse Hessian."""
        likelihood = self._choices.likelihood((margins + matrix @ modes).ravel())
        whitened = likelihood.whitened(matrix.reshape(margins.size, -1)).reshape(matrix.shape)
        hessians = _transposed(whitened) @ whitened + np.eye(modes.shape[1])
        factor = _transposed(np.linalg.inv(np.linalg.cholesky(hessians)))
        gradients = _transposed(matrix) @ likelihood.residuals.reshape(margins.shape) - modes
        steps = factor @ (_transposed(factor) @ gradients)
        longest = np.abs(matrix @ steps).max(axis=1, keepdims=True)
        return modes + steps / np.maximum(1, longest / _LONGEST_STEP), factor

    def _moments(
        self, matrix: Floats, margins: Floats, modes: Floats, factor: Floats
    ) -> tuple[Floats, Floats]:
        """Return the means and the covariances of z, by importance sampling."""
        z = modes + self._skew + (1 + _WIDENING / np.sqrt(modes.shape[1])) * factor @ self._draws
        log_likelihoods, residuals = self._likelihoods(margins + matrix @ z)
        log_weights = log_likelihoods + (self._draws**2 - z**2).sum(axis=1, keepdims=True) / 2
        weights = np.exp(log_weights - log_weights.max(axis=2, keepdims=True))
        weights /= weights.sum(axis=2, keepdims=True)
        laplace = factor @ _transposed(factor)
        u = z + laplace @ (_transposed(matrix) @ residuals - z)
        means = u @ _transposed(weights)
        excess = ((u - means) * weights) @ _transposed(z - means)
        self._skew = (self._skew + means - modes) / 2  # halfway, since the means are noisy
        return means, laplace + (excess + _transposed(excess)) / 2

    def _likelihoods(self, margins: Floats) -> tuple[Floats, Floats]:
        """Return each person's log-likelihood and each row's score residual, at every draw."""
        choices = self._choices
        losers = np.exp(np.minimum(-margins, _LARGEST_EXPONENT)).reshape(len(choices), -1)
        everyone = 1 + choices.twins[choices.starts, np.newaxis] + self._by_choice @ losers
        residuals = choices.weights[:, np.newaxis] * losers / everyone[choices.choice]
        log_likelihoods = -(self._by_person @ np.log(everyone))
        return log_likelihoods[:, np.newaxis], residuals.reshape(margins.shape)
