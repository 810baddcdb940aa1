"""Scores items on each variable, and sorts them as points where dominance is Pareto dominance.

That is so in a *plain* model, whose rules have no conditions and which has no priorities or
trade-offs. One item then beats another just if it is at least as good in each variable, and moocore
finds the fronts in C, by the divide-and-conquer algorithm of Kung, Luccio and Preparata (1975).
For any other model, the scores only guess which items are strong.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, Ints
from logicpref.base.masks import mask_of
from logicpref.model.cpnet.net import Net
from logicpref.ranking.dominance import Dominance

_MOST_OBJECTIVES = 32  # with more, nearly all items are on one front, and bit matrices are quicker
_FRONTS_ONE_BY_ONE = 4  # finding one front takes about a tenth as long as finding them all


class Costs(NamedTuple):
    """A cost for each cell of one variable, which is lower for a better value.

    With `is_exact`, the variable's rules put one value above another just if its cost is lower.
    """

    of_cells: Ints
    is_exact: bool


def costs_of(dominance: Dominance, x: int) -> Costs:
    net = dominance.net
    rules = net.rules_of[x]
    is_unconditional = not any(rule.conditions for rule in rules)
    if table := dominance.completions.tables.get(x):
        direction = next(filter(None, (rule.direction for rule in rules)), None)
        sign = 0 if direction is None else -1 if direction.word == "higher" else 1
        return Costs(sign * table.ranks.low, _has_one_direction(net, x) and is_unconditional)
    order = net.moves.flips[x].reach
    costs = [-below.bit_count() for below in order]
    dearer = {cost: mask_of(v for v, own in enumerate(costs) if own > cost) for cost in set(costs)}
    is_exact = all(below == dearer[cost] for below, cost in zip(order, costs))
    return Costs(np.array(costs), is_exact and is_unconditional)


def bounding_costs(dominance: Dominance) -> Iterator[tuple[int, Ints]]:
    """Yield variables, each with a cost for each of its cells that no move can ever lower.

    Values that are incomparable get two costs, which disagree.
    """
    net, tables = dominance.net, dominance.completions.tables
    changed = {x for family in net.moves.families for x in family.frees}
    changed.update(trade.variable for each in net.trade_offs for trade in each.trades)
    for x in sorted(set(range(len(net.space))) - changed - set(dominance.catalogue.indifferent)):
        if x not in tables:
            flips = enumerate(net.moves.flips[x].reach)
            reach = [net.classes.widened(x, below | 1 << value) for value, below in flips]
            # A move leads to a value that reaches fewer, or just the same.
            tiers = -len(reach) * np.array([own.bit_count() for own in reach])
            twins = np.array(list(map(reach.index, reach)))
            yield x, tiers + twins
            if len(set(reach)) > len(set(tiers.tolist())):
                yield x, tiers - twins
        elif _has_one_direction(net, x) and (size := len(dominance.catalogue.numbers[x])):
            ranks = tables[x].ranks.low[:size]
            own = [costs_of(dominance, x).of_cells[:size]] if net.rules_of[x] else [ranks, -ranks]
            yield from ((x, each) for each in own)


def _has_one_direction(net: Net, x: int) -> bool:
    """Return whether a number's rules, if any, give one direction, and no classes upset it."""
    directions = {rule.direction for rule in net.rules_of[x]}
    classes = {net.classes.of(x, code) for code in range(net.space.sizes[x])}
    return (
        None not in directions and len(directions) <= 1 and len(classes) in (1, net.space.sizes[x])
    )


def strongest_first(dominance: Dominance, items: Ints) -> Ints:
    """Return an order of the items in which those that are likely to beat many come early.

    An item's strength is the share of the items that it is as good as in each variable, multiplied
    over the variables. A blank counts as the worst value.
    """
    strength = np.zeros(len(items))
    for x, cells in enumerate(items.T):
        if dominance.net.rules_of[x]:
            counts = np.bincount(cells + 1)
            costs = costs_of(dominance, x).of_cells[: len(counts) - 1].astype(int)
            costs = np.append(costs.max(initial=0), costs) - costs.min(initial=0)
            as_good = np.bincount(costs, counts)[::-1].cumsum()[::-1]
            strength += np.log1p(as_good[costs])[cells + 1]
    return np.argsort(-strength, kind="stable")


def as_points(dominance: Dominance, items: Ints) -> Floats | None:
    """Return points, of which lower is better, that are ordered just as these distinct items are.

    Return None if there are none, as the model is not plain or an item has a blank.
    """
    if dominance.net.wider_statements or (items < 0).any():
        return None
    objectives: list[Ints] = []
    for x, cells in enumerate(items.T):
        costs = costs_of(dominance, x)
        objectives += _objectives(costs.of_cells, cells)
        if not costs.is_exact or len(objectives) > _MOST_OBJECTIVES:
            return None
    return np.stack(objectives, axis=1, dtype=float)


def _objectives(costs: Ints, cells: Ints) -> Iterator[Ints]:
    """Yield one variable's coordinates.

    Two different values of equal cost are incomparable. They get two coordinates, which disagree.
    """
    used = np.flatnonzero(np.bincount(cells))
    if len(used) > 1:
        own = costs[used].astype(int)
        if np.bincount(own - own.min()).max() == 1:
            yield costs[cells]
        else:
            tiers = costs[cells].astype(int) * (used[-1] + 1)
            yield from (tiers + cells, tiers - cells)


def pareto_layers(points: Floats, wanted: float) -> Ints:
    """Return each point's front, from 1. Fronts past those of the `wanted` number may be 0."""
    import moocore

    if points.shape[1] == 1:  # moocore takes two or more
        return np.unique(points[:, 0], return_inverse=True)[1] + 1
    layers = np.zeros(len(points), dtype=int)
    left = np.arange(len(points))
    fronts = _FRONTS_ONE_BY_ONE if wanted < len(points) else 0
    for number in range(1, fronts + 1):
        is_front = moocore.is_nondominated(points[left], keep_weakly=True)
        layers[left[is_front]], left = number, left[~is_front]
        if len(points) - len(left) >= wanted:
            return layers
    ranks = moocore.pareto_rank(points[left])
    layers[left] = fronts + 1 + ranks - ranks.min()
    return layers
