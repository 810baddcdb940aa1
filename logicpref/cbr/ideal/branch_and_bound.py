"""An exact search for the ideal solution: branch and bound over a convex relaxation.

It needs a Hamming distance, and works in the grid's extended space. A node fixes the values of some
variables, leaves the others free, and has a range of beta. Nodes that leave the same variables free
form a batch, and numpy processes them together. One step of the search does this to the batch on
top of the stack:

1. `projected_gradient.descend` improves each node's point of the relaxation.
2. `lower_bounds.lower_bounds_of` bounds each node's loss from that point, which also narrows its
   range of beta.
3. Nodes that cannot beat the best solution so far (the incumbent) are pruned.
4. The rest all branch on one variable. Children that must violate a constraint are dropped, and the
   others are pushed in batches, so that the lowest bounds are explored first, depth first.

A node with no free variable is scored exactly, by `within_cells` if it has numbers. The relaxation
obeys `budgets`, but no other constraints, so the search is slow where those rule out all the likely
solutions.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Codes, Floats, Ints
from logicpref.cbr.distances import Hamming
from logicpref.cbr.ideal import curvature
from logicpref.cbr.ideal.lower_bounds import LowerBounds, lower_bounds_of
from logicpref.cbr.ideal.projected_gradient import descend
from logicpref.cbr.ideal.relaxation import Nodes, Regression, Relaxation
from logicpref.cbr.ideal.searches import SearchResult
from logicpref.cbr.ideal.within_cells import best_within
from logicpref.cbr.likelihood import Likelihood, Scored, slack
from logicpref.feasibility.search import OutcomeSearch
from logicpref.feasibility.solving import search_for
from logicpref.model.domain.space import Point
from logicpref.solvers.deadline import Deadline

_STEPS = 4  # gradient steps for each node; its children are warm-started from its point
_ROOT_STEPS = 30
_ROOT_ROUNDS = 3  # each narrows the range of beta, which gives the next a tighter bound
# A batch is large enough to hide Python's own time, and small enough for the cache and the clock.
_MOST_NODES = 128
_MOST_PAIR_CELLS = 250_000  # nodes times pairs
_MOST_VALUE_CELLS = 25_000  # nodes times values
_TIES_KEPT = 64  # on a plateau very many solutions tie, and only a few are shown
_TIES_FOLLOWED = 8  # how many nodes of a batch are kept although they can at best tie


class _Batch(NamedTuple):
    """Nodes that share the `free` variables."""

    free: Ints
    nodes: Nodes


def is_applicable(likelihood: Likelihood) -> bool:
    """Return whether the distance is Hamming and the relaxation is within the size limits."""
    is_hamming = isinstance(likelihood.distance, Hamming)
    return is_hamming and all(amount <= limit.most for limit, amount in _costs(likelihood))


def _costs(likelihood: Likelihood) -> list[tuple[limits.Limit, int]]:
    widest = max(likelihood.space.sizes)
    cells = widest * len(likelihood.grid.extended) * len(likelihood.weights)
    return [(limits.RELAXATION_VALUES, widest), (limits.RELAXATION_CELLS, cells)]


class RelaxationSolver:
    """Computes lower bounds from the convex relaxation of one problem.

    The other exact searches use it too, for a bound without any branching.
    """

    def __init__(self, likelihood: Likelihood, start: Scored) -> None:
        for limit, amount in _costs(likelihood):
            limit.check(amount, "this search")
        self.regression = Regression(likelihood)
        self._likelihood, self._start = likelihood, start

    def root(self, low: float, high: float, deadline: Deadline) -> _Batch:
        """Return the solved root node, which holds all solutions at betas from `low` to `high`.

        A variable that no pair differs in does not affect the loss, so it is never free.
        """
        free, grid = self._likelihood.separated, self._likelihood.grid
        values = grid.extend(grid.space.stack([self._start.point])).T
        lower_bound, lows, highs, beta = np.array(
            [[0], [low], [high], [self._start.beta]], dtype=float
        )
        centred = np.zeros((len(self.regression.exists), len(free), 1))
        multipliers, penalty = np.zeros((len(self.regression.prices), 1)), np.zeros((len(free), 1))
        nodes = Nodes(
            values, lower_bound, lows, highs, beta.clip(low, high), centred, multipliers, penalty
        )
        batch = _Batch(free, nodes)
        for _ in range(_ROOT_ROUNDS * bool(len(free))):
            batch, _ = self.solved(batch, self._start.loss, _ROOT_STEPS, deadline)
            if deadline.passed or batch.nodes.lower_bound[0] >= self._start.loss:
                break
        return batch

    def lower_bound(self, low: float, high: float, deadline: Deadline) -> float:
        """Return a lower bound on every solution's loss at the betas from `low` to `high`."""
        lower_bound = float(self.root(low, high, deadline).nodes.lower_bound[0])
        # At the betas that the root dropped, losses are only known to exceed that of the start.
        return lower_bound if low == high else min(lower_bound, self._start.loss)

    def solved(
        self, batch: _Batch, best: float, steps: int, deadline: Deadline
    ) -> tuple[_Batch, LowerBounds]:
        """Take some gradient steps, and return the tightened batch and its bounding functions.

        Each node's lower bound is raised, and its range loses the betas at which no loss can be as
        low as `best`.
        """
        free, nodes = batch
        relaxation = Relaxation.of(self.regression, free, nodes.values)
        nodes = descend(relaxation, nodes, steps, deadline)
        bounds = lower_bounds_of(relaxation, nodes, best)
        return _Batch(free, bounds.narrowed(nodes, best + slack(best))), bounds


