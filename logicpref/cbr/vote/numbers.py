"""The vote on a number: the centre of the neighbours' ideal numbers, and an interval around it.

Numbers such as prices are skewed, and vary more where they are high. So the vote works with *normal
scores*: a number's rank among the ideal numbers of all the cases, put on the scale of a standard
normal distribution. `NumberPrior` learns that scale.

The scores of one neighbourhood are taken to follow a logistic distribution, apart from a few
outliers. Its *centre* and *scale* are unknown, and their posterior is computed by quadrature on a
fixed grid. A case's comparisons are weighed at each of some points, and a known number counts as
it is. `NumberPooling` holds what leave-one-out validation says about the decay, the usual scales,
and how wide an interval must be.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, logistic, totals
from logicpref.cbr.vote.neighbourhoods import LeftOut

COVERAGE = 0.8
"""How often an interval should hold the ideal number."""
LEVELS = (np.arange(95) + 0.5) / 95
"""The shares at which a forecast has quantiles. They include the ends of `COVERAGE`, and a half."""

_SCORES = np.linspace(-6, 6, 2401)
_SHARES = np.array(list(map(NormalDist().cdf, _SCORES)))
_EM_ROUNDS = 10
_SMOOTHING = 0.2  # the share of a point's probability that goes to each neighbouring point
_CENTRES = np.linspace(-3.5, 3.5, 141)
# At the least scale, a posterior mean can still fall between two centres. At the greatest, a
# neighbourhood varies more than the whole case base.
_SCALES = np.geomspace(0.05, 0.8, 8)[:, np.newaxis]
_OUTLIERS = 0.02  # the share of a neighbourhood's cases that are taken to be like any other case
_ANY_SCALE = 0.05  # a new problem may have a wider neighbourhood than any case had
_MOST_LACKING = 0.5  # of the features' weight; past it, the neighbours are mostly other cases
_PRIOR_CASES = 4  # how many cases the theoretical width of an interval counts as
_WIDTHS = np.geomspace(1 / 64, 4, 200)
_HALF_WIDTHS = np.geomspace(0.05, 8, 60)
_STANDARD = np.log(LEVELS / (1 - LEVELS)) / np.log((1 + COVERAGE) / (1 - COVERAGE))
"""The quantiles of the logistic distribution whose interval reaches from -1 to 1."""


def _share_below(scores: Floats) -> Floats:
    """Return the standard normal distribution function. A table saves loading SciPy."""
    return np.asarray(np.interp(scores, _SCORES, _SHARES))


class NumberEvidence(NamedTuple):
    """For each case, the `likelihoods` of a number's points, and its `known` position or NaN."""

    likelihoods: Floats
    known: Floats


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

    def refitted(self, evidence: NumberEvidence, counts: Floats) -> "NumberPrior":
        """Return the prior after some rounds of smoothed expectation-maximisation."""
        is_known, size = ~np.isnan(evidence.known), len(self.points)
        likelihoods, times = evidence.likelihoods[~is_known], counts[~is_known]
        numbers, which = np.unique(evidence.known[is_known], return_inverse=True)
        masses, chances = totals(which, counts[is_known], len(numbers)), self.chances
        at_points = totals(np.searchsorted(_between(self.points), numbers), masses, size)
        for _ in range(_EM_ROUNDS):
            # One made-up case, spread evenly, keeps every point possible.
            inferred = chances * ((times / (likelihoods @ chances)) @ likelihoods) + 1 / size
            kernel = [_SMOOTHING, 1 - 2 * _SMOOTHING, _SMOOTHING]
            inferred = np.convolve(np.pad(inferred, 1, "edge"), kernel, "valid")
            chances = (inferred + at_points) / (inferred + at_points).sum()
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
        return np.asarray(np.interp((first + last) / 2, _SHARES, _SCORES))

    def position(self, scores: Floats) -> Floats:
        return np.asarray(np.interp(_share_below(scores), self.shares, self.ladder))

    @cached_property
    def edges(self) -> Floats:
        """The scores between which each point stands for all numbers."""
        return np.array([-np.inf, *self.score(_between(self.points)), np.inf])

    def expected_scores(self, evidence: NumberEvidence) -> Floats:
        """Return each case's posterior mean score."""
        beliefs = evidence.likelihoods * self.chances
        inferred = beliefs @ self.score(self.points) / beliefs.sum(axis=1)
        return np.where(np.isnan(evidence.known), inferred, self.score(evidence.known))

    @cached_property
    def _local_chances(self) -> Floats:
        """Each point's chance in a neighbourhood, in shape (points, scales, centres)."""
        below = logistic((self.edges[:, np.newaxis, np.newaxis] - _CENTRES) / _SCALES)
        anywhere = self.chances[:, np.newaxis, np.newaxis]
        return np.asarray((1 - _OUTLIERS) * np.diff(below, axis=0) + _OUTLIERS * anywhere)

    def log_likelihoods(self, evidence: NumberEvidence) -> Floats:
        """Return each case's log-likelihood, in shape (cases, scales, centres)."""
        is_known = ~np.isnan(evidence.known)
        found = np.empty((len(is_known), len(_SCALES), len(_CENTRES)), dtype=np.float32)
        found[~is_known] = np.tensordot(evidence.likelihoods[~is_known], self._local_chances, 1)
        scores = self.score(evidence.known[is_known])[:, np.newaxis, np.newaxis]
        below = logistic((scores - _CENTRES) / _SCALES)
        anywhere = np.exp(-(scores**2) / 2) / np.sqrt(2 * np.pi)
        found[is_known] = (1 - _OUTLIERS) * below * (1 - below) / _SCALES + _OUTLIERS * anywhere
        return np.asarray(np.log(found))


