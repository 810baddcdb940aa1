"""Learns the penalties of `vote` from a history, by playing its outcomes against each other.

One *trial* takes a past outcome, reveals a random share of its variables, and has the other
outcomes vote on one more. Adam (Kingma and Ba 2015) then follows the gradient of the logarithm of
the right value's share of the vote. This is neighbourhood components analysis (Goldberger and
others 2004) with a diagonal metric for each target.

A penalty is a multiple of `exp(shared[x] + own[target, x])`. Both terms are pulled towards 0, so a
short history stays near a plain vote. The trials are seeded and counted, so the result repeats.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, Ints

POWER = 0.85
"""An outcome votes with its number of copies to this power.

Copies often come in one order, as for a fleet, and then say less about the next customer than so
many single sales would. A power of 1 does a little better on held-out rows from the same weeks, and
a little worse on those from later ones.
"""

_USUAL_PENALTY = 2.5  # where the search starts; the result hardly depends on it
_STEPS, _TRIALS = 600, 128  # twice as many steps gave no fewer errors
_FEWEST_STEPS, _WORK = 50, 1e9  # steps times outcomes times values; so much takes about 8 s
_RATE = 0.05
_MOST_OUTCOMES = 4_000  # a sample of a longer history tells as well which variables matter
_MOST_CELLS = 20_000_000  # outcomes times values in that sample, which take 80 MB
_MOST_OWN = 1_000  # variables; with more, there are too few trials for a metric for each target
# A new customer often wants what nobody has bought, more so as time passes. So in half of the
# trials, every copy of the outcome is left out of the vote, and in the others just itself.
_NOVEL = 0.5
_FLOOR = 0.01  # is added to the right value's share, so that no one surprise rules the gradient
_PULL = 0.1  # the weight of the squared terms, against the likelihood of all distinct outcomes


class Kernel(NamedTuple):
    """The terms of the penalties."""

    shared: Floats
    own: Floats

    @property
    def shared_penalties(self) -> Floats:
        return (_USUAL_PENALTY * np.exp(self.shared)).astype(np.float32)

    def penalties(self, targets: Ints) -> Floats:
        """Return a row of penalties for each of these targets."""
        own = self.own[targets] if len(self.own) else np.zeros((len(targets), 1))
        return np.asarray(self.shared_penalties * np.exp(own), dtype=np.float32)


def fitted_kernel(rows: Ints, copies: Ints, sizes: Sequence[int]) -> Kernel:
    """Learn from distinct rows of codes, with -1 for a blank, that each occur so many times."""
    rng, width = np.random.default_rng(0), len(sizes)
    own = np.zeros((width * (width <= _MOST_OWN), width))
    kernel = Kernel(np.zeros(width), own)
    kept = rng.permutation(len(rows))[: min(_MOST_OUTCOMES, _MOST_CELLS // sum(sizes))]
    trials = _Trials(rows[kept], copies[kept], sizes, rng)
    if not len(trials.targets):
        return kernel
    steps = max(_FEWEST_STEPS, min(_STEPS, len(kept), int(_WORK / trials.one_hot.size)))
    means, squares = ([np.zeros_like(each) for each in kernel] for _ in range(2))
    for step in range(steps):
        for terms, gradient, mean, square in zip(kernel, trials.gradients(kernel), means, squares):
            gradient -= _PULL / len(kept) * terms
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            size = np.sqrt(square / (1 - 0.99 ** (step + 1))) + 1e-7
            terms += _RATE * (1 - step / steps) * mean / size
    return kernel


class _Trials:
    """Draws trials from a history. The `targets` are the variables in which its outcomes differ."""

    def __init__(
        self, rows: Ints, copies: Ints, sizes: Sequence[int], rng: np.random.Generator
    ) -> None:
        self._rows, self._columns, self._copies, self._rng = rows, rows.T.copy(), copies, rng
        self._log_weights = (POWER * np.log(copies)).astype(np.float32)
        self._chances = copies**POWER / (copies**POWER).sum()
        # A blank gets the last slot, in which no outcome has a 1.
        self._slots = np.where(rows < 0, sum(sizes), rows + np.cumsum([0, *sizes[:-1]]))
        self.one_hot = np.zeros((len(rows), sum(sizes) + 1), dtype=np.float32)
        np.put_along_axis(self.one_hot, self._slots, 1, axis=1)
        self.one_hot[:, -1] = 0
        self.targets = np.flatnonzero([len(set(own.tolist()) - {-1}) > 1 for own in self._columns])

    def gradients(self, kernel: Kernel) -> Kernel:
        """Return the gradient of the mean log-likelihood of some fresh trials."""
        rng, each = self._rng, np.arange(_TRIALS)
        chosen = rng.choice(len(self._rows), _TRIALS, p=self._chances)
        targets, slots = rng.choice(self.targets, _TRIALS), self._slots[chosen]
        # Early clicks are drawn more often, since after many the rules leave little to suggest.
        is_revealed = rng.random(slots.shape) < rng.random((_TRIALS, 1)) ** 1.5
        is_revealed[each, targets] = False
        penalties = kernel.penalties(targets) * is_revealed
        # To be spared a penalty for a match comes to the same as to pay it for a mismatch.
        spared = np.zeros((_TRIALS, self.one_hot.shape[1]), dtype=np.float32)
        np.put_along_axis(spared, slots, penalties, axis=1)
        exponents = spared @ self.one_hot.T + self._log_weights
        left = np.where(rng.random(_TRIALS) < _NOVEL, 0, 1 - 1 / self._copies[chosen])
        exponents[each, chosen] += np.where(left, POWER * np.log(left.clip(1e-9)), -1e9)
        values, truth = self._columns[targets], self._rows[chosen, targets, np.newaxis]
        exponents[values < 0] = -1e9
        shares = np.exp((exponents - exponents.max(axis=1, keepdims=True)).clip(-40))
        shares /= shares.sum(axis=1, keepdims=True)
        right = shares * (values == truth)
        share = right.sum(axis=1, keepdims=True)
        by_exponent = (right - shares * share) * (truth >= 0) / (share + _FLOOR) / _TRIALS
        by_term = np.take_along_axis(by_exponent @ self.one_hot, slots, axis=1) * penalties
        own = np.zeros_like(kernel.own)
        if len(own):
            np.add.at(own, targets, by_term)
        return Kernel(by_term.sum(axis=0), own)
