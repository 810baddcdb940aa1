"""The problem-solving episodes of section 4.1 of Hüllermeier and Schlegel (2011).

An agent meets the problems in turn. In each episode it retrieves past cases and predicts a
solution. It then learns only how a few pairs of solutions compare, as decided by a simulated user
who follows the logit model. Only the supervised baseline is told the true solutions. The first
`FIRST_CASES` episodes fill the case base, and are not scored.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Codes, Floats, logistic
from logicpref.cbr.retrieval import Neighbours, Retriever, nearest, systematic_sample
from logicpref.experiments.agents import Agent, random_pairs
from logicpref.model.domain.space import Point, Space
from logicpref.model.model import Model
from logicpref.model.parts.cases import Cases
from logicpref.model.parts.comparisons import NO_CASE
from logicpref.model.parts.feedback import Feedback

FIRST_CASES = 3
# Weights may sum to billions. The time to find all neighbours grows with the square of the number
# of episodes, and is a few seconds at this many.
_MOST_REPEATED = 10_000


class Episodes(NamedTuple):
    """The true solutions in the order in which they are met, and each one's earlier neighbours."""

    space: Space
    truths: Codes
    neighbours: list[Neighbours]

    @classmethod
    def of(cls, model: Model, seed: int, k: int, *, scale: bool) -> "Episodes":
        """Put the solved cases in a random order, and find each one's k nearest earlier cases.

        A weighted case is met as many times as it counts. Fractions are rounded at random.
        """
        solved = _true_solutions(model.cases)
        cases, offset = np.array(list(solved)), np.random.default_rng([seed, 1]).random()
        met = systematic_sample(model.cases.counts[cases], episode_count(model.cases), offset)
        order = np.random.default_rng(seed).permutation(cases[met])
        retriever, neighbours = Retriever(model.cases, scale=scale), []
        for episode, case in enumerate(order):
            distances = retriever.distances(model.cases.values[case])[order[:episode]]
            found = nearest(distances, k)
            neighbours.append(Neighbours(found, distances[found], np.ones(len(found))))
        return cls(model.space, model.space.stack([solved[case] for case in order]), neighbours)

    def with_k(self, k: int) -> "Episodes":
        """Return the same episodes with only the k nearest neighbours of each."""
        fewer = [Neighbours(c[:k], far[:k], times[:k]) for c, far, times in self.neighbours]
        return self._replace(neighbours=fewer)

    def losses(self, predictions: Codes) -> Floats:
        """Return the Hamming loss of the prediction in each scored episode."""
        return np.asarray((predictions != self.truths[FIRST_CASES:]).mean(axis=1))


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


def noisy_feedback(rng: np.random.Generator, truth: Codes, pairs: Codes, beta: float) -> Feedback:
    """Decide each of the pairs, an array of shape (2, pairs, variables), by the logit model (3)."""
    first, second = (pairs != truth).mean(axis=2)
    wins = (rng.random(len(first)) < logistic(beta * (second - first)))[:, np.newaxis]
    winners, losers = np.where(wins, pairs[0], pairs[1]), np.where(wins, pairs[1], pairs[0])
    return Feedback(winners, losers, np.ones(len(first)), np.zeros(len(first), dtype=int))


def play(agent: Agent, episodes: Episodes, pairs: int, beta: float, seed: int) -> Iterator[Point]:
    """Take an agent through the episodes, and yield its prediction in each scored one.

    In the first episodes there is no prediction, so both sides of each pair are random.
    """
    rng = np.random.default_rng([seed, 2])
    for episode, (truth, neighbours) in enumerate(zip(episodes.truths, episodes.neighbours)):
        shown = random_pairs(rng, episodes.space, pairs)
        if episode >= FIRST_CASES:
            shown[0] = prediction = agent.predict(neighbours)
            yield prediction
        judge = partial(noisy_feedback, rng, truth, beta=beta)
        agent.retain(agent.compare(shown, judge, rng), neighbours)


def supervised(episodes: Episodes) -> Codes:
    """Return the baseline's predictions: the median (7) of the neighbours' true solutions."""
    space, values = episodes.space, episodes.space.one_hot(episodes.truths)
    votes = np.array([values[each.cases].sum(axis=0) for each in episodes.neighbours[FIRST_CASES:]])
    return np.array([own.argmax(axis=1) for own in np.split(votes, space.offsets[1:], axis=1)]).T
