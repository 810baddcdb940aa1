"""Narrows a model to the feasible outcomes that have the least of a total, or the most."""

from typing import NamedTuple

from logicpref.base.arguments import require_type
from logicpref.base.errors import InputError
from logicpref.base.names import position
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.sums import SumSearch
from logicpref.model.constraints.atoms import TotalTest
from logicpref.model.constraints.nogood import Nogood
from logicpref.model.domain.intervals import ValueTest
from logicpref.model.domain.numbers import text_of
from logicpref.model.model import Model
from logicpref.solvers.deadline import Deadline


class Goal(NamedTuple):
    """The position of a total in the model, and whether it is to be least or most."""

    total: int
    is_least: bool


def goal_of(model: Model, least: str | None, most: str | None) -> Goal | None:
    """Return the goal that one of these arguments names, if any."""
    if least is not None and most is not None:
        raise InputError("ask for the least of one total, or for the most, but not for both.")
    name = most if least is None else least
    if name is None:
        return None
    require_type("a total", name, str, "its name")
    if name in model.space.index:
        word = "higher" if least is None else "lower"
        raise InputError(f"{name} is a variable, and no total. State 'prefer {name}: {word}'.")
    totals = {total.name: at for at, total in enumerate(model.totals)}
    return Goal(position(name, totals, "there is no total"), least is not None)


def at_extreme(model: Model, goal: Goal, deadline: Deadline) -> Model:
    """Return the model with a constraint that keeps the total there. It must be feasible."""
    feasible, total = Feasibility.of(model), model.totals[goal.total]
    search = SumSearch(feasible, deadline)
    search.add_constraints(feasible.constraints)
    point = search.extreme(goal.total, is_least=goal.is_least)
    assert point is not None, "the caller has found a feasible outcome"
    amount = text_of(total.amount(total.units(point)))
    worse = TotalTest.of(goal.total, ValueTest(">" if goal.is_least else "<", (amount,)))
    label = f"the {'least' if goal.is_least else 'most'} {total.name}"
    return model.with_constraints(
        [*model.constraints, Nogood((), total_tests=(worse,), label=label)]
    )
