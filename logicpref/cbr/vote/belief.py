"""What is believed about a problem's ideal solution, and the ranking that follows from it."""

from dataclasses import dataclass

import numpy as np

from logicpref.base.arrays import Codes, Floats
from logicpref.cbr.distances import Distance, Hamming
from logicpref.cbr.likelihood import Likelihood
from logicpref.cbr.vote.posteriors import normalised, odds_of
from logicpref.cbr.vote.ranking import cheapest_first, walk_out
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.solving import require_some
from logicpref.model.domain.space import Point
from logicpref.solvers.deadline import Deadline

_CENTRES = 256  # the likeliest outcomes, which stand in for all of them in an expected distance


@dataclass(frozen=True, eq=False)
class Belief:
    """A chance for each value, and candidates for the ideal solution, likeliest first.

    Under a Hamming distance the vote needs no candidates: the chances settle the expected distance.
    """

    distance: Distance
    chances: Floats
    centres: Codes
    weights: Floats

    @classmethod
    def voted(cls, chances: Floats, distance: Distance) -> "Belief":
        space = distance.space
        outcomes = space.numbered(0, 0 if isinstance(distance, Hamming) else space.size)
        weights = chances[outcomes + space.offsets].prod(axis=1)
        kept = np.argsort(-weights, kind="stable")[:_CENTRES]
        return cls(distance, chances, outcomes[kept], weights[kept] / (weights[kept].sum() or 1))

    @classmethod
    def searched(cls, point: Point, beta: float, likelihood: Likelihood) -> "Belief":
        """A value's chance is its share of the likelihood, with the other variables as they are."""
        space, centre = likelihood.space, likelihood.space.stack([point])
        losses = np.full(len(space.owners), likelihood.losses(centre, beta)[0])
        others = space.one_hot(centre)[0] == 0
        losses[others] = likelihood.losses(space.neighbours(point), beta)
        return cls(
            likelihood.distance, normalised(space, odds_of(space, -losses)), centre, np.ones(1)
        )

    def cost(self, outcomes: Codes) -> Floats:
        """The expected distance to the ideal solution."""
        if isinstance(self.distance, Hamming):
            costs = self._value_costs(self.distance)
            return np.asarray(costs[outcomes + self.distance.space.offsets].sum(axis=1))
        return self.distance(outcomes, self.centres) @ self.weights

    def _value_costs(self, distance: Hamming) -> Floats:
        space = distance.space
        chances = self.weights @ space.one_hot(self.centres) if len(self.centres) else self.chances
        return np.asarray((1 - chances) * distance.weights[space.owners] / distance.total)

    def best(self, feasible: Feasibility, top: int, deadline: Deadline) -> list[Point]:
        require_some(feasible, deadline)
        if isinstance(self.distance, Hamming):
            return cheapest_first(self._value_costs(self.distance), feasible, top, deadline)
        start = self.centres[0]
        if len(self.centres) > 1:
            everything = feasible.space.numbered(0, feasible.space.size)
            start = everything[self.cost(everything).argmin()]
        return walk_out(tuple(start.tolist()), self.cost, feasible, top, deadline)
