"""Finds a feasible outcome that beats a candidate, and all else that falls to the same moves.

This needs a consistent net, where whatever beats an outcome dominates it.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from logicpref.base.masks import mask_of
from logicpref.feasibility.encoding import ClauseEncoder
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.search import OutcomeSearch
from logicpref.model.cpnet.moves import Moves
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.conditions import Condition, conjoin
from logicpref.model.domain.space import Point
from logicpref.reasoning.dominance.engines import needed_proof
from logicpref.reasoning.dominance.sat.bmc import Bmc
from logicpref.reasoning.dominance.shorten import shorten
from logicpref.reasoning.prefilters.ordering import testable
from logicpref.reasoning.proofs.forms import Counts, Regions, Steps, Walked
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Clause

_HORIZON = 4  # as in a query: four sweeps find nearly every rival, and the front finds the rest


class Dominator(NamedTuple):
    """A feasible outcome, and the steps from it to the candidate."""

    outcome: Point
    steps: Steps


class _FeasibleStart(ClauseEncoder):
    """A bounded model checking formula whose first state may be any feasible outcome."""

    def __init__(self, moves: Moves, feasible: Feasibility, deadline: Deadline) -> None:
        self.bmc = Bmc(moves, deadline)
        self.bmc.extend(_HORIZON)
        super().__init__(self.bmc.bits.__getitem__, self.bmc.numbering_past(_HORIZON))
        self.add_constraints(feasible.constraints)

    def add_all(self, clauses: Iterable[Clause]) -> None:
        self.bmc.sat.add_all(clauses)


class Dominators:
    def __init__(self, net: Net, search: OutcomeSearch, deadline: Deadline) -> None:
        self._net = net
        self._moves = net.moves
        self._search = search
        self._feasible = search.feasible
        self._deadline = deadline

    @cached_property
    def _start(self) -> _FeasibleStart:
        return _FeasibleStart(self._moves, self._feasible, self._deadline)

    def nearby(self, candidate: Point) -> Dominator | None:
        """A rival a few sweeps away. Where there is none, there may still be one farther off."""
        if self._feasible.tests_totals:  # sweeps are clauses, and know nothing of sums
            return None
        sweeps, sat = self._start.bmc, self._start.bmc.sat
        same = {x: bits.equals(candidate[x]) for x, bits in sweeps.bits.items()}
        differs = self._start.selector()
        sat.add([-differs, *(-literal for literal in same.values())])
        sat.prefer([sweeps.at(x, at).equals(candidate[x]) for at in range(_HORIZON) for x in same])
        wanted = [differs, *(sweeps.at(x, _HORIZON).equals(candidate[x]) for x in same)]
        rival = None
        if sat.attempt(wanted):
            start, steps = sweeps.solution()
            # The fewer variables a rival changes, the more outcomes its moves rule out.
            for x in reversed(same):
                if start[x] != candidate[x]:
                    kept = [same[y] for y in same if y == x or start[y] == candidate[y]]
                    if sat.attempt(wanted + kept):
                        start, steps = sweeps.solution()
            rival = Dominator(tuple([start[x] for x in range(len(candidate))]), steps)
        sat.add([-differs])
        return rival

    def still_to_come(self, candidate: Point) -> Dominator | None:
        """A rival among the outcomes left in the search. The proof of each no rules many out."""
        search, feasible = self._search, self._feasible
        asking = search.numbering.selector()
        search.add_all([[-asking, *clause] for clause in self._not_plainly_worse(candidate)])
        rival = None
        while rival is None and search.solve([asking]):
            other = feasible.read(search.witness())
            proof = needed_proof(self._net, other, candidate, self._deadline)
            if isinstance(proof, Regions):
                held = (Condition(x, self._net.classes.of(x, candidate[x])) for x in proof.fixed)
                inside = (search.reify(conjoin(each.items())) for each in proof.unreachable)
                search.add_all([[-asking, *feasible.avoid(held), *inside]])
            elif isinstance(proof, Counts | Walked):
                alike = (Condition(x, self._net.classes.of(x, other[x])) for x in proof.variables())
                search.add_all([[-asking, *feasible.avoid(alike)]])
            else:
                rival = Dominator(other, proof or [])
        search.add_all([[-asking]])
        return rival

    def _not_plainly_worse(self, candidate: Point) -> Iterator[Clause]:
        """Clauses that leave out the outcomes whose claim the ordering query would refute."""
        moves, bits, class_of = self._moves, self._feasible.bits, self._net.classes.of
        settled: dict[int, int] = {}
        for x in testable(moves):
            if all(other in settled for other in moves.depends_on[x]):
                unsettled = [-settled[other] for other in moves.depends_on[x]]
                own, order = class_of(x, candidate[x]), moves.flips[x].order(candidate)
                better = mask_of(value for value, below in enumerate(order) if below & own)
                settled[x] = self._search.numbering.selector()
                yield [*unsettled, *bits[x].among(own | better)]
                yield [*unsettled, *bits[x].outside(own), settled[x]]

    def clause_against(self, rival: Dominator) -> Clause:
        """Rules out each outcome that the rival's moves reach from a feasible one.

        That other start has the rival's values on all that the moves can change, and the outcome's
        own values elsewhere.
        """
        steps = shorten(self._moves, rival.outcome, rival.steps, self._deadline)
        needs, changed = self._moves.effect_of(rival.outcome, steps)
        reached = needs | changed
        clause = self._feasible.avoid(reached.items())
        start = {x: rival.outcome[x] for x in changed}
        affected = {
            id(each): each for x in changed for each in self._feasible.constraints_by_variable[x]
        }
        for constraint in affected.values():
            clause += constraint.encode_violation(self._search, start)
        return list(dict.fromkeys(clause))
