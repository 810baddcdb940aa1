"""What each case's own comparisons say about its ideal solution, variable by variable.

Both methods return *evidence*: for each case and each value, a log-likelihood up to a constant for
each variable. They also score other betas, so that a better one can be chosen.
"""

import numpy as np

from logicpref import limits
from logicpref.cbr.distances import Distance, Hamming, Own
from logicpref.cbr.feedback import Feedback
from logicpref.model.arrays import Floats, softplus, totals
from logicpref.model.space import Space

_ENUMERATED = 256
_PASSES = 8
_DAMPING = 0.6
_SURE = 12.0


def normalised(space: Space, weights: Floats) -> Floats:
    """Scale each variable's share of the last axis to sum to 1."""
    return weights / np.add.reduceat(weights, space.offsets, axis=-1)[..., space.owners]


def odds_of(space: Space, evidence: Floats) -> Floats:
    """Likelihoods from evidence, with each variable's best value at 1 and none quite at 0."""
    top = np.maximum.reduceat(evidence, space.offsets, axis=-1)[..., space.owners]
    return np.exp(np.maximum(evidence - top, -_SURE))


def weigh(
    feedback: Feedback, cases: int, distance: Distance, prior: Floats, beta: float, betas: Floats
) -> tuple[Floats, Floats]:
    """The evidence at `beta`, and a score for each of the `betas`."""
    if isinstance(distance, Hamming) and distance.space.size > _ENUMERATED:
        return _by_messages(feedback, cases, distance, prior, beta, betas)
    return _by_enumeration(feedback, cases, distance, prior, beta, betas)


def _by_messages(
    feedback: Feedback, cases: int, distance: Hamming, prior: Floats, beta: float, betas: Floats
) -> tuple[Floats, Floats]:
    """Belief propagation, with the rest of a pair's margin taken to be normal. Any size will do."""
    space, pairs = distance.space, len(feedback.weights)
    pair, variable = np.nonzero(feedback.winners != feedback.losers)
    start = feedback.case[pair] * len(prior) + space.offsets[variable]
    slots = start + np.stack([feedback.winners[pair, variable], feedback.losers[pair, variable]])
    gain, weight = distance.weights[variable] / distance.total, feedback.weights[pair]
    messages = np.zeros(slots.shape)
    evidence: Floats = np.zeros((cases, len(prior)))
    for number in range(_PASSES):
        belief = normalised(space, prior * odds_of(space, evidence)).ravel()[slots]
        without = belief * np.exp(-np.clip(messages, -_SURE, _SURE))
        without /= np.maximum(0, 1 - belief.sum(axis=0)) + without.sum(axis=0)
        mean = gain * (without[0] - without[1])
        variance = gain**2 * without.sum(axis=0) - mean**2
        means, variances = totals(pair, mean, pairs), totals(pair, variance, pairs)
        rest, sharp = means[pair] - mean, _sharpness(beta, variances[pair] - variance)
        fresh = softplus(-sharp * rest) - softplus(-sharp * np.stack([rest + gain, rest - gain]))
        messages += (_DAMPING if number else 1) * (weight * fresh - messages)
        evidence = totals(slots, messages, evidence.size).reshape(evidence.shape)
    # Each pair is predicted from the rest of its case, so a beta that is too sure scores badly.
    scores = -softplus(-_sharpness(betas[:, np.newaxis], variances) * means) @ feedback.weights
    return evidence, scores


def _sharpness(beta: float | Floats, variance: Floats) -> Floats:
    """The logistic curve, averaged over a normal margin, is nearly a flatter logistic curve."""
    return np.asarray(beta / np.sqrt(1 + np.pi / 8 * beta**2 * np.maximum(variance, 0)))


def _by_enumeration(
    feedback: Feedback, cases: int, distance: Distance, prior: Floats, beta: float, betas: Floats
) -> tuple[Floats, Floats]:
    space = distance.space
    limits.VOTE_OUTCOMES.check(space.size, "a vote under this distance")
    if isinstance(distance, Own):
        limits.OWN_DISTANCE_CALLS.check(2 * space.size * len(feedback.weights), "this vote")
    outcomes = space.numbered(0, space.size)
    values = space.one_hot(outcomes).astype(float)
    log_prior = values @ np.log(prior)
    evidence, scores = np.zeros((cases, len(prior))), np.zeros(len(betas))
    for case in np.unique(feedback.case):
        rows = np.flatnonzero(feedback.case == case)
        limits.DATA_CELLS.check(len(rows) * space.size, "a vote on one case")
        winners, losers, weights, _ = feedback.rows(rows)
        margins = distance(outcomes, losers) - distance(outcomes, winners)
        joint = log_prior - np.array(
            [softplus(-each * margins) @ weights for each in (beta, *betas)]
        )
        scores += np.logaddexp.reduce(joint[1:], axis=1)
        evidence[case] = np.log(np.exp(joint[0] - joint[0].max()) @ values / prior + 1e-300)
    return evidence, scores
