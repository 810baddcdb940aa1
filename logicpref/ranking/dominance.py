"""`Dominance`: decides which items of a catalogue beat which, blanks included.

`compare` runs the sound but incomplete prefilters on all the pairs of two sets of items, and
`decide` gives one pair to the exact search. Both try the completions that `completions` gives.
Items are rows of cells, as `Completions.cells` returns them.
"""

from collections.abc import Iterator
from itertools import starmap
from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arguments import require_whole
from logicpref.base.arrays import Bools, Ints
from logicpref.base.errors import OutOfTimeError
from logicpref.catalogue.catalogue import Catalogue
from logicpref.ranking.completions import Completions, Expansion
from logicpref.reasoning.consistency.consistency import is_shown_consistent
from logicpref.reasoning.consistency.stages import has_no_cyclic_component
from logicpref.reasoning.dominance.batches import PairDecider
from logicpref.reasoning.dominance.engines import DominanceResult
from logicpref.reasoning.prefilters.all_pairs import Prefilter, Refuter, surely_entailed
from logicpref.reasoning.prefilters.pair_sets import BITS, ItemValues, Pairs, PairSet, every
from logicpref.solvers.deadline import Allowance
from logicpref.solvers.jobs import is_parallel, run_batches

# The size of one set of pairs for each variable. A block of rows needs about ten such sets.
_PREFILTERED_BYTES = 2_000_000
# Of one item in the prefilters. These cover three blanks that have no single worst value. Past
# them, the prefilters can still refute a pair, and the search tries the rest.
_MOST_COMPLETIONS = 32
_PARALLEL_WORK = 4_000  # pairs times variables; less is done before other processes have started


class Verdicts(NamedTuple):
    """The pairs that the prefilters have proved `entailed`, and those that they have `refuted`."""

    entailed: PairSet
    refuted: PairSet


class Dominance:
    """Compares the items of one catalogue under its model.

    Attributes:
        is_consistent: Whether the model is shown to be consistent, so that `a > b` rules out
            `b > a`. Otherwise, a dominates b only if the one is entailed and the other is not.
    """

    def __init__(self, catalogue: Catalogue, allowance: Allowance, jobs: int = 1) -> None:
        model = catalogue.model
        require_whole("the number of jobs", jobs, 1)
        self.catalogue, self.net = catalogue, model.abstraction.net
        self.completions = Completions(catalogue)
        self.allowance = allowance
        self._jobs = jobs
        self._prefilter = Prefilter(self.net)
        self._decider = PairDecider(model.abstraction.exact, allowance)
        self._deadline = allowance.total.with_grace()
        self.is_consistent = has_no_cyclic_component(self.net, self._deadline)
        # A search for cycles pays only where the reverse of each pair would be costly to refute.
        is_large = len(catalogue.cells) > limits.MATRIX_ITEMS
        if not self.is_consistent and (is_large or (catalogue.cells < 0).any()):
            own = allowance if is_large else Allowance(limits.ADVICE_SECONDS, allowance.total)
            self.is_consistent = is_shown_consistent(model, own.start())

    def compare(self, firsts: Ints, seconds: Ints, *, refute: bool = True) -> Verdicts:
        """Run the prefilters on all pairs. Without `refute`, none is refuted, which is quicker.

        Raises `OutOfTimeError` if the time for all the searches has passed.
        """
        better = self.completions.expanded(firsts, "worst", _MOST_COMPLETIONS)
        worse = self.completions.expanded(seconds, "best", _MOST_COMPLETIONS, len(BITS))
        blocks = self._blocks(better.values, worse.values, refute)
        entailed, refuted = (np.concatenate(each) for each in zip(*blocks))
        entailed = _over_completions(np.bitwise_and, entailed, better, worse)
        refuted = _over_completions(np.bitwise_or, refuted, better, worse)
        # In a model that may be inconsistent, only the search can tell that a completion is not
        # entailed both ways.
        is_sure = [
            side.is_whole if self.is_consistent else (cells >= 0).all(axis=1)
            for side, cells in ((better, firsts), (worse, seconds))
        ]
        entailed[~is_sure[0]] = 0
        entailed &= np.packbits(is_sure[1])
        return Verdicts(entailed, refuted)

    def _blocks(self, firsts: ItemValues, seconds: ItemValues, refute: bool) -> Iterator[Verdicts]:
        prefilter = self._prefilter
        height = max(1, 8 * _PREFILTERED_BYTES // max(1, seconds.codes.size))
        for start in range(0, len(firsts), height):
            pairs = Pairs(firsts[start : start + height], seconds)
            equivalent = every(starmap(pairs.related, enumerate(prefilter.alike)))
            entailed, refuted = np.zeros((2, *pairs.shape), dtype=np.uint8)
            if refute:
                refuted[:] = Refuter(prefilter, pairs).refuted(self._deadline) | equivalent
            if (~refuted & np.packbits(np.ones(len(seconds), dtype=bool))).any():
                entailed[:] = surely_entailed(prefilter, pairs, self._deadline) & ~equivalent
            pairs.forget()
            yield Verdicts(entailed, refuted)

    def decide(self, better: Ints, worse: Ints) -> DominanceResult:
        """Decide whether one item is entailed to be better than another, whatever blanks hold."""
        if (better >= 0).all() and (worse >= 0).all():
            return self._decider.decide(*next(self.completions.pairs(better, worse)))
        deadline, doubt = self.allowance.start(), None
        for one, other in self.completions.pairs(better, worse):
            if deadline.passed:
                return DominanceResult("unknown", OutOfTimeError.obstacle)
            results = {"entailed": self._decider.decide(one, other)}
            if not self.is_consistent:
                results["not_entailed"] = self._decider.decide(other, one)
            for needed, result in results.items():
                if result.verdict == "unknown":
                    doubt = result
                elif result.verdict != needed:
                    return DominanceResult("not_entailed", result.method)
        return doubt or DominanceResult("entailed", "completions")

    def decide_in_parallel(self, firsts: Ints, seconds: Ints) -> list[DominanceResult] | None:
        """Decide pairs of rows in other processes, or return None if that would not pay."""
        if firsts.size < _PARALLEL_WORK or not is_parallel(self._jobs):
            return None
        is_complete = np.asarray(((firsts >= 0) & (seconds >= 0)).all(axis=1))
        calls = [
            next(self.completions.pairs(*pair))
            for pair in zip(firsts[is_complete], seconds[is_complete])
        ]
        # The workers get a new decider, since one that has started a solver cannot be pickled.
        decider = PairDecider(self.catalogue.model.abstraction.exact, self.allowance)
        results = iter(run_batches(PairDecider.decide, (decider,), calls, self._jobs))
        return [
            next(results) if is_sent else self.decide(first, second)
            for is_sent, first, second in zip(is_complete, firsts, seconds)
        ]


def unpacked(pairs: PairSet, width: int) -> Bools:
    """Return a set of pairs, or some rows of one, with a Boolean for each of so many columns."""
    return np.unpackbits(pairs, axis=-1, count=width).view(bool)


def _over_completions(
    join: np.ufunc, pairs: PairSet, rows: Expansion, columns: Expansion
) -> PairSet:
    """Turn a set of pairs of completions into one of pairs of items, by joining their bits.

    The columns must be in groups of eight, so that whole bytes can be joined.
    """

    def joined(table: PairSet, planes: list[Ints]) -> PairSet:
        size = start = len(table) - sum(map(len, planes))
        for groups in planes:
            table[groups] = join(table[groups], table[start : start + len(groups)])
            start += len(groups)
        return table[:size]

    return joined(joined(pairs, rows.planes).T, columns.planes).T
