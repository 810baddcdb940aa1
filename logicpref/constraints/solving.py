"""Questions about all feasible outcomes: is there any, and which is the cheapest."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from logicpref.constraints.budgets import budget_in, nearest_total
from logicpref.constraints.feasibility import Feasibility
from logicpref.constraints.search import OutcomeSearch, SatSearch
from logicpref.constraints.sums import SumSearch
from logicpref.errors import GaveUpError, InfeasibleError
from logicpref.model.arrays import Floats
from logicpref.model.constraints import Constraint
from logicpref.model.numbers import plain, text_of
from logicpref.model.space import Point
from logicpref.phrases import listing
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.maxsat import WEIGHT_RESOLUTION


def open_search(feasible: Feasibility, deadline: Deadline) -> OutcomeSearch:
    """One that suits the constraints, but does not obey them yet."""
    kind = SumSearch if feasible.tests_totals else SatSearch
    return kind(feasible, deadline)


def search_for(feasible: Feasibility, deadline: Deadline) -> OutcomeSearch:
    search = open_search(feasible, deadline)
    search.obey(feasible.constraints)
    return search


def require_some(feasible: Feasibility, deadline: Deadline) -> None:
    """Raise `InfeasibleError` if nothing is feasible: with a minimal clash, and what would do."""
    if not feasible.constraints or search_for(feasible, deadline).solve():
        return
    clash = _minimal_clash(feasible, deadline)
    causes = feasible.cited(clash)
    message = f"nothing is feasible, because of {listing(causes, 40)}."
    if len(causes) > 1:
        message += " Without any one of these, the others could hold together."
    budgets = {}
    with suppress(GaveUpError):
        bounds = (budget_in(feasible, constraint) for constraint in clash if constraint.sums)
        for limit in sorted(set(filter(None, bounds))):
            amount = nearest_total(feasible, limit, deadline)
            if amount is None:
                message += (
                    f" No other limit on {limit.name} would do, as other constraints clash too."
                )
                continue
            budgets[limit.name] = plain(amount)
            kind = "least budget" if limit.is_cap else "highest minimum"
            message += f" The {kind} for {limit.name} that would do is {text_of(amount)}."
    places = dict.fromkeys(constraint.place for constraint in clash if constraint.place)
    raise InfeasibleError(message, tuple(places), budgets)


def _minimal_clash(feasible: Feasibility, deadline: Deadline) -> list[Constraint]:
    """The constraints of one statement stand or fall together."""
    search = open_search(feasible, deadline)
    switch_of: dict[object, int] = defaultdict(search.numbering.switch)
    switches = [switch_of[each.place or at] for at, each in enumerate(feasible.constraints)]
    constraints = list(zip(switches, feasible.constraints))
    search.add_all([[-switch, *search.keeping(each)] for switch, each in constraints])
    core = set(search.minimal_core(list(switch_of.values())))
    return [constraint for switch, constraint in constraints if switch in core]


def cheapest(
    feasible: Feasibility, costs: Floats, deadline: Deadline, skip: Sequence[Point] = ()
) -> Point | None:
    """The feasible outcome, not one to `skip`, whose values' costs sum to the least."""
    free = feasible.space.least(costs)
    if feasible.allows(free) and free not in skip:
        return free
    search = search_for(feasible, deadline)
    search.add_all(map(feasible.other_than, skip))
    if not search.solve():
        return None
    scale = WEIGHT_RESOLUTION / (float(np.ptp(costs)) or 1)
    soft = [
        ([-bits.equals(value)], round(cost * scale))
        for bits, own in zip(feasible.bits, np.split(costs, feasible.space.offsets[1:]))
        for value, cost in enumerate((own - own.min()).tolist())
    ]
    return feasible.read(search.most_of(soft))
