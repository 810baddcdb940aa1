"""Turns a model with `numbers` variables into a finite one that has the same best outcomes.

Each variable keeps the candidate numbers of its range, or the one number that was given. Sample
numbers are added between those. They are never feasible, but a flipping sequence may pass through
them, so dominance among the candidates is the same as over the real numbers.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from logicpref.base import limits
from logicpref.model.cpnet.abstraction import with_stutter_steps
from logicpref.model.cpnet.moves import Moves
from logicpref.model.domain.conditions import left_to_meet
from logicpref.model.domain.numbers import Value
from logicpref.model.model import Model
from logicpref.model.parts.utility import Term
from logicpref.model.transform.finite import sampled
from logicpref.model.transform.given import range_constraint
from logicpref.optimize.ranges import RangeCandidates

_SAMPLES = 2  # in each open interval, as a `FiniteAbstraction` has


def discretized(
    model: Model, fixed: Mapping[str, Value], candidates: Mapping[int, RangeCandidates]
) -> Model:
    """Return the finite model. Each `numbers` variable is either `fixed` or has `candidates`."""
    space = model.space
    if not space.numeric_domains:
        return model
    finite = sampled(model, {x: own.numbers for x, own in candidates.items()}, _SAMPLES)
    for x, domain in finite.space.numeric_domains.items():
        limits.CHOSEN_NUMBERS.check(len(domain.breakpoints), space.names[x], space[x].place)
    ranges = [range_constraint(finite, x, own.numbers) for x, own in candidates.items()]
    pins = finite.space.settings(
        {n: value for n, value in fixed.items() if space.index[n] in space.numeric_domains}
    )
    held = _held(finite.net.moves, pins)
    # Stutter steps make the search far harder, so they are left out wherever that is safe.
    stuttering = [
        x for x in model.abstraction.endless if x not in held and finite.net.moves.dependents[x]
    ]
    return replace(
        finite,
        net=with_stutter_steps(finite.net, stuttering),
        constraints=(*finite.constraints, *ranges),
        utility=tuple(_given(finite.utility, pins)),
    )


def _held(moves: Moves, pins: Mapping[int, int]) -> dict[int, int]:
    """The given numbers that could never return once they changed. Each holds others in place."""
    held: dict[int, int] = {}
    for x in [x for x in moves.flips if x in pins] * 2:
        if not moves.reach(x, pins[x], held) >> pins[x] & 1:
            held[x] = pins[x]
    return held


def _given(terms: Iterable[Term], pins: Mapping[int, int]) -> Iterator[Term]:
    for conditions, amount in terms:
        if (rest := left_to_meet(conditions, pins)) is not None:
            yield Term(rest, amount)
