"""Decides which of a few items have the better value, in each variable on its own.

One value is better than another only if the rules say so, or if a variable has no rules and the
utility gives it a worth that depends on nothing else.
"""

from itertools import permutations

import numpy as np

from logicpref.base.arrays import Bools, Floats, Ints
from logicpref.catalogue.catalogue import Catalogue
from logicpref.model.parts.utility import utilities
from logicpref.ranking.completions import Completions
from logicpref.ranking.reasons import better_in


def better_values(catalogue: Catalogue, rows: Ints) -> Bools:
    """Return, by variable and then for each two rows, whether the first has the better value."""
    space, completions = catalogue.space, Completions(catalogue)
    cells = completions.cells(rows)
    is_better = np.zeros((len(space), len(rows), len(rows)), dtype=bool)
    for a, b in permutations(range(len(rows)), 2):
        is_better[better_in(completions, cells[a], cells[b]), a, b] = True
    for x in range(len(space)):
        if not catalogue.model.net.rules_of[x]:
            worths = _part_worths(catalogue, x, rows)
            is_better[x] = worths[:, np.newaxis] > worths
    return is_better


def _part_worths(catalogue: Catalogue, x: int, rows: Ints) -> Floats:
    """Return the utility of a variable's values, or NaN if it is blank or interacts with others."""
    model = catalogue.model
    terms = [term for term in model.utility if x in dict(term.conditions)]
    slopes = [each for each in model.slopes if x in (each.variable, *dict(each.conditions))]
    if any(len(term.conditions) > 1 for term in terms) or any(each.conditions for each in slopes):
        return np.full(len(rows), np.nan)
    codes = catalogue.codes(model.space, rows)
    worths = utilities(terms, codes.clip(0))
    for slope in slopes:
        worths += slope.amount * slope.units(catalogue.floats(x, rows))
    return np.where(codes[:, x] < 0, np.nan, worths)
