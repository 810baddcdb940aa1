"""Looks for moves that lead from an outcome back to itself.

Only a knot can hold such a cycle, and only while the variables outside it keep their values.
Cycles are found by SAT. They are ruled out by a score that every move lowers, or else by walking
the states of the knot.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from logicpref.base import limits
from logicpref.base.errors import GaveUpError, TooLargeError
from logicpref.model.cpnet.equivalence import Classes
from logicpref.model.cpnet.move import after
from logicpref.model.cpnet.moves import Moves
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.space import Point
from logicpref.reasoning.consistency.ranking_functions import ranking_function
from logicpref.reasoning.consistency.short_cycles import ShortCycles
from logicpref.reasoning.consistency.stages import stages, stages_of
from logicpref.reasoning.dominance.explicit_search import Lasso, StateGraph
from logicpref.reasoning.dominance.sat.bmc import Bmc
from logicpref.reasoning.proofs.forms import Steps
from logicpref.solvers.deadline import Deadline

# Nearly every cycle closes within a few sweeps, and looking there is quicker than any walk. Longer
# horizons are slow to refute, so they come last, and only for knots that are too large to walk.
_SHORT_HORIZONS = (2, 4, 8)
_LONG_HORIZONS = (16, 32, 64, 128)
# Each outside variable that is tried value by value is one more call deep, and Python allows 1,000.
_MOST_CASES_DEEP = 200
_QUICK_TO_WALK = 2**15  # states: that takes less time than loading the solver for a score
_SHORTENING_SECONDS = 2.0  # the verdict is known by then, so a nicer proof is worth only a moment


class Cycle(NamedTuple):
    start: Point
    steps: Steps


def find_cycle(net: Net, deadline: Deadline, *, short: bool = False) -> Cycle | None:
    """None only if it is shown that there is no cycle. Raises `GaveUpError` if that is unknown."""
    cores = cores_of(net, deadline)
    lasso = next(_lassos(cores, net.classes, deadline), None)
    if lasso is None:
        return None
    cycle = _first_loop(net, lasso)
    return _shortened(net, cycle, cores, deadline.within(_SHORTENING_SECONDS)) if short else cycle


def cores_of(net: Net, deadline: Deadline) -> list[Moves]:
    """All the moves that could be on a cycle, in groups; the smallest first."""
    knots = [stage.knot for stage in stages(net, deadline) if stage.knot]
    cores = [core for knot in knots for core in cores_within(knot, {}, deadline)]
    return sorted(cores, key=lambda core: len(core.flips))


def _shortened(net: Net, cycle: Cycle, knots: list[Moves], deadline: Deadline) -> Cycle:
    """Look for a cycle of two steps, then of three, and so on, for as long as time allows."""
    with suppress(GaveUpError):
        searches = [ShortCycles(knot, deadline) for knot in knots] if len(cycle.steps) > 2 else []
        for length in range(2, len(cycle.steps)):
            for search in searches:
                if lasso := search.of_length(length):
                    return _first_loop(net, lasso)
    return cycle


def _lassos(knots: list[Moves], classes: Classes, deadline: Deadline) -> Iterator[Lasso]:
    for knot in knots:
        yield from _by_sat(knot, _SHORT_HORIZONS[:-1], deadline)
    knots = [
        knot
        for knot in knots
        if StateGraph.suits(knot, _QUICK_TO_WALK) or not ranking_function(knot, classes, deadline)
    ]
    for knot in knots:
        yield from _by_sat(knot, _SHORT_HORIZONS[-1:], deadline)
    too_large = []
    for knot in knots:
        try:
            yield from _by_walking(knot, {}, set(), deadline)
        except TooLargeError:
            too_large.append(knot)
    for horizon in _LONG_HORIZONS:
        for knot in too_large:
            yield from _by_sat(knot, [horizon], deadline)
    if too_large:
        raise TooLargeError


def cores_within(knot: Moves, fixed: Mapping[int, int], deadline: Deadline) -> list[Moves]:
    """The knots that are left without any variable that could never return to a value it left."""

    def can_return(x: int) -> bool:
        values = range(knot.sizes[x])
        return any(knot.reach(x, value, fixed) >> value & 1 for value in values)

    rest = knot.among(filter(can_return, knot.flips), fixed)
    return [stage.knot for stage in stages_of(rest, deadline) if stage.knot]


def _by_walking(
    knot: Moves, fixed: dict[int, int], seen: set[Hashable], deadline: Deadline
) -> Iterator[Lasso]:
    """If the knot has a cycle while outside variables change at will, try each value of one."""
    deadline.check()
    if StateGraph.suits(knot, limits.WALKED_STATES):
        states = StateGraph(knot)
        heights = states.heights(deadline)
        if heights.min() >= 0:
            return
        if not knot.outside:
            start, steps = states.lasso(heights)
            yield Lasso(fixed | start, steps)
    if not knot.outside or len(fixed) > _MOST_CASES_DEEP:
        raise TooLargeError
    variable = knot.outside[0]
    for value in range(knot.sizes[variable]):
        for smaller in cores_within(knot, {variable: value}, deadline):
            content = tuple(smaller)
            if content not in seen:
                seen.add(content)
                yield from _by_walking(smaller, fixed | {variable: value}, seen, deadline)


def _by_sat(knot: Moves, horizons: Sequence[int], deadline: Deadline) -> Iterator[Lasso]:
    """Sweeps that end where they began, though the first of them changes something."""
    sweeps = Bmc(knot, deadline)
    horizons = [horizon for horizon in horizons if sweeps.fits(horizon)]
    if not horizons:
        return
    sat, numbering = sweeps.sat, sweeps.numbering_past(horizons[-1])
    changes_at_once = {x: numbering.selector() for x in knot.flips}
    sat.add(list(changes_at_once.values()))
    for x, changes in changes_at_once.items():
        sat.add_all(sweeps.at(x, 0).other_than(sweeps.at(x, 1), unless=[-changes]))
    for horizon in horizons:
        sweeps.extend(horizon)
        closes = numbering.selector()
        for x in knot.flips:
            sat.add_all(sweeps.at(x, 0).same_as(sweeps.at(x, horizon), unless=[-closes]))
        # A longer horizon is a larger problem, and gets as much more effort.
        if sat.attempt([closes], slices=horizon):
            yield Lasso(*sweeps.solution())


def _first_loop(net: Net, lasso: Lasso) -> Cycle:
    """The first simple cycle on the way, among representatives."""
    point = net.classes.point(tuple([lasso.start.get(x, 0) for x in range(len(net.space))]))
    steps = net.classes.steps(point, lasso.steps)
    reached_at: dict[Point, int] = {}
    while point not in reached_at:
        reached_at[point] = len(reached_at)
        point = after(point, steps[reached_at[point]])
    return Cycle(point, steps[reached_at[point] : len(reached_at)])
