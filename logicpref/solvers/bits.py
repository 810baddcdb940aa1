"""Encodes variables with finite domains as SAT variables.

A variable with two values takes one SAT variable. Any other takes one for each value, of which
exactly one is true (the direct, or one-hot, encoding). As in DIMACS, SAT variables are numbered
from 1, and a negative literal is a negation. A set of values is a bit mask.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Ints, ramps
from logicpref.base.masks import full, members, only
from logicpref.model.domain.conditions import Condition
from logicpref.solvers.sat import Clause


class Bits(NamedTuple):
    """The SAT variables `offset + 1 ...` that hold a value: one if it is binary, else one-hot."""

    offset: int
    size: int

    @property
    def end(self) -> int:
        """The last of its SAT variables."""
        return self.offset + (1 if self.size == 2 else self.size)

    def variables(self) -> range:
        """Return its SAT variables."""
        offset, size = self
        return range(offset + 1, offset + (2 if size == 2 else size + 1))

    def equals(self, value: int) -> int:
        """Return the literal that says that it has this value."""
        if self.size == 2:
            return self.offset + 1 if value else -self.offset - 1
        return self.offset + 1 + value

    def among(self, values: int) -> Clause:
        """Return a clause that says that the value is in this set."""
        rest = full(self.size) ^ values
        if rest.bit_count() == 1:
            return [-self.equals(only(rest))]
        return [self.equals(value) for value in members(values)]

    def within(self, values: int) -> list[int]:
        """Return literals whose conjunction says that the value is in this set."""
        if values.bit_count() == 1:
            return [self.equals(only(values))]
        return [-self.equals(value) for value in members(full(self.size) ^ values)]

    def outside(self, values: int) -> Clause:
        """Return a clause that says that the value is not in this set."""
        return self.among(full(self.size) ^ values)

    def exactly_one(self) -> list[Clause]:
        """Return the clauses that give it exactly one value."""
        if self.size == 2:
            return []
        literals = list(self.variables())
        return [literals, *([-one, -other] for one, other in combinations(literals, 2))]

    def same_as(self, other: "Bits", unless: Sequence[int] = ()) -> list[Clause]:
        """Return clauses that give `other` this value, unless a literal in `unless` is true."""
        return [[*unless, -self.equals(value), other.equals(value)] for value in range(self.size)]

    def other_than(self, other: "Bits", unless: Sequence[int] = ()) -> list[Clause]:
        """Return clauses that make `other` differ, unless a literal in `unless` is true."""
        return [[*unless, -self.equals(value), -other.equals(value)] for value in range(self.size)]

    def read(self, model: list[int]) -> int:
        """Return its value in a solver's model."""
        if self.size == 2:
            return int(model[self.offset] > 0)
        literals = model[self.offset : self.end]
        return literals.index(max(literals))


class ManyBits:
    """Several `Bits` at once, in arrays. `end` is the last of their SAT variables."""

    def __init__(self, offsets: Ints, sizes: Ints) -> None:
        self.offsets, self.sizes = offsets, sizes
        self.is_binary = sizes == 2
        self.end = int((offsets + self.widths(sizes)).max())

    @staticmethod
    def widths(sizes: Ints) -> Ints:
        """Return how many SAT variables it takes to hold variables with so many values."""
        return np.where(sizes == 2, 1, sizes)

    @classmethod
    def in_a_row(cls, sizes: Ints) -> "ManyBits":
        """Return the first SAT variables, dealt out to variables with so many values."""
        widths = cls.widths(sizes)
        return cls(np.cumsum(widths) - widths, sizes)

    def each(self) -> Iterator[Bits]:
        """Yield the single `Bits`."""
        return map(Bits, self.offsets.tolist(), self.sizes.tolist())

    def every_value(self) -> tuple[Ints, Ints, Ints]:
        """Return each value of each variable, as the variable's position, a code and a literal."""
        owners, values = np.repeat(np.arange(len(self.sizes)), self.sizes), ramps(self.sizes)
        return owners, values, ManyBits(self.offsets[owners], self.sizes[owners]).equal(values)

    def equal(self, values: Ints) -> Ints:
        """Return, for each variable, the literal that says that it has its value in `values`."""
        first = self.offsets + 1
        return np.where(self.is_binary, np.where(values, first, -first), first + values)

    def signs(self, values: Ints) -> Ints:
        """Return 1 or -1 for each SAT variable up to `end`: its truth under these values."""
        literals = self.equal(values)
        signs = np.full(self.end, -1)
        signs[literals[literals > 0] - 1] = 1
        return signs

    def owners(self, variables: Ints) -> Ints:
        """Return the position of the `Bits` that owns each SAT variable. Offsets must rise."""
        return np.searchsorted(self.offsets, variables) - 1

    def read(self, model: Bools) -> Ints:
        """Return the variables' values, given the truth of each SAT variable."""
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
        """Return one fresh SAT variable."""
        self.top += 1
        return self.top

    def bits(self, size: int) -> Bits:
        """Return fresh SAT variables for a variable with so many values."""
        bits = Bits(self.top, size)
        self.top = bits.end
        return bits


def unmet(conditions: Iterable[tuple[int, int]], bits_of: Callable[[int], Bits]) -> Clause:
    """Return the clause that says that these conditions do not all hold."""
    return [literal for x, values in conditions for literal in bits_of(x).outside(values)]


def met_if(
    selector: int, conditions: Iterable[Condition], bits_of: Callable[[int], Bits]
) -> list[Clause]:
    """Return clauses that make these conditions hold while the selector literal is true."""
    return [[-selector, *bits_of(x).among(values)] for x, values in conditions]


def at_most_one(selectors: Iterable[int], numbering: Numbering) -> Iterator[Clause]:
    """Yield clauses that let at most one selector be true, by a sequential counter."""
    an_earlier_one = numbering.selector()
    for selector in selectors:
        one_so_far = numbering.selector()
        yield from (
            [-selector, -an_earlier_one],
            [-selector, one_so_far],
            [-an_earlier_one, one_so_far],
        )
        an_earlier_one = one_so_far


def renumbering(variables: Ints) -> Ints:
    """Return an array that does what `renumber` does, if an array of literals indexes it."""
    return np.concatenate([[0], variables, -variables[::-1]], dtype=variables.dtype)


def renumber(clauses: list[Clause], variables: list[int]) -> list[Clause]:
    """Return the clauses with SAT variable i replaced by `variables[i - 1]`."""
    # A negative literal is an index from the end.
    literals = [0, *variables, *[-variable for variable in reversed(variables)]]
    return [list(map(literals.__getitem__, clause)) for clause in clauses]
