"""Builds a model from Python values, with the same checks that a `.cpn` file gets."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set
from typing import Any, TypeVar, cast

from numpy.typing import ArrayLike

from logicpref.base.arguments import kept_items, require_flags, require_items, require_type
from logicpref.base.errors import InputError
from logicpref.base.masks import full, mask_of
from logicpref.base.names import canonical, index_of
from logicpref.model.constraints.atoms import TotalTest
from logicpref.model.constraints.formula import requirement
from logicpref.model.constraints.kinds import kind_passing
from logicpref.model.constraints.nogood import Nogood
from logicpref.model.constraints.propositions import joined, negation
from logicpref.model.constraints.protocol import Constraint
from logicpref.model.cpnet.named_statements import (
    Indifferent,
    NamedStatement,
    Prefer,
    Priority,
    TradeOff,
    Values,
)
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.rules import Rule, Tiers
from logicpref.model.cpnet.statements import (
    Indifference,
    MovingStatement,
    NetStatement,
    PriorityRule,
    TradeOffRule,
)
from logicpref.model.cpnet.validation import (
    StatementError,
    equally_good,
    paired,
    require_meaningful,
)
from logicpref.model.domain.condition_specs import ConditionSpec, tests_in
from logicpref.model.domain.conditions import Condition, Conditions, conjoin
from logicpref.model.domain.numbers import Value, number_of
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.space import OutcomeLike, Space
from logicpref.model.domain.variable import LABEL_VALUES, AnyNumber, Direction, Ordered, Variable
from logicpref.model.model import Model
from logicpref.model.parts.comparisons import Comparisons
from logicpref.model.parts.totals import Part, Total
from logicpref.model.transform.kinds import Kinds
from logicpref.model.transform.units import space_for

T = TypeVar("T")
NamedKinds = Mapping[str, Iterable[str] | Mapping[str, Iterable[str]]]


class NamedConstraint(ABC):
    """A constraint by names, such as `Allow`. Those need readers, and so are in `formats`."""

    @abstractmethod
    def coded(self, space: Space, totals: Sequence[str]) -> list[Constraint]:
        """Return its constraints in a model that has these variables, and totals by these names."""


def build(
    variables: Mapping[str, Sequence[str] | type[float]] | None = None,
    rules: Iterable[NamedStatement | NamedConstraint] = (),
    *,
    labels: Iterable[str] = (),
    forbid: Iterable[Mapping[str, ConditionSpec]] = (),
    outcomes: Mapping[str, OutcomeLike] | None = None,
    better: Iterable[OutcomeLike] = (),
    worse: Iterable[OutcomeLike] = (),
    weights: ArrayLike = 1.0,
    ties: ArrayLike = False,
    totals: Mapping[str, Iterable[tuple[Value, Mapping[str, ConditionSpec]]]] | None = None,
    units: Mapping[str, str] | None = None,
    kinds: NamedKinds | None = None,
) -> Model:
    """Make a model without writing any text.

    A condition maps a variable's name to a value, a list of values, or text such as `"< 16"`.

    Args:
        variables: Each variable's name with its values in order, or with `float` for any number.
            `Ordered` values make an ordered variable.
        rules: `Prefer`, `Priority`, `TradeOff` and `Indifferent` statements, and `Require` and
            `Allow` constraints.
        labels: Further variables, which have the values `no` and `yes`.
        forbid: Constraints. Each is a dict of conditions, on variables, kinds or totals, that no
            feasible outcome meets all of.
        outcomes: Outcomes by name.
        better: The winner of each observed comparison.
        worse: The loser of each observed comparison.
        weights: How many repeats each comparison counts as, or one number for all.
        ties: Whether each comparison was a tie, or one flag for all.
        totals: For each total's name, its amounts, each with the conditions under which it counts.
        units: The unit of each variable that has one, such as `"kg"`.
        kinds: The members of each kind of labels, and under a variable's name, a dict of the
            members of each kind of its values.

    Returns:
        The model.

    Raises:
        InputError: A name is unknown or repeated, or a statement makes no sense.
        LimitError: The model is past one of the stated limits.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build(
        ...     {"main": ["meat", "fish"], "wine": ["red", "white"]},
        ...     [lp.Prefer("wine", ["white", "red"], when={"main": "fish"})],
        ...     forbid=[{"main": "meat", "wine": "white"}],
        ... )
        >>> model.summary()
        '2 variables, 1 rule, 1 constraint'
    """
    dicts = {"variables": variables, "outcomes": outcomes, "totals": totals, "units": units}
    for what, named in (*dicts.items(), ("kinds", kinds)):
        require_type(what, named, Mapping | None, "a dict")
    declared = [_variable(name, values) for name, values in (variables or {}).items()]
    declared += [
        Variable(canonical(name), LABEL_VALUES, label=True) for name in _in_order("labels", labels)
    ]
    if not declared:
        raise InputError("a model needs at least one variable or label.")
    rules, forbid = kept_items("rules", rules), kept_items("forbid", forbid)
    limiting = [rule for rule in rules if isinstance(rule, NamedConstraint)]
    ordering = [rule for rule in rules if not isinstance(rule, NamedConstraint)]
    better, worse = kept_items("outcomes", better), kept_items("outcomes", worse)
    parts = {canonical(name): kept_items("a total", own) for name, own in (totals or {}).items()}
    index_of([*(variable.name for variable in declared), *parts])

    def model_in(space: Space) -> Model:
        pairs = space.encode(better).copy(), space.encode(worse).copy()
        constraints = [each for rule in limiting for each in rule.coded(space, list(parts))]
        constraints += [_constraint(space, list(parts), specs) for specs in forbid]
        return Model(
            Net.of(space, [coded(space, rule) for rule in ordering]),
            Comparisons.of(*pairs, weight=weights, tie=ties),
            constraints=tuple(constraints),
            named={canonical(name): space.point(each) for name, each in (outcomes or {}).items()},
            totals=tuple(_total(space, name, own) for name, own in parts.items()),
        )

    space = Space(tuple(_with_kinds(declared, parts, kinds) if kinds else declared))
    stated = {space.find(name): canonical(word) for name, word in (units or {}).items()}
    space = space.with_variables({x: space[x].stated_in(word) for x, word in stated.items()})
    return checked(model_in(space_for(space, model_in)))


def checked(model: Model) -> Model:
    """Return the model once its finite abstraction is made, which validates rules on numbers."""
    _ = model.abstraction
    return model


def _variable(name: str, values: Sequence[str] | type[float]) -> Variable:
    if values is float or isinstance(values, AnyNumber):
        return Variable(canonical(name), NumericDomain())
    listed = _in_order("values", cast(Sequence[str], values))
    is_scale = isinstance(values, Ordered) and len(listed) > 1
    variable = Variable(canonical(name), tuple(map(canonical, listed)), ordered=is_scale)
    return variable.with_order_checked()


def _with_kinds(
    variables: list[Variable], totals: Collection[str], named: NamedKinds
) -> list[Variable]:
    kinds = Kinds({variable.name: variable for variable in variables}, totals)
    stated: list[tuple[str | None, str, Iterable[str]]] = []
    for name, own in named.items():
        if isinstance(own, Mapping):
            kinds.require_owner(canonical(name))
            stated += [(canonical(name), canonical(kind), own[kind]) for kind in own]
        else:
            stated.append((None, canonical(name), own))
    for owner, kind, _ in stated:
        kinds.declare(owner, kind)
    for owner, kind, members in stated:
        if not (listed := _several(cast(ConditionSpec, members))):
            raise InputError(f"the kind {kind} needs at least one member.")
        for member in listed:
            kinds.add(owner, kind, canonical(member))
    return list(map(kinds.given_to, variables))


def _total(
    space: Space, name: str, parts: Iterable[tuple[Value, Mapping[str, ConditionSpec]]]
) -> Total:
    found = []
    for part in parts:
        if not (isinstance(part, tuple | list) and len(part) == 2):
            raise InputError(f"a part of a total is an amount and its conditions, not {part!r}.")
        found.append(Part(_conditions(space, part[1]), number_of(part[0])))
    return Total(name, tuple(found))


def _constraint(space: Space, totals: list[str], specs: Mapping[str, ConditionSpec]) -> Constraint:
    require_type("conditions", specs, Mapping, "a dict of values")
    sums = tuple(
        TotalTest.of(totals.index(name), test)
        for name, spec in specs.items()
        if name in totals
        for test in tests_in(spec)
    )
    kinds = [name for name in specs if canonical(name) in space.label_kinds]
    on_variables = {name: spec for name, spec in specs.items() if name not in (*totals, *kinds)}
    conditions = _conditions(space, on_variables)
    if not kinds:
        return Nogood(conditions, total_tests=sums)
    on_kinds = (kind_passing(space, canonical(k), t) for k in kinds for t in tests_in(specs[k]))
    return requirement(space, negation(joined("and", [*on_kinds, *conditions, *sums])))


def _several(values: ConditionSpec) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [values]
    require_items("values", values)
    return list(values)


def _in_order(what: str, items: Iterable[T]) -> list[T]:
    """Return the items as a list. A set has no order, and a string is hardly ever meant."""
    if isinstance(items, Set | str) or not isinstance(items, Iterable):
        raise InputError(f"{what} must be a list or a tuple, not {items!r}.")
    return list(items)


def _conditions(space: Space, specs: Mapping[str, ConditionSpec]) -> Conditions:
    require_type("conditions", specs, Mapping, "a dict of values")
    by_variable = {space.find(name): spec for name, spec in specs.items()}
    return conjoin(
        Condition(x, space[x].passing(test))
        for x, spec in by_variable.items()
        for test in tests_in(spec, space[x].index)
    )


def coded(space: Space, statement: NamedStatement) -> NetStatement:
    """Return the coded form of a statement, or raise `InputError` if it makes no sense."""
    require_type("a rule", statement, NamedStatement, "a statement such as Prefer or Allow")
    found: MovingStatement
    if isinstance(statement, Indifferent):
        return _indifference(space, statement)
    if isinstance(statement, Priority):
        tiers = _tiers(statement.order, lambda name: [space.find(name)])
        found = PriorityRule(tiers, _conditions(space, statement.when))
    elif isinstance(statement, TradeOff):
        found = _trade_off(space, statement)
    else:
        found = _rule(space, statement)
    require_meaningful(space, found)
    return found


def _tiers(order: Sequence[ConditionSpec], codes: Callable[[Any], list[int]]) -> Tiers:
    named = [_several(tier) for tier in _in_order("an order", order)]
    if len(named) < 2 or not all(named):
        raise StatementError(f"the order {order!r} must put something above something else.")
    tiers = [list(map(codes, tier)) for tier in named]
    seen: set[int] = set()
    for name, each in zip(itertools.chain(*named), itertools.chain(*tiers)):
        if not seen.isdisjoint(each):
            twice = f"{'a value of ' * (len(each) > 1)}{name!r}"
            raise InputError(f"{twice} is listed twice.", code="duplicate")
        seen.update(each)
    return tuple(tuple(sorted(itertools.chain(*tier))) for tier in tiers)


def _direction(variable: Variable, text: str) -> Direction:
    words = text.split(maxsplit=1)
    match [word.lower() for word in words[:1]] + words[1:]:
        case ["lower"]:
            return Direction("lower")
        case ["higher"]:
            return Direction("higher")
        case ["near", centre]:
            return Direction("near", variable.number(centre))
    raise InputError(f"an order is a list, 'lower', 'higher' or such as 'near 14', not {text!r}.")


def _freed(space: Space, names: Values) -> tuple[int, ...]:
    return tuple(sorted(set(map(space.find, _several(names)))))


def _rule(space: Space, rule: Prefer) -> Rule:
    require_flags(otherwise=rule.otherwise)
    variable = space.find(rule.variable)
    direction = _direction(space[variable], rule.order) if isinstance(rule.order, str) else None
    tiers = (
        space[variable].tiers(direction) if direction else _tiers(rule.order, space[variable].codes)
    )
    conditions = _conditions(space, rule.when)
    if conditions and rule.otherwise:
        raise StatementError(f"an otherwise rule of {rule.variable} takes no conditions.")
    frees = _freed(space, rule.regardless_of)
    return Rule(variable, tiers, conditions, rule.otherwise, frees=frees, direction=direction)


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
    values = mask_of(code for each in _several(statement.values) for code in space[x].codes(each))
    return equally_good(space, x, values)
