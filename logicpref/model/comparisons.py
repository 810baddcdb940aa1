"""Observed comparisons, as arrays with a row for each pair."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from logicpref.errors import InputError
from logicpref.model.arrays import ArrayRecord, Bools, Codes, Floats, Ints
from logicpref.phrases import listing
from logicpref.problems import Place, lines_of

NO_CASE = -1


@dataclass(frozen=True, eq=False)
class Comparisons(ArrayRecord):
    """Row i says that `better[i]` beats `worse[i]`, or ties with it, in case `case[i]`.

    The pairs of one ranking or one choice share a `task`. `files[file[i]]` and `line[i]` say where
    the pair was read.
    """

    better: Codes
    worse: Codes
    weight: Floats
    tie: Bools
    case: Ints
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
        task: ArrayLike | None = None,
        line: ArrayLike = 0,
        file: ArrayLike = 0,
        files: tuple[str, ...] = (),
    ) -> "Comparisons":
        """Comparisons from arrays; a scalar stands for every row."""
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
        tasks = np.arange(rows) if task is None else task
        case, tasks, line, file = (np.full(rows, c, np.int32) for c in (case, tasks, line, file))
        return cls(better, worse, weights, ties, case, tasks, line, file, files)

    def __len__(self) -> int:
        return len(self.better)

    def __getitem__(self, rows: Ints | Bools | slice) -> "Comparisons":
        arrays = {name: a[rows] for name, a in vars(self).items() if isinstance(a, np.ndarray)}
        return replace(self, **arrays)  # type: ignore[arg-type]

    def cite(self, rows: Iterable[int]) -> str:
        """Where some rows came from, in a few words."""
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
