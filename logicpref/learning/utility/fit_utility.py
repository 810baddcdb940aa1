"""Fits a utility: a part-worth for each value, a curve for each number, and a few interactions.

`learn_utility` is forward selection. It starts from main effects, adds splines, and then adds
interactions. On large data it selects on a sample, and fits the selected design to all the data.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from logicpref.learning import folds
from logicpref.learning.utility.curves import ill_suited, with_curves
from logicpref.learning.utility.design import Basis
from logicpref.learning.utility.held_out import FOLDS
from logicpref.learning.utility.interactions import with_interactions
from logicpref.learning.utility.logit import Logit, fit_logit, refit
from logicpref.learning.utility.tasks import Choices
from logicpref.model.parts.comparisons import Comparisons
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.jobs import Progress, quietly

# Curves and interactions are chosen on a sample whose dense matrix takes at most 32 MB.
_SAMPLE_CELLS = 4_000_000
_LARGEST_SAMPLE = 100_000
_TINY_RIDGE = 1e-6  # it only keeps finite what the data leaves open


def plain_logit(basis: Basis, choices: Choices, deadline: Deadline) -> Logit:
    """Fit the textbook model: straight lines, no interactions, and no penalty."""
    design = basis.main_effects()
    return fit_logit(design, choices, deadline, np.full(design.width, _TINY_RIDGE))


class UtilityFit(NamedTuple):
    """A fitted logit, and the numeric variables that would be better taken as names."""

    logit: Logit
    ill_suited: list[int]


def learn_utility(
    basis: Basis,
    data: Comparisons,
    max_parents: int,
    seed: int,
    deadline: Deadline,
    progress: Progress = quietly,
    straight: Collection[int] = (),
) -> UtilityFit:
    """Select and fit a penalised logit. The variables in `straight` get no spline."""
    design = basis.main_effects()
    part = folds.sample(data, min(_LARGEST_SAMPLE, _SAMPLE_CELLS // max(1, design.width)), seed)
    # `HeldOutTest` reads each row's fold from its `case`.
    choices = Choices.of(replace(part, case=folds.by_person(part, FOLDS, seed)))
    logit = with_curves(fit_logit(design, choices, deadline), choices, straight, deadline)
    logit = with_interactions(logit, choices, max_parents, deadline, progress)
    like_codes = [x for x in ill_suited(logit, choices) if x not in straight]
    if part is not data:
        logit = refit(logit, logit.design.blocks, Choices.of(data), deadline)
    return UtilityFit(logit, like_codes)
