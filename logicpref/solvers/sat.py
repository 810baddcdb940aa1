"""An incremental SAT solver, MiniSat 2.2 from PySAT, that keeps to a deadline.

The solver runs in *slices*, each with a budget of conflicts and propagations. Between slices,
Python checks the deadline and can handle Ctrl-C, so no thread is needed. Learned clauses are kept
from slice to slice.
"""

from collections.abc import Iterable, Sequence
from itertools import islice, repeat
from weakref import finalize

import numpy as np

from logicpref.base.arrays import Ints
from logicpref.solvers import interrupts
from logicpref.solvers.deadline import Deadline

Clause = list[int]

# Each of these takes about a twentieth of a second.
_SLICE_PROPAGATIONS = 1_000_000
_SLICE_CONFLICTS = 1_000
_SLICE_CLAUSES = 50_000
# MiniSat undoes all its decisions when a slice ends, so one slice must be able to set every
# variable, with room for some conflicts on the way.
_PROPAGATIONS_PER_VARIABLE = 4
_FIRST_ACTIVITY = 1e-3  # one conflict adds 1, and so outweighs the order that was given


class Sat:
    """A SAT solver. Loading many clauses or solving raises `OutOfTimeError` at the `deadline`."""

    def __init__(self, deadline: Deadline, clauses: Iterable[Clause] = ()) -> None:
        from pysat.solvers import Minisat22

        interrupts.watch()
        self._solver = Minisat22()
        finalize(self, self._solver.delete)  # at exit too, before PySAT's own module is gone
        self.deadline = deadline
        self.add_all(clauses)

    def add(self, clause: Clause) -> None:
        """Add one clause."""
        self._solver.add_clause(clause)

    def add_all(self, clauses: Iterable[Sequence[int]]) -> None:
        """Add many clauses, checking the deadline in between."""
        from pysolvers import minisat22_add_cl

        # PySAT's own method only calls this function, and would take half as long again.
        added = map(minisat22_add_cl, repeat(self._solver.minisat), clauses)
        while list(islice(added, _SLICE_CLAUSES)):
            self.deadline.check()

    def add_rows(self, clauses: Ints) -> None:
        """Add one clause for each row. Reading by columns spares Python a list for each."""
        for start in range(0, len(clauses), _SLICE_CLAUSES):
            self.add_all(zip(*clauses[start : start + _SLICE_CLAUSES].T.tolist()))

    def prefer(self, literals: Sequence[int]) -> None:
        """Make the solver try these literals first when it branches."""
        self._solver.set_phases(literals)

    def decide_first(self, variables: Sequence[int]) -> None:
        """Until conflicts teach it otherwise, make the solver branch on variables in this order."""
        activities = np.linspace(_FIRST_ACTIVITY, 0, len(variables)).tolist()
        self._solver.set_activities(zip(variables, activities))

    def attempt(self, assumptions: Sequence[int] = (), slices: int = 1) -> bool | None:
        """Return whether the formula is satisfiable, or None if so many slices do not tell."""
        propagations = _PROPAGATIONS_PER_VARIABLE * self._solver.nof_vars()
        for _ in range(slices):
            self.deadline.check()
            self._solver.conf_budget(_SLICE_CONFLICTS)
            self._solver.prop_budget(max(_SLICE_PROPAGATIONS, propagations))
            # Without expect_interrupt, PySAT takes over SIGINT and does not give it back.
            found = self._solver.solve_limited(assumptions, expect_interrupt=True)
            if found is not None:
                return bool(found)
        return None

    def solve(self, assumptions: Sequence[int] = ()) -> bool:
        """Return whether the formula is satisfiable under the assumptions."""
        while (found := self.attempt(assumptions)) is None:
            pass
        return found

    def model(self, variables: int) -> list[int]:
        """Return the last model, with variable v's true literal at v - 1, for at least so many."""
        model: list[int] = self._solver.get_model() or []
        model.extend(range(-len(model) - 1, -variables - 1, -1))
        return model

    def core(self) -> list[int]:
        """After an unsatisfiable call, return assumptions that cannot all hold."""
        return self._solver.get_core() or []

    def minimal_core(self, assumptions: list[int]) -> list[int]:
        """Shrink unsatisfiable assumptions to a minimal unsatisfiable subset, by deletion."""
        needed: list[int] = []
        unsure = list(assumptions)
        spare = None
        while True:
            if not self.solve(needed + unsure):
                core = set(self.core())
                unsure = [literal for literal in unsure if literal in core]
            elif spare is not None:
                needed.append(spare)
            if not unsure:
                return needed
            spare = unsure.pop()
