"""Chooses small pieces of a part, in which a refutation may be quicker to find.

A piece holds some variables with all their ancestors, that is, all that they depend on. Any
flipping sequence of the part, cut down to a piece, is a flipping sequence of that piece. So a
refutation for a piece is one for the whole part. Model checking calls this a cone of influence.
"""

import operator
from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from math import prod

from logicpref.base import limits
from logicpref.base.masks import mask_of, members
from logicpref.model.cpnet.moves import Moves
from logicpref.reasoning.dominance.explicit_search import StateGraph

_FIRST_PIECE = 12  # variables; a smaller search takes no less time
_FIRST_SHARE = 0.08  # of a large part; most refutations lie among so few of its variables
_GROWTH = 1.5  # geometric, so all pieces together cost a small multiple of the last
_ENUMERATION_GROWTH = 8  # in outcomes, so that the smaller searches cost little beside the last


class Ancestors:
    """Pieces grow from the ancestors of the `hard` variables. Sets of variables are bit masks."""

    def __init__(self, part: Moves, hard: Sequence[int]) -> None:
        self._part, self._hard = part, hard

    @cached_property
    def _smallest_first(self) -> list[int]:
        """For each hard variable, the set of itself and its ancestors."""
        part = self._part
        above: dict[int, int] = {}
        for block in (
            part.components if part.families or part.has_later_parents else zip(part.flips)
        ):
            parents = (above.get(other, 0) for x in block for other in part.depends_on[x])
            above |= dict.fromkeys(block, reduce(operator.or_, parents, mask_of(block)))
        return sorted(dict.fromkeys(above[x] for x in self._hard), key=int.bit_count)

    def growing(self) -> Iterator[Moves]:
        """Yield pieces that each have half as many variables again, up to half of the part."""
        union, wanted = 0, max(_FIRST_PIECE, len(self._part.flips) * _FIRST_SHARE)
        for own in self._smallest_first:
            union |= own
            if 2 * union.bit_count() > len(self._part.flips):
                return
            if union.bit_count() >= wanted:
                wanted = union.bit_count() * _GROWTH
                yield self._part.among(members(union), {})

    def enumerable(self) -> Iterator[Moves]:
        """Yield the pieces that are small enough for explicit-state search, the smallest first.

        The last is the part itself, if that is small enough.
        """
        whole = mask_of(self._part.flips)
        outcomes = {whole: self._outcomes(whole)}
        groups: list[int] = []  # the sets so far, joined wherever they overlap
        for own in self._smallest_first:
            if self._outcomes(own) <= limits.WALKED_OUTCOMES:
                joined = reduce(operator.or_, (group for group in groups if group & own), own)
                groups = [group for group in groups if not group & own] + [joined]
                outcomes |= {each: self._outcomes(each) for each in (own, joined)}
        kept: list[int] = []
        for own in sorted(outcomes, key=outcomes.__getitem__, reverse=True):
            if outcomes[own] <= limits.WALKED_OUTCOMES and not any(
                own & other == own and outcomes[other] < _ENUMERATION_GROWTH * outcomes[own]
                for other in kept
            ):
                kept.append(own)
        pieces = (self._part.among(members(own), {}) for own in reversed(kept))
        return (piece for piece in pieces if StateGraph.suits(piece, limits.WALKED_OUTCOMES))

    def _outcomes(self, variables: int) -> int:
        if variables.bit_count() > 4 * limits.WALKED_OUTCOMES.bit_length():
            return limits.WALKED_OUTCOMES + 1
        return prod(self._part.sizes[x] for x in members(variables))
