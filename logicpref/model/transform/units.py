"""Settles the unit of a variable that has no `unit` statement, and brings two sources to one unit.

Such a variable first takes the unit that the model's own numbers are written in. When the model
meets a table, it takes the unit of its column, and its numbers are converted. A bare number in the
model is taken to be in the column's unit, so it is an error wherever that could be another one.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple

from logicpref.base.errors import InputError
from logicpref.base.phrases import listing
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.rules import Rule
from logicpref.model.cpnet.statements import NetStatement
from logicpref.model.domain.numbers import Value, measure_of, number_of, plain
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.space import Outcome, Space
from logicpref.model.domain.units import (
    are_alike,
    common_unit,
    converted,
    converts,
    is_money_or_percent,
)
from logicpref.model.domain.variable import UnitOrigin, Variable, unit_statement
from logicpref.model.model import Model
from logicpref.model.parts.utility import Slope, Spread


class ColumnUnit(NamedTuple):
    """The `unit` that a column was read in, if any, and whether its cells had several.

    Numbers that are all at most 1 `may_be_fractions`, as which spreadsheets store percentages.
    """

    unit: str | None = None
    is_mixed: bool = False
    may_be_fractions: bool = False


@dataclass(frozen=True)
class _Recorder(Variable):
    """A variable on trial. It records the unit of each number, or None for a bare one."""

    written: set[str | None] = field(default_factory=set, compare=False)

    def number(self, value: Value) -> Decimal:
        number, unit = measure_of(value)
        if number or unit:  # zero is the same in every unit
            self.written.add(unit)
        return number


def space_for(declared: Space, code: Callable[[Space], object]) -> Space:
    """Return the space with the numbers that `code` meets, and the units that they imply."""
    recorders = {
        x: _Recorder(v.name, v.values)
        for x, v in enumerate(declared.variables)
        if v.numeric_domain and not v.unit
    }
    trial = declared.with_variables(recorders).extended_by(code)
    implied = {x: _as_written(declared[x], each.written) for x, each in recorders.items()}
    space = declared.with_variables(implied)
    if any(variable.unit_origin == "several units" for variable in implied.values()):
        return space.extended_by(code)  # the trial did not convert
    return space.with_numeric_domains(trial.numeric_domains)


def _as_written(variable: Variable, written: set[str | None]) -> Variable:
    """Return the variable with the unit that its numbers are written in."""
    units = sorted(unit for unit in written if unit)
    if not units:
        return variable
    if other := next((unit for unit in units if not converts(unit, units[0])), None):
        message = f"{variable.name} has numbers in {units[0]} and in {other}, which do not convert."
        raise InputError(f"{message} Write them all in one.", variable.place, "bad-number")
    origin: UnitOrigin = "some numbers" if None in written else "all numbers"
    if not are_alike(units):
        origin = "several units"
        if None in written:
            raise InputError(
                f"{variable.name} has numbers in {listing(units)}, and some with no unit. Say what "
                f"those are in, as in {unit_statement(variable.name, common_unit(units))!r}.",
                variable.place,
                "bad-number",
            )
    return replace(variable, unit=common_unit(units), unit_origin=origin)


def in_units(model: Model, columns: Mapping[int, ColumnUnit]) -> Model:
    """Return the model with each of these variables in the unit of its column.

    A column of a variable with a `unit` statement must have been read in that unit already.
    """
    variables = {
        x: _for_column(model, x, column)
        for x, column in columns.items()
        if (model.space[x].unit or column.unit) and not model.space[x].has_stated_unit
    }
    return _with_variables(model, variables)


def in_common_units(model: Model, data: Model) -> tuple[Model, Model]:
    """Return a model and some data, with each variable that both have in one unit.

    That is the unit which the model states, or else that of the data.
    """
    theirs = {variable.name: variable for variable in data.space.variables}
    columns = {
        x: ColumnUnit(other.measured_in, other.unit_origin == "several units")
        for x, name in enumerate(model.space.names)
        if (other := theirs.get(name))
    }
    model = in_units(model, columns)
    return model, converted_to(data, model.units)


def converted_to(model: Model, units: Mapping[str, str]) -> Model:
    """Return the model with these units, by name, for the variables that have another one."""
    variables = {}
    for x, own in enumerate(model.space.variables):
        if own.unit and (unit := units.get(own.name, own.unit)) != own.unit:
            is_listed = not (own.numeric_domain or own.units_of_values)
            if not converts(own.unit, unit) or (is_listed and not are_alike([own.unit, unit])):
                message = f"{own.name} is in {own.unit} here, and in {unit} in the other file."
                raise InputError(f"{message} Write both in one unit.", own.place, "bad-number")
            variables[x] = replace(own, unit=unit)
    return _with_variables(model, variables)


def with_units_stated(model: Model) -> Model:
    """Return the model as it would be read back from a file, which has a `unit` for each unit."""
    variables = enumerate(model.space.variables)
    return _with_variables(model, {x: replace(v, unit_origin="statement") for x, v in variables})


def _require_convertible(variable: Variable, unit: str) -> None:
    if variable.unit and not converts(variable.unit, unit):
        raise InputError(
            f"the model has {variable.name} in {variable.unit} and the table has it in {unit}, "
            "which do not convert. Write both in one.",
            variable.place,
            "bad-number",
        )


def _for_column(model: Model, x: int, column: ColumnUnit) -> Variable:
    """Return the variable in its column's unit, unless a number could then be misread."""
    variable = model.space[x]
    name, own = variable.name, variable.unit
    if column.unit is None:
        if own == "%" and column.may_be_fractions:
            raise InputError(
                f"the model has {name} in %, but its column has bare numbers up to 1. If 0.25 "
                f"there means 25%, write the model's numbers so too. Otherwise add "
                f"{unit_statement(name, own)!r}.",
                variable.place,
                "bad-number",
            )
        if own and not is_money_or_percent(own):
            raise InputError(
                f"the model has {name} in {own}, but its column has no unit. Say which unit the "
                f"column is in, as in {unit_statement(name, own)!r}.",
                variable.place,
                "bad-number",
            )
        return variable
    _require_convertible(variable, column.unit)
    is_in_doubt = column.is_mixed or not are_alike([column.unit, own or column.unit])
    if is_in_doubt and _has_bare_numbers(model, x):
        meant = (
            repr(unit_statement(name, unit)) for unit in dict.fromkeys([own, column.unit]) if unit
        )
        raise InputError(
            f"the model has a number for {name} with no unit, and its column is in "
            f"{'several units' if column.is_mixed else f'{column.unit} and not {own}'}. Say which "
            f"unit the model means, as in {' or '.join(meant)}.",
            variable.place,
            "bad-number",
        )
    if is_in_doubt:
        return replace(variable, unit=column.unit, unit_origin="several units")
    return replace(
        variable, unit=column.unit, unit_origin=variable.unit_origin if own else "all numbers"
    )


