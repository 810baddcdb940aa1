"""`shares`: predicts market shares from a model's utility, by the logit.

If the model has spreads, the logit's chances are averaged over simulated people (the mixed logit).
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from types import MappingProxyType
from typing import Any

import numpy as np

from logicpref.base.arrays import Floats, Ints
from logicpref.base.errors import InputError, OutOfTimeError
from logicpref.base.limits import ADVICE_SECONDS
from logicpref.base.phrases import Advice, Option
from logicpref.base.problems import Problem
from logicpref.catalogue.catalogue import Catalogue
from logicpref.catalogue.items import Items, catalogue_for
from logicpref.feasibility.screening import Screening
from logicpref.model.model import Model, require_model
from logicpref.model.transform.given import Given
from logicpref.reasoning.lint.warnings import utility_conflicts
from logicpref.solvers.deadline import Deadline
from logicpref.tables.results import Columns, Tabular, columns_of

NONE = "none of these"

_PEOPLE = 2**14  # Sobol points; with them a share is right to about 0.001
_BATCH_CELLS = 1_000_000  # 8 MB of utilities at a time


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

    A person's chances are proportional to exp(utility). If the model has `spread` statements, they
    are averaged over the people that those describe, with the same result on every call. The
    model's own constraints play no part, since they limit only what may be recommended.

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
    shifts, deviations = _differences(catalogue, rows)
    chances = _mean_chances(worths + shifts[: len(worths)], deviations[: len(worths)])
    found = Shares(map(Share, names, chances.tolist()))
    found.set_aside = screening.incomplete
    with suppress(OutOfTimeError):
        found.warnings = tuple(utility_conflicts(model, Deadline(ADVICE_SECONDS)))
    return found


def _differences(catalogue: Catalogue, rows: Ints) -> tuple[Floats, Floats]:
    """Return what people add to the utility on average, and a column for each independent taste.

    Both have a row for each item, and a last one for the no-choice alternative.
    """
    codes = np.asfortranarray(catalogue.codes(catalogue.space, rows).clip(0))
    shifts, tastes = np.zeros(len(rows) + 1), dict[str | int, Floats]()
    for at, (part, deviation, shift, taste) in enumerate(catalogue.model.spreads):
        units = catalogue.worths(part, rows, codes) if part else np.zeros(len(rows))
        units = np.append(np.nan_to_num(units), part is None)  # a blank has no share anyway
        shifts += shift * units
        key = at if taste is None else taste
        tastes[key] = tastes.get(key, 0) + deviation * units
    return shifts, np.reshape(list(tastes.values()), (-1, len(shifts))).T


def _mean_chances(worths: Floats, deviations: Floats) -> Floats:
    """Average the logit's chances for `worths + deviations @ z` over a standard normal z."""
    from scipy.special import softmax

    deviations = deviations - deviations[0]  # what all items share changes no choice
    if not deviations.any():
        return np.asarray(softmax(worths))
    from scipy.stats import qmc

    # Sobol points are most even in their first dimensions, so those get the principal components.
    axes, sizes, _ = np.linalg.svd(deviations, full_matrices=False)
    people = qmc.MultivariateNormalQMC(np.zeros(len(sizes)), seed=0).random(_PEOPLE)
    batches = np.array_split(
        people * sizes, min(_PEOPLE, 1 + _PEOPLE * len(worths) // _BATCH_CELLS)
    )
    return np.asarray(
        sum(softmax(worths + z @ axes.T, axis=1).sum(axis=0) for z in batches) / _PEOPLE
    )
