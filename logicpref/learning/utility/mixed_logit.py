"""A mixed (hierarchical) logit: each person's coefficients deviate from the population's.

The deviations are independent and normal with mean zero, and have one variance for each variable.
The population's coefficients stay as the pooled logit fitted them. `population_em` estimates the
variances from a sample of people. A person's own coefficients are then their posterior mode
(empirical Bayes), so they are shrunk toward the population's.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from logicpref.base.arrays import Floats, Ints
from logicpref.learning.utility.design import Curve
from logicpref.learning.utility.logit import Logit, newton
from logicpref.learning.utility.population_em import (
    BlockVariances,
    Panel,
    fit_population,
    rows_by_person,
)
from logicpref.learning.utility.tasks import Choices
from logicpref.solvers.deadline import Deadline

_ROWS = 30_000  # of the sample of people from which the variances are estimated
_CELLS = 4_000_000  # of their Hessians together: 32 MB
_NEGLIGIBLE = 1e-3  # a variance on its way to 0 has passed this when the rounds end


def _without_survey_weights(choices: Choices, people: Iterable[Ints]) -> Choices:
    """Divide each person's weights by their median.

    A person who stands for a thousand others has still answered just once.
    """
    weights = choices.weights.copy()
    for rows in people if (weights != 1).any() else ():
        weights[rows] /= np.sort(weights[rows])[len(rows) // 2]
    return replace(choices, weights=weights)


class MixedLogit:
    """The preference heterogeneity around a fitted logit. `rows` has the rows of each case.

    A person's curve is steeper or flatter than the population's, but has the same shape.
    Interactions are the same for everyone.
    """

    def __init__(self, logit: Logit, choices: Choices, deadline: Deadline) -> None:
        self.rows = rows_by_person(choices)
        self._logit, self._choices = logit, _without_survey_weights(choices, self.rows.values())
        self._loadings, blocks = _random_effects(logit)
        stride = 1 + max(len(self.rows) * len(blocks) ** 2 // _CELLS, len(choices) // _ROWS)
        sample = list(self.rows.values())[::stride]
        structure = BlockVariances(blocks)
        if sample:
            panel = Panel(*self._margins(np.concatenate(sample)), list(map(len, sample)))
            fit_population(panel, structure, deadline)
        self._variances = structure.variances

    @property
    def covariance(self) -> Floats:
        """The covariance of people's coefficients around the population's."""
        variances = np.where(self._variances < _NEGLIGIBLE, 0, self._variances)
        return np.asarray(self._loadings * variances @ self._loadings.T)

    def _margins(self, rows: Ints) -> tuple[Choices, Floats, Floats]:
        """Return these rows' choices, their matrix of random effects, and their pooled margins."""
        own = self._choices[rows]
        matrix = self._logit.design.matrix(own)
        return own, matrix @ self._loadings, matrix @ self._logit.coefficients

    def personal(self, case: int) -> tuple[Logit, Floats]:
        """Return a person's logit, and the posterior covariance of their deviation."""
        if case not in self.rows:
            return self._logit, self.covariance
        margins = self._margins(self.rows[case])
        found = newton(lambda: [margins], 1 / self._variances, None, Deadline())
        coefficients = self._logit.coefficients + self._loadings @ found.coefficients
        covariance = self._loadings @ np.linalg.solve(found.precision, self._loadings.T)
        return replace(self._logit, coefficients=coefficients), covariance


def _random_effects(logit: Logit) -> tuple[Floats, Ints]:
    """Return the loadings of shape (coefficients, effects), and the block of each effect.

    There is an effect for each value of a listed variable, one for each curve, and one for the
    no-choice alternative.
    """
    design, everything = logit.design, np.eye(logit.design.width)
    loadings = []
    for block, columns in design.columns.items():
        if isinstance(block, Curve):
            slopes, scale = logit.coefficients[columns], design.basis.scales[block.variable]
            size = (block.units(scale.sample) / scale.spreads(block) @ slopes).std()
            shape = slopes / size if size else np.ones(len(slopes))
            loadings.append(everything[:, columns] @ shape[:, np.newaxis])
        elif len(block.variables) == 1:
            loadings.append(everything[:, columns])
    if design.basis.has_none:
        loadings.append(everything[:, -1:])
    return np.hstack(loadings), np.repeat(
        np.arange(len(loadings)), [each.shape[1] for each in loadings]
    )
