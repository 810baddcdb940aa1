"""Choices as the multinomial logit sees them: one winner, and its margin over each loser."""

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
    """A row for each winner and loser. The rows of one `choice`, counted from 0, are together."""

    winners: Codes
    losers: Codes
    weights: Floats
    twins: Ints
    case: Ints
    choice: Ints

    @classmethod
    def of(cls, data: Comparisons) -> "Choices":
        """A tie is half its weight each way."""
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
        """The rows must be those of whole choices."""
        choice = np.cumsum(np.diff(self.choice[rows], prepend=-1) != 0) - 1
        arrays = (self.winners, self.losers, self.weights, self.twins, self.case)
        winners, losers, weights, twins, case = cast(Any, [array[rows] for array in arrays])
        return Choices(winners, losers, weights, twins, case, choice)

    @cached_property
    def starts(self) -> Ints:
        return np.flatnonzero(np.diff(self.choice, prepend=-1))

    def chunks(self, rows: int) -> Iterator[slice]:
        """Whole choices, of about so many rows together."""
        if len(self) <= rows:
            return iter([slice(None)])
        edges = np.unique(self.starts[self.choice[::rows]]).tolist()
        return starmap(slice, pairwise([*edges, len(self)]))

    def by_choice(self, amounts: Floats) -> Floats:
        """The sum over the rows of each choice."""
        if len(self.starts) == len(self):
            return amounts
        return np.asarray(np.add.reduceat(amounts, self.starts))

    def odds(self, margins: Floats) -> "Odds":
        lead = np.maximum(0, np.maximum.reduceat(-margins, self.starts))
        losers = np.exp(-margins - lead[self.choice])
        everyone = (1 + self.twins[self.starts]) * np.exp(-lead) + self.by_choice(losers)
        log_likelihood = -float(self.weights[self.starts] @ (lead + np.log(everyone)))
        return Odds(self, losers / everyone[self.choice], log_likelihood)


class Odds(NamedTuple):
    """Under some worths: the `chances` that each row's loser would have been picked instead."""

    choices: Choices
    chances: Floats
    log_likelihood: float

    @property
    def slopes(self) -> Floats:
        """Of the log-likelihood, in each row's margin."""
        return self.choices.weights * self.chances

    def whitened(self, matrix: Floats) -> Floats:
        """For margins' gradients: rows whose inner products are the loss's curvature."""
        choices, chances = self.choices, self.chances
        left = np.maximum(0, 1 - choices.by_choice(chances))
        if len(choices.starts) == len(choices):
            return np.asarray(matrix * np.sqrt(self.slopes * left)[:, np.newaxis])
        mean = (
            choices.by_choice(matrix * chances[:, np.newaxis]) / (1 + np.sqrt(left))[:, np.newaxis]
        )
        return np.asarray((matrix - mean[choices.choice]) * np.sqrt(self.slopes)[:, np.newaxis])
