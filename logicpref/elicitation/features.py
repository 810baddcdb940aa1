"""The terms and slopes of an interview's utility, and how much of each an outcome has."""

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

Trait = Term | Slope
"""With the amount 1."""


class Traits:
    """`owners` has the variable that each trait is about. The terms come first."""

    def __init__(self, model: Model, owners: Mapping[Trait, int]) -> None:
        terms = [trait for trait in owners if isinstance(trait, Term)]
        slopes = [trait for trait in owners if isinstance(trait, Slope)]
        in_order: list[Trait] = [*terms, *slopes]
        self.column = {trait: at for at, trait in enumerate(in_order)}
        self.owners = np.array([owners[trait] for trait in self.column], dtype=int)
        breakpoints = {
            x: np.array(line.breakpoints, dtype=float)
            for x, line in model.space.numeric_domains.items()
        }
        self._reaches = [1.0] * len(terms) + [
            each.reach(breakpoints[each.variable]) for each in slopes
        ]
        self._carrier = statements_of(
            replace(model, utility=tuple(terms), slopes=tuple(slopes), term_errors={})
        )

    def __len__(self) -> int:
        return len(self.column)

    def of(self, space: Space, outcomes: Codes) -> Floats:
        """A row for each outcome of a space with the same variables."""
        carrier = self._carrier.in_space(with_numbers_of(self._carrier.space, space))
        outcomes = np.asfortranarray(recode(outcomes, space, carrier.space))
        rows = np.zeros((len(outcomes), len(self)), order="F")
        for at, term in enumerate(carrier.utility):
            rows[:, at] = rows_meeting(outcomes, term.conditions)
        for at, slope in enumerate(carrier.slopes, len(carrier.utility)):
            rows[:, at] = slope.worths(carrier.space, outcomes)
        return rows

    def model_with(self, amounts: Floats) -> Model:
        """The model's statements, with this utility."""
        carrier = self._carrier
        rounded = list(map(rounded_amount, amounts.tolist(), self._reaches))
        terms = (term._replace(amount=own) for term, own in zip(carrier.utility, rounded) if own)
        of_slopes = zip(carrier.slopes, rounded[len(carrier.utility) :])
        slopes = (slope._replace(amount=own) for slope, own in of_slopes if own)
        return replace(carrier, utility=tuple(terms), slopes=tuple(slopes), worth_of_none=None)
