"""Gives each member of a group the same items, as a catalogue for their own model."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from logicpref.base import limits
from logicpref.base.arguments import kept_items, require_type
from logicpref.base.errors import InputError
from logicpref.base.files import PathLike
from logicpref.base.phrases import listing
from logicpref.catalogue.catalogue import Catalogue
from logicpref.catalogue.files import table_for
from logicpref.catalogue.from_table import read_catalogue
from logicpref.catalogue.items import ItemDict, Items, catalogue_for, in_units_of
from logicpref.model.cpnet.statements import indifferent_to_the_rest
from logicpref.model.model import Model, require_model
from logicpref.tables.frames import is_frame, table_of_frame
from logicpref.tables.table import DecimalName, Table


def as_member(model: Model) -> Model:
    """Return the model with `indifferent to the rest`, but for the variables of its utility."""
    net = model.net
    rest = indifferent_to_the_rest(net.space, net.statements, None)
    added = tuple(each for each in rest if each.variable not in model.utility_variables)
    return replace(model, net=replace(net, indifferences=net.indifferences + added))


def catalogues_for(
    members: Mapping[str, Model],
    items: Items | PathLike | None,
    decimal: DecimalName | None = None,
    sheet: str | None = None,
) -> dict[str, Catalogue]:
    """Return a catalogue for each member. They all have the same rows, with the same ids."""
    require_type("members", members, Mapping, "a dict of models by name")
    if not members:
        raise InputError("a group needs at least one member.")
    for name, model in members.items():
        require_type("a member's name", name, str, "a str")
        require_model(model)
    models = {name: as_member(model) for name, model in members.items()}
    if isinstance(items, str | os.PathLike):
        return _of_table(models, table_for(items, _variables(models), decimal, sheet))
    if is_frame(items):
        return _of_table(models, table_of_frame(items, most_rows=limits.CATALOGUE_ROWS))
    if isinstance(items, ItemDict | Catalogue):
        return _of_loaded(models, items)
    catalogues = _of_outcomes(models, _named_outcomes(models) if items is None else items)
    require_same_units(catalogues)
    return catalogues


def require_same_units(catalogues: Mapping[str, Catalogue]) -> None:
    """Refuse members to whom a bare number would mean different amounts."""
    first: dict[str, tuple[str, str]] = {}
    for member, catalogue in catalogues.items():
        for name, unit in catalogue.model.units.items():
            other, theirs = first.setdefault(name, (member, unit))
            if unit != theirs:
                raise InputError(
                    f"{name} is in {theirs} for {other}, but in {unit} for {member}, so a number "
                    "that they share would mean two things. State the same unit for both.",
                    code="bad-number",
                )


def _named_outcomes(models: Mapping[str, Model]) -> dict[str, dict[str, Any]]:
    """Return the outcomes that any model names. Those of one name must not differ."""
    named: dict[str, dict[str, Any]] = {}
    for member, model in models.items():
        for name, own in model.outcomes.items():
            known = named.get(name, {})
            if own | known != known | own:
                raise InputError(f"{member} gives {name} other values than an earlier member does.")
            named[name] = known | own
    return named


def _variables(models: Mapping[str, Model]) -> list[str]:
    return [name for model in models.values() for name in model.space.names]


def _of_table(models: Mapping[str, Model], table: Table) -> dict[str, Catalogue]:
    """Read a table for each model. No member's variable may serve as the ids of another."""
    totals = [total.name for model in models.values() for total in model.totals]
    variables = _variables(models) + totals
    return _for_each(models, lambda model: read_catalogue(table, model, None, variables))


def _for_each(
    models: Mapping[str, Model], read: Callable[[Model], Catalogue]
) -> dict[str, Catalogue]:
    """Read the items for each model, but only once for those that have the same variables."""
    found: dict[str, Catalogue] = {}
    declared = {
        name: [(each, each.unit_origin) for each in model.space.opened().variables]
        for name, model in models.items()
    }
    for name, model in models.items():
        alike = [own for other, own in found.items() if declared[other] == declared[name]]
        found[name] = catalogue_for(model, alike[0]) if alike else read(model)
    return found


def _of_loaded(models: Mapping[str, Model], items: ItemDict | Catalogue) -> dict[str, Catalogue]:
    """Use items that `load_items` has read for one model, whose numbers are bare by now."""
    source = items.source if isinstance(items, ItemDict) else items
    if missing := sorted(set(_variables(models)) - set(source.space.names)):
        raise InputError(
            f"these items were loaded for a model without {listing(missing)}. "
            "Give the path of the catalogue instead."
        )
    outcomes = ItemDict(items) if isinstance(items, Catalogue) else items
    return _of_outcomes({name: in_units_of(source, own) for name, own in models.items()}, outcomes)


def _of_outcomes(models: Mapping[str, Model], items: Items) -> dict[str, Catalogue]:
    """Give each member the values of their own variables."""
    outcomes = items if isinstance(items, Mapping) else kept_items("items", items)
    values = outcomes.values() if isinstance(outcomes, Mapping) else outcomes
    are_dicts = all(isinstance(each, Mapping) for each in values)
    if not are_dicts and len({model.space.names for model in models.values()}) > 1:
        raise InputError("the members' variables differ, so give each item as a dict of values.")
    variables = set(_variables(models))
    return _for_each(
        models, lambda own: catalogue_for(own, _without(outcomes, variables - set(own.space.names)))
    )


def _without(outcomes: Any, variables: set[str]) -> Any:
    """Return some items without these variables. If there are any, each item is a dict."""

    def own(outcome: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in outcome.items() if name not in variables}

    if not variables:
        return outcomes
    if isinstance(outcomes, Mapping):
        return {name: own(each) for name, each in outcomes.items()}
    return list(map(own, outcomes))