def _between(points: Floats) -> Floats:
    return (points[1:] + points[:-1]) / 2


class _AtScales(NamedTuple):
    """What some neighbours say at each scale, which is the last axis.

    That is the relative `likelihood` of the scale, the `mean` and the `variance` of the centre, and
    the likelihood that this gives to a case that was `left_out`.
    """

    likelihood: Floats
    mean: Floats
    variance: Floats
    left_out: Floats

    @classmethod
    def of(cls, weights: Floats, near: Floats, known: Floats, own: Floats) -> "_AtScales":
        """Pool the log-likelihoods of the `near` cases, under each row of `weights`."""
        # The prior draws the centre toward 0 only as far as the neighbours' numbers are unknown,
        # so that a lone known number comes back as it is.
        doubt = (weights @ np.isnan(known) / weights.sum(axis=-1))[..., np.newaxis, np.newaxis]
        joint = np.tensordot(weights.astype(np.float32), near, 1) - doubt * _CENTRES**2 / 2
        joint = np.exp((joint - joint.max(axis=(-2, -1), keepdims=True)).clip(-200))
        likelihood = joint.sum(axis=-1)
        mean = joint @ _CENTRES / likelihood
        variance = (joint @ _CENTRES**2 / likelihood - mean**2).clip(0)
        return cls(likelihood, mean, variance, (joint * np.exp(own)).sum(axis=-1) / likelihood)

    def posterior(self, scales: Floats) -> Floats:
        beliefs = self.likelihood * scales
        return np.asarray(beliefs / beliefs.sum(axis=-1, keepdims=True))

    def interval(self, scales: Floats) -> tuple[Floats, Floats]:
        """Return the middle of a new case's interval, and half of its width."""
        beliefs = self.posterior(scales)
        spread = np.sqrt(_SCALES.T**2 + self.variance * 3 / np.pi**2)
        held = np.tanh(_HALF_WIDTHS[:, np.newaxis, np.newaxis] / (2 * spread)) * beliefs
        halves = [np.interp(COVERAGE, own, _HALF_WIDTHS) for own in held.sum(axis=-1).T]
        return (beliefs * self.mean).sum(axis=-1), np.array(halves)


