"""Writes a fitted logit as utility terms, and reads the net off those."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from math import prod

import numpy as np

from logicpref import limits
from logicpref.learning.logit import Logit
from logicpref.learning.rulebook import merged
from logicpref.model.conditions import Condition, cube_conditions
from logicpref.model.model import Model
from logicpref.model.net import Net
from logicpref.model.rules import Rule
from logicpref.model.space import Space
from logicpref.model.utility import Term, local_utility, terms_by_variable

_DECIMALS = 3


def model_of(logit: Logit) -> Model:
    """The net is read from the rounded terms, so that the two agree in a file as well."""
    space, terms = logit.design.space, _terms(logit)
    rules = (_rules(space, x, own) for x, own in enumerate(terms_by_variable(space, terms)))
    return replace(
        Model.of(Net(space, tuple(rule for own in rules for rule in own))), utility=terms
    )


def _terms(logit: Logit) -> tuple[Term, ...]:
    """Centred; what an interaction gives a value on average moves to that value's own worth."""
    design = logit.design
    tables = {
        block: amounts.reshape([design.space.sizes[x] for x in block]).copy()
        for block, amounts in zip(design.blocks, np.split(logit.coefficients, design.starts[1:-1]))
    }
    for block in reversed(design.blocks):
        table = tables[block]
        table -= table.mean()
        for axis, x in enumerate(block if len(block) == 2 else ()):
            average = table.mean(axis=1 - axis, keepdims=True)
            table -= average
            tables[x,] += average.ravel()
    return tuple(
        Term(tuple(Condition(x, 1 << v) for x, v in zip(block, cell)), float(amount) + 0.0)
        for block, table in tables.items()
        for cell, amount in np.ndenumerate(table.round(_DECIMALS))
        if amount or len(block) == 1
    )


def _rules(space: Space, x: int, terms: Sequence[Term]) -> list[Rule]:
    """A partner that never changes the order drops out as the rows are merged."""
    partners = sorted({y for term in terms for y, _ in term.conditions} - {x})
    shape = [space.sizes[y] for y in partners]
    limits.TABLE_ROWS.check(prod(shape) * space.sizes[x], space.names[x])
    worth = local_utility(space, terms, [*partners, x]).round(_DECIMALS).reshape(-1, space.sizes[x])
    rows_with: dict[tuple[tuple[int, ...], ...], list[int]] = {}
    for row, amounts in enumerate(worth.tolist()):
        ranked = sorted(range(len(amounts)), key=amounts.__getitem__, reverse=True)
        tiers = tuple(tuple(tier) for _, tier in groupby(ranked, amounts.__getitem__))
        if len(tiers) > 1:
            rows_with.setdefault(tiers, []).append(row)
    return [
        Rule(x, tiers, cube_conditions(partners, shape, cube))
        for cube, tiers in merged(shape, rows_with)
    ]
