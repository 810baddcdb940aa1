"""Fits the distribution of people's coefficients in a mixed logit, by approximate EM.

In the model, person p has a vector b[p] of `width` deviations, drawn from a normal distribution
N(mean, covariance). The margins of that person's choices are `margins + matrix @ b[p]`. The b[p]
are not observed, so `fit_population` alternates two steps:

E-step. The posterior of each b[p] is approximated by a normal distribution at its mode (Laplace's
    approximation). The mode is not found afresh: each round takes one more Newton step toward it,
    for all people at once. That gives `modes` of shape (people, width) and `covariances` of shape
    (people, width, width).
M-step. The caller's `CovarianceStructure` updates the mean and the covariance from those.

There are two structures. `BlockVariances` is for `learn`, and `FullCovariance` for the prior of an
interview. Laplace's approximation underestimates the variances when people give few answers each.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from logicpref.base.arrays import Floats, Ints
from logicpref.learning.utility.tasks import Choices
from logicpref.model.parts.comparisons import NO_CASE
from logicpref.solvers.deadline import Deadline

_LONGEST_STEP = 2.0  # in any margin of a person; whole Newton steps can diverge


def rows_by_person(choices: Choices) -> dict[int, Ints]:
    """Return the rows of each case. Rows that belong to no case are left out."""
    order = np.argsort(choices.case, kind="stable")
    cases, starts = np.unique(choices.case[order], return_index=True)
    rows = zip(cases.tolist(), np.split(order, starts[1:]))
    return {case: own for case, own in rows if case != NO_CASE}


@dataclass(frozen=True, eq=False)
class Panel:
    """The repeated choices of some people, with each person's rows next to each other.

    Attributes:
        choices: The choices.
        matrix: The effect of each deviation on each row's margin, of shape (rows, width).
        margins: Each row's margin when all deviations are zero.
        sizes: The number of rows of each person.
    """

    choices: Choices
    matrix: Floats
    margins: Floats
    sizes: list[int]


class CovarianceStructure(Protocol):
    """A family of normal distributions, with its current estimate and its M-step."""

    rounds: int
    """The most rounds of EM that this structure needs."""
    mean: Floats

    def precision(self) -> Floats:
        """Return the inverse of the current covariance."""

    def update(self, modes: Floats, covariances: Floats) -> bool:
        """Take one M-step from people's posteriors, and return whether the fit has converged."""


def fit_population(panel: Panel, structure: CovarianceStructure, deadline: Deadline) -> None:
    """Run EM, and leave the estimate in `structure`. It stops after the round that is overdue."""
    matrix, starts = panel.matrix, np.cumsum([0, *panel.sizes[:-1]])
    person = np.repeat(np.arange(len(panel.sizes)), panel.sizes)
    modes = np.zeros((len(panel.sizes), matrix.shape[1]))

    def change_in_margins(deviations: Floats) -> Floats:
        return np.asarray(np.einsum("ri,ri->r", matrix, deviations[person]))

    for _ in range(structure.rounds):
        precision = structure.precision()
        likelihood = panel.choices.likelihood(panel.margins + change_in_margins(modes))
        gradients = np.add.reduceat(matrix * likelihood.residuals[:, np.newaxis], starts)
        gradients -= (modes - structure.mean) @ precision
        whitened = np.split(likelihood.whitened(matrix), starts[1:])
        covariances = np.linalg.inv(np.array([rows.T @ rows for rows in whitened]) + precision)
        steps = np.einsum("pij,pj->pi", covariances, gradients)
        longest = np.maximum.reduceat(np.abs(change_in_margins(steps)), starts)
        modes += steps / np.maximum(1, longest / _LONGEST_STEP)[:, np.newaxis]
        if structure.update(modes, covariances) or deadline.passed:
            break


class BlockVariances:
    """A mean of zero and a diagonal covariance, in which the columns of a block share a variance.

    Its M-step is one step of Fisher scoring on the approximate marginal likelihood. The closed-form
    M-step would only creep toward 0 where people do not differ, whereas this one gets there.
    `blocks` has the number of each column's block.
    """

    rounds = 20  # six to ten are usual

    _FASTEST_CHANGE = 3  # of a variance in one round, so that people's modes can keep up
    _CONVERGED = 0.003  # the largest change in a standard deviation that ends the rounds
    _LIMITS = (1e-6, 25.0)  # from people who do not differ, to choices that are all but certain
    _PRIOR_PRECISION = 1.0  # of a normal prior around 1, which steadies a fit to very few people

    def __init__(self, blocks: Ints) -> None:
        self.mean: Floats = np.zeros(len(blocks))
        self._blocks = blocks
        self._membership = np.eye(blocks.max() + 1)[blocks]
        self._of_block: Floats = np.ones(self._membership.shape[1])

    @property
    def variances(self) -> Floats:
        """The variance of each column."""
        return np.asarray(self._of_block[self._blocks])

    def precision(self) -> Floats:
        return np.diag(1 / self.variances)

    def update(self, modes: Floats, covariances: Floats) -> bool:
        ridge, membership, before = 1 / self.variances, self._membership, self._of_block
        # For each person, the information that their choices carry, with b[p] integrated out.
        information = np.diag(ridge) - covariances * np.outer(ridge, ridge)
        scores = (modes * ridge) ** 2 - np.einsum("pii->pi", information)
        gradient = scores.sum(axis=0) @ membership / 2 + self._PRIOR_PRECISION * (1 - before)
        fisher = membership.T @ (information**2).sum(axis=0) @ membership / 2
        fisher += self._PRIOR_PRECISION * np.eye(len(gradient))
        after = before + np.linalg.solve(fisher, gradient)
        after = np.clip(after, before / self._FASTEST_CHANGE, before * self._FASTEST_CHANGE)
        self._of_block = np.clip(after, *self._LIMITS)
        return bool(np.abs(np.sqrt(self._of_block) - np.sqrt(before)).max() < self._CONVERGED)


class FullCovariance:
    """A free mean, and a full covariance that is shrunk toward its diagonal.

    Its M-step is the closed-form one: the mean and the scatter of people's posteriors. The columns
    must be scaled so that the identity is a sensible covariance to start from.
    """

    rounds = 25  # the standard deviations are then within a few percent of where they end

    _SHRINKAGE = 10  # so many imagined people keep the covariance from trusting chance correlations
    _LEAST_DEVIATION = 0.3  # among the imagined people: a newcomer may mind what nobody else did

    def __init__(self, mean: Floats) -> None:
        self.mean = mean
        self.covariance: Floats = np.eye(len(mean))

    def precision(self) -> Floats:
        return np.asarray(np.linalg.inv(self.covariance))

    def update(self, modes: Floats, covariances: Floats) -> bool:
        self.mean = modes.mean(axis=0)
        centred, people = modes - self.mean, len(modes)
        scatter = centred.T @ centred + covariances.sum(axis=0)
        target = np.diag(np.maximum(np.diag(scatter) / people, self._LEAST_DEVIATION**2))
        self.covariance = (scatter + self._SHRINKAGE * target) / (people + self._SHRINKAGE)
        return False
