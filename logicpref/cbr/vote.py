"""The vote: each case keeps its own belief about its ideal solution, and the neighbours pool them.

A plain average of beliefs would sit near the prior whenever each case knows little. So instead each
value has an unknown share among the neighbours, and the pool is that share's posterior mean. With
sure cases this is their weighted vote; with unsure ones, their hints add up.
"""

from typing import NamedTuple

import numpy as np

from logicpref.cbr.distances import Distance
from logicpref.cbr.posteriors import Weighing, flattening, normalised, odds_of, weigh
from logicpref.model.arrays import Codes, Floats, Ints, logistic
from logicpref.model.feedback import Feedback
from logicpref.model.space import Space
from logicpref.solvers.deadline import Deadline

DEFAULT_K = 15

_FEWEST_NEIGHBOURS = 3  # the paper's k

_FIRST_BETA = 10.0  # the middle one of the paper's settings
_LEAST_BETA = 0.5  # below this, feedback is as good as coin flips
_BETA_STEPS = 1.44 ** np.arange(-3, 4)  # from a third to three times the present beta
_WIDEST_LOGIT = 9  # a share of about 1 in 8,000
_SHARE_LOGITS = np.linspace(-_WIDEST_LOGIT, _WIDEST_LOGIT, 61)
_SHARES = logistic(_SHARE_LOGITS)
_PRIOR_PASSES = 10  # each label's rate and the common rate pull on each other, and settle by then
_KNOWN = 1e6  # the log-likelihood of a known solution's values, which no feedback can outweigh

# These four were chosen on the emotions, flags and birds data.
_PRIOR_SPREAD = 0.6  # of a value's logit over the case base, around the common rate
_LOCAL_SPREAD = 2.5  # of its logit among one problem's neighbours, around the case base's
_FARTHEST_SAY = 0.5  # of the last neighbour, against the first
_SOFT = 0.2  # of the farthest distance, added to each, so that an exact match is not the only voice


class Memory(NamedTuple):
    """The feedback of `size` cases numbered from 0, and the known solutions of some of them."""

    size: int
    feedback: Feedback
    solved: Ints
    solutions: Codes


class Voter:
    """Holds what is learned from the case base as a whole: a prior over values, and beta."""

    def __init__(self, distance: Distance, max_beta: float) -> None:
        self._distance, self._max_beta = distance, max_beta
        self._space = distance.space
        self._even = normalised(self._space, np.ones(len(self._space.owners)))
        self.prior = self._even
        self.beta = min(_FIRST_BETA, max_beta)

    def fit(self, memory: Memory, rounds: int, deadline: Deadline) -> None:
        """Move the prior and beta to their best values; by halves, as each pulls on the other."""
        for _ in range(rounds):
            betas = np.clip(
                self.beta * _BETA_STEPS, min(_LEAST_BETA, self._max_beta), self._max_beta
            )
            odds, scores = self._weigh(memory, betas, deadline)
            # The nudge toward the first guess settles it where the data cannot.
            best = betas[(scores - np.log(betas / _FIRST_BETA) ** 2).argmax()]
            self.beta = float(np.sqrt(best * self.beta))
            fits = self._share_fits(odds, np.ones(memory.size))
            prior = self.prior
            for _ in range(_PRIOR_PASSES):
                prior = self._mean_share(fits, self._base(prior), _PRIOR_SPREAD)
            self.prior = normalised(self._space, np.sqrt(prior * self.prior))

    def odds(self, memory: Memory, deadline: Deadline) -> Floats:
        """Per case, how likely its feedback is under each value."""
        return self._weigh(memory, np.empty(0), deadline)[0]

    def pool(self, odds: Floats, distances: Floats) -> Floats:
        """The chance of each value in a problem whose neighbours have these odds and distances."""
        return self._mean_share(
            self._share_fits(odds, closeness(distances)), self.prior, _LOCAL_SPREAD
        )

    def _weigh(self, memory: Memory, betas: Floats, deadline: Deadline) -> tuple[Floats, Floats]:
        """The cases' odds at the present beta, and a score for each of the `betas`."""
        weighing = Weighing(memory.feedback, memory.size, self.prior, self.beta, betas)
        fits, scores = weigh(weighing, self._distance, deadline)
        solved = self._space.one_hot(memory.solutions).astype(float)
        np.add.at(fits, memory.solved, _KNOWN * solved)
        return odds_of(self._space, fits), scores

    def _share_fits(self, odds: Floats, weights: Floats) -> Floats:
        """For each value and each of the `_SHARES` it might have, the cases' log-likelihood."""
        belief = np.clip(normalised(self._space, self.prior * odds), 1e-12, 1 - 1e-12)
        ratio = belief / (1 - belief) * np.maximum(1 - self.prior, 1e-12) / self.prior
        return np.asarray(
            np.tensordot(weights, np.log1p((ratio - 1)[..., np.newaxis] * _SHARES), 1)
        )

    def _mean_share(self, fits: Floats, expected: Floats, spread: float) -> Floats:
        """Beforehand, a share's logit is normal with this spread, around what is `expected`."""
        logit = np.log(expected / np.maximum(1 - expected, 1e-12))
        # The mean of such a share is nearer to a half than its centre is.
        centre = np.clip(logit * flattening(spread**2), -_WIDEST_LOGIT, _WIDEST_LOGIT)
        fits = fits - ((_SHARE_LOGITS - centre[:, np.newaxis]) / spread) ** 2 / 2
        posterior = np.exp(fits - fits.max(axis=1, keepdims=True))
        return normalised(self._space, posterior @ _SHARES / posterior.sum(axis=1))

    def _base(self, prior: Floats) -> Floats:
        """What is assumed with no data: even chances, but a label is as rare as the others are."""
        base = self._even.copy()
        if len(yes := _label_slots(self._space)):
            base[yes] = (prior[yes].sum() + 0.5) / (len(yes) + 1)
            base[yes - 1] = 1 - base[yes]
        return base


def _label_slots(space: Space) -> Ints:
    return space.offsets[[variable.label for variable in space.variables]] + 1


def closeness(distances: Floats) -> Floats:
    """Each neighbour's say, 1 on average. It falls with its lag and its ratio to the nearest."""
    nearest, farthest = distances.min(), distances.max()
    if farthest - nearest <= 1e-6 * farthest:
        return np.ones(len(distances))
    lag = (distances - nearest) / (farthest - nearest)
    ratio = (nearest + _SOFT * farthest) / (distances + _SOFT * farthest)
    say = (1 - (1 - _FARTHEST_SAY) * lag) * ratio
    return np.asarray(say / say.mean())


def usual_k(cases: int) -> int:
    """In a small case base, `DEFAULT_K` neighbours would be most of it."""
    return min(DEFAULT_K, quarter_of(cases))


def quarter_of(cases: int) -> int:
    return max(_FEWEST_NEIGHBOURS, cases // 4)
