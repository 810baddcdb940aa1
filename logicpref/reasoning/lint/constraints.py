"""Finds likely mistakes in constraints: those that leave nothing, too little, or everything."""

from collections.abc import Iterator
from typing import NamedTuple

from logicpref.base.errors import GaveUpError, InfeasibleError
from logicpref.base.phrases import listing
from logicpref.base.problems import Problem
from logicpref.feasibility.backbone import dead_values
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.solving import require_some
from logicpref.model.domain.quoting import quote
from logicpref.model.model import Model
from logicpref.model.transform.finite import statements_of
from logicpref.solvers.deadline import Deadline

DeadValues = dict[str, tuple[str, ...]]


class ConstraintFindings(NamedTuple):
    """The `warnings`, and the values that nothing feasible has, or None if that is not known."""

    warnings: list[Problem]
    dead_values: DeadValues | None


def check_constraints(model: Model, deadline: Deadline) -> ConstraintFindings:
    """Find what holds in every problem. So the constraints that test features are left out."""
    vacuous = list(_vacuous(model))
    always = [each for each in model.constraints if not each.tested_features()]
    if not always:
        return ConstraintFindings(vacuous, {})
    feasible = Feasibility.of(statements_of(model.with_constraints(always)))
    space = feasible.space
    try:
        require_some(feasible, deadline)
        dead = dead_values(feasible, deadline)
    except InfeasibleError as error:
        clash = Problem(error.args[0], max(error.places, default=None), "infeasible")
        every = {v.name: tuple(v.values) for v in space.variables if not v.numeric_domain}
        return ConstraintFindings([clash, *vacuous], every)
    except GaveUpError:
        message = "the search gave up before it knew which values the constraints leave possible."
        return ConstraintFindings([Problem(message, code="unchecked"), *vacuous], None)
    named = {space.names[x]: tuple(space[x].values[v] for v in own) for x, own in dead.items()}
    return ConstraintFindings([*_unforeseen(feasible, dead), *vacuous], named)


def _unforeseen(feasible: Feasibility, dead: dict[int, list[int]]) -> Iterator[Problem]:
    """Warn of dead values, but not of those that are surely meant.

    Those are the values that are forbidden outright, and the `no` of a part that every product has.
    """
    for x, values in dead.items():
        variable = feasible.space[x]
        names = [variable.values[value] for value in values if feasible.domains[x] >> value & 1]
        if names and not (variable.label and names == ["no"]):
            which = quote(names[0]) if len(names) == 1 else f"any of {listing(map(quote, names))}"
            message = f"no feasible outcome has {quote(variable.name)} = {which}."
            yield Problem(message, variable.place, "dead-value")


def _vacuous(model: Model) -> Iterator[Problem]:
    for constraint in model.constraints:
        if reason := constraint.why_vacuous(model.space):
            message = f"this constraint forbids nothing: {reason}."
            yield Problem(message, constraint.place, "dead-constraint")
