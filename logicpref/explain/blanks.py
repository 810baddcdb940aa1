"""Decides whether one outcome beats another whatever their blanks hold, with a proof for one case.

`ranking.completions` explains why few values have to be tried for a blank. Here they are real
values, and not codes, so that the answer can show them.
"""

from dataclasses import replace
from decimal import Decimal
from itertools import pairwise, product
from typing import Any

from logicpref.catalogue.catalogue import Catalogue
from logicpref.model.domain.numbers import INFINITY, Value, between, mirrored, number_of, plain
from logicpref.ranking.completions import Completions, Side, unconditional_direction
from logicpref.reasoning.proofs.answers import Answer
from logicpref.reasoning.queries import entails
from logicpref.solvers.deadline import Timeout, deadline_for

WithBlanks = dict[str, Any]
"""An outcome in which None stands for any value that the catalogue allows."""


def entails_whatever_blanks_hold(
    catalogue: Catalogue, better: WithBlanks, worse: WithBlanks, timeout: Timeout, verify: bool
) -> Answer:
    """Return the answer for a way to fill in the blanks that is not entailed, if there is one.

    Otherwise it is the answer for the first way that was tried.
    """
    model, deadline = catalogue.model, deadline_for(timeout)
    names, completions = model.space.names, Completions(catalogue)

    def to_try(own: WithBlanks, other: WithBlanks, side: Side) -> list[list[Value]]:
        return [
            [own[name]]
            if own[name] is not None
            else _numbers_to_try(catalogue, x, side, other[name])
            if x in catalogue.numbers
            else [model.space[x].values[code] for code in completions.values_to_try(x, side)]
            for x, name in enumerate(names)
        ]

    found = None
    for values in product(*to_try(better, worse, "worst"), *to_try(worse, better, "best")):
        if found and deadline.passed:
            return replace(found, verdict="unknown", method="timeout", proof=None, verified=False)
        one, other = values[: len(names)], values[len(names) :]
        answer = entails(model, one, other, timeout=deadline, verify=verify)
        if answer.verdict == "not_entailed":
            return answer
        if found is None or answer.verdict == "unknown" or (verify and not answer.verified):
            found = found if found and found.verdict == "unknown" else answer
    assert found
    return found


def _numbers_to_try(catalogue: Catalogue, x: int, side: Side, other: Value | None) -> list[Value]:
    """Return a number for each way in which a blank can lie among the numbers that matter."""
    numbers, abstraction = catalogue.numbers[x], catalogue.model.abstraction
    stated = abstraction.stated[x]
    least, most = (numbers[0], numbers[-1]) if numbers else (-INFINITY, INFINITY)
    marks = {least, most, *stated.breakpoints, *([] if other is None else [number_of(other)])}
    if stated.centre is not None:
        marks |= {mirrored(mark, stated.centre) for mark in marks if mark.is_finite()}
    ends = sorted(mark for mark in marks if least <= mark <= most)
    grid: list[Decimal] = [end for end in ends if end.is_finite()]
    direction = unconditional_direction(abstraction.net, x)
    if direction is None or not numbers:
        grid += [inside for low, high in pairwise(ends) for inside in between(low, high, 2)]
    else:
        extreme = (max if side == "worst" else min)(map(direction.cost, grid))
        grid = [number for number in grid if direction.cost(number) == extreme]
    return list(map(plain, grid))
