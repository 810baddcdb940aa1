"""Turns steps among the codes of a `FiniteAbstraction` into steps among real numbers."""

from collections.abc import Iterator
from decimal import Decimal

from logicpref.model.domain.numbers import Value, between, mirrored, plain
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.space import Point, Space
from logicpref.reasoning.proofs.forms import Steps


def real_steps(space: Space, start: Point, steps: Steps) -> Iterator[dict[str, Value]]:
    """What each step changes, by names. A move within a gap goes a little further each time."""
    codes = list(start)
    numbers = {x: line.number(start[x]) for x, line in space.numeric_domains.items()}
    for step in steps:
        changes = {}
        for x, code in step:
            if x not in numbers:
                changes[space.names[x]] = space[x].value(code)
            elif len(step) > 1 or not _stays_in_its_gap(space.numeric_domains[x], codes[x], code):
                numbers[x] = _moved(space.numeric_domains[x], codes[x], numbers[x], code)
                changes[space.names[x]] = plain(numbers[x])
            codes[x] = code
        if changes:
            yield changes


def _stays_in_its_gap(line: NumericDomain, old: int, new: int) -> bool:
    """Alone, such a change is silent, or else makes no difference to any later step."""
    return not (line.is_breakpoint(old) or line.is_breakpoint(new)) and line.open_interval(
        old
    ) == line.open_interval(new)


def _moved(line: NumericDomain, old: int, number: Decimal, new: int) -> Decimal:
    """A number for the `new` code, that stands to the present number as it does to the `old`."""
    if line.centre is not None and _stays_in_its_gap(line, line.mirror(old), new):
        old, number = line.mirror(old), mirrored(number, line.centre)
    if not _stays_in_its_gap(line, old, new):
        return line.number(new)
    if old == new:
        return number
    low, high, *_ = line.open_interval(new)
    return between(number, high)[0] if new > old else between(low, number)[0]
