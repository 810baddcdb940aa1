"""The statements of a net as a program writes and reads them: by names."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from logicpref.model.masks import members
from logicpref.model.space import Space
from logicpref.model.statements import Indifference, NetStatement, PriorityRule, TradeOffRule

Values = str | Collection[str]
"""One name, or several."""


@dataclass(frozen=True)
class Prefer:
    """A `prefer` statement. `order` runs from best to worst; a collection in it is a tier."""

    variable: str
    order: Sequence[Values]
    when: Mapping[str, Values] = field(default_factory=dict)
    otherwise: bool = False
    regardless_of: Values = ()


@dataclass(frozen=True)
class Priority:
    """A `priority` statement. `order` has variables, or tiers of them, most important first."""

    order: Sequence[Values]
    when: Mapping[str, Values] = field(default_factory=dict)


@dataclass(frozen=True)
class TradeOff:
    """A trade-off. `better` and `worse` give values for the same variables."""

    better: Mapping[str, str]
    worse: Mapping[str, str]
    when: Mapping[str, Values] = field(default_factory=dict)
    regardless_of: Values = ()


@dataclass(frozen=True)
class Indifferent:
    """An `indifferent` statement: these `values`, or by default all, are equally good."""

    variable: str
    values: Collection[str] | None = None


NamedStatement = Prefer | Priority | TradeOff | Indifferent


def by_names(space: Space, statement: NetStatement) -> NamedStatement:
    if isinstance(statement, Indifference):
        variable = space[statement.variable]
        listed = tuple(variable.values[value] for value in members(statement.values))
        return Indifferent(variable.name, None if listed == variable.values else listed)
    when = {
        space.names[x]: _one_or_several(space[x].values, members(values))
        for x, values in statement.conditions
    }
    if isinstance(statement, PriorityRule):
        return Priority(tuple(_one_or_several(space.names, tier) for tier in statement.tiers), when)
    freed = tuple(space.names[x] for x in statement.frees)
    if isinstance(statement, TradeOffRule):
        better = {space.names[x]: space[x].values[value] for x, value, _ in statement.trades}
        worse = {space.names[x]: space[x].values[value] for x, _, value in statement.trades}
        return TradeOff(better, worse, when, freed)
    variable = space[statement.variable]
    order = tuple(_one_or_several(variable.values, tier) for tier in statement.tiers)
    return Prefer(variable.name, order, when, statement.otherwise, freed)


def _one_or_several(names: Sequence[str], codes: Sequence[int]) -> Values:
    return names[codes[0]] if len(codes) == 1 else tuple(names[code] for code in codes)
