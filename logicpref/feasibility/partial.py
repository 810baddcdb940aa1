"""What the constraints say of outcomes in which only some variables have their values yet."""

import numpy as np

from logicpref.base.arrays import Bools, Codes, Ints
from logicpref.feasibility.feasibility import Feasibility
from logicpref.model.domain.conditions import rows_meeting
from logicpref.model.parts.totals import Total


def violated_by_partial(
    feasible: Feasibility, outcomes: Codes, settled: set[int], last: int
) -> Bools:
    """Whether each breaks a constraint on the `last` settled variable, whatever the others take."""
    found = np.zeros(len(outcomes), dtype=bool)
    for constraint in feasible.constraints_by_variable[last]:
        if all(x in settled for x, _ in constraint.conditions):
            broken = rows_meeting(outcomes, constraint.conditions)
            for test in constraint.sums:
                least, most = _range_of(feasible.totals[test.total], outcomes, settled)
                within = [(low <= least) & (most <= high) for low, high in feasible.spans(test)]
                broken &= np.any(within, axis=0)
            found |= broken
    return found


def _range_of(total: Total, outcomes: Codes, settled: set[int]) -> tuple[Ints, Ints]:
    least, most = np.zeros((2, len(outcomes)), dtype=np.int64)
    for conditions, units in total.parts_in_units:
        known = tuple(each for each in conditions if each.variable in settled)
        may_count, is_sure = rows_meeting(outcomes, known), len(known) == len(conditions)
        least += may_count * (units if is_sure else min(units, 0))
        most += may_count * (units if is_sure else max(units, 0))
    return least, most
