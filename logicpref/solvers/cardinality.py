"""Encodes "at most k of these literals" as clauses, on which unit propagation is complete."""

from itertools import combinations

from logicpref.solvers.bits import Numbering
from logicpref.solvers.sat import Clause

# Up to here, a clause for each pair is fewer clauses than a counter, and needs no new variables.
_PAIRWISE = 6
# A sequential counter takes about 2nk clauses, and a cardinality network about n log(k)^2, where k
# is the bound's distance from 0 or n. Past this k, the network is the smaller.
_COUNTED = 16


def at_most(number: int, literals: list[int], numbering: Numbering) -> list[Clause]:
    """Return clauses that can be satisfied just where at most so many of the literals are true.

    The number must be less than that of the literals.
    """
    size = len(literals)
    if number in (0, size - 1) or (number == 1 and size <= _PAIRWISE):
        return [[-literal for literal in own] for own in combinations(literals, number + 1)]

    from pysat.card import CardEnc, EncType

    kind = EncType.seqcounter if min(number, size - number) <= _COUNTED else EncType.cardnetwrk
    found = CardEnc.atmost(literals, number, top_id=numbering.top, encoding=kind)
    numbering.top = max(numbering.top, found.nv)
    return list(found.clauses)
