"""A logit model over pairs, with a ridge penalty, fitted by Newton's method.

Its coefficients come in *blocks*: one for each value of a variable, or for each combination of
values of two. A pair's margin is the better outcome's coefficients less the worse one's.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod

import numpy as np

from logicpref import limits
from logicpref.model.arrays import Codes, Floats, Ints, logistic, softplus
from logicpref.model.feedback import Feedback
from logicpref.model.space import Space
from logicpref.solvers.deadline import Deadline

Block = tuple[int, ...]

ROUNDING_RIDGE = 1e-12
"""Times a Hessian's largest entry. Under huge weights a fixed ridge would be lost to rounding."""

_CHUNK_CELLS = 2_000_000  # 16 MB of the dense matrix at a time
_STEPS = 30  # Newton's method needs under ten, and the rest allow for halving
_CONVERGED = 1e-3  # twice the log-likelihood that one more step would gain


class Design:
    def __init__(self, space: Space, blocks: Sequence[Block]) -> None:
        self.space, self.blocks = space, list(blocks)
        self.sizes = [prod(space.sizes[x] for x in block) for block in blocks]
        self.starts = np.cumsum([0, *self.sizes])
        self.width = int(self.starts[-1])
        limits.COEFFICIENTS.check(self.width, "this utility")

    @classmethod
    def main_effects(cls, space: Space) -> "Design":
        return cls(space, [(x,) for x in range(len(space))])

    def columns(self, outcomes: Codes) -> Ints:
        """For each outcome, the coefficient that it has in each block."""
        found = np.empty((len(outcomes), len(self.blocks)), dtype=np.intp)
        for at, (first, *rest) in enumerate(self.blocks):
            cell = outcomes[:, first].astype(np.intp)
            for x in rest:
                cell = cell * self.space.sizes[x] + outcomes[:, x]
            found[:, at] = cell + self.starts[at]
        return found

    def matrix(self, pairs: Feedback, rows: slice = slice(None)) -> Floats:
        winners, losers = self.columns(pairs.winners[rows]), self.columns(pairs.losers[rows])
        matrix = np.zeros((len(winners), self.width))
        np.put_along_axis(matrix, winners, 1, axis=1)
        np.put_along_axis(matrix, losers, np.where(winners == losers, 0, -1), axis=1)
        return matrix

    def chunks(self, pairs: int) -> Iterator[slice]:
        step = 1 + _CHUNK_CELLS // self.width
        return (slice(start, start + step) for start in range(0, pairs, step))


@dataclass(frozen=True, eq=False)
class Logit:
    """`precision` is the Hessian of the penalised loss, the inverse of the covariance."""

    design: Design
    coefficients: Floats
    precision: Floats

    def margins(self, pairs: Feedback) -> Floats:
        design, amounts = self.design, self.coefficients
        sums = [amounts[design.columns(side)].sum(axis=1) for side in (pairs.winners, pairs.losers)]
        return np.asarray(sums[0] - sums[1])


def fit_logit(
    design: Design,
    pairs: Feedback,
    ridge: Floats,
    deadline: Deadline,
    start: Floats | None = None,
    offset: Floats | None = None,
) -> Logit:
    """`offset` is added to each margin. At the deadline it stops after the step that it is on."""

    def expand(coefficients: Floats) -> tuple[float, Floats, Floats]:
        loss = float(ridge @ coefficients**2 / 2)
        descent, hessian = -ridge * coefficients, np.diag(ridge).astype(float)
        for rows in design.chunks(len(pairs.weights)):
            matrix, weights = design.matrix(pairs, rows), pairs.weights[rows]
            margins = matrix @ coefficients + (0 if offset is None else offset[rows])
            wrong = logistic(-margins)
            loss += float(weights @ softplus(-margins))
            descent += (weights * wrong) @ matrix
            matrix *= np.sqrt(weights * wrong * (1 - wrong))[:, np.newaxis]
            hessian += matrix.T @ matrix
        return loss, descent, hessian + np.eye(design.width) * ROUNDING_RIDGE * hessian.max()

    current = np.zeros(design.width) if start is None else start
    loss, descent, hessian = expand(current)
    step = np.linalg.solve(hessian, descent)
    for _ in range(_STEPS):
        if step @ descent < _CONVERGED:
            return Logit(design, current + step, hessian)
        if (trial := expand(current + step))[0] > loss:
            step /= 2
            continue
        current, (loss, descent, hessian) = current + step, trial
        step = np.linalg.solve(hessian, descent)
        if deadline.passed:
            break
    return Logit(design, current, hessian)
