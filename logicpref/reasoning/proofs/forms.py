"""The forms of proof, and the conversions between their coded, named and JSON versions.

Searches work with coded proofs, in which variables and values are integers: `Steps` prove
entailment, and `Regions`, `Counts` and `Walked` refute it. Users get the named dataclasses. The
functions `name_*` and `code_*` convert between the two, and `proof_from_json` reads a saved proof.
"""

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
"""A cube: the outcomes in which each of these variables has one of a set of values (a bit mask)."""


class Regions(NamedTuple):
    """A coded `RegionProof`."""

    fixed: list[int]
    unreachable: list[Region]

    def variables(self) -> set[int]:
        """Return the variables that the proof names."""
        return set(self.fixed).union(*self.unreachable)


class Counts(NamedTuple):
    """A coded `CountProof`."""

    fixed: list[int]
    bounds: list[tuple[int, int]]

    def variables(self) -> set[int]:
        """Return the variables that the proof names."""
        return {*self.fixed, *dict(self.bounds)}


class Walked(NamedTuple):
    """A coded `WalkProof`."""

    fixed: list[int]
    walked: list[int]

    def variables(self) -> set[int]:
        """Return the variables that the proof names."""
        return {*self.fixed, *self.walked}


Steps = list[Step]
"""A coded flipping sequence, which proves entailment."""
Refutation = Regions | Counts | Walked
"""A coded proof that a pair is not entailed."""
CodedProof = Steps | Refutation


@dataclass(frozen=True)
class FlipProof:
    """A flipping sequence, which proves entailment. Each step changes one variable.

    Attributes:
        flips: For each step from the better outcome to the worse, the variable and its new value.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build(
        ...     {"main": ["meat", "fish"], "wine": ["red", "white"]},
        ...     [lp.Prefer("main", ["meat", "fish"]), lp.Prefer("wine", ["red", "white"])],
        ... )
        >>> lp.entails(model, ["meat", "red"], ["fish", "red"]).proof
        FlipProof(flips=(('main', 'fish'),))
    """

    flips: tuple[tuple[str, Any], ...]

    def to_json(self) -> dict[str, Any]:
        """Return the proof as plain data."""
        return {"flips": [list(flip) for flip in self.flips]}


@dataclass(frozen=True)
class MoveProof:
    """A flipping sequence in which some step changes several variables.

    Attributes:
        moves: For each step from the better outcome to the worse, the new values by variable.

    Example:
        >>> import logicpref as lp
        >>> model = lp.loads('''
        ... var main: meat, fish
        ... var wine: red, white
        ... prefer main: meat > fish
        ... prefer wine: red > white
        ... priority main > wine
        ... ''')
        >>> lp.entails(model, ["meat", "white"], ["fish", "red"]).proof
        MoveProof(moves=({'main': 'fish', 'wine': 'red'},))
    """

    moves: tuple[Outcome, ...]

    def to_json(self) -> dict[str, Any]:
        """Return the proof as plain data."""
        return {"moves": list(map(dict, self.moves))}


@dataclass(frozen=True)
class RegionProof:
    """A refutation by an inductive invariant: no move enters the regions from outside them.

    The better outcome is in no region, and the worse is in one.

    Attributes:
        fixed: Variables that must keep their values on the way. Moves that set them are ignored.
        unreachable: The regions (cubes). Each is the set of outcomes that have one of the listed
            values for each listed variable. For a `numbers` variable it lists numbers, and
            intervals such as `"(900, 1100]"`.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build(
        ...     {"main": ["meat", "fish"], "wine": ["red", "white"]},
        ...     [lp.Prefer("main", ["meat", "fish"]), lp.Prefer("wine", ["red", "white"])],
        ... )
        >>> lp.entails(model, ["fish", "red"], ["meat", "red"]).proof
        RegionProof(fixed=(), unreachable=({'main': ('meat',)},))
    """

    fixed: tuple[str, ...]
    unreachable: tuple[Mapping[str, tuple[Any, ...]], ...]

    def to_json(self) -> dict[str, Any]:
        """Return the proof as plain data."""
        regions = [{name: list(values) for name, values in r.items()} for r in self.unreachable]
        return {"fixed": list(self.fixed), "unreachable": regions}


@dataclass(frozen=True)
class CountProof:
    """A refutation by counting: some variable cannot change as often as it would need to.

    Attributes:
        fixed: Variables that must keep their values on the way.
        counts: Variables, parents first, each with a bound on how often it can change. The last
            bound is too low for the two outcomes.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build(
        ...     {"main": ["meat", "fish"], "wine": ["red", "white"]},
        ...     [lp.Prefer("main", ["meat", "fish"]), lp.Prefer("wine", ["red", "white"])],
        ... )
        >>> proof = lp.CountProof(fixed=(), counts=(("main", 0),))
        >>> saved = lp.entails(model, ["fish", "red"], ["meat", "red"]).to_json()
        >>> lp.verify(model, saved | {"proof": proof.to_json()}).verified
        True
    """

    fixed: tuple[str, ...]
    counts: tuple[tuple[str, int], ...]

    def to_json(self) -> dict[str, Any]:
        """Return the proof as plain data."""
        return {"fixed": list(self.fixed), "counts": list(map(list, self.counts))}


