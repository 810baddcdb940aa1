"""The ideal solution by branch and bound, with floors from the convex loss over blends.

Nodes that leave the same variables open are solved together, and then all branch on the variable
that they are surest of. The nodes with the lowest floors go first, depth first.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Codes, Floats, Ints
from logicpref.cbr.distances import Hamming
from logicpref.cbr.ideal.lower_bounds import Floors, floors_of
from logicpref.cbr.ideal.projected_gradient import descended
from logicpref.cbr.ideal.relaxation import Nodes, Regression, Relaxation
from logicpref.cbr.ideal.searches import Found
from logicpref.cbr.likelihood import Likelihood, Scored, slack
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.search import OutcomeSearch
from logicpref.feasibility.solving import search_for
from logicpref.model.domain.space import Point
from logicpref.solvers.deadline import Deadline

_STEPS = 4  # for each node; its children go on from where it stopped
_ROOT_STEPS = 30
_ROOT_ROUNDS = 3  # each narrows beta, which leaves the next more curvature
# A batch is large enough to hide Python's own time, and small enough for the cache and the clock.
_MOST_NODES = 128
_MOST_ODDS = 250_000
_MOST_LEANS = 25_000
_RIVALS_KEPT = 64  # on a plateau very many solutions tie, and only a few are shown
_TIES_FOLLOWED = 8  # of a batch's nodes that can at most equal the best solution


class _Batch(NamedTuple):
    opened: Ints
    nodes: Nodes
    surcharge: Floats


def suits(likelihood: Likelihood) -> bool:
    is_hamming = isinstance(likelihood.distance, Hamming)
    return is_hamming and all(amount <= limit.most for limit, amount in _costs(likelihood))


def _costs(likelihood: Likelihood) -> list[tuple[limits.Limit, int]]:
    widest = max(likelihood.space.sizes)
    cells = widest * len(likelihood.space) * len(likelihood.weights)
    return [(limits.BLENDED_VALUES, widest), (limits.BLEND_CELLS, cells)]


class Bounds:
    """Solves the relaxation of one problem."""

    def __init__(self, likelihood: Likelihood, start: Scored) -> None:
        for limit, amount in _costs(likelihood):
            limit.check(amount, "this search")
        assert isinstance(likelihood.distance, Hamming)
        self.regression = Regression(likelihood.feedback, likelihood.distance)
        self._start = start

    def root(self, low: float, high: float, deadline: Deadline) -> _Batch:
        """All solutions at these betas. A variable that no pair differs in is never open."""
        opened = np.flatnonzero(self.regression.scales)
        values = np.array(self._start.point, dtype=np.int16)[:, np.newaxis]
        floor, lows, highs, beta = np.array([[0], [low], [high], [self._start.beta]], dtype=float)
        lean = np.zeros((len(self.regression.exists), len(opened), 1))
        nodes = Nodes(values, floor, lows, highs, beta.clip(low, high), lean)
        batch = _Batch(opened, nodes, np.zeros((len(opened), 1)))
        for _ in range(_ROOT_ROUNDS * bool(len(opened))):
            batch, _ = self.solved(batch, self._start.loss, _ROOT_STEPS, deadline)
            if deadline.passed or batch.nodes.floor[0] >= self._start.loss:
                break
        return batch

    def floor(self, low: float, high: float, deadline: Deadline) -> float:
        """No solution has a lower loss at any of these betas."""
        floor = float(self.root(low, high, deadline).nodes.floor[0])
        return floor if low == high else min(floor, self._start.loss)  # for the betas it dropped

    def solved(
        self, batch: _Batch, best: float, steps: int, deadline: Deadline
    ) -> tuple[_Batch, Floors]:
        """With higher floors, and without the betas at which no loss can be as low as `best`."""
        opened, nodes, surcharge = batch
        relaxation = Relaxation.of(self.regression, opened, nodes.values)
        nodes = descended(relaxation, nodes, surcharge, steps, deadline)
        floors = floors_of(relaxation, nodes, self.regression.reach[opened].sum(axis=0))
        return _Batch(opened, floors.narrowed(nodes, best + slack(best)), floors.surcharge), floors


class BranchAndBound:
    """It can be run again after its time is up, and goes on from where it stood."""

    def __init__(
        self, likelihood: Likelihood, feasible: Feasibility, start: Scored, deadline: Deadline
    ) -> None:
        self._likelihood, self._feasible, self._deadline = likelihood, feasible, deadline
        self._bounds = Bounds(likelihood, start)
        self.best = start
        self._rivals: tuple[Point, ...] = ()
        self._pruned = np.inf
        self._stack = [self._bounds.root(0, likelihood.max_beta, deadline.with_grace())]
        regression = self._bounds.regression
        self._separated = np.flatnonzero(regression.scales).tolist()
        room = _MOST_ODDS // len(regression.weights), _MOST_LEANS // regression.exists.size
        self._batch_size = max(1, min(_MOST_NODES, *room))

    def found(self) -> Found:
        """What was pruned may be better than the best, by up to the tolerance."""
        waiting = (float(batch.nodes.floor.min()) for batch in self._stack)
        return Found(self.best, min(self.best.loss, self._pruned, *waiting), rivals=self._rivals)

    def run(self, turn: Deadline) -> None:
        while self._stack and not turn.passed:
            batch = self._stack[-1]
            nodes = batch.nodes.taken(self._worth_a_look(batch.nodes.floor))
            children = []
            if not len(batch.opened):
                self._score(nodes.values.T)
            elif len(nodes.floor):
                children = self._branched(batch._replace(nodes=nodes))
            self._stack[-1:] = children

    def _worth_a_look(self, floors: Floats) -> Ints:
        """The lowest floors first. A few that can only tie are followed too, to be reported."""
        best, order = self.best.loss, np.argsort(floors, kind="stable")
        may_win = int((floors < best - self._likelihood.tolerance).sum())
        may_tie = int((floors <= best + slack(best)).sum())
        kept = min(may_tie, may_win + _TIES_FOLLOWED)
        self._pruned = min([self._pruned, *floors[order[kept : kept + 1]].tolist()])
        return order[:kept]

    def _branched(self, batch: _Batch) -> list[_Batch]:
        """The children in batches, the most promising last."""
        (opened, nodes, surcharge), floors = self._bounds.solved(
            batch, self.best.loss, _STEPS, self._deadline
        )
        alive = self._worth_a_look(nodes.floor)
        if not len(alive):
            return []
        at = _surest(nodes.taken(alive), floors.costs[..., alive])
        size = self._bounds.regression.sizes[opened[at]]
        children = nodes.taken(np.tile(alive, size))
        children.values[opened[at]] = np.repeat(np.arange(size), len(alive))
        children = children._replace(
            floor=floors.least(nodes, floors.costs[:size, at])[:, alive].ravel(),
            lean=np.delete(children.lean, at, axis=1),
        )
        still_open, surcharge = np.delete(opened, at), np.delete(surcharge, at, axis=0)
        if self._feasible.constraints_by_variable[opened[at]]:
            settled = set(self._separated).difference(still_open.tolist())
            children = children.taken(
                ~self._feasible.violated_by_partial(children.values.T, settled, opened[at])
            )
        kept = self._worth_a_look(children.floor)
        parts = np.array_split(kept, -(-len(kept) // self._batch_size)) if len(kept) else []
        return [_Batch(still_open, children.taken(part), surcharge) for part in reversed(parts)]

    def _score(self, outcomes: Codes) -> None:
        losses, _ = self._likelihood.score(outcomes)
        for at in np.argsort(losses, kind="stable"):
            if losses[at] > self.best.loss + slack(self.best.loss):
                return
            if (point := self._made_feasible(tuple(outcomes[at].tolist()))) is None:
                continue
            if losses[at] < self.best.loss - slack(self.best.loss):
                self.best = self._likelihood.best_of(self._likelihood.space.stack([point]))
            self._rivals = (*self._rivals[-_RIVALS_KEPT:], point)

    def _made_feasible(self, point: Point) -> Point | None:
        """Variables that no pair differs in may take any values that the constraints allow."""
        if self._feasible.allows(point):
            return point
        held = [self._feasible.bits[x].equals(point[x]) for x in self._separated]
        return self._feasible.read(self._search.witness()) if self._search.solve(held) else None

    @cached_property
    def _search(self) -> OutcomeSearch:
        return search_for(self._feasible, self._deadline)


def _surest(nodes: Nodes, costs: Floats) -> int:
    """The open variable that the blends mix least, and then whose other values cost most."""
    purity = nodes.lean.max(axis=0) - nodes.lean.min(axis=0)
    second_cheapest = np.partition(costs, 1, axis=0)[1]
    return int((purity / (nodes.beta + 1e-9) + second_cheapest).mean(axis=1).argmax())
