"""Fits the distribution of people's coefficients in a mixed logit, by Monte Carlo EM.

In the model, person p has a vector b[p] of `width` deviations, drawn from a normal distribution
N(mean, covariance). The margins of that person's choices are `margins + matrix @ b[p]`. The b[p]
are not observed, so `fit_population` alternates two steps:

E-step. `posteriors` estimates the posterior of each b[p]. That gives `means` of shape
    (people, width) and `covariances` of shape (people, width, width).
M-step. The caller's `CovarianceStructure` updates the mean and the covariance from those.

There are two structures. `Variances` is for `learn`, and `FullCovariance` for the prior of an
interview.
"""

from typing import Protocol

import numpy as np

from logicpref.base.arrays import Floats, Ints
from logicpref.learning.utility.posteriors import Panel, Posteriors
from logicpref.learning.utility.tasks import Choices
from logicpref.model.parts.comparisons import NO_CASE
from logicpref.solvers.deadline import Deadline

_RELEASES = 8  # of entries from their bounds in one step; each costs a solve, and few are needed


def rows_by_person(choices: Choices) -> dict[int, Ints]:
    """Return the rows of each case. Rows that belong to no case are left out."""
    order = np.argsort(choices.case, kind="stable")
    cases, starts = np.unique(choices.case[order], return_index=True)
    rows = zip(cases.tolist(), np.split(order, starts[1:]))
    return {case: own for case, own in rows if case != NO_CASE}


class CovarianceStructure(Protocol):
    """A family of normal distributions, with its current estimate and its M-step."""

    rounds: int
    """The most rounds of EM that this structure needs."""
    mean: Floats
    covariance: Floats

    def update(self, means: Floats, covariances: Floats) -> bool:
        """Take one M-step from people's posteriors, and return whether the fit has converged."""


def fit_population(panel: Panel, structure: CovarianceStructure, deadline: Deadline) -> None:
    """Run EM, and leave the estimate in `structure`. It stops after the round that is overdue."""
    posteriors = Posteriors(panel)
    for _ in range(structure.rounds):
        moments = posteriors.under(structure.mean, structure.covariance)
        if structure.update(*moments) or deadline.passed:
            break


class Variances:
    """A free mean and a diagonal covariance. The variances of a block are drawn toward each other.

    `blocks` has the block of each column but the last. That one has the pooled logit's margins and
    no variance, so its mean scales up all the pooled coefficients at once.

    The M-step is one step of Fisher scoring on the marginal likelihood, for the mean and the
    variances together. The closed-form M-step would only creep, both toward a variance of 0 and
    along the ridge on which the mean and the spread grow in proportion.
    """

    rounds = 25  # six to twelve are usual

    _CONVERGED = 0.05  # about twice the log-likelihood that the last step gained
    _FASTEST_CHANGE = 3  # of a variance in one round, so that people's modes can keep up
    _LIMITS = (1e-4, 25.0)  # from people who do not differ, to choices that are all but certain
    _FIRST_VARIANCE = 0.5  # two or three rounds from both the usual spreads and none
    _UNEVENNESS = 1.0  # the prior deviation of a variance from its block's, as a share of that
    _SMALL_VARIANCE = 0.05  # it is added to the block's, so that one value can stand out from 0
    _SCALE_PRECISION = 0.1  # of the prior on the last mean: a pooled logit may be a quarter of it

    def __init__(self, blocks: Ints) -> None:
        self.mean: Floats = np.zeros(len(blocks) + 1)
        self.covariance = np.diag([*[self._FIRST_VARIANCE] * len(blocks), self._LIMITS[0]])
        is_together = blocks[:, np.newaxis] == blocks
        self._averaging = is_together / is_together.sum(axis=1)
        self._last_step: Floats = np.zeros(2 * len(blocks) + 1)
        self._damping = 1.0

    @property
    def variances(self) -> Floats:
        """The variance of each column but the last."""
        return np.diag(self.covariance)[:-1]

    def update(self, means: Floats, covariances: Floats) -> bool:
        width, before = len(self.mean), self.variances
        gradient, fisher = self._score_and_information(means, covariances)
        prior = self._prior_precision()
        gradient -= prior @ np.concatenate([self.mean, before - 1])
        # A mean moves by at most 1 in a round, which is the deviation of its prior.
        changes = np.outer([1 / self._FASTEST_CHANGE, self._FASTEST_CHANGE], before)
        bounds = np.hstack(
            [np.outer([-1, 1], np.ones(width)), changes.clip(*self._LIMITS) - before]
        )
        step = _bounded_step(fisher + prior, gradient, *bounds)
        # Where people are not normal the information is too small, and whole steps would oscillate.
        has_overshot = gradient @ self._last_step < -(gradient @ step) / 2
        self._damping = self._damping / 2 if has_overshot else min(1, self._damping * 1.25)
        self._last_step = step = step * self._damping
        self.mean = self.mean + step[:width]
        after = (before + step[width:]).clip(*self._LIMITS)
        self.covariance = np.diag(np.append(after, self._LIMITS[0]))
        return bool(abs(step @ gradient) < self._CONVERGED)

    def _score_and_information(self, means: Floats, covariances: Floats) -> tuple[Floats, Floats]:
        """Return the gradient by the mean and the variances, and the Fisher information.

        The information is the scatter of people's scores (BHHH). That needs more people than
        parameters, so it is blended with what the information would be for normal posteriors.
        """
        from scipy.linalg import block_diag

        ridge = 1 / np.diag(self.covariance)
        # For each person, the information that their choices carry, with b[p] integrated out.
        own = np.diag(ridge) - covariances * np.outer(ridge, ridge)
        of_mean = (means - self.mean) * ridge
        scores = np.hstack([of_mean, (of_mean**2 - np.einsum("pii->pi", own))[:, :-1] / 2])
        normal = block_diag(own.sum(axis=0), np.einsum("pij,pij->ij", own, own)[:-1, :-1] / 2)
        centred, share = scores - scores.mean(axis=0), min(1, scores.shape[1] / len(scores))
        return scores.sum(axis=0), (1 - share) * centred.T @ centred + share * normal

    def _prior_precision(self) -> Floats:
        """Return the precision of a normal prior around means of 0 and variances of 1.

        It steadies a fit to few people. It widens with a block's variance, so that it hardly holds
        back a large one.
        """
        from scipy.linalg import block_diag

        averaging = self._averaging
        typical = averaging @ self.variances
        within = np.eye(len(typical)) - averaging
        within /= (self._UNEVENNESS * (typical + self._SMALL_VARIANCE)) ** 2
        between = averaging**2 / (1 + typical) ** 2
        of_mean = np.diag([*np.ones(len(typical)), self._SCALE_PRECISION])
        return np.asarray(block_diag(of_mean, within + between))


def _bounded_step(information: Floats, gradient: Floats, low: Floats, high: Floats) -> Floats:
    """Return the step between these bounds that maximises the quadratic model of the likelihood."""
    from scipy.optimize import lsq_linear

    root = np.linalg.cholesky(information)
    target = np.linalg.solve(root, gradient)
    return np.asarray(lsq_linear(root.T, target, (low, high), "bvls", max_iter=_RELEASES).x)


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

    def update(self, means: Floats, covariances: Floats) -> bool:
        self.mean = means.mean(axis=0)
        centred, people = means - self.mean, len(means)
        scatter = centred.T @ centred + covariances.sum(axis=0)
        target = np.diag(np.maximum(np.diag(scatter) / people, self._LEAST_DEVIATION**2))
        self.covariance = (scatter + self._SHRINKAGE * target) / (people + self._SHRINKAGE)
        return False
