"""Decides whether the data supports a difference in utility, or only the penalty does.

The usual test is Wald's: a contrast must exceed 1.96 standard errors. That fails where the data is
separable, as when a single answer is all there is, or a value won every time. For small data of
that kind an implication test is used: the contrast must be a non-negative combination of the
observed margins, which non-negative least squares decides.
"""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from logicpref.base.arrays import Bools, Floats
from logicpref.learning.utility.logit import Z_95, Logit, Uncertainty, errors_of
from logicpref.learning.utility.tasks import Choices

_FEW_ROWS = 2_000  # different ones; each test of what they imply then takes a few milliseconds
_ROWS_LOOKED_AT = 20_000  # in larger data, the distinct rows are not even counted
_TOLERANCE = 1e-7  # above rounding error, and far below any real difference


class Significance:
    """A test of whether contrasts are significantly above zero. Call it on rows of contrasts.

    Without `margins`, it is the Wald test with the largest error that any of the `covariances`
    gives. With them, the answers must imply the contrast. If they imply its opposite too, it must
    also pass the Wald test.
    """

    def __init__(self, logit: Logit, covariances: Sequence[Floats], margins: Floats | None) -> None:
        self._coefficients = logit.coefficients
        self._covariances = covariances
        self._margins = margins

    @classmethod
    def of(cls, logit: Logit, choices: Choices, uncertainty: Uncertainty) -> "Significance":
        """Return the test for a fit. Its errors are unpenalised, so that only data counts."""
        information = logit.precision - np.diag(logit.ridge)
        jitter = _TOLERANCE * max(1, float(information.max(initial=0))) ** 0.5
        unpenalised = np.linalg.inv(information + jitter * np.eye(len(information)))
        return cls(logit, [unpenalised, uncertainty.reported], _few_margins(logit, choices))

    def __call__(self, contrasts: Floats) -> Bools:
        """Return for each contrast whether it is significantly above zero."""
        errors = np.max([errors_of(contrasts, each) for each in self._covariances], axis=0)
        amounts = contrasts @ self._coefficients
        significant = np.asarray(amounts > Z_95 * errors)
        if self._margins is not None:
            for at in np.flatnonzero(amounts > 0):
                is_implied = _is_in_cone(contrasts[at], self._margins)
                significant[at] = is_implied and (
                    significant[at] or not _is_in_cone(-contrasts[at], self._margins)
                )
        return significant


def _few_margins(logit: Logit, choices: Choices) -> Floats | None:
    """Return the distinct rows of the design matrix, if the implication test is of use.

    It is not if they are many, or if they imply each one's opposite, as noisy data does.
    """
    if len(choices) > _ROWS_LOOKED_AT:
        return None
    _, distinct = np.unique(np.hstack([choices.winners, choices.losers]), axis=0, return_index=True)
    if len(distinct) > _FEW_ROWS:
        return None
    margins = logit.design.matrix(choices[distinct])
    return None if _is_in_cone(-margins.sum(axis=0), margins) else margins


def _is_in_cone(contrast: Floats, margins: Floats) -> bool:
    """Return whether the contrast is a non-negative combination of the margins."""
    from scipy.optimize import nnls

    with suppress(RuntimeError):
        return bool(nnls(margins.T, contrast)[1] <= _TOLERANCE * max(1, np.abs(contrast).max()))
    return False
