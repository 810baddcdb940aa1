"""Finds a minimal set of a product's statements that rules out a selection."""

from logicpref.configuring.by_solver import BySolver
from logicpref.configuring.selection import Selection
from logicpref.feasibility.solving import needed_among
from logicpref.model.constraints.protocol import Constraint
from logicpref.solvers.deadline import Deadline


def rules_against(product: BySolver, selection: Selection, deadline: Deadline) -> list[Constraint]:
    """Return the constraints of those statements, in the model's order."""
    held = [*selection.nogoods(product.space), *selection.limits]
    feasible = product.feasible.with_constraints([*product.feasible.constraints, *held])
    return needed_among(list(product.feasible.constraints), held, feasible, deadline)
