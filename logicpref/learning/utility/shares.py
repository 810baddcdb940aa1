"""`shares`: predicts market shares from a model's utility, by the multinomial logit."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from types import MappingProxyType
from typing import Any

import numpy as np

from logicpref.base.errors import InputError, OutOfTimeError
from logicpref.base.limits import ADVICE_SECONDS
from logicpref.base.phrases import Advice, Option
from logicpref.base.problems import Problem
from logicpref.catalogue.items import Items, catalogue_for
from logicpref.feasibility.screening import Screening
from logicpref.model.model import Model, require_model
from logicpref.model.transform.given import Given
from logicpref.reasoning.lint.warnings import utility_conflicts
from logicpref.solvers.deadline import Deadline
from logicpref.tables.results import Columns, Tabular, columns_of

NONE = "none of these"


@dataclass(frozen=True)
class Share:
    """The chance that the item with this `name` is chosen."""

    name: str
    share: float

    def to_json(self) -> dict[str, Any]:
        """Return the fields as a dict."""
        return dict(vars(self))


class Shares(tuple[Share, ...], Tabular):
    """A tuple with a `Share` for each item, in their order.

    `warnings` has the statements of the model that its utility, and so the shares, go against.
    `set_aside` has the id of each item that has a blank or unknown value, with the reason.
    """

    warnings: tuple[Problem, ...] = ()
    set_aside: Mapping[str, str] = MappingProxyType({})

    def _columns(self) -> Columns:
        return columns_of(list(map(vars, self)))


def shares(model: Model, items: Items | None = None, *, given: Given | None = None) -> Shares:
    """Predict the chance that each of some items is chosen from among them.

    The chances are proportional to exp(utility). The model's own constraints play no part, since
    they limit only what may be recommended.

    Args:
        model: A model with a utility, such as `learn` gives with the method "tradeoff".
        items: The items on offer: outcomes by name, a list of outcomes, or a data frame. By default
            they are the model's named outcomes.
        given: Values or limits for some variables. An item that they rule out gets a share of 0.

    Returns:
        A tuple with the `name` and the `share` of each item, in their order. If the utility has a
            part-worth for "none of these", that comes last. The tuple's `warnings` are the
            statements of the model that its utility goes against.

    Raises:
        InputError: If the model has no utility, an item is invalid, or no item is on offer.

    Example:
        >>> import logicpref as lp
        >>> model = lp.loads("var size: small, large\\nutility size = large: 1")
        >>> found = lp.shares(model, {"cup": ["small"], "mug": ["large"]})
        >>> [(each.name, round(each.share, 2)) for each in found]
        [('cup', 0.27), ('mug', 0.73)]
    """
    require_model(model)
    if not model.has_utility:
        advice = "Learn one with ", Option("method", "tradeoff"), "."
        raise InputError(Advice("shares need a model with a utility. ", *advice), code="no-data")
    catalogue = catalogue_for(model.with_constraints(()), items, given)
    screening = Screening(catalogue, given)
    if not len(screening.complete):
        reasons = (f"For {name}, {reason}" for name, reason in screening.incomplete.items())
        message = f"there are no items to share among. {next(reasons, 'Give a catalogue.')}"
        raise InputError(message, code="no-data")
    rows = np.union1d(screening.complete, screening.ruled_out)
    names = list(map(catalogue.key_of, catalogue.ids.texts(rows)))
    worths = np.where(np.isin(rows, screening.complete), catalogue.utilities(rows), -inf)
    if model.worth_of_none is not None:
        names, worths = [*names, NONE], np.append(worths, model.worth_of_none)
    odds = np.exp(worths - worths.max())
    found = Shares(map(Share, names, (odds / odds.sum()).tolist()))
    found.set_aside = screening.incomplete
    with suppress(OutOfTimeError):
        found.warnings = tuple(utility_conflicts(model, Deadline(ADVICE_SECONDS)))
    return found
