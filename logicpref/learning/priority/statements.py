"""Writes a lexicographic preference tree as rules, priorities and indifferences.

Each branch becomes one priority under the branch's conditions. A variable gets a single rule if one
order serves it everywhere, and otherwise a rule for each branch. Whatever the data does not support
is written apart, and marked as a guess.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, Ints
from logicpref.base.masks import members
from logicpref.learning.orders import BEYOND_THE_DATA, NO_DATA, order_of, rules_that_give
from logicpref.learning.priority.chains import CLEAR_GAIN, Chain
from logicpref.learning.priority.pairs import Pairs
from logicpref.learning.priority.trees import Branch, Tree
from logicpref.learning.priority.value_orders import (
    ValueOrder,
    best_order,
    information,
    tally,
    wins_among,
)
from logicpref.learning.stated import Merged, merge_with_stated
from logicpref.model.cpnet.rules import Rule
from logicpref.model.cpnet.statements import NetStatement, PriorityRule
from logicpref.model.domain.conditions import Conditions, conjoin
from logicpref.solvers.deadline import Deadline

_NEAR_RIVAL = 1.5  # nats, or two comparisons; a smaller lead does not tell two variables apart


class _Use(NamedTuple):
    """One order of a variable, where it holds, and the comparisons that it decides."""

    conditions: Conditions
    order: ValueOrder
    rows: Ints
    is_supported: bool


def net_of(tree: Tree, deadline: Deadline, *, guess: bool) -> Merged:
    """Return the stated net with the tree's statements, or without `guess`, its supported ones."""
    priorities = [each for branch in tree.branches for each in _priorities(tree, branch, guess)]
    below: dict[int, set[int]] = defaultdict(set)
    uses = defaultdict(list)
    for priority in priorities:
        for x, later in priority.freeing():
            below[x] |= later
    for conditions, chain, _ in tree.branches:
        for at, (node, rows) in enumerate(zip(chain.nodes, chain.decides)):
            for own, order in node.orders:
                use = _Use(
                    (*conditions, *own), order, tree.pairs.within(rows, own), at < chain.supported
                )
                uses[node.variable].append(use)
    rules = [
        rule
        for x in sorted(uses)
        for use in _joined(tree, x, uses[x], below[x])
        for rule in _rules(tree.pairs, x, use, guess)
    ]
    stated = tree.pairs.net
    orders: list[NetStatement] = [*tree.pairs.merged, *rules]
    merged = merge_with_stated(stated, [*orders, *priorities], deadline)
    supported = [each for each in priorities if each.comment != BEYOND_THE_DATA]
    if merged.left_out and len(supported) < len(priorities):
        # A guess fits the data only together with the rest of the tree.
        return merge_with_stated(stated, [*orders, *supported], deadline)
    return merged


def _priorities(tree: Tree, branch: Branch, guess: bool) -> Iterator[PriorityRule]:
    """Yield a priority for the supported nodes, and one that guesses the order of the rest."""
    chain, conditions = branch.chain, conjoin(branch.conditions)
    tiers = [(node.variable,) for node in chain.nodes]
    sure = chain.supported if branch.below else _without_a_rival(tree.pairs, chain)
    shown, guessed = tiers[:sure], tiers[sure:]
    rest = tuple(sorted([*(x for (x,) in guessed), *branch.below]))
    if len(whole := (*shown, rest) if rest else tuple(shown)) > 1:
        rows = sum(map(len, chain.decides[:sure]))
        yield PriorityRule(whole, conditions, comment=f"decides {rows:,}")
    if guess and len(guessed) > 1:
        yield PriorityRule(tuple(guessed), conditions, comment=BEYOND_THE_DATA)


