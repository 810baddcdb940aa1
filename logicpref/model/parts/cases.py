"""The case base: past problems, their features, and the best solutions that are known for them.

The feedback on a case is not here, but in the comparisons that name it.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import isfinite
from typing import Literal, NamedTuple

import numpy as np

from logicpref.base.arguments import require_type
from logicpref.base.arrays import ArrayRecord, Floats
from logicpref.base.errors import InputError
from logicpref.base.names import index_of, position
from logicpref.model.domain.numbers import number_text, text_of, unit_of
from logicpref.model.domain.quoting import quote
from logicpref.model.domain.space import Point
from logicpref.model.domain.taxonomy import Taxonomy, codes_by_kind, misplaced_kind
from logicpref.model.domain.variable import number_in
from logicpref.model.parts.comparisons import NO_CASE

LARGEST_FEATURE = 1e30  # sums of squared differences then stay finite

_NUMBER = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")


def number(text: str) -> float:
    """Parse a finite ASCII decimal, with an optional exponent."""
    if not (_NUMBER.fullmatch(text) and isfinite(value := float(text))):
        message = f"{str(text)!r} is not a finite number such as 2, -0.5 or 1e-3."
        raise InputError(message, code="bad-number")
    return value


@dataclass(frozen=True)
class Feature:
    """Something that describes a problem: a number, a place on a scale, or one of some names."""

    name: str
    kind: Literal["number", "ordered", "nominal"]
    values: tuple[str, ...] = ()
    unit: str | None = None
    kinds: Taxonomy = ()

    @cached_property
    def index(self) -> dict[str, int]:
        return index_of(self.values)

    @cached_property
    def value_kinds(self) -> dict[str, list[int]]:
        """The codes of the values under each of its kinds."""
        return codes_by_kind(self.kinds)

    def codes(self, value: str) -> Sequence[float]:
        """Return the code of a value, or the codes of all the values under a kind."""
        return self.value_kinds.get(str(value)) or [self.code(value)]

    def code(self, value: str | float) -> float:
        """Return the number itself, or the position of a named value."""
        if self.kind == "number":
            if self.unit and unit_of(str(value)):
                value = text_of(number_in(self.unit, self.name, value))
            if abs(amount := number(str(value))) > LARGEST_FEATURE:
                message = f"{self.name} is past the limit of {LARGEST_FEATURE:g}."
                raise InputError(message, code="bad-number")
            return amount
        if codes := self.value_kinds.get(str(value)):
            advice = "Kinds are no part of an outcome or a problem, so name one of these values."
            raise misplaced_kind(str(value), self.name, (self.values[c] for c in codes), advice)
        return position(str(value), self.index, f"{self.name} has no value")

    def spelled(self, code: float) -> str:
        """Return a coded value as a `.cpn` file has it."""
        return number_text(code) if self.kind == "number" else quote(self.values[int(code)])


class KnownSolution(NamedTuple):
    """The best outcome of a case, or of `NO_CASE`. It was observed `weight` times."""

    case: int
    point: Point
    weight: float = 1.0


@dataclass(frozen=True, eq=False)
class Cases(ArrayRecord):
    """`values[case, feature]` is a feature's code, or NaN where it is missing."""

    features: tuple[Feature, ...] = ()
    names: tuple[str, ...] = ()
    values: Floats = field(default_factory=lambda: np.empty((0, 0)))
    solutions: tuple[KnownSolution, ...] = ()

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def index(self) -> dict[str, int]:
        return index_of(self.names)

    @cached_property
    def feature_index(self) -> dict[str, int]:
        return index_of([feature.name for feature in self.features])

    @cached_property
    def weights(self) -> Floats:
        """The weight of each case: that of its heaviest solution, or 1 if it has no solution."""
        weights = np.zeros(len(self))
        for case, _, weight in self.solutions:
            if case != NO_CASE:
                weights[case] = max(weights[case], weight)
        return np.where(weights > 0, weights, 1.0)

    @cached_property
    def counts(self) -> Floats:
        """How many cases each one stands for, which is normally its weight.

        If the weights of the solved cases average under 1, they are scaled up to that, so that
        shares which sum to 1 do not make the whole case base count as a single case.
        """
        counts = self.weights.copy()
        if solved := sorted({solution.case for solution in self.solutions} - {NO_CASE}):
            counts[solved] /= min(1, counts[solved].mean())
        return counts

    def find(self, name: str) -> int:
        return position(name, self.index, "there is no case")

    def problem(self, features: Mapping[str, str | float]) -> Floats:
        """Code a problem as a row like those of `values`."""
        require_type("a problem", features, Mapping, "a dict of features")
        row = np.full(len(self.features), np.nan)
        for name, value in features.items():
            column = position(name, self.feature_index, "there is no feature")
            row[column] = self.features[column].code(value)
        return row
