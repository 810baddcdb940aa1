"""A probability distribution over a problem's ideal solution, and the ranking that follows.

Solutions are ranked by their expected distance to the ideal one. After a maximum-likelihood search,
all the probability is on the solution that was found, which gives the paper's ranking (9). After
the vote, the variables are taken to be independent.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logicpref.base.arrays import Floats, Rows
from logicpref.cbr.distances import Distance, Hamming
from logicpref.cbr.grid import Grid
from logicpref.cbr.likelihood import Likelihood
from logicpref.cbr.retrieval import systematic_sample
from logicpref.cbr.vote.posteriors import normalised, relative_likelihoods
from logicpref.cbr.vote.ranking import best_first, cheapest_first
from logicpref.cbr.vote.vote import Forecast
from logicpref.model.domain.space import Point
from logicpref.solvers.deadline import Deadline

_CENTRES = 256  # the likeliest outcomes, which stand in for all of them in an expected distance


@dataclass(frozen=True, eq=False)
class Belief:
    """What is believed about the ideal solution.

    Attributes:
        distance: the distance between solutions. Its grid has the numbers that may be recommended.
        forecast: the chances of the listed values, and the quantiles of the numbers.
        centres: candidates for the ideal solution. The vote needs none under a Hamming distance,
            where `forecast` determines the expected distance.
        weights: the probability of each candidate.
    """

    distance: Distance
    forecast: Forecast
    centres: Rows
    weights: Floats

    @classmethod
    def from_vote(cls, forecast: Forecast, distance: Distance) -> "Belief":
        """Return the belief in which the variables are independent, and follow this forecast."""
        grid = Grid(distance.grid.solutions)
        outcomes = grid.space.numbered(0, 0 if isinstance(distance, Hamming) else grid.space.size)
        weights = forecast.chances[outcomes + grid.space.offsets].prod(axis=1)
        kept = np.argsort(-weights, kind="stable")[:_CENTRES]
        outcomes, weights = outcomes[kept], weights[kept] / (weights[kept].sum() or 1)
        if not (grid.cells and len(outcomes)):
            return cls(distance, forecast, outcomes, weights)
        # This is a Latin hypercube sample, in which each quantile of each number occurs once.
        numbers = np.random.default_rng(0).permuted(forecast.quantiles, axis=0)
        centres = grid.rows(outcomes[systematic_sample(weights, len(numbers))], numbers)
        return cls(distance, forecast, centres, np.full(len(centres), 1 / len(centres)))

    @classmethod
    def from_search(
        cls,
        centre: Rows,
        beta: float,
        likelihood: Likelihood,
        quantiles: Floats,
        distance: Distance,
    ) -> "Belief":
        """Return the belief that `centre`, the one row that a search found, is the ideal solution.

        A value's probability is its share of the likelihood, with the other variables held fixed.
        It is reported as the confidence, and does not affect the ranking.
        """
        solutions = distance.grid.solutions
        grid, (point,) = Grid(solutions), solutions.listed(centre)
        losses = np.full(len(grid.space.owners), likelihood.losses(centre, beta)[0])
        others = grid.rows(grid.space.neighbours(point), centre[0, solutions.numeric])
        losses[grid.space.one_hot(point[np.newaxis])[0] == 0] = likelihood.losses(others, beta)
        chances = normalised(grid.space, relative_likelihoods(grid.space, -losses))
        return cls(distance, Forecast(chances, quantiles), centre, np.ones(1))

    def cost(self, rows: Rows) -> Floats:
        """Return each solution's expected distance to the ideal one."""
        if len(self.centres) or not isinstance(distance := self.distance, Hamming):
            return self.distance(rows, self.centres) @ self.weights
        grid = distance.grid
        codes = grid.extend(grid.solutions.listed(rows))
        costs = self._listed_costs[codes + grid.extended.offsets].sum(axis=1)
        return np.asarray(costs + sum(self._number_costs(x, rows[:, x]) for x in grid.cells))

    @cached_property
    def _listed_costs(self) -> Floats:
        """What each listed value adds to the expected Hamming distance. Cells add 0."""
        distance, grid = self.distance, self.distance.grid
        assert isinstance(distance, Hamming)
        if len(self.centres):
            return np.asarray(self.weights @ distance.costs(self.centres) / distance.total)
        chances = self.forecast.chances[grid.uncut]
        costs = (1 - chances).clip(0)  # A sure value's chance may round to just over 1.
        for x, steps in distance.steps.items():
            costs[grid.block(x)] = steps @ chances[grid.block(x)] / steps.max()
        return np.asarray(costs * distance.weights[grid.extended.owners] / distance.total)

    def _number_costs(self, x: int, positions: Floats) -> Floats:
        """Return what these positions of a number add to the expected Hamming distance."""
        distance, at = self.distance, list(self.distance.grid.cells).index(x)
        assert isinstance(distance, Hamming)
        ideals = self.centres[:, x] if len(self.centres) else self.forecast.quantiles[:, at]
        differences = np.abs(positions[:, np.newaxis] - ideals).mean(axis=1)
        return np.asarray(differences * distance.weights[x] / distance.total)

    def best(self, top: int, deadline: Deadline) -> list[Point]:
        """Return up to `top` feasible outcomes of the grid, those of least expected distance.

        Each has other listed values, with the best numbers that those allow.
        """
        grid = self.distance.grid
        if isinstance(self.distance, Hamming):
            costs = self._listed_costs.copy()
            for x, cells in grid.cells.items():
                costs[grid.block(x)] = self._number_costs(x, cells.lows)
            found = cheapest_first(costs, grid.linked, top, deadline, ignored=grid.cells)
            return [point[: len(grid.space)] for point in found]
        if len(self.centres) > 1:
            starts = grid.space.numbered(0, grid.space.size)
        else:
            starts = grid.nearest(self.centres)
        start = tuple(starts[self.cost(grid.rows(starts)).argmin()].tolist())
        return best_first(
            start, lambda each: self.cost(grid.rows(each)), grid.feasible, top, deadline, grid.cells
        )
