"""The interface to what an interview can show and pick, and its form for a list of outcomes.

A `CandidateSource` turns a posterior into a `CandidateSet`. `ListedCandidates` serves a catalogue,
or a small space of outcomes: it finds their Pareto front under the rules once, and then only
evaluates utilities. `proposals` has the source for spaces that are too large to list.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Codes, Floats, Ints
from logicpref.base.errors import UndecidedError
from logicpref.catalogue.catalogue import Catalogue
from logicpref.elicitation.features import Features
from logicpref.elicitation.posterior import Posterior
from logicpref.feasibility.screening import Screening
from logicpref.model.model import Model
from logicpref.ranking.dominance import Dominance
from logicpref.ranking.layers import layers_of
from logicpref.ranking.sampled_utilities import SampledUtilities
from logicpref.ranking.scores import Scores
from logicpref.ranking.short_list import promising
from logicpref.solvers.deadline import Allowance

# Of a larger catalogue, the most promising undominated items are the candidates. An even sample of
# all the items is added, to show what is typical. Each of their numbers must get a code.
_MOST_ITEMS, _TYPICAL_ITEMS = 10_000, 2_000
_FEWEST_DRAWS, _MOST_DRAWS = 400, 2_000  # a chance is then right to within three points, or one
_MOST_CELLS = 4_000_000  # draws times items: some 30 ms

# Single precision has seven digits, so larger worths that cancel would lose their third decimal.
# Its range ends at 1e38, which a slope or a number may pass although their product is small.
_LARGEST_SINGLE_WORTH = 1e3
_LARGEST_SINGLE_FACTOR = 1e30


class CandidateSet(NamedTuple):
    """Some outcomes that may be the best, evaluated under a posterior.

    Attributes:
        outcomes: Their codes, in shape (candidates, variables).
        names: Their ids, or None without a catalogue.
        features: Their features, in shape (candidates, features).
        utilities: Their utility under each draw from the posterior, in shape (draws, candidates).
        pick: The position of the one to recommend.
    """

    outcomes: Codes
    names: Sequence[str] | None
    features: Floats
    utilities: Floats
    pick: int


class CandidateSource(ABC):
    """Where an interview's candidates come from.

    Attributes:
        model: The model, with a code for each number that is on offer.
        sample: Outcomes that are typical of those on offer, by which the prior is scaled.
        draws: How many utilities to draw from the posterior.
    """

    model: Model
    sample: Codes
    draws: int

    @abstractmethod
    def candidates(
        self, features: Features, posterior: Posterior, rng: np.random.Generator
    ) -> CandidateSet:
        """Return outcomes that may be the best. Nothing that is feasible dominates the pick."""

    @abstractmethod
    def finalists(
        self, features: Features, posterior: Posterior, candidates: CandidateSet, top: int
    ) -> CandidateSet:
        """Return only undominated outcomes: at least `top` of them, if there are so many."""

    def fallback(self, features: Features, posterior: Posterior) -> CandidateSet | None:
        """Return other outcomes to ask about, for when the candidates leave no question."""
        return None

    def easy_to_compare(self, first: Codes, second: Codes) -> Bools:
        """Return for each pair of outcomes whether a person can be asked to compare them."""
        return np.ones(len(first), dtype=bool)


def utilities_of(rows: Floats, posterior: Posterior) -> Floats:
    """Return each row's utility under each draw, less their average, in shape (draws, rows).

    Single precision is quicker, so it is used where it is accurate enough.
    """
    centred = rows - rows.mean(axis=0)
    sizes, amounts = (np.abs(each).max(axis=0, initial=0) for each in (centred, posterior.draws))
    fits = (sizes * amounts < _LARGEST_SINGLE_WORTH) & (sizes + amounts < _LARGEST_SINGLE_FACTOR)
    precision = np.float32 if fits.all() else np.float64
    return np.asarray(posterior.draws.astype(precision) @ centred.astype(precision).T)


class ListedCandidates(CandidateSource):
    """A source whose feasible outcomes are all listed.

    Of outcomes with identical features, only the first is used.
    """

    def __init__(
        self, model: Model, outcomes: Codes, names: Sequence[str] | None, is_undominated: Bools
    ) -> None:
        self.model, self.sample, self._names = model, outcomes, names
        self._is_undominated = is_undominated
        draws = _MOST_CELLS // int(self._is_undominated.sum())
        self.draws = max(_FEWEST_DRAWS, min(_MOST_DRAWS, draws))
        self._distinct_items: dict[tuple[Features, bool], tuple[Ints, Floats]] = {}

    def _cached_distinct(self, features: Features, undominated: bool) -> tuple[Ints, Floats]:
        if (features, undominated) not in self._distinct_items:
            self._distinct_items[features, undominated] = self._distinct(features, undominated)
        return self._distinct_items[features, undominated]

    def _distinct(self, features: Features, undominated: bool) -> tuple[Ints, Floats]:
        items = np.flatnonzero(self._is_undominated | (not undominated))
        rows = np.ascontiguousarray(features.of(self.model.space, self.sample[items]))
        firsts = sorted({rows[at].tobytes(): at for at in reversed(range(len(rows)))}.values())
        return items[firsts], rows[firsts]

    def _candidates(self, items: Ints, rows: Floats, posterior: Posterior) -> CandidateSet:
        names = None if self._names is None else [self._names[item] for item in items.tolist()]
        pick = int((rows @ posterior.mean).round(9).argmax())
        return CandidateSet(self.sample[items], names, rows, utilities_of(rows, posterior), pick)

    def candidates(
        self, features: Features, posterior: Posterior, rng: np.random.Generator
    ) -> CandidateSet:
        return self._candidates(*self._cached_distinct(features, True), posterior)

    def fallback(self, features: Features, posterior: Posterior) -> CandidateSet | None:
        if self._is_undominated.all():
            return None
        return self._candidates(*self._cached_distinct(features, False), posterior)

    def finalists(
        self, features: Features, posterior: Posterior, candidates: CandidateSet, top: int
    ) -> CandidateSet:
        return candidates


def undominated(catalogue: Catalogue, rows: Ints, allowance: Allowance) -> Bools:
    """Return which rows are on the Pareto front. If a search gave up, doubtful ones are not."""
    if not catalogue.model.net.statements:
        return np.ones(len(rows), dtype=bool)
    layers = layers_of(Dominance(catalogue, allowance), rows, 1)
    is_first = layers.number == 1
    is_first[list(layers.undecided)] = False
    if not is_first.any():
        raise UndecidedError("time ran out before any item was shown to be undominated.")
    return np.asarray(is_first)


def catalogue_source(screening: Screening, allowance: Allowance) -> ListedCandidates:
    """Return the source for those items that are feasible and have no blank that matters."""
    catalogue, rows = screening.catalogue, screening.require_complete()
    is_first = undominated(catalogue, rows, allowance)
    if len(rows) > _MOST_ITEMS:
        dominance = Dominance(catalogue, allowance)
        cells, front = dominance.completions.cells(rows), np.flatnonzero(is_first)
        utilities = SampledUtilities(Scores(dominance, catalogue, cells))
        kept = front[promising(utilities, cells[front], _MOST_ITEMS - _TYPICAL_ITEMS)]
        kept = np.union1d(kept, np.linspace(0, len(rows) - 1, _TYPICAL_ITEMS, dtype=int))
        rows, is_first = rows[kept], is_first[kept]
    model, names, codes = screening.coded(rows)
    return ListedCandidates(model, codes, names, is_first)
