"""Predicts a person's further choices by a vote of past outcomes, as in case-based recommendation.

Each distinct past outcome votes for its own value of a *target* variable, with the weight

    copies ** POWER * exp(-sum of penalties[target, x] over the variables x in which it mismatches).

It mismatches where its value is no longer possible. `vote_fitting` learns the penalties from the
history itself, since a choice says much about some variables and nothing of others.
"""

from collections.abc import Sequence

import numpy as np

from logicpref.base.arrays import Bools, Floats, Ints, distinct_rows
from logicpref.configuring.vote_fitting import POWER, fitted_kernel

_MOST_VOTES = 400_000  # outcomes times variables in one prediction, which then takes 5 ms
_FEWEST_VOTERS = 500  # whatever that costs; with fewer, chance would decide between near values
_LEAST_EXPONENT = -60  # single precision is very slow on numbers that are yet smaller
# The vote of all past outcomes together, against 1 for the nearest. It keeps the chances of a short
# history modest. From 0.3 to 1, the likelihood of held-out outcomes is about the same.
_PRIOR_VOTES = 0.5


class Vote:
    """The vote of a history. It pickles, and keeps no state between calls."""

    def __init__(self, variables: Sequence[int], sizes: Sequence[int], rows: Ints) -> None:
        """`rows` has a column of codes for each of the `variables`, which is negative if blank."""
        firsts, which = distinct_rows(rows.clip(-1))
        rows, copies = rows[firsts].clip(-1), np.bincount(which)
        self._variables = variables
        self._kernel = fitted_kernel(rows, copies, sizes)
        self._log_weights = (POWER * np.log(copies)).astype(np.float32)
        # Each variable has a slot for a blank, and then one for each of its values.
        self._starts = np.cumsum([0, *(size + 1 for size in sizes)])
        self._slots = (rows + 1 + self._starts[:-1]).astype(np.int32)
        self._luck = np.random.default_rng(0).uniform(1e-9, 1, len(rows))
        weights = np.repeat(np.exp(self._log_weights), len(sizes))
        self._overall = np.bincount(self._slots.ravel(), weights, self._starts[-1]) + 1

    def chances(self, possible: Sequence[Bools]) -> dict[int, Floats]:
        """Return the probability of each code of each variable that the history has.

        `possible` has each variable's possible values. The probability of any other is zero.
        """
        masks = [possible[x] for x in self._variables]
        found = {x: own.astype(float) for x, own in zip(self._variables, masks)}
        targets = np.flatnonzero([np.count_nonzero(own) > 1 for own in masks])
        if not len(targets):
            return found
        # A blank matches unless the variable is settled.
        fits = np.concatenate([np.append(np.count_nonzero(own) > 1, own) for own in masks])
        mismatches = (~fits).astype(np.float32)[self._slots]
        voters, log_weights = self._voters(mismatches, len(targets))
        slots = self._slots[voters][:, targets]
        exponents = (
            log_weights[:, np.newaxis] - mismatches[voters] @ self._kernel.penalties(targets).T
        )
        # The nearest outcome with a possible value counts as often as it was sold, and no less.
        fits[self._starts[:-1]] = False
        exponents[~fits[slots]] = -np.inf
        nearest = (exponents - self._log_weights[voters, np.newaxis]).max(axis=0).clip(-1e30)
        weights = np.exp((exponents - nearest).clip(_LEAST_EXPONENT))
        votes = np.bincount(slots.ravel(), weights.ravel(), len(fits))
        for at in targets.tolist():
            own = slice(self._starts[at] + 1, self._starts[at + 1])
            prior = self._overall[own] * masks[at]
            total = votes[own] * masks[at] + _PRIOR_VOTES * prior / prior.sum()
            found[self._variables[at]] = total / total.sum()
        return found

    def _voters(self, mismatches: Floats, targets: int) -> tuple[Ints | slice, Floats]:
        """Return the outcomes that vote, with the logarithms of their weights before any penalty.

        Of a long history, that is a priority sample (Duffield, Lund and Thorup 2007): all the near
        outcomes, and some of the far ones, which each vote for those that are left out too.
        """
        most = max(_FEWEST_VOTERS, _MOST_VOTES // targets)
        if len(mismatches) <= most:
            return slice(None), self._log_weights
        closeness = self._log_weights - mismatches @ self._kernel.shared_penalties
        priorities = closeness - np.log(self._luck)
        order = np.argpartition(-priorities, most)
        voters, threshold = order[:most], priorities[order[most]]
        return voters, self._log_weights[voters] + (threshold - closeness[voters]).clip(0)
