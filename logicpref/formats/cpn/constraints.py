"""Reads the statements that limit outcomes: `forbid`, `require` and `allow`."""

import re
from dataclasses import replace
from functools import cached_property, partial

from logicpref.base.names import index_of, position
from logicpref.base.problems import Place
from logicpref.formats.cpn.declarations import Declarations, distinct, lookup, values_named
from logicpref.formats.cpn.diagnosis import COMMA_IN_NUMBER
from logicpref.formats.cpn.rows import columns_of
from logicpref.formats.cpn.syntax import Compound, FormulaText, Row, Test, Word, WordError
from logicpref.formats.cpn.utilities import Utilities
from logicpref.model.constraints.allow import AllowTable, listed_variable
from logicpref.model.constraints.atoms import FeatureTest, GivenTest, TotalTest
from logicpref.model.constraints.formula import requirement
from logicpref.model.constraints.kinds import as_label, kind_passing
from logicpref.model.constraints.propositions import Proposition, joined, negation
from logicpref.model.constraints.protocol import Constraint
from logicpref.model.domain.conditions import Condition
from logicpref.model.domain.intervals import COMPARATORS, ValueTest
from logicpref.model.domain.numbers import number_of
from logicpref.model.domain.quoting import quote
from logicpref.model.domain.space import Space

_NOTHING_TO_TEST = "there is no variable or feature"
_COUNT = re.compile(r"[0-9]{1,9}")


class Constraints(Utilities):
    """Collects `constraints`. It extends `Utilities` and `Preferences` by methods of their form."""

    def __init__(self, space: Space, declared: Declarations) -> None:
        super().__init__(space, declared)
        self._features = tuple(declared.features.values())
        self.constraints: list[Constraint] = []

    def forbid(self, at: Place, parts: list[FormulaText], tests: list[FormulaText] | None) -> None:
        forbidden = joined("and", list(map(self._proposition, parts)))
        self._add_each(at, [(negation(forbidden), f"forbid {_written(parts)}")], tests)

    def require(self, at: Place, needs: list[FormulaText], tests: list[FormulaText] | None) -> None:
        """Add a constraint for each need, so that a missing feature suspends only its own."""
        parts = [(self._proposition(need), f"require {_written([need])}") for need in needs]
        self._add_each(at, parts, tests)

    def _add_each(
        self, at: Place, needs: list[tuple[Proposition, str]], tests: list[FormulaText] | None
    ) -> None:
        when = list(map(self._proposition, tests or []))
        scope = f" if {_written(tests)}" if tests else ""
        for needed, written in needs:
            constraint = requirement(self.space, needed, when)
            self.constraints.append(replace(constraint, place=at, written=written + scope))

    def allow(self, at: Place, names: list[Word], rows: list[Row | Word]) -> None:
        distinct(names)
        variables = [lookup(partial(listed_variable, self.space), name) for name in names]
        columns = columns_of(rows, [self.space[x] for x in variables])
        self.constraints.append(AllowTable.of(self.space, dict(zip(variables, columns)), at))

    def _proposition(self, text: FormulaText) -> Proposition:
        if not isinstance(text, Compound):
            return self._atom(text) if isinstance(text, Test) else self._label(text)
        if text.number is not None and not _COUNT.fullmatch(text.number):
            message = f"{text.connective!r} takes a whole number, such as 2."
            raise WordError(message, text.number, "bad-number")
        parts = list(map(self._proposition, text.parts))
        return joined(text.connective, parts, int(text.number or 0))

    def _label(self, name: Word) -> Proposition:
        """Return the test `name = yes`, for a name that stands alone."""
        if name in self.space.label_kinds:
            return kind_passing(self.space, name, ValueTest("in", ("yes",)))
        if name in self._feature_index:
            feature = self._features[self._feature_index[name]]
            if "yes" in feature.values:
                return FeatureTest(self._feature_index[name], "in", (feature.code("yes"),))
            values = list(feature.values)
        elif name in self._total_index:
            values = []
        elif name[:1].isdigit() and name not in self.space.index:
            raise WordError(f"there is no label {str(name)!r}. {COMMA_IN_NUMBER}", name, "syntax")
        else:
            x = self._constrained(name)
            if "yes" in (index := self.space[x].index):
                return Condition(x, 1 << index["yes"])
            values = list(index)
        test = f"{quote(name)} = {quote(values[0])}" if values else f"{quote(name)} > 0"
        raise WordError(f"{name} is not a label, so it needs a test, as in {test!r}.", name)

    def _atom(self, test: Test) -> Proposition:
        if test.name in self.space.label_kinds:
            values_named(as_label(test.name), test.values)  # an error then points at the value
            return lookup(lambda kind: kind_passing(self.space, kind, test.of_value), test.name)
        if test.name in self._feature_index:
            return self._feature_test(test)
        if test.name in self._total_index:
            for word in test.values:
                lookup(number_of, word)
            return TotalTest.of(self._total_index[test.name], test.of_value)
        self._constrained(test.name)
        return self._condition(test)

    def _constrained(self, name: Word) -> int:
        """Return a variable's position. A wrong name may have been meant as a feature or a kind."""
        if (self._features or self.space.label_kinds) and name not in self.space.index:
            lookup(partial(position, index=self._testable, lacking=_NOTHING_TO_TEST), name)
        return self._variable(name)

    @cached_property
    def _testable(self) -> dict[str, int]:
        names = [*self.space.names, *self.space.label_kinds]
        return index_of([*names, *self._feature_index, *self._total_index])

    def _feature_test(self, test: Test) -> FeatureTest:
        column = self._feature_index[test.name]
        feature = self._features[column]
        if test.relation in COMPARATORS and feature.kind == "nominal":
            raise WordError(f"the values of {test.name} have no order. Use = or in.", test.name)
        distinct(test.values)
        codes = (code for word in test.values for code in lookup(feature.codes, word))
        return FeatureTest(column, test.relation, tuple(dict.fromkeys(codes)))


def _written(formulas: list[FormulaText]) -> str:
    """Return some formulas in their writer's own words, on one line."""
    return ", ".join(map(_words, formulas))


def _words(formula: FormulaText, *, inner: bool = False) -> str:
    if isinstance(formula, Test):
        return str(GivenTest(formula.name, formula.of_value))
    if not isinstance(formula, Compound):
        return quote(formula)
    if formula.number is not None:
        return f"{formula.connective} {formula.number} of ({_written(formula.parts)})"
    words = [_words(part, inner=True) for part in formula.parts]
    if formula.connective == "not":
        return f"not {words[0]}"
    text = f" {formula.connective} ".join(words)
    return f"({text})" if inner and len(words) > 1 else text
