"""When nothing is feasible: how far a limit on a number would have to give."""

from decimal import Decimal
from typing import NamedTuple

from logicpref.constraints.feasibility import Feasibility
from logicpref.constraints.sums import SumSearch
from logicpref.model.arrays import Codes
from logicpref.model.constraints import Constraint
from logicpref.model.intervals import COMPARATORS
from logicpref.model.numbers import Value, number_of, plain
from logicpref.model.totals import totals_of_rows
from logicpref.solvers.deadline import Deadline


class Budget(NamedTuple):
    """The total or variable of this name must not be too high if it `is_cap`, and else too low."""

    name: str
    is_cap: bool


def budget_in(feasible: Feasibility, constraint: Constraint) -> Budget | None:
    """A constraint's first test of a total, or else its first of a number, if that is a bound."""
    for total, (relation, _) in constraint.sums[:1]:
        is_bound = relation in COMPARATORS
        return Budget(feasible.totals[total].name, relation.startswith(">")) if is_bound else None
    for x, values in constraint.conditions[:1]:
        line = feasible.space[x].line
        if line and len(intervals := line.intervals(values)) == 1 and len(intervals[0].ends()) == 1:
            return Budget(feasible.space.names[x], intervals[0].high.is_infinite())
    return None


def _without(feasible: Feasibility, limit: Budget) -> Feasibility:
    others = [each for each in feasible.constraints if budget_in(feasible, each) != limit]
    return Feasibility(feasible.space, others, feasible.totals)


def nearest_total(feasible: Feasibility, limit: Budget, deadline: Deadline) -> Decimal | None:
    """How near a total can come under all the other constraints, unless those clash too."""
    search = SumSearch(feasible, deadline)
    search.obey(_without(feasible, limit).constraints)
    at = [total.name for total in feasible.totals].index(limit.name)
    if not search.solver.solve(least=search.sum_of(at) if limit.is_cap else -search.sum_of(at)):
        return None
    total = feasible.totals[at]
    return total.amount(total.units(feasible.read(search.witness())))


def budgets_for_items(feasible: Feasibility, items: Codes) -> dict[str, Value]:
    """For each limit, the nearest that an item comes which all the other constraints allow."""
    found = {}
    budgets = set(filter(None, (budget_in(feasible, each) for each in feasible.constraints)))
    for limit in sorted(budgets):  # of two limits on one number, the cap is the one that is named
        rows = items[_without(feasible, limit).allowed(items)]
        figures = zip(map(feasible.space.decode, rows), totals_of_rows(feasible.totals, rows))
        if amounts := [number_of({**outcome, **totals}[limit.name]) for outcome, totals in figures]:
            found[limit.name] = plain(min(amounts) if limit.is_cap else max(amounts))
    return found
