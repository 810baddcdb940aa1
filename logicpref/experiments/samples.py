"""Comparisons that a net entails, built as in section 4.1 of Michael and Papageorgiou (2013).

Each pair is the two ends of a random flipping sequence, so the net entails it by construction. This
is rejection sampling: a random walk that does not make the wanted number of flips is discarded and
tried again, and so by default is a pair that is not transparently entailed.
"""

from collections import Counter
from dataclasses import dataclass
from math import prod
from statistics import fmean
from types import MappingProxyType
from typing import Any

import numpy as np

from logicpref.base import limits
from logicpref.base.arguments import require_flags, require_range, require_whole
from logicpref.base.arrays import Codes
from logicpref.base.errors import InputError
from logicpref.base.phrases import count
from logicpref.experiments.walks import NO_FLIP, RandomWalker
from logicpref.model.cpnet.net import Net
from logicpref.model.model import Model, require_model
from logicpref.model.parts.comparisons import Comparisons
from logicpref.reasoning.prefilters.transparent import reason_rows

_BATCH_CELLS = 2_000_000  # 4 MB of outcomes a side
_FEWEST_WALKS = 1024  # numpy's overhead makes fewer no quicker
# A net that allows no such walk would be tried for ever. The paper's settings discard far fewer.
_DISCARDS_EACH = 1000
_DISCARDS_AT_FIRST = 200_000


NO_SAMPLE = MappingProxyType({"comparisons": 0})
"""The record that replaces `Sample.to_json()` when no comparisons were asked for."""


@dataclass(frozen=True)
class Sample:
    """The result of `generate_comparisons`: the comparisons, and statistics on how they were made.

    The statistics are those of Michael and Papageorgiou (2013). They cover all the entailed pairs
    that were made, including any that were then dropped for not being transparent.

    Attributes:
        data: a model with the net's variables and the comparisons, but no rules.
        discarded: the mean number of failed random walks for each pair.
        attempts: the mean number of variables tried for each flip, in the walks that succeeded.
        u1: the share of all rows of the conditional preference tables that some flip used.
        u2: the same share for each table, averaged over the tables.
        transparent: the share of the pairs that are transparently entailed.
        reversed: the positions of the comparisons that noise reversed, counted from 0.

    Example:
        >>> import logicpref as lp
        >>> sample = lp.generate_comparisons(lp.generate_net(4), 50, flips=1)
        >>> sample.transparent, sample.reversed
        (1.0, ())
    """

    data: Model
    discarded: float
    attempts: float
    u1: float
    u2: float
    transparent: float
    reversed: tuple[int, ...]

    def to_json(self) -> dict[str, Any]:
        """Return the statistics as a record, with the numbers of comparisons and of reversals."""
        figures = ("discarded", "attempts", "u1", "u2", "transparent")
        return {
            "comparisons": len(self.data.comparisons),
            **{name: round(getattr(self, name), 4) for name in figures},
            "reversed": len(self.reversed),
        }


