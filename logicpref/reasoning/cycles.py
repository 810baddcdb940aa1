"""Consistency: can flips lead from an outcome back to itself?

Only a strongly connected block of the parent graph can hold such a cycle, and only while its
outside parents keep one value. Cycles are found by SAT, and ruled out by walking small blocks.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from math import prod
from typing import Any

import numpy as np

from logicpref import limits
from logicpref.errors import CrossCheckError, LimitError, UndecidedError
from logicpref.limits import DEFAULT_TIMEOUT
from logicpref.model import graph
from logicpref.model.document import Model, require_model
from logicpref.model.net import Flip, Net
from logicpref.model.space import Point
from logicpref.model.table import Table
from logicpref.reasoning.agreement import dissenter
from logicpref.reasoning.asp.checker import flips_fault
from logicpref.reasoning.flipgraph import FlipGraph
from logicpref.reasoning.proofs import FlipProof, name_flips
from logicpref.reasoning.sat.sweeps import Sweeps
from logicpref.reasoning.shrink import Part
from logicpref.solvers.deadline import Deadline, OutOfTimeError

Lasso = tuple[dict[int, int], list[Flip]]
"""Values of some variables, and flips from there that reach some outcome a second time."""

_SHORT, _LONG = (2, 4, 8), (16, 32, 64, 128)


@dataclass(frozen=True)
class Consistency:
    """`consistent` is None if unknown. If it is False, `proof` leads from `start` to itself."""

    consistent: bool | None
    start: Mapping[str, str] | None = None
    proof: FlipProof | None = None
    verified: bool | None = None

    def __bool__(self) -> bool:
        if self.consistent is None:
            raise UndecidedError("it is unknown whether this net is consistent.")
        return self.consistent

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"proof": self.proof.to_json() if self.proof else None}


def consistency(
    model: Model, *, timeout: float | None = DEFAULT_TIMEOUT, verify: bool = False
) -> Consistency:
    """Show a cycle of flips, or that there is none. With `verify`, clingo checks the cycle."""
    require_model(model)
    net, deadline = model.net, Deadline(timeout)
    if net.acyclic or (model.utility and dissenter(model) is None):
        return Consistency(True)
    try:
        lasso = next(_lassos(net, deadline), None)
    except OutOfTimeError:
        return Consistency(None)
    if lasso is None:
        return Consistency(True)
    start, flips = _loop(net, *lasso)
    verified = None
    with suppress(OutOfTimeError, LimitError):
        if verify and (fault := flips_fault(net, start, start, flips, Deadline(timeout))):
            raise CrossCheckError(f"clingo rejects a cycle that was found: {fault}. This is a bug.")
        verified = verify or None
    return Consistency(False, net.space.decode(start), name_flips(net.space, flips), verified)


def _lassos(net: Net, deadline: Deadline) -> Iterator[Lasso]:
    """Ends quietly only if every block is shown to have no cycle."""
    blocks = list(_blocks(dict(enumerate(net.tables)), {}))
    for block in blocks:
        yield from _by_sat(net, block, _SHORT, deadline)
    unsettled = []
    for block in blocks:
        try:
            yield from _by_walking(net, block, {}, set(), deadline)
        except _TooLargeError:
            unsettled.append(block)
    for horizon in _LONG:
        for block in unsettled:
            yield from _by_sat(net, block, [horizon], deadline)
    if unsettled:
        raise OutOfTimeError


class _TooLargeError(Exception):
    pass


def _blocks(part: Part, held: Mapping[int, int]) -> Iterator[Part]:
    """The cyclic blocks, leaving out any variable that could never return to a value it left."""
    tables = {x: table.given(held).essential for x, table in part.items()}
    tables = {x: t for x, t in tables.items() if any(m >> v & 1 for v, m in enumerate(t.reach))}
    parents = {x: [p for p in table.parents if p in tables] for x, table in tables.items()}
    for block in sorted(graph.blocks(parents), key=len):
        if len(block) > 1:
            yield {x: tables[x] for x in block}


def _outside(block: Part) -> list[int]:
    return list(dict.fromkeys(p for t in block.values() for p in t.parents if p not in block))


def _by_walking(
    net: Net, block: Part, held: dict[int, int], seen: set[object], deadline: Deadline
) -> Iterator[Lasso]:
    """If the block has a cycle while its outside parents change at will, try each value of one."""
    deadline.check()
    key = tuple((x, t.parents, t.rows.tobytes()) for x, t in sorted(block.items()))
    if key in seen:
        return
    seen.add(key)
    outside = _outside(block)
    cells = max(table.rows.size * table.size**2 for table in block.values())
    if max(prod(table.size for table in block.values()), cells >> 6) <= limits.WALKED_STATES:
        flips = FlipGraph(block)
        heights = flips.heights(deadline)
        if heights.min() >= 0:
            return
        if not outside:
            start, loop = flips.lasso(heights)
            yield held | start, loop
    if not outside or len(held) > 200:
        raise _TooLargeError
    for value in range(net.space.sizes[outside[0]]):
        for smaller in _blocks(block, {outside[0]: value}):
            yield from _by_walking(net, smaller, held | {outside[0]: value}, seen, deadline)


def _by_sat(net: Net, block: Part, horizons: Sequence[int], deadline: Deadline) -> Iterator[Lasso]:
    """Sweeps that end where they began, with a flip in the first."""
    still = {
        x: Table((), np.zeros((), np.int32), ((0,) * net.space.sizes[x],)) for x in _outside(block)
    }
    sweeps = Sweeps(still | block, deadline)
    horizons = [horizon for horizon in horizons if sweeps.fits(horizon)]
    if not horizons:
        return
    sat, width = sweeps.sat, sweeps.width
    switches = count((horizons[-1] + 1) * width + 1)
    sat.add_all(clause for bits in sweeps.bits.values() for clause in bits.exactly_one())
    moved = {bit: next(switches) for bit in range(1, width + 1)}
    sat.add(list(moved.values()))
    sat.add_all(
        [-on, sign * bit, sign * (bit + width)] for bit, on in moved.items() for sign in (1, -1)
    )
    for horizon, closed in zip(horizons, switches):
        sweeps.extend(horizon)
        sat.add_all(
            [-closed, s * bit, -s * (bit + horizon * width)] for bit in moved for s in (1, -1)
        )
        if sat.attempt([closed], slices=horizon):
            yield sweeps.solution()


def _loop(net: Net, values: dict[int, int], flips: list[Flip]) -> tuple[Point, list[Flip]]:
    """The first simple cycle on the way."""
    point = [values.get(x, 0) for x in range(len(net.space))]
    reached: dict[Point, int] = {}
    while tuple(point) not in reached:
        x, value = flips[len(reached)]
        reached[tuple(point)] = len(reached)
        point[x] = value
    return tuple(point), flips[reached[tuple(point)] : len(reached)]
