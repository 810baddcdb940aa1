"""`Voter`: fits the vote's parameters, and pools the neighbours' evidence into a prediction.

Each case has its own posterior over its ideal solution. A plain average of those would stay near
the prior whenever each case has little feedback. So instead each value has an unknown share among
the neighbours, and the prediction is that share's posterior mean. With known solutions this is a
smoothed, weighted vote. With weak feedback, the neighbours' evidence adds up.

Two settings control the pooling. The *spread* is how far a neighbourhood's share may be from the
rate in the whole case base. The *decay* is how much more nearer neighbours count. Predictions are
averaged over a grid of both, with weights from leave-one-out validation: how well each case's
neighbours predict its own feedback.

The order of calls is `fit` and `fit_neighbourhoods` once, and then `likelihoods` and `pool` for
each problem.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Codes, Floats, Ints
from logicpref.cbr.distances import Distance, Hamming
from logicpref.cbr.retrieval import Neighbours
from logicpref.cbr.vote.forecasts import Forecasts, peak_of
from logicpref.cbr.vote.posteriors import (
    PosteriorQuery,
    case_log_likelihoods,
    needs_messages,
    normalised,
    relative_likelihoods,
)
from logicpref.cbr.vote.rates import (
    FIRST_BETA,
    first_rates,
    label_positions,
    log_prior_of_beta,
    posterior_rates,
    with_common_rate_fitted,
)
from logicpref.cbr.vote.shares import share_log_likelihoods, share_posterior, share_prior, softmax
from logicpref.model.parts.feedback import Feedback
from logicpref.solvers.deadline import Deadline

DEFAULT_K = 15
_FEWEST_NEIGHBOURS = 3  # the paper's k

_LEAST_BETA = 0.5  # below this, feedback is as good as coin flips
_BETA_STEP = 1.44
_BETA_STEPS = _BETA_STEP ** np.arange(-3, 4)  # from a third to three times the present beta
_KNOWN = 1e6  # the log-likelihood of a known solution's values, which no feedback can outweigh

# At the least spread, a neighbourhood is like the whole case base. At the greatest, nearly all of
# its cases have a value or nearly none do.
_LOCAL_SPREADS = np.array([0.25, 0.7, 1.4, 2.5, 4])
_DECAYS = np.array([0, 1, 2.5])  # log of the nearest neighbour's weight over the farthest one's
_FEWEST_TO_LEARN_FROM = 12  # with fewer cases, each one's neighbours are much of the case base
_USUAL_SPREAD = 2.5  # with fewer cases, similar problems are assumed to have similar solutions
_PREDICTED_CELLS = 40_000  # cases times values, on which the settings are scored: about 0.2 s


class CaseFeedback(NamedTuple):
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
    """The parameters that are learned from the whole case base, and the vote that uses them.

    Attributes:
        beta: the precision of comparisons.
        prior: (values,) the rate of each value in the case base.
    """

    def __init__(self, distance: Distance, max_beta: float) -> None:
        self._distance, self._max_beta = distance, max_beta
        self._space = distance.space
        self._large_hamming = (
            distance if isinstance(distance, Hamming) and needs_messages(distance) else None
        )
        """The distance, if it is Hamming over so many variables that a margin is about normal."""
        self.beta = min(FIRST_BETA, max_beta)
        self._set_prior(first_rates(self._space))
        self._setting_weights = np.tile(_LOCAL_SPREADS == _USUAL_SPREAD, (len(_DECAYS), 1)) / len(
            _DECAYS
        )

    def _set_prior(self, prior: Floats) -> None:
        self.prior = prior
        self._share_prior = share_prior(prior, _LOCAL_SPREADS)

    def fit(self, data: CaseFeedback, rounds: int, deadline: Deadline) -> None:
        """Fit the prior and beta, by updating both in each of some rounds.

        Each depends on the other, so beta moves only half of the way to its best value, on a log
        scale. In a large space with labels, the rates are damped in the same way.
        """
        for _ in range(rounds):
            betas = self.beta * _BETA_STEPS
            likelihoods, scores = self._likelihoods_and_scores(data, betas, deadline)
            scores += log_prior_of_beta(betas)
            at = 1 + int(scores[1:-1].argmax())
            best = betas[at] * _BETA_STEP ** peak_of(scores[at - 1 : at + 2])
            self.beta = min(self._max_beta, max(_LEAST_BETA, math.sqrt(best * self.beta)))
            self._set_prior(self._better_prior(data, likelihoods))

    def _better_prior(self, data: CaseFeedback, likelihoods: Floats) -> Floats:
        rates = posterior_rates(self._space, self.prior, likelihoods, data.counts)
        if self._large_hamming is None or not len(label_positions(self._space)):
            return rates
        rates = normalised(self._space, np.sqrt(rates * self.prior))
        times = data.counts[data.solved] * data.solution_weights
        in_solutions = times @ self._space.one_hot(data.solutions)
        return with_common_rate_fitted(
            rates, data.feedback, in_solutions, self._large_hamming, self.beta
        )

    def fit_neighbourhoods(
        self, data: CaseFeedback, likelihoods: Floats, neighbours: Mapping[int, Neighbours]
    ) -> None:
        """Weight each decay and spread by how well it predicts cases from their neighbours.

        `likelihoods` has a row for each case. `neighbours` gives, for some of the cases, their
        nearest cases among the others.
        """
        if data.counts.sum() < _FEWEST_TO_LEARN_FROM:
            return
        cases = [case for case, own in neighbours.items() if len(own.cases)]
        scores = np.zeros(self._setting_weights.size)
        for case in cases[:: 1 + len(cases) * len(self.prior) // _PREDICTED_CELLS]:
            pools = self._pools(likelihoods[neighbours[case].cases], neighbours[case])
            forecasts = pools.reshape(len(scores), -1)
            if self._large_hamming is None or case in data.solved:
                by_variable = np.add.reduceat(
                    forecasts * likelihoods[case], self._space.offsets, axis=-1
                )
                scores += data.counts[case] * np.log(by_variable).sum(axis=-1)
            else:
                own = data.feedback.rows(np.flatnonzero(data.feedback.case == case))
                scores += Forecasts.of(forecasts, own, self._large_hamming).log_likelihoods(
                    self.beta
                )
        self._setting_weights = softmax(scores).reshape(self._setting_weights.shape)

    def likelihoods(self, data: CaseFeedback, deadline: Deadline) -> Floats:
        """Return how likely each case's feedback is under each value, in shape (cases, values)."""
        return self._likelihoods_and_scores(data, np.empty(0), deadline)[0]

    def pool(self, likelihoods: Floats, neighbours: Neighbours) -> Floats:
        """Return each value's probability for a problem, from its neighbours' likelihoods."""
        return np.asarray(
            np.tensordot(self._setting_weights, self._pools(likelihoods, neighbours), 2)
        )

    def _pools(self, likelihoods: Floats, neighbours: Neighbours) -> Floats:
        """Return the prediction under each setting, in shape (decays, spreads, values)."""
        log_likelihoods = np.tensordot(
            _neighbour_weights(neighbours),
            share_log_likelihoods(self._space, self.prior, likelihoods),
            1,
        )
        return normalised(
            self._space, share_posterior(log_likelihoods, self._share_prior).mean.swapaxes(1, 2)
        )

    def _likelihoods_and_scores(
        self, data: CaseFeedback, betas: Floats, deadline: Deadline
    ) -> tuple[Floats, Floats]:
        """Return the cases' likelihoods at the present beta, and a score for each of `betas`."""
        query = PosteriorQuery(data.feedback, len(data.counts), self.prior, self.beta, betas)
        log_likelihoods, scores = case_log_likelihoods(query, self._distance, deadline)
        solved = self._space.one_hot(data.solutions) * data.solution_weights[:, np.newaxis]
        np.add.at(log_likelihoods, data.solved, _KNOWN * solved)
        return relative_likelihoods(self._space, log_likelihoods), scores


def _neighbour_weights(neighbours: Neighbours) -> Floats:
    """Return each neighbour's weight under each decay, in shape (decays, neighbours).

    Weights fall exponentially with distance, and each row has the same sum as the counts.
    """
    _, distances, counts = neighbours
    reach = np.ptp(distances)
    relative = (
        (distances - distances.min()) / reach if reach > 1e-6 * distances.max() else 0 * distances
    )
    weights = np.exp(-np.outer(_DECAYS, relative))
    mean = np.average(weights, axis=1, weights=counts, keepdims=True)
    return np.asarray(counts * weights / mean, dtype=np.float32)


def usual_k(cases: int) -> int:
    """Return the default k. It is lower in a small case base, so as not to take most of it."""
    return min(DEFAULT_K, quarter_of(cases))


def quarter_of(cases: int) -> int:
    """Return a quarter of the number of cases, but at least the paper's k of 3."""
    return max(_FEWEST_NEIGHBOURS, cases // 4)