def generate_comparisons(
    model: Model,
    comparisons: int,
    *,
    flips: int | None = None,
    equal_flips: bool = False,
    transparent_only: bool = True,
    noise: float = 0.0,
    seed: int = 0,
) -> Sample:
    """Generate random comparisons that a model's rules entail, with optional noise.

    The two outcomes of each comparison are the ends of a random flipping sequence.

    Args:
        model: the model whose rules allow the flips. Its variables must have listed values.
        comparisons: how many comparisons to return.
        flips: the most flips in a sequence, up to the number of variables. The default is a quarter
            of the variables, from 1 to 5.
        equal_flips: whether every sequence has exactly `flips` flips, or else from 1 to `flips`.
        transparent_only: whether to keep only transparently entailed pairs: those in which each
            variable that differs has the preferred value in the better outcome, given its parents'
            values in one of the two outcomes.
        noise: the probability that a comparison is reversed.
        seed: the random seed. The same arguments always give the same sample.

    Returns:
        A `Sample`, whose `data` can be passed to `learn`.

    Raises:
        InputError: an argument is out of range, a variable is numeric, or the rules allow hardly
            any such sequence.
        LimitError: the sample would be too large.

    Example:
        >>> import logicpref as lp
        >>> target = lp.generate_net(6, seed=1)
        >>> sample = lp.generate_comparisons(target, 100, flips=2)
        >>> len(sample.data.comparisons)
        100
    """
    require_model(model)
    model.space.require_listed("generating comparisons", "List its values with 'var'.")
    net = model.net
    flips = min(5, max(1, len(net.space) // 4)) if flips is None else flips
    require_whole("the number of comparisons", comparisons, 1)
    require_whole("flips, as a walk gets one attempt for each variable,", flips, 1, len(net.space))
    require_range("noise", noise, 0, 1)
    require_flags(equal_flips=equal_flips, transparent_only=transparent_only)
    require_whole("the seed", seed, 0)
    limits.DATA_CELLS.check(comparisons * limits.pair_cells(len(net.space)), "such a sample")
    rng = np.random.default_rng([seed, 1])
    source = _PairSampler(net, rng, flips, equal_flips)
    kept: list[Codes] = []
    transparent = 0
    while (wanted := comparisons - sum(pairs.shape[1] for pairs in kept)) > 0:
        pairs = source.draw(min(wanted, 1 + _BATCH_CELLS // len(net.space)))
        passed = reason_rows(net, pairs[0], pairs[1])
        transparent += int(passed.sum())
        kept.append(pairs[:, passed] if transparent_only else pairs)
        if transparent_only and source.made > 100 * (transparent + 10):
            raise InputError("hardly any such comparison is transparent. Ask for fewer flips.")
    pairs = np.concatenate(kept, axis=1)
    wrong = np.flatnonzero(rng.random(comparisons) < noise)
    pairs[:, wrong] = pairs[::-1, wrong]
    contexts = [prod(net.space.sizes[p] for p in parents) for parents in net.parents.values()]
    used = Counter(source.used.values())
    return Sample(
        Model(Net(net.space), Comparisons.of(pairs[0], pairs[1])),
        discarded=source.discarded / source.made,
        attempts=source.attempts / source.flips_made,
        u1=len(source.used) / sum(contexts),
        u2=fmean(used[x] / rows for x, rows in enumerate(contexts)),
        transparent=transparent / source.made,
        reversed=tuple(wrong.tolist()),
    )


class _PairSampler:
    """Draws entailed pairs, and counts the walks, attempts and table rows that they take."""

    def __init__(self, net: Net, rng: np.random.Generator, flips: int, equal_flips: bool) -> None:
        self.walker = RandomWalker(net)
        self._variables = len(net.space)
        self._rng, self._fewest, self._most = rng, flips if equal_flips else 1, flips
        self.used: dict[int, int] = {}
        """The key of each table row that has allowed a flip, and its variable."""
        self.made = self.discarded = self.attempts = self.flips_made = 0

    def draw(self, number: int) -> Codes:
        """Return the better and the worse outcomes, in shape (2, number, variables).

        A pair keeps its number of flips and its direction when a walk is discarded, so that
        discards do not bias the sample toward short sequences.
        """
        flips = self._rng.integers(self._fewest, self._most + 1, size=number)
        downward = self._rng.random(number) < 0.5
        pairs = np.zeros((2, number, self._variables), dtype=np.int16)
        pending = np.arange(number)
        while len(pending):
            tries = max(1, _FEWEST_WALKS // len(pending))
            owner = np.repeat(pending, tries)
            walks = self.walker.walk(self._rng, flips[owner], downward[owner])
            finished = walks.finished.reshape(len(pending), tries)
            done, first = finished.any(axis=1), finished.argmax(axis=1)
            kept = np.flatnonzero(done) * tries + first[done]
            pairs[:, pending[done]] = walks.start[kept], walks.end[kept]
            flipped = walks.flipped[kept] != NO_FLIP
            keys, firsts = np.unique(walks.row_keys[kept][flipped], return_index=True)
            self.used.update(zip(keys.tolist(), walks.flipped[kept][flipped][firsts].tolist()))
            self.made += len(kept)
            self.flips_made += int(flipped.sum())
            self.attempts += int(walks.attempts[kept].sum())
            self.discarded += int(np.where(done, first, tries).sum())
            pending = pending[~done]
            if self.discarded > _DISCARDS_AT_FIRST + _DISCARDS_EACH * self.made:
                raise InputError(
                    f"hardly any outcome of this net allows {count(self._most, 'flip')} within "
                    f"{count(self._variables, 'attempt')}. Ask for fewer flips."
                )
        pairs[:, ~downward] = pairs[::-1, ~downward]
        return pairs
