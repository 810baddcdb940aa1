"""`Constraint`: what every kind of constraint must be able to say about itself.

A kind implements six abstract methods: the value sets that it tests, which rows violate it, its
encoding and that of its violation, recoding, and its text. A kind that tests a total must also
override `tested_totals`. The other methods have defaults that are correct for any kind, which
overrides them only to be faster, or to give better messages.

Outcomes are coded throughout, and a set of values is a bit mask. `totals` are always the model's.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, Self

import numpy as np

from logicpref.base.arrays import Bools, Codes, Floats
from logicpref.base.problems import Place
from logicpref.model.constraints.atoms import FeatureTest, GivenTest, TotalTest
from logicpref.model.constraints.spelling import ConstraintSpelling
from logicpref.model.domain.conditions import Condition, Conditions
from logicpref.model.domain.space import Point, Space
from logicpref.model.parts.totals import Total

Clause = list[int]
"""A disjunction of SAT literals. The literal -n is the negation of n."""


class Encoder(Protocol):
    """Turns statements about one outcome into the literals of a SAT or CP-SAT solver."""

    def literals_of(self, variable: int) -> list[int]:
        """Return, for each value of a variable, the literal that says that the outcome has it."""

    def met(self, condition: Condition) -> Clause:
        """Return the clause that holds just where the outcome meets this condition."""

    def unmet(self, conditions: Iterable[Condition]) -> Clause:
        """Return the clause that holds just where the outcome fails one of these conditions."""

    def reify(self, conditions: Conditions) -> int:
        """Return a literal that can be true just where the outcome meets all these conditions."""

    def reify_total(self, test: TotalTest, changes: Mapping[int, int]) -> int:
        """Return a literal that can be true just where the outcome, so changed, passes the test."""

    def at_least(self, number: int, literals: Sequence[int]) -> list[Clause]:
        """Return clauses that can all be satisfied just where so many of the literals are true.

        The number is from 1 to that of the literals.
        """

    def implying(self, clauses: Sequence[Clause]) -> int:
        """Return a literal that can be true just where all these clauses can be satisfied."""

    def selector(self) -> int:
        """Return a fresh literal, which `add_all` may then define."""

    def add_all(self, clauses: Iterable[Clause]) -> None:
        """Add clauses that only define fresh literals, and so rule out no outcome."""


class Budget(NamedTuple):
    """A total or a `numbers` variable that has an upper limit if `is_cap`, and else a lower one."""

    name: str
    is_cap: bool


@dataclass(frozen=True, kw_only=True)
class Constraint(ABC):
    """A condition that every recommended outcome must meet.

    Attributes:
        feature_tests: It applies only to problems that pass all of these.
        place: The statement that it comes from. The constraints of one statement are reported
            together.
        given: The caller's own condition, if it stands for that and not for a statement.
        label: How to cite it, if it was derived from something else, such as a range.
        written: Its statement, or its part of one, in the writer's own words, if it had any.
    """

    feature_tests: tuple[FeatureTest, ...] = ()
    place: Place | None = field(default=None, compare=False)
    given: GivenTest | None = None
    label: str = ""
    written: str = field(default="", compare=False)

    @abstractmethod
    def value_sets(self) -> Iterable[Condition]:
        """Return every set of values that it tests.

        It must treat two values alike if they belong to just the same of these sets.
        """

    @abstractmethod
    def violated_by_rows(self, outcomes: Codes, totals: Sequence[Total]) -> Bools:
        """Return, for each outcome, whether it violates the constraint."""

    @abstractmethod
    def encode(self, encoder: Encoder) -> list[Clause]:
        """Return clauses that can all be satisfied just where the outcome obeys the constraint.

        The caller adds them, perhaps under a selector literal.
        """

    @abstractmethod
    def encode_violation(self, encoder: Encoder, changes: Mapping[int, int]) -> Clause:
        """Return a clause that can be satisfied just where a changed outcome would violate it.

        That is the encoder's outcome, with the values in `changes` in place of its own. `best` uses
        this to say that an improvement is forbidden.
        """

    @abstractmethod
    def recoded(self, recode: Callable[[Conditions], Conditions]) -> Self:
        """Return the same constraint for other codes, by passing each of its value sets through."""

    @abstractmethod
    def text(self, spelling: ConstraintSpelling) -> str:
        """Return the statement that reads back as this constraint, with its `feature_tests`."""

    def tested_totals(self) -> Collection[int]:
        """Return the positions of the totals that it tests. A kind that tests any must say so."""
        return ()

    def widest_count(self) -> int:
        """Return the most parts that it counts, by a bound that is 2 or more from either end."""
        return 0

    def tested_features(self) -> Collection[int]:
        """Return the positions of the features that it tests."""
        return [test.feature for test in self.feature_tests]

    def in_problem(self, problem: Floats) -> "Constraint | None":
        """Return what it asks of the outcomes in a coded problem, or None if it does not apply."""
        return self if all(test.passes(problem) for test in self.feature_tests) else None

    def scope(self, totals: Sequence[Total]) -> set[int]:
        """Return the variables that it depends on, directly or through a total."""
        parts = (part for at in self.tested_totals() for part in totals[at].parts)
        through_totals = (x for part in parts for x, _ in part.conditions)
        return {*(x for x, _ in self.value_sets()), *through_totals}

    def violated_by(self, point: Point, totals: Sequence[Total], units: Sequence[int]) -> bool:
        """Return whether one outcome violates it. `units` has the outcome's sum of each total."""
        return bool(self.violated_by_rows(np.array([point], dtype=np.int16), totals)[0])

    def violated_by_partial(
        self, outcomes: Codes, assigned: set[int], totals: Sequence[Total]
    ) -> Bools:
        """Return which rows surely violate it, if only the `assigned` variables have values yet.

        This must be sound, but it may miss a violation until the whole scope is assigned.
        """
        if self.scope(totals) <= assigned:
            return self.violated_by_rows(outcomes, totals)
        return np.zeros(len(outcomes), dtype=bool)

    def allowed_rows(self, most: int) -> tuple[Sequence[int], Codes] | None:
        """Return its variables and the distinct rows of their values that obey it, or None.

        A kind overrides this if it has them at hand, and they are at most so many.
        """
        return None

    def obeyed_by_partial(
        self, outcomes: Codes, assigned: set[int], totals: Sequence[Total]
    ) -> Bools:
        """Return which rows surely obey it. Like `violated_by_partial`, it need only be sound."""
        if self.scope(totals) <= assigned:
            return ~self.violated_by_rows(outcomes, totals)
        return np.zeros(len(outcomes), dtype=bool)

    def forbidden_values(self) -> Condition | None:
        """Return the values of one variable that it forbids, if that is all that it does."""
        return None

    def budget(self, space: Space, totals: Sequence[Total]) -> Budget | None:
        """Return the number that it limits on one side, so that a clash can advise a new limit."""
        return None

    def why_vacuous(self, space: Space) -> str | None:
        """Return the reason, for a warning, if it is plain that it forbids nothing."""
        return None

    def quotation(self, spelling: ConstraintSpelling) -> str:
        """Return the words by which a reason quotes it. The caller cuts long ones short."""
        return self.written or self.text(spelling)

    def signature(self, space: Space, spelling: ConstraintSpelling) -> Hashable:
        """Return a value by which to tell whether another model has the same constraint."""
        return self.text(spelling)
