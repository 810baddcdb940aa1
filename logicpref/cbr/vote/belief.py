"""A probability distribution over a problem's ideal solution, and the ranking that follows.

Solutions are ranked by their expected distance to the ideal one. After a maximum-likelihood search,
all the probability is on the solution that was found, which gives the paper's ranking (9). After
the vote, the variables are taken to be independent.
"""

from dataclasses import dataclass

import numpy as np

from logicpref.base.arrays import Codes, Floats
from logicpref.cbr.distances import Distance, Hamming
from logicpref.cbr.likelihood import Likelihood
from logicpref.cbr.vote.posteriors import normalised, relative_likelihoods
from logicpref.cbr.vote.ranking import best_first, cheapest_first
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.solving import require_some
from logicpref.model.domain.space import Point
from logicpref.solvers.deadline import Deadline

_CENTRES = 256  # the likeliest outcomes, which stand in for all of them in an expected distance


@dataclass(frozen=True, eq=False)
class Belief:
    """What is believed about the ideal solution.

    Attributes:
        distance: the distance between solutions.
        chances: (values,) the probability that the ideal solution has each value.
        centres: candidates for the ideal solution, likeliest first. The vote needs none under a
            Hamming distance, where `chances` determine the expected distance.
        weights: the probability of each candidate.
    """

    distance: Distance
    chances: Floats
    centres: Codes
    weights: Floats

    @classmethod
    def from_vote(cls, chances: Floats, distance: Distance) -> "Belief":
        """Return the belief in which the variables are independent, with these probabilities."""
        space = distance.space
        outcomes = space.numbered(0, 0 if isinstance(distance, Hamming) else space.size)
        weights = chances[outcomes + space.offsets].prod(axis=1)
        kept = np.argsort(-weights, kind="stable")[:_CENTRES]
        return cls(distance, chances, outcomes[kept], weights[kept] / (weights[kept].sum() or 1))

    @classmethod
    def from_search(cls, point: Point, beta: float, likelihood: Likelihood) -> "Belief":
        """Return the belief that `point`, the result of a search, is the ideal solution.

        A value's probability is its share of the likelihood, with the other variables held fixed.
        It is reported as the confidence, and does not affect the ranking.
        """
        space, centre = likelihood.space, likelihood.space.stack([point])
        losses = np.full(len(space.owners), likelihood.losses(centre, beta)[0])
        others = space.one_hot(centre)[0] == 0
        losses[others] = likelihood.losses(space.neighbours(point), beta)
        return cls(
            likelihood.distance,
            normalised(space, relative_likelihoods(space, -losses)),
            centre,
            np.ones(1),
        )

    def cost(self, outcomes: Codes) -> Floats:
        """Return each outcome's expected distance to the ideal solution."""
        if isinstance(self.distance, Hamming):
            costs = self._value_costs(self.distance)
            return np.asarray(costs[outcomes + self.distance.space.offsets].sum(axis=1))
        return self.distance(outcomes, self.centres) @ self.weights

    def _value_costs(self, distance: Hamming) -> Floats:
        """Return what each value adds to the expected Hamming distance."""
        space = distance.space
        chances = self.weights @ space.one_hot(self.centres) if len(self.centres) else self.chances
        return np.asarray((1 - chances) * distance.weights[space.owners] / distance.total)

    def best(self, feasible: Feasibility, top: int, deadline: Deadline) -> list[Point]:
        """Return up to `top` feasible solutions of least expected distance, best first."""
        require_some(feasible, deadline)
        if isinstance(self.distance, Hamming):
            return cheapest_first(self._value_costs(self.distance), feasible, top, deadline)
        start = self.centres[0]
        if len(self.centres) > 1:
            everything = feasible.space.numbered(0, feasible.space.size)
            start = everything[self.cost(everything).argmin()]
        return best_first(tuple(start.tolist()), self.cost, feasible, top, deadline)