@dataclass(frozen=True)
class WalkProof:
    """A refutation by explicit-state search, which a checker must repeat.

    Attributes:
        fixed: Variables that must keep their values on the way.
        walked: Variables that cannot reach the worse outcome's values together. Every joint value
            that they can reach was visited.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build(
        ...     {"main": ["meat", "fish"], "wine": ["red", "white"]},
        ...     [lp.Prefer("main", ["meat", "fish"]), lp.Prefer("wine", ["red", "white"])],
        ... )
        >>> proof = lp.WalkProof(fixed=(), walked=("main",))
        >>> saved = lp.entails(model, ["fish", "red"], ["meat", "red"]).to_json()
        >>> lp.verify(model, saved | {"proof": proof.to_json()}).verified
        True
    """

    fixed: tuple[str, ...]
    walked: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        """Return the proof as plain data."""
        return {"fixed": list(self.fixed), "walked": list(self.walked)}


StepProof = FlipProof | MoveProof
RefutationProof = RegionProof | CountProof | WalkProof
Proof = StepProof | RefutationProof


def name_steps(space: Space, steps: Steps) -> StepProof:
    """Return a coded flipping sequence with names in place of codes."""
    return step_proof([{space.names[x]: space[x].value(v) for x, v in step} for step in steps])


def step_proof(changes: Sequence[Outcome]) -> StepProof:
    """Return a `FlipProof` if each step changes one variable, and else a `MoveProof`."""
    if all(len(step) == 1 for step in changes):
        return FlipProof(tuple([flip for step in changes for flip in step.items()]))
    return MoveProof(tuple(changes))


def changes_in(proof: StepProof) -> Sequence[Outcome]:
    """Return what each step changes, whichever form the proof has."""
    return proof.moves if isinstance(proof, MoveProof) else [dict([flip]) for flip in proof.flips]


def name_refutation(space: Space, proof: Refutation) -> RefutationProof:
    """Return a coded refutation with names in place of codes."""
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
    """Return a set of codes as values, or as numbers and intervals.

    Stutter steps join the samples of an open interval, so what holds for the first holds for all.
    """
    if variable.numeric_domain is None:
        return tuple(variable.values[value] for value in members(values))
    for samples in variable.numeric_domain.codes_in_intervals():
        interval_codes = mask_of(samples)
        values = values | interval_codes if values >> samples[0] & 1 else values & ~interval_codes
    return tuple(interval.written() for interval in variable.numeric_domain.intervals(values))


def net_for(net: Net, outcomes: Sequence[Outcome], proof: Proof | None, samples: int = 0) -> Net:
    """Return the net with a code for each number in some outcomes, and in a proof about them."""
    space = net.space
    changes = changes_in(proof) if isinstance(proof, StepProof) else ()
    numbers = space.numbers_in(*outcomes, *changes)
    for region in proof.unreachable if isinstance(proof, RegionProof) else ():
        for x in numbers:
            for value in region.get(space.names[x], ()):
                numbers[x] += Interval.read(value).ends()
    return cut_at(net, numbers, samples)


def code_steps(space: Space, proof: StepProof) -> Steps:
    """Return a named flipping sequence with codes in place of names."""
    settings = map(space.settings, changes_in(proof))
    return [tuple(starmap(Change, step.items())) for step in settings]


def code_regions(space: Space, proof: RegionProof) -> Regions:
    """Return a `RegionProof` with codes in place of names."""

    def mask(x: int, values: tuple[Value, ...]) -> int:
        if x in space.numeric_domains:
            return space.numeric_domains[x].mask(map(Interval.read, values))
        return mask_of(map(space[x].code, values))

    def coded(region: Mapping[str, tuple[Value, ...]]) -> Region:
        listed = {space.find(name): values for name, values in region.items()}
        return {x: mask(x, values) for x, values in listed.items()}

    return Regions(list(map(space.find, proof.fixed)), list(map(coded, proof.unreachable)))


def code_refutation(space: Space, proof: RefutationProof) -> Refutation:
    """Return a named refutation with codes in place of names."""
    if isinstance(proof, RegionProof):
        return code_regions(space, proof)
    fixed = list(map(space.find, proof.fixed))
    if isinstance(proof, CountProof):
        return Counts(fixed, [(space.find(name), bound) for name, bound in proof.counts])
    return Walked(fixed, list(map(space.find, proof.walked)))


def proof_from_json(data: object) -> Proof:
    """Read a saved proof. Raise `InputError` if it has none of the known forms."""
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
