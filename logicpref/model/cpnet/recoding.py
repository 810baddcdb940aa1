"""Carries what is coded in one space into another, whose numeric domains have other breakpoints.

Codes of listed values never change. The code of a number changes whenever a breakpoint is added
below it, so every statement and outcome must be recoded when a question brings new numbers.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Codes
from logicpref.base.errors import InputError
from logicpref.base.masks import mask_of
from logicpref.model.cpnet.move import Change, after
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.rules import Rule, Tiers
from logicpref.model.cpnet.statements import Indifference, NetStatement, Trade, TradeOffRule
from logicpref.model.domain.conditions import Condition, Conditions
from logicpref.model.domain.intervals import Interval, ends_of
from logicpref.model.domain.numbers import text_of
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.quoting import quote
from logicpref.model.domain.space import Point, Space


class Recoding(NamedTuple):
    """Maps codes of the `old` space to the `new`, which has a breakpoint at each number in use."""

    old: Space
    new: Space

    def code(self, x: int, code: int) -> int:
        if x not in self.old.numeric_domains:
            return code
        return self.new.numeric_domains[x].code(self.old.numeric_domains[x].number(code))

    def mask(self, x: int, mask: int) -> int:
        if x not in self.old.numeric_domains:
            return mask
        return self.new.numeric_domains[x].mask(self.old.numeric_domains[x].intervals(mask))

    def conditions(self, conditions: Conditions) -> Conditions:
        return tuple([Condition(x, self.mask(x, values)) for x, values in conditions])

    def point(self, point: Point) -> Point:
        return after(
            point, tuple(Change(x, self.code(x, point[x])) for x in self.old.numeric_domains)
        )

    def rows(self, outcomes: Codes) -> Codes:
        recoded = outcomes.copy()
        for x in self.old.numeric_domains:
            distinct, which = np.unique(outcomes[:, x], return_inverse=True)
            recoded[:, x] = np.array([self.code(x, code) for code in distinct.tolist()])[which]
        return recoded

    def statement(self, statement: NetStatement) -> NetStatement:
        if isinstance(statement, Indifference):
            return replace(statement, values=self.mask(statement.variable, statement.values))
        statement = replace(statement, conditions=self.conditions(statement.conditions))
        if isinstance(statement, Rule):
            return replace(statement, tiers=self._tiers(statement))
        if isinstance(statement, TradeOffRule):
            trades = (Trade(x, self.code(x, u), self.code(x, v)) for x, u, v in statement.trades)
            return replace(statement, trades=tuple(trades))
        return statement

    def _tiers(self, rule: Rule) -> Tiers:
        x = rule.variable
        if x not in self.old.numeric_domains:
            return rule.tiers
        if rule.direction:
            return self.new[x].tiers(rule.direction)
        return tuple(tuple([self.code(x, code) for code in tier]) for tier in rule.tiers)

    def net(self, net: Net) -> Net:
        if self.new is net.space:
            return net
        return Net.of(self.new, list(map(self.statement, net.statements)))


def stated_intervals(net: Net) -> dict[int, set[Interval]]:
    """Return, for each `numbers` variable, the intervals that the statements name."""
    domains = net.space.numeric_domains
    found: dict[int, set[Interval]] = {x: set() for x in domains}
    for statement in net.statements:
        for x, values in _named_sets(statement):
            if x in domains:
                found[x].update(domains[x].intervals(values))
    return found


def stated_numbers(net: Net) -> dict[int, set[Decimal]]:
    """Return, for each `numbers` variable, the numbers that the statements name."""
    return {x: ends_of(intervals) for x, intervals in stated_intervals(net).items()}


def _named_sets(statement: NetStatement) -> Iterator[tuple[int, int]]:
    if isinstance(statement, Indifference):
        yield statement.variable, statement.values
        return
    yield from statement.conditions
    if isinstance(statement, Rule) and not statement.direction:
        yield statement.variable, mask_of(code for tier in statement.tiers for code in tier)
    if isinstance(statement, TradeOffRule):
        yield from ((x, mask_of(sides)) for x, *sides in statement.trades)


def centres_in(net: Net) -> dict[int, Decimal]:
    """Return the number that each variable should be `near`.

    Two centres for one variable are an error, since their mirror images would never end.
    """
    found: dict[int, Decimal] = {}
    for rule in net.rules:
        x, centre = rule.variable, rule.direction and rule.direction.centre
        if (
            x in net.space.numeric_domains
            and centre is not None
            and found.setdefault(x, centre) != centre
        ):
            name = net.space.names[x]
            raise InputError(
                f"another rule wants {name} near {text_of(found[x])}, and a numbers variable has "
                "just one centre. Use the same one, or list its values with "
                f"'var {quote(name)}: ...'.",
                rule.place,
                "bad-statement",
            )
    return found


def cut_at(net: Net, numbers: Mapping[int, Iterable[Decimal]], samples: int = 0) -> Net:
    """Return the same net, with breakpoints at just its own numbers, these, and mirror images."""
    if not net.space.numeric_domains:
        return net
    centres = centres_in(net)
    domains = {
        x: NumericDomain.through([*stated, *numbers.get(x, ())], samples, centres.get(x))
        for x, stated in stated_numbers(net).items()
    }
    return Recoding(net.space, net.space.with_numeric_domains(domains)).net(net)
