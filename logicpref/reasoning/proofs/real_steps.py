"""Turns steps among the codes of a `FiniteAbstraction` into steps among real numbers.

A few codes stand for all the numbers of an open interval, and stutter steps let a sequence use them
again. Here the stutter steps are dropped, and each real move within an interval gets a number a
little beyond the last one.
"""

from collections.abc import Iterator
from decimal import Decimal

from logicpref.model.domain.numbers import Value, between, mirrored, plain
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.space import Point, Space
from logicpref.reasoning.proofs.forms import Steps


def real_steps(space: Space, start: Point, steps: Steps) -> Iterator[dict[str, Value]]:
    """Yield what each step changes, by names and real numbers."""
    codes = list(start)
    numbers = {x: domain.number(start[x]) for x, domain in space.numeric_domains.items()}
    for step in steps:
        changes = {}
        for x, code in step:
            if x not in numbers:
                changes[space.names[x]] = space[x].value(code)
            elif len(step) > 1 or not _stays_in_its_interval(
                space.numeric_domains[x], codes[x], code
            ):
                numbers[x] = _moved(space.numeric_domains[x], codes[x], numbers[x], code)
                changes[space.names[x]] = plain(numbers[x])
            codes[x] = code
        if changes:
            yield changes


def _stays_in_its_interval(domain: NumericDomain, old: int, new: int) -> bool:
    """Return whether both codes lie in the same open interval.

    On its own, such a change is a stutter step, or else makes no difference to any later step.
    """
    return not (domain.is_breakpoint(old) or domain.is_breakpoint(new)) and domain.open_interval(
        old
    ) == domain.open_interval(new)


def _moved(domain: NumericDomain, old: int, number: Decimal, new: int) -> Decimal:
    """Return a number for `new` that relates to `number` as the new code does to the old."""
    if domain.centre is not None and _stays_in_its_interval(domain, domain.mirror(old), new):
        old, number = domain.mirror(old), mirrored(number, domain.centre)
    if not _stays_in_its_interval(domain, old, new):
        return domain.number(new)
    if old == new:
        return number
    low, high, *_ = domain.open_interval(new)
    return between(number, high)[0] if new > old else between(low, number)[0]
