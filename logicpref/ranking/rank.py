"""`rank`: items in layers, each dominated only by items of earlier layers."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from types import MappingProxyType
from typing import Any

import numpy as np

from logicpref.base.arguments import require_function
from logicpref.base.errors import InputError
from logicpref.base.limits import DEFAULT_TIMEOUT
from logicpref.catalogue.items import Items, coded_items
from logicpref.feasibility.budgets import Relaxation, amounts_of, relax_for_items
from logicpref.feasibility.feasibility import Feasibility
from logicpref.model.domain.numbers import Value
from logicpref.model.domain.space import Outcome
from logicpref.model.model import Model, require_model
from logicpref.model.parts.totals import totals_of_rows
from logicpref.model.transform.given import Given
from logicpref.ranking.dominance_matrix import DominanceMatrix
from logicpref.ranking.layers import layers_of
from logicpref.ranking.tie_breaks import TieBreak, tie_break_for
from logicpref.solvers.deadline import Allowance, Timeout
from logicpref.solvers.jobs import Progress, quietly
from logicpref.tables.results import Columns, Tabular, columns_of, if_any


@dataclass(frozen=True)
class Ranked:
    """Layers count from 1. An item that the constraints in `forbidden_by` rule out has none.

    `beaten_by` is an item of the layer before that dominates this one. `undecided` names the items
    that may dominate it too, for all that could be found out in time.
    """

    name: str
    outcome: Outcome
    layer: int | None
    beaten_by: str | None
    undecided: tuple[str, ...]
    forbidden_by: tuple[str, ...]
    utility: float | None
    totals: Mapping[str, Value] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {key: list(vars(self)[key]) for key in ("undecided", "forbidden_by")}


class Ranking(tuple[Ranked, ...], Tabular):
    """A tuple with a `Ranked` for each item, the best first.

    `set_aside` has the id of each item that could not be read, and why not. If no item is feasible,
    `relaxations` says which limits on numbers would have to give, and how far, to let one in.
    """

    set_aside: Mapping[str, str] = MappingProxyType({})
    relaxations: tuple[Relaxation, ...] = ()
    _model: Model

    @property
    def budgets(self) -> dict[str, Value]:
        """Where moving one limit would let an item in, the amount that it would have to allow."""
        return amounts_of(self.relaxations)

    @cached_property
    def crowding(self) -> TieBreak | None:
        """If most items are in the first layer: the statement that would part them the most."""
        first = [each.outcome for each in self if each.layer == 1]
        return tie_break_for(self._model, first, sum(each.layer is not None for each in self))

    def _columns(self) -> Columns:
        return [
            ("name", [each.name for each in self]),
            ("layer", [each.layer for each in self]),
            ("beaten_by", [each.beaten_by for each in self]),
            *if_any("undecided", ["; ".join(each.undecided) or None for each in self]),
            *if_any("forbidden_by", ["; ".join(each.forbidden_by) or None for each in self]),
            *if_any("utility", [each.utility for each in self]),
            *columns_of([each.totals for each in self]),
            *columns_of([each.outcome for each in self]),
        ]

    def _repr_html_(self) -> str:
        from logicpref.views.notebook import ranking_html

        return ranking_html(self)


def rank(
    model: Model,
    items: Items | None = None,
    *,
    given: Given | None = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    total_timeout: Timeout = None,
    jobs: int = 1,
    progress: Progress = quietly,
) -> Ranking:
    """The items, or the model's named outcomes, by layer, and by any utility within a layer.

    `items` may be a pandas data frame. A variable that `given` fixes needs no column there.
    `timeout` is for each pair that needs a solver, and `total_timeout` for the whole ranking.
    """
    require_model(model)
    require_function("progress", progress)
    allowance = Allowance(timeout, total_timeout)
    model, names, codes, set_aside = coded_items(model, items, given)
    if not names:
        message = "there is nothing to rank. Name some outcomes, or give a catalogue."
        raise InputError(message, code="no-data")
    feasible = Feasibility.of(model)
    forbidden_by = feasible.forbidden_by(codes)
    kept = [item for item, broken in enumerate(forbidden_by) if not broken]
    relation = DominanceMatrix(model, codes[kept], allowance, jobs)
    layers = layers_of(relation, allowance.total, progress)
    worths = model.utilities(codes).tolist() if model.has_utility else [None] * len(names)
    totals = totals_of_rows(model.totals, codes)
    found = [
        Ranked(name, model.space.decode(point), None, None, (), broken, worth, own_totals)
        for name, point, broken, worth, own_totals in zip(
            names, codes.tolist(), forbidden_by, worths, totals
        )
    ]
    for at, item in enumerate(kept):
        above = int(layers.beaten_by[at])
        doubts = np.flatnonzero(relation.may_dominate(at)).tolist() if relation.gave_up else []
        found[item] = replace(
            found[item],
            layer=int(layers.number[at]),
            beaten_by=None if above < 0 else names[kept[above]],
            undecided=tuple([names[kept[other]] for other in doubts]),
        )
    ranking = Ranking(sorted(found, key=lambda each: (each.layer or inf, -(each.utility or 0))))
    ranking.set_aside = dict(set_aside)
    ranking.relaxations = () if kept else relax_for_items(feasible, codes)
    ranking._model = model
    return ranking
