"""How well some chances of each value foretell feedback, under a Hamming distance.

A pair's margin is a sum over many variables, and is taken to be normal. Unlike a score for each
variable alone, this one sees that a surprise is explained once, and not once by each of them.
"""

from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, softplus
from logicpref.cbr.distances import Hamming
from logicpref.cbr.vote.posteriors import flattening
from logicpref.model.parts.feedback import Feedback


class Forecasts(NamedTuple):
    """For each pair and each forecast, before they are multiplied by beta."""

    means: Floats
    variances: Floats
    weights: Floats

    @classmethod
    def of(cls, forecasts: Floats, feedback: Feedback, distance: Hamming) -> "Forecasts":
        """The variances are exact for two values, and near enough for more."""
        gains = (
            distance.gains(feedback.winners, feedback.losers).astype(np.float32) / distance.total
        )
        chances = forecasts.astype(np.float32).T
        return cls(gains @ chances, gains**2 @ (2 * chances * (1 - chances)), feedback.weights)

    def log_likelihoods(self, beta: float | Floats) -> Floats:
        sharpness = beta / flattening(beta**2 * self.variances)
        return np.asarray(-self.weights @ softplus(-sharpness * self.means))


def peak_of(scores: Floats) -> Floats:
    """Where a parabola through three scores at -1, 0 and 1 is highest, within that span."""
    low, middle, high = scores
    bend = np.maximum(2 * middle - low - high, 1e-9)
    return np.asarray(np.clip((high - low) / (2 * bend), -1, 1))
