"""Fits the multinomial logit with a ridge penalty, and estimates its standard errors.

With the design matrix X of shape (rows, width), the margins are X b. The loss is

    -log_likelihood(X b) + sum(ridge * b**2) / 2

It is convex, so Newton's method with step halving finds the global optimum. `tasks` supplies the
likelihood and its derivatives. On large data, X is built in chunks and never held whole. For
pairs of many ids it is a sparse array instead.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.learning.utility.design import Block, Design
from logicpref.learning.utility.tasks import Choices
from logicpref.model.parts.comparisons import NO_CASE
from logicpref.solvers.deadline import Deadline

ROUNDING_RIDGE = 1e-12
"""Times a Hessian's largest entry. Under huge weights a fixed ridge would be lost to rounding."""

Z_95 = 1.96
"""The half-width of a 95% interval, in standard errors."""

_CHUNK_CELLS = 500_000  # 4 MB of the dense matrix at a time
_CELLS_KEPT = 4_000_000  # a smaller matrix is made once, and not again for each step
_STEPS = 40  # Newton's method needs under ten, and the rest allow for halving
_CONVERGED = 1e-5  # twice the log-likelihood that one more step would gain
_FEWEST_PEOPLE = 10  # with fewer, errors by person are too unsteady to be of use


@dataclass(frozen=True, eq=False)
class Logit:
    """A fitted logit.

    `precision` is the Hessian of the loss, which includes the `ridge`. `log_likelihood` does not
    include it.
    """

    design: Design
    coefficients: Floats
    precision: Floats
    ridge: Floats
    log_likelihood: float

    def margins(self, choices: Choices) -> Floats:
        """Return the winner's lead in utility for each row."""
        parts = (matrix @ self.coefficients for _, _, matrix in in_chunks(self.design, choices))
        return np.concatenate(list(parts))


def in_chunks(design: Design, choices: Choices) -> Iterator[tuple[slice, Choices, Floats]]:
    """Yield slices of whole choices, each with its choices and its part of the design matrix."""
    if design.is_sparse_for(choices):
        yield slice(None), choices, design.sparse_matrix(choices)
        return
    for rows in choices.chunks(1 + _CHUNK_CELLS // max(1, design.width)):
        part = choices if rows == slice(None) else choices[rows]
        yield rows, part, design.matrix(part)


def fit_logit(
    design: Design,
    choices: Choices,
    deadline: Deadline,
    ridge: Floats | None = None,
    start: Floats | None = None,
) -> Logit:
    """Fit a design, by default with its usual ridge and starting from zero."""

    def parts() -> Iterator[Margins]:
        return ((part, matrix, 0.0) for _, part, matrix in in_chunks(design, choices))

    ridge = design.ridge if ridge is None else ridge
    is_small = len(choices) * design.width <= _CELLS_KEPT
    found = newton(list(parts()).copy if is_small else parts, ridge, start, deadline)
    return Logit(design, found.coefficients, found.precision, ridge, found.log_likelihood)


Margins = tuple[Choices, Floats, Floats | float]
"""Some choices, whose margins are a matrix times the coefficients, plus an offset."""


class Expansion(NamedTuple):
    """The second-order Taylor expansion of the penalised loss around some coefficients."""

    coefficients: Floats
    log_likelihood: float
    loss: float
    negative_gradient: Floats
    precision: Floats


def newton(
    parts: Callable[[], Iterable[Margins]], ridge: Floats, start: Floats | None, deadline: Deadline
) -> Expansion:
    """Minimise the penalised loss over the data that each call of `parts` gives.

    At the deadline it stops after the step that it is on.
    """

    def expand(coefficients: Floats) -> Expansion:
        log_likelihood, negative_gradient, hessian = 0.0, -ridge * coefficients, np.diag(ridge)
        for choices, matrix, offset in parts():
            likelihood = choices.likelihood(matrix @ coefficients + offset)
            whitened = likelihood.whitened(matrix)
            log_likelihood += likelihood.log_likelihood
            negative_gradient += likelihood.residuals @ matrix
            hessian += whitened.T @ whitened
        hessian += np.eye(len(ridge)) * ROUNDING_RIDGE * hessian.max(initial=0)
        loss = float(ridge @ coefficients**2 / 2) - log_likelihood
        return Expansion(coefficients, log_likelihood, loss, negative_gradient, hessian)

    current = expand(np.zeros(len(ridge)) if start is None else start)
    step = np.linalg.solve(current.precision, current.negative_gradient)
    for _ in range(_STEPS):
        if step @ current.negative_gradient < _CONVERGED:
            return current._replace(coefficients=current.coefficients + step)
        if (trial := expand(current.coefficients + step)).loss > current.loss:
            step /= 2
            continue
        current = trial
        step = np.linalg.solve(current.precision, current.negative_gradient)
        if deadline.passed:
            break
    return current


def refit(logit: Logit, blocks: Sequence[Block], choices: Choices, deadline: Deadline) -> Logit:
    """Fit other blocks to the choices. Those that the logit has start from their old values."""
    old, design = logit.design, Design(logit.design.basis, blocks)
    start = np.zeros(design.width)
    for block in set(blocks).intersection(old.blocks):
        start[design.columns[block]] = logit.coefficients[old.columns[block]]
    return fit_logit(design, choices, deadline, start=start)


class Uncertainty(NamedTuple):
    """Two estimates of the covariance of the coefficients.

    `plain` takes all tasks as independent. `by_person` is clustered, since one person's answers are
    correlated. It is None unless enough people answer repeatedly.
    """

    plain: Floats
    by_person: Floats | None = None

    @property
    def reported(self) -> Floats:
        """The covariance by person if there is one, and otherwise the plain one."""
        return self.plain if self.by_person is None else self.by_person


def uncertainty_of(logit: Logit, choices: Choices) -> Uncertainty:
    """Return the inverse Hessian, and the sandwich estimate that is clustered by person.

    In the sandwich, the penalty counts as one more person.
    """
    plain = np.linalg.inv(logit.precision)
    people, person = np.unique(choices.case, return_inverse=True)
    if people[0] == NO_CASE or not _FEWEST_PEOPLE <= len(people) < len(choices.starts):
        return Uncertainty(plain)
    scores = np.zeros((len(people), logit.design.width))
    for rows, part, matrix in in_chunks(logit.design, choices):
        residuals = part.likelihood(matrix @ logit.coefficients).residuals
        weighted: Any = matrix * residuals[:, np.newaxis]
        if isinstance(weighted, np.ndarray):
            np.add.at(scores, person[rows], weighted)
        else:
            cells = weighted.tocoo()
            np.add.at(scores, (person[rows][cells.row], cells.col), cells.data)
    spread = scores.T @ scores * len(people) / (len(people) - 1)
    return Uncertainty(plain, plain @ (spread + np.diag(logit.ridge)) @ plain)


def errors_of(contrasts: Floats, covariance: Floats) -> Floats:
    """Return the standard error of each contrast."""
    return np.asarray(np.sqrt(np.maximum(0, ((contrasts @ covariance) * contrasts).sum(axis=-1))))
