"""Totals: sums of money or of anything else, which follow from an outcome's values.

A total is the sum of the amounts of its parts whose conditions the outcome meets. It is derived and
never chosen, so only constraints may test it.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Codes, Ints
from logicpref.base.problems import Place
from logicpref.model.domain.conditions import Conditions, Context, meets, rows_meeting
from logicpref.model.domain.intervals import Intervals
from logicpref.model.domain.numbers import EXACT, Value, decimals_in, plain

UnitRange = tuple[int, int]
"""The whole numbers from one to another, both included."""


class Part(NamedTuple):
    """One `total` statement: an amount that counts where the conditions hold."""

    conditions: Conditions
    amount: Decimal


@dataclass(frozen=True)
class Total:
    """One total. Its sums are exact, since they count units of its last decimal, such as cents."""

    name: str
    parts: tuple[Part, ...]
    place: Place | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        limits.TOTAL_UNITS.check(self._reach, f"the total {self.name}", self.place)

    @cached_property
    def _decimals(self) -> int:
        return max((decimals_in(part.amount) for part in self.parts), default=0)

    @cached_property
    def parts_in_units(self) -> list[tuple[Conditions, int]]:
        return [(conditions, int(self._scaled(amount))) for conditions, amount in self.parts]

    @cached_property
    def _parts_by_variable(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for at, part in enumerate(self.parts):
            for x, _ in part.conditions:
                found[x].append(at)
        return dict(found)

    def parts_on(self, variables: Iterable[int]) -> list[tuple[Conditions, int]]:
        """Return those of `parts_in_units` that test one of these variables."""
        positions = {at for x in variables for at in self._parts_by_variable.get(x, ())}
        return [self.parts_in_units[at] for at in sorted(positions)]

    @cached_property
    def _reach(self) -> int:
        """A bound on how far from 0 any sum can be."""
        return sum(abs(units) for _, units in self.parts_in_units)

    def _scaled(self, amount: Decimal) -> Decimal:
        return amount.scaleb(self._decimals, EXACT)

    def amount(self, units: int) -> Decimal:
        """Return the decimal amount of so many units."""
        return Decimal(units).scaleb(-self._decimals, EXACT)

    def units(self, point: Context) -> int:
        """Return one outcome's sum, in units."""
        return sum(units for conditions, units in self.parts_in_units if meets(point, conditions))

    def rise(self, old: Context, new: Context, changed: Iterable[int]) -> int:
        """Return the rise in units between two outcomes that differ only in these variables."""
        parts = self.parts_on(changed)
        return sum(units * (meets(new, where) - meets(old, where)) for where, units in parts)

    def units_of_rows(self, outcomes: Codes) -> Ints:
        sums = np.zeros(len(outcomes), dtype=np.int64)
        for conditions, units in self.parts_in_units:
            sums[rows_meeting(outcomes, conditions)] += units
        return sums

    def bounds(self, outcomes: Codes, assigned: set[int]) -> tuple[Ints, Ints]:
        """Return bounds on each row's sum, in units, if only some variables have values yet."""
        least, most = np.zeros((2, len(outcomes)), dtype=np.int64)
        for conditions, units in self.parts_in_units:
            known = tuple(each for each in conditions if each.variable in assigned)
            may_count, is_sure = rows_meeting(outcomes, known), len(known) == len(conditions)
            least += may_count * (units if is_sure else min(units, 0))
            most += may_count * (units if is_sure else max(units, 0))
        return least, most

    def spans(self, intervals: Intervals) -> list[UnitRange]:
        """Return the ranges of sums, in units, that lie in these intervals."""
        beyond = Decimal(self._reach + 1)
        found = []
        for interval in intervals:
            low = max(self._scaled(interval.low), -beyond)
            high = min(self._scaled(interval.high), beyond)
            first = math.ceil(low) if interval.has_low else math.floor(low) + 1
            last = math.floor(high) if interval.has_high else math.ceil(high) - 1
            if first <= last:
                found.append((first, last))
        return found


def totals_of_rows(totals: Sequence[Total], outcomes: Codes) -> list[dict[str, Value]]:
    """Return each outcome's totals, by name."""
    found: list[dict[str, Value]] = [{} for _ in outcomes]
    for total in totals:
        for own, units in zip(found, total.units_of_rows(outcomes).tolist()):
            own[total.name] = plain(total.amount(units))
    return found
