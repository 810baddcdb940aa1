"""One person's utility: the population's, plus a change to each worth, shrunk toward zero."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from logicpref.base.arrays import Floats, Ints
from logicpref.learning.utility.design import Curve
from logicpref.learning.utility.logit import Logit, newton
from logicpref.learning.utility.tasks import Choices
from logicpref.model.parts.comparisons import NO_CASE
from logicpref.solvers.deadline import Deadline

_ROWS = 30_000  # of the sample of people from which the spreads are learned
_CELLS = 4_000_000  # of their Hessians together: 32 MB
_ROUNDS = 20  # six to ten are usual
_FASTEST_CHANGE = 3  # of a variance in one round, so that people's own worths can keep up
_SETTLED = 0.003  # the change in a spread that ends the rounds
_LONGEST_STEP = 2.0  # in any margin of a person; whole Newton steps can diverge
_VARIANCES = (1e-6, 25.0)  # from tastes that do not differ, to choices that are all but certain
_NEGLIGIBLE = 1e-3  # a variance on its way to 0 has passed this when the rounds end
# With a handful of people, a variance leans on a prior of 1, with this standard deviation.
_DOUBT_ABOUT_A_VARIANCE = 1.0


def people_in(choices: Choices) -> dict[int, Ints]:
    """The rows of each case."""
    order = np.argsort(choices.case, kind="stable")
    cases, starts = np.unique(choices.case[order], return_index=True)
    rows = zip(cases.tolist(), np.split(order, starts[1:]))
    return {case: own for case, own in rows if case != NO_CASE}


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
        self.rows = people_in(choices)
        self._logit, self._choices = logit, _as_each_answered(choices, self.rows.values())
        self._ways, owners = _ways_to_differ(logit)
        stride = 1 + max(len(self.rows) * len(owners) ** 2 // _CELLS, len(choices) // _ROWS)
        sample = list(self.rows.values())[::stride]
        self._variances: Floats = np.ones(len(owners))
        if sample:
            crowd = Crowd(*self._margins(np.concatenate(sample)), list(map(len, sample)))
            self._variances = _variances_of(crowd, owners, deadline)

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


class Crowd:
    """Many people's changes to some shared margins, which `matrix` turns into changes of those.

    The people's rows follow each other, and `sizes` has the number of each one's.
    """

    def __init__(self, choices: Choices, matrix: Floats, margins: Floats, sizes: list[int]) -> None:
        self._choices, self._matrix, self._margins = choices, matrix, margins
        self._starts = np.cumsum([0, *sizes[:-1]])
        self._person = np.repeat(np.arange(len(sizes)), sizes)
        self.changes = np.zeros((len(sizes), matrix.shape[1]))

    def step(self, mean: Floats, precision: Floats) -> Floats:
        """One Newton step for everyone under a normal prior. Returns each one's covariance."""
        odds = self._choices.odds(self._margins + self._moved_by(self.changes))
        gradients = np.add.reduceat(self._matrix * odds.slopes[:, np.newaxis], self._starts)
        whitened = np.split(odds.whitened(self._matrix), self._starts[1:])
        covariances = np.linalg.inv(np.array([own.T @ own for own in whitened]) + precision)
        steps = np.einsum("pij,pj->pi", covariances, gradients - (self.changes - mean) @ precision)
        longest = np.maximum.reduceat(np.abs(self._moved_by(steps)), self._starts)
        self.changes += steps / np.maximum(1, longest / _LONGEST_STEP)[:, np.newaxis]
        return np.asarray(covariances)

    def _moved_by(self, changes: Floats) -> Floats:
        return np.asarray(np.einsum("ri,ri->r", self._matrix, changes[self._person]))


def _variances_of(crowd: Crowd, owners: Ints, deadline: Deadline) -> Floats:
    """Fisher scoring on Laplace's approximation. Unlike EM, it reaches 0 where nobody differs."""
    members = np.eye(owners.max() + 1)[owners]
    variances = np.ones(members.shape[1])
    for _ in range(_ROUNDS):
        ridge = 1 / variances[owners]
        covariances = crowd.step(np.zeros(len(ridge)), np.diag(ridge))
        told = np.diag(ridge) - covariances * np.outer(ridge, ridge)
        surprise = (crowd.changes * ridge) ** 2 - np.einsum("pii->pi", told)
        doubt = _DOUBT_ABOUT_A_VARIANCE**-2
        gradient = surprise.sum(axis=0) @ members / 2 + doubt * (1 - variances)
        information = members.T @ (told**2).sum(axis=0) @ members / 2 + doubt * np.eye(
            len(gradient)
        )
        before = variances
        variances = variances + np.linalg.solve(information, gradient)
        variances = np.clip(variances, before / _FASTEST_CHANGE, before * _FASTEST_CHANGE)
        variances = np.clip(variances, *_VARIANCES)
        if np.abs(np.sqrt(variances) - np.sqrt(before)).max() < _SETTLED or deadline.passed:
            break
    return np.asarray(variances[owners])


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
