"""Sweeps of a whole net that are kept from query to query, since loading them costs the most."""

from time import perf_counter
from weakref import WeakKeyDictionary, WeakSet

from logicpref.model.cpnet.moves import Moves
from logicpref.model.domain.space import Point
from logicpref.reasoning.dominance.sat.bmc import Bmc
from logicpref.reasoning.dominance.sat.ic3 import Ic3
from logicpref.reasoning.prefilters.fixing import proof_by_regions
from logicpref.reasoning.proofs.forms import Region, Regions, Steps
from logicpref.solvers.deadline import Deadline

_HORIZON = 10  # enough for 19 in 20 hard yeses among 1,000 variables
_MOST_VARIABLES = 3_000  # past that, a search of just what a query needs is as quick
_MOST_LITERALS = 3_000_000  # some 40 MB, for as long as the model lives
_SLICES = 3
_PROVING_SECONDS = 0.1  # most noes take a tenth of that

_searched: WeakKeyDictionary[Moves, int] = WeakKeyDictionary()
_kept: WeakKeyDictionary[Moves, Bmc] = WeakKeyDictionary()
_too_large: WeakSet[Moves] = WeakSet()


def count_search(moves: Moves, variables: int) -> None:
    """Note that a search of its own has loaded so many variables."""
    _searched[moves] = _searched.get(moves, 0) + variables


def by_kept_sweeps(
    moves: Moves, better: Point, worse: Point, fixed: dict[int, int], deadline: Deadline
) -> Steps | Regions | None:
    """A quick try. A solver is taken out while it is used, so no two threads share one."""
    sweeps = _kept.pop(moves, None) or _if_worth_loading(moves, deadline)
    if sweeps is None:
        return None
    sweeps.sat.deadline = deadline
    sweeps.aim(better, worse)
    found = sweeps.sat.attempt(sweeps.holding(better, 0) + sweeps.holding(worse, _HORIZON), _SLICES)
    steps = sweeps.solution()[1] if found else None
    blamed = sweeps.blamed(worse) if found is False else {}
    _kept[moves] = sweeps
    target = {x: value for x, value in blamed.items() if x not in fixed}
    return _refutation(moves, better, target, fixed, deadline) if target else steps


def _if_worth_loading(moves: Moves, deadline: Deadline) -> Bmc | None:
    """It is once single searches have loaded half as much."""
    is_due = len(moves.flips) <= min(2 * _searched.get(moves, 0), _MOST_VARIABLES)
    if not is_due or moves in _too_large:
        return None
    sweeps = Bmc(moves, deadline)
    if sweeps.literals(_HORIZON) > _MOST_LITERALS:
        _too_large.add(moves)
        return None
    sweeps.extend(_HORIZON)
    return sweeps


def _refutation(
    moves: Moves, better: Point, target: Region, fixed: dict[int, int], deadline: Deadline
) -> Regions | None:
    started = perf_counter()
    ic3 = Ic3(moves, better, fixed, deadline)
    for result in ic3.pursue(target):
        if result:
            return proof_by_regions(moves, fixed, result.regions)
        if perf_counter() - started > _PROVING_SECONDS:
            break
    return None
