"""The agents that the case-based study compares.

In each episode, `episodes.play` calls an agent's `predict`, `compare` and `retain`, in that order.
`PaperAgent` is the maximum-likelihood method of Hüllermeier and Schlegel (2011), and `VoteAgent` is
the vote. `AskingAgent` adds active learning to the vote: it chooses which pairs are compared.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable

import numpy as np

from logicpref.base.arrays import Codes, Floats, logistic
from logicpref.cbr.distances import Hamming
from logicpref.cbr.ideal.exact import exact
from logicpref.cbr.ideal.searches import enumerate_all, hill
from logicpref.cbr.likelihood import MAX_BETA, Likelihood
from logicpref.cbr.retrieval import Neighbours
from logicpref.cbr.vote.vote import CaseFeedback, Voter
from logicpref.feasibility.feasibility import Feasibility
from logicpref.model.domain.space import Point, Space
from logicpref.model.parts.feedback import Feedback, joined
from logicpref.solvers.deadline import Deadline

ENUMERATED = 2**10
_REFIT_GROWTH = 1.2
_FEW_CASES = 30  # up to here a refit is cheap and the fit still poor, so it takes two rounds
_POSSIBLE_IDEALS = 256
_POSSIBLE_PAIRS = 200

Judge = Callable[[Codes], Feedback]
"""A simulated user, who picks each pair's winner from an array of shape (2, pairs, variables)."""


def random_pairs(rng: np.random.Generator, space: Space, pairs: int) -> Codes:
    """Return pairs of uniformly random outcomes, in shape (2, pairs, variables)."""
    return rng.integers(space.sizes, size=(2, pairs, len(space))).astype(np.int16)


class Agent(ABC):
    """A predictor that builds up its own case base, one episode at a time."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._memory: list[Feedback] = []

    @abstractmethod
    def predict(self, neighbours: Neighbours) -> Point:
        """Return a solution for the problem that has these nearest earlier cases."""

    def compare(self, shown: Codes, judge: Judge, rng: np.random.Generator) -> Feedback:
        """Return the feedback of one episode. By default, the `shown` pairs are judged.

        Those are the paper's pairs, which set the prediction against random solutions.
        """
        return judge(shown)

    def retain(self, feedback: Feedback, neighbours: Neighbours) -> None:
        """Store the episode's feedback as a new case."""
        self._memory.append(feedback)


class PaperAgent(Agent):
    """Predicts the maximum-likelihood ideal solution of the neighbours' pooled comparisons."""

    def __init__(self, space: Space, search: str, timeout: float) -> None:
        super().__init__(space)
        self._distance, self._feasible, self._timeout = Hamming(space), Feasibility(space), timeout
        # Enumeration finds the same optimum as CP-SAT, and in a small space far sooner.
        optimal = enumerate_all if space.size <= ENUMERATED else exact
        self._search = hill if search == "hill" else optimal

    def predict(self, neighbours: Neighbours) -> Point:
        pooled = joined([self._memory[case] for case in neighbours.cases])
        likelihood = Likelihood(pooled, self._distance)
        return self._search(likelihood, self._feasible, Deadline(self._timeout)).best.point


