"""The likelihood of the multinomial logit, and its derivatives, in terms of margins.

A choice has one winner and a row for each loser j, with the margin m[j] of the winner over it:

    P(winner) = 1 / (1 + twins + sum(exp(-m[j])))

Here `twins` counts the alternatives that were identical to the winner. A ranking arrives as a
choice of its first, then of its second from the rest, and so on (the exploded logit).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, starmap
from typing import Any, NamedTuple, cast

import numpy as np

from logicpref.base.arrays import Codes, Floats, Ints
from logicpref.model.parts.comparisons import Comparisons
from logicpref.model.parts.feedback import from_comparisons


@dataclass(frozen=True, eq=False)
class Choices:
    """Choices among alternatives, with a row for each pair of a winner and a loser.

    `choice` numbers the choices from 0, and the rows of one choice are next to each other. `case`
    has the person who chose.
    """

    winners: Codes
    losers: Codes
    weights: Floats
    twins: Ints
    case: Ints
    choice: Ints

    @classmethod
    def of(cls, data: Comparisons) -> "Choices":
        """Arrange comparisons as choices. A tie becomes a win each way, with half its weight."""
        winners, losers, weights, case = from_comparisons(data)
        ties = len(weights) - len(data)
        is_first = np.concatenate(
            [np.diff(data.choice, prepend=-1) != 0, np.ones(ties, dtype=bool)]
        )
        choice = np.cumsum(is_first, dtype=np.int32) - 1
        return cls(winners, losers, weights, np.pad(data.twins, (0, ties)), case, choice)

    def __len__(self) -> int:
        return len(self.weights)

    def __getitem__(self, rows: slice | Ints) -> "Choices":
        """Select some rows, which must make up whole choices."""
        choice = np.cumsum(np.diff(self.choice[rows], prepend=-1) != 0) - 1
        arrays = (self.winners, self.losers, self.weights, self.twins, self.case)
        winners, losers, weights, twins, case = cast(Any, [array[rows] for array in arrays])
        return Choices(winners, losers, weights, twins, case, choice)

    @cached_property
    def starts(self) -> Ints:
        """The first row of each choice."""
        return np.flatnonzero(np.diff(self.choice, prepend=-1))

    def chunks(self, rows: int) -> Iterator[slice]:
        """Return slices of about `rows` rows each, which keep choices whole."""
        if len(self) <= rows:
            return iter([slice(None)])
        edges = np.unique(self.starts[self.choice[::rows]]).tolist()
        return starmap(slice, pairwise([*edges, len(self)]))

    def by_choice(self, amounts: Floats) -> Floats:
        """Sum the amounts over the rows of each choice."""
        if len(self.starts) == len(self):
            return amounts
        return np.asarray(np.add.reduceat(amounts, self.starts))

    def likelihood(self, margins: Floats) -> "Likelihood":
        """Evaluate the logit at these margins."""
        # Subtracting the best loser's lead keeps the exponentials from overflowing.
        lead = np.maximum(0, np.maximum.reduceat(-margins, self.starts))
        losers = np.exp(-margins - lead[self.choice])
        everyone = (1 + self.twins[self.starts]) * np.exp(-lead) + self.by_choice(losers)
        log_likelihood = -float(self.weights[self.starts] @ (lead + np.log(everyone)))
        return Likelihood(self, losers / everyone[self.choice], log_likelihood)


class Likelihood(NamedTuple):
    """The logit at some margins. `chances` has the probability of choosing each row's loser."""

    choices: Choices
    chances: Floats
    log_likelihood: float

    @property
    def residuals(self) -> Floats:
        """The score residuals: the derivative of the log-likelihood by each row's margin."""
        return self.choices.weights * self.chances

    def whitened(self, matrix: Floats) -> Floats:
        """Return W, shaped like the design matrix, such that W.T @ W is the Hessian of the loss."""
        choices, chances = self.choices, self.chances
        left = np.maximum(0, 1 - choices.by_choice(chances))
        if len(choices.starts) == len(choices):
            return matrix * np.sqrt(self.residuals * left)[:, np.newaxis]
        mean = (
            choices.by_choice(matrix * chances[:, np.newaxis]) / (1 + np.sqrt(left))[:, np.newaxis]
        )
        return np.asarray((matrix - mean[choices.choice]) * np.sqrt(self.residuals)[:, np.newaxis])
