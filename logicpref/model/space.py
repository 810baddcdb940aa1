"""Variables with finite domains, and the translation between names and integer codes."""

import operator
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from math import isfinite, prod
from typing import Any, TypeAlias
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from logicpref import limits
from logicpref.arguments import require_items
from logicpref.errors import InputError
from logicpref.model.arrays import Codes, Floats, Ints
from logicpref.model.masks import strides_of
from logicpref.phrases import count, listing, suggest
from logicpref.problems import Place

Point: TypeAlias = tuple[int, ...]
"""One outcome, coded."""
OutcomeLike: TypeAlias = str | Mapping[str, str] | Sequence[str] | Set[str] | NDArray[Any]
"""An outcome's name, its values by variable or position, its set of labels, or a code array."""

LABEL_VALUES = ("no", "yes")


def canonical(name: str) -> str:
    """The form in which names are compared."""
    if not isinstance(name, str):
        hint = " Write it in quotes; codes go in a numpy array." if isinstance(name, int) else ""
        raise InputError(f"names are text, and {name!r} is not.{hint}")
    return normalize("NFC", name)


def position(name: str, index: Mapping[str, int], lacking: str) -> int:
    """Look a name up, or raise '`lacking` NAME' with a suggestion."""
    found = index.get(canonical(name))
    if found is None:
        raise InputError(f"{lacking} {str(name)!r}. {suggest(name, index)}", code="unknown-name")
    return found


def index_of(names: Sequence[str]) -> dict[str, int]:
    index = {name: at for at, name in enumerate(names)}
    if len(index) < len(names):
        raise InputError(
            f"{Counter(names).most_common(1)[0][0]!r} is listed twice.", code="duplicate"
        )
    return index


@dataclass(frozen=True)
class Variable:
    """A name and its values. With `bins`, value i stands for `bins[i-1] <= number < bins[i]`."""

    name: str
    values: tuple[str, ...]
    label: bool = False
    bins: tuple[float, ...] = ()
    place: Place | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        limits.VALUES.check(len(self.values), self.name)
        if not self.index:
            raise InputError(f"{self.name} needs at least one value.", code="bad-statement")

    @cached_property
    def index(self) -> dict[str, int]:
        return index_of(self.values)

    def binned(self, value: str) -> str:
        """The bin that a number falls in. Any other value is returned as it is."""
        if self.bins and value not in self.index:
            with suppress(ValueError):
                if isfinite(amount := float(value)):
                    return self.values[bisect_right(self.bins, amount)]
        return value

    def code(self, value: str) -> int:
        return position(value, self.index, f"{self.name} has no value")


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
    def size(self) -> int:
        """The number of outcomes."""
        return prod(self.sizes)

    @cached_property
    def offsets(self) -> Ints:
        """Where each variable starts in a list of all values of all variables."""
        return np.cumsum([0, *self.sizes[:-1]])

    @cached_property
    def owners(self) -> Ints:
        """The variable of each entry in that list."""
        return np.repeat(np.arange(len(self)), self.sizes)

    def one_hot(self, outcomes: Codes) -> Floats:
        """For each outcome, a 1 at each of its values in that list."""
        rows = np.zeros((len(outcomes), len(self.owners)), dtype=np.float32)
        np.put_along_axis(rows, outcomes + self.offsets, 1, axis=1)
        return rows

    def numbered(self, start: int, stop: int) -> Codes:
        """Outcomes `start..stop-1`, counted with the last variable changing fastest."""
        numbers = np.arange(start, min(stop, self.size))[:, np.newaxis]
        return np.asarray(numbers // np.array(strides_of(self.sizes)) % self.sizes, dtype=np.int16)

    def least(self, amounts: Floats) -> Point:
        """The outcome of each variable's first value with the least amount in that list."""
        return tuple([int(own.argmin()) for own in np.split(amounts, self.offsets[1:])])

    def neighbours(self, point: Sequence[int] | Codes) -> Codes:
        """The outcomes that differ from this one in a single variable."""
        owners = self.owners
        values = np.arange(len(owners)) - self.offsets[owners]
        other = values != np.asarray(point)[owners]
        rows = np.tile(np.asarray(point, dtype=np.int16), (int(other.sum()), 1))
        rows[np.arange(len(rows)), owners[other]] = values[other]
        return rows

    def find(self, name: str) -> int:
        return position(name, self.index, "there is no variable")

    def label(self, name: str) -> int:
        variable = self.find(name)
        if not self[variable].label:
            message = f"{name} is not a label: write {name} = {self[variable].values[0]}."
            raise InputError(message, code="bad-outcome")
        return variable

    def settings(self, values: Mapping[str, str]) -> dict[int, int]:
        """Code the values of some of the variables."""
        return {(x := self.find(name)): self[x].code(value) for name, value in values.items()}

    def complete(self, settings: Mapping[int, int], *, labels_off: bool = False) -> Point:
        """The outcome with these values. With `labels_off`, a label left out is `no`."""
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
        """Code one outcome."""
        if isinstance(outcome, np.ndarray) and outcome.dtype.kind not in "UO":
            return self._coded_point(outcome)
        if isinstance(outcome, Mapping):
            with suppress(KeyError, TypeError):  # the usual case, several times faster
                if len(outcome) == len(self):
                    return tuple([v.index[outcome[v.name]] for v in self.variables])
            return self.complete(self.settings(outcome))
        if isinstance(outcome, Set):
            return self.complete({self.label(name): 1 for name in outcome}, labels_off=True)
        if isinstance(outcome, str) or not isinstance(outcome, Sequence | np.ndarray):
            raise InputError(f"{outcome!r} is not an outcome: give a value for each variable.")
        self.require_length(len(outcome))
        return tuple(variable.code(value) for variable, value in zip(self.variables, outcome))

    def _coded_point(self, codes: NDArray[Any]) -> Point:
        """For one row, plain Python checks the codes sooner than numpy does."""
        if codes.shape == (len(self),) and codes.dtype.kind in "iu":
            point = tuple(codes.tolist())
            if min(point) >= 0 and all(map(operator.lt, point, self.sizes)):
                return point
        return tuple(self.encode(codes[np.newaxis])[0].tolist())

    def encode(self, outcomes: Iterable[OutcomeLike]) -> Codes:
        """Outcomes as a code array, one a row. A code array is checked and passed through."""
        require_items("outcomes", outcomes)
        if not isinstance(outcomes, np.ndarray) or outcomes.dtype.kind in "UO":
            return self.stack([self.point(outcome) for outcome in outcomes])
        if outcomes.ndim != 2 or outcomes.dtype.kind not in "iub":
            raise InputError("a code array holds integers, with a row for each outcome.")
        self.require_length(outcomes.shape[1])
        if outcomes.size and not self._in_domains(outcomes):
            raise InputError("a code is the position of a value in its domain, counted from 0.")
        return outcomes.astype(np.int16, copy=False)

    def _in_domains(self, outcomes: Ints) -> bool:
        if outcomes.min() < 0:
            return False
        # The first test is far quicker, and settles it where all domains are as large.
        return bool(outcomes.max() < min(self.sizes) or (outcomes < self.sizes).all())

    def stack(self, points: Sequence[Sequence[int]]) -> Codes:
        return np.array(points, dtype=np.int16).reshape(len(points), len(self))

    def decode(self, point: Iterable[int]) -> dict[str, str]:
        """A coded outcome as `{variable: value}`."""
        return {v.name: v.values[code] for v, code in zip(self.variables, point)}

    def describe(self, settings: Iterable[tuple[int, int]]) -> str:
        return ", ".join(f"{self[x].name} = {self[x].values[value]}" for x, value in settings)
