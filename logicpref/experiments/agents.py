"""The agents that the case-based study compares.

In each episode, `episodes.play` calls an agent's `predict`, `compare` and `retain`, in that order.
`PaperAgent` is the maximum-likelihood method of Hüllermeier and Schlegel (2011), and `VoteAgent` is
the vote. `AskingAgent` adds active learning to the vote: it chooses which pairs are compared.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from logicpref.base.arrays import Floats, Rows, logistic
from logicpref.cbr.distances import Hamming
from logicpref.cbr.feature_weights import with_learned_weights
from logicpref.cbr.fitting import left_out_of, targets_of
from logicpref.cbr.grid import Grid, ranking_grid, search_grid, vote_grid
from logicpref.cbr.ideal.exact import exact
from logicpref.cbr.ideal.searches import enumerate_all, hill
from logicpref.cbr.likelihood import MAX_BETA, Likelihood
from logicpref.cbr.retrieval import Neighbours, Retriever, nearest
from logicpref.cbr.solutions import SolutionSpace
from logicpref.cbr.vote.belief import Belief
from logicpref.cbr.vote.neighbourhoods import usual_k
from logicpref.cbr.vote.vote import CaseFeedback, Evidence, Voter
from logicpref.feasibility.feasibility import Feasibility
from logicpref.model.cpnet.net import Net
from logicpref.model.model import Model
from logicpref.model.parts.feedback import Feedback, joined
from logicpref.solvers.deadline import Deadline

ENUMERATED = 2**10
_REFIT_GROWTH = 1.2
_REWEIGHTING_GROWTH = 2  # learning the weights takes as long as several refits
_FEW_CASES = 30  # up to here a refit is cheap and the fit still poor, so it takes two rounds
_POSSIBLE_IDEALS = 256
_POSSIBLE_PAIRS = 200

Judge = Callable[[Rows], Feedback]
"""A simulated user, who picks each pair's winner from an array of shape (2, pairs, variables)."""


def random_pairs(rng: np.random.Generator, solutions: SolutionSpace, pairs: int) -> Rows:
    """Return pairs of uniformly random solutions, in shape (2, pairs, variables)."""
    space = solutions.space
    rows = rng.integers(space.sizes, size=(2, pairs, len(space)))
    rows = rows.astype(float if solutions.ranges else np.int16)
    for x, own in solutions.ranges.items():
        rows[..., x] = rng.uniform(0, own.end, (2, pairs))
    return rows


class Agent(ABC):
    """A predictor that builds up its own case base, one episode at a time.

    The retriever has the problems of all the episodes, in their order.
    """

    def __init__(self, solutions: SolutionSpace, retriever: Retriever) -> None:
        self._solutions, self._retriever = solutions, retriever
        self._unconstrained = Feasibility(solutions.space)
        self._memory: list[Feedback] = []

    @abstractmethod
    def predict(self) -> Rows:
        """Return a solution for the next problem."""

    def compare(self, shown: Rows, judge: Judge, rng: np.random.Generator) -> Feedback:
        """Return the feedback of one episode. By default, the `shown` pairs are judged.

        Those are the paper's pairs, which set the prediction against random solutions.
        """
        return judge(shown)

    def retain(self, feedback: Feedback) -> None:
        """Store the episode's feedback as a new case."""
        self._memory.append(feedback)

    def _neighbours(self, k: int) -> Neighbours:
        return earlier_neighbours(self._retriever, len(self._memory), k)


def earlier_neighbours(retriever: Retriever, episode: int, k: int) -> Neighbours:
    """Return the k nearest of the problems that come before this episode's."""
    distances = retriever.distances(retriever.cases.values[episode])[:episode]
    found = nearest(distances, k)
    return Neighbours(found, distances[found], np.ones(len(found)))


class PaperAgent(Agent):
    """Predicts the maximum-likelihood ideal solution of the neighbours' pooled comparisons."""

    def __init__(
        self, solutions: SolutionSpace, retriever: Retriever, k: int, search: str, timeout: float
    ) -> None:
        super().__init__(solutions, retriever)
        self._k, self._timeout = k, timeout
        # Enumeration finds the same optimum as CP-SAT, and in a small space far sooner.
        optimal = enumerate_all if Grid(solutions).space.size <= ENUMERATED else exact
        self._search = hill if search == "hill" else optimal

    def predict(self) -> Rows:
        pooled = joined([self._memory[case] for case in self._neighbours(self._k).cases])
        grid = search_grid(self._solutions, self._unconstrained, pooled)
        best = self._search(Likelihood(pooled, Hamming(grid)), Deadline(self._timeout)).best
        return grid.rows(grid.space.stack([best.point]), np.array(best.numbers)).ravel()


