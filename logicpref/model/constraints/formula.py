"""`Formula`: a proposition that every feasible outcome must satisfy, perhaps only under others.

It is encoded by the Plaisted-Greenbaum transformation. A part gets a literal of its own only where
it is not one clause already, and a count is left to the solver's own cardinality encoding.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from logicpref.base.arrays import Bools, Codes, Floats
from logicpref.base.masks import full, pack, unpack
from logicpref.model.constraints.atoms import FeatureTest, TotalTest
from logicpref.model.constraints.nogood import Nogood, by_names
from logicpref.model.constraints.propositions import (
    FALSE,
    TRUE,
    Atom,
    Count,
    Proposition,
    Truth,
    atoms_in,
    conjuncts,
    is_true,
    joined,
    listed,
    negation,
    spelled,
    substituted,
    truth_of,
    widest_count_in,
)
from logicpref.model.constraints.protocol import Budget, Clause, Constraint, Encoder
from logicpref.model.constraints.spelling import ConstraintSpelling
from logicpref.model.cpnet.spelling import braced
from logicpref.model.domain.conditions import Condition, Conditions, conjoin, rows_meeting
from logicpref.model.domain.space import Point, Space
from logicpref.model.parts.totals import Total

_UNRESOLVED = "a formula that tests a feature must first go through `in_problem`"


def requirement(space: Space, needed: Proposition, when: Sequence[Proposition] = ()) -> Constraint:
    """Return the constraint that `needed` holds where all of `when` do, as its simplest kind."""
    violation = joined("and", [negation(needed), *when])
    if (atoms := conjuncts(violation, holds=True)) is not None:
        tests = [atom if holds else opposite(space, atom) for atom, holds in atoms]
        return Nogood(
            conjoin(test for test in tests if isinstance(test, Condition)),
            tuple(test for test in tests if isinstance(test, TotalTest)),
            feature_tests=tuple(test for test in tests if isinstance(test, FeatureTest)),
        )
    formula = Formula(needed, tuple(when))
    if formula.tested_totals() or formula.tested_features() or len(formula.scope(())) != 1:
        return formula
    (x,) = formula.scope(())

    def of_atom(atom: Atom) -> Truth:
        assert isinstance(atom, Condition)
        return Truth(*[unpack(atom.values, space.sizes[x])] * 2)

    return Nogood((Condition(x, pack(truth_of(violation, of_atom, space.sizes[x]).surely)),))


def opposite(space: Space, atom: Atom) -> Atom:
    """Return the atom that holds just where this one fails."""
    if isinstance(atom, Condition):
        return Condition(atom.variable, full(space.sizes[atom.variable]) ^ atom.values)
    return atom.negated()


@dataclass(frozen=True)
class Formula(Constraint):
    """An outcome violates it if all of `when` hold and `needed` does not.

    Make one with `requirement`. Its tests on features are atoms, and not in `feature_tests`.
    """

    needed: Proposition
    when: tuple[Proposition, ...] = ()

    @cached_property
    def _violation(self) -> Proposition:
        return joined("and", [negation(self.needed), *self.when])

    @cached_property
    def _atoms(self) -> list[Atom]:
        return list(atoms_in(self._violation))

    def value_sets(self) -> Iterable[Condition]:
        return [atom for atom in self._atoms if isinstance(atom, Condition)]

    def tested_totals(self) -> Collection[int]:
        return [atom.total for atom in self._atoms if isinstance(atom, TotalTest)]

    def widest_count(self) -> int:
        return max(map(widest_count_in, (self.needed, *self.when)))

    def tested_features(self) -> Collection[int]:
        return [atom.feature for atom in self._atoms if isinstance(atom, FeatureTest)]

    def in_problem(self, problem: Floats) -> Constraint | None:
        """Each test on a feature is replaced by its truth."""
        if not (features := self.tested_features()):
            return self
        if np.isnan(problem[list(features)]).any():
            return None

        def resolved(atom: Atom) -> Proposition:
            if isinstance(atom, FeatureTest):
                return TRUE if atom.passes(problem) else FALSE
            return atom

        needed, *tests = (substituted(each, resolved) for each in (self.needed, *self.when))
        when = tuple(each for each in tests if each is not TRUE)
        if needed is TRUE or any(each is FALSE for each in when):
            return None
        if needed is not FALSE:
            return replace(self, needed=needed, when=when)
        if when:
            return replace(self, needed=negation(joined("and", when)), when=())
        return Nogood((), place=self.place, written=self.written)

    def violated_by(self, point: Point, totals: Sequence[Total], units: Sequence[int]) -> bool:
        def holds(atom: Atom) -> bool:
            if isinstance(atom, Condition):
                return bool(atom.values >> point[atom.variable] & 1)
            assert isinstance(atom, TotalTest), _UNRESOLVED
            return any(low <= units[atom.total] <= high for low, high in atom.spans(totals))

        return is_true(self._violation, holds)

    def violated_by_rows(self, outcomes: Codes, totals: Sequence[Total]) -> Bools:
        return self._violated(outcomes, None, totals).surely

    def violated_by_partial(
        self, outcomes: Codes, assigned: set[int], totals: Sequence[Total]
    ) -> Bools:
        return self._violated(outcomes, assigned, totals).surely

    def obeyed_by_partial(
        self, outcomes: Codes, assigned: set[int], totals: Sequence[Total]
    ) -> Bools:
        return ~self._violated(outcomes, assigned, totals).possibly

    def _violated(
        self, outcomes: Codes, assigned: set[int] | None, totals: Sequence[Total]
    ) -> Truth:
        """Return whether each row violates it. With None, every variable is assigned."""
        unknown = Truth(np.zeros(len(outcomes), dtype=bool), np.ones(len(outcomes), dtype=bool))
        bounds = {
            at: [totals[at].units_of_rows(outcomes)] * 2
            if assigned is None
            else list(totals[at].bounds(outcomes, assigned))
            for at in set(self.tested_totals())
        }

        def of_atom(atom: Atom) -> Truth:
            if isinstance(atom, TotalTest):
                least, most = bounds[atom.total]
                fails = atom.negated().passed_by_all(least, most, totals)
                return Truth(atom.passed_by_all(least, most, totals), ~fails)
            assert isinstance(atom, Condition), _UNRESOLVED
            if assigned is None or atom.variable in assigned:
                return Truth(*[rows_meeting(outcomes, [atom])] * 2)
            return unknown

        return truth_of(self._violation, of_atom, len(outcomes))

    def encode(self, encoder: Encoder) -> list[Clause]:
        return _Encoding(encoder, {}).clauses(self._violation, holds=False)

    def encode_violation(self, encoder: Encoder, changes: Mapping[int, int]) -> Clause:
        return _Encoding(encoder, changes).clause(self._violation, holds=True)

    def recoded(self, recode: Callable[[Conditions], Conditions]) -> Self:
        def new(atom: Atom) -> Atom:
            return recode((atom,))[0] if isinstance(atom, Condition) else atom

        when = tuple(substituted(each, new) for each in self.when)
        return replace(self, needed=substituted(self.needed, new), when=when)

    def text(self, spelling: ConstraintSpelling) -> str:
        scope = f" if {listed(self.when, spelling)}" if self.when else ""
        if isinstance(self.needed, Count) and self.needed.connective == "not":
            return f"forbid {spelled(self.needed.parts[0], spelling)}{scope}"
        return f"require {spelled(self.needed, spelling)}{scope}"

    def budget(self, space: Space, totals: Sequence[Total]) -> Budget | None:
        """It is that of what is needed, under whatever conditions, if that is a nogood."""
        needed = requirement(space, self.needed)
        return needed.budget(space, totals) if isinstance(needed, Nogood) else None

    def signature(self, space: Space, spelling: ConstraintSpelling) -> Hashable:
        """The order of the declarations, and of a connective's parts, plays no part."""

        def named(each: Proposition) -> str:
            if isinstance(each, Count):
                return f"{each.least} {each.most} ({', '.join(sorted(map(named, each.parts)))})"
            if isinstance(each, Condition):
                return braced(sorted(map(repr, by_names(space, (each,)))))
            return spelled(each, spelling)

        return named(self._violation)


