"""`best` and its results. It picks the search that suits the net, and explains each outcome."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from logicpref.base.arguments import require_function, require_whole
from logicpref.base.errors import GaveUpError, TooLargeError
from logicpref.base.limits import DEFAULT_TIMEOUT
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.search import OutcomeSearch
from logicpref.feasibility.solving import require_some, search_for
from logicpref.model.cpnet.move import Change, after
from logicpref.model.domain.numbers import Value, plain
from logicpref.model.domain.space import Outcome, Point
from logicpref.model.model import Model, require_model
from logicpref.model.parts.utility import utilities
from logicpref.model.transform.given import Given, conditioned_on, fixed_by
from logicpref.optimize.candidates import ByUtility
from logicpref.optimize.discretize import discretized
from logicpref.optimize.equivalents import Equivalents
from logicpref.optimize.explicit_front import explicit_front
from logicpref.optimize.extreme_total import Goal, at_extreme, goal_of
from logicpref.optimize.lexicographic import ByUtilityFirst, Lexicographic, ranking_functions_for
from logicpref.optimize.ordered_front import ordered_front
from logicpref.optimize.ranges import RangeCandidates, candidates_in_ranges
from logicpref.reasoning.consistency.agreement import agrees_with_utility
from logicpref.reasoning.consistency.cycles import find_cycle
from logicpref.reasoning.consistency.stages import Stage, stages
from logicpref.solvers.deadline import Deadline, Timeout, deadline_for
from logicpref.tables.results import Columns, Tabular, columns_of, if_any

# Once the list is full, all that is left is to say whether there are more. That is worth a moment,
# or half as long again as the list took.
_LAST_LOOK_SECONDS = 0.5
_LAST_LOOK_SHARE = 0.5
_CONSISTENCY_SHARE = 0.5  # if that stays unknown, the other half is left for walking


@dataclass(frozen=True)
class Concession:
    """A variable would be better at `preferred`, but these constraints forbid that change."""

    variable: str
    preferred: str
    blocked_by: tuple[str, ...]


@dataclass(frozen=True)
class Optimum:
    """One undominated feasible outcome.

    Attributes:
        outcome: Its value for each variable.
        concessions: The better values that a constraint stands in the way of.
        utility: Its utility, or None if the model has none.
        as_good: For some variables, other feasible values that are equally good.
        totals: The amount of each total.
        open_bounds: A strict bound, such as `"< 18"`, for each variable whose number is only the
            nearest to that bound at the model's resolution. Nearer ones would be better still.
    """

    outcome: Outcome
    concessions: tuple[Concession, ...]
    utility: float | None
    as_good: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    totals: Mapping[str, Value] = field(default_factory=dict)
    open_bounds: Mapping[str, str] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        concessions = [vars(c) | {"blocked_by": list(c.blocked_by)} for c in self.concessions]
        record = {"outcome": self.outcome, "concessions": concessions, "utility": self.utility}
        as_good = {name: list(values) for name, values in self.as_good.items()}
        remarks = {"as_good": as_good, "open_bounds": dict(self.open_bounds)}
        return record | {"totals": dict(self.totals)} | {k: v for k, v in remarks.items() if v}


@dataclass(frozen=True)
class Front(Tabular):
    """The result of `best`: undominated feasible outcomes, and whether they are all there are.

    Attributes:
        optima: The outcomes. Each has `outcome`, `concessions`, `utility`, `totals`, `as_good` and
            `open_bounds`.
        complete: Whether it is proved that there is no other undominated outcome.
        timed_out: Whether the search gave up before it had listed as many as were asked for.
        too_large: Whether it gave up for want of memory, so that more time would not help.
        between: The `numbers` variables for which only the two ends of an interval are listed,
            although every number between them is undominated too.

    Example:
        >>> import logicpref as lp
        >>> front = lp.best(lp.build({"wine": ["red", "white"]}))
        >>> sorted(each.outcome["wine"] for each in front.optima), front.complete
        (['red', 'white'], True)
    """

    optima: tuple[Optimum, ...]
    complete: bool
    timed_out: bool
    too_large: bool = False
    between: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """Return the `optima`, each in its JSON form, and whether the list is complete."""
        record = {"optima": [each.to_json() for each in self.optima], "complete": self.complete}
        return record | ({"between": list(self.between)} if self.between else {})

    def _columns(self) -> Columns:
        return [
            *columns_of([each.outcome for each in self.optima]),
            *columns_of([each.totals for each in self.optima]),
            *if_any("utility", [each.utility for each in self.optima]),
        ]

    def _repr_html_(self) -> str:
        from logicpref.views.notebook import front_html

        return front_html(self)


def best(
    model: Model,
    *,
    given: Given | None = None,
    least: str | None = None,
    most: str | None = None,
    top: int | None = 10,
    timeout: Timeout = DEFAULT_TIMEOUT,
    on_found: Callable[[Optimum], object] | None = None,
) -> Front:
    """List the feasible outcomes that no feasible outcome dominates.

    With a utility, those that it rates highest come first. Of equivalent outcomes, one is listed.

    Args:
        model: The model.
        given: Conditions that fix or limit variables and totals, and the values of any features
            that constraints test.
        least: The name of a total. Only the feasible outcomes with the least of it are then
            considered, and those are listed that none of them dominates.
        most: The same, for the most of a total.
        top: The most outcomes to list, or None for all.
        timeout: Seconds for the whole search, None for no limit, or a `Deadline`.
        on_found: A function that is called with each outcome as soon as it is certain.

    Returns:
        The outcomes found, and whether the list is complete.

    Raises:
        InfeasibleError: No outcome is feasible.
        InputError: An argument is wrong, or a `numbers` variable is neither given nor has a range.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build({"ram": ["8", "16", "32"]}, [lp.Prefer("ram", "higher")])
        >>> lp.best(model, given={"ram": "< 32"}).optima[0].outcome
        {'ram': '16'}
    """
    require_model(model)
    if top is not None:
        require_whole("top", top, 1)
    if on_found is not None:
        require_function("on_found", on_found)
    deadline, goal = deadline_for(timeout), goal_of(model, least, most)
    fixed, model = fixed_by(model, given), conditioned_on(model, given)
    ranges = candidates_in_ranges(model, fixed, "rank")
    model = discretized(model, fixed, ranges)
    optima: list[Optimum] = []
    points: list[Point] = []
    try:
        search = _search_for(model, goal, deadline)
        feasible = search.feasible
        equivalents = Equivalents(model, feasible, deadline)
        for point in _front(model, search, equivalents, deadline):
            if len(optima) == top:
                return Front(tuple(optima), complete=False, timed_out=False)
            points.append(point)
            optima.append(_explained(model, feasible, equivalents, point, ranges))
            if on_found:
                on_found(optima[-1])
            if len(optima) == top:
                deadline.shorten(max(_LAST_LOOK_SECONDS, deadline.elapsed * _LAST_LOOK_SHARE))
    except GaveUpError as error:
        fell_short = len(optima) != top
        too_large = fell_short and isinstance(error, TooLargeError)
        return Front(tuple(optima), complete=False, timed_out=fell_short, too_large=too_large)
    between = tuple(model.space.names[x] for x in ranges if _skips(model, x, ranges[x], points))
    return Front(tuple(optima), complete=not between, timed_out=False, between=between)


def _search_for(model: Model, goal: Goal | None, deadline: Deadline) -> OutcomeSearch:
    """Return a search over the feasible outcomes that reach the goal, or say why there are none."""
    search = search_for(Feasibility.of(model), deadline)
    if model.constraints and not search.solve():
        require_some(search.feasible, deadline)
    return (
        search_for(Feasibility.of(at_extreme(model, goal, deadline)), deadline) if goal else search
    )


def _skips(model: Model, x: int, candidates: RangeCandidates, front: list[Point]) -> bool:
    """Return whether the front leaves out undominated numbers of a variable.

    Numbers between two candidates are undominated just if both candidates are, all else equal.
    """
    domain, representative = model.space.numeric_domains[x], model.net.classes.point
    listed = set(map(representative, front))
    for point in front:
        if (following := candidates.skipped.get(domain.number(point[x]))) is not None:
            twin = representative(after(point, (Change(x, domain.code(following)),)))
            if twin in listed and twin != representative(point):
                return True
    return False


def _front(
    model: Model, search: OutcomeSearch, equivalents: Equivalents, deadline: Deadline
) -> Iterator[Point]:
    """Yield the undominated outcomes, by the quickest search that is sound for this net."""
    net = model.net
    if agrees_with_utility(model, deadline):
        by_utility = ByUtility(model.utility, search)
        return map(equivalents.best_of, ordered_front(net, by_utility, deadline))
    order = stages(net, deadline)
    ranking_functions = ranking_functions_for(net, order, deadline)
    if ranking_functions is None or not _is_consistent(
        model, set(order).difference(ranking_functions), deadline
    ):
        front = map(equivalents.best_of, explicit_front(net, search, equivalents, deadline))
        return _sorted_by_utility(model, front) if model.utility else front
    if model.utility:
        by_both = ByUtilityFirst(model.utility, net, order, ranking_functions, search, deadline)
        return map(equivalents.best_of, ordered_front(net, by_both, deadline, in_order=False))
    candidates = Lexicographic(net, order, ranking_functions, search, deadline)
    return map(equivalents.best_of, ordered_front(net, candidates, deadline))


def _is_consistent(model: Model, unranked: Iterable[Stage], deadline: Deadline) -> bool:
    """Return whether the net is shown to be consistent within a share of the time."""
    if not any(stage.component for stage in unranked):
        return True
    try:
        return find_cycle(model.net, deadline.share(_CONSISTENCY_SHARE)) is None
    except GaveUpError:
        return False


def _sorted_by_utility(model: Model, front: Iterator[Point]) -> Iterator[Point]:
    """Yield a front by utility. It must be known whole first, since it has no order."""
    points: list[Point] = []
    gave_up = None
    try:
        points.extend(front)
    except GaveUpError as error:
        gave_up = error
    worth = utilities(model.utility, model.space.stack(points))
    yield from (points[at] for at in (-worth).argsort(kind="stable"))
    if gave_up:
        raise gave_up


def _explained(
    model: Model,
    feasible: Feasibility,
    equivalents: Equivalents,
    point: Point,
    ranges: Mapping[int, RangeCandidates],
) -> Optimum:
    space = model.space
    improvements = list(model.net.moves.improvements(point))
    concessions = tuple(
        Concession(
            space.names[change.variable],
            space[change.variable].values[change.value],
            feasible.cited(feasible.violated_after(point, change)),
        )
        for change in improvements
        if change.variable not in space.numeric_domains
    )
    worth = float(utilities(model.utility, space.stack([point]))[0]) if model.utility else None
    as_good = {
        space.names[x]: tuple(space[x].values[value] for value in values)
        for x in sorted(model.net.classes.variables)
        if (values := equivalents.as_good(point, x))
    }
    totals = {total.name: plain(total.amount(total.units(point))) for total in model.totals}
    open_bounds = {
        space.names[x]: str(bound)
        for x, own in ranges.items()
        for bound in own.open_bounds.get(space.numeric_domains[x].number(point[x]), ())
        if _is_better(model, point, Change(x, point[x] - bound.sign), improvements)
    }
    return Optimum(space.decode(point), concessions, worth, as_good, totals, open_bounds)


def _is_better(model: Model, point: Point, change: Change, improvements: list[Change]) -> bool:
    """Return whether the rules favour this change, or else the utility does."""
    old, new = utilities(model.utility, model.space.stack([point, after(point, (change,))]))
    return change in improvements or bool(new > old)
