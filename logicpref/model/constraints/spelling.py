"""Spells the tests on features and totals that constraints contain, as a `.cpn` file does."""

from collections.abc import Sequence

from logicpref.model.constraints.atoms import FeatureTest, TotalTest
from logicpref.model.cpnet.spelling import Spelling, membership
from logicpref.model.domain.intervals import COMPARATORS
from logicpref.model.domain.quoting import quote
from logicpref.model.domain.space import Space
from logicpref.model.parts.cases import Feature
from logicpref.model.parts.totals import Total


class ConstraintSpelling(Spelling):
    """A `Spelling` that also knows the names of a model's totals and features."""

    def __init__(
        self, space: Space, totals: Sequence[Total] = (), features: Sequence[Feature] = ()
    ) -> None:
        super().__init__(space)
        self._known_totals, self._known_features = totals, features

    def total_test(self, test: TotalTest) -> str:
        return f"{quote(self._known_totals[test.total].name)} {test.test.written()}"

    def feature_test(self, test: FeatureTest) -> str:
        feature = self._known_features[test.feature]
        words = list(map(feature.spelled, test.values))
        if test.relation in COMPARATORS:
            return f"{quote(feature.name)} {test.relation} {words[0]}"
        return membership(quote(feature.name), words, inside=test.relation == "in")
