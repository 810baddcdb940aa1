"""`Tally`: how many items each member prefers to each item, and the order that follows.

The order `fairness` is leximax on these counts, which is the egalitarian rule. `total` is their
sum, which is the Borda count extended to partial orders. Under both, an item comes after any that
the group unanimously prefers: by transitivity, none of that one's counts is larger, and one is
smaller.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np

from logicpref.base import limits
from logicpref.base.arguments import require_choice
from logicpref.base.arrays import Bools, Ints, distinct_rows
from logicpref.base.errors import InputError
from logicpref.catalogue.catalogue import Catalogue
from logicpref.feasibility.screening import Screening
from logicpref.groups.preferences import Preferences, preferences_of
from logicpref.groups.vetoes import vetoes_of
from logicpref.ranking.dominance_matrix import count_in_columns, in_blocks
from logicpref.reasoning.prefilters.pair_table import PairTable
from logicpref.solvers.deadline import Allowance
from logicpref.solvers.jobs import Progress

Order = Literal["fairness", "total"]
ORDERS: tuple[Order, ...] = get_args(Order)


class Tally:
    """The counts of a group. An *item* is a position in `rows`, and a *row* one in a catalogue.

    Attributes:
        screenings: Each member's catalogue, with what their own constraints rule out.
        by: The name of the order.
        vetoes: The constraints that rule out some row.
        vetoed: The rows that some member rules out.
        rows: The rows that are feasible for every member.
        preferences: Each member's preferences among the items.
        behind: For each item and each member, the number of items that they prefer to it.
        undecided: Likewise, the number of other items that they may prefer, as a search gave up.
        at_most: The sum of those two, by which the items are sorted.
        order: The items, the best first.
        places: For each item, one more than the number of items that the order puts ahead of it.
        unanimous: For each item, the first one that the group unanimously prefers to it, or -1.
    """

    def __init__(
        self,
        catalogues: Mapping[str, Catalogue],
        by: Order,
        allowance: Allowance,
        progress: Progress,
    ) -> None:
        require_choice("order", by, ORDERS)
        self.by, self.catalogues = by, catalogues
        self.ids = next(iter(catalogues.values())).ids
        if not len(self.ids.codes):
            message = "there is nothing to choose from. Name some outcomes, or give a catalogue."
            raise InputError(message, code="no-data")
        self.screenings = {name: Screening(own, None) for name, own in catalogues.items()}
        self.vetoes = vetoes_of(self.screenings)
        self.vetoed = np.unique(np.concatenate([own.ruled_out for own in self.screenings.values()]))
        is_left_out = np.asarray(np.any(list(map(_is_unknown, catalogues.values())), axis=0))
        for screening in self.screenings.values():
            is_left_out[screening.set_aside_rows] = True
        self.rows = np.setdiff1d(np.flatnonzero(~is_left_out), self.vetoed)
        limits.GROUP_ITEMS.check(len(self.rows), "after the vetoes, this catalogue")
        self.preferences: dict[str, Preferences] = {}
        for name, screening in self.screenings.items() if len(self.rows) else ():
            progress("comparing for each member", len(self.preferences), len(catalogues))
            self.preferences[name] = preferences_of(screening, self.rows, allowance)
        self.behind, self.undecided = np.zeros((2, len(self.rows), len(catalogues)), dtype=int)
        is_as_good = self._count()
        self.at_most = self.behind + self.undecided
        self.order, self.places = self._sorted()
        self.unanimous = self._unanimous(is_as_good)

    def _count(self) -> PairTable:
        """Fill in the counts, and return which items are at least as good as which for everyone."""
        size = len(self.rows)
        is_as_good = PairTable(size)
        for items in in_blocks(np.arange(size)):
            for_everyone = np.ones((len(items), size), dtype=bool)
            for member, own in enumerate(self.preferences.values()):
                preferred = own.preferred(items)
                self.behind[:, member] += count_in_columns(preferred)
                if (undecided := own.undecided(items)) is not None:
                    self.undecided[:, member] += count_in_columns(undecided)
                for_everyone &= preferred | (own.classes[items, np.newaxis] == own.classes)
            is_as_good.add_all(items, for_everyone)
        return is_as_good

    def _sorted(self) -> tuple[Ints, Ints]:
        """Return the order and the places. An undecided pair counts against the item in doubt."""
        counts = self.at_most
        largest_first = -np.sort(-counts, axis=1)
        keys = largest_first if self.by == "fairness" else counts.sum(axis=1, keepdims=True)
        levels = distinct_rows(keys)[1]
        is_blank = np.hstack([c.blanks_that_count(self.rows) for c in self.catalogues.values()])
        order = np.lexsort((is_blank.sum(axis=1), distinct_rows(largest_first)[1], levels))
        return order, np.searchsorted(levels[order], levels) + 1

    def _unanimous(self, is_as_good: PairTable) -> Ints:
        found = np.full(len(self.rows), -1)
        if not self.preferences:
            return found
        _, classes = distinct_rows(np.column_stack([p.classes for p in self.preferences.values()]))
        for items in in_blocks(self.order):
            left = np.flatnonzero(found < 0)
            beats = is_as_good.rows(items)[:, left] & (classes[items, np.newaxis] != classes[left])
            found[left] = np.where(beats.any(axis=0), items[beats.argmax(axis=0)], -1)
        return found

    def preferred_to(self, member: str, item: int) -> Ints:
        """Return the items that a member prefers to this one, in the group's order."""
        own = self.preferences[member]
        return np.concatenate(
            [block[own.preferred(block)[:, item]] for block in in_blocks(self.order)]
        )

    # The rows that are no items

    def vetoed_by(self, rows: Ints) -> list[tuple[str, ...]]:
        """Return, for each row, the members who rule it out."""
        vetoing = {name: np.isin(rows, own.ruled_out) for name, own in self.screenings.items()}
        return [tuple(name for name in vetoing if vetoing[name][at]) for at in range(len(rows))]

    @cached_property
    def set_aside_rows(self) -> Ints:
        """The rows that nobody vetoes, and that could not be used."""
        return np.setdiff1d(np.arange(len(self.ids.codes)), np.append(self.rows, self.vetoed))

    @cached_property
    def set_aside(self) -> dict[str, str]:
        """The id of each of the `set_aside_rows`, with the reason."""
        reasons: dict[str, str] = {}
        for member, screening in self.screenings.items():
            unknown = self.ids.texts(np.flatnonzero(_is_unknown(screening.catalogue)))
            own = dict.fromkeys(unknown, "everything that matters is blank. Fill it in.")
            own |= screening.set_aside
            reasons = {name: f"for {member}, {reason}" for name, reason in own.items()} | reasons
        return {name: reasons[name] for name in self.ids.texts(self.set_aside_rows)}

    # The values of the rows

    @cached_property
    def variables(self) -> dict[str, Catalogue]:
        """Every member's variables, each with the first catalogue that has it."""
        found: dict[str, Catalogue] = {}
        for catalogue in self.catalogues.values():
            found |= {name: catalogue for name in catalogue.space.names if name not in found}
        return found

    def outcomes(self, rows: Ints) -> list[dict[str, Any]]:
        """Return the values of all the `variables` in these rows."""
        columns = (own.column(own.space.index[name], rows) for name, own in self.variables.items())
        return [dict(zip(self.variables, values)) for values in zip(*columns)]


def _is_unknown(catalogue: Catalogue) -> Bools:
    """Return the rows that are blank in all that matters to a member, unless every row is.

    Such an item would win for lack of evidence, since no other could be shown to be better.
    """
    is_unknown = np.asarray((catalogue.cells[:, catalogue.variables_that_count] < 0).all(axis=1))
    return np.asarray(is_unknown & ~is_unknown.all())
