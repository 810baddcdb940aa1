"""Restates a cycle with numbers that a user could meet, such as the prices in the catalogue.

The search picks any round numbers, so its laptop may cost 1 and have a screen of -12. Statements
treat alike all numbers between two that they name, and compare those only by their order, or with
`near` by their distance from the centre. So any other numbers of the same interval and in the same
order make a cycle too; see `model.cpnet.abstraction`.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

import numpy as np

from logicpref.catalogue.catalogue import Catalogue
from logicpref.model.domain.numbers import INFINITY, between, mirrored, number_of, plain
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.model import Model
from logicpref.reasoning.consistency.consistency import Consistency
from logicpref.reasoning.proofs.forms import FlipProof, MoveProof

_ITEMS_SAMPLED = 200  # enough to know what is typical of a column
_NEARBY = Decimal("0.25")  # a made-up number lies within this share of one that is known


def with_plausible_numbers(
    model: Model, cycle: Consistency, items: Catalogue | None = None
) -> Consistency:
    """Return the same cycle, with the numbers of the items, or else near those of the model."""
    assert cycle.start and cycle.proof
    proof = cycle.proof
    moves = proof.moves if isinstance(proof, MoveProof) else [dict([f]) for f in proof.flips]
    outcomes = [dict(each) for each in (cycle.start, *moves)]
    for x, stated in model.abstraction.stated.items():
        name = model.space.names[x]
        used = {number_of(each[name]) for each in outcomes if name in each}
        new = dict(_replacements(stated, used, _known_numbers(model, x, items)))
        for outcome in outcomes:
            if name in outcome and (number := number_of(outcome[name])) in new:
                outcome[name] = plain(new[number])
    start, *steps = outcomes
    if isinstance(proof, MoveProof):
        return replace(cycle, start=start, proof=MoveProof(tuple(steps)))
    flips = tuple(flip for step in steps for flip in step.items())
    return replace(cycle, start=start, proof=FlipProof(flips))


def _known_numbers(model: Model, x: int, items: Catalogue | None) -> list[Decimal]:
    if items and model.space[x].unit in (None, items.space[x].unit):
        rows = np.flatnonzero(items.is_usable)
        column = items.column(x, rows[:: len(rows) // _ITEMS_SAMPLED + 1])
        return [number_of(each) for each in column if each is not None]
    return [*model.space.numeric_domains[x].breakpoints, *model.ranges.get(x, ())]


def _replacements(
    stated: NumericDomain, used: Collection[Decimal], known: Sequence[Decimal]
) -> Iterator[tuple[Decimal, Decimal]]:
    """Yield each used number that no statement names, with the one that takes its place."""
    centre = stated.centre

    def folded(number: Decimal) -> Decimal:
        return number if centre is None else max(number, mirrored(number, centre))

    for low, high in pairwise([-INFINITY, *stated.breakpoints, INFINITY]):
        old = sorted({each for each in map(folded, used) if low < each < high})
        # Past twice a positive centre, the mirror image would be negative.
        top = min(high, 2 * centre) if centre and low < 2 * centre > 0 else high
        if old and (new := _typical(low, top, len(old), list(map(folded, known)))):
            yield from zip(old, new)
            if centre is not None:
                yield from ((mirrored(a, centre), mirrored(b, centre)) for a, b in zip(old, new))


def _typical(low: Decimal, high: Decimal, wanted: int, known: Sequence[Decimal]) -> list[Decimal]:
    """Return so many numbers in order between two ends, or none if nothing is known there."""
    inside = sorted({each for each in known if low < each < high})
    if len(inside) >= wanted:
        return [inside[(at + 1) * len(inside) // (wanted + 1)] for at in range(wanted)]
    anchor = next((each for each in [*inside, low, high] if each.is_finite() and each), None)
    if anchor is None:
        return []
    reach = abs(anchor) * _NEARBY
    return between(max(low, anchor - reach), min(high, anchor + reach), wanted)
