"""When nothing is feasible: which limits on a number would have to be relaxed, and how far.

Relaxing one limit is tried first, beginning with those that the caller gave. If other limits on the
same number stand in the way too, all those are named, so that following the advice always works.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.sums import SumSearch
from logicpref.model.constraints.protocol import Budget, Constraint
from logicpref.model.domain.numbers import Value, plain, text_of
from logicpref.model.domain.quoting import quote
from logicpref.model.domain.space import Point
from logicpref.model.domain.units import is_money_or_percent
from logicpref.solvers.deadline import Deadline


class Relaxation(NamedTuple):
    """Something becomes feasible once all these `limits` allow the budget's number this `amount`.

    `limits` has the citation of each. `is_single` says that they are one statement, or all given.
    """

    budget: Budget
    amount: Decimal
    limits: tuple[str, ...]
    is_single: bool
    unit: str | None = None

    def __str__(self) -> str:
        relation = "<=" if self.budget.is_cap else ">="
        # A bare number could be in doubt where it is typed in, unless it is money or a percentage.
        unit = f" {self.unit}" if self.unit and not is_money_or_percent(self.unit) else ""
        wanted = f"{quote(self.budget.name)} {relation} {text_of(self.amount)}{unit}"
        return f"{'both ' * (len(self.limits) == 2)}{' and '.join(self.limits)} to {wanted}"


Nearest = Callable[[Budget, Feasibility], tuple[Point, Decimal] | None]
"""Finds the feasible outcome that is nearest to meeting a budget, with its amount."""


def budgets_in(feasible: Feasibility, constraints: Iterable[Constraint]) -> list[Budget]:
    """Return the budgets that these constraints set. A cap follows a minimum on the same number."""
    return sorted(set(filter(None, (_budget_in(feasible, each) for each in constraints))))


def amounts_of(relaxations: Iterable[Relaxation]) -> dict[str, Value]:
    """Return the amounts that a program can act on, because only one limit has to move."""
    return {each.budget.name: plain(each.amount) for each in relaxations if each.is_single}


def relax_total(
    feasible: Feasibility, budget: Budget, clash: Sequence[Constraint], deadline: Deadline
) -> Relaxation | None:
    """Return the least relaxation of a total's limits, or None if other constraints clash too."""
    at = [total.name for total in feasible.totals].index(budget.name)

    def nearest(budget: Budget, relaxed: Feasibility) -> tuple[Point, Decimal] | None:
        search = SumSearch(feasible, deadline)
        search.add_constraints(relaxed.constraints)
        point, total = search.extreme(at, is_least=budget.is_cap), feasible.totals[at]
        return None if point is None else (point, total.amount(total.units(point)))

    return _relax(feasible, budget, clash, nearest)


def relax_for_items(feasible: Feasibility, nearest: Nearest) -> tuple[Relaxation, ...]:
    """Return, for each number that is limited, the least relaxation that lets an item in."""
    budgets = budgets_in(feasible, feasible.constraints)
    found = (_relax(feasible, budget, feasible.constraints, nearest) for budget in budgets)
    return tuple(filter(None, found))


def _budget_in(feasible: Feasibility, constraint: Constraint) -> Budget | None:
    return constraint.budget(feasible.space, feasible.totals)


def _relax(
    feasible: Feasibility, budget: Budget, clash: Sequence[Constraint], nearest: Nearest
) -> Relaxation | None:
    limits = [each for each in feasible.constraints if _budget_in(feasible, each) == budget]
    for dropped in _ways_to_drop(limits, clash):
        ids = set(map(id, dropped))
        kept = [each for each in feasible.constraints if id(each) not in ids]
        if found := nearest(budget, feasible.with_constraints(kept)):
            point, amount = found
            outcome = feasible.space.stack([point])
            broken = [
                each for each in dropped if each.violated_by_rows(outcome, feasible.totals)[0]
            ]
            is_single, unit = len(_by_source(broken)) == 1, feasible.space.units.get(budget.name)
            return Relaxation(budget, amount, feasible.cited(broken), is_single, unit)
    return None


def _ways_to_drop(
    limits: list[Constraint], clash: Sequence[Constraint]
) -> Iterator[list[Constraint]]:
    """Yield the limits of each source that has a part in the clash, and then all limits at once."""
    sources, clashing = _by_source(limits), set(map(id, clash))
    yield from (own for own in sources if not clashing.isdisjoint(map(id, own)))
    if len(sources) > 1:
        yield limits


def _by_source(limits: Iterable[Constraint]) -> list[list[Constraint]]:
    """Group constraints by their statement. All that were given form one group."""
    groups = defaultdict(list)
    for each in limits:
        groups["given" if each.given else each.place or id(each)].append(each)
    return list(groups.values())
