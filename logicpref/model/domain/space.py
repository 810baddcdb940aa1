"""`Space`: a model's variables, and the translation between its outcomes and integer codes.

A `numbers` variable has a code only for the numbers that are in use. So anything with new numbers
is coded in two passes: `extended_by` runs the coding once to collect them, and returns a space in
which it can then run for real.
"""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from math import prod
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from logicpref.base import limits
from logicpref.base.arguments import require_items
from logicpref.base.arrays import Codes, Floats, Ints, present
from logicpref.base.errors import InputError
from logicpref.base.masks import strides_of
from logicpref.base.names import canonical, index_of, position
from logicpref.base.phrases import count, listing
from logicpref.model.domain.numbers import Value
from logicpref.model.domain.numeric_domain import GrowingNumericDomain, NumericDomain
from logicpref.model.domain.taxonomy import misplaced_kind
from logicpref.model.domain.variable import Variable

Point: TypeAlias = tuple[int, ...]
"""One outcome, coded."""
Outcome: TypeAlias = Mapping[str, Any]
"""One outcome by names: text for a listed value, and a number for a `numbers` variable."""

OutcomeLike: TypeAlias = str | Mapping[str, Value] | Sequence[Value] | Set[str] | NDArray[Any]
"""An outcome's name, its values by variable or position, its set of labels, or a code array."""