class NumberPooling(NamedTuple):
    """The settings of the vote on one number, for one k.

    The defaults are for a case base that is too small to learn from.

    Attributes:
        decay: a position in `DECAYS`.
        scales: the prior probability of each scale.
        width: the factor by which intervals are widened, so that they hold as they should.
    """

    decay: int = 2
    scales: Floats = np.ones(len(_SCALES))
    width: float = 1.0

    def loosened(self, lacking: float) -> "NumberPooling":
        """Return the settings for a problem that lacks this share of the features' weight.

        The scales and the width were learned from cases that have all the features. Neighbours that
        match in fewer vary more, so both give way to the defaults.
        """
        doubt = min(1.0, lacking / _MOST_LACKING)
        scales = (1 - doubt) * self.scales / self.scales.sum() + doubt / len(_SCALES)
        return self._replace(scales=scales, width=max(self.width, self.width ** (1 - doubt)))

    def quantiles(self, prior: NumberPrior, evidence: NumberEvidence, weights: Floats) -> Floats:
        """Return a new problem's positions at `LEVELS`, from its neighbours' evidence."""
        near = prior.log_likelihoods(evidence)
        pooled = _AtScales.of(weights[[self.decay]], near, evidence.known, np.zeros(1))
        middle, half = pooled.interval(self.scales)
        return prior.position(middle + self.width * half * _STANDARD)


def fitted_poolings(
    prior: NumberPrior, evidence: NumberEvidence, left_out: LeftOut
) -> list[tuple[NumberPooling, float]]:
    """For each k, return the settings that predict the cases best, and their log-likelihood."""
    cases, counts = left_out.cases, left_out.counts[left_out.cases]
    table = prior.log_likelihoods(evidence)
    of_cases = (
        _AtScales.of(weights, table[others], evidence.known[others], table[case])
        for case, others, weights in zip(cases, left_out.others, left_out.weights)
    )
    pooled = _AtScales._make(map(np.array, zip(*of_cases)))  # (cases, ks, decays, scales)
    scales = np.ones(pooled.mean.shape[1:])
    for _ in range(_EM_ROUNDS):
        scales = np.average(pooled.posterior(scales), axis=0, weights=counts)
        scales = (1 - _ANY_SCALE) * scales + _ANY_SCALE / len(_SCALES)
    predicted = (pooled.posterior(scales) * pooled.left_out).sum(axis=-1)
    own, found = NumberEvidence(*(each[cases] for each in evidence)), []
    for k, fits in enumerate(np.tensordot(counts, np.log(predicted), 1)):
        decay = int(fits.argmax())
        intervals = _AtScales._make(each[:, k, decay] for each in pooled).interval(scales[k, decay])
        width = _calibrated_width(prior, own, *intervals, counts)
        found.append((NumberPooling(decay, scales[k, decay], width), float(fits[decay])))
    return found


def _calibrated_width(
    prior: NumberPrior, own: NumberEvidence, middles: Floats, halves: Floats, counts: Floats
) -> float:
    """Return the factor at which the intervals hold `COVERAGE` of the known numbers.

    This is conformal prediction. Each number that is only inferred speaks for the factor 1, since
    its comparisons have shaped the scales already, and cannot show more.
    """
    is_known = ~np.isnan(own.known)
    needed = np.abs(prior.score(own.known[is_known]) - middles[is_known]) / halves[is_known]
    held = (needed <= _WIDTHS[:, np.newaxis]) @ counts[is_known]
    others = _PRIOR_CASES + counts[~is_known].sum()
    held += others * np.tanh(_WIDTHS * np.arctanh(COVERAGE))
    return float(np.interp(COVERAGE * (_PRIOR_CASES + counts.sum()), held, _WIDTHS))
