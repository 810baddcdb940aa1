"""Solves a linear program on HiGHS, through SciPy."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from logicpref.base.arrays import Bools, Floats
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.waiting import run_stoppable

_MOST_SECONDS = 10  # it cannot be stopped from outside, and runs on after a cancelled call

Row = dict[int, int]
"""The coefficient of each unknown, by its number."""


def least_solution(
    rows: Sequence[Row], at_least: Sequence[int], signed: Bools, deadline: Deadline
) -> Floats | None:
    """Minimise the sum of the unknowns that are not `signed`, subject to `rows @ x >= at_least`.

    Those unknowns cannot be negative, and the signed ones are free. Return None if no optimum is
    found. The result is in floating point, so it is right only up to rounding.
    """
    from scipy.optimize import linprog
    from scipy.sparse import csr_array

    entries = [
        (-factor, at, unknown) for at, row in enumerate(rows) for unknown, factor in row.items()
    ]
    factors, *places = zip(*entries)
    matrix = csr_array((factors, places), shape=(len(rows), len(signed)))
    ranges = [(None if is_signed else 0, None) for is_signed in signed]

    def work() -> Any:
        options = {"time_limit": min(deadline.remaining, _MOST_SECONDS)}
        return linprog(1.0 * ~signed, matrix, -np.array(at_least), bounds=ranges, options=options)

    result = run_stoppable(work, lambda: None, deadline)
    return result.x if result.success else None
