"""Generates candidates in a lexicographic order that extends the net's own.

The stages come from `reasoning.consistency.stages`: each move makes the first stage that it changes
worse. So taking each stage's best value that still leaves a feasible outcome gives one that nothing
left dominates. Without constraints, this is the forward sweep of Boutilier and others (2004).
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import product, takewhile
from typing import Any, NamedTuple

import numpy as np

from logicpref.base.arrays import Codes
from logicpref.base.masks import members
from logicpref.feasibility.search import OutcomeSearch
from logicpref.feasibility.sums import SumSearch
from logicpref.model.cpnet.move import Change
from logicpref.model.cpnet.moves import Moves
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.conditions import meets
from logicpref.model.domain.space import Point
from logicpref.model.parts.utility import Term
from logicpref.optimize.candidates import Candidates
from logicpref.reasoning.consistency.ranking_functions import ranking_function
from logicpref.reasoning.consistency.stages import Stage
from logicpref.reasoning.dominance.explicit_search import StateGraph
from logicpref.solvers.deadline import Deadline

_LARGEST_COMPONENT = 2**12  # its states are ranked again in each new context, in about 10 ms
_CONTEXTS_KEPT = 5_000  # the rankings of that many of such components take about 100 MB
# A search that fails costs about as much as deciding so many more variables does.
_FEWEST_RELEASED = 16

Choice = tuple[Change, ...]
"""A value for each variable of a stage."""


class _Run(NamedTuple):
    """The `choice` that CP-SAT made for a run of stages, after the literals `chosen` before them.

    Its first `unchanged` values are those of the choice before it.
    """

    chosen: list[int]
    choice: Choice
    unchanged: int


def _falling(start: int) -> Iterator[int]:
    """Yield numbers below `start` in growing steps, and last of all 0."""
    released = _FEWEST_RELEASED
    while released < start:
        yield start - released
        released = max(released + _FEWEST_RELEASED, released * 3 // 2)
    yield 0


def ranking_functions_for(
    net: Net, stages: Sequence[Stage], deadline: Deadline
) -> dict[Stage, Sequence[Term]] | None:
    """Return a ranking function for each large cyclic component, or None if one has none."""
    ranking_functions: dict[Stage, Sequence[Term]] = {}
    for stage in stages:
        if stage.component and not StateGraph.suits(stage.component, _LARGEST_COMPONENT):
            terms = ranking_function(stage.component, net.classes, deadline)
            if terms is None:
                return None
            ranking_functions[stage] = terms
    return ranking_functions


class Lexicographic(Candidates):
    """Takes, stage by stage, the best choice that still leaves a feasible outcome.

    The states of a small cyclic component are ordered by their longest run of moves, and those of a
    large one by one of the `ranking_functions`. Under a budget most choices fail, so CP-SAT is told
    the order, and makes them all in one search.
    """

    def __init__(
        self,
        net: Net,
        stages: Sequence[Stage],
        ranking_functions: Mapping[Stage, Sequence[Term]],
        search: OutcomeSearch,
        deadline: Deadline,
    ) -> None:
        super().__init__(search)
        self._deadline = deadline
        self._moves = net.moves
        self._classes = net.classes
        self._stages = stages
        self._soft = {
            stage: self._soft_clauses(terms, 1) for stage, terms in ranking_functions.items()
        }
        self._ranked_states = lru_cache(maxsize=_CONTEXTS_KEPT)(self._rank_states)
        self._nothing_above = cache(self._literals_for_nothing_above)
        self._last_runs: dict[Stage, _Run] = {}
        self._witness: list[int] = []
        """A model of the clauses that has all the choices so far."""

    def next(self) -> Point | None:
        return self._first([])

    def _first(self, assumptions: Sequence[int]) -> Point | None:
        """Return the first outcome in the order. Each round decides one or more stages."""
        point = [0] * len(self._feasible.bits)
        chosen = list(assumptions)
        left = self._stages
        if not (left and self._is_for_one_search(left[0])):  # that search tells if there is none
            if not self.search.solve(assumptions):
                return None
            self._witness = self.search.witness()
        stride = len(left)
        while left:
            if left[0] in self._soft:
                taken, wanted = 1, self._take(self._highest_ranked(left[0], chosen), point)
            elif self._is_for_one_search(left[0]):
                choice = self._all_in_order(left, chosen)
                if choice is None:
                    return None
                taken, wanted = len(choice), self._take(choice, point)
            else:
                taken, wanted = self._their_best(left[:stride], chosen, point)
            chosen += wanted
            left, stride = left[taken:], 2 * taken
        return self._feasible.read(self._witness)

    def _is_for_one_search(self, stage: Stage) -> bool:
        return isinstance(self.search, SumSearch) and not stage.component

    def _all_in_order(self, stages: Sequence[Stage], chosen: list[int]) -> Choice | None:
        """Decide all the stages up to the next cyclic component by CP-SAT, or return None.

        Candidates are only ever ruled out. So the last choice is still the best as far as it leaves
        a feasible outcome, and a search that holds most of it is several times as quick.
        """
        search = self.search
        assert isinstance(search, SumSearch)
        variables = [
            stage.variables[0] for stage in takewhile(lambda each: not each.component, stages)
        ]
        last = self._last_runs.get(stages[0])
        if last is None or last.chosen != chosen:
            last = _Run([], (), 0)
        for held in _falling(last.unchanged):
            wanted = [each for x in variables[held:] for each in self._nothing_above(x)]
            if search.solver.solve(chosen + self._keeping_to(last.choice[:held]), first=wanted):
                choice = self._read(search.witness(), variables)
                changed = (at for at, own in enumerate(last.choice) if own != choice[at])
                self._last_runs[stages[0]] = _Run(list(chosen), choice, next(changed, len(choice)))
                return choice
        return None

    def _their_best(
        self, stages: Sequence[Stage], chosen: list[int], point: list[int]
    ) -> tuple[int, list[int]]:
        """Try the best choice of many stages at once, and of half as many on each failure."""
        stages = list(takewhile(lambda stage: stage not in self._soft, stages))
        while len(stages) > 1:
            best = (self._take(next(self._choices(stage, point)), point) for stage in stages)
            wanted = [literal for literals in best for literal in literals]
            if self._can_finish(chosen, wanted):
                return len(stages), wanted
            stages = stages[: len(stages) // 2]
        choices = (self._take(choice, point) for choice in self._choices(stages[0], point))
        return 1, next(each for each in choices if self._can_finish(chosen, each))

    def _highest_ranked(self, stage: Stage, chosen: list[int]) -> Choice:
        return self._read(self.search.most_of(self._soft[stage], chosen), stage.variables)

    def _read(self, witness: list[int], variables: Iterable[int]) -> Choice:
        self._witness = witness
        return tuple(Change(x, self._feasible.bits[x].read(witness)) for x in variables)

    def _literals_for_nothing_above(self, x: int) -> list[int]:
        """For each value, a literal that is false where the rules put it above the one that x has.

        A better value has fewer above it. So to make these true in turn is to choose a best one.
        """
        search, bits = self.search, self._feasible.bits[x]
        above = [search.numbering.selector() for _ in range(bits.size)]
        for move in self._moves.flips[x].moves:
            elsewhere = self._feasible.avoid(move.context()) + list(map(search.reify, move.unless))
            for source, target in product(members(move.sources(x)), members(move.sets[0].values)):
                reached = (bits.equals(target), above[target])
                search.add_all([*elsewhere, -literal, above[source]] for literal in reached)
        return [-selector for selector in above]

    def _take(self, choice: Choice, point: list[int]) -> list[int]:
        """Put the choice into the point, and return the literals that keep to its classes."""
        for x, value in choice:
            point[x] = value
        return self._keeping_to(choice)

    def _keeping_to(self, choice: Choice) -> list[int]:
        bits, class_of = self._feasible.bits, self._classes.of
        return [literal for x, value in choice for literal in bits[x].within(class_of(x, value))]

    def _can_finish(self, chosen: list[int], wanted: list[int]) -> bool:
        if all(self._witness[abs(literal) - 1] == literal for literal in wanted):
            return True
        if not self.search.solve(chosen + wanted):
            return False
        self._witness = self.search.witness()
        return True

    def _choices(self, stage: Stage, point: list[int]) -> Iterator[Choice]:
        """Yield a stage's choices, the best first, given the earlier stages' values."""
        if stage.component:
            context = tuple([point[x] for x in stage.component.outside])
            for values in self._ranked_states(stage.component, context):
                yield tuple(map(Change, stage.component.flips, values.tolist()))
        else:
            (x,) = stage.variables
            order = self._moves.flips[x].order(point)
            for value in sorted(range(len(order)), key=lambda value: -order[value].bit_count()):
                yield (Change(x, value),)

    def _rank_states(self, component: Moves, context: tuple[int, ...]) -> Codes:
        in_context = component.among(component.flips, dict(zip(component.outside, context)))
        heights = StateGraph(in_context).heights(self._deadline)
        states = np.argsort(-heights, kind="stable")
        return np.array(
            np.unravel_index(states, [component.sizes[x] for x in component.flips]), np.int16
        ).T


class ByUtilityFirst(Lexicographic):
    """Gives the greatest utility first, and breaks ties lexicographically.

    It is for a utility that does not agree with the net, so a candidate may come before its
    dominator.
    """

    def __init__(self, terms: Sequence[Term], *lexicographic: Any) -> None:
        super().__init__(*lexicographic)
        self._utility = terms
        self._worth = self._utility_clauses(terms)
        self._level: int | None = None
        """A selector that keeps each term at least as good as it is in the last optimum."""

    def next(self) -> Point | None:
        if self._level is not None and (point := self._first([self._level])):
            return point
        if not self.search.solve():
            return None
        optimum = self._feasible.read(self.search.most_of(self._worth))
        self._level = self.search.numbering.selector()
        for conditions, amount in self._utility:
            if amount > 0 and meets(optimum, conditions):
                self.rule_out([[-self._level, self.search.reify(conditions)]])
            elif amount < 0 and not meets(optimum, conditions):
                self.rule_out([[-self._level, *self._feasible.avoid(conditions)]])
        return self._first([self._level])
