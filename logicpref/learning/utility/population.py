"""Estimates the mean and the spread of people's coefficients, for the report and for `shares`.

People who differ in a straight slope give a pooled logit that bends, since those who like high
numbers decide among the high ones. So the mixed logit is not held to the shapes of the pooled
curves. It keeps their knots, and gives each segment a slope of its own.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.learning.utility.design import Block, Curve, Design
from logicpref.learning.utility.logit import Logit, Margins, in_chunks, newton
from logicpref.learning.utility.mixed_logit import MixedLogit
from logicpref.learning.utility.tasks import Choices
from logicpref.learning.utility.terms import Contrasts
from logicpref.solvers.deadline import Deadline

# Antithetic pairs of draws for each task, and their rows in all. The noise of the draws is then a
# small part of the mean's standard error.
_MOST_DRAWS = 16
_SIMULATED_ROWS = 30_000


class Population(NamedTuple):
    """People whose coefficients are `pooled + shift + deviations @ z`, where z is standard normal.

    The `contrasts` give the same part-worths as the pooled logit's, from these coefficients.
    """

    contrasts: Contrasts
    pooled: Floats
    shift: Floats
    deviations: Floats


def population_of(
    logit: Logit, choices: Choices, deadline: Deadline, *, from_first: bool
) -> Population:
    """Fit a mixed logit around a pooled one. `from_first` is as in `Contrasts`."""
    logit = _with_free_segments(logit)
    mixed = MixedLogit(logit, choices, deadline)
    shift = _calibrated_mean(logit, mixed, choices, deadline) - logit.coefficients
    contrasts = Contrasts(logit.design, from_first=from_first)
    return Population(contrasts, logit.coefficients, shift, mixed.deviations)


def _with_free_segments(logit: Logit) -> Logit:
    """Return the same utility with a coefficient for each segment. Its precision is the prior's."""
    old = logit.design
    blocks: dict[Block, Floats] = {}
    for block, columns in old.columns.items():
        if not (isinstance(block, Curve) and block.sharing):
            blocks[block] = logit.coefficients[columns]
            continue
        scale = old.basis.scales[block.variable]
        slopes = block.slope_matrix() @ (logit.coefficients[columns] / scale.spreads(block))
        bends = [at for at, (low, high) in enumerate(pairwise(block.sharing)) if low != high]
        free = Curve(block.variable, tuple(block.knots[at] for at in bends))
        blocks[free] = slopes[[*bends, -1]] * scale.spreads(free)
    if list(blocks) == old.blocks:
        return logit
    design = Design(old.basis, list(blocks))
    of_none = logit.coefficients[old.width - old.basis.has_none :]
    coefficients = np.concatenate([*blocks.values(), of_none])
    return Logit(design, coefficients, np.diag(design.ridge), design.ridge, logit.log_likelihood)


def _calibrated_mean(
    logit: Logit, mixed: MixedLogit, choices: Choices, deadline: Deadline
) -> Floats:
    """Return the mean at which simulated people choose each value as often as the real ones did.

    It solves the pooled logit's equations, with simulated deviations added to the margins. So it
    undoes the attenuation exactly once. The mean that EM finds would do that only if people were
    really normal.
    """
    rng, offsets = np.random.default_rng(0), []
    draws = min(_MOST_DRAWS, 1 + _SIMULATED_ROWS // len(choices))
    for _, part, matrix in in_chunks(logit.design, choices):
        effects, shape = matrix @ mixed.deviations, (len(part.starts), mixed.deviations.shape[1])
        own = [(effects * rng.normal(size=shape)[part.choice]).sum(axis=1) for _ in range(draws)]
        offsets.append(own)

    def parts() -> Iterator[Margins]:
        for (_, part, matrix), own in zip(in_chunks(logit.design, choices), offsets):
            yield from ((part, matrix, sign * each) for each in own for sign in (1, -1))

    return newton(parts, logit.ridge * 2 * draws, mixed.mean, deadline).coefficients
