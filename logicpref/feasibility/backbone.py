"""Finds the values that no feasible outcome has, which are the backbone of the constraints.

Each solution strikes off all the values that it shows. The next must show another, so the search
ends with one proof that none of the rest is possible (Janota, Lynce and Marques-Silva 2015).
"""

import numpy as np

from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.solving import search_for
from logicpref.solvers.deadline import Deadline


def dead_values(feasible: Feasibility, deadline: Deadline) -> dict[int, list[int]]:
    """Return the dead values of each listed variable that has any, or raise `OutOfTimeError`."""
    space, tested = feasible.space, feasible.constraints_by_variable
    pairs = [
        (x, value)
        for x, size in enumerate(space.sizes)
        if tested[x] and x not in space.numeric_domains
        for value in range(size)
    ]
    literals = np.array([feasible.bits[x].equals(value) for x, value in pairs], dtype=int)
    unseen, search = np.arange(len(pairs)), search_for(feasible, deadline)
    while wanted := literals[unseen].tolist():
        search.add_all([wanted])
        if not search.solve_toward(wanted):
            break
        true = np.array(search.witness()[: feasible.width])
        unseen = unseen[true[np.abs(wanted) - 1] != wanted]
    dead: dict[int, list[int]] = {}
    for x, value in (pairs[at] for at in unseen.tolist()):
        dead.setdefault(x, []).append(value)
    return dead