@dataclass(frozen=True)
class Space:
    """The variables of a model, in the order of positional outcomes."""

    variables: tuple[Variable, ...]

    def __post_init__(self) -> None:
        limits.VARIABLES.check(len(self.index), "the model")

    def __len__(self) -> int:
        return len(self.variables)

    def __getitem__(self, variable: int) -> Variable:
        return self.variables[variable]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return tuple(len(variable.values) for variable in self.variables)

    @cached_property
    def index(self) -> dict[str, int]:
        return index_of(self.names)

    @cached_property
    def numeric_domains(self) -> dict[int, NumericDomain]:
        """The domain of each `numbers` variable, by the variable's position."""
        return {
            x: v.numeric_domain
            for x, v in enumerate(self.variables)
            if v.numeric_domain is not None
        }

    @property
    def is_finite(self) -> bool:
        """Whether each code stands for one value, and none for a whole interval of numbers."""
        return all(domain.samples for domain in self.numeric_domains.values())

    def with_numeric_domains(self, domains: Mapping[int, NumericDomain]) -> "Space":
        """Return the space with other domains for these `numbers` variables."""
        if all(self.numeric_domains[x] == domain for x, domain in domains.items()):
            return self
        return self.with_variables({x: replace(self[x], values=own) for x, own in domains.items()})

    def with_variables(self, changed: Mapping[int, Variable]) -> "Space":
        """Return the space with other variables at these positions."""
        if not changed:
            return self
        return Space(tuple(changed.get(x, own) for x, own in enumerate(self.variables)))

    @cached_property
    def units(self) -> dict[str, str]:
        """The unit of each variable that has one, by the variable's name."""
        return {variable.name: variable.unit for variable in self.variables if variable.unit}

    @cached_property
    def label_kinds(self) -> dict[str, list[int]]:
        """For each kind of labels, the positions of all the labels under it."""
        found: dict[str, list[int]] = {}
        for x, variable in enumerate(self.variables):
            for kind in variable.kinds[-1] if variable.label and variable.kinds else ():
                found.setdefault(kind, []).append(x)
        return found

    def opened(self) -> "Space":
        """Return a space that takes any numbers and records them, to find out which are in use."""
        return self.with_numeric_domains(
            {x: GrowingNumericDomain(name=self.names[x]) for x in self.numeric_domains}
        )

    def extended_by(self, code: Callable[["Space"], object]) -> "Space":
        """Return this space with a breakpoint at each number that `code` meets as it runs."""
        if not self.numeric_domains:
            return self
        trial = self.opened()
        code(trial)
        seen = {
            x: cast(GrowingNumericDomain, domain).seen
            for x, domain in trial.numeric_domains.items()
        }
        return self.with_numeric_domains(
            {
                x: NumericDomain.through([*self.numeric_domains[x].breakpoints, *seen[x]])
                for x in seen
            }
        )

    def numbers_in(self, *outcomes: "Outcome") -> dict[int, list[Decimal]]:
        """Return the numbers that some outcomes, whole or not, give each `numbers` variable."""
        names = {x: self.names[x] for x in self.numeric_domains}
        return {x: [self[x].number(o[n]) for o in outcomes if n in o] for x, n in names.items()}

    def require_listed(self, purpose: str, advice: str) -> None:
        """Raise an error if some variable is any number, for work that must list every value."""
        if self.numeric_domains:
            names = listing(self.names[x] for x in self.numeric_domains)
            message = f"{purpose} needs listed values, but {names} can be any number. "
            raise InputError(
                message + advice, self[min(self.numeric_domains)].place, "bad-statement"
            )

    @cached_property
    def size(self) -> int:
        """The number of outcomes."""
        return prod(self.sizes)

    @cached_property
    def offsets(self) -> Ints:
        """Where each variable starts in the flat list of all values of all variables."""
        return np.cumsum([0, *self.sizes[:-1]])

    @cached_property
    def owners(self) -> Ints:
        """The variable of each entry in the flat list of all values."""
        return np.repeat(np.arange(len(self)), self.sizes)

    def one_hot(self, outcomes: Codes) -> Floats:
        """Return a row for each outcome, with a 1 at each of its values in the flat list."""
        rows = np.zeros((len(outcomes), len(self.owners)), dtype=np.float32)
        np.put_along_axis(rows, outcomes + self.offsets, 1, axis=1)
        return rows

    def numbered(self, start: int, stop: int) -> Codes:
        """Return the outcomes `start..stop-1`, counted with the last variable changing fastest."""
        numbers = np.arange(start, min(stop, self.size))[:, np.newaxis]
        return np.asarray(numbers // np.array(strides_of(self.sizes)) % self.sizes, dtype=np.int16)

    def least(self, amounts: Floats) -> Point:
        """Return the outcome with the least sum, given an amount per entry of the flat list."""
        return tuple([int(own.argmin()) for own in np.split(amounts, self.offsets[1:])])

    def neighbours(self, point: Sequence[int] | Codes) -> Codes:
        """Return the outcomes that differ from this one in a single variable."""
        owners = self.owners
        values = np.arange(len(owners)) - self.offsets[owners]
        other = values != np.asarray(point)[owners]
        rows = np.tile(np.asarray(point, dtype=np.int16), (int(other.sum()), 1))
        rows[np.arange(len(rows)), owners[other]] = values[other]
        return rows

    def find(self, name: str) -> int:
        if self.label_kinds and (labels := self.label_kinds.get(canonical(name))):
            advice = "Kinds are no part of an outcome, and only 'forbid', 'require' and given "
            advice += "conditions can test this one. Name its labels here."
            raise misplaced_kind(name, "labels", (self.names[x] for x in labels), advice)
        return position(name, self.index, "there is no variable")

    def label(self, name: str) -> int:
        variable = self.find(name)
        if not self[variable].label:
            message = f"{name} is not a label: write {name} = {self[variable].values[0]}."
            raise InputError(message, code="bad-outcome")
        return variable

    def settings(self, values: Mapping[str, Value]) -> dict[int, int]:
        """Return the codes of the values of some variables, by the variables' positions."""
        return {(x := self.find(name)): self[x].code(value) for name, value in values.items()}

    def complete(self, settings: Mapping[int, int], *, labels_off: bool = False) -> Point:
        """Return the outcome with these values. With `labels_off`, a label left out is `no`."""
        if len(settings) < len(self):
            left_out = (v for x, v in enumerate(self.variables) if x not in settings)
            if missing := [v.name for v in left_out if not (labels_off and v.label)]:
                message = f"an outcome gives every variable; this lacks {listing(missing)}."
                raise InputError(message, code="bad-outcome")
        return tuple([settings.get(x, 0) for x in range(len(self))])

    def require_length(self, length: int) -> None:
        if length != len(self):
            raise InputError(
                f"this outcome has {count(length, 'value')}, but the model has "
                f"{count(len(self), 'variable')}: {listing(self.names)}.",
                code="bad-outcome",
            )

    def point(self, outcome: OutcomeLike) -> Point:
        """Return the codes of one outcome."""
        if isinstance(outcome, np.ndarray) and self.holds_codes(outcome):
            return self._coded_point(outcome)
        if isinstance(outcome, Mapping):
            with suppress(KeyError, TypeError):  # the usual cases, several times faster
                if len(outcome) == len(self) and self.numeric_domains:
                    return tuple([v.code(outcome[v.name]) for v in self.variables])
                if len(outcome) == len(self):
                    return tuple([v.index[outcome[v.name]] for v in self.variables])  # type: ignore[index]
            return self.complete(self.settings(outcome))
        if isinstance(outcome, Set):
            return self.complete({self.label(name): 1 for name in outcome}, labels_off=True)
        if isinstance(outcome, str) or not isinstance(outcome, Sequence | np.ndarray):
            raise InputError(f"{outcome!r} is not an outcome: give a value for each variable.")
        self.require_length(len(outcome))
        return tuple(variable.code(value) for variable, value in zip(self.variables, outcome))

    def holds_codes(self, outcomes: object) -> bool:
        """Return whether these are codes. With `numbers` variables, only an int16 array is."""
        if not isinstance(outcomes, np.ndarray):
            return False
        return (
            bool(outcomes.dtype == np.int16)
            if self.numeric_domains
            else outcomes.dtype.kind not in "UO"
        )

    def _coded_point(self, codes: NDArray[Any]) -> Point:
        """For one row, plain Python checks the codes sooner than numpy does."""
        if codes.shape == (len(self),) and codes.dtype.kind in "iu" and not self.numeric_domains:
            point = tuple(codes.tolist())
            if min(point) >= 0 and all(map(operator.lt, point, self.sizes)):
                return point
        return tuple(self.encode(codes[np.newaxis])[0].tolist())

    def encode(self, outcomes: Iterable[OutcomeLike]) -> Codes:
        """Return outcomes as a code array, one a row. A code array is only checked."""
        require_items("outcomes", outcomes)
        if not (isinstance(outcomes, np.ndarray) and self.holds_codes(outcomes)):
            return self.stack([self.point(outcome) for outcome in outcomes])
        if outcomes.ndim != 2 or outcomes.dtype.kind not in "iub":
            raise InputError("a code array holds integers, with a row for each outcome.")
        self.require_length(outcomes.shape[1])
        if outcomes.size and not self._in_domains(outcomes):
            raise InputError("a code is the position of a value in its domain, counted from 0.")
        return outcomes.astype(np.int16, copy=False)

    def _in_domains(self, outcomes: Ints) -> bool:
        in_gaps = (
            not domain.is_breakpoint(code)
            for x, domain in self.numeric_domains.items()
            for code in present(outcomes[:, x].clip(0))
        )
        if outcomes.min() < 0 or any(in_gaps):
            return False
        # The first test is far quicker, and settles it where all domains are as large.
        return bool(outcomes.max() < min(self.sizes) or (outcomes < self.sizes).all())

    def stack(self, points: Sequence[Sequence[int]]) -> Codes:
        return np.array(points, dtype=np.int16).reshape(len(points), len(self))

    def decode(self, point: Iterable[int]) -> dict[str, Any]:
        """Return a coded outcome as a dict from each variable's name to its value."""
        if self.numeric_domains:
            return {v.name: v.value(int(code)) for v, code in zip(self.variables, point)}
        return {v.name: v.values[code] for v, code in zip(self.variables, point)}

    def describe(self, settings: Iterable[tuple[int, int]]) -> str:
        return ", ".join(f"{self[x].name} = {self[x].values[value]}" for x, value in settings)
