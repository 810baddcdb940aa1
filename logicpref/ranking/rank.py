"""`rank` and its results. The package's docstring has the path of a call."""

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
    """One item of a ranking.

    Attributes:
        name: Its id.
        outcome: Its value for each variable.
        layer: Its Pareto front, counted from 1, or None if a constraint rules it out.
        beaten_by: An item of the layer before that dominates it, or None in the first layer.
        undecided: The items that may dominate it too, because a search gave up.
        forbidden_by: The constraints that rule it out.
        utility: Its utility, or None if the model has none.
        totals: The amount of each total.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build({"price": float}, [lp.Prefer("price", "lower")])
        >>> last = lp.rank(model, {"dear": [900], "cheap": [500]})[-1]
        >>> last.name, last.layer, last.beaten_by
        ('dear', 2, 'cheap')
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
        """Return its fields as a dict that JSON can hold."""
        return vars(self) | {key: list(vars(self)[key]) for key in ("undecided", "forbidden_by")}


class Ranking(tuple[Ranked, ...], Tabular):
    """The result of `rank`: a tuple with a `Ranked` for each item, the best first.

    Attributes:
        set_aside: The id of each item that could not be read, with the reason.
        relaxations: If no item is feasible, which limits on numbers must give, and how far.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build({"price": float}, [lp.Prefer("price", "lower")])
        >>> ranking = lp.rank(model, {"dear": [900], "cheap": [500]}, given={"price": "< 400"})
        >>> [each.layer for each in ranking], ranking.budgets
        ([None, None], {'price': 500})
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
        """If most items are in the first layer, a tie-break whose `statement` would part them."""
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
    """Sort items into layers, so that nothing dominates an item but items of earlier layers.

    Within a layer, items come by their utility if the model has one, and else in their own order.

    Args:
        model: The model.
        items: A dict of outcomes by id, a list of outcomes, or a pandas data frame. By default, the
            model's named outcomes.
        given: Conditions that items must meet. A variable that is fixed here needs no column.
        timeout: Seconds for each pair that needs a solver, None for no limit, or a `Deadline`.
        total_timeout: The same for the whole ranking.
        jobs: The number of processes that decide pairs.
        progress: A function that is called with a stage, an amount done and a total.

    Returns:
        Every item, the best first. Those that a constraint rules out come last.

    Raises:
        InputError: There are no items, or an item or an argument is wrong.
        LimitError: There are too many items.
        UndecidedError: Time ran out before the items could be compared at all.

    Example:
        >>> import logicpref as lp
        >>> rules = [lp.Prefer("price", "lower"), lp.Prefer("ram", "higher")]
        >>> model = lp.build({"price": float, "ram": float}, rules)
        >>> items = {"basic": [500, 8], "pro": [900, 32], "old": [950, 16]}
        >>> [(each.name, each.layer) for each in lp.rank(model, items)]
        [('basic', 1), ('pro', 1), ('old', 2)]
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
    matrix = DominanceMatrix(model, codes[kept], allowance, jobs)
    layers = layers_of(matrix, allowance.total, progress)
    utilities = model.utilities(codes).tolist() if model.has_utility else [None] * len(names)
    totals = totals_of_rows(model.totals, codes)
    found = [
        Ranked(name, model.space.decode(point), None, None, (), broken, worth, own_totals)
        for name, point, broken, worth, own_totals in zip(
            names, codes.tolist(), forbidden_by, utilities, totals
        )
    ]
    for at, item in enumerate(kept):
        above = int(layers.beaten_by[at])
        doubts = np.flatnonzero(matrix.may_dominate(at)).tolist() if matrix.gave_up else []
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
