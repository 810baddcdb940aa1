"""Chooses the finitely many numbers of a `range` among which the best outcomes can be found.

The numbers that a model names cut a range into intervals, and every statement treats all the
numbers of one interval alike. A rule can therefore only favour one end of an interval, so the ends
are the only candidates that are needed.

An end that a strict bound excludes, such as 18 under `size < 18`, cannot be chosen. The nearest
number at the model's resolution takes its place. The resolution of a variable is the last decimal
that any of its numbers in the model uses. Trailing zeros count in its range and in a given
condition, as in `2.00`. One more decimal is used where no number at that resolution would fit.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from logicpref.base import limits
from logicpref.base.errors import InputError
from logicpref.base.masks import full
from logicpref.base.phrases import Advice, Option, listing
from logicpref.feasibility.feasibility import Feasibility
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
        decimals = [*map(decimals_in, in_use), *map(_decimals_written, _as_written(model, x))]
        step = Decimal(1).scaleb(-max(decimals))
        found[x] = _candidates(statements, x, _open_bounds(intervals[x]), step, centres.get(x))
    return found


def _as_written(model: Model, x: int) -> Iterator[Decimal]:
    """Yield the ends of a variable's range, and the numbers that were given for it as text."""
    yield from model.ranges[x]
    for name, test in (each.given for each in model.constraints if each.given):
        if name == model.space.names[x]:
            yield from (model.space[x].number(v) for v in test.values if isinstance(v, str))


def _decimals_written(number: Decimal) -> int:
    return min(-int(number.as_tuple().exponent), limits.NUMBER_DECIMALS)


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
    domain, (low, high) = model.space.numeric_domains[x], model.ranges[x]
    in_range = Interval(low, high, has_low=True, has_high=True)
    allowed = domain.mask([in_range]) & Feasibility.of(model).domains[x]
    open_bounds = defaultdict(list)
    for bound in sorted(bounds):
        beyond = domain.code(bound.number) + bound.sign
        if not allowed >> beyond & 1:
            continue
        nearest = bound.nearest(step)
        if OpenBound(nearest, -bound.sign) not in bounds:
            open_bounds[nearest].append(bound)
        elif not _treated_alike(model, x, beyond) & allowed & _holding_a_number(domain, step):
            open_bounds[bound.nearest(step.scaleb(-1))].append(bound)
    numbers = {*domain.breakpoints, *open_bounds}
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


def _treated_alike(model: Model, x: int, code: int) -> int:
    """Return the set of codes that no constraint on several variables tells from this one."""
    value_sets: list[Condition] = []
    for constraint in model.constraints:
        if constraint.forbidden_values() is None:
            parts = (part for at in constraint.tested_totals() for part in model.totals[at].parts)
            value_sets += [
                *constraint.value_sets(),
                *(c for part in parts for c in part.conditions),
            ]
    alike = full(model.space.sizes[x])
    for values in (values for variable, values in value_sets if variable == x):
        alike &= values if values >> code & 1 else ~values
    return alike


def _holding_a_number(domain: NumericDomain, step: Decimal) -> int:
    """Return the set of codes that stand for at least one multiple of the step."""
    narrow = (
        Interval(a, b) for a, b in pairwise(domain.breakpoints) if EXACT.subtract(b, a) == step
    )
    return full(len(domain)) ^ domain.mask(narrow)
