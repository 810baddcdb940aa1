"""Scores forecasts of the ideal solution by the predictive likelihood of some comparisons.

A forecast gives a probability for each value. Under a Hamming distance, a pair's margin is a sum
over many variables, so it is approximated by a normal distribution. The pair's probability is then
the logistic function averaged over that distribution.

Scoring each variable alone would count an unexpected comparison once for every variable that could
explain it. This score counts it once.
"""

from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, softplus
from logicpref.cbr.distances import Hamming
from logicpref.cbr.vote.posteriors import probit_scale
from logicpref.model.parts.feedback import Feedback


class Forecasts(NamedTuple):
    """The mean and variance of each pair's margin, in shape (pairs, forecasts), and its weight."""

    means: Floats
    variances: Floats
    weights: Floats

    @classmethod
    def of(cls, forecasts: Floats, feedback: Feedback, distance: Hamming) -> "Forecasts":
        """Return the margins' moments under forecasts of shape (forecasts, values).

        The variances are exact for variables with two values, and approximate for more.
        """
        gains = distance.gains(feedback) / distance.total
        chances = forecasts.astype(np.float32).T
        return cls(gains @ chances, gains**2 @ (2 * chances * (1 - chances)), feedback.weights)

    def log_likelihoods(self, beta: float | Floats) -> Floats:
        """Return the log-likelihood of the pairs under each forecast."""
        effective_beta = beta / probit_scale(beta**2 * self.variances)
        return np.asarray(-self.weights @ softplus(-effective_beta * self.means))


def peak_of(scores: Floats) -> Floats:
    """Return where the parabola through three scores at -1, 0 and 1 is highest in that span."""
    low, middle, high = scores
    curvature = np.maximum(2 * middle - low - high, 1e-9)
    return np.asarray(np.clip((high - low) / (2 * curvature), -1, 1))
