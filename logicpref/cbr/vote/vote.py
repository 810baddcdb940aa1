"""`Voter`: fits the vote's parameters, and pools the neighbours' evidence into a forecast.

Each case has its own posterior over its ideal solution. A plain average of those would stay near
the prior whenever each case has little feedback. So instead each listed value has an unknown share
among the neighbours, and the forecast is that share's posterior mean. With known solutions this is
a smoothed, weighted vote. With weak feedback, the neighbours' evidence adds up. `numbers` does the
like for each number.

The *spread* is how far a neighbourhood's share may be from the rate in the whole case base.
Forecasts are averaged over a grid of spreads and decays, with weights from leave-one-out
validation: how well each case's neighbours predict its own feedback.

The order of calls is `fit` and `fit_neighbourhoods` once, and then `evidence` and `pool` for each
problem.
"""

import math
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, Ints, Rows
from logicpref.cbr.distances import Distance, Hamming
from logicpref.cbr.grid import Grid
from logicpref.cbr.retrieval import Neighbours, systematic_sample
from logicpref.cbr.vote.forecasts import Forecasts, peak_of
from logicpref.cbr.vote.neighbourhoods import DECAYS, LeftOut, kernel_weights
from logicpref.cbr.vote.numbers import (
    LEVELS,
    NumberEvidence,
    NumberPooling,
    NumberPrior,
    fitted_poolings,
)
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

_LEAST_BETA = 0.5  # below this, feedback is as good as coin flips
_BETA_STEP = 1.44
_BETA_STEPS = _BETA_STEP ** np.arange(-3, 4)  # from a third to three times the present beta
_KNOWN = 1e6  # the log-likelihood of a known solution's values, which no feedback can outweigh

# At the least spread, a neighbourhood is like the whole case base. At the greatest, nearly all of
# its cases have a value or nearly none do.
_LOCAL_SPREADS = np.array([0.25, 0.7, 1.4, 2.5, 4])
_FEWEST_TO_LEARN_FROM = 12  # with fewer cases, each one's neighbours are much of the case base
# With fewer cases, similar problems are assumed to have similar solutions.
_USUAL_SETTINGS = np.outer(DECAYS <= 2.5, _LOCAL_SPREADS == 2.5) / 3
_PREDICTED_CELLS = 20_000  # cases times values, on which the settings are scored: about 0.3 s
_CLEARLY_BETTER = 3.0  # in log-likelihood; a wider k must gain this much to be taken


class CaseFeedback(NamedTuple):
    """The feedback of some cases, which are numbered from 0, and how many times each counts.

    Each of the known `solutions` belongs to the case in `solved`. Its weight in `solution_weights`
    is relative to the heaviest solution of the same case.
    """

    counts: Floats
    feedback: Feedback
    solved: Ints
    solutions: Rows
    solution_weights: Floats


class Evidence(NamedTuple):
    """What each case's own feedback says about its ideal solution.

    Attributes:
        likelihoods: (cases, values) how likely the feedback is under each listed value.
        at_points: (cases, points) the same for each point of each number.
        known: (cases, numbers) the position of each number in a known solution, or else NaN.
    """

    likelihoods: Floats
    at_points: Floats
    known: Floats

    def of(self, cases: Ints) -> "Evidence":
        return Evidence._make(each[cases] for each in self)


class Forecast(NamedTuple):
    """The vote's result for one problem.

    Attributes:
        chances: (values,) the probability that the ideal solution has each listed value.
        quantiles: (levels, numbers) the positions of its numbers at each of `LEVELS`.
    """

    chances: Floats
    quantiles: Floats


class _Pooling(NamedTuple):
    """The settings for one k: the weight of each decay and spread, and those of each number."""

    shares: Floats
    numbers: list[NumberPooling]


