"""`RankedRows`: a ranking as arrays over the rows of a catalogue, however many there are.

An object for each item would take a minute and gigabytes for millions of them. So a `Ranked` is
made only for the rows that are shown, and a written table is made a column at a time.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from logicpref.base.arrays import Bools, Ints
from logicpref.catalogue.catalogue import Catalogue
from logicpref.catalogue.other_columns import cells_to_write
from logicpref.feasibility.screening import Screening
from logicpref.model.domain.numbers import Value
from logicpref.model.domain.units import unit_in_name
from logicpref.ranking.tie_breaks import TieBreak, tie_break_for
from logicpref.tables.columns import added_by_rank
from logicpref.tables.results import Columns, Tabular, if_any
from logicpref.tables.table import Column
from logicpref.tables.unit_columns import name_of_unit_column

_ITEMS_AT_ONCE = 10_000  # as objects, so many take some 20 MB


@dataclass(frozen=True)
class Ranked:
    """One item of a ranking.

    Attributes:
        name: Its id.
        outcome: Its value for each variable, which is None for a blank.
        layer: Its Pareto front, counted from 1, or None if it is ruled out or set aside.
        beaten_by: An item of the layer before that dominates it, or None in the first layer.
        undecided: The items that may dominate it too, because a search gave up.
        forbidden_by: The constraints that rule it out.
        utility: Its utility, or None if the model has none, or the item has a blank.
        totals: The amount of each total, which is None if it depends on a blank.
        blank: The variables for which it has no value.
        set_aside: Why it could not be ranked, or None.
        reason: For the first few items, what each is there for, such as "the lowest price".
        other_columns: The text of its cells in the catalogue's columns that are no variables.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build({"price": float}, [lp.Prefer("price", "lower")])
        >>> last = lp.rank(model, {"dear": [900], "cheap": [500]})[-1]
        >>> last.name, last.layer, last.beaten_by
        ('dear', 2, 'cheap')
    """

    name: str
    outcome: dict[str, Any]
    layer: int | None
    beaten_by: str | None
    undecided: tuple[str, ...]
    forbidden_by: tuple[str, ...]
    utility: float | None
    totals: Mapping[str, Value | None] = field(default_factory=dict)
    blank: tuple[str, ...] = ()
    set_aside: str | None = None
    reason: str | None = None
    other_columns: Mapping[str, str] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        """Return its fields as a dict that JSON can hold."""
        return vars(self) | {
            key: list(vars(self)[key]) for key in ("undecided", "forbidden_by", "blank")
        }


@dataclass(frozen=True, eq=False)
class RankedRows(Tabular):
    """The layers of a catalogue. As a table, it has the `listed` rows.

    Attributes:
        screening: Which rows are feasible, which are ruled out, and which are set aside.
        placed: The rows of the layers that were computed, the best first.
        layer: The layer of each row of the catalogue, or 0 if it has none or that was not needed.
        beaten_by: For each row, one of the layer before that beats it, or -1.
        undecided: For a row about which a search gave up, the rows that may beat it.
        reasons: What each of the first rows is there for.
        top: The number of items that were asked for, or None for all.
    """

    screening: Screening
    placed: Ints
    layer: Ints
    beaten_by: Ints
    undecided: Mapping[int, Ints]
    reasons: Mapping[int, str]
    top: int | None

    @property
    def catalogue(self) -> Catalogue:
        return self.screening.catalogue

    @cached_property
    def listed(self) -> Ints:
        """The `top` rows. Without that limit: all that are placed, ruled out, and set aside."""
        if self.top is not None:
            return self.short_list(self.top)
        return np.concatenate(
            [self.placed, self.screening.ruled_out, self.screening.set_aside_rows]
        )

    def short_list(self, top: int | None) -> Ints:
        """Return the first `top` rows that are placed, or for None, all of them.

        Under a limit, the empty rows are left out, unless there are no others.
        """
        filled = self.placed[~self.catalogue.is_empty[self.placed]]
        return np.asarray((filled if top and len(filled) else self.placed)[:top])

    @cached_property
    def layer_sizes(self) -> list[int]:
        """The number of items in each of the layers that were computed."""
        return list(np.bincount(self.layer, minlength=1)[1:].tolist())

    @cached_property
    def crowding(self) -> TieBreak | None:
        """If most items are in the first layer, a tie-break whose `statement` would part them."""
        is_item = ~self.catalogue.is_empty
        first = np.flatnonzero((self.layer == 1) & is_item)
        return tie_break_for(self.catalogue, first, int(is_item[self.screening.feasible].sum()))

    def items(self, rows: Ints) -> Iterator[Ranked]:
        """Yield the items in these rows."""
        for start in range(0, len(rows), _ITEMS_AT_ONCE):
            part = rows[start : start + _ITEMS_AT_ONCE]
            own = self._fields(part) | {
                "outcome": self.catalogue.outcomes(part),
                "totals": _as_rows(self.catalogue.totals(part), len(part)),
                "other_columns": _as_rows(
                    [(c.name, c.texts(part)) for c in self._other_columns], len(part)
                ),
            }
            yield from (Ranked(**dict(zip(own, values))) for values in zip(*own.values()))

    def _fields(self, rows: Ints) -> dict[str, Sequence[Any]]:
        """Return the fields of `Ranked` that are not mappings, each as a column."""
        catalogue, screening = self.catalogue, self.screening
        ids, above = catalogue.ids, self.beaten_by[rows]
        names = ids.texts(rows)
        undecided = {row: tuple(ids.texts(rivals)) for row, rivals in self.undecided.items()}
        utilities = [None] * len(rows)
        if catalogue.model.has_utility:
            utilities = [None if u != u else u for u in catalogue.utilities(rows).tolist()]
        is_set_aside = np.isin(rows, screening.set_aside_rows)
        return {
            "name": names,
            "layer": [number or None for number in self.layer[rows].tolist()],
            "beaten_by": _placed(ids.texts(above[above >= 0]), above >= 0),
            "reason": _looked_up(self.reasons, rows, None),
            "undecided": _looked_up(undecided, rows, ()),
            "forbidden_by": screening.forbidden_by(rows),
            "set_aside": _placed(
                [screening.set_aside[name] for name in ids.texts(rows[is_set_aside])], is_set_aside
            ),
            "blank": catalogue.blanks(rows),
            "utility": utilities,
        }

    @property
    def _other_columns(self) -> list[Column]:
        others = self.catalogue.other_columns
        earlier = added_by_rank(others)
        return [each for each in others if each not in earlier]

    def _columns(self) -> Columns:
        rows, catalogue = self.listed, self.catalogue
        fields = self._fields(rows)
        for name in ("undecided", "forbidden_by", "blank"):
            joined = {each: "; ".join(each) or None for each in set(fields[name])}
            fields[name] = list(map(joined.__getitem__, fields[name]))
        variables = dict(self._variables(rows))
        always = [(name, fields.pop(name)) for name in ("name", "layer", "beaten_by")]
        return [
            *always,
            *(column for name, cells in fields.items() for column in if_any(name, cells)),
            *catalogue.totals(rows),
            *variables.items(),
            *(
                (each.name + "_" * (each.name in variables), cells_to_write(each, rows))
                for each in self._other_columns
            ),
        ]

    def _variables(self, rows: Ints) -> Iterator[tuple[str, Sequence[Any]]]:
        """Yield each variable's column, and one for its unit unless its name or values show it."""
        space = self.catalogue.space
        for x, variable in enumerate(space.variables):
            name, unit = variable.name, variable.unit
            yield name, self.catalogue.column(x, rows)
            is_shown = variable.bins or variable.units_of_values or unit_in_name(name) == unit
            if unit and not is_shown and name_of_unit_column(name) not in space.index:
                yield name_of_unit_column(name), [unit] * len(rows)


def _as_rows(columns: Columns, length: int) -> list[dict[str, Any]]:
    return [{name: cells[at] for name, cells in columns} for at in range(length)]


def _placed(texts: list[str], where: Bools) -> list[str | None]:
    """Return a column with the texts where `where` holds, and None elsewhere."""
    column = np.full(len(where), None)
    column[where] = np.array(texts, dtype=object)
    return list(column.tolist())


def _looked_up(values: Mapping[int, Any], rows: Ints, default: Any) -> list[Any]:
    column = [default] * len(rows)
    for at in np.flatnonzero(np.isin(rows, list(values))).tolist():
        column[at] = values[rows[at]]
    return column
