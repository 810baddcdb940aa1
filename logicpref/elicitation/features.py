"""The features of an interview's utility, which is `features @ coefficients`.

A feature is a term or a slope of the model language, so the learned utility can be written straight
into a model. These are not the features of a case, by which cases are retrieved.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from logicpref.base.arrays import Codes, Floats
from logicpref.model.domain.conditions import rows_meeting
from logicpref.model.domain.space import Space
from logicpref.model.model import Model
from logicpref.model.parts.utility import Slope, Term, rounded_amount
from logicpref.model.transform.alignment import recode, with_numbers_of
from logicpref.model.transform.finite import statements_of

Feature = Term | Slope
"""A term or a slope whose amount is 1."""


class Features:
    """An ordered list of features, with the terms before the slopes.

    `column` has each feature's position, and `owners` the variable that each is about.
    """

    def __init__(self, model: Model, owners: Mapping[Feature, int]) -> None:
        terms = [feature for feature in owners if isinstance(feature, Term)]
        slopes = [feature for feature in owners if isinstance(feature, Slope)]
        in_order: list[Feature] = [*terms, *slopes]
        self.column = {feature: at for at, feature in enumerate(in_order)}
        self.owners = np.array([owners[feature] for feature in self.column], dtype=int)
        breakpoints = {
            x: np.array(domain.breakpoints, dtype=float)
            for x, domain in model.space.numeric_domains.items()
        }
        self._reaches = [1.0] * len(terms) + [
            each.reach(breakpoints[each.variable]) for each in slopes
        ]
        self._template = statements_of(
            replace(model, utility=tuple(terms), slopes=tuple(slopes), term_errors={}, spreads=())
        )

    def __len__(self) -> int:
        return len(self.column)

    def of(self, space: Space, outcomes: Codes) -> Floats:
        """Return a row of features for each outcome. The space must have the same variables."""
        template = self._template.in_space(with_numbers_of(self._template.space, space))
        outcomes = np.asfortranarray(recode(outcomes, space, template.space))
        rows = np.zeros((len(outcomes), len(self)), order="F")
        for at, term in enumerate(template.utility):
            rows[:, at] = rows_meeting(outcomes, term.conditions)
        for at, slope in enumerate(template.slopes, len(template.utility)):
            rows[:, at] = slope.worths(template.space, outcomes)
        return rows

    def model_with(self, amounts: Floats) -> Model:
        """Return the model's statements, with the utility that has these coefficients."""
        template = self._template
        rounded = list(map(rounded_amount, amounts.tolist(), self._reaches))
        terms = (term._replace(amount=own) for term, own in zip(template.utility, rounded) if own)
        of_slopes = zip(template.slopes, rounded[len(template.utility) :])
        slopes = (slope._replace(amount=own) for slope, own in of_slopes if own)
        return replace(template, utility=tuple(terms), slopes=tuple(slopes), worth_of_none=None)
