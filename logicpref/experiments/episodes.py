"""The problem-solving episodes of section 4.1 of Hüllermeier and Schlegel (2011).

An agent meets the problems in turn. It retrieves past cases, predicts, and then learns only how its
prediction compares with a few random solutions. Just the supervised baseline is told the truth.
"""

from typing import Protocol

import numpy as np

from logicpref.cbr.distances import Hamming
from logicpref.cbr.exact import exact
from logicpref.cbr.likelihood import MAX_BETA, Likelihood
from logicpref.cbr.median import median
from logicpref.cbr.searches import enumerate_all, hill
from logicpref.cbr.vote import Memory, Voter
from logicpref.constraints.feasibility import Feasibility
from logicpref.model.arrays import Codes, Floats, Ints, logistic
from logicpref.model.feedback import Feedback, joined
from logicpref.model.space import Point, Space
from logicpref.solvers.deadline import Deadline

FIRST_CASES = 3
ENUMERATED = 2**10

_REFIT_GROWTH = 1.2

Neighbours = tuple[Ints, Floats]
"""Earlier episodes, nearest first, and their distances."""


class Agent(Protocol):
    def predict(self, cases: Ints, distances: Floats) -> Point: ...

    def retain(self, feedback: Feedback) -> None: ...


class PaperAgent:
    """The likeliest ideal solution of the neighbours' pooled comparisons."""

    def __init__(self, space: Space, search: str, timeout: float) -> None:
        self._distance, self._feasible, self._timeout = Hamming(space), Feasibility(space), timeout
        # Enumeration finds the same optimum as CP-SAT, and in a small space far sooner.
        optimal = enumerate_all if space.size <= ENUMERATED else exact
        self._search = hill if search == "hill" else optimal
        self._memory: list[Feedback] = []

    def predict(self, cases: Ints, distances: Floats) -> Point:
        likelihood = Likelihood(joined([self._memory[case] for case in cases]), self._distance)
        return self._search(likelihood, self._feasible, Deadline(self._timeout)).best.point

    def retain(self, feedback: Feedback) -> None:
        self._memory.append(feedback)


class VoteAgent:
    """The vote. It learns its prior and beta anew whenever its case base has grown by a fifth."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._voter = Voter(Hamming(space), MAX_BETA)
        self._memory: list[Feedback] = []
        self._odds: list[Floats] = []
        self._fitted = 0

    def predict(self, cases: Ints, distances: Floats) -> Point:
        chances = self._voter.pool(np.array([self._odds[case] for case in cases]), distances)
        return self._space.least(-chances)

    def retain(self, feedback: Feedback) -> None:
        self._memory.append(feedback)
        if len(self._memory) < self._fitted * _REFIT_GROWTH:
            self._odds.extend(self._voter.odds(self._recall([feedback]), Deadline()))
            return
        self._fitted = len(self._memory)
        everything = self._recall(self._memory)
        self._voter.fit(everything, rounds=1, deadline=Deadline())
        self._odds = list(self._voter.odds(everything, Deadline()))

    def _recall(self, cases: list[Feedback]) -> Memory:
        numbered = [own._replace(case=np.full(len(own.case), at)) for at, own in enumerate(cases)]
        return Memory(len(cases), joined(numbered), np.empty(0, int), self._space.stack([]))


def noisy_feedback(rng: np.random.Generator, truth: Codes, pairs: Codes, beta: float) -> Feedback:
    """Decide each of the pairs, an array of shape (2, pairs, variables), by the logit model (3)."""
    first, second = (pairs != truth).mean(axis=2)
    wins = (rng.random(len(first)) < logistic(beta * (second - first)))[:, np.newaxis]
    winners, losers = np.where(wins, pairs[0], pairs[1]), np.where(wins, pairs[1], pairs[0])
    return Feedback(winners, losers, np.ones(len(first)), np.zeros(len(first), dtype=int))


def random_pairs(rng: np.random.Generator, space: Space, pairs: int) -> Codes:
    return rng.integers(space.sizes, size=(2, pairs, len(space))).astype(np.int16)


def play(
    agent: Agent,
    space: Space,
    truths: Codes,
    neighbours: list[Neighbours],
    pairs: int,
    beta: float,
    seed: int,
) -> Floats:
    """The Hamming loss of each episode. The first cases only compare random solutions."""
    rng = np.random.default_rng([seed, 2])
    losses = []
    for episode, (truth, (cases, distances)) in enumerate(zip(truths, neighbours)):
        shown = random_pairs(rng, space, pairs)
        if episode >= FIRST_CASES:
            shown[0] = agent.predict(cases, distances)
            losses.append((shown[0, 0] != truth).mean())
        agent.retain(noisy_feedback(rng, truth, shown, beta))
    return np.array(losses)


def supervised(space: Space, truths: Codes, neighbours: list[Neighbours]) -> Floats:
    """The same, for the median (7) of the neighbours' true solutions."""
    distance, feasible = Hamming(space), Feasibility(space)
    predictions = [
        median(truths[cases], np.ones(len(cases)), distance, feasible, Deadline())
        for cases, _ in neighbours[FIRST_CASES:]
    ]
    return np.asarray((space.stack(predictions) != truths[FIRST_CASES:]).mean(axis=1))
