"""Estimates what another block of coefficients would add to the held-out log-likelihood.

This is approximate cross-validation, which needs no refit. The log-likelihood is expanded to the
second order around the present fit. With gradient g[k] and Hessian H[k] of the new block on fold k,
the other folds give the Newton step s = (sum of their H + ridge)^-1 (sum of their g). That step
gains g[k] s - s H[k] s / 2 on fold k, and the gains of all folds are summed.
"""

import math

import numpy as np

from logicpref.learning.utility.design import Block, Design
from logicpref.learning.utility.logit import ROUNDING_RIDGE, Logit
from logicpref.learning.utility.tasks import Choices

FOLDS = 5  # the usual number, which trains on four fifths of the people

# A worthless candidate gains g in held-out log-likelihood with a chance of at most exp(-g). So the
# best of n gains this much more than log(n) about once in 30 times.
_BEYOND_LUCK = 3.5


def needed_gain(candidates: int) -> float:
    """Return the gain that the best of so many worthless candidates seldom reaches by luck."""
    return _BEYOND_LUCK + math.log(candidates)


class HeldOutTest:
    """Tests blocks as additions to one fitted logit. Each choice's `case` must hold its fold."""

    def __init__(self, logit: Logit, choices: Choices) -> None:
        self._logit, self._choices = logit, choices
        self._matrix = logit.design.matrix(choices)
        self.likelihood = choices.likelihood(self._matrix @ logit.coefficients)
        self._whitened = self.likelihood.whitened(self._matrix)

    def gain(self, block: Block) -> float:
        """Return the held-out log-likelihood that the block would add, summed over the folds."""
        design = Design(self._logit.design.basis, [block])
        extra = design.matrix(self._choices)[:, design.columns[block]]
        # Project out what the present coefficients can express already.
        overlap = self._whitened.T @ self.likelihood.whitened(extra)
        extra = extra - self._matrix @ np.linalg.solve(self._logit.precision, overlap)
        whitened, residuals = self.likelihood.whitened(extra), self.likelihood.residuals
        in_fold = [self._choices.case == number for number in range(FOLDS)]
        gradients = np.array([residuals[rows] @ extra[rows] for rows in in_fold])
        hessians = np.array([whitened[rows].T @ whitened[rows] for rows in in_fold])
        ridge = np.diag(design.ridge[design.columns[block]] + ROUNDING_RIDGE * hessians.max())
        gain = 0.0
        for gradient, hessian in zip(gradients, hessians):
            others = hessians.sum(axis=0) - hessian + ridge
            step = np.linalg.solve(others, gradients.sum(axis=0) - gradient)
            gain += float(gradient @ step - step @ hessian @ step / 2)
        return gain
