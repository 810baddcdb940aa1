"""What each case's own comparisons say about its ideal solution, variable by variable.

The result is an array of marginal log-likelihoods, in shape (cases, values). An entry is the
log-probability of the case's feedback if its ideal solution has that value, with the other
variables drawn from the prior. It is defined up to a constant for each case and variable.
Multiplying the likelihoods by the prior and normalising gives the marginal posteriors.

Small spaces, and all distances other than Hamming, are summed exactly by enumeration. Otherwise the
marginals are approximated by loopy belief propagation, on a factor graph with one factor for each
pair. Both methods also score other values of beta, so that `Voter.fit` can choose a better one.
"""

from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Floats, softplus, totals
from logicpref.cbr.distances import CustomDistance, Distance, Hamming, cells_at_once
from logicpref.model.domain.space import Space
from logicpref.model.parts.feedback import Feedback
from logicpref.solvers.deadline import Deadline

_ENUMERATED = 256  # outcomes; up to here, the exact sum costs no more than the messages do
_MESSAGES_AT_ONCE = 60_000  # pairs times values; so many stay in the cache
_PASSES = 8
_DAMPING = 0.6  # each pass moves a message this share of the way, since full steps can oscillate
# Odds past exp(12) change no vote, and would lose the smaller ones to rounding.
_MAX_LOG_ODDS = 12.0


class PosteriorQuery(NamedTuple):
    """The input of `case_log_likelihoods`.

    Attributes:
        feedback: the pairs of all the cases.
        cases: the number of cases, which are numbered from 0.
        prior: (values,) the prior probability of each value.
        beta: the precision at which the marginals are computed.
        other_betas: the precisions to score.
    """

    feedback: Feedback
    cases: int
    prior: Floats
    beta: float
    other_betas: Floats


def normalised(space: Space, weights: Floats) -> Floats:
    """Scale each variable's share of the last axis to sum to 1."""
    return weights / np.add.reduceat(weights, space.offsets, axis=-1)[..., space.owners]


def relative_likelihoods(space: Space, log_likelihoods: Floats) -> Floats:
    """Exponentiate log-likelihoods, so that each variable's best value has 1 and none has 0."""
    top = np.maximum.reduceat(log_likelihoods, space.offsets, axis=-1)[..., space.owners]
    return np.exp(np.maximum(log_likelihoods - top, -_MAX_LOG_ODDS))


def needs_messages(distance: Distance) -> bool:
    """Return whether the space is so large that belief propagation replaces enumeration."""
    return isinstance(distance, Hamming) and distance.grid.space.size > _ENUMERATED


def case_log_likelihoods(
    query: PosteriorQuery, distance: Distance, deadline: Deadline
) -> tuple[Floats, Floats]:
    """Return the marginal log-likelihoods, and a log score for each of the other betas."""
    if not (isinstance(distance, Hamming) and needs_messages(distance)):
        return _by_enumeration(query, distance, deadline)
    feedback, values = query.feedback, len(query.prior)
    log_likelihoods, scores = np.zeros((query.cases, values)), np.zeros(len(query.other_betas))
    ends = np.bincount(feedback.case, minlength=query.cases).cumsum()
    batch_of = ends * values // _MESSAGES_AT_ONCE
    for batch in np.unique(batch_of[feedback.case]):
        cases = np.flatnonzero(batch_of == batch)
        own = feedback.rows(np.flatnonzero(batch_of[feedback.case] == batch))
        limits.DATA_CELLS.check(len(own.weights) * values, "a vote on one case")
        part = query._replace(feedback=own._replace(case=own.case - cases[0]), cases=len(cases))
        log_likelihoods[cases], found = _by_messages(part, distance, deadline)
        scores += found
    return log_likelihoods, scores


