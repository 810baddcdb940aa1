"""Compares some moves with a variable's flips in all contexts at once, by one SAT call.

The formula asks for a context, and a move that applies there, which takes the variable to a value
that no chain of flips reaches. "No chain reaches it" is encoded by a set of values that holds the
old value, lacks the new one, and is closed under the flips. The test is exact.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from logicpref.base.masks import members
from logicpref.model.cpnet.flips.flips import Flips
from logicpref.model.cpnet.move import Move
from logicpref.model.domain.conditions import Conditions
from logicpref.solvers.bits import Bits, Numbering, met_if, unmet
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Clause, Sat


class Counterexample(NamedTuple):
    """In this `context`, which has the variable's own value too, it cannot flip to `target`."""

    context: dict[int, int]
    target: int


def beyond_flips(
    sizes: Sequence[int], moves: Sequence[Move], flips: Flips, deadline: Deadline
) -> Counterexample | None:
    """Return a case in which a move sets the variable as no flips could, or None."""
    variable = flips.variable
    numbering = Numbering()
    old: dict[int, Bits] = {}
    clauses: list[Clause] = []

    def bits_of(x: int) -> Bits:
        if x not in old:
            old[x] = numbering.bits(sizes[x])
            clauses.extend(old[x].exactly_one())
        return old[x]

    @cache
    def some_holds(others: tuple[Conditions, ...]) -> Clause:
        selectors = [numbering.selector() for _ in others]
        for selector, conditions in zip(selectors, others):
            clauses.extend(met_if(selector, conditions, bits_of))
        return selectors

    # One of the moves is made.
    new = numbering.bits(flips.size)
    chosen = [numbering.selector() for _ in moves]
    clauses += [*new.exactly_one(), chosen]
    for selector, move in zip(chosen, moves):
        deadline.check()
        clauses.extend(met_if(selector, move.needs, bits_of))
        clauses.extend([[-selector, *unmet(conditions, bits_of)] for conditions in move.unless])
        clauses.append([-selector, *new.among(dict(move.sets)[variable])])

    # Some set of values has the old value, lacks the new one, and is closed under the flips.
    in_set = [numbering.selector() for _ in range(flips.size)]
    for value, member in enumerate(in_set):
        clauses.append([-bits_of(variable).equals(value), member])
        clauses.append([-new.equals(value), -member])
    for flip in flips.moves:
        deadline.check()
        leads_on = numbering.selector()
        idle = unmet(flip.context(), bits_of) + some_holds(flip.unless)
        clauses.extend([[-in_set[v], *idle, leads_on] for v in members(flip.sources(variable))])
        clauses.extend([[-leads_on, in_set[v]] for v in members(flip.sets[0].values)])

    sat = Sat(deadline, clauses)
    if not sat.solve():
        return None
    model = sat.model(numbering.top)
    return Counterexample({x: bits.read(model) for x, bits in old.items()}, new.read(model))
