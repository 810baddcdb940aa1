"""Which of the statements, as they were written, allow each step of a proof."""

from collections.abc import Iterator

from logicpref.model.net import Net
from logicpref.model.rules import Rule, applying, chain
from logicpref.model.space import Point
from logicpref.reasoning.proofs import Steps


def reasons_for(net: Net, start: Point, steps: Steps) -> Iterator[list[Rule]]:
    """For each step, the fewest statements that allow it."""
    point = list(start)
    for ((x, value),) in steps:
        yield chain(applying(net.rules_of[x], point), net.space.sizes[x], point[x], value)
        point[x] = value
