"""Refuses statements that make no sense, either alone or beside the others of their net."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple, Self

from logicpref.base.errors import InputError
from logicpref.base.masks import lowest, mask_of
from logicpref.base.problems import Place, Problem, lines_of
from logicpref.model.cpnet.equivalence import Classes
from logicpref.model.cpnet.rules import Rule, parents_in
from logicpref.model.cpnet.statements import (
    Indifference,
    MovingStatement,
    NetStatement,
    PriorityRule,
    Trade,
    TradeOffRule,
)
from logicpref.model.domain.conditions import Condition
from logicpref.model.domain.space import Space


class StatementError(InputError):
    """An error in one statement. A reader underlines the name of its `variable`, if any."""

    _usual_code = "bad-statement"
    variable: int | None = None

    def about(self, variable: int) -> Self:
        self.variable = variable
        return self


def require_meaningful(space: Space, statement: MovingStatement) -> None:
    """Raise an error if a statement frees what it sets or tests, or tests what it sets."""
    names = space.names
    tested = dict(statement.conditions)
    if isinstance(statement, PriorityRule):
        for x in filter(tested.__contains__, statement.variables()):
            message = f"a priority cannot test {names[x]}, which is one of its own variables."
            raise StatementError(f"{message} Drop it from the tiers or the conditions.").about(x)
        return
    own = [statement.variable] if isinstance(statement, Rule) else _traded(statement)
    for x in filter(tested.__contains__, own):
        if isinstance(statement, Rule):
            raise StatementError(f"a rule of {names[x]} cannot depend on {names[x]} itself.").about(
                x
            )
        message = f"the two sides give {names[x]} already. Drop it from the conditions."
        raise StatementError(message).about(x)
    for x in statement.frees:
        if x in own or x in tested:
            role = "tests" if x in tested else "is about"
            message = f"this statement {role} {names[x]}, so it cannot hold regardless of it."
            raise StatementError(f"{message} Drop {names[x]} from one of the two places.").about(x)


def _traded(trade_off: TradeOffRule) -> list[int]:
    if all(trade.better == trade.worse for trade in trade_off.trades):
        raise StatementError("the two sides are the same. Give some variable two values.")
    return [trade.variable for trade in trade_off.trades]


def paired(space: Space, better: Mapping[int, int], worse: Mapping[int, int]) -> tuple[Trade, ...]:
    """Return the two sides of a trade-off, variable by variable."""
    for x in sorted(better.keys() ^ worse.keys()):
        name = space.names[x]
        message = f"only one side gives {name}. Give it on both, or after 'if' or 'regardless of'."
        raise StatementError(message).about(x)
    return tuple(Trade(x, value, worse[x]) for x, value in better.items())


def equally_good(space: Space, x: int, values: int, place: Place | None = None) -> Indifference:
    """Return the statement that these values, at least two, are equally good."""
    if values.bit_count() < 2:
        message = f"name at least two values of {space.names[x]}, or none if it never matters."
        raise StatementError(message).about(x)
    return Indifference(x, values, place)


def above_parents(
    space: Space, priorities: Iterable[PriorityRule], rules_of: Sequence[Sequence[Rule]]
) -> Iterator[Problem]:
    """Yield an error for each priority that puts a variable above its own parent.

    A flip that freed its own parent would undo the very reason for the flip.
    """
    names = space.names
    parents_of = cache(lambda x: parents_in(rules_of[x]))
    for priority in priorities:
        tier_of = {x: at for at, tier in enumerate(priority.tiers) for x in tier}
        faults = ((x, p) for x in tier_of for p in parents_of(x) if tier_of.get(p, 0) > tier_of[x])
        for x, parent in islice(faults, 1):
            rule = next(rule for rule in rules_of[x] if parent in dict(rule.conditions))
            yield Problem(
                f"{names[x]} cannot matter more than {names[parent]}, on which its order depends"
                f"{_cited([rule], priority.place)}. "
                f"Put {names[parent]} first, or in the same tier.",
                priority.place,
                "bad-statement",
            )


def against_indifference(
    space: Space,
    statements: Iterable[MovingStatement],
    indifferences: Sequence[Indifference],
    classes: Classes,
) -> Iterator[Problem]:
    """Yield an error for each statement that tells equally good values apart."""
    for statement in statements if classes else ():
        for x, first, second, advice in islice(_told_apart(statement, classes), 1):
            name, values = space.names[x], space[x].values
            sources = [
                i for i in indifferences if i.variable == x and i.values & classes.of(x, first)
            ]
            yield Problem(
                f"{values[first]} and {values[second]} are equally good values of {name}"
                f"{_cited(sources, statement.place)}, but this {advice}, or drop the indifference.",
                statement.place,
                "bad-statement",
            )


class _Parting(NamedTuple):
    variable: int
    first: int
    second: int
    advice: str


def _told_apart(statement: MovingStatement, classes: Classes) -> Iterator[_Parting]:
    conditions = list(statement.conditions)
    if isinstance(statement, Rule):
        x = statement.variable
        above = 0
        for tier in statement.tiers:
            for value in tier:
                if twins := above & classes.of(x, value):
                    yield _Parting(x, lowest(twins), value, "rule orders them. Change or remove it")
            above |= mask_of(tier)
    if isinstance(statement, TradeOffRule):
        trades = statement.trades
        conditions += [Condition(x, 1 << old) for x, old, new in trades if old == new]
        if all(classes.of(x, old) == classes.of(x, new) for x, old, new in trades):
            trade = next(trade for trade in trades if trade.better != trade.worse)
            yield _Parting(*trade, "trade-off changes nothing else. Remove it")
    for x, values in filter(classes.parted_by, conditions):
        left_out = lowest(classes.widened(x, values) & ~values)
        twin = lowest(classes.of(x, left_out) & values)
        yield _Parting(
            x, twin, left_out, "tests for one without the other. Test for both with 'in'"
        )


def _cited(statements: Iterable[NetStatement], here: Place | None) -> str:
    places = [statement.place for statement in statements if statement.place]
    return f" ({lines_of(places, [here])})" if places else ""
