"""`Circuit`: all the feasible outcomes as one AND/OR graph, which each query passes through once.

The graph is a smooth d-DNNF (Darwiche and Marquis 2002). A leaf stands for one value of one
variable. Any other node is a disjunction of *rows* that exclude each other, and a row is a
conjunction of nodes over disjoint variables. So an outcome is feasible just if it is the leaves of
a tree that takes one row at each node. In a join tree, a node is a tuple of a separator, and its
rows are the tuples of the cluster that extend it.

Nodes are numbered: first the leaves, in the order of `Space.offsets`, then the constants true and
false, and then the others, with the root last. Those are kept in layers. A layer refers only to
earlier ones, so numpy evaluates it all at once.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Floats, Ints


class Layer(NamedTuple):
    """Nodes of which none lies below another, with all their rows.

    Attributes:
        children: A column for each row, which holds its nodes. Short rows are padded with true.
        owners: The node of each row.
    """

    children: Ints
    owners: Ints


def constants(leaves: int) -> tuple[int, int]:
    """Return the nodes true and false of a circuit with so many leaves."""
    return leaves, leaves + 1


def _merged(layers: Sequence[Layer]) -> list[Layer]:
    """Merge layers of the same height and width, as a call of numpy costs more than a small one."""
    heights = np.zeros(layers[-1].owners[-1] + 1, dtype=int)
    alike = defaultdict(list)
    for layer in layers:
        heights[layer.owners] = height = heights[layer.children].max() + 1
        alike[height, len(layer.children)].append(layer)
    return [Layer(*map(np.hstack, zip(*alike[key]))) for key in sorted(alike)]


class Circuit:
    """It never changes, so threads can share it.

    Queries take an array with an entry for each leaf. `allowed` says which values an outcome may
    have. `costs` are added up over an outcome's values, and are infinite for the values that it may
    not have. Whole costs are exact as long as their sums stay under 2^52.
    """

    def __init__(self, leaves: int, layers: Sequence[Layer]) -> None:
        """Keep only the nodes that the root reaches."""
        reached = np.zeros(layers[-1].owners[-1] + 1, dtype=bool)
        reached[: leaves + 2] = reached[-1] = True
        kept = []
        for layer in reversed(layers):
            if (rows := reached[layer.owners]).any():
                kept.append((layer.children[:, rows], layer.owners[rows]))
                reached[kept[-1][0]] = True
        number = np.cumsum(reached) - 1
        self.leaves = leaves
        self.layers = _merged([Layer(*map(number.take, layer)) for layer in reversed(kept)])
        self._size = int(number[-1]) + 1

    def _on_nodes(self, leaves: Ints | Floats | Bools, true: float, false: float) -> Floats:
        values = np.full(self._size, false, dtype=leaves.dtype)
        values[: self.leaves], values[self.leaves] = leaves, true
        return values  # type: ignore[return-value]

    def _rows_that_hold(self, allowed: Bools) -> list[Bools]:
        """The upward pass: return, for each layer, which rows the allowed values can satisfy."""
        holds = self._on_nodes(allowed, True, False)
        found: list[Any] = []
        for layer in self.layers:
            found.append(rows := holds.take(layer.children).all(axis=0))
            holds[layer.owners[rows]] = True
        return found

    def _downward(self, allowed: Bools) -> tuple[Bools, list[Ints]]:
        """Return which nodes some outcome uses, and for each layer, which rows."""
        reached, used = np.zeros(self._size, dtype=bool), []
        reached[-1] = True
        for layer, holds in zip(reversed(self.layers), reversed(self._rows_that_hold(allowed))):
            used.append((holds & reached.take(layer.owners)).nonzero()[0])
            reached[layer.children.take(used[-1], axis=1)] = True
        return reached, used[::-1]

    def layers_in_use(self, allowed: Bools) -> Iterator[Layer]:
        """Yield each layer, from the leaves up, with just the rows that some outcome uses."""
        for layer, rows in zip(self.layers, self._downward(allowed)[1]):
            yield Layer(layer.children.take(rows, axis=1), layer.owners.take(rows))

    def has_outcome(self, allowed: Bools) -> bool:
        return bool(self._rows_that_hold(allowed)[-1].any())

    def possible(self, allowed: Bools) -> Bools:
        """Return which values some outcome has. If there is no outcome, none is possible."""
        return self._downward(allowed)[0][: self.leaves]

    def count(self, allowed: Bools) -> int:
        """Return the number of outcomes. The array holds Python integers, so it is exact."""
        counts = self._on_nodes(np.ones(self.leaves, dtype=object), 1, 0)
        for children, owners in self.layers_in_use(allowed):
            np.add.at(counts, owners, counts[children].prod(axis=0))
        return int(counts[-1])

    def _least_below(self, costs: Floats) -> tuple[Floats, list[Floats]]:
        """The upward pass in the min-sum semiring: return the least cost of each node and row."""
        least, of_rows = self._on_nodes(costs, 0, np.inf), []
        for layer in self.layers:
            of_rows.append(least.take(layer.children).sum(axis=0))
            np.minimum.at(least, layer.owners, of_rows[-1])
        return least, of_rows

    def least(self, costs: Floats) -> Floats:
        """Return the least cost of any outcome, as an array with no axis."""
        return np.asarray(self._least_below(costs)[0][-1])

    def cheapest(self, costs: Floats) -> Ints | None:
        """Return the values of an outcome of least cost, in ascending order, or None."""
        least, of_rows = self._least_below(costs)
        if least[-1] == np.inf:
            return None
        reached, taken = np.zeros(self._size, dtype=bool), np.empty(self._size, dtype=np.intp)
        reached[-1] = True
        for layer, own in zip(reversed(self.layers), reversed(of_rows)):
            rows = reached.take(layer.owners).nonzero()[0]
            rows = rows[own.take(rows) == least.take(layer.owners.take(rows))]
            owners = layer.owners.take(rows)
            taken[owners] = rows  # of a node's cheapest rows, this keeps one
            reached[layer.children.take(taken.take(owners), axis=1)] = True
        return reached[: self.leaves].nonzero()[0]

    def least_with_each(self, costs: Floats) -> Floats:
        """Return, for each value, the least cost of an outcome that has it (its min-marginal)."""
        least, of_rows = self._least_below(costs)
        through = np.full(self._size, np.inf)
        through[-1] = least[-1]
        for layer, own in zip(reversed(self.layers), reversed(of_rows)):
            rows = (own < np.inf).nonzero()[0]
            owners, children = layer.owners.take(rows), layer.children.take(rows, axis=1)
            whole = through.take(owners) - least.take(owners) + own.take(rows)
            np.minimum.at(through, children.ravel(), np.tile(whole, len(children)))
        return through[: self.leaves]
