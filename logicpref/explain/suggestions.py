"""Finds what speaks for each of two outcomes, and drafts statements that would decide between them.

The drafts are heuristic, but each one that is returned has been tried: with it the pair is
entailed, and the model is shown to be consistent.
"""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from logicpref.model.cpnet.named_statements import Indifferent, NamedStatement, Prefer, TradeOff
from logicpref.model.domain.condition_specs import ConditionSpec
from logicpref.model.domain.space import Outcome
from logicpref.model.model import Model
from logicpref.ranking.additions import added, priority_over
from logicpref.reasoning.consistency.consistency import is_shown_consistent
from logicpref.reasoning.queries import entails
from logicpref.solvers.deadline import Deadline

_PROS_TRIED = 4  # the first nearly always does; each try compiles the net again
_FOR_EACH_SIDE = 3  # a weak, a middling and a strong statement


class Sides(NamedTuple):
    """The variables that differ, by the outcome that their rules favour, with parents first."""

    pros: list[int]
    cons: list[int]
    unranked: list[int]


def sides_of(model: Model, first: Outcome, second: Outcome) -> Sides:
    """Sort the variables. One counts for an outcome if it is better in either's context.

    If it is also worse in one of the two contexts, it is unranked.
    """
    net, space = model.abstraction.net, model.abstraction.space_for(first, second)
    a, b = (net.classes.point(space.point(outcome)) for outcome in (first, second))
    sides = Sides([], [], [])
    for x, flips in net.moves.flips.items():
        is_better = any(flips.allows(context, a[x], b[x]) for context in (a, b))
        is_worse = any(flips.allows(context, b[x], a[x]) for context in (a, b))
        if is_better != is_worse:
            (sides.pros if is_better else sides.cons).append(x)
        elif a[x] != b[x]:
            sides.unranked.append(x)
    return sides


class Strength(IntEnum):
    """How much a statement says beyond the pair at hand."""

    THESE_VALUES_TOGETHER = 0
    TWO_VALUES = 1
    TWO_VALUES_WHATEVER_ELSE = 2
    WHOLE_VARIABLE = 3


class Settlement(NamedTuple):
    """A statement that would let the first outcome win if `for_first`, and else the second."""

    strength: Strength
    for_first: bool
    text: str


_Wordings = Iterable[Sequence[NamedStatement]]
"""Ways to say one kind of thing. The first that works is offered."""


def settlements(
    model: Model, first: Outcome, second: Outcome, deadline: Deadline
) -> list[Settlement]:
    """Return statements that would decide an incomparable pair, the weakest first."""
    found: list[Settlement] = []
    if is_shown_consistent(model, deadline):
        for winner, loser in ((first, second), (second, first)):
            working = _Drafter(model, winner, loser, deadline).working()
            found += (Settlement(strength, winner is first, text) for strength, text in working)
    return sorted(found, key=lambda each: each.strength)


class _Drafter:
    """Drafts statements that would let one outcome win."""

    def __init__(self, model: Model, winner: Outcome, loser: Outcome, deadline: Deadline) -> None:
        self._model = model
        self._winner, self._loser = winner, loser
        self._deadline = deadline
        self._names = model.space.names
        self._sides = sides_of(model, winner, loser)
        self._against = sorted(self._sides.cons + self._sides.unranked)

    def working(self) -> list[tuple[Strength, str]]:
        """Return the drafts that work. A trade-off always can, so it is the fallback."""
        found = list(self._first_of_each(self._about_the_unranked()))
        if not found:
            found += self._first_of_each([(Strength.THESE_VALUES_TOGETHER, self._trade_offs())])
        found += self._first_of_each(self._outweighing())
        return found[:_FOR_EACH_SIDE]

    def _first_of_each(
        self, kinds: Iterable[tuple[Strength, _Wordings]]
    ) -> Iterator[tuple[Strength, str]]:
        for strength, wordings in kinds:
            if text := next(filter(None, map(self._text_if_it_works, wordings)), None):
                yield strength, text

    def _text_if_it_works(self, statements: Sequence[NamedStatement]) -> str | None:
        addition = None if self._deadline.passed else added(self._model, statements, self._deadline)
        if addition is None:
            return None
        answer = entails(addition.model, self._winner, self._loser, timeout=self._deadline)
        return addition.text if answer.verdict == "entailed" else None

    def _about_the_unranked(self) -> Iterator[tuple[Strength, _Wordings]]:
        pros, cons, unranked = self._sides
        if cons or not unranked:
            return
        names = [self._names[x] for x in unranked]
        if len(unranked) == 1:
            yield Strength.TWO_VALUES, self._rules(unranked[0], [])
            if (variable := self._model.space[unranked[0]]).is_numeric or variable.ordered:
                directions = ([Prefer(names[0], word)] for word in ("lower", "higher"))
                yield Strength.WHOLE_VARIABLE, directions
        if pros:
            whole = [Indifferent(name) for name in names]
            just_two = [Indifferent(names[0], [self._winner[names[0]], self._loser[names[0]]])]
            yield Strength.WHOLE_VARIABLE, [whole, just_two]

    def _outweighing(self) -> Iterator[tuple[Strength, _Wordings]]:
        pros, net = self._sides.pros[:_PROS_TRIED], self._model.net
        if self._against:
            rules = (rule for x in pros for rule in self._rules(x, self._against))
            yield Strength.TWO_VALUES_WHATEVER_ELSE, rules
            priorities = (priority_over(net, x, self._against) for x in pros)
            yield Strength.WHOLE_VARIABLE, ([each] for each in priorities if each)

    def _rules(self, x: int, freed: Sequence[int]) -> _Wordings:
        """Yield a rule that holds everywhere, and then one for each outcome's own context."""
        name, parents = self._names[x], self._model.net.parents[x]
        order, regardless_of = (
            [self._winner[name], self._loser[name]],
            [self._names[y] for y in freed],
        )
        contexts = [self._values(side, parents) for side in (self._winner, self._loser) if parents]
        return (
            [Prefer(name, order, when, regardless_of=regardless_of)] for when in [{}, *contexts]
        )

    def _trade_offs(self) -> _Wordings:
        """Yield trade-offs from the most general to one that is about just this pair.

        The first ones set a single variable that favours the winner against all that do not.
        """
        differing = sorted(self._against + self._sides.pros)
        groups = [
            sorted([x, *self._against]) for x in self._sides.pros[:_PROS_TRIED] if self._against
        ]
        for variables in [*groups, differing]:
            yield [self._trade_off(variables, [])]
        parents = {parent for x in differing for parent in self._model.net.parents[x]}
        for context in (parents, set(range(len(self._names)))):
            yield [self._trade_off(differing, sorted(context.difference(differing)))]

    def _trade_off(self, variables: Sequence[int], context: Sequence[int]) -> TradeOff:
        better, worse = self._values(self._winner, variables), self._values(self._loser, variables)
        return TradeOff(better, worse, self._conditions_on(context))

    def _values(self, outcome: Outcome, variables: Iterable[int]) -> dict[str, Any]:
        return {self._names[x]: outcome[self._names[x]] for x in variables}

    def _conditions_on(self, variables: Iterable[int]) -> dict[str, ConditionSpec]:
        """Return the winner's values, but for variables that have equally good values.

        No condition may tell such values apart.
        """
        classes = self._model.abstraction.net.classes
        return dict(
            self._values(self._winner, (x for x in variables if x not in classes.variables))
        )