class Voter:
    """The parameters that are learned from the whole case base, and the vote that uses them.

    The distance's grid has the points at which numbers are weighed. Elsewhere, an axis of values
    belongs to `listed`, whose numbers have a single value.

    Attributes:
        listed: the Hamming distance on a grid in which each number is one cell.
        beta: the precision of comparisons.
        prior: (values,) the rate of each listed value in the case base.
        number_priors: the distribution of each number in the case base.
        k: the number of neighbours that predicts best, if that is more than the usual one.
    """

    def __init__(self, distance: Distance, max_beta: float) -> None:
        self._distance, self._max_beta, self._grid = distance, max_beta, distance.grid
        weights = dict(enumerate(distance.weights)) if isinstance(distance, Hamming) else None
        self.listed = Hamming(Grid(self._grid.solutions), weights)
        self._space = self.listed.grid.extended
        is_plain = isinstance(distance, Hamming) and not distance.is_graded
        self._has_normal_margins = is_plain and needs_messages(distance)
        """Whether a margin is a sum over so many variables that it is about normal."""
        self.beta = min(FIRST_BETA, max_beta)
        self._set_prior(first_rates(self._space))
        self.number_priors = [NumberPrior.first(own.lows) for own in self._grid.cells.values()]
        self._poolings = {1: _Pooling(_USUAL_SETTINGS, [NumberPooling()] * len(self.number_priors))}
        self.k: int | None = None

    def _set_prior(self, prior: Floats) -> None:
        self.prior = prior
        self._share_prior = share_prior(prior, _LOCAL_SPREADS)

    def fit(self, data: CaseFeedback, rounds: int, deadline: Deadline) -> None:
        """Fit the priors and beta, by updating both in each of some rounds.

        Each depends on the other, so beta moves only half of the way to its best value, on a log
        scale. In a large space with labels, the rates are damped in the same way.
        """
        for _ in range(rounds):
            betas = self.beta * _BETA_STEPS
            evidence, scores = self._evidence_and_scores(data, betas, deadline)
            scores += log_prior_of_beta(betas)
            at = 1 + int(scores[1:-1].argmax())
            best = betas[at] * _BETA_STEP ** peak_of(scores[at - 1 : at + 2])
            self.beta = min(self._max_beta, max(_LEAST_BETA, math.sqrt(best * self.beta)))
            self._set_prior(self._better_prior(data, evidence.likelihoods))
            self.number_priors = [
                prior.refitted(own, data.counts)
                for prior, own in zip(self.number_priors, self.of_numbers(evidence))
            ]

    def _better_prior(self, data: CaseFeedback, likelihoods: Floats) -> Floats:
        rates = posterior_rates(self._space, self.prior, likelihoods, data.counts)
        if not (self._has_normal_margins and len(label_positions(self._space))):
            return rates
        rates = normalised(self._space, np.sqrt(rates * self.prior))
        times = data.counts[data.solved] * data.solution_weights
        in_solutions = times @ self.listed.one_hot(data.solutions)
        return with_common_rate_fitted(rates, data.feedback, in_solutions, self.listed, self.beta)

    def fit_neighbourhoods(self, data: CaseFeedback, evidence: Evidence, left_out: LeftOut) -> None:
        """Choose k and the other settings by how well they predict cases from their neighbours."""
        if data.counts.sum() < _FEWEST_TO_LEARN_FROM or not len(left_out.cases):
            return
        of_shares, ks = self._share_scores(data, evidence.likelihoods, left_out), left_out.ks
        numbers = zip(self.number_priors, self.of_numbers(evidence))
        of_numbers = [fitted_poolings(prior, own, left_out) for prior, own in numbers]
        self._poolings, scores = {}, []
        for k, own, *fits in zip(ks, of_shares, *of_numbers):
            self._poolings[k] = _Pooling(softmax(own), [pooling for pooling, _ in fits])
            scores.append(own.max() + sum(score for _, score in fits))
        best = next(at for at, score in enumerate(scores) if score >= max(scores) - _CLEARLY_BETTER)
        self.k = ks[best] if best else None

    def _share_scores(self, data: CaseFeedback, likelihoods: Floats, left_out: LeftOut) -> Floats:
        """Return the log-likelihood of the left-out cases, in shape (ks, decays, spreads)."""
        scores = np.zeros((len(left_out.ks), *_USUAL_SETTINGS.shape))
        if len(self.prior) == len(self._space):  # There are only numbers.
            return scores
        at_shares = share_log_likelihoods(self._space, self.prior, likelihoods)
        stride = 1 + len(left_out.cases) * len(self.prior) // _PREDICTED_CELLS
        each_case = zip(left_out.cases, left_out.others, left_out.weights)
        for case, others, weights in islice(each_case, 0, None, stride):
            forecasts = self._pools(weights, at_shares[others]).reshape(scores.size, -1)
            if self._has_normal_margins and case not in data.solved:
                pairs = data.feedback.rows(np.flatnonzero(data.feedback.case == case))
                found = Forecasts.of(forecasts, pairs, self.listed).log_likelihoods(self.beta)
            else:
                fits = np.add.reduceat(forecasts * likelihoods[case], self._space.offsets, axis=-1)
                found = data.counts[case] * np.log(fits).sum(axis=-1)
            scores += found.reshape(scores.shape)
        return scores

    def evidence(self, data: CaseFeedback, deadline: Deadline) -> Evidence:
        """Return what each case's own feedback says."""
        return self._evidence_and_scores(data, np.empty(0), deadline)[0]

    def of_numbers(self, evidence: Evidence) -> Iterable[NumberEvidence]:
        """Return the part of some evidence that is about each number."""
        ends = np.cumsum([len(prior.points) for prior in self.number_priors], dtype=int)
        return map(NumberEvidence, np.split(evidence.at_points, ends, axis=1), evidence.known.T)

    def pool(self, evidence: Evidence, neighbours: Neighbours, lacking: float = 0) -> Forecast:
        """Return the forecast for a problem, from its neighbours' evidence.

        `lacking` is the share of the features' weight that the problem does not name.
        """
        size = neighbours.counts.sum()
        pooling = self._poolings[min(self._poolings, key=lambda k: abs(math.log(k / size)))]
        weights = kernel_weights(neighbours.distances, neighbours.counts)
        at_shares = share_log_likelihoods(self._space, self.prior, evidence.likelihoods)
        pools = self._pools(weights.astype(np.float32), at_shares)
        quantiles = np.empty((len(LEVELS), len(self.number_priors)))
        for at, own in enumerate(self.of_numbers(evidence)):
            settings = pooling.numbers[at].loosened(lacking)
            quantiles[:, at] = settings.quantiles(self.number_priors[at], own, weights)
        return Forecast(np.tensordot(pooling.shares, pools, 2), quantiles)

    def own_forecast(self, evidence: Evidence, case: int) -> Forecast:
        """Return the posterior of one case's ideal solution, from its own evidence alone."""
        quantiles = np.empty((len(LEVELS), len(self.number_priors)))
        for at, (likelihoods, known) in enumerate(self.of_numbers(evidence)):
            prior = self.number_priors[at]
            inferred = prior.points[
                systematic_sample(likelihoods[case] * prior.chances, len(LEVELS))
            ]
            quantiles[:, at] = inferred if np.isnan(known[case]) else known[case]
        return Forecast(normalised(self._space, self.prior * evidence.likelihoods[case]), quantiles)

    def _pools(self, weights: Floats, at_shares: Floats) -> Floats:
        """Return the chances under each row of weights, in shape (..., spreads, values)."""
        means = share_posterior(np.tensordot(weights, at_shares, 1), self._share_prior).mean
        return normalised(self._space, means.swapaxes(-1, -2))

    def _evidence_and_scores(
        self, data: CaseFeedback, betas: Floats, deadline: Deadline
    ) -> tuple[Evidence, Floats]:
        """Return the cases' evidence at the present beta, and a score for each of `betas`."""
        grid, prior = self._grid, self.prior[self._grid.uncut]
        for x, own in zip(grid.cells, self.number_priors):
            prior[grid.block(x)] = own.chances
        query = PosteriorQuery(data.feedback, len(data.counts), prior, self.beta, betas)
        log_likelihoods, scores = case_log_likelihoods(query, self._distance, deadline)
        is_point = np.isin(grid.extended.owners, grid.solutions.numeric)
        at_points = relative_likelihoods(grid.extended, log_likelihoods)[:, is_point]
        listed = log_likelihoods[:, np.flatnonzero(np.diff(grid.uncut, prepend=-1))]
        solved = self.listed.one_hot(data.solutions) * data.solution_weights[:, np.newaxis]
        np.add.at(listed, data.solved, _KNOWN * solved)
        known = _known_numbers(data, grid.solutions.numeric)
        return Evidence(relative_likelihoods(self._space, listed), at_points, known), scores


def _known_numbers(data: CaseFeedback, numeric: Ints) -> Floats:
    """Return the numbers of each case's heaviest solution, or NaN. Equal ones are averaged."""
    heaviest = data.solution_weights == 1
    sums = np.zeros((len(data.counts), len(numeric)))
    np.add.at(sums, data.solved[heaviest], data.solutions[heaviest][:, numeric])
    times = np.bincount(data.solved[heaviest], minlength=len(sums))[:, np.newaxis]
    return sums / np.where(times, times, np.nan)
