"""Draws the utilities of many people who all agree with a model, and differ in the rest.

A utility is a weighted sum of one curve for each variable, over the scores of `scores`. The curve
is the exponential value function `(1 - exp(-k * score)) / (1 - exp(-k))`, which rises with the
score, so it keeps to the variable's rules. It is straight for `k` near 0. For a larger `k` it is
concave: the person minds the worst values more than they prize the best.

A priority would need an infinite ratio of weights, and is approximated by a large one. Trade-offs
are not used. Neither can put a beaten item early, since utilities order only the items of a layer.
"""

import zlib
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, Ints
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.rules import Rule
from logicpref.model.cpnet.statements import PriorityRule
from logicpref.ranking.scores import Score, Scores

_DRAWS = 1_000  # four times as many lower the regret of a short list by only a few percent
_FEWEST_DRAWS, _CURVES = 100, 20_000  # a model of very many variables gets fewer draws, for speed
# The mean and the deviation of k. Most curves are then concave, as few people accept the very worst
# grade, and a quarter are convex.
_BEND, _BEND_DEVIATION = 1.0, 1.5
# The share of the score by rank is a uniform number to this power. So most people go by the size of
# a difference, and one in nine mainly by rank. An even mix served simulated buyers worse.
_RARITY_OF_RANK = 6
_LEAST_BEND = 0.01  # nearer to 0, single precision loses the curve
# The weight of a variable, against that of another which is above it in a priority. One that holds
# only under a condition, or only for some values, is taken to say less.
_BELOW_ALWAYS, _BELOW_SOMETIMES = 0.05, 0.4
_UNORDERED = 0.5  # the weight of a variable on which the model is silent, against any other


class _Curves(NamedTuple):
    """One variable's part of each drawn utility. Every field has an entry for each draw.

    Attributes:
        weight: What the best value is worth against the worst. It is negative if the person takes
            the other direction, which only a number without rules allows.
        bend: The `k` of the curve.
        rank_share: How much of the score is that by rank, and not that by size.
        tastes: For a listed variable without rules, a row of worths for each value and a blank.
    """

    weight: Floats
    bend: Floats
    rank_share: Floats
    tastes: Floats | None


class SampledUtilities:
    """A repeatable sample of utilities, which each run from 0 to at most 1."""

    def __init__(self, scores: Scores) -> None:
        self.scores = scores
        self.draws = max(_FEWEST_DRAWS, min(_DRAWS, _CURVES // max(1, len(scores.variables))))
        importance = _importance(scores.net)
        self._curves = {x: self._drawn(x, importance[x]) for x in scores.variables}
        total = sum(np.abs(each.weight) for each in self._curves.values())
        for each in self._curves.values():
            each.weight[:] /= total

    def _drawn(self, x: int, importance: float) -> _Curves:
        net = self.scores.net
        # A seed from the name keeps the result the same if statements are added or moved.
        rng = np.random.default_rng(zlib.crc32(ascii(net.space.names[x]).encode()))
        weight = importance * rng.exponential(size=self.draws)
        bend = rng.normal(_BEND, _BEND_DEVIATION, self.draws)
        bend[np.abs(bend) < _LEAST_BEND] = _LEAST_BEND
        rank_share, tastes = rng.random(self.draws) ** _RARITY_OF_RANK, None
        if not net.rules_of[x] and net.space[x].numeric_domain:
            weight *= rng.choice([-1, 1], self.draws)
        elif not net.rules_of[x]:
            tastes = rng.random((net.space.sizes[x] + 1, self.draws), dtype=np.float32)
            tastes[-1] = 0
        weight, bend, rank_share = np.array([weight, bend, rank_share], dtype=np.float32)
        return _Curves(weight, bend, rank_share, tastes)

    def of(self, items: Ints, draws: int | None = None) -> Floats:
        """Return the utilities of rows of cells, with a column for each of the first `draws`."""
        scores = self.scores.of(items)
        total = np.zeros((len(items), min(self.draws, draws or self.draws)), dtype=np.float32)
        for x in self._curves:
            total += self.worths(x, items, scores, total.shape[1])
        return total

    def worths(self, x: int, items: Ints, scores: Mapping[int, Score], draws: int) -> Floats:
        """Return what one variable adds to those utilities, given the items' scores."""
        curves = self._curves[x]
        weight, bend, rank_share = (each[:draws] for each in curves[:3])
        if curves.tastes is not None:
            return np.asarray(curves.tastes[items[:, x], :draws] * weight)
        # The array is large, so it is changed in place.
        worths = np.stack(scores[x], axis=1) @ (-bend * np.stack([1 - rank_share, rank_share]))
        np.exp(worths, out=worths)
        worths -= 1
        worths *= weight / np.expm1(-bend)
        if (weight < 0).any():
            worths -= weight.clip(max=0)
            worths[items[:, x] < 0] = 0
        return np.asarray(worths)


def _importance(net: Net) -> list[float]:
    """Return the mean weight of each variable, which is lower the more it is outranked."""
    importance = [1.0 if rules else _UNORDERED for rules in net.rules_of]
    shares = [1.0] * len(importance)
    for statement in net.wider_statements:
        if isinstance(statement, PriorityRule):
            ratio = _BELOW_SOMETIMES if statement.conditions else _BELOW_ALWAYS
            # Single precision cannot tell apart more than five tiers.
            below = {
                x: ratio ** min(at, 5) for at, tier in enumerate(statement.tiers) for x in tier
            }
        else:
            below = (
                dict.fromkeys(statement.frees, _BELOW_SOMETIMES)
                if isinstance(statement, Rule)
                else {}
            )
        for x, share in below.items():
            shares[x] = min(shares[x], share)
    return [own * share for own, share in zip(importance, shares)]
