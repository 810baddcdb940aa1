"""Chooses how to compile a product's constraints."""

from collections.abc import Sequence
from contextlib import suppress

from logicpref.base.errors import TooLargeError
from logicpref.configuring.compiling.circuit import Circuit
from logicpref.configuring.compiling.dpll import by_dpll
from logicpref.configuring.compiling.join_tree import MOST_ROWS, by_join_tree
from logicpref.model.constraints.protocol import Constraint
from logicpref.solvers.deadline import Deadline


def compiled(
    sizes: Sequence[int], constraints: Sequence[Constraint], deadline: Deadline
) -> Circuit | None:
    """Return the circuit of constraints that test no total, or None if it is too large."""
    has_tables = any(each.allowed_rows(MOST_ROWS) for each in constraints)
    for method in (by_join_tree, by_dpll) if has_tables else (by_dpll, by_join_tree):
        with suppress(TooLargeError):
            return method(sizes, constraints, deadline)
    return None
