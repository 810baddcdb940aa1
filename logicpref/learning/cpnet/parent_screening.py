"""Screens very many parent sets for the noisy learner, by beam search on a cheap score.

The cheap score of a set is proportional to the winning margins of a majority vote in each cell of
its CPT, less the penalty. One sparse matrix product gives it for every extension of every set in
the beam. This is a heuristic, and `noisy` gives the best few sets their exact score. A
variable with many values has too many cells for a majority, and is screened by its `BordaScore`.
"""

from collections.abc import Iterator
from math import lgamma, log, prod

import numpy as np

from logicpref.base.arrays import Floats, Ints
from logicpref.learning.cpnet.borda import BordaScore
from logicpref.learning.cpnet.evidence import Evidence
from logicpref.solvers.deadline import Deadline

_BEAM_COLUMNS = 60_000  # sets in the beam, times all values of all variables
_NARROWEST_BEAM = 30  # sets that are kept, however many variables there are
_CHUNK_CELLS = 4_000_000  # 16 MB of vote totals at a time
_BLOCK_CELLS = 400_000  # so that one block of comparisons stays in the processor's cache
_LARGEST_TABLE = 100_000  # rows times values; no data that fits in memory would fill more


def penalty(evidence: Evidence, rows: Ints | int, parents: int) -> Floats:
    """Return a CPT's description length in nats: an order for each row, and each parent's name."""
    return np.asarray(rows * lgamma(evidence.size + 1) + parents * log(len(evidence.space)))


def _width(evidence: Evidence) -> int:
    return max(_NARROWEST_BEAM, _BEAM_COLUMNS // sum(evidence.space.sizes))


class BordaBeam:
    """Grows parent sets as `ParentBeam` does, for a variable with many values."""

    def __init__(self, evidence: Evidence, score: BordaScore, deadline: Deadline) -> None:
        self._evidence, self._score, self._deadline = evidence, score, deadline
        self._beam: list[tuple[int, ...]] = [()]

    def grow(self) -> list[tuple[int, ...]]:
        """Extend the beam by one parent, and return its sets with the best first."""
        evidence, scores = self._evidence, {}
        others = [x for x, n in enumerate(evidence.space.sizes) if n > 1 and x != evidence.variable]
        grown = {tuple(sorted((*b, x))) for b in self._beam for x in others if x not in b}
        sets = [s for s in grown if prod(evidence.shape(s)) * evidence.size <= _LARGEST_TABLE]
        for parents, score in zip(sets, self._score.of(sets)):
            self._deadline.check()
            scores[parents] = score
        self._beam = sorted(scores, key=scores.__getitem__, reverse=True)[: _width(evidence)]
        return self._beam


class ParentBeam:
    """Grows parent sets one variable at a time, keeping a beam of the best of each size.

    The beam is wide enough to miss no set of three among 35 binary variables.
    """

    def __init__(self, evidence: Evidence, strength: Floats, deadline: Deadline) -> None:
        self._evidence = evidence
        self._deadline = deadline
        self._sizes = np.array(evidence.space.sizes)
        self._votes = np.tile(strength * evidence.sign, 2).astype(np.float32)
        self._pair = np.tile(evidence.pair, 2)
        self._beam: list[tuple[int, ...]] = [()]

    def grow(self) -> list[tuple[int, ...]]:
        """Extend the beam by one parent, and return its sets with the best first."""
        evidence, sizes = self._evidence, self._sizes
        # A table that costs more than all the votes together cannot pay for itself.
        affordable = min(_LARGEST_TABLE, float(np.abs(self._votes).sum()))
        beam = [b for b in self._beam if prod(evidence.shape(b)) * evidence.size <= affordable]
        self._beam = []
        if not beam:
            return []
        size = len(beam[0]) + 1
        rows = np.array([prod(evidence.shape(parents)) for parents in beam])
        score = np.concatenate(list(self._margins(np.array(beam, dtype=int), int(rows.max()))))
        score -= penalty(evidence, rows[:, None] * sizes, size)
        score[:, (sizes < 2) | (np.arange(len(sizes)) == evidence.variable)] = -np.inf
        for at, parents in enumerate(beam):
            score[at, list(parents)] = -np.inf
        width = _width(evidence)
        best = np.argsort(-score, axis=None, kind="stable")[: width * size]
        best = best[np.isfinite(score.ravel()[best])]
        grown = (
            tuple(sorted((*beam[b], x)))
            for b, x in (divmod(at, len(sizes)) for at in best.tolist())
        )
        self._beam = list(dict.fromkeys(grown))[:width]
        return self._beam

    def _margins(self, beam: Ints, rows: int) -> Iterator[Floats]:
        """Yield the summed vote margins for chunks of the beam, each of shape (sets, variables)."""
        from scipy.sparse import csc_array

        cells, columns = rows * self._evidence.pairs, int(self._sizes.sum())
        contexts = self._evidence.outcomes().reshape(-1, len(self._sizes))
        step = max(1, _CHUNK_CELLS // (cells * columns))
        for sets in (beam[start : start + step] for start in range(0, len(beam), step)):
            totals = np.zeros((len(sets) * cells, columns), dtype=np.float32)
            height = max(64, _BLOCK_CELLS // max(len(sets), columns))
            for start in range(0, len(contexts), height):
                self._deadline.check()
                block = slice(start, start + height)
                values = contexts[block]
                row = np.zeros((len(values), len(sets)), dtype=np.int32)
                for parent in sets.T:
                    row = row * self._sizes[parent].astype(np.int32) + values[:, parent]
                cell = row * self._evidence.pairs + self._pair[block, None]
                cell += np.arange(len(sets), dtype=np.int32) * cells
                votes = csc_array(
                    (
                        np.repeat(self._votes[block], len(sets)),
                        cell.ravel(),
                        np.arange(len(values) + 1) * len(sets),
                    ),
                    shape=(len(totals), len(values)),
                )
                totals += votes @ self._evidence.space.one_hot(values)
            margins = np.abs(totals).reshape(len(sets), cells, columns).sum(axis=1)
            yield np.add.reduceat(margins, self._evidence.space.offsets, axis=1) / 4
