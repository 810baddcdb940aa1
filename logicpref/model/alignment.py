"""Recodes outcomes from one space into another that has the same variables by name."""

import numpy as np

from logicpref.errors import InputError
from logicpref.model.arrays import Codes
from logicpref.model.space import Space
from logicpref.phrases import listing

UNSEEN = -1


def recode(outcomes: Codes, source: Space, target: Space) -> Codes:
    """A value that the target does not have becomes `UNSEEN`."""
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
        codes = [variable.index.get(value, UNSEEN) for value in source[column].values]
        recoded[:, x] = np.array(codes)[outcomes[:, column]]
    return recoded
