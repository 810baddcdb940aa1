"""The limits on totals and on counts, as linear inequalities that the convex relaxation can obey.

Here a *budget* is a price for each value of each variable, such that the prices of every feasible
solution's values sum to at most 0. A cap on a total, or `at most` so many of some conditions, gives
one budget. A minimum gives one with the amounts negated. A budget may allow more than its
constraint does, since the search still tests the constraint itself.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Floats, Ints
from logicpref.base.masks import members
from logicpref.feasibility.feasibility import Feasibility
from logicpref.model.constraints.formula import Formula
from logicpref.model.constraints.nogood import Nogood
from logicpref.model.constraints.propositions import Count
from logicpref.model.domain.conditions import Condition, Conditions

_MOST_BUDGETS = 8  # each one slows every node, and a product line may have hundreds of small counts
_ROUNDING = 1e-9  # of the prices' sum; a solution that just meets a limit must stay within it


class _Limit(NamedTuple):
    """In a feasible solution, the amounts of the `parts` that it meets sum to `most` or less."""

    parts: list[tuple[Conditions, int]]
    most: int


def has_budgets(feasible: Feasibility) -> bool:
    """Return whether some constraint limits a total or a count."""
    return any(_limits(feasible))


def prices_of(feasible: Feasibility, exists: Bools, branched: Ints) -> Floats:
    """Return the budgets that some solution would break, in shape (budgets, values, variables).

    Those with the most parts come first. `exists` says which values each variable has. The search
    chooses values only for the `branched` variables, so each of the others is charged its lowest
    price whatever its value.
    """
    budgets: list[Floats] = []
    is_branched = np.isin(np.arange(exists.shape[1]), branched)
    for limit in sorted(_limits(feasible), key=lambda each: -len(each.parts)):
        prices = _linear(limit, exists.shape)
        lowest = prices.min(axis=0, where=exists, initial=np.inf)
        prices = (prices - lowest) * (exists & is_branched)
        room, dearest = limit.most - lowest.sum(), prices.max(axis=0).sum()
        if dearest > max(room, 0):
            budgets.append(prices / dearest - (room / dearest + _ROUNDING) / len(is_branched))
        if len(budgets) == _MOST_BUDGETS:
            break
    return np.reshape(budgets, (-1, *exists.shape)) * exists


def _limits(feasible: Feasibility) -> Iterator[_Limit]:
    """Yield both ends of the range of each total or count that is limited with no condition."""
    for each in feasible.constraints:
        if isinstance(each, Nogood) and not each.conditions and len(each.total_tests) == 1:
            (test,) = each.total_tests
            if allowed := test.negated().spans(feasible.totals):
                parts = feasible.totals[test.total].parts_in_units
                yield from _between(parts, min(allowed)[0], max(allowed)[1])
        elif isinstance(each, Formula) and not each.when and isinstance(each.needed, Count):
            least, most, counted = each.needed
            parts = [((part,), 1) for part in counted if isinstance(part, Condition)]
            # Each part that is not a plain condition may hold or not, whichever helps.
            yield from _between(parts, least - (len(counted) - len(parts)), most)


def _between(parts: list[tuple[Conditions, int]], least: int, most: int) -> Iterator[_Limit]:
    """Yield the limits of this range, but for one that the signs of the amounts already ensure."""
    if most < sum(max(amount, 0) for _, amount in parts):
        yield _Limit(parts, most)
    if least > sum(min(amount, 0) for _, amount in parts):
        yield _Limit([(conditions, -amount) for conditions, amount in parts], -least)


def _linear(limit: _Limit, shape: tuple[int, ...]) -> Floats:
    """Return an amount for each value, so that no solution's sum is more than that of its parts.

    A part with several conditions is not linear. It is left out if it adds to the sum, and it
    counts wherever its first condition holds if it takes away.
    """
    amounts = np.zeros(shape)
    for conditions, amount in limit.parts:
        if not conditions:
            amounts[:, 0] += amount
        elif len(conditions) == 1 or amount < 0:
            x, values = conditions[0]
            amounts[list(members(values)), x] += amount
    return amounts
