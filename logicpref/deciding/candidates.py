"""Feasible outcomes, one at a time, each after all those that beat it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile

import numpy as np

from logicpref.constraints.feasibility import Feasibility
from logicpref.model.arrays import Codes
from logicpref.model.move import Change
from logicpref.model.moves import Moves
from logicpref.model.net import Net
from logicpref.model.space import Point
from logicpref.model.utility import Term
from logicpref.reasoning.scores import falling_score
from logicpref.reasoning.stages import Stage
from logicpref.reasoning.walking import StateGraph
from logicpref.solvers.bits import Numbering, met_if
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.maxsat import WEIGHT_RESOLUTION, best_model
from logicpref.solvers.sat import Clause, Sat

_LARGEST_KNOT = 2**12  # its states are ranked again in each new context, in about 10 ms
_CONTEXTS_KEPT = 5_000  # the rankings of that many of the largest knots take about 100 MB

Choice = tuple[Change, ...]
"""A value for each variable of a stage."""


class Candidates:
    """Any feasible outcome that has not been ruled out."""

    def __init__(self, feasible: Feasibility, deadline: Deadline) -> None:
        self._feasible = feasible
        self._deadline = deadline
        self._clauses = feasible.clauses()
        self._sat = Sat(deadline, self._clauses)
        self.numbering = Numbering(feasible.width)

    def rule_out(self, clauses: Iterable[Clause]) -> None:
        clauses = list(clauses)
        self._clauses += clauses
        self._sat.add_all(clauses)

    def next(self) -> Point | None:
        return self._first() if self._sat.solve() else None

    def _first(self) -> Point:
        """The solver has just found that some candidate is left."""
        return self._feasible.read(self._sat.model(self._feasible.width))

    def _soft_clauses(self, terms: Sequence[Term], scale: float) -> list[tuple[Clause, int]]:
        """Weighted clauses that an outcome meets more of, the more these terms give it."""
        soft = []
        for conditions, amount in terms:
            if amount >= 0:
                earned = self.numbering.switch()
                self._clauses += met_if(earned, conditions, self._feasible.bits.__getitem__)
                soft.append(([earned], round(amount * scale)))
            elif avoided := self._feasible.avoid(conditions):
                soft.append((avoided, round(-amount * scale)))
        return soft


def scores_for(
    net: Net, stages: Sequence[Stage], deadline: Deadline
) -> dict[Stage, Sequence[Term]] | None:
    """A score for each knot that is too large to rank; None if one has none."""
    scores: dict[Stage, Sequence[Term]] = {}
    for stage in stages:
        if stage.knot and not StateGraph.suits(stage.knot, _LARGEST_KNOT):
            terms = falling_score(stage.knot, net.classes, deadline)
            if terms is None:
                return None
            scores[stage] = terms
    return scores


class Lexicographic(Candidates):
    """Stage by stage, the best choice that still leaves a way to finish.

    In a consistent net, the states of a small knot are ordered by their longest run of moves, and
    those of a large one by one of the `scores` that its moves lower.
    """

    def __init__(
        self,
        net: Net,
        stages: Sequence[Stage],
        scores: Mapping[Stage, Sequence[Term]],
        feasible: Feasibility,
        deadline: Deadline,
    ) -> None:
        super().__init__(feasible, deadline)
        self._moves = net.moves
        self._classes = net.classes
        self._stages = stages
        self._soft = {stage: self._soft_clauses(terms, 1) for stage, terms in scores.items()}
        self._ranked_states = lru_cache(maxsize=_CONTEXTS_KEPT)(self._rank_states)
        self._witness: list[int] = []
        """A model of the clauses that has all the choices so far."""

    def _first(self) -> Point:
        """Most stages get their best choice, so many are tried at once, and fewer on failure."""
        self._witness = self._sat.model(self._feasible.width)
        point = [0] * len(self._feasible.bits)
        chosen: list[int] = []
        done = 0
        stride = len(self._stages)
        while done < len(self._stages):
            stages = self._stages[done : done + stride]
            if self._soft:
                stages = list(takewhile(lambda stage: stage not in self._soft, stages))
            if not stages:
                stages = [self._stages[done]]
                wanted = self._take(self._highest_scoring(stages[0], chosen), point)
            elif len(stages) == 1:
                choices = (self._take(choice, point) for choice in self._choices(stages[0], point))
                wanted = next(each for each in choices if self._can_finish(chosen, each))
            else:
                best = (self._take(next(self._choices(stage, point)), point) for stage in stages)
                wanted = [literal for literals in best for literal in literals]
                if not self._can_finish(chosen, wanted):
                    stride = len(stages) // 2
                    continue
            chosen += wanted
            done += len(stages)
            stride = 2 * len(stages)
        return self._feasible.read(self._witness)

    def _highest_scoring(self, stage: Stage, chosen: list[int]) -> Choice:
        hard = [*self._clauses, *([literal] for literal in chosen)]
        self._witness = best_model(hard, self._soft[stage], self._feasible.width, self._deadline)
        return tuple(Change(x, self._feasible.bits[x].read(self._witness)) for x in stage.variables)

    def _take(self, choice: Choice, point: list[int]) -> list[int]:
        """Put the choice into the point, and return the literals that keep to its classes."""
        for x, value in choice:
            point[x] = value
        bits, class_of = self._feasible.bits, self._classes.of
        return [literal for x, value in choice for literal in bits[x].within(class_of(x, value))]

    def _can_finish(self, chosen: list[int], wanted: list[int]) -> bool:
        if all(self._witness[abs(literal) - 1] == literal for literal in wanted):
            return True
        if not self._sat.solve(chosen + wanted):
            return False
        self._witness = self._sat.model(self._feasible.width)
        return True

    def _choices(self, stage: Stage, point: list[int]) -> Iterator[Choice]:
        """Best first, given the earlier stages' values in the point."""
        if stage.knot:
            context = tuple([point[x] for x in stage.knot.outside])
            for values in self._ranked_states(stage.knot, context):
                yield tuple(map(Change, stage.knot.flips, values.tolist()))
        else:
            (x,) = stage.variables
            order = self._moves.flips[x].order(point)
            for value in sorted(range(len(order)), key=lambda value: -order[value].bit_count()):
                yield (Change(x, value),)

    def _rank_states(self, knot: Moves, context: tuple[int, ...]) -> Codes:
        in_context = knot.among(knot.flips, dict(zip(knot.outside, context)))
        heights = StateGraph(in_context).heights(self._deadline)
        states = np.argsort(-heights, kind="stable")
        return np.array(np.unravel_index(states, [knot.sizes[x] for x in knot.flips]), np.int16).T


class ByUtility(Candidates):
    """Greatest utility first. The net must agree with the utility."""

    def __init__(self, terms: Sequence[Term], feasible: Feasibility, deadline: Deadline) -> None:
        super().__init__(feasible, deadline)
        scale = WEIGHT_RESOLUTION / (max(abs(term.amount) for term in terms) or 1)
        self._soft = self._soft_clauses(terms, scale)

    def _first(self) -> Point:
        found = best_model(self._clauses, self._soft, self._feasible.width, self._deadline)
        return self._feasible.read(found)
