"""`rank`: items in layers, each dominated only by items of earlier layers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from logicpref.arguments import require_function
from logicpref.constraints.feasibility import Feasibility
from logicpref.deciding.relation import Relation
from logicpref.errors import InputError
from logicpref.limits import DEFAULT_TIMEOUT
from logicpref.model.arrays import Bools, Ints
from logicpref.model.conditions import meets
from logicpref.model.model import Items, Model, require_model
from logicpref.model.utility import utilities
from logicpref.phrases import count
from logicpref.solvers.deadline import Allowance, Deadline, Timeout
from logicpref.solvers.jobs import Progress, quietly


@dataclass(frozen=True)
class Ranked:
    """Layers count from 1. An item that the constraints in `forbidden_by` rule out has none.

    `beaten_by` is an item of the layer before that dominates this one. `undecided` names the items
    that may dominate it too, for all that could be found out in time.
    """

    name: str
    outcome: Mapping[str, str]
    layer: int | None
    beaten_by: str | None
    undecided: tuple[str, ...]
    forbidden_by: tuple[str, ...]
    utility: float | None

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {key: list(vars(self)[key]) for key in ("undecided", "forbidden_by")}


def rank(
    model: Model,
    items: Items | None = None,
    *,
    given: Mapping[str, str | float] | None = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    total_timeout: Timeout = None,
    jobs: int = 1,
    progress: Progress = quietly,
) -> tuple[Ranked, ...]:
    """The items, or the model's named outcomes, by layer, and by any utility within a layer.

    `timeout` is for each pair that needs a solver, and `total_timeout` for the whole ranking.
    """
    require_model(model)
    require_function("progress", progress)
    allowance = Allowance(timeout, total_timeout)
    names, codes = model.catalogue(items)
    if not names:
        message = "there is nothing to rank. Name some outcomes, or give a catalogue."
        raise InputError(message, code="no-data")
    feasible = Feasibility.of(model, given)
    kept = np.flatnonzero(feasible.allowed(codes))
    relation = Relation(model.net, codes[kept], allowance, jobs)
    layers = _layers(relation, allowance.total, progress)
    dominates, may_dominate = relation.dominates(), relation.may_dominate()
    worth = utilities(model.utility, codes)
    position = {int(item): at for at, item in enumerate(kept)}

    def ranked(item: int) -> Ranked:
        name, outcome = names[item], model.space.decode(codes[item])
        utility = float(worth[item]) if model.utility else None
        if (at := position.get(item)) is None:
            broken = (c for c in feasible.constraints if meets(codes[item].tolist(), c.conditions))
            return Ranked(name, outcome, None, None, (), tuple(map(feasible.cite, broken)), utility)
        above = kept[dominates[:, at] & (layers == layers[at] - 1)]
        beaten_by = names[above[0]] if len(above) else None
        undecided = tuple(names[other] for other in kept[may_dominate[:, at]])
        return Ranked(name, outcome, int(layers[at]), beaten_by, undecided, (), utility)

    found = map(ranked, range(len(names)))
    return tuple(sorted(found, key=lambda each: (each.layer or np.inf, -(each.utility or 0))))


def _layers(relation: Relation, deadline: Deadline, progress: Progress) -> Ints:
    """Peel off the top. Only items not known to be dominated are compared with each other.

    By transitivity, if anything left dominates one of those, then another of those does.
    """
    layers = np.zeros(len(relation.yes), dtype=int)
    asked = 0

    def report() -> None:
        stage = f"ranking, after {count(asked, 'pair')}" if asked else "ranking"
        progress(stage, int(np.count_nonzero(layers)), len(layers))

    def on_each_pair() -> None:
        nonlocal asked
        asked += 1
        report()

    known_at_first = relation.dominates()
    dominators_left = known_at_first.sum(axis=0)
    while (left := layers == 0).any():
        report()
        top = _undominated(relation, left & (dominators_left == 0))
        while pairs := _questions(relation, top):
            if deadline.passed:
                relation.give_up(top)
                break
            relation.settle(pairs, on_each_pair)
            top = _undominated(relation, top)
        layers[top] = layers.max() + 1
        dominators_left -= known_at_first[top].sum(axis=0)
    return layers


def _undominated(relation: Relation, items: Bools) -> Bools:
    """Those of these items that no other of them is known to dominate."""
    kept = items.copy()
    kept[items] = ~relation.dominates(items).any(axis=0)
    return kept


def _questions(relation: Relation, top: Bools) -> list[tuple[int, int]]:
    """For each item, the one open question that is likeliest to show it dominated."""
    items = np.flatnonzero(top)
    unasked = relation.unasked(top)
    # The fewer items one is known not to beat, the likelier it is to beat another.
    strength = 1 + (~relation.no[top][:, top]).sum(axis=1)
    rivals = (unasked * strength[:, np.newaxis]).argmax(axis=0)
    return [(items[a], items[b]) for b, a in enumerate(rivals.tolist()) if unasked[a, b]]
