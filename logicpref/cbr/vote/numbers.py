"""The vote on a number: a robust weighted mean of the neighbours' ideal numbers, with an interval.

Numbers such as prices are skewed, and vary more where they are high. So the vote works with *normal
scores*: a number's rank among the ideal numbers of all the cases, put on the scale of a standard
normal distribution. `NumberPrior` learns that scale.

Each case's feedback is summed up as a score with a variance, which is 0 for a known solution. The
scores of one neighbourhood are taken to follow Student's t distribution, so that a case which is
far off counts less. Its centre and spread are estimated by iteratively reweighted least squares.
`NumberPooling` holds what leave-one-out validation says about the decay, the usual spread, and how
wide an interval must be.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, totals
from logicpref.cbr.vote.neighbourhoods import DECAYS, LeftOut

COVERAGE = 0.8
"""How often an interval should hold the ideal number."""
LEVELS = (np.arange(95) + 0.5) / 95
"""The shares at which a forecast gives quantiles. They include a half and both ends of `COVERAGE`."""

_SCORES = np.linspace(-6, 6, 2401)
_SHARES = np.array(list(map(NormalDist().cdf, _SCORES)))
_EM_ROUNDS = 10  # in each round of the vote's fit
_SMOOTHING = 0.2  # the share of a point's probability that goes to each neighbouring point
_MOST_VARIANCE = 0.95  # of the prior's; feedback that leaves more says next to nothing
_DEGREES = 5  # of freedom; nearly as efficient as a mean, and as robust as a median
_REWEIGHTINGS = 8
_PRIOR_CASES = 4  # how many cases the usual spread, and the usual width of an interval, count as
_LEAST_SPREAD = 1e-8  # as a variance; it is reached where all the neighbours have one number
_ERROR_VARIANCES = np.geomspace(1e-6, 4, 40)  # each decay is scored at the best of these


def _share_below(scores: Floats) -> Floats:
    """Return the standard normal distribution function. A table saves loading SciPy."""
    return np.asarray(np.interp(scores, _SCORES, _SHARES))


def _score_at(shares: Floats) -> Floats:
    return np.asarray(np.interp(shares, _SHARES, _SCORES))


class Scores(NamedTuple):
    """What each case says about its ideal number: a normal score, and that score's variance."""

    means: Floats
    variances: Floats


@dataclass(frozen=True, eq=False)
class NumberPrior:
    """The distribution of one ideal number over the case base.

    Attributes:
        points: the positions at which comparisons are weighed.
        chances: the probability of each point.
        ladder: positions in ascending order, between which the distribution function is linear.
        shares: the distribution function at each of those.
    """

    points: Floats
    chances: Floats
    ladder: Floats
    shares: Floats

    @classmethod
    def first(cls, points: Floats) -> "NumberPrior":
        """Return the prior before any feedback, in which all the points are equally likely."""
        chances = np.full(len(points), 1 / len(points))
        return cls(points, chances, points, chances.cumsum() - chances / 2)

    def refitted(self, likelihoods: Floats, known: Floats, counts: Floats) -> "NumberPrior":
        """Return the prior after some rounds of smoothed expectation-maximisation.

        Each case has a row of `likelihoods` over the points, and a `known` position or else NaN.
        """
        is_known, size = ~np.isnan(known), len(self.points)
        likelihoods, times = likelihoods[~is_known], counts[~is_known]
        nearest = np.searchsorted((self.points[1:] + self.points[:-1]) / 2, known[is_known])
        of_known, chances = totals(nearest, counts[is_known], size), self.chances
        for _ in range(_EM_ROUNDS):
            # One made-up case, spread evenly, keeps every point possible.
            inferred = chances * ((times / (likelihoods @ chances)) @ likelihoods) + 1 / size
            kernel = [_SMOOTHING, 1 - 2 * _SMOOTHING, _SMOOTHING]
            inferred = np.convolve(np.pad(inferred, 1, "edge"), kernel, "valid")
            chances = (inferred + of_known) / (inferred + of_known).sum()
        numbers, which = np.unique(known[is_known], return_inverse=True)
        masses = totals(which, counts[is_known], len(numbers))
        # A number that several cases have takes up a stretch of the shares, so votes land on it.
        stretches = (masses - 1).clip(0)
        if len(times):
            numbers, masses = np.append(numbers, self.points), np.append(masses, inferred)
            stretches = np.append(stretches, np.zeros(size))
        order = np.argsort(numbers, kind="stable")
        middles = masses[order].cumsum() - masses[order] / 2
        shares = (middles + np.outer([-0.5, 0.5], stretches[order])).T.ravel() / masses.sum()
        # The rest of the range is possible too, but lies in the tails.
        shares = np.array([shares[0] / 8, *shares, 1 - (1 - shares[-1]) / 8])
        ends = np.append(numbers, self.points)
        ladder = np.array([ends.min(), *np.repeat(numbers[order], 2), ends.max()])
        return replace(self, chances=chances, ladder=ladder, shares=shares)

    def score(self, positions: Floats) -> Floats:
        """Return normal scores. A number with a stretch of shares gets that of the middle."""
        last = np.interp(positions, self.ladder, self.shares)
        first = np.interp(-positions, -self.ladder[::-1], self.shares[::-1])
        return _score_at((first + last) / 2)

    def position(self, scores: Floats) -> Floats:
        return np.asarray(np.interp(_share_below(scores), self.shares, self.ladder))

    @cached_property
    def _point_scores(self) -> Floats:
        return self.score(self.points)

    def scores_of(self, likelihoods: Floats, known: Floats) -> Scores:
        """Return each case's score. The arguments are as for `refitted`.

        For comparisons, it is the normal likelihood that turns the prior's mean and variance into
        the posterior's, as in expectation propagation.
        """
        scores, beliefs = self._point_scores, np.vstack([self.chances, likelihoods * self.chances])
        beliefs /= beliefs.sum(axis=1, keepdims=True)
        means = beliefs @ scores
        # A point stands for the stretch around it.
        coarseness = np.gradient(scores) ** 2 / 12 if len(scores) > 1 else np.zeros(1)
        variances = (beliefs @ (scores**2 + coarseness) - means**2).clip(_LEAST_SPREAD)
        after = variances[1:].clip(max=_MOST_VARIANCE * variances[0])
        noise = 1 / (1 / after - 1 / variances[0])
        found = noise * (means[1:] / after - means[0] / variances[0])
        is_known = ~np.isnan(known)
        found[is_known], noise[is_known] = self.score(known[is_known]), 0
        return Scores(found, noise)


