"""Answers questions about a product that is too large to compile, with a SAT solver or CP-SAT.

The possible values are found as a backbone is (Janota, Lynce and Marques-Silva 2015): each solution
shows many values to be possible, and the solver is steered toward those that none has shown yet.
Without totals, one incremental solver serves all calls. This is exact, but may run out of time.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from threading import Lock
from typing import Any

import numpy as np

from logicpref.base.arrays import Bools, Floats, Ints
from logicpref.configuring.selection import Selection
from logicpref.feasibility.encoding import ClauseList
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.sums import SumSearch
from logicpref.model.domain.space import Point
from logicpref.solvers.bits import Numbering
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Sat

_POLL_SECONDS = 0.05  # how often a thread that waits for the solver looks at its deadline


class BySolver:
    """The questions that a configurator asks about the feasible outcomes of a `Selection`."""

    def __init__(self, feasible: Feasibility) -> None:
        self.feasible, self.space = feasible, feasible.space
        self._lock = Lock()
        self._sat: Sat | None = None

    def __getstate__(self) -> dict[str, Any]:
        """A solver cannot be pickled, so the copy makes its own."""
        return vars(self) | {"_lock": None, "_sat": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=Lock())

    def has_outcome(self, selection: Selection, deadline: Deadline) -> bool:
        return self.outcome(selection, deadline) is not None

    def outcome(self, selection: Selection, deadline: Deadline) -> Point | None:
        """Return any feasible outcome, or None."""
        if self._tests_totals(selection):
            search = self._sum_search(selection, deadline)
            return self.feasible.read(search.witness()) if search.solve() else None
        with self._own_sat(deadline) as sat:
            is_found = sat.solve(self._assumptions(selection))
            return self.feasible.read(sat.model(self.feasible.width)) if is_found else None

    def relaxed_cheapest(self, allowed: Bools, costs: Floats) -> Point:
        """Return the allowed outcome of least cost, under some of the constraints or none."""
        return self.space.least(np.where(allowed, costs, np.inf))

    def possible(self, selection: Selection, deadline: Deadline) -> Bools:
        """Return which values some feasible outcome has. If there is no outcome, none has."""
        if self._tests_totals(selection):
            return self._shown_by_cpsat(selection, selection.allowed, deadline)
        shown, unknown = np.zeros_like(selection.allowed), selection.allowed.copy()
        with self._own_sat(deadline) as sat:
            held = self._assumptions(selection)
            if not sat.solve(held):
                return shown
            is_found = True
            for value in np.flatnonzero(unknown).tolist():
                if is_found:
                    shown |= self._values_in(sat.model(self.feasible.width))
                    unknown &= ~shown
                    sat.prefer(self._literals[unknown].tolist())
                is_found = bool(unknown[value]) and sat.solve([*held, int(self._literals[value])])
                shown[value] |= is_found
                unknown[value] = False
        return shown

    def extreme(
        self, selection: Selection, total: int, sign: int, deadline: Deadline
    ) -> int | None:
        """Return a total's least sum in units if `sign` is 1, its most if it is -1, or None."""
        point = self._sum_search(selection, deadline).extreme(total, is_least=sign == 1)
        return None if point is None else self.feasible.totals[total].units(point)

    def _shown_by_cpsat(self, selection: Selection, wanted: Bools, deadline: Deadline) -> Bools:
        """Return the values of some feasible outcomes, which have all the `wanted` that any has."""
        search, shown = self._sum_search(selection, deadline), np.zeros_like(wanted)
        while left := self._literals[wanted & ~shown].tolist():
            search.add_all([left])
            if not search.solve_toward(left):
                break
            shown |= self._values_in(search.witness())
        return shown

    def _tests_totals(self, selection: Selection) -> bool:
        return bool(selection.limits or self.feasible.tests_totals)

    def _sum_search(self, selection: Selection, deadline: Deadline) -> SumSearch:
        search = SumSearch(self.feasible, deadline)
        search.add_constraints([*self.feasible.constraints, *selection.limits])
        search.add_all([literal] for literal in self._assumptions(selection))
        return search

    @contextmanager
    def _own_sat(self, deadline: Deadline) -> Iterator[Sat]:
        """Lend the one SAT solver to a single thread at a time."""
        while not self._lock.acquire(timeout=_POLL_SECONDS):
            deadline.check()
        try:
            if self._sat is None:
                bits = self.feasible.bits
                encoder = ClauseList(bits.__getitem__, Numbering(self.feasible.width))
                encoder.add_all(clause for own in bits for clause in own.exactly_one())
                encoder.add_constraints(self.feasible.constraints)
                self._sat = Sat(deadline, encoder.clauses)
            self._sat.deadline = deadline
            yield self._sat
        finally:
            self._lock.release()

    @cached_property
    def _literals(self) -> Ints:
        """The literal of each value."""
        return np.array([own.equals(v) for own in self.feasible.bits for v in range(own.size)])

    def _assumptions(self, selection: Selection) -> list[int]:
        return list((-self._literals[~selection.allowed]).tolist())

    def _values_in(self, model: list[int]) -> Bools:
        true = np.array(model[: self.feasible.width])
        return np.asarray(true[np.abs(self._literals) - 1] == self._literals)
