"""Reads the statements that make up a net: rules, trade-offs, priorities and indifference."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

from logicpref.base.masks import full
from logicpref.base.names import index_of, position
from logicpref.base.problems import Place
from logicpref.formats.cpn.declarations import Declarations, distinct, lookup, values_named
from logicpref.formats.cpn.syntax import DirectionText, Setting, Test, Word, WordError
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.rules import Rule, Tiers
from logicpref.model.cpnet.statements import (
    Indifference,
    MovingStatement,
    NetStatement,
    PriorityRule,
    TradeOffRule,
    indifferent_to_the_rest,
)
from logicpref.model.cpnet.validation import (
    StatementError,
    equally_good,
    paired,
    require_meaningful,
)
from logicpref.model.domain.conditions import Condition, Conditions, conjoin
from logicpref.model.domain.intervals import COMPARATORS
from logicpref.model.domain.quoting import quote
from logicpref.model.domain.space import Space
from logicpref.model.domain.variable import Direction, Variable


class Preferences:
    """Collects a net.

    A method that is named after a grammar rule applies one such statement. It takes the statement's
    place, `at`, and then the children of the rule.
    """

    def __init__(self, space: Space, declared: Declarations) -> None:
        self.space = space
        self._feature_index = index_of(list(declared.features))
        self._total_index = index_of(list(declared.totals))
        self._statements: list[NetStatement] = []
        self._indifferent_to_the_rest: Place | None = None

    def prefer(
        self,
        at: Place,
        name: Word,
        order: list[list[Word]] | DirectionText,
        scope: Any,
        freed: list[Word] | None,
    ) -> None:
        """Add a rule. Its `scope` is a list of tests, the word `otherwise`, or None."""
        x = self._variable(name)
        tiers, direction = self._order(self.space[x], order)
        tests: list[Test] = scope if isinstance(scope, list) else []
        otherwise = isinstance(scope, str)
        frees = self._freed(freed)
        conditions = self._conditions(tests)
        rule = Rule(x, tiers, conditions, otherwise, at, frees=frees, direction=direction)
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
            raise self._located(error, [name for name, _ in better + worse]) from None
        trade_off = TradeOffRule(trades, self._conditions(tests or []), self._freed(freed), at)
        self._add(trade_off, tests, freed)

    def priority(self, at: Place, order: list[list[Word]], tests: list[Test] | None) -> None:
        tiers = _tiers(order, lambda name: [self._variable(name)])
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
        codes = values_named(self.space[variables[0]], values)
        try:
            self._statements.append(equally_good(self.space, variables[0], codes, at))
        except StatementError as error:
            raise WordError.of(error, values[0]) from None

    def rest(self, at: Place) -> None:
        """Apply `indifferent to the rest`. Only `net` can tell which variables those are."""
        self._indifferent_to_the_rest = at

    def net(self) -> Net:
        """Return the net of the statements that have been applied."""
        statements = list(self._statements)
        if at := self._indifferent_to_the_rest:
            statements += indifferent_to_the_rest(self.space, statements, at)
        return Net.of(self.space, statements)

    def _order(
        self, variable: Variable, order: list[list[Word]] | DirectionText
    ) -> tuple[Tiers, Direction | None]:
        if not isinstance(order, DirectionText):
            return _tiers(order, partial(lookup, variable.codes)), None
        if variable.ordered and order.centre is not None and not variable.is_numeric:
            message = (
                f"'near' needs numbers. Write 'lower', 'higher', or an order of {variable.name}."
            )
            raise WordError(message, order.word)
        centre = None if order.centre is None else lookup(variable.number, order.centre)
        direction = Direction(cast(Any, order.word.lower()), centre)
        return lookup(lambda _: variable.tiers(direction), order.word), direction

    def _add(
        self, statement: MovingStatement, tests: list[Test] | None, freed: list[Word] | None
    ) -> None:
        try:
            require_meaningful(self.space, statement)
        except StatementError as error:
            words = [*(test.name for test in tests or []), *(freed or [])]
            raise self._located(error, words) from None
        self._statements.append(statement)

    def _located(self, error: StatementError, words: list[Word]) -> Exception:
        """Attach an error to the last of these words that names the variable at fault, if any."""
        for word in reversed(words):
            if self.space.index[word] == error.variable:
                return WordError.of(error, word)
        return error

    def _variable(self, name: Word) -> int:
        """Return a variable's index. A feature or a total gets an error that says so."""
        if name in self._feature_index:
            message = f"{name} is a feature, which only 'forbid' and 'require' can test."
            raise WordError(message, name)
        if name in self._total_index:
            raise WordError(
                f"{name} is a total, which is derived and not chosen. Only 'require' and 'forbid' "
                f"can test it. Set a limit with 'require {quote(name)} <= ...', and use the "
                "variables that it is made of here.",
                name,
            )
        if self._total_index and not (name in self.space.index or name in self.space.label_kinds):
            names = dict.fromkeys([*self.space.names, *self._total_index], 0)
            lookup(lambda text: position(text, names, "there is no variable or total"), name)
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
        x = self._variable(test.name)
        variable = self.space[x]
        for word in test.values if variable.units_of_values else ():
            lookup(variable.require_clear, word)
        if test.relation in COMPARATORS:
            if not (variable.ordered or variable.bins or variable.numeric_domain):
                lookup(lambda _: variable.numbers, test.name)
            return Condition(x, lookup(lambda _: variable.passing(test.of_value), test.values[0]))
        if len(test.values) > 1:
            distinct(test.values)
        values = values_named(variable, test.values)
        return Condition(x, values if test.relation == "in" else values ^ full(self.space.sizes[x]))


def _tiers(order: list[list[Word]], codes: Callable[[Word], list[int]]) -> Tiers:
    """Encode an order, whose tiers are lists of words. A repeated word is an error."""
    seen: set[int] = set()

    def fresh(word: Word) -> list[int]:
        found = codes(word)
        if not seen.isdisjoint(found):
            twice = f"{'a value of ' * (len(found) > 1)}{str(word)!r}"
            raise WordError(f"{twice} is listed twice. Remove one.", word, "duplicate")
        seen.update(found)
        return found

    return tuple([tuple(sorted([c for word in tier for c in fresh(word)])) for tier in order])
