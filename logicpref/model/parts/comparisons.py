"""Observed comparisons, as arrays with a row for each pair.

Rankings and choices among several are stored as their pairs, with numbers that say which pairs
belong together. So learners of nets can take the pairs, and the multinomial logit the choices.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike

from logicpref.base.arrays import ArrayRecord, Bools, Codes, Floats, Ints
from logicpref.base.errors import InputError
from logicpref.base.phrases import listing
from logicpref.base.problems import Place, lines_of

NO_CASE = -1
NONE_OF_THESE = -1
"""Every code of the side of a pair that is no outcome, but the choice to take none."""


@dataclass(frozen=True, eq=False)
class Comparisons(ArrayRecord):
    """Row i says that `better[i]` beats `worse[i]`, or ties with it, in case `case[i]`.

    The pairs of one ranking or one question share a `task`. Those in which one alternative was
    picked over several at once share a `choice` too, and follow each other; `twins` counts the
    alternatives that were just like the one picked. `files[file[i]]` and `line[i]` say where the
    pair was read.
    """

    better: Codes
    worse: Codes
    weight: Floats
    tie: Bools
    case: Ints
    twins: Ints
    choice: Ints = field(compare=False)
    task: Ints = field(compare=False)
    line: Ints = field(compare=False)
    file: Ints = field(compare=False)
    files: tuple[str, ...] = field(default=(), compare=False)

    @classmethod
    def of(
        cls,
        better: Codes,
        worse: Codes,
        *,
        weight: ArrayLike = 1.0,
        tie: ArrayLike = False,
        case: ArrayLike = NO_CASE,
        twins: ArrayLike = 0,
        choice: ArrayLike | None = None,
        task: ArrayLike | None = None,
        line: ArrayLike = 0,
        file: ArrayLike = 0,
        files: tuple[str, ...] = (),
    ) -> "Comparisons":
        """Return comparisons from arrays. A scalar stands for every row."""
        rows = len(better)
        if len(worse) != rows:
            raise InputError(f"there are {rows} better outcomes but {len(worse)} worse ones.")
        try:
            weights = np.full(rows, weight, dtype=np.float64)
            ties = np.full(rows, np.asarray(tie, dtype=float) != 0)
        except (TypeError, ValueError):
            raise InputError("give one weight and one tie flag for each comparison.") from None
        if not (np.isfinite(weights) & (weights > 0)).all():
            raise InputError("a weight is a positive number.")
        choices = np.arange(rows) if choice is None else choice
        numbers = (case, twins, choices, choices if task is None else task, line, file)
        case, twins, choice, task, line, file = (np.full(rows, each, np.int32) for each in numbers)
        return cls(better, worse, weights, ties, case, twins, choice, task, line, file, files)

    def __eq__(self, other: object) -> bool:
        is_equal = isinstance(other, Comparisons) and super().__eq__(other)
        return is_equal and np.array_equal(self.starts(), cast(Comparisons, other).starts())

    def starts(self) -> Ints:
        """Return the first row of each choice."""
        return np.flatnonzero(np.diff(self.choice, prepend=-1))

    def has_none(self) -> Bools:
        """Return which rows have the no-choice alternative on one side."""
        return np.asarray(np.minimum(self.better[:, 0], self.worse[:, 0]) == NONE_OF_THESE)

    def mapped(self, recode: Callable[[Codes], Codes]) -> "Comparisons":
        """Return the same comparisons with each outcome recoded."""

        def side(outcomes: Codes) -> Codes:
            is_real = outcomes[:, 0] != NONE_OF_THESE
            if is_real.all():
                return recode(outcomes)
            recoded = outcomes.copy()
            recoded[is_real] = recode(outcomes[is_real])
            return recoded

        return replace(self, better=side(self.better), worse=side(self.worse))

    def merged(self, other: "Comparisons") -> "Comparisons":
        """Return two parts of the same data together again, in the order of their choices."""
        arrays = {name: a for name, a in vars(self).items() if isinstance(a, np.ndarray)}
        joined: Any = {name: np.concatenate([a, vars(other)[name]]) for name, a in arrays.items()}
        both = replace(self, **joined)
        return both[np.argsort(both.choice, kind="stable")]

    def __len__(self) -> int:
        return len(self.better)

    def __getitem__(self, rows: Ints | Bools | slice) -> Self:
        arrays = {name: a[rows] for name, a in vars(self).items() if isinstance(a, np.ndarray)}
        return replace(self, **arrays)  # type: ignore[arg-type]

    def cite(self, rows: Iterable[int]) -> str:
        """Return a few words on where some rows came from."""
        places = {row: self.place(row) for row in rows}
        if not self.files:
            return "rows " + listing(places)
        lines = lines_of(filter(None, places.values()))
        files = {place.file for place in places.values() if place}
        return f"{files.pop()}, {lines}" if len(files) == 1 else lines

    def place(self, row: int) -> Place | None:
        if not self.files:
            return None
        return Place(self.files[self.file[row]], int(self.line[row]))
