"""Explains why some choices leave nothing feasible, and what to give up.

A *conflict* is a minimal set of choices that cannot all be had, which QuickXplain finds (Junker
2004). A *repair* is a set of choices without which the rest can be had. Every repair meets every
conflict (Reiter 1987), so the smallest are found as implicit hitting sets: take a smallest set that
meets the conflicts so far, and if it is no repair, what it leaves has a new conflict.
"""

from collections.abc import Callable, Iterable, Sequence

from logicpref.solvers import maxsat
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Sat

MOST_REPAIRS = 100  # each takes a test, and ten separate conflicts of two choices have 1,024

CanHave = Callable[[Iterable[int]], bool]
"""Whether some feasible outcome has all the choices at these positions."""


def conflict_among(suspects: Sequence[int], can_have: CanHave) -> list[int]:
    """Return a minimal subset of choices that cannot all be had. The earlier ones are preferred."""

    def needed(held: list[int], rest: list[int], is_tested: bool) -> list[int]:
        if not is_tested and not can_have(held):
            return []
        if len(rest) < 2:
            return rest
        first, second = rest[: len(rest) // 2], rest[len(rest) // 2 :]
        of_second = needed(held + first, second, is_tested=False)
        return needed(held + of_second, first, is_tested=not of_second) + of_second

    return needed([], list(suspects), is_tested=False)


def smallest_repairs(
    choices: int, conflict: list[int], can_have: CanHave, deadline: Deadline
) -> list[list[int]]:
    """Return the repairs that give up the fewest of so many choices, up to `MOST_REPAIRS`."""
    clauses = [[at + 1 for at in conflict]]  # the SAT variable of a choice says that it is given up
    soft = [([-at - 1], 1) for at in range(choices)]
    repairs: list[list[int]] = []
    while len(repairs) < MOST_REPAIRS and Sat(deadline, clauses).solve():
        model = maxsat.best_model(clauses, soft, choices, deadline)
        dropped = [literal - 1 for literal in model if literal > 0]
        if repairs and len(dropped) > len(repairs[0]):
            break
        kept = [at for at in range(choices) if at not in dropped]
        if can_have(kept):
            repairs.append(dropped)
            clauses.append([-at - 1 for at in dropped])
        else:
            clauses.append([at + 1 for at in conflict_among(kept, can_have)])
    return sorted(repairs)
