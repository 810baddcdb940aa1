"""The problem-solving episodes of section 4.1 of Hüllermeier and Schlegel (2011).

An agent meets the problems in turn. In each episode it retrieves past cases and predicts a
solution. It then learns only how a few pairs of solutions compare, as decided by a simulated user
who follows the logit model. Only the supervised baseline is told the true solutions. The first
`FIRST_CASES` episodes fill the case base, and are not scored.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, Rows, logistic
from logicpref.cbr.distances import Hamming
from logicpref.cbr.grid import Grid
from logicpref.cbr.ideal.median import median
from logicpref.cbr.retrieval import Retriever, systematic_sample
from logicpref.cbr.solutions import SolutionSpace
from logicpref.experiments.agents import Agent, earlier_neighbours, random_pairs
from logicpref.model.domain.space import Point
from logicpref.model.model import Model
from logicpref.model.parts.cases import Cases
from logicpref.model.parts.comparisons import NO_CASE
from logicpref.model.parts.feedback import Feedback
from logicpref.solvers.deadline import Deadline

FIRST_CASES = 3
# Weights may sum to billions. The time to find all neighbours grows with the square of the number
# of episodes, and is a few seconds at this many.
_MOST_REPEATED = 10_000


class Episodes(NamedTuple):
    """The true solutions in the order in which they are met, and a retriever of their problems."""

    distance: Hamming
    truths: Rows
    retriever: Retriever

    @classmethod
    def of(cls, model: Model, seed: int, *, scale: bool) -> "Episodes":
        """Put the solved cases in a random order.

        A weighted case is met as many times as it counts. Fractions are rounded at random.
        """
        solved = _true_solutions(model.cases)
        cases, offset = np.array(list(solved)), np.random.default_rng([seed, 1]).random()
        met = systematic_sample(model.cases.counts[cases], episode_count(model.cases), offset)
        order = np.random.default_rng(seed).permutation(cases[met])
        solutions = SolutionSpace(model)
        truths = solutions.rows(model.space.stack([solved[case] for case in order]))
        return cls(
            Hamming(Grid(solutions)), truths, Retriever(model.cases, scale=scale).among(order)
        )

    def no_label(self) -> Rows:
        """Return the solution that has no label, and the median of each number."""
        row: Rows = np.zeros_like(self.truths[0])
        numeric = self.distance.grid.solutions.numeric
        row[numeric] = np.median(self.truths[:, numeric], axis=0)
        return row

    def losses(self, predictions: Rows) -> Floats:
        """Return the Hamming distance from the prediction to the truth, in each scored episode."""
        truths = self.truths[FIRST_CASES:]
        return self.distance.paired(np.broadcast_to(predictions, truths.shape), truths)


def episode_count(cases: Cases) -> int:
    """Return the number of solved cases with their repeats, capped if weights make it huge."""
    solved = list(_true_solutions(cases))
    return min(round(cases.counts[solved].sum()), max(len(solved), _MOST_REPEATED))


def _true_solutions(cases: Cases) -> dict[int, Point]:
    """Return each solved case's true solution. Of several, it is the last of the heaviest."""
    return {
        case: point
        for case, point, weight in cases.solutions
        if case != NO_CASE and weight == cases.weights[case]
    }


def noisy_feedback(
    rng: np.random.Generator, distance: Hamming, truth: Rows, pairs: Rows, beta: float
) -> Feedback:
    """Decide each of the pairs, an array of shape (2, pairs, variables), by the logit model (3)."""
    first, second = (distance(side, truth[np.newaxis])[:, 0] for side in pairs)
    wins = (rng.random(len(first)) < logistic(beta * (second - first)))[:, np.newaxis]
    winners, losers = np.where(wins, pairs[0], pairs[1]), np.where(wins, pairs[1], pairs[0])
    return Feedback(winners, losers, np.ones(len(first)), np.zeros(len(first), dtype=int))


def play(agent: Agent, episodes: Episodes, pairs: int, beta: float, seed: int) -> Iterator[Rows]:
    """Take an agent through the episodes, and yield its prediction in each scored one.

    In the first episodes there is no prediction, so both sides of each pair are random.
    """
    rng = np.random.default_rng([seed, 2])
    for episode, truth in enumerate(episodes.truths):
        shown = random_pairs(rng, episodes.distance.grid.solutions, pairs)
        if episode >= FIRST_CASES:
            shown[0] = prediction = agent.predict()
            yield prediction
        judge = partial(noisy_feedback, rng, episodes.distance, truth, beta=beta)
        agent.retain(agent.compare(shown, judge, rng))


def supervised(episodes: Episodes, ks: Sequence[int]) -> Rows:
    """Return the baseline's predictions, in shape (ks, scored episodes, variables).

    Each is the median (7) of the neighbours' true solutions.
    """
    grid, found = episodes.distance.grid, []
    for episode in range(FIRST_CASES, len(episodes.truths)):
        truths = episodes.truths[earlier_neighbours(episodes.retriever, episode, max(ks)).cases]
        medians = [
            median(truths[:k], np.ones(len(truths[:k])), episodes.distance, Deadline()) for k in ks
        ]
        points, numbers = zip(*medians)
        found.append(grid.rows(grid.space.stack(points), np.array(numbers)))
    return np.array(found).swapaxes(0, 1)