class NumberPooling(NamedTuple):
    """The settings of the vote on one number, for one k.

    The defaults are for a case base that is too small to learn from.

    Attributes:
        decay: a position in `DECAYS`.
        spread: the usual variance of the scores within a neighbourhood.
        width: the factor by which forecasts are widened, so that intervals hold as they should.
    """

    decay: int = 2
    spread: float = 0.25
    width: float = 1.0

    def quantiles(self, scores: Scores, weights: Floats) -> Floats:
        """Return the scores at `LEVELS` for a new problem, from its neighbours' scores."""
        centre, variance = self._forecast(scores, weights[self.decay])
        return np.asarray(centre + self.width * np.sqrt(variance) * _score_at(LEVELS))

    def _forecast(self, scores: Scores, weights: Floats) -> tuple[Floats, Floats]:
        """Return the mean and the variance of a new case's score. The last axis is neighbours."""
        (means, noise), spread = scores, np.ones((*weights.shape[:-1], 1))
        trust = np.ones(weights.shape)
        for _ in range(_REWEIGHTINGS):
            signal = spread / (spread + noise)
            pull = weights * trust * signal
            # The prior draws the centre toward 0 only as far as the feedback is uncertain, so that
            # a lone neighbour's known number comes back as it is.
            doubt = 1 - _total(weights * signal) / _total(weights)
            evidence = _total(pull) + spread * doubt
            centre = _total(pull * means) / evidence
            surprise = (means - centre) ** 2 / (spread + noise)
            trust = (_DEGREES + 1) / (_DEGREES + surprise)
            # This is a step of Fisher scoring. The centre has used up one of the cases.
            excess = (
                _total(weights * signal * (trust * surprise - 1)) + _total(pull * signal) / evidence
            )
            excess += _PRIOR_CASES * (self.spread / spread - 1)
            step = excess / (_total(weights * signal**2) + _PRIOR_CASES)
            spread = (spread * (1 + step).clip(0.02, 4)).clip(_LEAST_SPREAD)
        return centre[..., 0], (spread * (1 + 1 / evidence))[..., 0]

    @classmethod
    def fitted(cls, scores: Scores, left_out: LeftOut, k: int) -> tuple["NumberPooling", float]:
        """Return the settings that predict the cases best, and the log-likelihood of those."""
        own = Scores(*(each[left_out.cases] for each in scores))
        near = Scores(*(each[left_out.others[:, np.newaxis, :k]] for each in scores))
        weights, counts = left_out.weights(k), left_out.counts[left_out.cases]
        centres, _ = cls()._forecast(near, weights)
        variances = own.variances[:, np.newaxis, np.newaxis] + _ERROR_VARIANCES
        surprise = (own.means[:, np.newaxis] - centres)[..., np.newaxis] ** 2 / variances
        densities = -(np.log(variances) + (_DEGREES + 1) * np.log1p(surprise / _DEGREES)) / 2
        fits = np.tensordot(counts, densities, 1)
        decay, error = np.unravel_index(fits.argmax(), (len(DECAYS), len(_ERROR_VARIANCES)))
        pooling = cls(int(decay), float(_ERROR_VARIANCES[error]))
        centres, variances = pooling._forecast(near, weights[:, [decay]])
        width = _calibrated_width(own, centres[:, 0], variances[:, 0], counts)
        return pooling._replace(width=width), float(fits.max())


def _total(amounts: Floats) -> Floats:
    return np.asarray(amounts.sum(axis=-1, keepdims=True))


def _calibrated_width(own: Scores, centres: Floats, variances: Floats, counts: Floats) -> float:
    """Return the factor on the forecasts' spread at which their intervals hold `COVERAGE`.

    For known numbers this is conformal prediction. A number that is only inferred counts by its
    chance of being in the interval.
    """
    reach = float(_score_at(np.array((1 + COVERAGE) / 2)))
    widths = np.geomspace(1 / 4, 4, 141)[:, np.newaxis]
    signal = widths**2 * variances / (widths**2 * variances + own.variances)
    off, unsure = signal * (own.means - centres), np.sqrt(signal * own.variances) + 1e-12
    half = widths * reach * np.sqrt(variances)
    held = _share_below((half - off) / unsure) - _share_below((-half - off) / unsure)
    in_theory = 2 * _share_below(widths[:, 0] * reach) - 1
    shortfall = (COVERAGE - held) @ counts + _PRIOR_CASES * (COVERAGE - in_theory)
    # Coverage is right where the shortfall changes its sign, which is where its sum is greatest.
    return float(widths[shortfall.cumsum().argmax(), 0])
