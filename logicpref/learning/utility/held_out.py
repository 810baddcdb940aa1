"""What more coefficients would add to the likelihood of people who were held out.

That is judged with one Newton step for each fold, and not with a refit.
"""

import math

import numpy as np

from logicpref.learning.utility.design import Block, Design
from logicpref.learning.utility.logit import ROUNDING_RIDGE, Logit
from logicpref.learning.utility.tasks import Choices

FOLDS = 5

# A worthless candidate gains g in held-out log-likelihood with a chance of at most exp(-g). So the
# best of n gains this much more than log(n) about once in 30 times.
_BEYOND_LUCK = 3.5


def needed_gain(candidates: int) -> float:
    return _BEYOND_LUCK + math.log(candidates)


class Trial:
    """A fitted logit, to which blocks are added on trial. Each choice's `case` is its fold."""

    def __init__(self, logit: Logit, choices: Choices) -> None:
        self._logit, self._choices = logit, choices
        self._matrix = logit.design.matrix(choices)
        self.odds = choices.odds(self._matrix @ logit.coefficients)
        self._whitened = self.odds.whitened(self._matrix)

    def gain(self, block: Block) -> float:
        """For each fold, take a step on the others, and see what it gains on this one."""
        design = Design(self._logit.design.basis, [block])
        extra = design.matrix(self._choices)[:, design.columns[block]]
        # Only what the present coefficients cannot mimic is new.
        overlap = self._whitened.T @ self.odds.whitened(extra)
        extra = extra - self._matrix @ np.linalg.solve(self._logit.precision, overlap)
        whitened, slopes = self.odds.whitened(extra), self.odds.slopes
        in_fold = [self._choices.case == number for number in range(FOLDS)]
        gradients = np.array([slopes[rows] @ extra[rows] for rows in in_fold])
        hessians = np.array([whitened[rows].T @ whitened[rows] for rows in in_fold])
        ridge = np.diag(design.ridge[design.columns[block]] + ROUNDING_RIDGE * hessians.max())
        gain = 0.0
        for gradient, hessian in zip(gradients, hessians):
            others = hessians.sum(axis=0) - hessian + ridge
            step = np.linalg.solve(others, gradients.sum(axis=0) - gradient)
            gain += float(gradient @ step - step @ hessian @ step / 2)
        return gain
