"""How the value of a variable is held in SAT variables."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Ints
from logicpref.base.masks import full, members, only
from logicpref.model.domain.conditions import Condition
from logicpref.solvers.sat import Clause


class Bits(NamedTuple):
    """The SAT variables `offset + 1 ...` that hold a value: one if it is binary, else one-hot."""

    offset: int
    size: int

    @property
    def end(self) -> int:
        return self.offset + (1 if self.size == 2 else self.size)

    def variables(self) -> range:
        offset, size = self
        return range(offset + 1, offset + (2 if size == 2 else size + 1))

    def equals(self, value: int) -> int:
        """The literal that says it has this value."""
        if self.size == 2:
            return self.offset + 1 if value else -self.offset - 1
        return self.offset + 1 + value

    def among(self, values: int) -> Clause:
        """A disjunction that says the value is in this set."""
        rest = full(self.size) ^ values
        if rest.bit_count() == 1:
            return [-self.equals(only(rest))]
        return [self.equals(value) for value in members(values)]

    def within(self, values: int) -> list[int]:
        """Literals that together say the value is in this set."""
        if values.bit_count() == 1:
            return [self.equals(only(values))]
        return [-self.equals(value) for value in members(full(self.size) ^ values)]

    def outside(self, values: int) -> Clause:
        return self.among(full(self.size) ^ values)

    def exactly_one(self) -> list[Clause]:
        if self.size == 2:
            return []
        literals = list(self.variables())
        return [literals, *([-one, -other] for one, other in combinations(literals, 2))]

    def same_as(self, other: "Bits", unless: Sequence[int] = ()) -> list[Clause]:
        """Clauses that pass this value on to `other`, unless one of some literals is true."""
        return [[*unless, -self.equals(value), other.equals(value)] for value in range(self.size)]

    def other_than(self, other: "Bits", unless: Sequence[int] = ()) -> list[Clause]:
        return [[*unless, -self.equals(value), -other.equals(value)] for value in range(self.size)]

    def read(self, model: list[int]) -> int:
        """The value in a solver's model."""
        if self.size == 2:
            return int(model[self.offset] > 0)
        literals = model[self.offset : self.end]
        return literals.index(max(literals))


class ManyBits(NamedTuple):
    """Several `Bits` at once, in arrays."""

    offsets: Ints
    is_binary: Bools
    end: int

    @classmethod
    def of(cls, several: Collection[Bits]) -> "ManyBits":
        offsets, sizes = (np.array(each) for each in zip(*several))
        return cls(offsets, sizes == 2, int((offsets + np.where(sizes == 2, 1, sizes)).max()))

    def equal(self, values: Ints) -> Ints:
        """For each, the literal that says it has its value."""
        first = self.offsets + 1
        return np.where(self.is_binary, np.where(values, first, -first), first + values)

    def signs(self, values: Ints) -> Ints:
        """For each SAT variable up to the `end`: 1 if it is then true, and else -1."""
        literals = self.equal(values)
        signs = np.full(self.end, -1)
        signs[literals[literals > 0] - 1] = 1
        return signs

    def owners(self, variables: Ints) -> Ints:
        """Which of them each SAT variable belongs to, if they are in order."""
        return np.searchsorted(self.offsets, variables) - 1

    def read(self, model: Bools) -> Ints:
        """Their values, from the truth of each SAT variable."""
        if self.is_binary.all():
            return model[self.offsets].astype(int)
        true = np.append(np.flatnonzero(model), 0)
        one_hot = true[np.searchsorted(true[:-1], self.offsets)] - self.offsets
        return np.where(self.is_binary, model[self.offsets], one_hot)


class Numbering:
    """Hands out fresh SAT variables. `top` is the last one so far."""

    def __init__(self, top: int = 0) -> None:
        self.top = top

    def selector(self) -> int:
        self.top += 1
        return self.top

    def bits(self, size: int) -> Bits:
        bits = Bits(self.top, size)
        self.top = bits.end
        return bits


def unmet(conditions: Iterable[tuple[int, int]], bits_of: Callable[[int], Bits]) -> Clause:
    """The clause that says these conditions do not all hold."""
    return [literal for x, values in conditions for literal in bits_of(x).outside(values)]


def met_if(
    selector: int, conditions: Iterable[Condition], bits_of: Callable[[int], Bits]
) -> list[Clause]:
    """Clauses that say these conditions all hold while a switch is on."""
    return [[-selector, *bits_of(x).among(values)] for x, values in conditions]


def at_most_one(selectors: Iterable[int], numbering: Numbering) -> Iterator[Clause]:
    an_earlier_one = numbering.selector()
    for selector in selectors:
        one_so_far = numbering.selector()
        yield from (
            [-selector, -an_earlier_one],
            [-selector, one_so_far],
            [-an_earlier_one, one_so_far],
        )
        an_earlier_one = one_so_far


def renumber(clauses: list[Clause], variables: list[int]) -> list[Clause]:
    """The clauses with SAT variable i replaced by `variables[i - 1]`."""
    # A negative literal is an index from the end.
    literals = [0, *variables, *[-variable for variable in reversed(variables)]]
    return [list(map(literals.__getitem__, clause)) for clause in clauses]
