"""What an interview can show and pick: the items of a catalogue."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Codes, Floats, Ints
from logicpref.base.errors import InputError, UndecidedError
from logicpref.catalogue.items import Items, coded_items
from logicpref.elicitation.features import Traits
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


class Field(NamedTuple):
    """Some outcomes, with a row of their `utilities` for each draw, and the `pick` among them."""

    outcomes: Codes
    names: Sequence[str] | None
    traits: Floats
    utilities: Floats
    pick: int


class Offer(ABC):
    """`model` has a code for each number on offer, and `sample` is like the outcomes that are."""

    model: Model
    sample: Codes
    draws: int

    @abstractmethod
    def field(self, traits: Traits, posterior: Posterior, rng: np.random.Generator) -> Field:
        """Outcomes that may be the best. Nothing that is feasible dominates the pick."""

    @abstractmethod
    def finalists(self, traits: Traits, posterior: Posterior, field: Field, top: int) -> Field:
        """A field with at least so many undominated outcomes, if there are, and with no others."""

    def spare(self, traits: Traits, posterior: Posterior) -> Field | None:
        """Others to ask about, once the field has no questions left."""
        return None

    def easy_to_compare(self, first: Codes, second: Codes) -> Bools:
        return np.ones(len(first), dtype=bool)


def utilities_of(rows: Floats, posterior: Posterior) -> Floats:
    """Against the average of these outcomes. Single precision is quicker, and usually enough."""
    centred = rows - rows.mean(axis=0)
    sizes, amounts = (np.abs(each).max(axis=0, initial=0) for each in (centred, posterior.draws))
    fits = (sizes * amounts < _LARGEST_SINGLE_WORTH) & (sizes + amounts < _LARGEST_SINGLE_FACTOR)
    precision = np.float32 if fits.all() else np.float64
    return np.asarray(posterior.draws.astype(precision) @ centred.astype(precision).T)


class Listing(Offer):
    """Feasible outcomes that are all at hand. Of those that no trait tells apart, one is used."""

    def __init__(
        self, model: Model, outcomes: Codes, names: Sequence[str] | None, allowance: Allowance
    ) -> None:
        self.model, self.sample, self._names = model, outcomes, names
        self._is_undominated = _undominated(model, outcomes, allowance)
        draws = _MOST_CELLS // int(self._is_undominated.sum())
        self.draws = max(_FEWEST_DRAWS, min(_MOST_DRAWS, draws))
        self._distinct_items: dict[tuple[Traits, bool], tuple[Ints, Floats]] = {}

    def _shelf(self, traits: Traits, undominated: bool) -> tuple[Ints, Floats]:
        if (traits, undominated) not in self._distinct_items:
            self._distinct_items[traits, undominated] = self._distinct(traits, undominated)
        return self._distinct_items[traits, undominated]

    def _distinct(self, traits: Traits, undominated: bool) -> tuple[Ints, Floats]:
        items = np.flatnonzero(self._is_undominated | (not undominated))
        rows = np.ascontiguousarray(traits.of(self.model.space, self.sample[items]))
        firsts = sorted({rows[at].tobytes(): at for at in reversed(range(len(rows)))}.values())
        return items[firsts], rows[firsts]

    def _field(self, items: Ints, rows: Floats, posterior: Posterior) -> Field:
        names = None if self._names is None else [self._names[item] for item in items.tolist()]
        pick = int((rows @ posterior.mean).round(9).argmax())
        return Field(self.sample[items], names, rows, utilities_of(rows, posterior), pick)

    def field(self, traits: Traits, posterior: Posterior, rng: np.random.Generator) -> Field:
        return self._field(*self._shelf(traits, True), posterior)

    def spare(self, traits: Traits, posterior: Posterior) -> Field | None:
        if self._is_undominated.all():
            return None
        return self._field(*self._shelf(traits, False), posterior)

    def finalists(self, traits: Traits, posterior: Posterior, field: Field, top: int) -> Field:
        return field


def _undominated(model: Model, outcomes: Codes, allowance: Allowance) -> Bools:
    """The first layer. An item of it on which a search gave up counts only if all are such."""
    if not model.net.statements:
        return np.ones(len(outcomes), dtype=bool)
    relation = DominanceMatrix(model, outcomes, allowance)
    is_first = layers_of(relation, allowance.total, quietly, most=1).number == 1
    if relation.gave_up:
        doubted = [
            item for item in np.flatnonzero(is_first).tolist() if relation.may_dominate(item).any()
        ]
        is_first[doubted] = False
    if not is_first.any():
        raise UndecidedError("time ran out before any item was shown to be undominated.")
    return np.asarray(is_first)


def catalogue_offer(
    model: Model, items: Items, given: Given | None, allowance: Allowance
) -> Listing:
    model, names, codes, _ = coded_items(model, items, given)
    if not names:
        raise InputError("there are no items to choose from.", code="no-data")
    kept = np.flatnonzero(allowed_items(Feasibility.of(model), codes))
    return Listing(model, codes[kept], [names[at] for at in kept], allowance)
