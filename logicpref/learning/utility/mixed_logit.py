"""One person's utility: the population's, plus a change to each worth, shrunk toward zero."""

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

_ROWS = 30_000  # of the sample of people from which the spreads are learned
_CELLS = 4_000_000  # of their Hessians together: 32 MB
_NEGLIGIBLE = 1e-3  # a variance on its way to 0 has passed this when the rounds end


def _as_each_answered(choices: Choices, people: Iterable[Ints]) -> Choices:
    """A person who stands for a thousand others has still answered just once."""
    weights = choices.weights.copy()
    for rows in people if (weights != 1).any() else ():
        weights[rows] /= np.sort(weights[rows])[len(rows) // 2]
    return replace(choices, weights=weights)


class Population:
    """How far people stray from the population is learned for each variable, from a sample of them.

    A person's curve is steeper or flatter than the population's, and has the same shape.
    """

    def __init__(self, logit: Logit, choices: Choices, deadline: Deadline) -> None:
        self.rows = rows_by_person(choices)
        self._logit, self._choices = logit, _as_each_answered(choices, self.rows.values())
        self._ways, owners = _ways_to_differ(logit)
        stride = 1 + max(len(self.rows) * len(owners) ** 2 // _CELLS, len(choices) // _ROWS)
        sample = list(self.rows.values())[::stride]
        structure = BlockVariances(owners)
        if sample:
            panel = Panel(*self._margins(np.concatenate(sample)), list(map(len, sample)))
            fit_population(panel, structure, deadline)
        self._variances = structure.variances

    @property
    def covariance(self) -> Floats:
        """Of people's coefficients around the population's."""
        variances = np.where(self._variances < _NEGLIGIBLE, 0, self._variances)
        return np.asarray(self._ways * variances @ self._ways.T)

    def _margins(self, rows: Ints) -> tuple[Choices, Floats, Floats]:
        own = self._choices[rows]
        matrix = self._logit.design.matrix(own)
        return own, matrix @ self._ways, matrix @ self._logit.coefficients

    def personal(self, case: int) -> tuple[Logit, Floats]:
        """A person's logit, and the covariance that it has beside the population's own."""
        if case not in self.rows:
            return self._logit, self.covariance
        margins = self._margins(self.rows[case])
        found = newton(lambda: [margins], 1 / self._variances, None, Deadline())
        coefficients = self._logit.coefficients + self._ways @ found.coefficients
        covariance = self._ways @ np.linalg.solve(found.precision, self._ways.T)
        return replace(self._logit, coefficients=coefficients), covariance


def _ways_to_differ(logit: Logit) -> tuple[Floats, Ints]:
    """A column for each, with what it adds to each coefficient; and the block of each."""
    design, everything = logit.design, np.eye(logit.design.width)
    ways = []
    for block, columns in design.columns.items():
        if isinstance(block, Curve):
            slopes, measure = logit.coefficients[columns], design.basis.measures[block.variable]
            size = (block.units(measure.sample) / measure.spreads(block) @ slopes).std()
            shape = slopes / size if size else np.ones(len(slopes))
            ways.append(everything[:, columns] @ shape[:, np.newaxis])
        elif len(block.variables) == 1:
            ways.append(everything[:, columns])
    if design.basis.has_none:
        ways.append(everything[:, -1:])
    return np.hstack(ways), np.repeat(np.arange(len(ways)), [way.shape[1] for way in ways])
