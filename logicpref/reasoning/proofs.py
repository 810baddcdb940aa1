"""Proofs: coded while they are found, and by names once they are handed out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import starmap
from typing import Any, NamedTuple

from logicpref.errors import InputError
from logicpref.model.masks import mask_of, members
from logicpref.model.move import Change, Step
from logicpref.model.space import Space

Region = dict[int, int]
"""The outcomes in which each of these variables has one of a set of values (a bit mask)."""


class Regions(NamedTuple):
    """A coded `RegionProof`."""

    fixed: list[int]
    unreachable: list[Region]


Steps = list[Step]
"""A coded proof of a yes."""
CodedProof = Steps | Regions


@dataclass(frozen=True)
class FlipProof:
    """Flips, each a variable and its new value, that lead from the better outcome to the worse."""

    flips: tuple[tuple[str, str], ...]

    def to_json(self) -> dict[str, Any]:
        return {"flips": [list(flip) for flip in self.flips]}


@dataclass(frozen=True)
class MoveProof:
    """What each step changes on the way to the worse outcome, where some step changes several."""

    moves: tuple[Mapping[str, str], ...]

    def to_json(self) -> dict[str, Any]:
        return {"moves": list(map(dict, self.moves))}


@dataclass(frozen=True)
class RegionProof:
    """While the `fixed` variables stay put, as they must, no move enters an unreachable region."""

    fixed: tuple[str, ...]
    unreachable: tuple[Mapping[str, tuple[str, ...]], ...]

    def to_json(self) -> dict[str, Any]:
        regions = [{name: list(values) for name, values in r.items()} for r in self.unreachable]
        return {"fixed": list(self.fixed), "unreachable": regions}


StepProof = FlipProof | MoveProof
Proof = StepProof | RegionProof


def name_steps(space: Space, steps: Steps) -> StepProof:
    variables = space.variables
    named = [[(variables[x].name, variables[x].values[v]) for x, v in step] for step in steps]
    if all(len(step) == 1 for step in named):
        return FlipProof(tuple([flip for (flip,) in named]))
    return MoveProof(tuple(map(dict, named)))


def changes_in(proof: StepProof) -> Sequence[Mapping[str, str]]:
    """What each step changes, whichever form the proof has."""
    return proof.moves if isinstance(proof, MoveProof) else [dict([flip]) for flip in proof.flips]


def name_proof(space: Space, proof: CodedProof) -> Proof:
    if not isinstance(proof, Regions):
        return name_steps(space, proof)
    regions = tuple(
        {
            space[x].name: tuple(space[x].values[value] for value in members(values))
            for x, values in sorted(region.items())
        }
        for region in proof.unreachable
    )
    return RegionProof(tuple(space[x].name for x in proof.fixed), regions)


def code_steps(space: Space, proof: StepProof) -> Steps:
    settings = map(space.settings, changes_in(proof))
    return [tuple(starmap(Change, step.items())) for step in settings]


def code_regions(space: Space, proof: RegionProof) -> Regions:
    def coded(region: Mapping[str, tuple[str, ...]]) -> Region:
        listed = {space.find(name): values for name, values in region.items()}
        return {x: mask_of(map(space[x].code, values)) for x, values in listed.items()}

    return Regions(list(map(space.find, proof.fixed)), list(map(coded, proof.unreachable)))


def proof_from_json(data: object) -> Proof:
    match data:
        case {"flips": list(flips)} if all(_texts(flip) and len(flip) == 2 for flip in flips):
            return FlipProof(tuple((name, value) for name, value in flips))
        case {"moves": list(moves)} if all(
            isinstance(move, dict) and _texts([*move, *move.values()]) for move in moves
        ):
            return MoveProof(tuple(moves))
        case {"fixed": list(fixed), "unreachable": list(regions)} if _texts(fixed) and all(
            isinstance(region, dict) and all(map(_texts, region.values())) for region in regions
        ):
            unreachable = tuple({name: tuple(vs) for name, vs in r.items()} for r in regions)
            return RegionProof(tuple(fixed), unreachable)
    raise InputError(
        'a proof is {"flips": [[variable, value], ...]}, {"moves": [{variable: value}, ...]} or '
        '{"fixed": [variable, ...], "unreachable": [{variable: [value, ...]}, ...]}.',
        code="bad-proof",
    )


def _texts(data: object) -> bool:
    return isinstance(data, list) and all(isinstance(item, str) for item in data)
