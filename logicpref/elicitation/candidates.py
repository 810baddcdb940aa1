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
from logicpref.base.errors import InputError, UndecidedError
from logicpref.catalogue.items import Items, coded_items
from logicpref.elicitation.features import Features
from logicpref.elicitation.posterior import Posterior
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.solving import allowed_items
from logicpref.model.model import Model
from logicpref.model.transform.given import Given
from logicpref.ranking.dominance_matrix import DominanceMatrix
from logicpref.ranking.layers import layers_of
from logicpref.solvers.deadline import Allowance
from logicpref.solvers.jobs import quietly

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
        self, model: Model, outcomes: Codes, names: Sequence[str] | None, allowance: Allowance
    ) -> None:
        self.model, self.sample, self._names = model, outcomes, names
        self._is_undominated = _undominated(model, outcomes, allowance)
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


def _undominated(model: Model, outcomes: Codes, allowance: Allowance) -> Bools:
    """Return which outcomes are on the Pareto front. If a search gave up, doubtful ones are not."""
    if not model.net.statements:
        return np.ones(len(outcomes), dtype=bool)
    dominance = DominanceMatrix(model, outcomes, allowance)
    is_first = layers_of(dominance, allowance.total, quietly, most=1).number == 1
    if dominance.gave_up:
        doubted = [
            item for item in np.flatnonzero(is_first).tolist() if dominance.may_dominate(item).any()
        ]
        is_first[doubted] = False
    if not is_first.any():
        raise UndecidedError("time ran out before any item was shown to be undominated.")
    return np.asarray(is_first)


def catalogue_source(
    model: Model, items: Items, given: Given | None, allowance: Allowance
) -> ListedCandidates:
    """Return the source for those items that meet the constraints and `given`."""
    model, names, codes, _ = coded_items(model, items, given)
    if not names:
        raise InputError("there are no items to choose from.", code="no-data")
    kept = np.flatnonzero(allowed_items(Feasibility.of(model), codes))
    return ListedCandidates(model, codes[kept], [names[at] for at in kept], allowance)
