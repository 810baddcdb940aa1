"""Writes the transition relation as clauses, one turn at a time.

In a *turn*, some variables either keep their values or make one of a group of moves: the flips of
one variable, or the moves of one family. Its clauses are written once, as a `Template` over SAT
variables 1, 2, ..., and are renumbered wherever the turn is used. Many variables have the same
conditional preference table, so templates are cached.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from logicpref.base.arrays import Ints
from logicpref.model.cpnet.flips.flips import Bound, Flips
from logicpref.model.cpnet.move import Family, Move
from logicpref.model.domain.conditions import Conditions
from logicpref.solvers.bits import Bits, Numbering, met_if, unmet
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.sat import Clause

_PATTERNS_KEPT = 8_192  # a random net of 5,000 variables has about this many different tables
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
        return np.array([literal for clause in self.clauses for literal in clause], dtype=np.int32)

    @cached_property
    def lengths(self) -> Ints:
        return np.array([len(clause) for clause in self.clauses], dtype=np.int32)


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


_by_pattern: dict[Hashable, Template] = {}
_by_owner: WeakKeyDictionary[Flips | Family, Template] = WeakKeyDictionary()


def flip_turn(sizes: Sequence[int], flips: Flips, deadline: Deadline) -> Turn:
    """Return the turn in which one variable may flip."""
    template = _template(flips, flips.pattern, partial(_flip_template, sizes, flips, deadline))
    return Turn((flips.variable,), flips.parents, frozenset(), template)


def family_turn(sizes: Sequence[int], family: Family, deadline: Deadline) -> Turn:
    """Return the turn in which one move of a family may be made."""

    def write() -> Template:
        return _Writer(sizes, family.sets, family.tests, deadline).one_of(family.moves)

    pattern = None
    if len(family.moves) <= _RECURRING_MOVES:
        # What a family frees is no part of its template, and differs from query to query.
        shape = tuple([sizes[x] for x in family.sets + family.tests])
        pattern = shape, tuple([(move.needs, move.sets, move.unless) for move in family.moves])
    return Turn(family.sets, family.tests, family.frees, _template(family, pattern, write))


def _template(
    owner: Flips | Family, pattern: Hashable | None, write: Callable[[], Template]
) -> Template:
    """Return a cached template: by its pattern if it has one, and else by its owner."""
    if pattern is None:
        if owner not in _by_owner:
            _by_owner[owner] = write()
        return _by_owner[owner]
    template = _by_pattern.get(pattern)
    if template is None:
        if len(_by_pattern) >= _PATTERNS_KEPT:
            _by_pattern.clear()
        template = _by_pattern[pattern] = write()
    return template


def _flip_template(sizes: Sequence[int], flips: Flips, deadline: Deadline) -> Template:
    writer = _Writer(sizes, (flips.variable,), flips.parents, deadline)
    bounds = flips.bounds()
    return writer.one_of(flips.moves) if bounds is None else writer.within(bounds)


class _Writer:
    """Writes the clauses of one template, in either of two encodings."""

    def __init__(
        self, sizes: Sequence[int], sets: Sequence[int], tests: Sequence[int], deadline: Deadline
    ) -> None:
        self._deadline = deadline
        self._numbering = Numbering()
        self._old = {x: self._numbering.bits(sizes[x]) for x in sets}
        self._new = {x: self._numbering.bits(sizes[x]) for x in sets}
        self._old |= {x: self._numbering.bits(sizes[x]) for x in tests}
        self._clauses = [clause for bits in self._new.values() for clause in bits.exactly_one()]

    def within(self, bounds: Iterable[Bound]) -> Template:
        """Encode by forbidding changes. That needs no selectors, and is quicker to solve."""
        ((x, new),) = self._new.items()
        for context, value, targets in bounds:
            self._deadline.check()
            elsewhere = unmet(context, self._old.__getitem__)
            stays_within = new.among(targets | 1 << value)
            self._clauses.append([-self._old[x].equals(value), *stays_within, *elsewhere])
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
