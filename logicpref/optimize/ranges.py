"""Chooses the finitely many numbers of a `range` among which the best outcomes can be found.

The numbers that a model names cut a range into intervals, and every statement treats all the
numbers of one interval alike. A rule can therefore only favour one end of an interval, so the ends
are the only candidates that are needed.

An end that a strict bound excludes, such as 18 under `size < 18`, cannot be chosen. The nearest
number at the model's resolution takes its place. The resolution of a variable is the last decimal
that any of its numbers in the model uses. One more decimal is used where no number at that
resolution would fit.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from logicpref.base.errors import InputError
from logicpref.base.masks import full, mask_of
from logicpref.base.phrases import Advice, Option, listing
from logicpref.model.constraints.nogood import Constraint
from logicpref.model.cpnet.recoding import centres_in
from logicpref.model.domain.conditions import Condition
from logicpref.model.domain.intervals import Interval
from logicpref.model.domain.numbers import EXACT, Value, decimals_in, mirrored, text_of
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.quoting import quote
from logicpref.model.model import Model
from logicpref.model.transform.finite import named_intervals, statements_of


class OpenBound(NamedTuple):
    """The numbers just beyond `number`, upward if `sign` is 1 and downward if it is -1, which some
    statement treats differently from that number itself.
    """

    number: Decimal
    sign: int

    def __str__(self) -> str:
        return f"{'>' if self.sign > 0 else '<'} {text_of(self.number)}"

    def nearest(self, step: Decimal) -> Decimal:
        return EXACT.fma(step, self.sign, self.number)


class RangeCandidates(NamedTuple):
    """The `numbers` that one variable may take, in ascending order, and its resolution `step`.

    `open_bounds` has, for each number that takes the place of excluded ends, those ends. `skipped`
    maps a number to the next one, if further numbers lie between the two and no statement tells any
    of them apart.
    """

    numbers: list[Decimal]
    step: Decimal
    open_bounds: Mapping[Decimal, list[OpenBound]]
    skipped: Mapping[Decimal, Decimal]


def candidates_in_ranges(
    model: Model, fixed: Mapping[str, Value], catalogue_command: str
) -> dict[int, RangeCandidates]:
    """Return the candidates of each `numbers` variable that is not `fixed` at one number.

    The model must already hold what was given as constraints. A variable without a range is an
    `InputError`, whose advice names the `catalogue_command` that would serve instead.
    """
    free = [x for x in model.space.numeric_domains if model.space.names[x] not in fixed]
    if unbounded := [x for x in free if x not in model.ranges]:
        raise _without_a_range(model, unbounded, catalogue_command)
    if not free:
        return {}
    statements = statements_of(model)
    intervals, centres = named_intervals(statements), centres_in(model.net)
    found = {}
    for x in free:
        in_use = NumericDomain.through(
            model.space.numeric_domains[x].breakpoints, centre=centres.get(x)
        ).breakpoints
        step = Decimal(1).scaleb(-max(map(decimals_in, in_use)))
        found[x] = _candidates(statements, x, _open_bounds(intervals[x]), step, centres.get(x))
    return found


def range_constraint(model: Model, x: int, numbers: Iterable[Decimal]) -> Constraint:
    """Return the constraint that a variable takes one of these numbers, which must have codes."""
    line = model.space.numeric_domains[x]
    others = full(len(line)) ^ mask_of(map(line.code, numbers))
    low, high = map(text_of, model.ranges[x])
    label = f"the range of {model.space.names[x]} ({low} to {high})"
    return Constraint((Condition(x, others),), label=label)


def _without_a_range(model: Model, variables: list[int], catalogue_command: str) -> InputError:
    first = model.space[variables[0]]
    names = listing(model.space.names[x] for x in variables)
    advice = Advice(
        f"{names} can be any number, so there is no best outcome to list. To choose from a "
        f"catalogue, use {catalogue_command} with ",
        Option("items"),
        ". If the number follows from other choices, as a price does, make it a 'total'. ",
        f"If it is free between two ends, add 'range {quote(first.name)}: 1 to 9'. ",
        *("If it is known, pass it with ", Option("given"), "."),
    )
    return InputError(advice, first.place, "bad-statement")


def _open_bounds(intervals: Iterable[Interval]) -> set[OpenBound]:
    """Each end of an interval is open on one side: its own, or that of the numbers outside it."""
    found = set()
    for low, high, has_low, has_high in intervals:
        found |= {OpenBound(low, -1 if has_low else 1), OpenBound(high, 1 if has_high else -1)}
    return {bound for bound in found if bound.number.is_finite()}


def _candidates(
    model: Model, x: int, bounds: set[OpenBound], step: Decimal, centre: Decimal | None
) -> RangeCandidates:
    line, (low, high) = model.space.numeric_domains[x], model.ranges[x]
    in_range = Interval(low, high, has_low=True, has_high=True)
    allowed = line.mask([in_range]) & ~_forbidden_outright(model, x)
    open_bounds = defaultdict(list)
    for bound in sorted(bounds):
        gap = line.code(bound.number) + bound.sign
        if not allowed >> gap & 1:
            continue
        nearest = bound.nearest(step)
        if OpenBound(nearest, -bound.sign) not in bounds:
            open_bounds[nearest].append(bound)
        elif not _as_feasible_as(model, x, gap) & allowed & _holding_a_number(line, step):
            open_bounds[bound.nearest(step.scaleb(-1))].append(bound)
    numbers = {*line.breakpoints, *open_bounds}
    if centre is not None:
        numbers |= {centre, *(mirrored(number, centre) for number in numbers)}
    ordered = sorted(filter(in_range.has, numbers))
    skipped = {
        one: other
        for one, other in pairwise(ordered)
        if EXACT.subtract(other, one) != step
        and bounds.isdisjoint([OpenBound(one, 1), OpenBound(other, -1)])
    }
    return RangeCandidates(ordered, step, dict(open_bounds), skipped)


def _forbidden_outright(model: Model, x: int) -> int:
    """Return the set of a variable's codes that are forbidden whatever the other variables are."""
    forbidden = 0
    for constraint in model.constraints:
        if not constraint.sums and [y for y, _ in constraint.conditions] == [x]:
            forbidden |= constraint.conditions[0].values
    return forbidden


def _as_feasible_as(model: Model, x: int, code: int) -> int:
    """Return the set of codes that can replace this one in any outcome and keep it feasible."""
    others = full(model.space.sizes[x])
    for constraint in model.constraints:
        for values in _tested(constraint.conditions, x):
            if not values >> code & 1:
                others &= ~values
        for part in (part for test in constraint.sums for part in model.totals[test.total].parts):
            for values in _tested(part.conditions, x):
                others &= values if values >> code & 1 else ~values
    return others


def _tested(conditions: Iterable[Condition], x: int) -> Iterator[int]:
    return (values for variable, values in conditions if variable == x)


def _holding_a_number(line: NumericDomain, step: Decimal) -> int:
    """Return the set of codes that stand for at least one multiple of the step."""
    narrow = (Interval(a, b) for a, b in pairwise(line.breakpoints) if EXACT.subtract(b, a) == step)
    return full(len(line)) ^ line.mask(narrow)
