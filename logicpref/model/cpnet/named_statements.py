"""The statements of a net by names, as a program gives them to `build` or reads them back.

`transform.build.coded` turns one into its coded form, and `by_names` goes the other way.
"""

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
    """A `prefer` statement: one or more rows of a variable's conditional preference table.

    Attributes:
        variable: The variable whose values it orders.
        order: The values from best to worst. A list within it is a tier, whose members are not
            ordered. For numbers it may be `"lower"`, `"higher"`, or text such as `"near 14"`.
        when: The conditions under which it holds. Each is a value, a list of values, or text
            such as `"< 16"`.
        otherwise: Whether it applies just where no other rule of the variable does.
        regardless_of: Variables that may change too, without affecting the preference.

    Example:
        >>> import logicpref as lp
        >>> rule = lp.Prefer("wine", ["white", "red"], when={"main": "fish"})
        >>> model = lp.build({"main": ["meat", "fish"], "wine": ["red", "white"]}, [rule])
        >>> lp.entails(model, ["fish", "white"], ["fish", "red"]).verdict
        'entailed'
    """

    variable: str
    order: Sequence[ConditionSpec]
    when: Mapping[str, ConditionSpec] = field(default_factory=dict)
    otherwise: bool = False
    regardless_of: Values = ()


@dataclass(frozen=True)
class Priority:
    """A `priority` statement: a better value of an earlier variable outweighs all later ones.

    Attributes:
        order: The variables, the most important first. A list within it is a tier.
        when: The conditions under which it holds, as in `Prefer`.

    Example:
        >>> import logicpref as lp
        >>> rules = [lp.Prefer("price", "lower"), lp.Prefer("ram", "higher")]
        >>> rules.append(lp.Priority(["price", "ram"]))
        >>> model = lp.build({"price": float, "ram": float}, rules)
        >>> lp.entails(model, [900, 8], [1200, 32]).verdict
        'entailed'
    """

    order: Sequence[Values]
    when: Mapping[str, ConditionSpec] = field(default_factory=dict)


@dataclass(frozen=True)
class TradeOff:
    """A preference between two combinations of values, all else being equal.

    Attributes:
        better: Values for some variables.
        worse: Other values for the same variables.
        when: The conditions under which it holds, as in `Prefer`.
        regardless_of: Variables that may change too, without affecting the preference.

    Example:
        >>> import logicpref as lp
        >>> trade = lp.TradeOff({"ram": "32", "screen": "13"}, {"ram": "16", "screen": "15"})
        >>> model = lp.build({"ram": ["16", "32"], "screen": ["13", "15"]}, [trade])
        >>> lp.entails(model, ["32", "13"], ["16", "15"]).verdict
        'entailed'
    """

    better: Mapping[str, Value]
    worse: Mapping[str, Value]
    when: Mapping[str, ConditionSpec] = field(default_factory=dict)
    regardless_of: Values = ()


@dataclass(frozen=True)
class Indifferent:
    """An `indifferent` statement: some values of a variable are equally good.

    Attributes:
        variable: The variable.
        values: The values that are equally good. By default all are, so the variable never matters.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build({"colour": ["black", "grey"]}, [lp.Indifferent("colour")])
        >>> lp.why(model, ["black"], ["grey"]).relation
        'equivalent'
    """

    variable: str
    values: Collection[Value] | None = None


NamedStatement = Prefer | Priority | TradeOff | Indifferent


def by_names(space: Space, statement: NetStatement) -> NamedStatement:
    """Return the public form of a coded statement."""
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
