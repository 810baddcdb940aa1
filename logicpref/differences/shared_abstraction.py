"""Puts two models on one finite space, in which `diff` can hold their moves against each other."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from logicpref.base.masks import mask_of
from logicpref.model.cpnet.abstraction import with_representatives
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.recoding import Recoding, centres_in
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.space import Space
from logicpref.model.model import Model
from logicpref.model.transform.build import coded

_SAMPLES = 2  # around each slot, for the other model to pass through as it matches a move


class CommonGround(NamedTuple):
    """All moves of the two nets are real ones. A step is looked for only `within` some values.

    If it `is_exhaustive`, every real move is like one of those steps. With two centres for one
    variable, no finite set of numbers has that property.
    """

    old: Net
    new: Net
    within: Mapping[int, int]
    is_exhaustive: bool


def common_ground(old: Model, new: Model) -> CommonGround:
    if not old.space.numeric_domains:
        same_space = new.space == old.space
        return CommonGround(old.net, new.net if same_space else _net_in(old.space, new), {}, True)
    bare = old.space.with_numeric_domains(dict.fromkeys(old.space.numeric_domains, NumericDomain()))
    space = bare.marked(lambda trial: (_net_in(trial, old), _net_in(trial, new)))
    nets = _net_in(space, old), _net_in(space, new)
    centres = {
        x: {own[x] for own in map(centres_in, nets) if x in own} for x in space.numeric_domains
    }
    lines = {x: _line(line.breakpoints, centres[x]) for x, line in space.numeric_domains.items()}
    recoding = Recoding(space, space.with_numeric_domains(lines))
    breakpoints = {x: mask_of(map(line.code, line.breakpoints)) for x, line in lines.items()}
    is_exhaustive = all(len(own) <= 1 for own in centres.values())
    return CommonGround(recoding.net(nets[0]), recoding.net(nets[1]), breakpoints, is_exhaustive)


def _net_in(space: Space, model: Model) -> Net:
    return Net.of(space, [coded(space, statement) for statement in model.rules])


def _line(stated: Sequence[Decimal], centres: set[Decimal]) -> NumericDomain:
    if len(centres) > 1:
        return with_representatives(NumericDomain.through([*stated, *centres], _SAMPLES), ())
    return with_representatives(
        NumericDomain.through(stated, _SAMPLES, min(centres, default=None)), ()
    )
