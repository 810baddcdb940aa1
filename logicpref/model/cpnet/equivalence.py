"""Classes of equally good values. Outcomes that differ only within classes are equivalent.

Moves treat the members of a class alike, and none leads from one member to another. So a search
first puts each value's *representative*, the first member of its class, in its place.
"""

import operator
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from logicpref.base.arrays import Codes
from logicpref.base.masks import lowest, mask_of, members
from logicpref.model.cpnet.move import Change, Step, after
from logicpref.model.cpnet.rules import Rule
from logicpref.model.cpnet.statements import Indifference
from logicpref.model.domain.conditions import Condition, Conditions
from logicpref.model.domain.space import Point


class Classes:
    """The equivalence classes of each variable's values. It is true if any has several members."""

    def __init__(self, sizes: Sequence[int], indifferences: Iterable[Indifference]) -> None:
        self._masks: dict[int, list[int]] = {}
        for each in indifferences:
            x = each.variable
            if each.values.bit_count() > 1:
                merged = self.widened(x, each.values)
                masks = self._masks.setdefault(x, [1 << value for value in range(sizes[x])])
                for value in members(merged):
                    masks[value] = merged

    def __bool__(self) -> bool:
        return bool(self._masks)

    @property
    def variables(self) -> Collection[int]:
        """The variables that have a class of several values."""
        return self._masks.keys()

    def of(self, variable: int, value: int) -> int:
        """Return the set of the values in a value's class."""
        return self._masks[variable][value] if variable in self._masks else 1 << value

    def widened(self, variable: int, values: int) -> int:
        """Return these values, together with all that are as good as one of them."""
        if variable not in self._masks:
            return values
        return reduce(operator.or_, (self.of(variable, value) for value in members(values)), 0)

    def parted_by(self, condition: Condition) -> bool:
        """Return whether a condition holds for some members of a class, and not for others."""
        return self.widened(*condition) != condition.values

    def within(self, other: "Classes", variable: int) -> bool:
        """Return whether each class of this variable lies inside one of the other's classes."""
        masks = enumerate(self._masks.get(variable, ()))
        return not any(mask & ~other.of(variable, value) for value, mask in masks)

    def representative(self, variable: int, value: int) -> int:
        return lowest(self.of(variable, value))

    def point(self, point: Point) -> Point:
        """Return the equivalent outcome that has only representatives."""
        if not self._masks:
            return point
        return after(point, tuple(Change(x, self.representative(x, point[x])) for x in self._masks))

    def rows(self, outcomes: Codes) -> Codes:
        """Do what `point` does, for each row of a code array."""
        if not self._masks:
            return outcomes
        outcomes = outcomes.copy()
        for x, masks in self._masks.items():
            outcomes[:, x] = np.array(list(map(lowest, masks)))[outcomes[:, x]]
        return outcomes

    def steps(self, start: Point, steps: list[Step], end: Point | None = None) -> list[Step]:
        """The same steps, without changes that stay within a class.

        Each new value is a representative, or the member that `end` has.
        """
        if not self._masks:
            return steps
        current = list(start)
        found = []
        for step in steps:
            changes = []
            for x, value in step:
                new_class = self.of(x, value)
                if not new_class >> current[x] & 1:
                    current[x] = end[x] if end and new_class >> end[x] & 1 else lowest(new_class)
                    changes.append(Change(x, current[x]))
            found.append(tuple(changes))
        return found

    def by_representatives(self, variable: int, values: int) -> int:
        """Return the union of the classes whose representatives are among these values."""
        kept = (value for value in members(values) if value == self.representative(variable, value))
        return self.widened(variable, mask_of(kept))

    def equivalent_to(self, point: Point) -> Conditions:
        """Return the conditions that just the outcomes equivalent to this one meet."""
        return tuple([Condition(x, self.of(x, value)) for x, value in enumerate(point)])

    def rule(self, rule: Rule) -> Rule:
        """Return the rule with whole classes in its tiers."""
        if rule.variable not in self._masks:
            return rule
        tiers = (members(self.widened(rule.variable, mask_of(tier))) for tier in rule.tiers)
        return replace(rule, tiers=tuple(map(tuple, tiers)))