class VoteAgent(Agent):
    """Predicts by the vote, and refits it whenever the case base has grown by a fifth.

    Without a `k`, it chooses its own. With `learns_weights`, it learns those of the features too.
    """

    def __init__(
        self, solutions: SolutionSpace, retriever: Retriever, k: int | None, *, learns_weights: bool
    ) -> None:
        super().__init__(solutions, retriever)
        self._k, self._unweighted = k, retriever
        self._voter = Voter(Hamming(vote_grid(solutions, is_hamming=True)), MAX_BETA)
        self._evidence: list[Evidence] = []
        # With no case yet, the forecast is the posterior of one that has no feedback.
        blank = solutions.feedback(Model.of(Net(solutions.space)).comparisons)
        self._forecast = self._voter.own_forecast(self._evidence_of([blank]), 0)
        self._next_refit, self._next_reweighting = 0.0, 0.0 if learns_weights else np.inf

    def predict(self) -> Rows:
        near = self._neighbours(self._k or self._voter.k or usual_k(len(self._memory)))
        evidence = Evidence._make(map(np.vstack, zip(*(self._evidence[c] for c in near.cases))))
        self._forecast = self._voter.pool(evidence, near)
        quantiles = self._forecast.quantiles
        grid = ranking_grid(self._solutions, self._unconstrained, quantiles, is_hamming=True)
        best = Belief.from_vote(self._forecast, Hamming(grid)).best(1, Deadline())
        return grid.rows(grid.space.stack(best)).ravel()

    def retain(self, feedback: Feedback) -> None:
        super().retain(feedback)
        size = len(self._memory)
        if size < self._next_refit:
            self._evidence.append(self._evidence_of([feedback]))
            return
        self._next_refit, cases, data = (
            size * _REFIT_GROWTH,
            np.arange(size),
            _as_cases(self._memory),
        )
        self._voter.fit(data, 2 if size < _FEW_CASES else 1, Deadline())
        evidence = self._voter.evidence(data, Deadline())
        self._evidence = list(map(evidence.of, cases[:, np.newaxis]))
        if size >= self._next_reweighting:
            self._next_reweighting = size * _REWEIGHTING_GROWTH
            targets = targets_of(self._voter, evidence)
            self._retriever = with_learned_weights(
                self._unweighted, cases, targets, data.counts, Deadline()
            )
        left_out = left_out_of(self._retriever, cases, data.counts, Deadline())
        self._voter.fit_neighbourhoods(data, evidence, left_out)

    def _evidence_of(self, cases: list[Feedback]) -> Evidence:
        return self._voter.evidence(_as_cases(cases), Deadline())


def _as_cases(cases: list[Feedback]) -> CaseFeedback:
    pairs = joined([own._replace(case=np.full(len(own.case), at)) for at, own in enumerate(cases)])
    return CaseFeedback(
        np.ones(len(cases)), pairs, np.empty(0, int), pairs.winners[:0], np.empty(0)
    )


class AskingAgent(VoteAgent):
    """Predicts by the vote, and asks about the pairs with the most expected information gain.

    It greedily picks the pair whose answer has the greatest mutual information with the ideal
    solution, and updates its posterior by Bayes' rule after each answer. It asks as many questions
    as the other agents are shown.
    """

    def compare(self, shown: Rows, judge: Judge, rng: np.random.Generator) -> Feedback:
        ideals, belief = self._possible_ideals(rng)
        pairs = self._possible_pairs(rng)
        distance = self._voter.listed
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

    def _possible_ideals(self, rng: np.random.Generator) -> tuple[Rows, Floats]:
        """Return candidates for the ideal solution, and the probability of each.

        They are all the outcomes if those are few, and else a sample by the Gumbel-max trick.
        """
        grid, (chances, quantiles) = self._voter.listed.grid, self._forecast
        space = grid.space
        if space.size <= _POSSIBLE_IDEALS and not grid.cells:
            ideals = space.numbered(0, space.size)
            return ideals, chances[ideals + space.offsets].prod(axis=1)
        values = len(space.owners)
        perturbed = np.log(chances[:values]) + rng.gumbel(size=(_POSSIBLE_IDEALS, values))
        columns = [own.argmax(axis=1) for own in np.split(perturbed, space.offsets[1:], axis=1)]
        numbers = rng.permuted(np.resize(quantiles, (_POSSIBLE_IDEALS, len(grid.cells))), axis=0)
        ideals = grid.rows(np.array(columns, dtype=np.int16).T, numbers)
        return ideals, np.full(_POSSIBLE_IDEALS, 1 / _POSSIBLE_IDEALS)

    def _possible_pairs(self, rng: np.random.Generator) -> Rows:
        """Return random pairs, which differ in anything from a few of the variables to all."""
        sizes, numeric = np.array(self._solutions.space.sizes), self._solutions.numeric
        first, other = random_pairs(rng, self._solutions, _POSSIBLE_PAIRS)
        differs = rng.random(first.shape) < rng.uniform(0.3, 1.3, (len(first), 1))
        changed = (first + rng.integers(1, np.maximum(sizes, 2), first.shape)) % sizes
        changed[:, numeric] = other[:, numeric]
        return np.array([first, np.where(differs, changed, first)], dtype=first.dtype)


def _entropy(chances: Floats) -> Floats:
    chances = np.clip(chances, 1e-12, 1 - 1e-12)
    return np.asarray(-chances * np.log(chances) - (1 - chances) * np.log1p(-chances))
