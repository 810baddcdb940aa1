"""Tells what the data says of two values from what only the penalty makes of them."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from logicpref.base.arrays import Bools, Floats
from logicpref.learning.utility.logit import SURE, Logit, Uncertainty, errors_of
from logicpref.learning.utility.tasks import Choices

_FEW_ROWS = 2_000  # different ones; each test of what they imply then takes a few milliseconds
_ROWS_LOOKED_AT = 20_000
_TOLERANCE = 1e-7


class Significance:
    """A difference in worth is *sure* if it is well beyond its error, or if the answers imply it.

    They imply it if it is a sum of their margins, and its opposite is not. That covers small data,
    in which a single answer is all there is, and a value that won every time.
    """

    def __init__(self, logit: Logit, covariances: Sequence[Floats], margins: Floats | None) -> None:
        self._coefficients = logit.coefficients
        self._covariances = covariances
        self._margins = margins

    @classmethod
    def of(cls, logit: Logit, choices: Choices, uncertainty: Uncertainty) -> "Significance":
        """The penalty is taken out of the errors, so that what the data leaves open is not sure."""
        information = logit.precision - np.diag(logit.ridge)
        floor = _TOLERANCE * max(1, float(information.max(initial=0))) ** 0.5
        unpenalised = np.linalg.inv(information + floor * np.eye(len(information)))
        return cls(logit, [unpenalised, uncertainty.reported], _few_margins(logit, choices))

    def __call__(self, contrasts: Floats) -> Bools:
        """For each contrast, whether it is surely above zero."""
        errors = np.max([errors_of(contrasts, each) for each in self._covariances], axis=0)
        amounts = contrasts @ self._coefficients
        sure = np.asarray(amounts > SURE * errors)
        if self._margins is not None:
            for at in np.flatnonzero(amounts > 0):
                is_implied = _is_a_sum(contrasts[at], self._margins)
                sure[at] = is_implied and (sure[at] or not _is_a_sum(-contrasts[at], self._margins))
        return sure


def _few_margins(logit: Logit, choices: Choices) -> Floats | None:
    """None if they are many, or if each has its opposite among their sums, as in noisy data."""
    if len(choices) > _ROWS_LOOKED_AT:
        return None
    _, distinct = np.unique(np.hstack([choices.winners, choices.losers]), axis=0, return_index=True)
    if len(distinct) > _FEW_ROWS:
        return None
    margins = logit.design.matrix(choices[distinct])
    return None if _is_a_sum(-margins.sum(axis=0), margins) else margins


def _is_a_sum(contrast: Floats, margins: Floats) -> bool:
    """With factors that are not negative."""
    from scipy.optimize import nnls

    with suppress(RuntimeError):
        return bool(nnls(margins.T, contrast)[1] <= _TOLERANCE * max(1, np.abs(contrast).max()))
    return False
