"""Propositions about an outcome: their form, their truth and their text.

A proposition is an atom or a `Count`, which is the only connective. "And" says that all the parts
hold, "or" at least one, and "not" none. The functions here recurse, which is safe because readers
refuse a formula that is nested past `limits.NESTING`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from logicpref.base.arrays import Bools
from logicpref.model.constraints.atoms import FeatureTest, TotalTest
from logicpref.model.constraints.spelling import ConstraintSpelling
from logicpref.model.domain.conditions import Condition

Atom: TypeAlias = Condition | TotalTest | FeatureTest
Proposition: TypeAlias = "Atom | Count"
Connective = Literal["not", "and", "or", "at most", "at least", "exactly"]


class Count(NamedTuple):
    """From `least` to `most` of the `parts` hold. Make one with `joined`."""

    least: int
    most: int
    parts: tuple[Proposition, ...]

    @property
    def connective(self) -> Connective:
        """The plainest way to say it."""
        least, most, size = self.least, self.most, len(self.parts)
        if (least, most, size) == (0, 0, 1):
            return "not"
        if size > 1 and most == size and least in (1, size):
            return "or" if least == 1 else "and"
        if least == 0:
            return "at most"
        return "at least" if most == size else "exactly"

    @property
    def head(self) -> str:
        """For a connective that counts, the words before its parts."""
        return f"{self.connective} {self.least or self.most} of"


TRUE, FALSE = Count(0, 0, ()), Count(1, 0, ())


def joined(connective: Connective, parts: Sequence[Proposition], number: int = 0) -> Proposition:
    """Return a connective's proposition. The `number` is for those that count."""
    size = len(parts)
    if size == 1 and connective in ("and", "or"):
        return parts[0]
    least, most = {
        "not": (0, 0),
        "and": (size, size),
        "or": (1, size),
        "at most": (0, number),
        "at least": (number, size),
        "exactly": (number, number),
    }[connective]
    return Count(least, min(most, size), tuple(parts))


def negation(proposition: Proposition) -> Proposition:
    return Count(0, 0, (proposition,))


def atoms_in(proposition: Proposition) -> Iterator[Atom]:
    """Yield the atoms from left to right."""
    waiting = [proposition]
    while waiting:
        if isinstance(last := waiting.pop(), Count):
            waiting += reversed(last.parts)
        else:
            yield last


def widest_count_in(proposition: Proposition) -> int:
    """Return the most parts that it counts, by a bound that is 2 or more from either end."""
    if not isinstance(proposition, Count):
        return 0
    least, most, parts = proposition
    is_counting = any(1 < bound < len(parts) - 1 for bound in (least, most))
    return max([len(parts) * is_counting, *map(widest_count_in, parts)])


def substituted(proposition: Proposition, new: Callable[[Atom], Proposition]) -> Proposition:
    """Return it with each atom replaced. Parts that become `TRUE` or `FALSE` are worked out."""
    if not isinstance(proposition, Count):
        return new(proposition)
    parts = [substituted(part, new) for part in proposition.parts]
    rest = tuple(part for part in parts if part is not TRUE and part is not FALSE)
    if len(rest) == len(parts):
        return proposition._replace(parts=rest)
    holding = sum(part is TRUE for part in parts)
    least, most = max(0, proposition.least - holding), min(len(rest), proposition.most - holding)
    if least > most:
        return FALSE
    if (least, most) == (0, len(rest)):
        return TRUE
    return rest[0] if least == len(rest) == 1 else Count(least, most, rest)


def conjuncts(proposition: Proposition, *, holds: bool) -> list[tuple[Atom, bool]] | None:
    """Return the truth that each atom must have for this one, if a conjunction can say that."""
    if not isinstance(proposition, Count):
        return [(proposition, holds)]
    size = len(proposition.parts)
    counts = {n for n in range(size + 1) if (proposition.least <= n <= proposition.most) == holds}
    if counts not in ({0}, {size}):
        return None
    found = []
    for part in proposition.parts:
        if (own := conjuncts(part, holds=counts == {size})) is None:
            return None
        found += own
    return found


def is_true(proposition: Proposition, holds: Callable[[Atom], bool]) -> bool:
    """Return its truth, given that of each atom."""
    if not isinstance(proposition, Count):
        return holds(proposition)
    holding = sum(is_true(part, holds) for part in proposition.parts)
    return proposition.least <= holding <= proposition.most


class Truth(NamedTuple):
    """For each of some rows, whether something `surely` holds, and whether it `possibly` does."""

    surely: Bools
    possibly: Bools


def truth_of(proposition: Proposition, of_atom: Callable[[Atom], Truth], rows: int) -> Truth:
    """Return its truth in Kleene's three-valued logic.

    That is sound. It is exact too, unless several atoms depend on one unknown variable.
    """
    if not isinstance(proposition, Count):
        return of_atom(proposition)
    fewest, most = np.zeros((2, rows), dtype=np.int32)
    for part in proposition.parts:
        surely, possibly = truth_of(part, of_atom, rows)
        fewest += surely
        most += possibly
    return Truth(
        (proposition.least <= fewest) & (most <= proposition.most),
        (proposition.least <= most) & (fewest <= proposition.most),
    )


def spelled(proposition: Proposition, spelling: ConstraintSpelling, *, inner: bool = False) -> str:
    """Return it as a `.cpn` file does. An `inner` "and" or "or" gets brackets."""
    if isinstance(proposition, TotalTest):
        return spelling.total_test(proposition)
    if isinstance(proposition, FeatureTest):
        return spelling.feature_test(proposition)
    if isinstance(proposition, Condition):
        return spelling.atom(proposition)
    connective = proposition.connective
    if connective not in ("not", "and", "or"):
        return f"{proposition.head} ({listed(proposition.parts, spelling)})"
    words = [spelled(part, spelling, inner=True) for part in proposition.parts]
    if connective == "not":
        return f"not {words[0]}"
    text = f" {connective} ".join(words)
    return f"({text})" if inner else text


def listed(propositions: Iterable[Proposition], spelling: ConstraintSpelling) -> str:
    return ", ".join([spelled(each, spelling) for each in propositions])
