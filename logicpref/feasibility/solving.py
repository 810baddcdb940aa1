"""Answers questions about all feasible outcomes: is there any, why not, and which is the cheapest.

Where there is none, the error holds a minimal unsatisfiable subset of the constraints. It is found
by giving each statement a selector literal, and shrinking the solver's unsatisfiable core.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.base.errors import GaveUpError, InfeasibleError
from logicpref.base.phrases import listing
from logicpref.feasibility.budgets import (
    Relaxation,
    amounts_of,
    budgets_in,
    relax_total,
)
from logicpref.feasibility.feasibility import Feasibility, quoted
from logicpref.feasibility.search import OutcomeSearch, SatSearch
from logicpref.feasibility.sums import SumSearch
from logicpref.model.constraints.protocol import Constraint
from logicpref.model.domain.condition_specs import spec_of
from logicpref.model.domain.numbers import text_of
from logicpref.model.domain.space import Point
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.maxsat import WEIGHT_RESOLUTION

_CAUSES_SHOWN = 40  # about a screenful; the error's fields have them all


def open_search(feasible: Feasibility, deadline: Deadline) -> OutcomeSearch:
    """Return a search of the kind that the constraints need, without adding them to it."""
    kind = SumSearch if feasible.needs_sums else SatSearch
    return kind(feasible, deadline)


def search_for(feasible: Feasibility, deadline: Deadline) -> OutcomeSearch:
    """Return a search over the feasible outcomes."""
    search = open_search(feasible, deadline)
    search.add_constraints(feasible.constraints)
    return search


def require_some(feasible: Feasibility, deadline: Deadline) -> None:
    """Raise `InfeasibleError`, with its causes and some advice, if no outcome is feasible."""
    if not feasible.constraints or search_for(feasible, deadline).solve():
        return
    clash = _minimal_clash(feasible, deadline)
    causes = quoted(feasible.cited(clash))
    message = f"nothing is feasible, because of {listing(causes, _CAUSES_SHOWN)}."
    if len(causes) > 1:
        message += " Without any one of these, the others could hold together."
    relaxations = []
    with suppress(GaveUpError):
        for budget in budgets_in(feasible, (each for each in clash if each.tested_totals())):
            if relaxation := relax_total(feasible, budget, clash, deadline):
                relaxations.append(relaxation)
                kind = "least budget" if budget.is_cap else "highest minimum"
                amount = text_of(relaxation.amount)
                message += f" The {kind} for {budget.name} that would do is {amount}."
                message += f" Relax {relaxation}."
            else:
                message += f" No other limit on {budget.name} would do, as other constraints"
                message += " clash too."
    raise _infeasible(message, clash, relaxations)


def every_item_ruled_out(
    feasible: Feasibility,
    violations: Sequence[Sequence[Constraint]],
    relaxations: Sequence[Relaxation],
) -> InfeasibleError:
    """Return an error with a minimal clash, given the constraints that each item violates."""
    sources = _by_statement(feasible.constraints)
    violated = [set(map(id, own)) for own in violations]
    ruled_out = [[not each.isdisjoint(map(id, own)) for each in violated] for own in sources]
    times, clash = np.sum(ruled_out, axis=0), []
    for own, rows in zip(sources, ruled_out):  # what was given comes first, and is dropped first
        if (times > rows).all():
            times -= rows
        else:
            clash += own
    message = f"every item is ruled out by {listing(quoted(feasible.cited(clash)), _CAUSES_SHOWN)}."
    message += "".join(f" To let an item in, relax {each}." for each in relaxations)
    return _infeasible(message, clash, relaxations)


def _infeasible(
    message: str, clash: Sequence[Constraint], relaxations: Iterable[Relaxation]
) -> InfeasibleError:
    places = dict.fromkeys(constraint.place for constraint in clash if constraint.place)
    tests = defaultdict(list)
    for name, test in (constraint.given for constraint in clash if constraint.given):
        tests[name].append(test)
    given = {name: spec_of(own) for name, own in tests.items()}
    return InfeasibleError(message, tuple(places), amounts_of(relaxations), given)


def _by_statement(constraints: Iterable[Constraint]) -> list[list[Constraint]]:
    """Group the constraints that one statement makes, which stand or fall together."""
    groups = defaultdict(list)
    for at, constraint in enumerate(constraints):
        groups[constraint.place or at].append(constraint)
    return list(groups.values())


def _minimal_clash(feasible: Feasibility, deadline: Deadline) -> list[Constraint]:
    """Return a minimal unsatisfiable subset that blames as little as it can on what was given.

    Giving up one of its given conditions then helps, which it would not if a statement of the model
    forbade the same thing.
    """
    given = [each for each in feasible.constraints if each.given]
    stated = [each for each in feasible.constraints if not each.given]
    given = needed_among(given, stated, feasible, deadline)
    return [*given, *needed_among(stated, given, feasible, deadline)]


def needed_among(
    suspects: list[Constraint], held: list[Constraint], feasible: Feasibility, deadline: Deadline
) -> list[Constraint]:
    """Return a minimal subset of the suspects that leaves nothing feasible beside those `held`."""
    search = open_search(feasible, deadline)
    search.add_constraints(held)
    if not (suspects and search.solve()):
        return []
    groups = {search.numbering.selector(): own for own in _by_statement(suspects)}
    search.add_all([[-at, *clause] for at, own in groups.items() for clause in search.encode(own)])
    core = set(search.minimal_core(list(groups)))
    return [each for selector, own in groups.items() if selector in core for each in own]


def cheapest(feasible: Feasibility, costs: Floats, deadline: Deadline) -> Point | None:
    """Return the feasible outcome of least cost, or None if there is none.

    `costs` has an entry for each value of each variable, in the order of `Space.offsets`.
    """
    free = feasible.space.least(costs)
    if feasible.allows(free):
        return free
    search = search_for(feasible, deadline)
    if not search.solve():
        return None
    scale = WEIGHT_RESOLUTION / (float(np.ptp(costs)) or 1)
    soft = [
        ([-bits.equals(value)], round(cost * scale))
        for bits, own in zip(feasible.bits, np.split(costs, feasible.space.offsets[1:]))
        for value, cost in enumerate((own - own.min()).tolist())
    ]
    return feasible.read(search.most_of(soft))
