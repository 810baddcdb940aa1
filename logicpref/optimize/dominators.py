"""Finds a feasible outcome that dominates a candidate, and learns a dominance nogood from it.

The nogood rules out every outcome that the same moves reach from a feasible one. All this needs a
consistent net, in which `a > b` is enough for a to dominate b.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from logicpref.feasibility.encoding import ClauseEncoder
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.search import OutcomeSearch
from logicpref.model.cpnet.moves import Moves
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.rules import above
from logicpref.model.domain.conditions import Condition, conjoin
from logicpref.model.domain.space import Point
from logicpref.reasoning.dominance.engines import needed_proof
from logicpref.reasoning.dominance.sat.bmc import Bmc
from logicpref.reasoning.dominance.shorten import shorten
from logicpref.reasoning.prefilters.ordering import testable
from logicpref.reasoning.proofs.forms import Counts, Regions, Steps, Walked
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Clause

# As in a query, four sweeps find nearly every dominator. The front itself finds the rest.
_HORIZON = 4


class Dominator(NamedTuple):
    """A feasible outcome, and the flipping sequence from it to the candidate."""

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
    """The searches for a dominator. They add their clauses to the `search` for candidates."""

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
        """Return a dominator a few sweeps away. This is sound, but may miss one farther off."""
        if self._feasible.needs_sums:  # sweeps are clauses, and know nothing of sums
            return None
        bmc, sat = self._start.bmc, self._start.bmc.sat
        same = {x: bits.equals(candidate[x]) for x, bits in bmc.bits.items()}
        differs = self._start.selector()
        sat.add([-differs, *(-literal for literal in same.values())])
        sat.prefer([bmc.at(x, at).equals(candidate[x]) for at in range(_HORIZON) for x in same])
        wanted = [differs, *(bmc.at(x, _HORIZON).equals(candidate[x]) for x in same)]
        dominator = None
        if sat.attempt(wanted):
            start, steps = bmc.solution()
            # The fewer variables a dominator changes, the more outcomes its moves rule out.
            for x in reversed(same):
                if start[x] != candidate[x]:
                    kept = [same[y] for y in same if y == x or start[y] == candidate[y]]
                    if sat.attempt(wanted + kept):
                        start, steps = bmc.solution()
            dominator = Dominator(tuple([start[x] for x in range(len(candidate))]), steps)
        sat.add([-differs])
        return dominator

    def still_to_come(self, candidate: Point) -> Dominator | None:
        """Return a dominator among the remaining candidates, or None if there is none.

        The solver proposes one, and the proof that it does not dominate rules out many other
        proposals.
        """
        search, feasible = self._search, self._feasible
        asking = search.numbering.selector()
        search.add_all([[-asking, *clause] for clause in self._not_plainly_worse(candidate)])
        dominator = None
        while dominator is None and search.solve([asking]):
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
                dominator = Dominator(other, proof or [])
        search.add_all([[-asking]])
        return dominator

    def _not_plainly_worse(self, candidate: Point) -> Iterator[Clause]:
        """Yield clauses that leave out the outcomes that the ordering query would refute."""
        moves, bits, class_of = self._moves, self._feasible.bits, self._net.classes.of
        settled: dict[int, int] = {}
        for x in testable(moves):
            if all(other in settled for other in moves.depends_on[x]):
                unsettled = [-settled[other] for other in moves.depends_on[x]]
                own, order = class_of(x, candidate[x]), moves.flips[x].order(candidate)
                settled[x] = self._search.numbering.selector()
                yield [*unsettled, *bits[x].among(own | above(order, own))]
                yield [*unsettled, *bits[x].outside(own), settled[x]]

    def clause_against(self, dominator: Dominator) -> Clause:
        """Return a clause that rules out what the same moves reach from any feasible start.

        That start has the dominator's values on all that the moves can change, and the outcome's
        own values elsewhere.
        """
        steps = shorten(self._moves, dominator.outcome, dominator.steps, self._deadline)
        needs, changed = self._moves.effect_of(dominator.outcome, steps)
        reached = needs | changed
        clause = self._feasible.avoid(reached.items())
        start = {x: dominator.outcome[x] for x in changed}
        affected = {
            id(each): each for x in changed for each in self._feasible.constraints_by_variable[x]
        }
        for constraint in affected.values():
            clause += constraint.encode_violation(self._search, start)
        return list(dict.fromkeys(clause))