def _without_a_rival(pairs: Pairs, chain: Chain) -> int:
    """Return how many of the supported nodes come before one that has a rival.

    A rival is a later variable that explains the node's comparisons about as well.
    """
    for at, (node, rows) in enumerate(zip(chain.nodes[: chain.supported], chain.decides)):
        least = (
            information(*tally(node.signs(pairs, rows), pairs.weights[rows]))
            - node.cost
            - _NEAR_RIVAL
        )
        for other in (each.variable for each in chain.nodes[at + 1 :]):
            own = rows[pairs.differs[rows, other]]
            order = best_order(pairs, other, own)
            rival = information(*tally(order.signs(pairs, other, own), pairs.weights[own]))
            if node.variable not in pairs.earlier[other] and rival - order.cost >= least:
                return at
    return chain.supported


def _joined(tree: Tree, x: int, uses: Sequence[_Use], below: set[int]) -> Iterator[_Use]:
    """Join a variable's uses from the root down, wherever one order does as well as several.

    They are also joined where they would test a variable that x outweighs in another branch, which
    the language does not allow.
    """
    if len(uses) == 1:
        yield uses[0]
        return
    pairs, rows = tree.pairs, np.sort(np.concatenate([use.rows for use in uses]))
    shared = tuple(each[0] for each in takewhile(_are_equal, zip(*(u.conditions for u in uses))))
    order = best_order(pairs, x, rows, max(uses, key=lambda use: len(use.rows)).order)
    errors = [_errors(pairs, x, use.order, use.rows) for use in uses]
    noise = max(tree.noise, 1 / (2 + len(pairs.weights)))
    loss = (_errors(pairs, x, order, rows) - sum(errors)) * math.log(1 / noise - 1)
    sides = defaultdict(list)
    for use in uses:
        sides[use.conditions[len(shared)]].append(use)
    is_possible = below.isdisjoint(side.variable for side in sides)
    if is_possible and loss > math.lgamma(min(len(pairs.seen[x]), 4) + 1) + CLEAR_GAIN:
        for own in sides.values():
            yield from _joined(tree, x, own, below)
    else:
        yield _Use(shared, order, rows, any(use.is_supported for use in uses))


def _are_equal(conditions: Conditions) -> bool:
    return len(set(conditions)) == 1


def _errors(pairs: Pairs, x: int, order: ValueOrder, rows: Ints) -> float:
    return tally(order.signs(pairs, x, rows), pairs.weights[rows])[1]


def _rules(pairs: Pairs, x: int, use: _Use, guess: bool) -> Iterator[Rule]:
    """Yield rules for what the comparisons show of an order, and one that guesses the whole."""
    order, rows, conditions = use.order, use.rows, conjoin(use.conditions)
    signs = order.signs(pairs, x, rows)
    remark = BEYOND_THE_DATA if len(rows) else NO_DATA
    if order.direction:
        remark = _support(signs) if use.is_supported else remark
        if guess or use.is_supported:
            tiers = pairs.space[x].tiers(order.direction)
            yield Rule(x, tiers, conditions, comment=remark, direction=order.direction)
        return
    every = pairs.seen[x] if x in pairs.numbers else np.arange(pairs.space.sizes[x])
    values = np.array(sorted({pairs.classes.representative(x, value) for value in every.tolist()}))
    better, worse, ranks = pairs.better[rows, x], pairs.worse[rows, x], order.ranks[values]
    wins = wins_among(values, better, worse, pairs.weights[rows])
    shown = order_of((wins > wins.T) & (ranks[:, np.newaxis] < ranks) & use.is_supported)
    for positions in rules_that_give(shown):
        tiers = tuple(tuple(values[list(tier)].tolist()) for tier in positions)
        named = [value for tier in tiers for value in tier]
        yield Rule(
            x,
            tiers,
            conditions,
            comment=_support(signs[np.isin([better, worse], named).all(axis=0)]),
        )
    if guess and sum(len(members(own)) for own in shown) < math.comb(len(values), 2):
        tiers = tuple((value,) for value in values[ranks.argsort(kind="stable")].tolist())
        yield Rule(x, tiers, conditions, comment=remark)


def _support(signs: Floats) -> str:
    against = int((signs < 0).sum())
    return f"support {int((signs > 0).sum())}" + f", against {against}" * bool(against)
