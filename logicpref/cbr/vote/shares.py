"""A value's unknown *share* among some cases, on a grid, and what their feedback says of it.

Beforehand, a share's logit is normal around what is expected, with some spread.
"""

from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, logistic
from logicpref.cbr.vote.posteriors import flattening, normalised
from logicpref.model.domain.space import Space

_WIDEST_LOGIT = 9  # a share of about 1 in 8,000
_LOGITS = np.linspace(-_WIDEST_LOGIT, _WIDEST_LOGIT, 61)
SHARES = logistic(_LOGITS)
_CENTRING_STEPS = 3


def share_fits(space: Space, prior: Floats, odds: Floats) -> Floats:
    """For each case, value and share: the log-likelihood of its feedback, less a constant."""
    belief = np.clip(normalised(space, prior * odds), 1e-12, 1 - 1e-12)
    ratio = belief / (1 - belief) * np.maximum(1 - prior, 1e-12) / prior
    shares = SHARES.astype(np.float32)
    return np.asarray(np.log(1 - shares + ratio.astype(np.float32)[..., np.newaxis] * shares))


def share_chances(expected: Floats, spreads: Floats) -> Floats:
    """For each value, spread and share: its chance before any feedback. The mean is `expected`."""
    wanted, spreads = logit_of(expected)[:, np.newaxis], spreads[:, np.newaxis]
    centres = wanted * flattening(spreads[:, 0] ** 2)
    for _ in range(_CENTRING_STEPS + 1):
        centres = np.clip(centres, -_WIDEST_LOGIT, _WIDEST_LOGIT)
        chances = np.exp(-(((_LOGITS - centres[..., np.newaxis]) / spreads) ** 2) / 2)
        chances /= chances.sum(axis=-1, keepdims=True)
        centres = centres + wanted - logit_of(chances @ SHARES)
    return np.asarray(chances)


class FoundShares(NamedTuple):
    """For each value and spread: the posterior `mean` share, and the `log_evidence`."""

    mean: Floats
    log_evidence: Floats


def shares_given(fits: Floats, chances: Floats) -> FoundShares:
    """`fits` has an axis for the values and one for the shares, after any others."""
    likelihood = np.exp(fits - fits.max(axis=-1, keepdims=True)).astype(float)
    evidence = np.einsum("...vg,vsg->...vs", likelihood, chances, optimize=True) + 1e-300
    mean = np.einsum("...vg,vsg->...vs", likelihood, chances * SHARES, optimize=True) + 1e-306
    return FoundShares(mean / evidence, np.log(evidence))


def logit_of(share: Floats) -> Floats:
    return np.asarray(np.log(np.maximum(share, 1e-12) / np.maximum(1 - share, 1e-12)))


def chances_of(scores: Floats) -> Floats:
    """From log-likelihoods, with all equally likely beforehand."""
    odds = np.exp(scores - scores.max())
    return np.asarray(odds / odds.sum())
