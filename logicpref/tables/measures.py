"""Brings the numbers of a column to one unit: the one that is asked for, or else its commonest.

A cell without a unit among cells that have one is the hard case, since `128` beside `1 TB` is no
number of terabytes. It is in the unit that the model or the column's name states. Failing that, it
is in the column's only unit, but only if its size fits the other cells. Otherwise it is an error.
"""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools
from logicpref.base.errors import CsvError
from logicpref.base.phrases import listing
from logicpref.model.domain.units import (
    UNITS,
    are_alike,
    converted,
    converts,
    is_money_or_percent,
    unit_in_name,
)
from logicpref.model.domain.variable import unit_statement
from logicpref.model.transform.units import ColumnUnit
from logicpref.tables.table import Column

_FITTING_RATIO = 2  # below that of the nearest units that shops mix: kg to lb, and inches to cm


class UnitError(CsvError):
    """The cells of a column cannot be brought to one unit."""


class Numbers(NamedTuple):
    """The number of each level, if it is one; notes on how they were read; and their unit."""

    of_levels: list[Decimal | None]
    notes: list[str]
    read_in: ColumnUnit


def unit_of_bare_column(column: Column, stated: str | None) -> ColumnUnit:
    """Return the unit of a column in which no cell has one."""
    return ColumnUnit(stated or unit_in_name(column.name))


def in_one_unit(
    column: Column, found: list[Decimal | None], units: Sequence[str | None], stated: str | None
) -> Numbers:
    """Convert the number of each level from its own unit."""
    rows: Counter[str] = Counter()
    if any(units):
        for unit, times in zip(units, np.bincount(column.codes).tolist()):
            if unit and times:
                rows[unit] += times
    if not rows:
        return Numbers(found, [], unit_of_bare_column(column, stated))
    # Of equally common units the smallest comes first, so the order of the rows plays no part.
    used = sorted(rows, key=lambda unit: (-rows[unit], UNITS[unit].size, unit))
    _require_convertible(column, units, used, stated)
    if (named := unit_in_name(column.name)) and converts(named, used[0]):
        stated = stated or named
    target = stated or used[0]
    bare_unit = _unit_of_bare_cells(column, found, units, used, stated)
    if are_alike([*used, target]):
        return Numbers(found, [], ColumnUnit(target))
    numbers = [
        converted(number, unit or bare_unit, target) if number and unit in (*used, None) else number
        for number, unit in zip(found, units)
    ]
    others = listing(unit for unit in used if not are_alike([unit, target]))
    note = f"In {column.name}, numbers in {others} are converted to {target}."
    return Numbers(numbers, [note], ColumnUnit(target, is_mixed=not stated))


def _require_convertible(
    column: Column, units: Sequence[str | None], used: list[str], stated: str | None
) -> None:
    target = stated or used[0]
    if wrong := [unit for unit in used if not converts(unit, target)]:
        levels = np.array([unit == wrong[0] for unit in units])
        where = "the model has it" if stated else "other cells are"
        message = f"{{}} is in {wrong[0]}, but {where} in {target}. Convert them all to one."
        raise _error(column, levels, message)


def _unit_of_bare_cells(
    column: Column,
    found: list[Decimal | None],
    units: Sequence[str | None],
    used: list[str],
    stated: str | None,
) -> str:
    """Return the unit of the cells that have none, by the rule in the module's docstring."""
    own = used[0]
    if is_money_or_percent(own):
        return own
    is_bare = np.array([bool(number) and not unit for number, unit in zip(found, units)])
    if not is_bare[column.codes].any():
        return own
    bare = [abs(number) for number, flag in zip(found, is_bare) if number and flag]
    sizes = [abs(converted(n, unit, own)) for n, unit in zip(found, units) if n and unit in used]

    def fit(unit: str) -> bool:
        low, high = (converted(end(bare), unit, own) for end in (min, max))
        least, most = min(sizes, default=0), max(sizes, default=0)
        return least <= low * _FITTING_RATIO and high <= most * _FITTING_RATIO

    is_like_the_others = are_alike(used) and fit(own)
    if stated and (fit(stated) or not is_like_the_others):
        return stated
    if is_like_the_others and not stated:
        return own
    if stated:
        message = f"{{}} has no unit, and may be in {own} like other cells, or in {stated}."
        raise _error(column, is_bare, f"{message} Write its unit there.")
    likely = _likeliest_unit(own, max(sizes, default=Decimal(1)) / max(bare))
    raise _error(
        column,
        is_bare,
        f"{{}} has no unit, but other cells are in {listing(used)}. Write its unit there, or say "
        f"in the model what such cells are in, as in {unit_statement(column.name, likely)!r}.",
    )


def _error(column: Column, levels: Bools, message: str) -> UnitError:
    return UnitError(column.error(levels[column.codes], message).problems)


def _likeliest_unit(unit: str, ratio: Decimal) -> str:
    """Return the unit nearest to `ratio` times this one, of those a power of 1,000 from it."""
    steps = {UNITS[unit].size * Fraction(1000) ** power: power for power in range(-3, 4)}
    near = (each for each in UNITS if converts(each, unit) and UNITS[each].size in steps)
    return min(near, key=lambda each: abs(3 * steps[UNITS[each].size] - ratio.log10()))
