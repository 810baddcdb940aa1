"""Keeps an interview's utility in line with the rules that the person has stated.

A few noisy answers can otherwise suggest that heavier is better beside `prefer weight: lower`. Each
flip that the rules allow is a linear constraint on the utility. Those that the posterior mean
violates are added as answers that are certain, which truncates the posterior there (an active-set
method). An interview whose answers agree with the rules is left as it is.
"""

from itertools import combinations, pairwise

import numpy as np

from logicpref.base.arrays import Codes, Floats, present
from logicpref.elicitation.features import Features
from logicpref.elicitation.posterior import Answers, Posterior, posterior_of
from logicpref.elicitation.prior import Prior
from logicpref.model.model import Model
from logicpref.model.transform.binning import MOST_LISTED
from logicpref.reasoning.prefilters.transparent import reason_rows

_MOST_CONTEXTS = 16  # for one variable; this is every row of a table with four binary parents
_MOST_CELLS = 2_000_000  # flips times features, which take about 20 ms to work out
# The margin of a flip in prior standard deviations. At this size a logit is close to a step, and
# the quadrature of expectation propagation can still resolve it.
_CERTAINTY = 20.0
_ROUNDS = 4  # of adding violated flips; a second is seldom needed


def flip_margins(model: Model, sample: Codes, features: Features) -> Floats:
    """Return the better side's features less the other's, for some flips that the rules allow.

    The contexts and the values are those of the `sample` of outcomes on offer.
    """
    room = _MOST_CELLS // max(1, len(features), len(model.space))
    pairs: list[Codes] = []
    for x in (x for x, rules in enumerate(model.net.rules_of) if rules):
        _, firsts = np.unique(sample[:, list(model.net.parents[x])], axis=0, return_index=True)
        for context in sample[firsts[:_MOST_CONTEXTS]] if len(pairs) < room else ():
            for values in _value_pairs(model, x, present(sample[:, x])):
                pair = np.stack([context, context])
                pair[:, x] = values
                pairs += [pair, pair[::-1]]
    if not pairs:
        return np.zeros((0, len(features)))
    better, worse = np.array(pairs[:room]).swapaxes(0, 1)
    allowed = reason_rows(
        model.abstraction.net, *model.abstraction.pairs(model.space, better, worse)
    )
    margins = features.of(model.space, better[allowed]) - features.of(model.space, worse[allowed])
    return np.asarray(margins)


def _value_pairs(model: Model, x: int, codes: list[int]) -> list[tuple[int, int]]:
    """Return the pairs of values to try. Many numbers share one slope, so a few of them will do."""
    if len(codes) <= MOST_LISTED:
        return list(combinations(codes, 2))
    steps = list(pairwise(codes))
    return [steps[0], steps[-1]] if x in model.space.numeric_domains else steps


def posterior_within_rules(
    prior: Prior, answers: Answers, flips: Floats, draws: int, rng: np.random.Generator
) -> Posterior:
    """Return the posterior given the answers, and given that each of the `flips` lowers utility."""
    posterior = posterior_of(prior, answers, draws, rng)
    is_active = np.zeros(len(flips), dtype=bool)
    for _ in range(_ROUNDS):
        violated = (flips @ posterior.mean < 0) & ~is_active
        if not violated.any():
            break
        is_active |= violated
        spreads = np.linalg.norm(flips[is_active] @ prior.factors, axis=1)
        margins = flips[is_active][spreads > 0] * (_CERTAINTY / spreads[spreads > 0, np.newaxis])
        # Flips of one slope give the same row, which must count only once.
        _, distinct = np.unique((margins @ prior.factors).round(6), axis=0, return_index=True)
        margins = margins[distinct]
        certain = Answers(margins, np.zeros(len(margins), dtype=bool), np.ones(len(margins)))
        posterior = posterior_of(prior, answers.joined(certain), draws, rng)
    return posterior