def _has_bare_numbers(model: Model, x: int) -> bool:
    """Return whether the model says anything of a `numbers` variable that depends on its unit."""
    variable = model.space[x]
    if not variable.numeric_domain:
        return not variable.units_of_values
    if variable.unit:
        return variable.unit_origin == "some numbers"
    if any(isinstance(part, Slope) and part.variable == x for part in model.utility_parts):
        return True
    centres = (rule.direction.centre for rule in model.net.rules_of[x] if rule.direction)
    return any([*variable.numeric_domain.breakpoints, *centres])


def _with_variables(model: Model, variables: Mapping[int, Variable]) -> Model:
    """Return the model with variables that differ from its own in their units.

    Conversion keeps the order of the numbers, so every code keeps its meaning.
    """
    old = model.space
    changed = {
        x: new
        for x, new in variables.items()
        if (new.unit, new.unit_origin) != (old[x].unit, old[x].unit_origin)
    }
    if not changed:
        return model

    def number(x: int, value: Decimal) -> Decimal:
        unit, target = old[x].unit, changed[x].unit if x in changed else None
        return converted(value, unit, target) if unit and target else value

    def statement(each: NetStatement) -> NetStatement:
        if isinstance(each, Rule) and each.direction and each.direction.centre is not None:
            centre = number(each.variable, each.direction.centre)
            return replace(each, direction=each.direction._replace(centre=centre))
        return each

    def outcome(values: Outcome) -> Outcome:
        numbers = {old.names[x]: x for x in changed if x in old.numeric_domains}
        return {**values, **{n: plain(number(x, number_of(values[n]))) for n, x in numbers.items()}}

    def slope(each: Slope) -> Slope:
        return each._replace(
            amount=each.amount / float(number(each.variable, Decimal(1))),
            low=number(each.variable, each.low),
            high=number(each.variable, each.high),
        )

    def spread(each: Spread) -> Spread:
        if not isinstance(each.part, Slope):
            return each
        part = slope(each.part)
        deviation, shift = each.deviation * part.amount, each.shift * part.amount
        return Spread(part._replace(amount=1), deviation, shift, each.taste)

    for x in changed.keys() & old.numeric_domains.keys():
        breakpoints = old.numeric_domains[x].breakpoints
        domain = NumericDomain.through(number(x, each) for each in breakpoints)
        if len(domain.breakpoints) < len(breakpoints):
            message = f"two numbers of {old.names[x]} are too close to tell apart in another unit."
            raise InputError(f"{message} Round them.", old[x].place, "bad-number")
        changed[x] = replace(changed[x], values=domain)
    return replace(
        model,
        net=Net.of(old.with_variables(changed), list(map(statement, model.net.statements))),
        queries=tuple(
            replace(q, better=outcome(q.better), worse=outcome(q.worse)) for q in model.queries
        ),
        slopes=tuple(map(slope, model.slopes)),
        spreads=tuple(map(spread, model.spreads)),
        ranges={x: (number(x, low), number(x, high)) for x, (low, high) in model.ranges.items()},
    )
