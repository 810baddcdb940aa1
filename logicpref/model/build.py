"""Builds a model in Python, without text."""

from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import TypeVar

from numpy.typing import ArrayLike

from logicpref.arguments import require_flags, require_items, require_type
from logicpref.errors import InputError
from logicpref.model.comparisons import Comparisons
from logicpref.model.conditions import Condition, Conditions, conjoin
from logicpref.model.constraints import Constraint
from logicpref.model.masks import mask_of
from logicpref.model.model import Model
from logicpref.model.net import Net
from logicpref.model.rules import Rule
from logicpref.model.space import LABEL_VALUES, OutcomeLike, Space, Variable, canonical, index_of

T = TypeVar("T")
Values = str | Collection[str]
"""One value, or several."""


@dataclass(frozen=True)
class Prefer:
    """A `prefer` statement. `order` runs from best to worst; a collection in it is a tier."""

    variable: str
    order: Sequence[Values]
    when: Mapping[str, Values] = field(default_factory=dict)
    otherwise: bool = False


def build(
    variables: Mapping[str, Sequence[str]] | None = None,
    rules: Iterable[Prefer] = (),
    *,
    labels: Iterable[str] = (),
    forbid: Iterable[Mapping[str, Values]] = (),
    outcomes: Mapping[str, OutcomeLike] | None = None,
    better: Iterable[OutcomeLike] = (),
    worse: Iterable[OutcomeLike] = (),
    weights: ArrayLike = 1.0,
    ties: ArrayLike = False,
) -> Model:
    """A model from Python values. Labels follow the variables; `better[i]` beats `worse[i]`."""
    for what, named in {"variables": variables, "outcomes": outcomes}.items():
        require_type(what, named, Mapping | None, "a dict")
    require_items("rules", rules)
    require_items("forbid", forbid)
    declared = [
        Variable(canonical(name), tuple(map(canonical, _in_order("values", values))))
        for name, values in (variables or {}).items()
    ]
    declared += [
        Variable(canonical(name), LABEL_VALUES, label=True) for name in _in_order("labels", labels)
    ]
    if not declared:
        raise InputError("a model needs at least one variable or label.")
    space = Space(tuple(declared))
    pairs = space.encode(better).copy(), space.encode(worse).copy()
    return Model(
        Net(space, tuple(_rule(space, rule) for rule in rules)),
        Comparisons.of(*pairs, weight=weights, tie=ties),
        constraints=tuple(Constraint(_conditions(space, values)) for values in forbid),
        named={canonical(name): space.point(values) for name, values in (outcomes or {}).items()},
    )


def _several(values: Values) -> list[str]:
    if isinstance(values, str):
        return [values]
    require_items("values", values)
    return list(values)


def _in_order(what: str, items: Iterable[T]) -> list[T]:
    """A set has no order, and the letters of a text are hardly ever what was meant."""
    if isinstance(items, Set | str) or not isinstance(items, Iterable):
        raise InputError(f"{what} must be a list or a tuple, not {items!r}.")
    return list(items)


def _conditions(space: Space, tests: Mapping[str, Values]) -> Conditions:
    require_type("conditions", tests, Mapping, "a dict of values")
    return conjoin(
        Condition(x := space.find(name), mask_of(map(space[x].code, _several(values))))
        for name, values in tests.items()
    )


def _rule(space: Space, rule: Prefer) -> Rule:
    require_type("a rule", rule, Prefer, "a Prefer")
    require_flags(otherwise=rule.otherwise)
    variable = space.find(rule.variable)
    tiers = [_several(tier) for tier in _in_order("an order", rule.order)]
    index_of([canonical(value) for tier in tiers for value in tier])
    conditions = _conditions(space, rule.when)
    if len(tiers) < 2 or not all(tiers):
        raise InputError(f"a rule of {rule.variable} must put some value above another.")
    if variable in dict(conditions):
        raise InputError(f"a rule of {rule.variable} cannot depend on {rule.variable} itself.")
    if conditions and rule.otherwise:
        raise InputError(f"an otherwise rule of {rule.variable} takes no conditions.")
    coded = tuple(tuple(sorted(map(space[variable].code, tier))) for tier in tiers)
    return Rule(variable, coded, conditions, rule.otherwise)
