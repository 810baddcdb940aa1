"""Builds a model in Python, without text."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from typing import TypeVar

from numpy.typing import ArrayLike

from logicpref.arguments import require_flags, require_items, require_type
from logicpref.errors import InputError
from logicpref.model.comparisons import Comparisons
from logicpref.model.conditions import Condition, Conditions, conjoin
from logicpref.model.constraints import Constraint
from logicpref.model.faults import StatementError, equally_good, paired, require_meaningful
from logicpref.model.masks import full, mask_of
from logicpref.model.model import Model
from logicpref.model.named import Indifferent, NamedStatement, Prefer, Priority, TradeOff, Values
from logicpref.model.net import Net
from logicpref.model.rules import Rule, Tiers
from logicpref.model.space import LABEL_VALUES, OutcomeLike, Space, Variable, canonical, index_of
from logicpref.model.statements import (
    Indifference,
    MovingStatement,
    NetStatement,
    PriorityRule,
    TradeOffRule,
)

T = TypeVar("T")


def build(
    variables: Mapping[str, Sequence[str]] | None = None,
    rules: Iterable[NamedStatement] = (),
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
        Net.of(space, [coded(space, rule) for rule in rules]),
        Comparisons.of(*pairs, weight=weights, tie=ties),
        constraints=tuple(Constraint(_conditions(space, values)) for values in forbid),
        named={canonical(name): space.point(values) for name, values in (outcomes or {}).items()},
    )


def _several(values: Values) -> list[str]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [canonical(values)]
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


def coded(space: Space, statement: NamedStatement) -> NetStatement:
    require_type("a rule", statement, NamedStatement, "a Prefer, Priority, TradeOff or Indifferent")
    found: MovingStatement
    if isinstance(statement, Indifferent):
        return _indifference(space, statement)
    if isinstance(statement, Priority):
        tiers = _tiers(statement.order, space.find)
        found = PriorityRule(tiers, _conditions(space, statement.when))
    elif isinstance(statement, TradeOff):
        found = _trade_off(space, statement)
    else:
        found = _rule(space, statement)
    require_meaningful(space, found)
    return found


def _tiers(order: Sequence[Values], code: Callable[[str], int]) -> Tiers:
    tiers = [_several(tier) for tier in _in_order("an order", order)]
    index_of([canonical(name) for tier in tiers for name in tier])
    if len(tiers) < 2 or not all(tiers):
        raise StatementError(f"the order {order!r} must put something above something else.")
    return tuple(tuple(sorted(map(code, tier))) for tier in tiers)


def _freed(space: Space, names: Values) -> tuple[int, ...]:
    return tuple(sorted(set(map(space.find, _several(names)))))


def _rule(space: Space, rule: Prefer) -> Rule:
    require_flags(otherwise=rule.otherwise)
    variable = space.find(rule.variable)
    tiers = _tiers(rule.order, space[variable].code)
    conditions = _conditions(space, rule.when)
    if conditions and rule.otherwise:
        raise StatementError(f"an otherwise rule of {rule.variable} takes no conditions.")
    return Rule(
        variable, tiers, conditions, rule.otherwise, frees=_freed(space, rule.regardless_of)
    )


def _trade_off(space: Space, trade_off: TradeOff) -> TradeOffRule:
    for side in (trade_off.better, trade_off.worse):
        require_type("a side of a trade-off", side, Mapping, "a dict of values")
    trades = paired(space, space.settings(trade_off.better), space.settings(trade_off.worse))
    conditions = _conditions(space, trade_off.when)
    return TradeOffRule(trades, conditions, _freed(space, trade_off.regardless_of))


def _indifference(space: Space, statement: Indifferent) -> Indifference:
    x = space.find(statement.variable)
    if statement.values is None:
        return Indifference(x, full(space.sizes[x]))
    values = mask_of(map(space[x].code, _several(statement.values)))
    return equally_good(space, x, values)
