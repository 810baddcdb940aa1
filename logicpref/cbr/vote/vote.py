"""The vote: each case keeps its own belief about its ideal solution, and the neighbours pool them.

A plain average of beliefs would sit near the prior whenever each case knows little. So instead each
value has an unknown share among the neighbours, and the pool is that share's posterior mean. With
sure cases this is their weighted vote; with unsure ones, their hints add up.

How far a neighbourhood may stray from the whole case base, and how much more nearer cases count,
is learned by how well each case's neighbours predict its own feedback.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Codes, Floats, Ints
from logicpref.cbr.distances import Distance, Hamming
from logicpref.cbr.retrieval import Neighbours
from logicpref.cbr.vote.forecasts import Forecasts, peak_of
from logicpref.cbr.vote.posteriors import Weighing, needs_messages, normalised, odds_of, weigh
from logicpref.cbr.vote.rates import (
    FIRST_BETA,
    first_rates,
    label_slots,
    log_prior_of_beta,
    rates_given,
    with_common_rate_fitted,
)
from logicpref.cbr.vote.shares import chances_of, share_chances, share_fits, shares_given
from logicpref.model.parts.feedback import Feedback
from logicpref.solvers.deadline import Deadline

DEFAULT_K = 15
_FEWEST_NEIGHBOURS = 3  # the paper's k

_LEAST_BETA = 0.5  # below this, feedback is as good as coin flips
_BETA_STEP = 1.44
_BETA_STEPS = _BETA_STEP ** np.arange(-3, 4)  # from a third to three times the present beta
_KNOWN = 1e6  # the log-likelihood of a known solution's values, which no feedback can outweigh

_LOCAL_SPREADS = np.array([0.25, 0.7, 1.4, 2.5, 4])  # of a share's logit: from none, to all or none
_FADINGS = np.array([0, 1, 2.5])  # the log of the nearest neighbour's say over the farthest one's
_FEWEST_TO_LEARN_FROM = 12  # with fewer cases, each one's neighbours are much of the case base
_USUAL_SPREAD = 2.5  # until then, like problems are taken to have like solutions
_PREDICTED_CELLS = 40_000  # cases times values, on which those two are tried: about 0.2 s


class Memory(NamedTuple):
    """The feedback of some cases, which are numbered from 0, and how many times each counts.

    Each of the known `solutions` belongs to the case in `solved`. Its weight in `solution_weights`
    is relative to the heaviest solution of the same case.
    """

    counts: Floats
    feedback: Feedback
    solved: Ints
    solutions: Codes
    solution_weights: Floats


class Voter:
    """Holds what is learned from the case base as a whole."""

    def __init__(self, distance: Distance, max_beta: float) -> None:
        self._distance, self._max_beta = distance, max_beta
        self._space = distance.space
        self._wide = (
            distance if isinstance(distance, Hamming) and needs_messages(distance) else None
        )
        """The distance, if it has so many variables that their sum is about normal."""
        self.beta = min(FIRST_BETA, max_beta)
        self._set_prior(first_rates(self._space))
        self._trust = np.tile(_LOCAL_SPREADS == _USUAL_SPREAD, (len(_FADINGS), 1)) / len(_FADINGS)

    def _set_prior(self, prior: Floats) -> None:
        self.prior = prior
        self._share_chances = share_chances(prior, _LOCAL_SPREADS)

    def fit(self, memory: Memory, rounds: int, deadline: Deadline) -> None:
        """Move the prior and beta to their best values; by halves, as each pulls on the other."""
        for _ in range(rounds):
            betas = self.beta * _BETA_STEPS
            odds, scores = self._weigh(memory, betas, deadline)
            scores += log_prior_of_beta(betas)
            at = 1 + int(scores[1:-1].argmax())
            best = betas[at] * _BETA_STEP ** peak_of(scores[at - 1 : at + 2])
            self.beta = min(self._max_beta, max(_LEAST_BETA, math.sqrt(best * self.beta)))
            self._set_prior(self._better_prior(memory, odds))

    def _better_prior(self, memory: Memory, odds: Floats) -> Floats:
        rates = rates_given(self._space, self.prior, odds, memory.counts)
        if self._wide is None or not len(label_slots(self._space)):
            return rates
        rates = normalised(self._space, np.sqrt(rates * self.prior))
        times = memory.counts[memory.solved] * memory.solution_weights
        in_solutions = times @ self._space.one_hot(memory.solutions)
        return with_common_rate_fitted(rates, memory.feedback, in_solutions, self._wide, self.beta)

    def fit_neighbourhoods(
        self, memory: Memory, odds: Floats, neighbours: Mapping[int, Neighbours]
    ) -> None:
        """For cases with these odds, some of which have these `neighbours` among the others."""
        if memory.counts.sum() < _FEWEST_TO_LEARN_FROM:
            return
        cases = [case for case, own in neighbours.items() if len(own.cases)]
        scores = np.zeros(self._trust.size)
        for case in cases[:: 1 + len(cases) * len(self.prior) // _PREDICTED_CELLS]:
            pools = self._pools(odds[neighbours[case].cases], neighbours[case])
            forecasts = pools.reshape(len(scores), -1)
            if self._wide is None or case in memory.solved:
                by_variable = np.add.reduceat(forecasts * odds[case], self._space.offsets, axis=-1)
                scores += memory.counts[case] * np.log(by_variable).sum(axis=-1)
            else:
                own = memory.feedback.rows(np.flatnonzero(memory.feedback.case == case))
                scores += Forecasts.of(forecasts, own, self._wide).log_likelihoods(self.beta)
        self._trust = chances_of(scores).reshape(self._trust.shape)

    def odds(self, memory: Memory, deadline: Deadline) -> Floats:
        """Per case, how likely its feedback is under each value."""
        return self._weigh(memory, np.empty(0), deadline)[0]

    def pool(self, odds: Floats, neighbours: Neighbours) -> Floats:
        """The chance of each value in a problem with these neighbours, which have these odds."""
        return np.asarray(np.tensordot(self._trust, self._pools(odds, neighbours), 2))

    def _pools(self, odds: Floats, neighbours: Neighbours) -> Floats:
        """For each fading and each spread."""
        fits = np.tensordot(_says(neighbours), share_fits(self._space, self.prior, odds), 1)
        return normalised(self._space, shares_given(fits, self._share_chances).mean.swapaxes(1, 2))

    def _weigh(self, memory: Memory, betas: Floats, deadline: Deadline) -> tuple[Floats, Floats]:
        """The cases' odds at the present beta, and a score for each of the `betas`."""
        weighing = Weighing(memory.feedback, len(memory.counts), self.prior, self.beta, betas)
        fits, scores = weigh(weighing, self._distance, deadline)
        solved = self._space.one_hot(memory.solutions) * memory.solution_weights[:, np.newaxis]
        np.add.at(fits, memory.solved, _KNOWN * solved)
        return odds_of(self._space, fits), scores


def _says(neighbours: Neighbours) -> Floats:
    """For each fading, each neighbour's say. The says have the same sum as the counts."""
    _, distances, counts = neighbours
    reach = np.ptp(distances)
    lag = (distances - distances.min()) / reach if reach > 1e-6 * distances.max() else 0 * distances
    says = np.exp(-np.outer(_FADINGS, lag))
    mean = np.average(says, axis=1, weights=counts, keepdims=True)
    return np.asarray(counts * says / mean, dtype=np.float32)


def usual_k(cases: int) -> int:
    """In a small case base, `DEFAULT_K` neighbours would be most of it."""
    return min(DEFAULT_K, quarter_of(cases))


def quarter_of(cases: int) -> int:
    return max(_FEWEST_NEIGHBOURS, cases // 4)
