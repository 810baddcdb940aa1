"""What each case's own comparisons say about its ideal solution, variable by variable.

Both methods return *fits*: for each case and each value, a log-likelihood up to a constant for
each variable. They also score other betas, so that a better one can be chosen.
"""

from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Floats, softplus, totals
from logicpref.cbr.distances import Distance, Hamming, Own, cells_at_once
from logicpref.model.domain.space import Space
from logicpref.model.parts.feedback import Feedback
from logicpref.solvers.deadline import Deadline

_ENUMERATED = 256  # outcomes; up to here, the exact sum costs no more than the messages do
_PASSES = 8
_DAMPING = 0.6  # each pass moves a message this share of the way, since full steps can oscillate
_SURE = 12.0  # odds past exp(12) change no vote, and would lose the smaller ones to rounding


class Weighing(NamedTuple):
    """The feedback of so many `cases`, to be weighed at `beta`, and to score the `other_betas`."""

    feedback: Feedback
    cases: int
    prior: Floats
    beta: float
    other_betas: Floats


def normalised(space: Space, weights: Floats) -> Floats:
    """Scale each variable's share of the last axis to sum to 1."""
    return weights / np.add.reduceat(weights, space.offsets, axis=-1)[..., space.owners]


def odds_of(space: Space, fits: Floats) -> Floats:
    """Likelihoods from their logarithms: each variable's best value is 1, and none quite 0."""
    top = np.maximum.reduceat(fits, space.offsets, axis=-1)[..., space.owners]
    return np.exp(np.maximum(fits - top, -_SURE))


def needs_messages(distance: Hamming) -> bool:
    return distance.space.size > _ENUMERATED


def weigh(weighing: Weighing, distance: Distance, deadline: Deadline) -> tuple[Floats, Floats]:
    """The fits, and a score for each of the other betas."""
    if isinstance(distance, Hamming) and needs_messages(distance):
        return _by_messages(weighing, distance, deadline)
    return _by_enumeration(weighing, distance, deadline)


def _by_messages(
    weighing: Weighing, distance: Hamming, deadline: Deadline
) -> tuple[Floats, Floats]:
    """Belief propagation, with the rest of a pair's margin taken to be normal. Any size will do."""
    feedback, cases, prior, beta, betas = weighing
    space, pairs = distance.space, len(feedback.weights)
    pair, variable = np.nonzero(feedback.winners != feedback.losers)
    start = feedback.case[pair] * len(prior) + space.offsets[variable]
    slots = start + np.stack([feedback.winners[pair, variable], feedback.losers[pair, variable]])
    gain, weight = distance.weights[variable] / distance.total, feedback.weights[pair]
    messages = np.zeros(slots.shape)
    fits: Floats = np.zeros((cases, len(prior)))
    for number in range(_PASSES):
        deadline.check()
        belief = normalised(space, prior * odds_of(space, fits)).ravel()[slots]
        without = belief * np.exp(-np.clip(messages, -_SURE, _SURE))
        without /= np.maximum(0, 1 - belief.sum(axis=0)) + without.sum(axis=0)
        mean = gain * (without[0] - without[1])
        variance = gain**2 * without.sum(axis=0) - mean**2
        means, variances = totals(pair, mean, pairs), totals(pair, variance, pairs)
        rest, sharp = means[pair] - mean, _sharpness(beta, variances[pair] - variance)
        fresh = softplus(-sharp * rest) - softplus(-sharp * np.stack([rest + gain, rest - gain]))
        messages += (_DAMPING if number else 1) * (weight * fresh - messages)
        fits = totals(slots, messages, fits.size).reshape(fits.shape)
    # Each pair is predicted from the rest of its case, so a beta that is too sure scores badly.
    scores = -softplus(-_sharpness(betas[:, np.newaxis], variances) * means) @ feedback.weights
    return fits, scores


def _sharpness(beta: float | Floats, variance: Floats) -> Floats:
    return np.asarray(beta / flattening(beta**2 * np.maximum(variance, 0)))


def flattening(variance: float | Floats) -> Floats:
    """The logistic curve, averaged over a normal error, is nearly a curve this much flatter."""
    return np.asarray(np.sqrt(1 + np.pi / 8 * variance))


def _by_enumeration(
    weighing: Weighing, distance: Distance, deadline: Deadline
) -> tuple[Floats, Floats]:
    feedback, cases, prior, beta, betas = weighing
    space = distance.space
    limits.VOTE_OUTCOMES.check(space.size, "a vote under this distance")
    if isinstance(distance, Own):
        limits.OWN_DISTANCE_CALLS.check(2 * space.size * len(feedback.weights), "this vote")
    outcomes = space.numbered(0, space.size)
    values = space.one_hot(outcomes).astype(float)
    log_prior = values @ np.log(prior)
    fits, scores = np.zeros((cases, len(prior))), np.zeros(len(betas))
    for case in np.unique(feedback.case):
        rows = np.flatnonzero(feedback.case == case)
        limits.DATA_CELLS.check(len(rows) * space.size, "a vote on one case")
        joint = np.tile(log_prior, (1 + len(betas), 1))
        for chunk in np.array_split(rows, 1 + len(rows) * space.size // cells_at_once(distance)):
            deadline.check()
            winners, losers, weights, _ = feedback.rows(chunk)
            margins = distance(outcomes, losers) - distance(outcomes, winners)
            joint -= [softplus(-each * margins) @ weights for each in (beta, *betas)]
        scores += np.logaddexp.reduce(joint[1:], axis=1)
        fits[case] = np.log(np.exp(joint[0] - joint[0].max()) @ values / prior + 1e-300)
    return fits, scores
