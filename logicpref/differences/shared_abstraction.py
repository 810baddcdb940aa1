"""Puts two models on one finite space, so that `diff` can compare their moves.

Without numbers, the new model is just recoded in the old one's order of variables and values. A
numeric variable gets the breakpoints of both models, with representatives and samples in each open
interval between them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from logicpref.base.masks import mask_of
from logicpref.model.cpnet.abstraction import with_representatives
from logicpref.model.cpnet.named_statements import by_names
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.recoding import Recoding, centres_in
from logicpref.model.cpnet.rules import Rule
from logicpref.model.cpnet.statements import NetStatement
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.space import Space
from logicpref.model.model import Model
from logicpref.model.transform.build import coded

_SAMPLES = 2  # around each representative, for the other model to pass through as it matches


class SharedAbstraction(NamedTuple):
    """Two nets on one finite space. Every move of each is a real move of its model.

    Steps to be matched are taken only from the values `within`. If `is_exhaustive`, every real move
    behaves like one of those steps. No finite set of numbers has that property if the two models
    want one variable near different centres.
    """

    old: Net
    new: Net
    within: Mapping[int, int]
    is_exhaustive: bool


def shared_abstraction(old: Model, new: Model) -> SharedAbstraction:
    """Return both models' nets on one finite space."""
    if not old.space.numeric_domains:
        same_space = new.space == old.space
        return SharedAbstraction(
            old.net, new.net if same_space else _net_in(old.space, new), {}, True
        )
    bare = old.space.with_numeric_domains(dict.fromkeys(old.space.numeric_domains, NumericDomain()))
    space = bare.extended_by(lambda trial: (_net_in(trial, old), _net_in(trial, new)))
    nets = _net_in(space, old), _net_in(space, new)
    centres = {
        x: {own[x] for own in map(centres_in, nets) if x in own} for x in space.numeric_domains
    }
    domains = {
        x: _shared_domain(domain.breakpoints, centres[x])
        for x, domain in space.numeric_domains.items()
    }
    recoding = Recoding(space, space.with_numeric_domains(domains))
    breakpoints = {
        x: mask_of(map(domain.code, domain.breakpoints)) for x, domain in domains.items()
    }
    is_exhaustive = all(len(own) <= 1 for own in centres.values())
    return SharedAbstraction(
        recoding.net(nets[0]), recoding.net(nets[1]), breakpoints, is_exhaustive
    )


def _net_in(space: Space, model: Model) -> Net:
    """Recode a net by names. A direction is spelled out where the order of values may differ."""

    def portable(statement: NetStatement) -> NetStatement:
        if not isinstance(statement, Rule) or len(statement.tiers) < 2:
            return statement
        is_listed = statement.variable not in model.space.numeric_domains
        return replace(statement, direction=None) if is_listed else statement

    named = (by_names(model.space, portable(each)) for each in model.net.statements)
    return Net.of(space, [coded(space, statement) for statement in named])


def _shared_domain(stated: Sequence[Decimal], centres: set[Decimal]) -> NumericDomain:
    if len(centres) > 1:
        return with_representatives(NumericDomain.through([*stated, *centres], _SAMPLES), ())
    return with_representatives(
        NumericDomain.through(stated, _SAMPLES, min(centres, default=None)), ()
    )
