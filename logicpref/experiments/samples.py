"""Comparisons that a net entails, built as in section 4.1 of Michael and Papageorgiou (2013)."""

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
from logicpref.experiments.walks import NO_FLIP, Walker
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
"""What stands for the JSON of a `Sample` where none was asked for."""


@dataclass(frozen=True)
class Sample:
    """Generated comparisons, and the paper's statistics over all the entailed ones that were made.

    `discarded` is per comparison, and `attempts` per flip. `u1` is the share of table rows that
    some flip used, and `u2` that share averaged over tables. `reversed` lists the noisy rows.
    """

    data: Model
    discarded: float
    attempts: float
    u1: float
    u2: float
    transparent: float
    reversed: tuple[int, ...]

    def to_json(self) -> dict[str, Any]:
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
    """Pairs joined by 1 to `flips` random flips, or by just that many with `equal_flips`.

    By default `flips` is a quarter of the variables, from 1 to 5. Each pair is then reversed with
    the chance `noise`.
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
    source = _Source(net, rng, flips, equal_flips)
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


class _Source:
    """Makes entailed pairs, and keeps count of the effort."""

    def __init__(self, net: Net, rng: np.random.Generator, flips: int, equal_flips: bool) -> None:
        self.walker = Walker(net)
        self._variables = len(net.space)
        self._rng, self._fewest, self._most = rng, flips if equal_flips else 1, flips
        self.used: dict[int, int] = {}
        """The key of each table row that has allowed a flip, and its variable."""
        self.made = self.discarded = self.attempts = self.flips_made = 0

    def draw(self, number: int) -> Codes:
        """Better and worse outcomes. A pair keeps its length and direction through its discards."""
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
