"""Chooses how to compile a product's constraints."""

from collections.abc import Sequence
from contextlib import suppress

from logicpref.base.errors import GaveUpError
from logicpref.configuring.compiling.circuit import Circuit
from logicpref.configuring.compiling.dpll import by_dpll
from logicpref.configuring.compiling.join_tree import MOST_ROWS, by_join_tree
from logicpref.model.constraints.protocol import Constraint
from logicpref.solvers.deadline import Deadline

_FEW_VALUES = 3  # of a variable, on average; a product of mostly labels has no more
_SHARE = 0.5  # of the time; the rest is left for a solver, which may well need far less


def compiled(
    sizes: Sequence[int], constraints: Sequence[Constraint], deadline: Deadline
) -> Circuit | None:
    """Return the circuit of constraints that test no total, or None if it is too large."""
    attempt = deadline.share(_SHARE)
    has_tables = any(each.allowed_rows(MOST_ROWS) for each in constraints)
    suits_joins = has_tables or sum(sizes) > _FEW_VALUES * len(sizes)
    for method in (by_join_tree, by_dpll) if suits_joins else (by_dpll, by_join_tree):
        with suppress(GaveUpError):
            return method(sizes, constraints, attempt)
    deadline.check()
    return None