def _by_messages(
    query: PosteriorQuery, distance: Hamming, deadline: Deadline
) -> tuple[Floats, Floats]:
    """Approximate the marginals by damped loopy belief propagation, in a space of any size.

    A pair sends a message to each value that changes its margin. Among names, those are the
    winner's and the loser's. A message is a log-likelihood relative to the variable's other values.
    To compute it, the other variables' part of the margin is taken to be normal, with the moments
    of their cavity distributions (their beliefs without this pair's message). An *edge* is a pair
    and a variable.
    """
    feedback, cases, prior, beta, betas = query
    space, pairs = distance.grid.extended, len(feedback.weights)
    gains = distance.gains(feedback)
    pair, value = np.nonzero(gains)
    is_first = np.diff(pair * len(space) + space.owners[value], prepend=-1) > 0
    edge, pair_of_edge = is_first.cumsum() - 1, pair[is_first]
    positions = feedback.case[pair] * len(prior) + value
    gain, weight = gains[pair, value].astype(float) / distance.total, feedback.weights[pair]

    def by_edge(amounts: Floats) -> Floats:
        return totals(edge, amounts, len(pair_of_edge))

    messages = np.zeros(len(positions))
    log_likelihoods: Floats = np.zeros((cases, len(prior)))
    for number in range(_PASSES):
        deadline.check()
        beliefs = normalised(space, prior * relative_likelihoods(space, log_likelihoods))
        belief = beliefs.ravel()[positions]
        cavity = belief * np.exp(-np.clip(messages, -_MAX_LOG_ODDS, _MAX_LOG_ODDS))
        mass = np.maximum(0, 1 - by_edge(belief)) + by_edge(cavity)
        mean = by_edge(cavity * gain) / mass
        variance = by_edge(cavity * gain**2) / mass - mean**2
        means, variances = totals(pair_of_edge, mean, pairs), totals(pair_of_edge, variance, pairs)
        effective = _effective_beta(beta, variances[pair_of_edge] - variance)
        log_odds = effective * (means[pair_of_edge] - mean)
        fresh = softplus(-log_odds)[edge] - softplus(-log_odds[edge] - effective[edge] * gain)
        messages += (_DAMPING if number else 1) * (weight * fresh - messages)
        log_likelihoods = totals(positions, messages, log_likelihoods.size).reshape(
            log_likelihoods.shape
        )
    # Each pair is predicted from the rest of its case, so a beta that is too high scores badly.
    scores = -softplus(-_effective_beta(betas[:, np.newaxis], variances) * means) @ feedback.weights
    return log_likelihoods, scores


def _effective_beta(beta: float | Floats, variance: Floats) -> Floats:
    """Return the lower beta that has the same effect as normal noise in the margin."""
    return np.asarray(beta / probit_scale(beta**2 * np.maximum(variance, 0)))


def probit_scale(variance: float | Floats) -> Floats:
    """Return the factor by which normal noise of this variance flattens the logistic curve.

    This is the probit approximation to the logistic-normal integral (MacKay 1992).
    """
    return np.asarray(np.sqrt(1 + np.pi / 8 * variance))


def _by_enumeration(
    query: PosteriorQuery, distance: Distance, deadline: Deadline
) -> tuple[Floats, Floats]:
    """Compute the marginals exactly. A beta's score is the log marginal likelihood."""
    feedback, cases, prior, beta, betas = query
    grid, space = distance.grid, distance.grid.space
    limits.VOTE_OUTCOMES.check(space.size, "a vote under this distance")
    if isinstance(distance, CustomDistance):
        limits.OWN_DISTANCE_CALLS.check(2 * space.size * len(feedback.weights), "this vote")
    codes = space.numbered(0, space.size)
    outcomes, values = grid.rows(codes), grid.extended.one_hot(grid.extend(codes)).astype(float)
    log_prior = np.log(prior)[codes + space.offsets].sum(axis=1)
    prior = np.exp(log_prior) @ values + 1e-300  # A kind's chance follows from its members'.
    log_likelihoods, scores = np.zeros((cases, len(prior))), np.zeros(len(betas))
    order = np.argsort(feedback.case, kind="stable")
    with_pairs, starts = np.unique(feedback.case[order], return_index=True)
    for case, rows in zip(with_pairs, np.split(order, starts[1:])):
        limits.DATA_CELLS.check(len(rows) * space.size, "a vote on one case")
        joint = np.tile(log_prior, (1 + len(betas), 1))
        for chunk in np.array_split(rows, 1 + len(rows) * space.size // cells_at_once(distance)):
            deadline.check()
            winners, losers, weights, _ = feedback.rows(chunk)
            to_both = distance(outcomes, np.vstack([losers, winners]))
            margins = to_both[:, : len(chunk)] - to_both[:, len(chunk) :]
            joint -= [softplus(-each * margins) @ weights for each in (beta, *betas)]
        scores += np.logaddexp.reduce(joint[1:], axis=1)
        log_likelihoods[case] = np.log(np.exp(joint[0] - joint[0].max()) @ values / prior + 1e-300)
    return log_likelihoods, scores
