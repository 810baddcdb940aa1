"""`best`: the feasible outcomes that nothing feasible dominates, and what each had to give up."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from logicpref.errors import require_whole
from logicpref.limits import DEFAULT_TIMEOUT
from logicpref.model.document import Model, require_model
from logicpref.model.space import Point
from logicpref.model.utility import utilities
from logicpref.reasoning.agreement import dissenter
from logicpref.reasoning.cycles import consistency
from logicpref.reasoning.deciding.candidates import ByUtility, Lexicographic
from logicpref.reasoning.deciding.fronts import ordered_front, walked_front
from logicpref.reasoning.deciding.rivals import improvements
from logicpref.reasoning.feasibility import Feasibility
from logicpref.solvers.deadline import Deadline, OutOfTimeError

_LAST_LOOK_SECONDS = 0.5


@dataclass(frozen=True)
class Concession:
    """A variable would be better at `preferred`, but these constraints forbid that change."""

    variable: str
    preferred: str
    blocked_by: tuple[str, ...]


@dataclass(frozen=True)
class Optimum:
    outcome: Mapping[str, str]
    concessions: tuple[Concession, ...]
    utility: float | None

    def to_json(self) -> dict[str, Any]:
        concessions = [vars(c) | {"blocked_by": list(c.blocked_by)} for c in self.concessions]
        return vars(self) | {"concessions": concessions}


@dataclass(frozen=True)
class Front:
    """`complete` says that there is provably no other; `timed_out`, that the search gave up."""

    optima: tuple[Optimum, ...]
    complete: bool
    timed_out: bool


def best(
    model: Model,
    *,
    given: Mapping[str, str | float] | None = None,
    top: int | None = 10,
    timeout: float | None = DEFAULT_TIMEOUT,
    on_found: Callable[[Optimum], object] | None = None,
) -> Front:
    """Up to `top` undominated feasible outcomes; with a utility, those that it rates highest.

    `given` fixes variables, and supplies features that constraints test. `on_found` gets each
    outcome as soon as it is certain. Raises `InfeasibleError` if the constraints leave nothing.
    """
    require_model(model)
    require_whole("top", 1 if top is None else top, 1)
    deadline, feasible = Deadline(timeout), Feasibility.of(model, given)
    optima: list[Optimum] = []
    try:
        feasible.require_some(deadline)
        for point in _front(model, feasible, deadline):
            if len(optima) == top:
                return Front(tuple(optima), complete=False, timed_out=False)
            optima.append(_explained(model, feasible, point))
            if on_found:
                on_found(optima[-1])
            if len(optima) == top:
                # All that is left is to say whether there are more, which is worth a moment.
                deadline.shorten(max(_LAST_LOOK_SECONDS, deadline.elapsed / 2))
    except OutOfTimeError:
        return Front(tuple(optima), complete=False, timed_out=len(optima) != top)
    return Front(tuple(optima), complete=True, timed_out=False)


def _front(model: Model, feasible: Feasibility, deadline: Deadline) -> Iterator[Point]:
    net = model.net
    if model.utility and dissenter(model) is None:
        return ordered_front(net, feasible, ByUtility(model, feasible, deadline), deadline)
    if Lexicographic.suits(net) and consistency(model, timeout=deadline.remaining / 2).consistent:
        front = ordered_front(net, feasible, Lexicographic(net, feasible, deadline), deadline)
    else:
        front = walked_front(net, feasible, deadline)
    return _sorted_by_utility(model, front) if model.utility else front


def _sorted_by_utility(model: Model, front: Iterator[Point]) -> Iterator[Point]:
    """Where the net and the utility disagree, the whole front must be known first."""
    points: list[Point] = []
    cut_short = False
    try:
        points.extend(front)
    except OutOfTimeError:
        cut_short = True
    worth = utilities(model.utility, model.space.stack(points))
    yield from (points[at] for at in (-worth).argsort(kind="stable"))
    if cut_short:
        raise OutOfTimeError


def _explained(model: Model, feasible: Feasibility, point: Point) -> Optimum:
    space = model.space
    concessions = tuple(
        Concession(
            space.names[x],
            space[x].values[value],
            tuple(map(feasible.cite, feasible.broken_at(better, x))),
        )
        for x, value, better in improvements(model.net, point)
    )
    worth = float(utilities(model.utility, space.stack([point]))[0]) if model.utility else None
    return Optimum(space.decode(point), concessions, worth)
