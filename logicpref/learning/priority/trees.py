"""Grows a lexicographic preference tree from a chain, where the data shows more than a chain says.

Two things can make a node err more than the noise explains:

- Two of its values are equally good, so that the next variable decides between them. They are
  merged if the whole tree then scores better.
- It matters this much only under some values of an earlier variable. A likelihood-ratio test finds
  such a condition. The chain is split there if two new chains together score better than the rest
  of the old one.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, Ints, totals
from logicpref.base.masks import full, mask_of
from logicpref.learning.priority.chains import CLEAR_GAIN, Chain, Context, fit_chain, scored
from logicpref.learning.priority.pairs import Pairs
from logicpref.learning.priority.value_orders import wins_among
from logicpref.model.domain.conditions import Condition, Conditions
from logicpref.solvers.deadline import Deadline

_MERGES_TRIED = 4  # in a row without success; each takes the fit of a whole tree
_FEWEST_TO_MERGE = 6  # comparisons of the two values
_LEAST_MINORITY = 0.25  # of those, for the two values to look like a coin flip
_SPLITS_TRIED = 4  # in each chain; each takes the fits of two


class Branch(NamedTuple):
    """A stretch of a tree without splits.

    Attributes:
        conditions: the tests on the way to it, from the root.
        chain: its nodes. If the tree splits after them, they are all supported.
        below: the variables that come after the split, if there is one.
    """

    conditions: Conditions
    chain: Chain
    below: tuple[int, ...] = ()


@dataclass(frozen=True)
class Tree:
    """The `branches` from the root down, and the `pairs` with equally good values merged."""

    pairs: Pairs
    branches: list[Branch]

    @property
    def score(self) -> float:
        return sum(branch.chain.score for branch in self.branches)

    @cached_property
    def noise(self) -> float:
        """The weighted share of the comparisons that it decides for the loser."""
        wrong = sum(
            self.pairs.weights[rows] @ (node.signs(self.pairs, rows) < 0)
            for _, chain, _ in self.branches
            for node, rows in zip(chain.nodes, chain.decides)
        )
        return float(wrong / (self.pairs.weights.sum() or 1))


def learn_tree(pairs: Pairs, deadline: Deadline) -> Tree:
    """Return a likely tree. When time is up, it stops growing and is still complete."""
    tree, first = _grown(pairs, deadline)
    while True:
        for x, one, other in islice(_coin_flips(tree.pairs, first), _MERGES_TRIED):
            if deadline.passed:
                return tree
            merged, chain = _grown(tree.pairs.with_equally_good(x, one, other), deadline)
            if merged.score > tree.score + 2 * math.log(len(pairs.seen[x])) + CLEAR_GAIN:
                tree, first = merged, chain
                break
        else:
            return tree


def _grown(pairs: Pairs, deadline: Deadline) -> tuple[Tree, Chain]:
    """Return a tree with no further merges, and the chain that it started as."""
    constant = tuple(x for x in range(len(pairs.space)) if x not in pairs.varying)
    context = Context(np.flatnonzero(pairs.differs.any(axis=1)), constant)
    chain = fit_chain(pairs, context, deadline)
    return Tree(pairs, list(_branches(pairs, context, chain, (), deadline))), chain


def _coin_flips(pairs: Pairs, chain: Chain) -> Iterator[tuple[int, int, int]]:
    """Yield a variable and two of its values that beat each other about equally often."""
    for node, rows in islice(zip(chain.nodes, chain.decides), chain.supported + 1):
        x = node.variable
        seen = np.unique([pairs.better[rows, x], pairs.worse[rows, x]])
        is_stated = pairs.net.rules_of[x] or any(x in own for own in pairs.net.parents.values())
        if x in pairs.numbers or len(seen) <= 2 or is_stated or node.parents:
            continue
        wins = wins_among(seen, pairs.better[rows, x], pairs.worse[rows, x], pairs.weights[rows])
        for upper, lower in pairwise(node.orders[0][1].ranks[seen].argsort().tolist()):
            size = wins[upper, lower] + wins[lower, upper]
            if size >= _FEWEST_TO_MERGE and wins[lower, upper] >= _LEAST_MINORITY * size:
                yield x, int(seen[upper]), int(seen[lower])


def _branches(
    pairs: Pairs, context: Context, chain: Chain, conditions: Conditions, deadline: Deadline
) -> Iterator[Branch]:
    """Yield the branches of the subtree that starts as this chain."""
    for at, sides, cost in islice(_likely_splits(pairs, context, chain), _SPLITS_TRIED):
        if deadline.passed:
            break
        above = (*context.above, *(node.variable for node in chain.nodes[:at]))
        rows = np.setdiff1d(context.rows, np.concatenate([context.rows[:0], *chain.decides[:at]]))
        contexts = [Context(pairs.within(rows, (side,)), above, chain.nodes[at:]) for side in sides]
        chains = [fit_chain(pairs, each, deadline) for each in contexts]
        # The two chains do not pay again for the orders that they take over.
        unsplit = scored(
            pairs,
            rows,
            [node._replace(cost=node.cost * bool(node.parents)) for node in chain.nodes[at:]],
        )
        if sum(each.score for each in chains) > unsplit.score + cost:
            score = chain.score - unsplit.score - cost
            head = Chain(chain.nodes[:at], chain.decides[:at], at, chain.noise, score)
            yield Branch(conditions, head, tuple(node.variable for node in chain.nodes[at:]))
            for side, own, found in zip(sides, contexts, chains):
                yield from _branches(pairs, own, found, (*conditions, side), deadline)
            return
    yield Branch(conditions, chain)


def _likely_splits(
    pairs: Pairs, context: Context, chain: Chain
) -> Iterator[tuple[int, tuple[Condition, Condition], float]]:
    """Yield a place in the chain, the two sides of a condition, and the cost of naming that."""
    for at in range(min(chain.supported + 1, len(chain.nodes) - 1)):
        rows, above = chain.decides[at], (*context.above, *(n.variable for n in chain.nodes[:at]))
        signs, weights = chain.nodes[at].signs(pairs, rows), pairs.weights[rows]
        found = [
            _best_cut(pairs, x, rows, weights * (signs > 0), weights * (signs < 0)) for x in above
        ]
        if not found:
            continue
        gain, side, cost = max(found, key=lambda each: each[0] - each[2])
        cost += math.log(len(above))
        if gain > cost:
            rest = Condition(side.variable, full(pairs.space.sizes[side.variable]) ^ side.values)
            yield at, (side, rest), cost


def _best_cut(
    pairs: Pairs, x: int, rows: Ints, right: Floats, wrong: Floats
) -> tuple[float, Condition, float]:
    """Return the values of x that best separate a node's errors: the gain, the test and its cost.

    Numbers are cut at a threshold. Listed values are sorted by their accuracy first, which finds
    the best subset (Breiman and others 1984).
    """
    codes, which = np.unique(pairs.better[rows, x], return_inverse=True)
    if len(codes) < 2 or (x in pairs.numbers and x in pairs.classes.variables):
        return 0.0, Condition(x, 0), 0.0
    counts = np.array([totals(which, each, len(codes)) for each in (right, wrong)])
    is_number = x in pairs.numbers
    order = (
        np.arange(len(codes))
        if is_number
        else np.argsort((counts[1] + 0.5) / (counts.sum(axis=0) + 1))
    )
    first, whole = counts[:, order].cumsum(axis=1)[:, :-1], counts.sum(axis=1, keepdims=True)
    gains = _log_likelihood(first) + _log_likelihood(whole - first) - _log_likelihood(whole)
    cut = int(gains.argmax()) + 1
    if is_number:
        return float(gains.max()), Condition(x, full(int(codes[cut]))), math.log(len(codes))
    values = pairs.classes.widened(x, mask_of(codes[order[:cut]].tolist()))
    return float(gains.max()), Condition(x, values), (len(codes) - 2) * math.log(2)


def _log_likelihood(counts: Floats) -> Floats:
    """Return the binomial log-likelihood of each column of right and wrong, at its own rate."""
    counts = counts.clip(1e-300)
    return np.asarray((counts * np.log(counts / counts.sum(axis=0))).sum(axis=0))
