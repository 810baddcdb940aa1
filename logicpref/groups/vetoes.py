"""Collects the members' constraints. Any of them rules an item out for the whole group."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools
from logicpref.feasibility.feasibility import Feasibility, quoted
from logicpref.feasibility.screening import Screening
from logicpref.model.constraints.protocol import Constraint


class Veto(NamedTuple):
    """A constraint that rules out some items.

    Attributes:
        members: Those who have it. They are several if it stands in a file that they share.
        citation: Its place, followed by its statement.
        constraint: The constraint, which is coded for `feasibility`.
        rules_out: For each row of the catalogue, whether it violates the constraint.
    """

    members: tuple[str, ...]
    citation: str
    constraint: Constraint
    feasibility: Feasibility
    rules_out: Bools


def vetoes_of(screenings: Mapping[str, Screening]) -> list[Veto]:
    """Return the constraints that rule out some item, with those that rule out the most first."""
    found: dict[tuple[str, bytes], Veto] = {}
    for name, screening in screenings.items():
        feasibility = screening.feasibility
        for constraint, _ in screening.violations:
            (citation,) = quoted(feasibility.cited([constraint]))
            rules_out = screening.violating(constraint)
            key = citation, rules_out.tobytes()
            veto = found.get(key, Veto((), citation, constraint, feasibility, rules_out))
            found[key] = veto._replace(members=tuple(dict.fromkeys([*veto.members, name])))
    return sorted(found.values(), key=lambda veto: -np.count_nonzero(veto.rules_out))


def clashing(vetoes: Sequence[Veto]) -> list[Veto]:
    """Return some vetoes that rule out as much as all do, and of which none can be spared."""
    times = sum(veto.rules_out.astype(int) for veto in vetoes)
    needed = []
    for veto in reversed(vetoes):
        if (veto.rules_out & (times == 1)).any():
            needed.append(veto)
        else:
            times -= veto.rules_out
    return needed[::-1]