class BranchAndBound:
    """The state of the search: a stack of batches, and the best solution so far.

    It can be run again after its time is up, and goes on from where it stopped.
    """

    def __init__(self, likelihood: Likelihood, start: Scored, deadline: Deadline) -> None:
        self._likelihood, self._deadline = likelihood, deadline
        self._feasible = likelihood.grid.linked
        self._relaxation = RelaxationSolver(likelihood, start)
        self.best = start
        self._tie_candidates: tuple[Point, ...] = ()
        self._pruned = np.inf
        self._stack = [self._relaxation.root(0, likelihood.max_beta, deadline.with_grace())]
        self._separated = likelihood.separated.tolist()

    def found(self) -> SearchResult:
        """Return the best solution and the lower bound so far.

        Pruned nodes count in the bound, since they may beat the best by up to the tolerance.
        """
        waiting = (float(batch.nodes.lower_bound.min()) for batch in self._stack)
        return SearchResult(
            self.best,
            min(self.best.loss, self._pruned, *waiting),
            tie_candidates=self._tie_candidates,
        )

    def run(self, turn: Deadline) -> None:
        """Search until the stack is empty or the turn is over."""
        while self._stack and not turn.passed:
            batch = self._stack[-1]
            nodes = batch.nodes.taken(self._unpruned(batch.nodes.lower_bound))
            children = []
            if not len(batch.free):
                self._score(nodes.values.T)
            elif len(nodes.lower_bound):
                children = self._branched(batch._replace(nodes=nodes))
            self._stack[-1:] = children

    def _unpruned(self, bounds: Floats) -> Ints:
        """Return the nodes to keep, lowest bound first, and record the least pruned bound.

        A few nodes that can only tie with the best solution are kept, so that ties are reported.
        """
        best, order = self.best.loss, np.argsort(bounds, kind="stable")
        may_win = int((bounds < best - self._likelihood.tolerance).sum())
        may_tie = int((bounds <= best + slack(best)).sum())
        kept = min(may_tie, may_win + _TIES_FOLLOWED)
        self._pruned = min([self._pruned, *bounds[order[kept : kept + 1]].tolist()])
        return order[:kept]

    def _branched(self, batch: _Batch) -> list[_Batch]:
        """Bound the nodes and branch. Return the children in batches, the most promising last."""
        (free, nodes), bounds = self._relaxation.solved(
            batch, self.best.loss, _STEPS, self._deadline
        )
        alive = self._unpruned(nodes.lower_bound)
        if not len(alive):
            return []
        at = _branching_variable(nodes.taken(alive), bounds.costs[..., alive])
        size = self._relaxation.regression.sizes[free[at]]
        children = nodes.taken(np.tile(alive, size))
        children.values[free[at]] = np.repeat(np.arange(size), len(alive))
        children = children._replace(
            lower_bound=bounds.least(nodes, bounds.costs[:size, at])[:, alive].ravel(),
            centred=np.delete(children.centred, at, axis=1),
            penalty=np.delete(children.penalty, at, axis=0),
        )
        still_free = np.delete(free, at)
        if self._feasible.constraints_by_variable[free[at]]:
            fixed = set(self._separated).difference(still_free.tolist())
            children = children.taken(
                ~self._feasible.violated_by_partial(children.values.T, fixed, free[at])
            )
        kept = self._unpruned(children.lower_bound)
        batches = -(-len(kept) // self._batch_size(still_free))
        parts = np.array_split(kept, batches) if batches else []
        return [_Batch(still_free, children.taken(part)) for part in reversed(parts)]

    def _batch_size(self, free: Ints) -> int:
        """Return how many nodes with these free variables to solve together."""
        regression = self._relaxation.regression
        pairs, axes = len(regression.weights), int((regression.sizes[free] - 1).sum())
        room = (
            _MOST_PAIR_CELLS // pairs,
            _MOST_VALUE_CELLS // regression.exists.size,
            curvature.MOST_PRODUCTS // max(1, curvature.products(axes, pairs)),
        )
        return max(1, min(_MOST_NODES, *room))

    def _score(self, leaves: Codes) -> None:
        """Score these leaves exactly, and record those that beat or tie with the best solution."""
        space, cutoff = self._likelihood.space, self.best.loss + slack(self.best.loss)
        hopeful = leaves[self._likelihood.least_losses(leaves) <= cutoff].tolist()
        feasible = filter(None, map(self._made_feasible, map(tuple, hopeful)))
        points = [leaf[: len(space)] for leaf in feasible]
        self.best, bound = best_within(
            self._likelihood, space.stack(points), self.best, self._deadline
        )
        self._pruned = min(self._pruned, bound)
        self._tie_candidates = (*self._tie_candidates[-_TIES_KEPT:], *points)

    def _made_feasible(self, point: Point) -> Point | None:
        """Return a feasible solution with the same loss, or None if none is found this way.

        Only the variables that no pair differs in may change.
        """
        if self._feasible.allows(point):
            return point
        held = [self._feasible.bits[x].equals(point[x]) for x in self._separated]
        return self._feasible.read(self._search.witness()) if self._search.solve(held) else None

    @cached_property
    def _search(self) -> OutcomeSearch:
        return search_for(self._feasible, self._deadline)


def _branching_variable(nodes: Nodes, costs: Floats) -> int:
    """Return the position of the free variable whose value is most nearly decided.

    Its score adds how nearly the relaxed points pick a single value, and how much its second-best
    value would raise the bound. Most children of such a variable are pruned at once.
    """
    purity = nodes.centred.max(axis=0) - nodes.centred.min(axis=0)
    second_cheapest = np.partition(costs, 1, axis=0)[1]
    return int((purity / (nodes.beta + 1e-9) + second_cheapest).mean(axis=1).argmax())
