"""The statements of a net as a program writes and reads them: by names."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from logicpref.base.masks import full, mask_of, members
from logicpref.model.cpnet.statements import Indifference, NetStatement, PriorityRule, TradeOffRule
from logicpref.model.domain.condition_specs import ConditionSpec, one_or_several, spec_for
from logicpref.model.domain.numbers import Value
from logicpref.model.domain.space import Space

Values = str | Collection[str]
"""One name, or several."""


@dataclass(frozen=True)
class Prefer:
    """A `prefer` statement. `order` runs from best to worst; a collection in it is a tier.

    For numbers, it may be the text `"lower"`, `"higher"`, or such as `"near 14"`.
    """

    variable: str
    order: Sequence[ConditionSpec]
    when: Mapping[str, ConditionSpec] = field(default_factory=dict)
    otherwise: bool = False
    regardless_of: Values = ()


@dataclass(frozen=True)
class Priority:
    """A `priority` statement. `order` has variables, or tiers of them, most important first."""

    order: Sequence[Values]
    when: Mapping[str, ConditionSpec] = field(default_factory=dict)


@dataclass(frozen=True)
class TradeOff:
    """A trade-off. `better` and `worse` give values for the same variables."""

    better: Mapping[str, Value]
    worse: Mapping[str, Value]
    when: Mapping[str, ConditionSpec] = field(default_factory=dict)
    regardless_of: Values = ()


@dataclass(frozen=True)
class Indifferent:
    """An `indifferent` statement: these `values`, or by default all, are equally good."""

    variable: str
    values: Collection[Value] | None = None


NamedStatement = Prefer | Priority | TradeOff | Indifferent


def by_names(space: Space, statement: NetStatement) -> NamedStatement:
    if isinstance(statement, Indifference):
        variable = space[statement.variable]
        if statement.values == full(len(variable.values)):
            return Indifferent(variable.name)
        return Indifferent(variable.name, tuple(map(variable.value, members(statement.values))))
    when = {space.names[x]: spec_for(space[x], values) for x, values in statement.conditions}
    if isinstance(statement, PriorityRule):
        return Priority(tuple(one_or_several(space.names, tier) for tier in statement.tiers), when)
    freed = tuple(space.names[x] for x in statement.frees)
    if isinstance(statement, TradeOffRule):
        better = {space.names[x]: space[x].value(value) for x, value, _ in statement.trades}
        worse = {space.names[x]: space[x].value(value) for x, _, value in statement.trades}
        return TradeOff(better, worse, when, freed)
    variable = space[statement.variable]
    tiers = tuple(spec_for(variable, mask_of(tier)) for tier in statement.tiers)
    order = str(statement.direction) if statement.direction else tiers
    return Prefer(variable.name, order, when, statement.otherwise, freed)
