"""A bounded model checker for a whole net, which is cached from query to query.

Loading clauses costs more than solving them. So once the searches on a net have loaded half as many
variables as it has, one solver is built for all of it, and later queries go there first. If it
finds no flipping sequence, IC3 gets a short try at its unsatisfiable core. The attempt is sound but
incomplete, and `dominance.search` goes on when it fails.
"""

from time import perf_counter
from weakref import WeakKeyDictionary, WeakSet

from logicpref.model.cpnet.moves import Moves
from logicpref.model.domain.space import Point
from logicpref.reasoning.dominance.sat.bmc import Bmc
from logicpref.reasoning.dominance.sat.bmc_query import BmcQuery
from logicpref.reasoning.dominance.sat.ic3 import Ic3
from logicpref.reasoning.prefilters.fixing import proof_by_regions
from logicpref.reasoning.proofs.forms import Region, Regions, Steps
from logicpref.solvers.deadline import Deadline

_HORIZON = 8  # enough for 19 in 20 hard entailed queries among 1,000 variables
_MOST_VARIABLES = 3_000  # past that, a search of just what a query needs is as quick
_MOST_LITERALS = 600_000  # a larger formula loses more in solving than it saves in loading
_SLICES = 3  # of the SAT solver; a harder query is left to the full search
_PROVING_SECONDS = 0.1  # most refutations take a tenth of that

_searched: WeakKeyDictionary[Moves, int] = WeakKeyDictionary()
_cache: WeakKeyDictionary[Moves, Bmc] = WeakKeyDictionary()
_too_large: WeakSet[Moves] = WeakSet()


def count_search(moves: Moves, variables: int) -> None:
    """Record that a search without the cache has loaded so many variables."""
    _searched[moves] = _searched.get(moves, 0) + variables


def by_cached_bmc(
    moves: Moves, better: Point, worse: Point, fixed: dict[int, int], deadline: Deadline
) -> Steps | Regions | None:
    """Return a proof of either verdict if the cached solver finds one quickly, and else None.

    The solver is taken out of the cache while it is used, so that no two threads share it.
    """
    bmc = _cache.pop(moves, None) or _if_worth_loading(moves, deadline)
    if bmc is None:
        return None
    bmc.sat.deadline = deadline
    query = BmcQuery(bmc, moves, better, worse)
    query.aim()
    found = bmc.sat.attempt(query.start() + query.goal(), _SLICES)
    steps = query.steps() if found else None
    core = query.core_cube() if found is False else {}
    _cache[moves] = bmc
    target = {x: value for x, value in core.items() if x not in fixed}
    return _refutation(moves, better, target, fixed, deadline) if target else steps


def _if_worth_loading(moves: Moves, deadline: Deadline) -> Bmc | None:
    """Build the solver, once single searches have loaded half as many variables."""
    is_due = len(moves.flips) <= min(2 * _searched.get(moves, 0), _MOST_VARIABLES)
    if not is_due or moves in _too_large:
        return None
    bmc = Bmc(moves, deadline, parents_first=True)
    if bmc.literals(_HORIZON) > _MOST_LITERALS:
        _too_large.add(moves)
        return None
    bmc.extend(_HORIZON)
    return bmc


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
