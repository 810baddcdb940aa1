"""`best` can choose only among finitely many values. A `numbers` variable must be given its number,
or have a range.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from logicpref import limits
from logicpref.errors import InputError
from logicpref.model.conditions import Condition, left_to_meet
from logicpref.model.constraints import Constraint
from logicpref.model.grid import with_silent_moves
from logicpref.model.masks import full, mask_of
from logicpref.model.model import Model
from logicpref.model.moves import Moves
from logicpref.model.numbers import Value
from logicpref.model.quoting import quote
from logicpref.model.sampling import sampled
from logicpref.model.utility import Term
from logicpref.phrases import Advice, Option, listing

_SAMPLES = 2  # in each gap, as a `Grid` has


def pinned(model: Model, fixed: Mapping[str, Value]) -> Model:
    """A `narrowed` model on a finite space, in which numbers can be only at marks within range."""
    space = model.space
    if not space.lines:
        return model
    require_bounded(model, fixed)
    finite = sampled(model, {}, _SAMPLES)
    limits_on_numbers = []
    for x, line in finite.space.lines.items():
        limits.VALUES.check(len(line), f"for best, {space.names[x]}")
        if space.names[x] not in fixed:
            low, high = model.ranges[x]
            allowed = mask_of(line.code(mark) for mark in line.marks if low <= mark <= high)
            others = Condition(x, full(len(line)) ^ allowed)
            limits_on_numbers.append(Constraint((others,), given=f"range of {space.names[x]}"))
    pins = finite.space.settings(
        {n: value for n, value in fixed.items() if space.index[n] in space.lines}
    )
    held = _held(finite.net.moves, pins)
    # Silent moves make the search far harder, so they are left out wherever that is safe.
    creeping = [x for x in model.grid.endless if x not in held and finite.net.moves.dependents[x]]
    return replace(
        finite,
        net=with_silent_moves(finite.net, creeping),
        constraints=(*finite.constraints, *limits_on_numbers),
        utility=tuple(_given(finite.utility, pins)),
    )


def require_bounded(model: Model, fixed: Mapping[str, Value], command: str = "rank") -> None:
    space = model.space
    loose = [space[x] for x in space.lines if space.names[x] not in fixed and x not in model.ranges]
    if loose:
        raise InputError(
            Advice(
                f"{listing(variable.name for variable in loose)} can be any number, so there is no "
                f"best outcome to list. To choose from a catalogue, use {command} with ",
                Option("items"),
                ". If the number follows from other choices, as a price does, make it a 'total'. ",
                f"If it is free between two ends, add 'range {quote(loose[0].name)}: 1 to 9'. ",
                *("If it is known, pass it with ", Option("given"), "."),
            ),
            loose[0].place,
            "bad-statement",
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
