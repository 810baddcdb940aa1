"""Compiles rules to tables, and refuses rules that contradict each other."""

from collections.abc import Sequence
from math import prod

import numpy as np

from logicpref import limits
from logicpref.errors import InputError, Problem, listing
from logicpref.model.arrays import present
from logicpref.model.bits import closure, members
from logicpref.model.rules import Order, Rule, applying, chain
from logicpref.model.space import Space
from logicpref.model.table import Table


def tabulate(space: Space, rules_of: Sequence[Sequence[Rule]]) -> tuple[Table, ...]:
    """A table for each variable, from the rules of each."""
    _check_size(space, rules_of)
    tables = []
    problems = []
    cells = 0
    for variable, rules in enumerate(rules_of):
        table = table_of(space, variable, rules)
        tables.append(table)
        cells += len(table.orders) * table.size**2
        limits.ORDER_CELLS.check(cells, "the net")
        problems += _cycle(space, variable, rules, table)
    if problems:
        raise InputError(problems[: limits.ERRORS_SHOWN])
    return tuple(tables)


def _parents(rules: Sequence[Rule]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(parent for rule in rules for parent, _ in rule.conditions))


def _check_size(space: Space, rules_of: Sequence[Sequence[Rule]]) -> None:
    total = work = 0
    for name, rules in zip(space.names, rules_of):
        parents = _parents(rules)
        rows = prod(space.sizes[parent] for parent in parents)
        if rules:
            # An array has at most 64 axes, so a parent of one value counts as two.
            padded = rows << sum(space.sizes[parent] == 1 for parent in parents)
            limits.TABLE_ROWS.check(padded, name, rules[0].place)
        total += rows
        for rule in rules:
            touched = rows
            for parent, values in rule.conditions:
                touched = touched // space.sizes[parent] * values.bit_count()
            work += touched
    limits.NET_ROWS.check(total, "the net")
    limits.RULE_ROWS.check(work, "the net")


def table_of(space: Space, variable: int, rules: Sequence[Rule]) -> Table:
    parents = _parents(rules)
    size = space.sizes[variable]
    shape = [space.sizes[parent] for parent in parents]
    rows = np.zeros(shape, dtype=np.int32)
    unions: list[Order] = [(0,) * size]
    numbers = {unions[0]: 0}

    def extend(number: int, order: Order) -> int:
        union = tuple([known | below for known, below in zip(unions[number], order)])
        if union not in numbers:
            numbers[union] = len(unions)
            unions.append(union)
            limits.ORDER_CELLS.check(len(unions) * size, space.names[variable], rules[0].place)
        return numbers[union]

    fallback = 0
    for rule in rules:
        order = rule.order(size)
        tested = dict(rule.conditions)
        if rule.otherwise:
            fallback = extend(fallback, order)
        elif all(tested.get(parent, 0).bit_count() == 1 for parent in parents):
            row = tuple([tested[parent].bit_length() - 1 for parent in parents])
            rows[row] = extend(rows.item(row), order)
        elif all(tested.values()):
            axes = [members(tested[p]) if p in tested else range(n) for p, n in zip(parents, shape)]
            block = np.ix_(*axes)
            before = rows[block]
            after = np.zeros(len(unions), dtype=np.int32)
            for number in present(before):
                after[number] = extend(number, order)
            rows[block] = after[before]
    if fallback:
        rows[rows == 0] = fallback

    used = present(rows)
    limits.ORDER_CELLS.check(len(used) * size**2, space.names[variable])
    distinct: dict[Order, int] = {}
    renumbered = np.zeros(len(unions), dtype=np.int32)
    for number in used:
        renumbered[number] = distinct.setdefault(closure(unions[number]), len(distinct))
    rows = np.asarray(renumbered[rows])
    rows.flags.writeable = False
    return Table(parents, rows, tuple(distinct))


def _cycle(space: Space, variable: int, rules: Sequence[Rule], table: Table) -> list[Problem]:
    """A report of the first context in which a value is above itself, if there is one."""
    for number, order in enumerate(table.orders):
        for value, below in enumerate(order):
            if below >> value & 1:
                context = dict(zip(table.parents, np.argwhere(table.rows == number)[0].tolist()))
                point = [context.get(x, 0) for x in range(len(space))]
                culprits = chain(applying(rules, point), table.size, value, value)
                return [_contradiction(space, variable, value, culprits, context)]
    return []


def _contradiction(
    space: Space, variable: int, value: int, rules: list[Rule], context: dict[int, int]
) -> Problem:
    values = space[variable].values
    places = [rule.place for rule in rules if rule.place]
    one_file = len({place.file for place in places}) == 1

    def cite(rule: Rule) -> str:
        order = " > ".join("/".join(values[v] for v in tier) for tier in rule.tiers)
        if rule.place is None:
            return order
        return f"{order} ({'line ' if one_file else rule.place.file + ':'}{rule.place.line})"

    where = f" when {space.describe(context.items())}" if context else ""
    return Problem(
        f"the rules of {space[variable].name} form a cycle{where}: {listing(map(cite, rules))} "
        f"put {values[value]} above itself. Narrow or remove one of them.",
        max(places, default=None),
    )
