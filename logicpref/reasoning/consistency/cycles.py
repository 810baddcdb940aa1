"""Looks for moves that lead from an outcome back to itself, in a finite net.

If there is a cycle, there is one inside a single cyclic component (see `stages`), on which the
variables outside it keep their values. The steps for those components are, cheapest first:

1. Bounded model checking with a short horizon finds nearly every cycle.
2. For a large component, a ranking function that every move lowers rules cycles out.
3. Explicit-state search decides a component that is small enough, with a case split on the outside
   variables where needed.
4. Bounded model checking with long horizons tries the components that are left.

Both verdicts are sound. If a component is still undecided, the search raises `TooLargeError`.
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

# Nearly every cycle closes within a few sweeps, and that is the quickest search. Longer horizons
# are slow to refute, so they come last, and only for components with too many states to enumerate.
_SHORT_HORIZONS = (2, 4, 8)
_LONG_HORIZONS = (16, 32, 64, 128)
# Each outside variable that is tried value by value is one more call deep, and Python allows 1,000.
_MOST_CASES_DEEP = 200
_QUICK_TO_ENUMERATE = 2**15  # states: enumerating them is quicker than loading the LP solver
_SHORTENING_SECONDS = 2.0  # the verdict is known by then, so a nicer proof is worth only a moment


class Cycle(NamedTuple):
    """Steps that lead from `start` back to it."""

    start: Point
    steps: Steps


def find_cycle(net: Net, deadline: Deadline, *, short: bool = False) -> Cycle | None:
    """Return a cycle, or None if there is none. Raise `GaveUpError` if that is unknown."""
    components = cyclic_components(net, deadline)
    lasso = next(_lassos(components, net.classes, deadline), None)
    if lasso is None:
        return None
    cycle = _first_loop(net, lasso)
    return (
        _shortened(net, cycle, components, deadline.within(_SHORTENING_SECONDS)) if short else cycle
    )


def cyclic_components(net: Net, deadline: Deadline) -> list[Moves]:
    """Return all the moves that could be on a cycle, by component, smallest first."""
    whole = [stage.component for stage in stages(net, deadline) if stage.component]
    reduced = [each for component in whole for each in components_within(component, {}, deadline)]
    return sorted(reduced, key=lambda each: len(each.flips))


def _shortened(net: Net, cycle: Cycle, components: list[Moves], deadline: Deadline) -> Cycle:
    """Look for a cycle of two steps, then of three, and so on, for as long as time allows."""
    with suppress(GaveUpError):
        searches = (
            [ShortCycles(component, deadline) for component in components]
            if len(cycle.steps) > 2
            else []
        )
        for length in range(2, len(cycle.steps)):
            for search in searches:
                if lasso := search.of_length(length):
                    return _first_loop(net, lasso)
    return cycle


def _lassos(components: list[Moves], classes: Classes, deadline: Deadline) -> Iterator[Lasso]:
    for component in components:
        yield from _by_sat(component, _SHORT_HORIZONS[:-1], deadline)
    components = [
        component
        for component in components
        if StateGraph.suits(component, _QUICK_TO_ENUMERATE)
        or not ranking_function(component, classes, deadline)
    ]
    for component in components:
        yield from _by_sat(component, _SHORT_HORIZONS[-1:], deadline)
    too_large = []
    for component in components:
        try:
            yield from _by_explicit_search(component, {}, set(), deadline)
        except TooLargeError:
            too_large.append(component)
    for horizon in _LONG_HORIZONS:
        for component in too_large:
            yield from _by_sat(component, [horizon], deadline)
    if too_large:
        raise TooLargeError


def components_within(
    component: Moves, fixed: Mapping[int, int], deadline: Deadline
) -> list[Moves]:
    """Drop the variables that can never return to a value, and split the rest again."""

    def can_return(x: int) -> bool:
        values = range(component.sizes[x])
        return any(component.reach(x, value, fixed) >> value & 1 for value in values)

    rest = component.among(filter(can_return, component.flips), fixed)
    return [stage.component for stage in stages_of(rest, deadline) if stage.component]


def _by_explicit_search(
    component: Moves, fixed: dict[int, int], seen: set[Hashable], deadline: Deadline
) -> Iterator[Lasso]:
    """Search the component's states while the outside variables may take any values.

    If that shows a cycle, which may be spurious, try each value of one outside variable.
    """
    deadline.check()
    if StateGraph.suits(component, limits.WALKED_STATES):
        states = StateGraph(component)
        heights = states.heights(deadline)
        if heights.min() >= 0:
            return
        if not component.outside:
            start, steps = states.lasso(heights)
            yield Lasso(fixed | start, steps)
    if not component.outside or len(fixed) > _MOST_CASES_DEEP:
        raise TooLargeError
    variable = component.outside[0]
    for value in range(component.sizes[variable]):
        for smaller in components_within(component, {variable: value}, deadline):
            content = tuple(smaller)
            if content not in seen:
                seen.add(content)
                yield from _by_explicit_search(smaller, fixed | {variable: value}, seen, deadline)


def _by_sat(component: Moves, horizons: Sequence[int], deadline: Deadline) -> Iterator[Lasso]:
    """Look for sweeps that end where they began, of which the first changes something."""
    bmc = Bmc(component, deadline)
    horizons = [horizon for horizon in horizons if bmc.fits(horizon)]
    if not horizons:
        return
    sat, numbering = bmc.sat, bmc.numbering_past(horizons[-1])
    changes_at_once = {x: numbering.selector() for x in component.flips}
    sat.add(list(changes_at_once.values()))
    for x, changes in changes_at_once.items():
        sat.add_all(bmc.at(x, 0).other_than(bmc.at(x, 1), unless=[-changes]))
    for horizon in horizons:
        bmc.extend(horizon)
        closes = numbering.selector()
        for x in component.flips:
            sat.add_all(bmc.at(x, 0).same_as(bmc.at(x, horizon), unless=[-closes]))
        # A longer horizon is a larger problem, and gets as much more effort.
        if sat.attempt([closes], slices=horizon):
            yield Lasso(*bmc.solution())


def _first_loop(net: Net, lasso: Lasso) -> Cycle:
    """Return the first simple cycle on the lasso, among the representatives of classes."""
    point = net.classes.point(tuple([lasso.start.get(x, 0) for x in range(len(net.space))]))
    steps = net.classes.steps(point, lasso.steps)
    reached_at: dict[Point, int] = {}
    while point not in reached_at:
        reached_at[point] = len(reached_at)
        point = after(point, steps[reached_at[point]])
    return Cycle(point, steps[reached_at[point] : len(reached_at)])
