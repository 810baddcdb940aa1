"""Finds the order of one variable's values that agrees best with some comparisons.

For listed values that is the linear ordering (Kemeny) problem, which is solved by enumeration, or
for many values by local search. A number gets a direction, unless a peak or a list fits clearly
better.
"""

import math
from collections.abc import Iterator
from functools import cache
from itertools import permutations
from typing import Literal, NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Floats, Ints, totals
from logicpref.learning.priority.pairs import Pairs
from logicpref.model.domain.variable import Direction
from logicpref.model.transform.binning import MOST_LISTED

_STATED = 1e6  # the factor on a comparison's weight where a rule orders its values
_NEW_ORDER = 1.0  # nats, for saying that an order is not the usual one
_ENUMERATED = 6  # values; their 720 orders take less time than a local search
_SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")


class ValueOrder(NamedTuple):
    """The `ranks` of a variable's codes, of which the lowest is best, and any `direction`.

    `cost` is the length of its description, in nats.
    """

    ranks: Floats
    direction: Direction | None
    cost: float

    def signs(self, pairs: Pairs, x: int, rows: Ints) -> Floats:
        """Return 1 where it favours the winner's value, -1 the loser's, and 0 neither."""
        signs = np.sign(self.ranks[pairs.worse[rows, x]] - self.ranks[pairs.better[rows, x]])
        return np.asarray(np.where(stated := pairs.stated[rows, x], stated, signs))

    def is_like(self, other: "ValueOrder") -> bool:
        return self.direction == other.direction and np.array_equal(self.ranks, other.ranks)


def information(right: float, wrong: float) -> float:
    """Return how much likelier these outcomes are at their own error rate than as coin flips."""
    if right <= wrong:
        return 0.0
    return sum(own * math.log(2 * own / (right + wrong)) for own in (right, wrong) if own > 0)


def tally(signs: Floats, weights: Floats) -> tuple[float, float]:
    """Return the weight of the comparisons that are predicted rightly, and wrongly."""
    return float(weights @ (signs > 0)), float(weights @ (signs < 0))


def best_order(pairs: Pairs, x: int, rows: Ints, usual: ValueOrder | None = None) -> ValueOrder:
    """Return the order with the most information for its cost, on rows in which x differs.

    The `usual` order is that of a wider context. It costs nothing, and wins a tie.
    """
    if not (len(rows) or usual) and pairs.differs[:, x].any():
        # This is a guess, for which the comparisons that other variables decide are all there is.
        return next(_candidates(pairs, x, np.flatnonzero(pairs.differs[:, x]), may_peak=False))
    stated = pairs.stated[rows, x]
    is_stated = len(rows) > 0 and stated.all()
    candidates = [usual._replace(cost=0)] if usual else []
    for order in _candidates(pairs, x, rows, may_peak=usual is None and not is_stated):
        cost = 0 if is_stated else order.cost + _NEW_ORDER * bool(usual)
        candidates.append(order._replace(cost=cost))
    weights = pairs.weights[rows]
    if len(candidates) == 1:
        return candidates[0]

    def score(order: ValueOrder) -> tuple[float, float]:
        right, wrong = tally(order.signs(pairs, x, rows), weights)
        return information(right, wrong) - order.cost, right - wrong

    return max(candidates, key=score)


