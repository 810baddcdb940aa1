"""A turn, as clauses: some variables keep their values, or make one of a group of moves."""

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

    Those are the old values of the variables that are set, their new values, and the values of
    those that are tested. Then come so many `selectors`, of which the first says that it moves.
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
    sets: tuple[int, ...]
    tests: tuple[int, ...]
    frees: frozenset[int]
    template: Template

    def variables(self, bits: Iterable[Bits], numbering: Numbering) -> list[int]:
        """The SAT variables that the template's stand for, with fresh ones for its switches."""
        found = [variable for each in bits for variable in each.variables()]
        for _ in range(self.template.selectors):
            found.append(numbering.selector())
        return found

    def moving(self, variables: list[int]) -> int:
        """Among those, the switch that says it moves. Only a family's turn is sure to have one."""
        return variables[-self.template.selectors]


_by_pattern: dict[Hashable, Template] = {}
_by_owner: WeakKeyDictionary[Flips | Family, Template] = WeakKeyDictionary()


def flip_turn(sizes: Sequence[int], flips: Flips, deadline: Deadline) -> Turn:
    template = _template(flips, flips.pattern, partial(_flip_template, sizes, flips, deadline))
    return Turn((flips.variable,), flips.parents, frozenset(), template)


def family_turn(sizes: Sequence[int], family: Family, deadline: Deadline) -> Turn:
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
    """Small patterns recur. Other templates are kept for as long as their owners live."""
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
        """By what cannot happen. That needs no switches, and is the quicker to solve."""
        ((x, new),) = self._new.items()
        for context, value, targets in bounds:
            self._deadline.check()
            elsewhere = unmet(context, self._old.__getitem__)
            stays_within = new.among(targets | 1 << value)
            self._clauses.append([-self._old[x].equals(value), *stays_within, *elsewhere])
        return Template(self._clauses)

    def one_of(self, moves: Sequence[Move]) -> Template:
        """By what can happen, with a switch for each move."""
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
