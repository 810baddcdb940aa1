"""Codes a person's choices, without changing the space that a product was prepared in.

A choice is all that is given for one variable, kind or total. One about a `numbers` variable may
name numbers that the model does not. It is coded in a wider space that has them, and then allows
each of the model's intervals that holds an allowed number. That is exact, since no statement tells
two numbers of one such interval apart.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Ints
from logicpref.base.masks import full, members, pack, unpack
from logicpref.model.constraints.formula import Formula
from logicpref.model.constraints.nogood import Nogood
from logicpref.model.constraints.propositions import conjuncts
from logicpref.model.constraints.protocol import Constraint
from logicpref.model.cpnet.recoding import Recoding
from logicpref.model.domain.condition_specs import ConditionSpec, spec_of
from logicpref.model.domain.conditions import Condition
from logicpref.model.domain.numbers import Value
from logicpref.model.domain.space import Point, Space
from logicpref.model.model import Model
from logicpref.model.transform.given import Given, conditioned_on, features_in


class Selection(NamedTuple):
    """Which outcomes are still wanted.

    Attributes:
        allowed: For each value, in the order of `Space.offsets`, whether an outcome may have it.
        limits: The given constraints that `allowed` cannot express: those on totals, and those that
            ask for some label of a kind.
    """

    allowed: Bools
    limits: tuple[Constraint, ...] = ()

    def within(self, space: Space, conditions: Iterable[tuple[int, int]]) -> "Selection":
        """Return it with each of these variables kept to a set of values."""
        allowed = self.allowed.copy()
        for x, values in conditions:
            allowed[span(space, x)] &= unpack(values, space.sizes[x])
        return Selection(allowed, self.limits)

    def values(self, space: Space, x: int) -> int:
        """Return the set of the allowed values of one variable."""
        return pack(self.allowed[span(space, x)])

    def nogoods(self, space: Space) -> list[Constraint]:
        """Return constraints that forbid the values that are not allowed."""
        narrowed = np.unique(space.owners[~self.allowed]).tolist()
        return [
            Nogood((Condition(x, full(space.sizes[x]) ^ self.values(space, x)),)) for x in narrowed
        ]


def span(space: Space, x: int) -> slice:
    """Return where a variable's values are in the flat list of all values."""
    start = int(space.offsets[x])
    return slice(start, start + space.sizes[x])


def how_many(space: Space, values: Bools) -> Ints:
    """Return how many of these values each variable has."""
    return np.bincount(space.owners[values], minlength=len(space))


class Choice(NamedTuple):
    """All that was given for one variable or total, with a constraint for each of its tests."""

    name: str
    constraints: Sequence[Constraint]

    @property
    def spec(self) -> ConditionSpec:
        return spec_of([each.given.test for each in self.constraints if each.given])

    def __str__(self) -> str:
        return " and ".join(str(each.given) for each in self.constraints)


def specs_of(choices: Iterable[Choice]) -> dict[str, ConditionSpec]:
    """Return some choices in the form that `given` takes."""
    return {choice.name: choice.spec for choice in choices}


class Request:
    """The arguments of one call, coded. `bare` is the model without its constraints.

    Attributes:
        made: The choices that were given.
        asked: The further choices that `why_not` asks about.
        features: The values of the features of the problem.
    """

    def __init__(self, bare: Model, given: Given | None, asked: Given | None = None) -> None:
        wider = conditioned_on(bare, given)
        made = len(wider.constraints)
        self.features: Mapping[str, Value] = features_in(bare, given)
        if asked is not None:
            wider = conditioned_on(wider, asked)
            self.features = {**self.features, **features_in(bare, asked)}
        first = len(wider.constraints) - made
        self.asked, self.made = map(
            _choices, (wider.constraints[:first], wider.constraints[first:])
        )
        self._space, self._wider = bare.space, wider.space

    def selection(self, choices: Iterable[Choice]) -> Selection:
        """Return the outcomes that some of its choices leave."""
        constraints = [each for choice in choices for each in choice.constraints]
        allowed = self._allowed(constraints)
        for x in allowed.keys() & self._space.numeric_domains.keys():
            inside = (self._inside(x, code) for code in range(self._space.sizes[x]))
            allowed[x] = sum(bool(own & allowed[x]) << code for code, own in enumerate(inside))
        limits = tuple(each for each in constraints if not _forbidden_by(each))
        everything = Selection(np.ones(len(self._space.owners), dtype=bool), limits)
        return everything.within(self._space, allowed.items())

    def _allowed(self, constraints: Iterable[Constraint]) -> dict[int, int]:
        """Return the set of codes in the wider space that is left to each variable."""
        allowed = {x: full(self._wider.sizes[x]) for x in self._wider.numeric_domains}
        for x, values in (own for each in constraints for own in _forbidden_by(each)):
            allowed[x] = allowed.get(x, full(self._wider.sizes[x])) & ~values
        return allowed

    def _inside(self, x: int, code: int) -> int:
        return Recoding(self._space, self._wider).mask(x, 1 << code)

    def _codes(self, x: int, code: int) -> list[int]:
        """Return the allowed codes of the wider space that lie in one of the model's."""
        choices = (*self.made, *self.asked)
        allowed = self._allowed(each for choice in choices for each in choice.constraints)
        return members(allowed[x] & self._inside(x, code))

    def is_one_number(self, x: int, code: int) -> bool:
        """Return whether the choices leave just one number of this code."""
        first, *others = self._codes(x, code)
        return not others and self._wider.numeric_domains[x].is_breakpoint(first)

    def is_fixed_within(self, x: int, codes: int) -> bool:
        """Return whether a `numbers` variable is given just one number, of one of these codes."""
        tests = (each.given for choice in self.made for each in choice.constraints if each.given)
        own = [test for name, test in tests if name == self._space.names[x]]
        numbers = [
            test.values[0] for test in own if test.relation == "in" and len(test.values) == 1
        ]
        wider = Recoding(self._space, self._wider).mask(x, codes)
        return any(wider >> self._wider[x].code(number) & 1 for number in numbers)

    def outcome(self, point: Point) -> dict[str, Any]:
        """Decode an outcome. An interval becomes an allowed number, a given one if there is any."""
        codes = list(point)
        for x, domain in self._wider.numeric_domains.items():
            codes[x] = max(self._codes(x, point[x]), key=domain.is_breakpoint)
        return self._wider.decode(codes)


def _forbidden_by(constraint: Constraint) -> list[Condition]:
    """Return the values that a given constraint forbids, or none if it says more than that."""
    if isinstance(constraint, Formula):  # it is about a kind, all of whose labels may be ruled out
        atoms = conjuncts(constraint.needed, holds=True) or []
        return [atom for atom, holds in atoms if isinstance(atom, Condition) and not holds]
    forbidden = constraint.forbidden_values()
    return [forbidden] if forbidden else []


def _choices(constraints: Iterable[Constraint]) -> list[Choice]:
    by_name = defaultdict(list)
    for each in constraints:
        assert each.given
        by_name[each.given.name].append(each)
    return [Choice(name, own) for name, own in by_name.items()]
