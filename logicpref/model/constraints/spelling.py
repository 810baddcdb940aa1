"""Spells the tests that constraints contain, as a `.cpn` file does."""

from collections.abc import Sequence

from logicpref.model.constraints.atoms import FeatureTest, TotalTest
from logicpref.model.cpnet.spelling import Spelling, membership
from logicpref.model.domain.conditions import Condition
from logicpref.model.domain.intervals import COMPARATORS, tests_for
from logicpref.model.domain.quoting import in_quotes, quote
from logicpref.model.domain.space import Space
from logicpref.model.domain.variable import LABEL_VALUES
from logicpref.model.parts.cases import Feature
from logicpref.model.parts.totals import Total

_CONNECTIVE_WORDS = ("not", "and", "or", "if")  # several in a row could be read in two ways


class ConstraintSpelling(Spelling):
    """A `Spelling` that also knows the names of a model's totals and features."""

    def __init__(
        self, space: Space, totals: Sequence[Total] = (), features: Sequence[Feature] = ()
    ) -> None:
        super().__init__(space)
        self._known_totals, self._known_features = totals, features

    def conjunct(self, condition: Condition) -> str:
        """Return a condition as one or more tests between commas, even if it always holds."""
        x, values = condition
        if x in self.space.numeric_domains and values == self._all(x):
            return f"({self.names[x]} < 0 or {self.names[x]} >= 0)"
        return self.condition(condition)

    def atom(self, condition: Condition) -> str:
        """Return a condition as one operand of a connective. A label stands alone."""
        x, values = condition
        if self.space[x].label and values == 1 << LABEL_VALUES.index("yes"):
            name = self.space.names[x]
            return in_quotes(name) if name.lower() in _CONNECTIVE_WORDS else self.names[x]
        domain = self.space.numeric_domains.get(x)
        is_several = domain is not None and len(tests_for(domain.intervals(values)) or ()) > 1
        return f"({self.conjunct(condition)})" if is_several else self.conjunct(condition)

    def total_test(self, test: TotalTest) -> str:
        return f"{quote(self._known_totals[test.total].name)} {test.test.written()}"

    def feature_test(self, test: FeatureTest) -> str:
        feature = self._known_features[test.feature]
        words = list(map(feature.spelled, test.values))
        if test.relation in COMPARATORS:
            return f"{quote(feature.name)} {test.relation} {words[0]}"
        return membership(quote(feature.name), words, inside=test.relation == "in")
