"""Proofs: coded while they are found, and by names once they are handed out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import starmap
from numbers import Real
from typing import Any, NamedTuple

from logicpref.base.errors import InputError
from logicpref.base.masks import mask_of, members
from logicpref.model.cpnet.move import Change, Step
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.recoding import cut_at
from logicpref.model.domain.intervals import Interval
from logicpref.model.domain.numbers import Value
from logicpref.model.domain.space import Outcome, Space
from logicpref.model.domain.variable import Variable

Region = dict[int, int]
"""The outcomes in which each of these variables has one of a set of values (a bit mask)."""


class Regions(NamedTuple):
    """A coded `RegionProof`."""

    fixed: list[int]
    unreachable: list[Region]

    def variables(self) -> set[int]:
        return set(self.fixed).union(*self.unreachable)


class Counts(NamedTuple):
    """A coded `CountProof`."""

    fixed: list[int]
    bounds: list[tuple[int, int]]

    def variables(self) -> set[int]:
        return {*self.fixed, *dict(self.bounds)}


class Walked(NamedTuple):
    """A coded `WalkProof`."""

    fixed: list[int]
    walked: list[int]

    def variables(self) -> set[int]:
        return {*self.fixed, *self.walked}


Steps = list[Step]
"""A coded proof of a yes."""
Refutation = Regions | Counts | Walked
"""A coded proof of a no."""
CodedProof = Steps | Refutation


@dataclass(frozen=True)
class FlipProof:
    """Flips, each a variable and its new value, that lead from the better outcome to the worse."""

    flips: tuple[tuple[str, Any], ...]

    def to_json(self) -> dict[str, Any]:
        return {"flips": [list(flip) for flip in self.flips]}


@dataclass(frozen=True)
class MoveProof:
    """What each step changes on the way to the worse outcome, where some step changes several."""

    moves: tuple[Outcome, ...]

    def to_json(self) -> dict[str, Any]:
        return {"moves": list(map(dict, self.moves))}


@dataclass(frozen=True)
class RegionProof:
    """While the `fixed` variables stay put, as they must, no move enters an unreachable region.

    For a `numbers` variable, a region lists numbers, and intervals such as `"(900, 1100]"`.
    """

    fixed: tuple[str, ...]
    unreachable: tuple[Mapping[str, tuple[Any, ...]], ...]

    def to_json(self) -> dict[str, Any]:
        regions = [{name: list(values) for name, values in r.items()} for r in self.unreachable]
        return {"fixed": list(self.fixed), "unreachable": regions}


@dataclass(frozen=True)
class CountProof:
    """How often each variable can change at most, parents first. For the last, that is too few."""

    fixed: tuple[str, ...]
    counts: tuple[tuple[str, int], ...]

    def to_json(self) -> dict[str, Any]:
        return {"fixed": list(self.fixed), "counts": list(map(list, self.counts))}


@dataclass(frozen=True)
class WalkProof:
    """Of all the values that the `walked` variables can reach together, none is the target's."""

    fixed: tuple[str, ...]
    walked: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return {"fixed": list(self.fixed), "walked": list(self.walked)}


StepProof = FlipProof | MoveProof
DenialProof = RegionProof | CountProof | WalkProof
Proof = StepProof | DenialProof


def name_steps(space: Space, steps: Steps) -> StepProof:
    return step_proof([{space.names[x]: space[x].value(v) for x, v in step} for step in steps])


def step_proof(changes: Sequence[Outcome]) -> StepProof:
    if all(len(step) == 1 for step in changes):
        return FlipProof(tuple([flip for step in changes for flip in step.items()]))
    return MoveProof(tuple(changes))


def changes_in(proof: StepProof) -> Sequence[Outcome]:
    """What each step changes, whichever form the proof has."""
    return proof.moves if isinstance(proof, MoveProof) else [dict([flip]) for flip in proof.flips]


def name_refutation(space: Space, proof: Refutation) -> DenialProof:
    fixed = tuple(space.names[x] for x in proof.fixed)
    if isinstance(proof, Counts):
        return CountProof(fixed, tuple((space.names[x], bound) for x, bound in proof.bounds))
    if isinstance(proof, Walked):
        return WalkProof(fixed, tuple(space.names[x] for x in proof.walked))
    regions = (
        {space.names[x]: _listed(space[x], values) for x, values in sorted(region.items())}
        for region in proof.unreachable
    )
    named = tuple(region for region in regions if all(region.values()))
    return RegionProof(fixed, named)


