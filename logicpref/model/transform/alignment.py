"""Recodes outcomes from one space into another that has the same variables by name.

Data and a model are often read apart, so their variables and values come in different orders.
"""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from logicpref.base.arrays import Codes
from logicpref.base.errors import InputError
from logicpref.base.phrases import listing
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.space import Space
from logicpref.model.domain.variable import Variable
from logicpref.model.model import Model
from logicpref.model.transform.units import in_common_units

UNSEEN = -3  # apart from the codes for none of these, and for a blank cell


def recode(outcomes: Codes, source: Space, target: Space) -> Codes:
    """Return the outcomes in the target's codes. A value that it lacks becomes `UNSEEN`."""
    if source == target:
        return outcomes
    for one, other, owner in ((target, source, "the data"), (source, target, "the model")):
        if missing := [name for name in one.names if name not in other.index]:
            raise InputError(
                f"variables are matched by name, and {owner} lacks {listing(missing)}."
            )
    recoded = np.empty_like(outcomes)
    for x, variable in enumerate(target.variables):
        column = source.index[variable.name]
        if source[column].bins and source[column].bins != variable.bins:
            raise InputError(
                f"the data and the model cut {variable.name} into different bins. "
                "Give the data as its CSV file, whose numbers are then read into the model's bins."
            )
        codes = _codes_in(variable, source[column])
        recoded[:, x] = np.array(codes)[outcomes[:, column]]
    return recoded


def with_numbers_of(space: Space, other: Space) -> Space:
    """Return the space with a code for each number that the other has for its variables."""
    domains = {}
    for x, domain in space.numeric_domains.items():
        if space.names[x] in other.index:
            theirs = other[other.index[space.names[x]]]
            domains[x] = NumericDomain.through(
                [
                    *domain.breakpoints,
                    *(
                        theirs.numeric_domain.breakpoints
                        if theirs.numeric_domain
                        else theirs.numbers
                    ),
                ]
            )
    return space.with_numeric_domains(domains)


def with_data(stated: Model, data: Model) -> Model:
    """Return a model that has no observations of its own, with those of some data added.

    The data's features must start with the model's, since constraints refer to them by position.
    """
    features = list(stated.cases.feature_index)
    is_in_step = bool(data.cases.solutions) and (
        features == list(data.cases.feature_index)[: len(features)]
    )
    if len(stated.choices) or len(stated.cases) or (features and not is_in_step):
        raise InputError(
            "both files have comparisons or cases. Convert the CSV file to .cpn first."
        )
    stated, data = in_common_units(stated, data)
    for known, own in zip(stated.space.variables, data.space.variables):
        if new := () if known.numeric_domain else own.values[len(known.values) :]:
            message = f"the data has {known.name} = {listing(new)}. Add that to its values."
            raise InputError(message, known.place, "unknown-name")
    model = stated.in_space(with_numbers_of(stated.space, data.space))
    choices = data.choices.mapped(partial(recode, source=data.space, target=model.space))
    points = recode(
        data.space.stack([s.point for s in data.cases.solutions]), data.space, model.space
    )
    solutions = (s._replace(point=tuple(p)) for s, p in zip(data.cases.solutions, points.tolist()))
    cases = replace(data.cases, solutions=(*model.cases.solutions, *solutions))
    return replace(model, cases=cases, notes=data.notes).with_choices(choices)


def _codes_in(target: Variable, source: Variable) -> list[int]:
    """Return the target's code for each of the source's. No data has an open interval's code."""
    codes = [UNSEEN] * len(source.values)
    for code in range(1, len(codes), 2) if source.numeric_domain else range(len(codes)):
        value = source.value(code)
        if target.numeric_domain or source.numeric_domain:
            with suppress(InputError):
                codes[code] = target.code(value)
        else:
            codes[code] = target.index.get(str(value), UNSEEN)
    return codes