class VoteAgent(Agent):
    """Predicts by the vote, and refits it whenever the case base has grown by a fifth."""

    def __init__(self, space: Space) -> None:
        super().__init__(space)
        self._voter = Voter(Hamming(space), MAX_BETA)
        self._chances = self._voter.prior
        self._near: dict[int, list[tuple[float, int]]] = defaultdict(list)
        """For each case, the earlier and later ones whose distance from it is known."""
        self._likelihoods: list[Floats] = []
        self._fitted = 0

    def predict(self, neighbours: Neighbours) -> Point:
        likelihoods = np.array([self._likelihoods[case] for case in neighbours.cases])
        self._chances = self._voter.pool(likelihoods, neighbours)
        return self._space.least(-self._chances)

    def retain(self, feedback: Feedback, neighbours: Neighbours) -> None:
        for case, distance in zip(neighbours.cases.tolist(), neighbours.distances.tolist()):
            self._near[len(self._memory)].append((distance, case))
            self._near[case].append((distance, len(self._memory)))
        self._memory.append(feedback)
        if len(self._memory) < self._fitted * _REFIT_GROWTH:
            self._likelihoods.extend(
                self._voter.likelihoods(self._as_case_feedback([feedback]), Deadline())
            )
            return
        self._fitted = len(self._memory)
        everything = self._as_case_feedback(self._memory)
        self._voter.fit(everything, 2 if self._fitted < _FEW_CASES else 1, Deadline())
        likelihoods = self._voter.likelihoods(everything, Deadline())
        nearest = {case: _nearest(own, len(neighbours.cases)) for case, own in self._near.items()}
        self._voter.fit_neighbourhoods(everything, likelihoods, nearest)
        self._likelihoods = list(likelihoods)

    def _as_case_feedback(self, cases: list[Feedback]) -> CaseFeedback:
        numbered = [own._replace(case=np.full(len(own.case), at)) for at, own in enumerate(cases)]
        no_solutions = np.empty(0, int), self._space.stack([]), np.empty(0)
        return CaseFeedback(np.ones(len(cases)), joined(numbered), *no_solutions)


def _nearest(known: list[tuple[float, int]], k: int) -> Neighbours:
    distances, cases = np.array(sorted(known)[:k]).T
    return Neighbours(cases.astype(int), distances, np.ones(len(cases)))


class AskingAgent(VoteAgent):
    """Predicts by the vote, and asks about the pairs with the most expected information gain.

    It greedily picks the pair whose answer has the greatest mutual information with the ideal
    solution, and updates its posterior by Bayes' rule after each answer. It asks as many questions
    as the other agents are shown.
    """

    def compare(self, shown: Codes, judge: Judge, rng: np.random.Generator) -> Feedback:
        ideals, belief = self._possible_ideals(rng)
        pairs = self._possible_pairs(rng)
        distance = Hamming(self._space)
        first_wins = logistic(
            self._voter.beta * (distance(pairs[1], ideals) - distance(pairs[0], ideals))
        )
        noise, answers = _entropy(first_wins), []
        for _ in range(shown.shape[1]):
            best = int((_entropy(first_wins @ belief) - noise @ belief).argmax())
            answers.append(judge(pairs[:, [best]]))
            has_won = (answers[-1].winners[0] == pairs[0, best]).all()
            belief = belief * (first_wins[best] if has_won else 1 - first_wins[best]) + 1e-300
            belief /= belief.sum()
        return joined(answers)

    def _possible_ideals(self, rng: np.random.Generator) -> tuple[Codes, Floats]:
        """Return candidates for the ideal solution, and the probability of each.

        They are all the outcomes if those are few, and else a sample by the Gumbel-max trick.
        """
        space = self._space
        if space.size <= _POSSIBLE_IDEALS:
            ideals = space.numbered(0, space.size)
            return ideals, self._chances[ideals + space.offsets].prod(axis=1)
        perturbed = np.log(self._chances) + rng.gumbel(size=(_POSSIBLE_IDEALS, len(self._chances)))
        columns = [own.argmax(axis=1) for own in np.split(perturbed, space.offsets[1:], axis=1)]
        return np.array(columns).T, np.full(_POSSIBLE_IDEALS, 1 / _POSSIBLE_IDEALS)

    def _possible_pairs(self, rng: np.random.Generator) -> Codes:
        """Return random pairs, which differ in anything from a few of the variables to all."""
        sizes = np.array(self._space.sizes)
        first = random_pairs(rng, self._space, _POSSIBLE_PAIRS)[0]
        differs = rng.random(first.shape) < rng.uniform(0.3, 1.3, (len(first), 1))
        steps = rng.integers(1, np.maximum(sizes, 2), first.shape)
        return np.array([first, (first + steps * differs) % sizes], dtype=np.int16)


def _entropy(chances: Floats) -> Floats:
    chances = np.clip(chances, 1e-12, 1 - 1e-12)
    return np.asarray(-chances * np.log(chances) - (1 - chances) * np.log1p(-chances))
