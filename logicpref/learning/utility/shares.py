"""`shares`: the chance that each of some items is chosen from among them."""

from contextlib import suppress
from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np

from logicpref.base.errors import InputError, OutOfTimeError
from logicpref.base.phrases import Advice, Option
from logicpref.base.problems import Problem
from logicpref.catalogue.items import Items, coded_items
from logicpref.feasibility.feasibility import Feasibility
from logicpref.model.model import Model, require_model
from logicpref.model.transform.given import Given
from logicpref.ranking.additions import ADVICE_SECONDS
from logicpref.reasoning.lint.warnings import utility_conflicts
from logicpref.solvers.deadline import Deadline
from logicpref.tables.results import Columns, Tabular, columns_of

NONE = "none of these"


@dataclass(frozen=True)
class Share:
    name: str
    share: float

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))


class Shares(tuple[Share, ...], Tabular):
    """A tuple with a `Share` for each item, in their order.

    `warnings` has the statements of the model that its utility, and so the shares, go against.
    """

    warnings: tuple[Problem, ...] = ()

    def _columns(self) -> Columns:
        return columns_of(list(map(vars, self)))


def shares(model: Model, items: Items | None = None, *, given: Given | None = None) -> Shares:
    """By the model's utility, as a multinomial logit. If that has a worth for none of these, it
    comes last.

    Items that `given` rules out are not on offer. The model's own constraints play no part, since
    they limit only what may be recommended.
    """
    require_model(model)
    if not model.has_utility:
        advice = "Learn one with ", Option("method", "tradeoff"), "."
        raise InputError(Advice("shares need a model with a utility. ", *advice), code="no-data")
    model, names, codes, _ = coded_items(model.with_constraints(()), items, given)
    on_offer = Feasibility.of(model).allowed(codes)
    if not on_offer.any():
        raise InputError("there are no items to share among. Give a catalogue.", code="no-data")
    worths = np.where(on_offer, model.utilities(codes), -inf)
    if model.worth_of_none is not None:
        names, worths = [*names, NONE], np.append(worths, model.worth_of_none)
    odds = np.exp(worths - worths.max())
    found = Shares(map(Share, names, (odds / odds.sum()).tolist()))
    with suppress(OutOfTimeError):
        found.warnings = tuple(utility_conflicts(model, Deadline(ADVICE_SECONDS)))
    return found
