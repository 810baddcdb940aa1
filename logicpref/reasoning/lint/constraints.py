"""Finds likely mistakes in constraints: those that leave nothing, too little, or everything."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from logicpref.base.errors import GaveUpError, InfeasibleError
from logicpref.base.phrases import listing
from logicpref.base.problems import Problem
from logicpref.feasibility.backbone import dead_values
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.solving import require_some
from logicpref.model.constraints.allow import AllowTable
from logicpref.model.domain.quoting import quote
from logicpref.model.model import Model
from logicpref.model.transform.finite import statements_of
from logicpref.solvers.deadline import Deadline
from logicpref.tables.table import normalized

DeadValues = dict[str, tuple[str, ...]]


class ConstraintFindings(NamedTuple):
    """The `warnings`, and the values that nothing feasible has, or None if that is not known."""

    warnings: list[Problem]
    dead_values: DeadValues | None


def check_constraints(model: Model, deadline: Deadline) -> ConstraintFindings:
    """Find what holds in every problem. So the constraints that test features are left out."""
    slips = [*_vacuous(model), *_spelled_alike(model)]
    always = [each for each in model.constraints if not each.tested_features()]
    if not always:
        return ConstraintFindings(slips, {})
    feasible = Feasibility.of(statements_of(model.with_constraints(always)))
    space = feasible.space
    try:
        require_some(feasible, deadline)
        dead = dead_values(feasible, deadline)
    except InfeasibleError as error:
        clash = Problem(error.args[0], max(error.places, default=None), "infeasible")
        every = {v.name: tuple(v.values) for v in space.variables if not v.numeric_domain}
        return ConstraintFindings([clash, *slips], every)
    except GaveUpError:
        message = "the search gave up before it knew which values the constraints leave possible."
        return ConstraintFindings([Problem(message, code="unchecked"), *slips], None)
    named = {space.names[x]: tuple(space[x].values[v] for v in own) for x, own in dead.items()}
    return ConstraintFindings([*_unforeseen(feasible, dead), *slips], named)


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


def _spelled_alike(model: Model) -> Iterator[Problem]:
    """Warn where tables, as from two spreadsheets, seem to spell one name in two ways."""
    space = model.space
    tables = (each for each in model.constraints if isinstance(each, AllowTable))
    uses = Counter(space.names[x] for table in tables for x in table.variables)
    advice = "but differ only in letter case or spacing. If they are one, spell them alike."
    for first, second in _twins(space.names if uses else ()):
        if first in uses or second in uses:
            message = f"{quote(first)} and {quote(second)} are two variables, {advice}"
            yield Problem(message, space[space.index[second]].place, "spelled-alike")
    for variable in (own for own in space.variables if uses[own.name] > 1):
        for first, second in _twins(variable.values):
            pair = f"{quote(first)} and {quote(second)}"
            message = f"{pair} are two values of {quote(variable.name)}, {advice}"
            yield Problem(message, variable.place, "spelled-alike")


def _twins(names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield each name that differs from an earlier one only in case or spaces, after that one."""
    seen: dict[str, str] = {}
    for name in names:
        if (first := seen.setdefault(normalized(name).replace(" ", ""), name)) != name:
            yield first, name
