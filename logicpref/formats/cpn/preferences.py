"""The statements that make up a net: rules, trade-offs, priorities and indifference."""

from collections.abc import Callable
from functools import partial
from typing import Any

from logicpref.formats.cpn.declarations import distinct, lookup
from logicpref.formats.cpn.names import quote
from logicpref.formats.cpn.syntax import Setting, Test, Word, WordError
from logicpref.model.cases import Feature
from logicpref.model.conditions import Condition, Conditions, conjoin
from logicpref.model.constraints import COMPARATORS
from logicpref.model.faults import StatementError, equally_good, paired, require_meaningful
from logicpref.model.masks import full, mask_of
from logicpref.model.net import Net
from logicpref.model.rules import Rule, Tiers
from logicpref.model.space import Space, index_of
from logicpref.model.statements import (
    Indifference,
    MovingStatement,
    NetStatement,
    PriorityRule,
    TradeOffRule,
)
from logicpref.problems import Place


class Preferences:
    """Collects a net. Each public method is named after its statement, which stands at `at`."""

    def __init__(self, space: Space, features: tuple[Feature, ...]) -> None:
        self.space = space
        self._feature_index = index_of([feature.name for feature in features])
        self._statements: list[NetStatement] = []

    def prefer(
        self, at: Place, name: Word, order: list[list[Word]], scope: Any, freed: list[Word] | None
    ) -> None:
        variable = self._variable(name)
        tiers = _tiers(order, partial(lookup, self.space[variable].code))
        tests: list[Test] = scope if isinstance(scope, list) else []
        otherwise = isinstance(scope, str)
        frees = self._freed(freed)
        rule = Rule(variable, tiers, self._conditions(tests), otherwise, at, frees=frees)
        self._add(rule, tests, freed)

    def trade_off(
        self,
        at: Place,
        better: list[Setting],
        worse: list[Setting],
        tests: list[Test] | None,
        freed: list[Word] | None,
    ) -> None:
        try:
            trades = paired(self.space, self._side(better), self._side(worse))
        except StatementError as error:
            raise self._pinned(error, [name for name, _ in better + worse]) from None
        trade_off = TradeOffRule(trades, self._conditions(tests or []), self._freed(freed), at)
        self._add(trade_off, tests, freed)

    def priority(self, at: Place, order: list[list[Word]], tests: list[Test] | None) -> None:
        tiers = _tiers(order, self._variable)
        self._add(PriorityRule(tiers, self._conditions(tests or []), at), tests, None)

    def indifferent(self, at: Place, names: list[Word], values: list[Word] | None) -> None:
        distinct(names)
        for variable in self.space.variables if names[0] not in self.space.index else ():
            if names[0] in variable.index:
                hint = (
                    f"Write 'indifferent {quote(variable.name)}: {', '.join(map(quote, names))}'."
                )
                raise WordError(f"{names[0]} is a value. {hint}", names[0], "unknown-name")
        variables = list(map(self._variable, names))
        if values is None:
            self._statements += [Indifference(x, full(self.space.sizes[x]), at) for x in variables]
            return
        if len(names) > 1:
            raise WordError("these values are of one variable. Write a line for each.", names[1])
        distinct(values)
        codes = mask_of(lookup(self.space[variables[0]].code, word) for word in values)
        try:
            self._statements.append(equally_good(self.space, variables[0], codes, at))
        except StatementError as error:
            raise WordError.of(error, values[0]) from None

    def net(self) -> Net:
        return Net.of(self.space, self._statements)

    def _add(
        self, statement: MovingStatement, tests: list[Test] | None, freed: list[Word] | None
    ) -> None:
        try:
            require_meaningful(self.space, statement)
        except StatementError as error:
            words = [*(test.name for test in tests or []), *(freed or [])]
            raise self._pinned(error, words) from None
        self._statements.append(statement)

    def _pinned(self, error: StatementError, words: list[Word]) -> Exception:
        """The error at the last of these words that names the variable to blame."""
        for word in reversed(words):
            if self.space.index[word] == error.variable:
                return WordError.of(error, word)
        return error

    def _variable(self, name: Word) -> int:
        if name in self._feature_index:
            raise WordError(f"{name} is a feature, which only 'forbid' can test.", name)
        return lookup(self.space.find, name)

    def _freed(self, names: list[Word] | None) -> tuple[int, ...]:
        if not names:
            return ()
        distinct(names)
        return tuple(sorted(map(self._variable, names)))

    def _side(self, settings: list[Setting]) -> dict[int, int]:
        distinct(name for name, _ in settings)
        variables = [self._variable(name) for name, _ in settings]
        return {x: lookup(self.space[x].code, value) for x, (_, value) in zip(variables, settings)}

    def _conditions(self, tests: list[Test]) -> Conditions:
        return conjoin(map(self._condition, tests))

    def _condition(self, test: Test) -> Condition:
        variable = self._variable(test.name)
        if test.relation in COMPARATORS:
            raise WordError("test a variable with =, !=, in {...} or not in {...}.", test.name)
        if len(test.values) > 1:
            distinct(test.values)
        values = mask_of([lookup(self.space[variable].code, word) for word in test.values])
        if test.relation == "not in":
            values ^= full(self.space.sizes[variable])
        return Condition(variable, values)


def _tiers(order: list[list[Word]], code: Callable[[Word], int]) -> Tiers:
    tiers = tuple([tuple(sorted(map(code, tier))) for tier in order])
    distinct(word for tier in order for word in tier)
    return tiers
