"""Words values, conditions and constraints in plain English, such as "ram is at least 16 GB"."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from logicpref.base.masks import full, members
from logicpref.feasibility.feasibility import Feasibility
from logicpref.model.constraints.allow import AllowTable
from logicpref.model.constraints.atoms import TotalTest
from logicpref.model.constraints.formula import Formula, opposite
from logicpref.model.constraints.nogood import Nogood
from logicpref.model.constraints.propositions import Count, Proposition, joined
from logicpref.model.constraints.protocol import Constraint
from logicpref.model.constraints.spelling import ConstraintSpelling
from logicpref.model.domain.conditions import Condition, Conditions
from logicpref.model.domain.intervals import ValueTest, tests_for
from logicpref.model.domain.numbers import plain
from logicpref.model.domain.space import Space
from logicpref.model.parts.totals import Total
from logicpref.views.report.content import Point
from logicpref.views.text import named_value_text

MOST_NAMED = 12  # in one sentence; nobody reads a longer list

_RELATIONS = {
    "in": "",
    "not in": "anything but ",
    "<": "under ",
    "<=": "at most ",
    ">": "over ",
    ">=": "at least ",
}


def series(words: Iterable[str], conjunction: str = "and") -> str:
    """Return words as in "a, b and c". Of very many, the last are only counted."""
    words = list(words)
    if len(words) > MOST_NAMED + 1:
        words[MOST_NAMED:] = [f"{len(words) - MOST_NAMED:,} more"]
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def agreeing(number: int, singular: str, plural: str) -> str:
    """Return the form that goes with a subject of this number."""
    return singular if number == 1 else plural


class PlainWords:
    """Words what is coded in one space, with the units of its variables."""

    def __init__(self, space: Space) -> None:
        self.space = space

    def value(self, name: str, value: Any) -> str:
        """Return a value of a variable or a total, with its unit."""
        value = plain(value) if isinstance(value, Decimal) else value
        return named_value_text(name, value, self.space.units)

    def unit(self, name: str) -> str | None:
        return self.space.units.get(name)

    def values(self, x: int, codes: Iterable[int]) -> list[str]:
        return [self.value(self.space.names[x], self.space[x].value(code)) for code in codes]

    def names(self, variables: Iterable[int]) -> str:
        return series(self.space.names[x] for x in variables)

    def scope(self, conditions: Conditions) -> str:
        """Return the end of a sentence that holds only under these conditions."""
        return f" if {series(map(self._clause, conditions))}" if conditions else ""

    def requirement(self, constraint: Constraint, feasibility: Feasibility) -> Point:
        """Return one of the constraints that apply, as what an item must be. It has no full stop.

        Its tests on features are left out, since they hold in the problem at hand.
        """
        if isinstance(constraint, AllowTable):
            if forbidden := constraint.forbidden_values():
                return self.requirement(Nogood((forbidden,)), feasibility)
            return Point(self.names(constraint.variables), " must be an allowed combination")
        if constraint.given and constraint.given.name in self.space.label_kinds:
            return Point(constraint.given.name, f" must be {self._passing(*constraint.given)}")
        if isinstance(constraint, Formula):
            return self._formula(constraint, feasibility.totals)
        if not isinstance(constraint, Nogood):
            spelling = ConstraintSpelling(self.space, feasibility.totals)
            return Point("Every item", f" must obey this rule: {constraint.quotation(spelling)}")
        conditions = list(constraint.conditions)
        tests = [(feasibility.totals[at].name, test) for at, test in constraint.total_tests]
        if constraint.given and not any(self.space[x].bins for x, _ in conditions):
            name, test = constraint.given
            return Point(name, f" must be {self._passing(name, test)}")
        # As in `Nogood.text`, the first test is the opposite of what was required.
        if tests:
            name, test = tests.pop(0)
            wanted = self._passing(name, test.negated())
        elif conditions:
            x, values = conditions.pop(0)
            name, wanted = self.space.names[x], self.among(x, full(self.space.sizes[x]) ^ values)
        else:
            return Point("No item", " is allowed in this situation")
        scope = [f"{total} is {self._passing(total, test)}" for total, test in tests]
        scope += map(self._clause, conditions)
        return Point(name, f" must be {wanted}" + (f" if {series(scope)}" if scope else ""))

    def _formula(self, formula: Formula, totals: Sequence[Total]) -> Point:
        needed, when = formula.needed, formula.when
        if isinstance(needed, Count) and needed.connective == "not":
            words = self._proposition(joined("and", [*needed.parts, *when]), totals, inner=False)
            return Point("An item", f" is ruled out if {words}")
        rest = f" is allowed only if {self._proposition(needed, totals, inner=False)}"
        if when:
            rest += (
                f". That applies if {self._proposition(joined('and', when), totals, inner=False)}"
            )
        return Point("An item", rest)

    def _proposition(self, each: Proposition, totals: Sequence[Total], *, inner: bool) -> str:
        """Word a part of a formula. An `inner` one that has parts of its own gets brackets."""
        if isinstance(each, Condition):
            return self._clause(each)
        if isinstance(each, TotalTest):
            name = totals[each.total].name
            return f"{name} is {self._passing(name, each.test)}"
        assert isinstance(each, Count)  # the tests on features have been settled
        connective, first = each.connective, each.parts[0]
        if connective == "not" and isinstance(first, Condition | TotalTest):
            return self._proposition(opposite(self.space, first), totals, inner=inner)
        words = [self._proposition(part, totals, inner=True) for part in each.parts]
        if connective == "not":
            text = f"it is not so that {words[0]}"
        elif connective in ("and", "or"):
            # A comma keeps the "or" between parts apart from one between the values of a part.
            is_plain = len(words) > 2 or not any(" or " in each for each in words)
            text = series(words, connective) if is_plain else f", {connective} ".join(words)
        else:
            verb = agreeing(each.least or each.most, "is", "are")
            text = f"{each.head} these conditions {verb} met: {series(words)}"
        return f"({text})" if inner else text

    def _clause(self, condition: Condition) -> str:
        return f"{self.space.names[condition.variable]} is {self.among(*condition)}"

    def _passing(self, name: str, test: ValueTest) -> str:
        words = (self.value(name, value) for value in test.values)
        return _RELATIONS[test.relation] + series(words, "or")

    def among(self, x: int, values: int) -> str:
        """Describe a set of a variable's values, in words that can follow "is"."""
        variable, rest = self.space[x], full(self.space.sizes[x]) ^ values
        if not (values and rest):
            return "anything" if values else "none of its possible values"
        if variable.numeric_domain:
            intervals = variable.numeric_domain.intervals(values)
            whole = tests_for(intervals)
            pieces = [whole] if whole else [tests_for((each,)) or [] for each in intervals]
            return " or ".join(self._passing_all(variable.name, tests) for tests in pieces)
        if variable.is_numeric and values.bit_count() > 1:
            inside, outside = ([variable.numbers[v] for v in members(m)] for m in (values, rest))
            if min(inside) > max(outside):
                return f"at least {self.values(x, [variable.numbers.index(min(inside))])[0]}"
            if max(inside) < min(outside):
                return f"at most {self.values(x, [variable.numbers.index(max(inside))])[0]}"
        if values.bit_count() <= max(2, rest.bit_count()):
            return series(self.values(x, members(values)), "or")
        return _RELATIONS["not in"] + series(self.values(x, members(rest)), "or")

    def _passing_all(self, name: str, tests: Sequence[ValueTest]) -> str:
        return " and ".join(self._passing(name, test) for test in tests)
