"""Writes the transition relation as clauses, one turn at a time.

In a *turn*, some variables either keep their values or make one of a group of moves: the flips of
one variable, or the moves of one family. Its clauses are written once, as a `Template` over SAT
variables 1, 2, ..., and are renumbered wherever the turn is used. Many variables have the same
conditional preference table, and so share one template.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import chain
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from logicpref.base.arrays import Ints
from logicpref.model.cpnet.flips.by_table import TableFlips
from logicpref.model.cpnet.flips.flips import Flips
from logicpref.model.cpnet.flips.table import Table
from logicpref.model.cpnet.move import Family, Move
from logicpref.model.domain.conditions import Conditions
from logicpref.solvers.bits import Bits, Numbering, met_if, unmet
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Clause

_MOST_KEPT = 8_192  # in each cache; more than any one query needs
_RECURRING_MOVES = 100  # larger families would make that cache take too much memory


@dataclass(frozen=True, eq=False)
class Template:
    """Clauses over consecutive `Bits`, to be renumbered wherever the turn is taken.

    The bits hold the old values of the variables that are set, their new values, and the values of
    the variables that are tested. Then come so many `selectors`, of which the first says that a
    move is made.
    """

    clauses: list[Clause]
    selectors: int = 0

    @cached_property
    def literals(self) -> Ints:
        return np.fromiter(chain.from_iterable(self.clauses), dtype=np.int32)

    @cached_property
    def lengths(self) -> Ints:
        return np.fromiter(map(len, self.clauses), dtype=np.int32)


class Turn(NamedTuple):
    """A template, with the variables that its moves set, test and free."""

    sets: tuple[int, ...]
    tests: tuple[int, ...]
    frees: frozenset[int]
    template: Template

    def variables(self, bits: Iterable[Bits], numbering: Numbering) -> list[int]:
        """Return the SAT variables to put into the template, with fresh selectors."""
        found = [variable for each in bits for variable in each.variables()]
        for _ in range(self.template.selectors):
            found.append(numbering.selector())
        return found

    def moving(self, variables: list[int]) -> int:
        """Return the selector that says a move is made. Only a family is sure to have one."""
        return variables[-self.template.selectors]


_by_owner: WeakKeyDictionary[Table | Flips | Family, Template] = WeakKeyDictionary()
_outside = lru_cache(_MOST_KEPT)(Bits.outside)
_NOTHING: frozenset[int] = frozenset()


def flip_turn(sizes: Sequence[int], flips: Flips, deadline: Deadline) -> Turn:
    """Return the turn in which one variable may flip."""
    sets = (flips.variable,)
    owner = flips.table if isinstance(flips, TableFlips) else flips
    template = _by_owner.get(owner)
    if template is None:
        writer = _Writer(sizes, sets, flips.parents, deadline)
        template = writer.within(owner) if isinstance(owner, Table) else writer.one_of(flips.moves)
        _by_owner[owner] = template
    return Turn(sets, flips.parents, _NOTHING, template)


def family_turn(sizes: Sequence[int], family: Family, deadline: Deadline) -> Turn:
    """Return the turn in which one move of a family may be made."""
    if len(family.moves) <= _RECURRING_MOVES:
        # What a family frees is no part of its template, and differs from query to query.
        shape = tuple([(x, sizes[x]) for x in family.sets + family.tests])
        moves = tuple([(move.needs, move.sets, move.unless) for move in family.moves])
        template = _recurring(shape, family.sets, family.tests, moves)
    elif (known := _by_owner.get(family)) is not None:
        template = known
    else:
        writer = _Writer(sizes, family.sets, family.tests, deadline)
        template = _by_owner[family] = writer.one_of(family.moves)
    return Turn(family.sets, family.tests, family.frees, template)


@lru_cache(_MOST_KEPT)
def _recurring(
    sizes: tuple[tuple[int, int], ...],
    sets: tuple[int, ...],
    tests: tuple[int, ...],
    moves: tuple[tuple[Conditions, Conditions, tuple[Conditions, ...]], ...],
) -> Template:
    """Return the template of a small family, which is the same for every copy of it."""
    writer = _Writer(dict(sizes), sets, tests, Deadline())
    return writer.one_of([Move(needs, gives, unless=unless) for needs, gives, unless in moves])


class _Writer:
    """Writes the clauses of one template, in either of two encodings."""

    def __init__(
        self,
        sizes: Sequence[int] | Mapping[int, int],
        sets: Sequence[int],
        tests: Sequence[int],
        deadline: Deadline,
    ) -> None:
        self._deadline = deadline
        self._numbering = Numbering()
        self._old = {x: self._numbering.bits(sizes[x]) for x in sets}
        self._new = {x: self._numbering.bits(sizes[x]) for x in sets}
        self._old |= {x: self._numbering.bits(sizes[x]) for x in tests}
        self._clauses = [clause for bits in self._new.values() for clause in bits.exactly_one()]

    def within(self, table: Table) -> Template:
        """Encode by forbidding changes. That needs no selectors, and is quicker to solve."""
        (new,), (old, *parents) = self._new.values(), self._old.values()
        for value, targets, cubes in table.bounds():
            self._deadline.check()
            stays_within = [-old.equals(value), *new.among(targets | 1 << value)]
            self._clauses += [sum(map(_outside, parents, cube), stays_within) for cube in cubes]
        return Template(self._clauses)

    def one_of(self, moves: Sequence[Move]) -> Template:
        """Encode by listing the moves, with a selector for each."""
        moving = self._numbering.selector()
        for x, new in self._new.items():
            self._clauses += self._old[x].same_as(new, unless=[moving])
        chosen = [self._numbering.selector() for _ in moves]
        self._clauses.append([-moving, *chosen])
        none_holds = cache(self._none_holds)
        for selector, move in zip(chosen, moves):
            self._deadline.check()
            self._clauses += met_if(selector, move.needs, self._old.__getitem__)
            self._clauses += met_if(selector, move.sets, self._new.__getitem__)
            if move.unless:
                self._clauses.append([-selector, none_holds(move.unless)])
        return Template(self._clauses, self._numbering.top - moving + 1)

    def _none_holds(self, others: tuple[Conditions, ...]) -> int:
        selector = self._numbering.selector()
        self._clauses += [[-selector, *unmet(each, self._old.__getitem__)] for each in others]
        return selector