class _Encoding:
    """Encodes propositions about the encoder's outcome, with the values in `changes` instead.

    Each method's result can be satisfied just where the proposition has the truth `holds`.
    """

    def __init__(self, encoder: Encoder, changes: Mapping[int, int]) -> None:
        self._encoder, self._changes = encoder, changes
        self._literals: dict[tuple[int, bool], int] = {}

    def clauses(self, proposition: Proposition, *, holds: bool) -> list[Clause]:
        if not isinstance(proposition, Count):
            return self._of_atom(proposition, holds=holds)
        least, most, parts = proposition
        size = len(parts)
        # Each side says that at least so many parts have some truth.
        if holds:
            sides = [(least, True), (size - most, False)]
            sides = [side for side in sides if side[0] > 0]
        else:
            sides = [(size - least + 1, False), (most + 1, True)]
            sides = [side for side in sides if side[0] <= size]
        each = [self._at_least(n, parts, holds=truth, shared=len(sides) > 1) for n, truth in sides]
        if holds or len(each) == 1:
            return [clause for own in each for clause in own]
        return [[literal for own in each for literal in self._as_one(own)]]

    def clause(self, proposition: Proposition, *, holds: bool) -> Clause:
        return self._as_one(self.clauses(proposition, holds=holds))

    def _at_least(
        self, number: int, parts: Sequence[Proposition], *, holds: bool, shared: bool
    ) -> list[Clause]:
        """Parts that are `shared` by two sides get literals, lest nesting double the clauses."""
        if not 0 < number <= len(parts):
            return [] if number <= 0 else [[]]
        if shared or 1 < number < len(parts):
            literals = [self._literal(part, holds=holds) for part in parts]
            return self._encoder.at_least(number, literals)
        if number == len(parts):
            return [clause for part in parts for clause in self.clauses(part, holds=holds)]
        return [[literal for part in parts for literal in self.clause(part, holds=holds)]]

    def _literal(self, proposition: Proposition, *, holds: bool) -> int:
        key = id(proposition), holds
        if key not in self._literals:
            clauses = self.clauses(proposition, holds=holds)
            is_one = len(clauses) == 1 == len(clauses[0])
            self._literals[key] = clauses[0][0] if is_one else self._encoder.implying(clauses)
        return self._literals[key]

    def _as_one(self, clauses: list[Clause]) -> Clause:
        return clauses[0] if len(clauses) == 1 else [self._encoder.implying(clauses)]

    def _of_atom(self, atom: Atom, *, holds: bool) -> list[Clause]:
        if isinstance(atom, TotalTest):
            return [[self._encoder.reify_total(atom if holds else atom.negated(), self._changes)]]
        assert isinstance(atom, Condition), _UNRESOLVED
        if atom.variable in self._changes:
            return [] if (atom.values >> self._changes[atom.variable] & 1) == holds else [[]]
        return [self._encoder.met(atom) if holds else self._encoder.unmet([atom])]
