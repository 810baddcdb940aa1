"""Fits one chain: the variables in the order of their importance, each with an order of its values.

1. Nodes are picked greedily. The next is the variable that best predicts the comparisons which it
   would decide. Its values may be ordered differently under each value of one earlier variable.
2. Each node is then moved to the place where the chain makes the fewest errors. That finds a
   variable that seldom differs but always decides.
3. The *supported* nodes are those up to the point past which the rest explain no more than they
   cost. The others are guesses.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, Ints, totals
from logicpref.learning.priority.pairs import Pairs
from logicpref.learning.priority.value_orders import ValueOrder, best_order, information, tally
from logicpref.model.domain.conditions import Condition, Conditions
from logicpref.solvers.deadline import Deadline

_PRIOR_PAIRS = (
    4  # a node's information is spread over so many more pairs, so few cannot win by luck
)
_MOST_PARENTS_TRIED = 8  # the first in the chain; after so many, few comparisons are left
_CONDITIONAL_TRIED = 2  # of the variables and parents that look best in a quick count
CLEAR_GAIN = 3.0
"""The nats beyond its cost that a chain, a merge or a condition must gain: twenty to one."""
_PASSES = 4  # over all nodes; a third pass seldom moves one


class Node(NamedTuple):
    """A `variable`, with an order of its values under each of some conditions, or under none."""

    variable: int
    orders: tuple[tuple[Conditions, ValueOrder], ...]
    cost: float

    @classmethod
    def of(cls, x: int, order: ValueOrder) -> "Node":
        return cls(x, (((), order),), order.cost)

    @property
    def parents(self) -> set[int]:
        return {x for x, _ in self.orders[0][0]}

    def signs(self, pairs: Pairs, rows: Ints) -> Floats:
        """Return 1 where it favours the winner, -1 the loser, and 0 neither. Rows are in order."""
        signs = np.zeros(len(rows))
        for conditions, order in self.orders:
            own = pairs.within(rows, conditions)
            signs[np.searchsorted(rows, own)] = order.signs(pairs, self.variable, own)
        return signs


class Context(NamedTuple):
    """Where a chain stands in a tree.

    Attributes:
        rows: the comparisons that reach it.
        above: the variables that are equal in all of those, and so may be tested.
        usual: the nodes of the chain that this one replaces in these rows, if any.
    """

    rows: Ints
    above: tuple[int, ...]
    usual: Sequence[Node] = ()


class Chain(NamedTuple):
    """Some `nodes`, the comparisons that each one `decides`, and how many are `supported`.

    `score` is the supported nodes' gain in log-likelihood at their rate of `noise`, less their
    cost.
    """

    nodes: list[Node]
    decides: list[Ints]
    supported: int
    noise: float
    score: float


def fit_chain(pairs: Pairs, context: Context, deadline: Deadline) -> Chain:
    """Return a chain of all the variables that vary and are not above it."""
    nodes = _greedy(pairs, context, deadline)
    for _ in range(_PASSES):
        chain = scored(pairs, context.rows, nodes)
        if deadline.passed or not _reinsert(pairs, context.rows, nodes, chain.noise):
            return chain
        nodes = list(_refitted(pairs, context, nodes))
    return scored(pairs, context.rows, nodes)


def scored(pairs: Pairs, rows: Ints, nodes: Sequence[Node]) -> Chain:
    """Return the chain of these nodes. The noise is that of the supported ones."""
    decides, tallies = [], np.zeros((len(nodes), 2))
    for at, node in enumerate(nodes):
        differs = pairs.differs[rows, node.variable]
        decides.append(rows[differs])
        rows = rows[~differs]
        tallies[at] = tally(node.signs(pairs, decides[-1]), pairs.weights[decides[-1]])
    costs = np.array([node.cost for node in nodes]) + np.log(np.arange(len(nodes), 0, -1))
    costs[:1] += CLEAR_GAIN
    sums = np.vstack([[0, 0], tallies.cumsum(axis=0)])
    scores = np.array([information(*own) for own in sums]) - np.append(0, costs.cumsum())
    supported = int(scores.argmax())
    right, wrong = sums[supported or -1]
    noise = min(0.5, (wrong + 0.5) / (right + wrong + 1))
    return Chain(list(nodes), decides, supported, noise, float(scores[supported]))


def _usual_orders(context: Context) -> dict[int, ValueOrder]:
    return {node.variable: node.orders[0][1] for node in context.usual if not node.parents}


def _greedy(pairs: Pairs, context: Context, deadline: Deadline) -> list[Node]:
    rows, above, usual = context.rows, list(context.above), _usual_orders(context)
    left = [node.variable for node in context.usual] or pairs.varying
    left, nodes = [x for x in left if x not in above], []
    while left:
        free = [x for x in left if pairs.earlier[x].isdisjoint(left)]
        tried = free if len(rows) and not deadline.passed else free[:1]
        decided = {x: rows[pairs.differs[rows, x]] for x in tried}
        found = [Node.of(x, best_order(pairs, x, own, usual.get(x))) for x, own in decided.items()]
        merits = [_merit(pairs, node, decided[node.variable], len(left)) for node in found]
        if len(rows) and not deadline.passed:
            for node in _conditional(pairs, rows, found, above):
                found.append(node)
                merits.append(_merit(pairs, node, decided[node.variable], len(left)))
        # Where a branch has too few comparisons to tell, it goes on as the wider chain did.
        is_unclear = max(merits)[0] <= 0 and bool(context.usual)
        node = found[0 if is_unclear else merits.index(max(merits))]
        nodes.append(node)
        above.append(node.variable)
        left.remove(node.variable)
        rows = rows[~pairs.differs[rows, node.variable]]
    return nodes


def _merit(pairs: Pairs, node: Node, rows: Ints, choices: int) -> tuple[float, float]:
    """Return a node's net information for each comparison, or 0, and then its smoothed accuracy.

    The second decides among guesses, for which a conditional order is too much to claim.
    """
    right, wrong = tally(node.signs(pairs, rows), pairs.weights[rows])
    size = right + wrong + _PRIOR_PAIRS
    net = information(right, wrong) - node.cost - math.log(choices)
    return max(0, net) / size, -1 if node.parents else (right - wrong - node.cost / 2) / size


def _conditional(
    pairs: Pairs, rows: Ints, plain: Sequence[Node], above: Sequence[int]
) -> Iterator[Node]:
    """Yield the likeliest nodes whose order depends on an earlier variable.

    They are found by a quick count, in which each two values follow their own majority.
    """
    plain = [node for node in plain if not pairs.net.rules_of[node.variable]]
    variables = np.array([node.variable for node in plain], dtype=int)
    row, column = np.nonzero(pairs.differs[np.ix_(rows, variables)])
    if not len(row):
        return
    better, worse = (
        side[rows[row], variables[column]].astype(int) for side in (pairs.better, pairs.worse)
    )
    low, high = np.where(
        np.isin(variables, list(pairs.numbers))[column], 0, np.sort([better, worse], axis=0)
    )
    base = int(high.max()) + 1
    cells, cell = np.unique((column * base + low) * base + high, return_inverse=True)
    weights, costs = pairs.weights[rows[row]], np.array([node.cost for node in plain])
    sizes, signed = totals(column, weights, len(plain)), weights * np.sign(better - worse)
    found = []
    for parent in above[:_MOST_PARENTS_TRIED]:
        for parts, part in pairs.partitions(parent, rows):
            leads = totals(part[row] * len(cells) + cell, signed, len(parts) * len(cells))
            margins = totals(np.tile(cells // base**2, len(parts)), np.abs(leads), len(plain))
            gains = np.array(list(map(information, (sizes + margins) / 2, (sizes - margins) / 2)))
            merits = (gains - len(parts) * costs) / (sizes + _PRIOR_PAIRS)
            found.append((merits.max(), int(merits.argmax()), parts))
    found.sort(key=lambda each: -each[0])
    for merit, at, parts in found[:_CONDITIONAL_TRIED]:
        if merit > 0 and (node := _under(pairs, rows, plain[at], parts, len(found))).parents:
            yield node


def _under(pairs: Pairs, rows: Ints, plain: Node, parts: Sequence[Condition], choices: int) -> Node:
    """Return the node with an order for each part. Parts that have the same order are joined."""
    x, usual = plain.variable, plain.orders[0][1]
    rows, orders = rows[pairs.differs[rows, x]], list[tuple[Condition, ValueOrder]]()
    for part in parts:
        order = best_order(pairs, x, pairs.within(rows, (part,)), usual)
        same = next((at for at, (_, known) in enumerate(orders) if known.is_like(order)), None)
        if same is None:
            orders.append((part, order))
        else:
            values = orders[same][0].values | part.values
            orders[same] = Condition(part.variable, values), order
    if len(orders) == 1:
        return plain
    cost = usual.cost + math.log(choices) + sum(order.cost for _, order in orders)
    return Node(x, tuple(((part,), order) for part, order in orders), cost)


def _reinsert(pairs: Pairs, rows: Ints, nodes: list[Node], noise: float) -> bool:
    """Move each node to its best place, if that gains enough. Return whether any moved."""
    weights, has_moved = pairs.weights[rows], False
    # A comparison that turns from wrong to right raises the margin by twice its weight.
    least_gain = math.log(len(nodes) + 1) / max(math.log(1 / noise - 1) / 2, 1e-9)
    signs = {node.variable: node.signs(pairs, rows).astype(np.int8) for node in nodes}
    for x in [node.variable for node in nodes]:
        here = next(at for at, node in enumerate(nodes) if node.variable == x)
        own = nodes.pop(here)
        differs = pairs.differs[rows, x]
        others = np.array([*(signs[node.variable][differs] for node in nodes), differs[differs]])
        first = (others != 0).argmax(axis=0)
        otherwise = np.where(first < len(nodes), others[first, np.arange(len(first))], 0)
        # Its present order was fitted to the few comparisons that reach it, so a second is tried.
        candidates = (
            [own]
            if own.parents
            else [own, Node.of(x, best_order(pairs, x, rows[differs], own.orders[0][1]))]
        )
        changes = [each.signs(pairs, rows[differs]) - otherwise for each in candidates]
        by_place = [totals(first, weights[differs] * each, len(nodes) + 1) for each in changes]
        margins = np.cumsum(np.array(by_place)[:, ::-1], axis=1)[:, ::-1]
        low, high = _places(pairs.earlier, nodes, own)
        which, there = np.unravel_index(
            margins[:, low:high].argmax(), (len(candidates), high - low)
        )
        if margins[which, low + there] > margins[0, here] + least_gain:
            own = candidates[which]._replace(cost=own.cost)
            here, signs[x], has_moved = (
                low + int(there),
                own.signs(pairs, rows).astype(np.int8),
                True,
            )
        nodes.insert(here, own)
    return has_moved


def _places(earlier: Mapping[int, set[int]], nodes: Sequence[Node], own: Node) -> tuple[int, int]:
    """Return the range of places where a node comes after its parents and before its children."""
    needs = own.parents | earlier[own.variable]
    after = (at + 1 for at, node in enumerate(nodes) if node.variable in needs)
    before = (at for at, n in enumerate(nodes) if own.variable in n.parents | earlier[n.variable])
    return max(after, default=0), min(before, default=len(nodes)) + 1


def _refitted(pairs: Pairs, context: Context, nodes: Sequence[Node]) -> Iterator[Node]:
    """Yield the nodes with their orders fitted to the comparisons that now reach them."""
    usual = _usual_orders(context)
    for node, rows in zip(nodes, scored(pairs, context.rows, nodes).decides):
        x = node.variable
        plain = Node.of(x, best_order(pairs, x, rows, usual.get(x)))
        if node.parents:
            plain = _under(pairs, rows, plain, [part for (part,), _ in node.orders], len(nodes))
        yield plain
