"""`Limits`: the sums that each total may have, as far as constraints say so without conditions."""

from collections.abc import Mapping, Sequence

import numpy as np

from logicpref.base.arrays import Bools, Floats
from logicpref.feasibility.encoding import ClauseList
from logicpref.feasibility.feasibility import Feasibility
from logicpref.model.constraints.atoms import TotalTest
from logicpref.model.constraints.protocol import Constraint
from logicpref.solvers.bits import Numbering


class Limits:
    """Some `constraints` that test totals, or that were given for a kind of labels.

    Attributes:
        totals: The totals that they test.
        conditional: Those of the constraints that say more than that a total passes a test.
    """

    def __init__(self, feasible: Feasibility, constraints: Sequence[Constraint]) -> None:
        self.constraints = constraints
        self.totals = sorted({at for each in constraints for at in each.tested_totals()})
        self.conditional: list[Constraint] = []
        self._spans: dict[int, list[tuple[float, float]]] = {
            at: [(-np.inf, np.inf)] for at in self.totals
        }
        for constraint in constraints:
            if (test := _required_by(feasible, constraint)) is None:
                self.conditional.append(constraint)
                continue
            overlaps = (
                (max(low, other_low), min(high, other_high))
                for low, high in self._spans[test.total]
                for other_low, other_high in test.spans(feasible.totals)
            )
            self._spans[test.total] = [(low, high) for low, high in overlaps if low <= high]

    def pass_some(self, total: int, least: Floats, most: Floats) -> Bools:
        """Return where some sum from `least` to `most` units is within the limits."""
        overlaps = [(least <= high) & (low <= most) for low, high in self._spans[total]]
        return np.asarray(np.any(overlaps, axis=0) & (least <= most))

    def pass_all(self, total: int, least: Floats, most: Floats) -> Bools:
        """Return where every sum from `least` to `most` units is within the limits."""
        inside = [(low <= least) & (most <= high) for low, high in self._spans[total]]
        return np.asarray(np.any(inside, axis=0) | (least > most))


class _Recorder(ClauseList):
    """An encoder that notes the test of a total that each literal stands for."""

    def __init__(self, feasible: Feasibility) -> None:
        super().__init__(feasible.bits.__getitem__, Numbering(feasible.width))
        self.tests: dict[int, TotalTest] = {}

    def reify_total(self, test: TotalTest, changes: Mapping[int, int]) -> int:
        self.tests[selector := self.selector()] = test
        return selector


def _required_by(feasible: Feasibility, constraint: Constraint) -> TotalTest | None:
    """Return the test of a total that is the whole of a constraint's encoding, if there is one."""
    recorder = _Recorder(feasible)
    match constraint.encode(recorder):
        case [[literal]]:
            return recorder.tests.get(literal)
    return None
