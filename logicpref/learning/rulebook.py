"""Turns a learned table into rules that read well: merged rows, each with its support."""

from collections.abc import Iterable, Mapping
from math import prod
from typing import TypeVar

import numpy as np

from logicpref.learning.evidence import Cells, Fit
from logicpref.model.arrays import Bools, Floats, Ints, totals
from logicpref.model.conditions import cube_conditions
from logicpref.model.masks import cover, members, pack
from logicpref.model.net import Net
from logicpref.model.rules import Rule
from logicpref.model.space import Space

T = TypeVar("T")

NO_DATA = "no data: a guess"


def net_of(space: Space, fits: Iterable[Fit], *, guess: bool) -> Net:
    return Net(space, tuple(rule for fit in fits for rule in rules_for(*fit, guess=guess)))


def rules_for(cells: Cells, choice: Bools, *, guess: bool) -> list[Rule]:
    """With `guess`, rows that no comparison touches get the order that is best over all rows."""
    evidence = cells.evidence
    if evidence.size < 2:
        return []
    usual = _usual_order(cells)
    shape = evidence.shape(cells.parents)
    rows_with: dict[tuple[int, ...], list[int]] = {}
    for row, above in zip(cells.seen.tolist(), _relations(cells, choice)):
        rows_with.setdefault(_total_order(above, usual), []).append(row)
    found = merged(shape, rows_with)
    rule_at = np.zeros(shape, dtype=np.int32)
    for number, (cube, _) in enumerate(found):
        rule_at[np.ix_(*map(members, cube))] = number
    rule_of = rule_at.ravel()[cells.seen][cells.cell // evidence.pairs]
    rules = [
        Rule(
            evidence.variable,
            tuple((value,) for value in order),
            cube_conditions(cells.parents, shape, cube),
            comment=comment,
        )
        for (cube, order), comment in zip(found, _support(cells, rule_of, [o for _, o in found]))
    ]
    if guess and len(cells.seen) < prod(shape):
        tiers = tuple((value,) for value in usual)
        rules.append(Rule(evidence.variable, tiers, otherwise=bool(rules), comment=NO_DATA))
    return rules


def merged(shape: list[int], rows_with: Mapping[T, list[int]]) -> list[tuple[list[int], T]]:
    """The rows that share an order, as few cubes as a greedy cover finds, in table order."""
    found = []
    for order, rows in rows_with.items():
        grid = np.zeros(prod(shape), dtype=bool)
        grid[rows] = True
        found += [(cube, order) for cube in cover(shape, pack(grid))]
    return sorted(found, key=lambda item: [values & -values for values in item[0]])


def _usual_order(cells: Cells) -> list[int]:
    evidence = cells.evidence
    wins, losses = (
        totals(side, evidence.weight, evidence.size) for side in (evidence.upper, evidence.lower)
    )
    return list(np.argsort(losses - wins, kind="stable").tolist())


def _relations(cells: Cells, choice: Bools) -> Bools:
    """`[row, u, v]`: whether the choice puts u above v, for the pairs that the data mentions."""
    size, shape = cells.evidence.size, (len(cells.seen), cells.evidence.pairs)
    high, low = np.tril_indices(size, -1)
    above = np.zeros((len(cells.seen), size, size), dtype=bool)
    above[:, high, low] = (cells.mentioned & choice).reshape(shape)
    above[:, low, high] = (cells.mentioned & ~choice).reshape(shape)
    return above


def _total_order(above: Bools, usual: list[int]) -> tuple[int, ...]:
    """Keeps to `above` if it has no circle, and follows the usual order where it is silent."""
    left = list(usual)
    beaten = above.sum(axis=0)
    order = []
    while left:
        order.append(min(left, key=beaten.tolist().__getitem__))
        left.remove(order[-1])
        beaten -= above[order[-1]]
    return tuple(order)


def _support(cells: Cells, rule_of: Ints, orders: list[tuple[int, ...]]) -> list[str]:
    """Per rule, the comparisons that it explains, and those in its rows that no rule explains."""
    evidence = cells.evidence
    place = np.argsort(np.array(orders).reshape(len(orders), evidence.size), axis=1)
    agrees = place[rule_of, evidence.upper] < place[rule_of, evidence.lower]
    once = np.stack([np.ones(len(evidence.rows), dtype=bool), rule_of[0] != rule_of[1]])

    def total(counted: Bools) -> Floats:
        return totals(rule_of, counted * once * evidence.weight, len(orders))

    return [
        f"support {support:.10g}" + (f", against {against:.10g}" if against else "")
        for support, against in zip(total(agrees).round(2), total(~agrees.any(axis=0)).round(2))
    ]