def _listed(variable: Variable, values: int) -> tuple[Value, ...]:
    """Silent moves join the samples of a gap, so what was found of the first holds for them all."""
    if variable.numeric_domain is None:
        return tuple(variable.values[value] for value in members(values))
    for samples in variable.numeric_domain.codes_in_intervals():
        gap = mask_of(samples)
        values = values | gap if values >> samples[0] & 1 else values & ~gap
    return tuple(interval.written() for interval in variable.numeric_domain.intervals(values))


def net_for(net: Net, outcomes: Sequence[Outcome], proof: Proof | None, samples: int = 0) -> Net:
    """The net with a code for each number in some outcomes, and in a proof about them."""
    space = net.space
    changes = changes_in(proof) if isinstance(proof, StepProof) else ()
    numbers = space.numbers_in(*outcomes, *changes)
    for region in proof.unreachable if isinstance(proof, RegionProof) else ():
        for x in numbers:
            for value in region.get(space.names[x], ()):
                numbers[x] += Interval.read(value).ends()
    return cut_at(net, numbers, samples)


def code_steps(space: Space, proof: StepProof) -> Steps:
    settings = map(space.settings, changes_in(proof))
    return [tuple(starmap(Change, step.items())) for step in settings]


def code_regions(space: Space, proof: RegionProof) -> Regions:
    def mask(x: int, values: tuple[Value, ...]) -> int:
        if x in space.numeric_domains:
            return space.numeric_domains[x].mask(map(Interval.read, values))
        return mask_of(map(space[x].code, values))

    def coded(region: Mapping[str, tuple[Value, ...]]) -> Region:
        listed = {space.find(name): values for name, values in region.items()}
        return {x: mask(x, values) for x, values in listed.items()}

    return Regions(list(map(space.find, proof.fixed)), list(map(coded, proof.unreachable)))


def code_refutation(space: Space, proof: DenialProof) -> Refutation:
    if isinstance(proof, RegionProof):
        return code_regions(space, proof)
    fixed = list(map(space.find, proof.fixed))
    if isinstance(proof, CountProof):
        return Counts(fixed, [(space.find(name), bound) for name, bound in proof.counts])
    return Walked(fixed, list(map(space.find, proof.walked)))


def proof_from_json(data: object) -> Proof:
    match data:
        case {"flips": list(flips)} if all(
            _values(flip) and len(flip) == 2 and _texts(flip[:1]) for flip in flips
        ):
            return FlipProof(tuple((name, value) for name, value in flips))
        case {"moves": list(moves)} if all(
            isinstance(move, dict) and _texts([*move]) and _values([*move.values()])
            for move in moves
        ):
            return MoveProof(tuple(moves))
        case {"fixed": list(fixed), "unreachable": list(regions)} if _texts(fixed) and all(
            isinstance(region, dict) and all(map(_values, region.values())) for region in regions
        ):
            unreachable = tuple({name: tuple(vs) for name, vs in r.items()} for r in regions)
            return RegionProof(tuple(fixed), unreachable)
        case {"fixed": list(fixed), "counts": list(counts)} if _texts(fixed) and all(
            isinstance(each, list) and list(map(type, each)) == [str, int] for each in counts
        ):
            return CountProof(tuple(fixed), tuple((name, bound) for name, bound in counts))
        case {"fixed": list(fixed), "walked": list(walked)} if _texts(fixed + walked):
            return WalkProof(tuple(fixed), tuple(walked))
    raise InputError(
        'a proof is {"flips": [[variable, value], ...]}, {"moves": [{variable: value}, ...]}, or '
        '{"fixed": [variable, ...]} with one of "unreachable": [{variable: [value, ...]}, ...], '
        '"counts": [[variable, whole number], ...] and "walked": [variable, ...].',
        code="bad-proof",
    )


def _texts(data: object) -> bool:
    return isinstance(data, list) and all(isinstance(item, str) for item in data)


def _values(data: object) -> bool:
    return isinstance(data, list) and all(isinstance(item, str | Real | Decimal) for item in data)
