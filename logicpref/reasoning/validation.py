"""Finds likely slips in a model that is valid as it stands."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from logicpref.errors import Problem, count, listing
from logicpref.model.bits import cover, members, pack
from logicpref.model.document import Model
from logicpref.model.net import Net
from logicpref.model.rules import Conditions, cube_conditions
from logicpref.model.space import Space
from logicpref.model.tabulate import table_of
from logicpref.reasoning.agreement import dissenter

_GAPS_SHOWN = 3


def warnings(model: Model) -> list[Problem]:
    net, data = model.net, model.comparisons
    found = []
    if net.rules and (idle := [n for n, rules in zip(net.space.names, net.rules_of) if not rules]):
        message = f"no rule orders {listing(idle)}, so outcomes that differ there are incomparable."
        found.append(Problem(message))
    for x, rules in enumerate(net.rules_of):
        if rules:
            found += [*_gaps(net, x), *_dead_rules(net, x), *_idle_parents(net, x)]
    for constraint in model.constraints:
        if name := _impossible(net.space, constraint.conditions):
            message = f"this constraint forbids nothing: no value of {name} meets its conditions."
            found.append(Problem(message, constraint.place))
    if model.utility and (culprit := dissenter(model)) is not None:
        message = f"a rule of {net.space.names[culprit]} may go against the utility."
        found.append(Problem(message, net.rules_of[culprit][0].place))
    same = np.flatnonzero((data.better == data.worse).all(axis=1) & ~data.tie)
    if len(same):
        message = f"an outcome is said to beat itself in {count(len(same), 'comparison')}."
        found.append(Problem(message, data.place(same[0])))
    return found


def _gaps(net: Net, x: int) -> Iterator[Problem]:
    table = net.tables[x]
    empty = table.silent
    if empty.any():
        shape = table.rows.shape
        cubes = list(islice(cover(shape, pack(empty)), _GAPS_SHOWN + 1))
        contexts = [_words(net.space, cube_conditions(table.parents, shape, c)) for c in cubes]
        shown = "; or ".join(contexts[:_GAPS_SHOWN]) + ("; or ..." * (len(cubes) > _GAPS_SHOWN))
        yield Problem(
            f"no rule orders {net.space.names[x]} {f'when {shown}' if shown else 'anywhere'} "
            f"({empty.sum():,} of {count(empty.size, 'context')}). "
            "Add one, or an 'otherwise' rule.",
            net.rules_of[x][0].place,
        )


def _dead_rules(net: Net, x: int) -> Iterator[Problem]:
    rules = net.rules_of[x]
    for rule in rules:
        if name := _impossible(net.space, rule.conditions):
            message = f"this rule can never apply: no value of {name} meets its conditions."
            yield Problem(message, rule.place)
    fallbacks = [rule for rule in rules if rule.otherwise]
    if fallbacks:
        ordinary = table_of(net.space, x, [rule for rule in rules if not rule.otherwise])
        if not ordinary.silent.any():
            message = "this rule can never apply: the other rules cover every context."
            yield from (Problem(message, rule.place) for rule in fallbacks)


def _idle_parents(net: Net, x: int) -> Iterator[Problem]:
    table, names = net.tables[x], net.space.names
    for parent in table.parents:
        if parent not in table.essential.parents:
            rule = next(rule for rule in net.rules_of[x] if parent in dict(rule.conditions))
            message = f"{names[parent]} never changes the order of {names[x]}."
            yield Problem(f"{message} Drop it from the conditions, or mend a rule.", rule.place)


def _impossible(space: Space, conditions: Conditions) -> str | None:
    return next((space.names[x] for x, values in conditions if not values), None)


def _words(space: Space, conditions: Conditions) -> str:
    return ", ".join(
        f"{space[x].name} = {' or '.join(space[x].values[v] for v in members(values))}"
        for x, values in conditions
    )