def _candidates(pairs: Pairs, x: int, rows: Ints, *, may_peak: bool) -> Iterator[ValueOrder]:
    """Yield a variable's best order of each form. Only one centre may be named for a number."""
    better, worse, stated = pairs.better[rows, x], pairs.worse[rows, x], pairs.stated[rows, x]
    better, worse = np.where(stated < 0, [worse, better], [better, worse])
    weights = pairs.weights[rows] * np.where(stated, _STATED, 1)
    if x not in pairs.numbers:
        yield _listed(pairs, x, better, worse, weights)
        return
    numbers, seen = pairs.numbers[x], pairs.seen[x]
    is_lower = weights @ np.sign(worse - better) >= 0
    codes = np.arange(len(numbers), dtype=float)
    yield ValueOrder(
        codes if is_lower else -codes, Direction("lower" if is_lower else "higher"), math.log(2)
    )
    if may_peak and len(seen) > 2 and len(rows) and not pairs.net.rules_of[x]:
        centre = _best_centre(numbers[better], numbers[worse], weights, numbers[seen])
        near = Direction("near", pairs.space.numeric_domains[x].number(int(seen[centre])))
        # Rounded, so that two numbers that are equally near stay so as floats.
        ranks = (np.abs(numbers - numbers[seen[centre]]) / (np.ptp(numbers[seen]) or 1)).round(12)
        yield ValueOrder(ranks, near, math.log(2 * len(seen)))
        if len(seen) <= MOST_LISTED:
            yield _listed(pairs, x, better, worse, weights)


def _best_centre(better: Floats, worse: Floats, weights: Floats, centres: Floats) -> int:
    """Return the centre that is nearer to the most winners. Of equal ones, it is the middle one."""
    middles, rising = (better + worse) / 2, weights * np.sign(better - worse)
    order = np.argsort(middles)
    below = np.append(0, rising[order].cumsum())
    margins = sum(below[np.searchsorted(middles[order], centres, side)] for side in _SIDES)
    best = np.flatnonzero(margins >= np.max(margins) - 1e-9)
    return int(best[len(best) // 2])


def wins_among(seen: Ints, better: Ints, worse: Ints, weights: Floats) -> Floats:
    """Return how often each of the `seen` codes beat each other one."""
    cells = np.searchsorted(seen, better) * len(seen) + np.searchsorted(seen, worse)
    return totals(cells, weights, len(seen) ** 2).reshape(len(seen), len(seen))


def _listed(pairs: Pairs, x: int, better: Ints, worse: Ints, weights: Floats) -> ValueOrder:
    seen = pairs.seen[x]
    limits.LEARNED_VALUES.check(len(seen), pairs.space.names[x])
    wins = wins_among(seen, better, worse, weights)
    ranks = np.full(pairs.space.sizes[x], float(len(seen)))
    ranks[seen[_linear_order(wins)]] = np.arange(len(seen))
    compared = max(2, int(np.count_nonzero(wins.sum(axis=0) + wins.sum(axis=1))))
    return ValueOrder(ranks, None, math.lgamma(compared + 1))


def _linear_order(wins: Floats) -> list[int]:
    """Return an order, best first, that few wins go against. If they have no cycle, none do."""
    leads = wins - wins.T
    overall = leads.sum(axis=1) / (1 + (wins + wins.T).sum(axis=1))
    if len(wins) <= _ENUMERATED:
        orders, is_above = _all_orders(len(wins))
        tie_break = 1e-6 * (overall[:, np.newaxis] - overall)
        return orders[int((is_above @ (leads + tie_break).ravel()).argmax())]
    beats, left, order = leads.clip(0), list(range(len(wins))), []
    while left:
        among = beats[np.ix_(left, left)]
        odds = among.sum(axis=0) / (among.sum(axis=1) + 1)
        order.append(left.pop(int(np.lexsort((-overall[left], odds))[0])))
    has_moved = True
    while has_moved:
        has_moved = False
        for value in order.copy():
            here = order.index(value)
            order.remove(value)
            losses = np.append(0, leads[value, order].cumsum())
            there = int(losses.argmin())
            is_better = losses[there] < losses[here] - 1e-9 * (1 + np.abs(losses).max())
            order.insert(there if is_better else here, value)
            has_moved |= bool(is_better)
    return order


@cache
def _all_orders(size: int) -> tuple[list[list[int]], Floats]:
    """Return every order of so many values, and for each, which values it puts above which."""
    orders = list(map(list, permutations(range(size))))
    places = np.argsort(orders, axis=1)
    return orders, (places[..., np.newaxis] < places[:, np.newaxis]).reshape(len(orders), -1) * 1.0
