"""Writes a learned CPT as rules that read well.

A solver fills in every cell, also those on which the data is silent. So the order that comparisons
support is written apart from its completion, which is marked as a guess. Rows with the same order
are merged, and each rule's comment gives the weight of the comparisons for and against it.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from math import prod

import numpy as np

from logicpref.base.arrays import Bools, totals
from logicpref.base.masks import members, unpack
from logicpref.learning.cpnet.evidence import Cells
from logicpref.learning.orders import (
    BEYOND_THE_DATA,
    NO_DATA,
    merge_rows,
    order_of,
    rules_that_give,
)
from logicpref.model.cpnet.rules import Order, Rule, Tiers
from logicpref.model.domain.conditions import cube_conditions


def rules_for(cells: Cells, choice: Bools, *, guess: bool) -> list[Rule]:
    """Return the rules of a CPT. They order two values only where comparisons support that.

    With `guess`, further rules complete each order, and give the rows that no comparison touches
    the order that is most usual over all rows.
    """
    evidence = cells.evidence
    if evidence.size < 2:
        return []
    usual, shape = _usual_order(cells), evidence.shape(cells.parents)
    supported = np.zeros(len(cells), dtype=bool)
    supported[cells.cell[cells.agreement(choice)]] = True
    known_rows: dict[Order, list[int]] = defaultdict(list)
    guessed_rows: dict[tuple[int, ...], list[int]] = defaultdict(list)
    relations = (_relations(cells, choice, among) for among in (cells.mentioned, supported))
    for row, chosen, agreed in zip(cells.seen.tolist(), *relations):
        ranking = _total_order(chosen, usual)
        place = np.argsort(ranking)
        known = order_of(agreed & (place[:, np.newaxis] < place))
        known_rows[known].append(row)
        if sum(below.bit_count() for below in known) < evidence.pairs:
            guessed_rows[ranking].append(row)
    rules = _with_support(cells, shape, merge_rows(shape, known_rows))
    if not guess:
        return rules
    for cube, ranking in merge_rows(shape, guessed_rows):
        conditions = cube_conditions(cells.parents, shape, cube)
        rules.append(Rule(evidence.variable, _chain(ranking), conditions, comment=BEYOND_THE_DATA))
    if len(cells.seen) < prod(shape):
        rules.append(Rule(evidence.variable, _chain(usual), otherwise=bool(rules), comment=NO_DATA))
    return rules


def _chain(values: Iterable[int]) -> Tiers:
    return tuple((value,) for value in values)


def _usual_order(cells: Cells) -> list[int]:
    """Return the values by their wins less their losses over all rows, the best first."""
    evidence = cells.evidence
    wins, losses = (
        totals(side, evidence.weight, evidence.size) for side in (evidence.upper, evidence.lower)
    )
    return list(np.argsort(losses - wins, kind="stable").tolist())


def _relations(cells: Cells, choice: Bools, among: Bools) -> Bools:
    """Return `above[row, u, v]`: whether the choice puts u above v in a cell that is `among`."""
    size, shape = cells.evidence.size, (len(cells.seen), cells.evidence.pairs)
    high, low = np.tril_indices(size, -1)
    above = np.zeros((len(cells.seen), size, size), dtype=bool)
    above[:, high, low] = (among & choice).reshape(shape)
    above[:, low, high] = (among & ~choice).reshape(shape)
    return above


def _total_order(above: Bools, usual: list[int]) -> tuple[int, ...]:
    """Return a linear extension of `above`, if it is acyclic. The usual order breaks ties."""
    left = list(usual)
    beaten = above.sum(axis=0)
    order = []
    while left:
        order.append(min(left, key=beaten.tolist().__getitem__))
        left.remove(order[-1])
        beaten -= above[order[-1]]
    return tuple(order)


def _with_support(
    cells: Cells, shape: list[int], cubes: list[tuple[list[int], Order]]
) -> list[Rule]:
    """Return the rules of these cubes, each with a comment that counts its evidence.

    "support" is the weight of the comparisons that the rule explains. "against" is the weight of
    those that it orders the other way and that no rule explains.
    """
    evidence = cells.evidence
    cube_at = np.zeros(shape, dtype=np.int32)
    for number, (cube, _) in enumerate(cubes):
        cube_at[np.ix_(*map(members, cube))] = number
    cube_of = cube_at.ravel()[cells.seen][cells.cell // evidence.pairs]
    above = np.array([[unpack(below, evidence.size) for below in order] for _, order in cubes])
    above = above.reshape(-1, evidence.size, evidence.size).astype(bool)
    is_explained = above[cube_of, evidence.upper, evidence.lower].any(axis=0)
    rules = []
    for number, (cube, order) in enumerate(cubes):
        rows = np.flatnonzero((cube_of == number).any(axis=0))
        upper, lower, weight = evidence.upper[rows], evidence.lower[rows], evidence.weight[rows]
        for tiers in rules_that_give(order):
            rule = Rule(evidence.variable, tiers, cube_conditions(cells.parents, shape, cube))
            own = np.array([unpack(below, evidence.size) for below in rule.order(evidence.size)])
            support = round(weight @ own[upper, lower], 2)
            against = round(weight @ (own[lower, upper] & ~is_explained[rows]), 2)
            comment = f"support {support:.10g}" + (f", against {against:.10g}" if against else "")
            rules.append(replace(rule, comment=comment))
    return rules
