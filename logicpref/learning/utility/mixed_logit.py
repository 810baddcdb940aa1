"""A mixed (hierarchical) logit: each person's coefficients deviate from the population's mean.

The deviations are independent and normal. `population_em` estimates their variances from a sample
of people. A person's own coefficients are then their posterior mode (empirical Bayes).

There are two scales. A pooled logit takes the differences between people for noise, so its
coefficients are *attenuated*: they are nearer to 0 than the mean of people's own. That is right for
predicting one choice of an unknown person. The `mean` and the `deviations` are not attenuated.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from logicpref.base.arrays import Floats, Ints
from logicpref.learning.utility.design import Curve
from logicpref.learning.utility.logit import Logit, newton
from logicpref.learning.utility.population_em import (
    Variances,
    fit_population,
    rows_by_person,
)
from logicpref.learning.utility.posteriors import Panel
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

    People's coefficients are `mean + deviations @ z`, where z is standard normal. A person's curve
    is steeper or flatter than the population's. If its segments are free, it may be tilted too.
    Interactions are the same for everyone.
    """

    def __init__(self, logit: Logit, choices: Choices, deadline: Deadline) -> None:
        self.rows = rows_by_person(choices)
        self._logit, self._choices = logit, _without_survey_weights(choices, self.rows.values())
        self._loadings, blocks = _random_effects(logit)
        stride = 1 + max(len(self.rows) * len(blocks) ** 2 // _CELLS, len(choices) // _ROWS)
        sample = list(self.rows.values())[::stride]
        structure = Variances(blocks)
        self._moments = np.zeros((len(blocks), len(blocks)))  # of the effects, in an average row
        if sample:
            own, matrix, margins = self._margins(np.concatenate(sample), logit.coefficients)
            panel = Panel(own, np.column_stack([matrix, margins]), margins, list(map(len, sample)))
            fit_population(panel, structure, deadline)
            self._moments = matrix.T @ matrix / len(matrix)
        self._variances = structure.variances
        varies = self._variances >= _NEGLIGIBLE
        self.deviations = self._loadings[:, varies] * np.sqrt(self._variances[varies])
        *shifts, growth = structure.mean
        self.mean = logit.coefficients * (1 + growth) + self._loadings @ shifts

    def _margins(self, rows: Ints, coefficients: Floats) -> tuple[Choices, Floats, Floats]:
        """Return these rows' choices, their matrix of random effects, and their margins."""
        own = self._choices[rows]
        matrix = self._logit.design.matrix(own)
        return own, matrix @ self._loadings, matrix @ coefficients

    def personal(self, case: int) -> tuple[Logit, Floats]:
        """Return a person's logit, and the posterior covariance of its coefficients.

        Like the pooled logit, it is attenuated by what is not known of the person, so that its
        chances are not too sure.
        """
        if case not in self.rows:
            return self._logit, self.deviations @ self.deviations.T
        margins = self._margins(self.rows[case], self.mean)
        found = newton(lambda: [margins], 1 / self._variances, None, Deadline())
        unknown = np.linalg.inv(found.precision)
        # This is the probit approximation to the logistic-normal integral (MacKay, 1992).
        scale = np.sqrt(1 + np.pi / 8 * (unknown * self._moments).sum())
        coefficients = (self.mean + self._loadings @ found.coefficients) / scale
        covariance = self._loadings @ unknown @ self._loadings.T / scale**2
        return replace(self._logit, coefficients=coefficients), covariance


def _random_effects(logit: Logit) -> tuple[Floats, Ints]:
    """Return the loadings of shape (coefficients, effects), and the block of each effect.

    There is an effect for each value of a listed variable, one for each curve, one for the tilt of
    a curve with free segments, and one for the no-choice alternative.
    """
    design, everything = logit.design, np.eye(logit.design.width)
    loadings = []
    for block, columns in design.columns.items():
        if isinstance(block, Curve):
            scale = design.basis.scales[block.variable]
            line = [scale.spreads(block)] if block.knots and not block.sharing else []
            for slopes in (*line, logit.coefficients[columns]):
                size = (block.units(scale.sample) / scale.spreads(block) @ slopes).std()
                shape = slopes / size if size else np.ones(len(slopes))
                shape *= np.copysign(1, shape.sum())  # a straight line's spread is written positive
                loadings.append(everything[:, columns] @ shape[:, np.newaxis])
        elif len(block.variables) == 1:
            loadings.append(everything[:, columns])
    if design.basis.has_none:
        loadings.append(everything[:, -1:])
    return np.hstack(loadings), np.repeat(
        np.arange(len(loadings)), [each.shape[1] for each in loadings]
    )
