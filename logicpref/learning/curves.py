"""Bends a number's straight line where held-out people favour a curve.

A curve only rises, only falls, or falls alike on both sides of one peak. Those are the shapes that
`higher`, `lower` and `near` can state, and that go on sensibly past the numbers in the data.
"""

from collections.abc import Collection
from decimal import Decimal

import numpy as np

from logicpref.learning.design import Curve
from logicpref.learning.held_out import Trial, needed_gain
from logicpref.learning.logit import Logit, refit
from logicpref.learning.tasks import Choices
from logicpref.model.arrays import Floats
from logicpref.model.binning import MOST_LISTED, even_cuts, tidy
from logicpref.solvers.deadline import Deadline

_STRETCHES = 4  # of a curve that only rises or falls
_PARTS = 8  # of the data, whose cuts are tried as peaks, and are the knots of a free curve
_COST_OF_A_COEFFICIENT = 2.0  # in log-likelihood; twice Akaike's, since knots and peaks are sought


def with_curves(
    logit: Logit, choices: Choices, straight: Collection[int], deadline: Deadline
) -> Logit:
    """The variables that are to stay `straight` do."""
    measures = logit.design.basis.measures
    lines = [b for b in logit.design.blocks if isinstance(b, Curve) and b.variable not in straight]
    trial = None
    for line in lines:
        knots = _inner_cuts(measures[line.variable].sample, _STRETCHES)
        if knots and not deadline.passed:
            trial = trial or Trial(logit, choices)
            if trial.gain(line._replace(knots=knots)) > needed_gain(len(lines)):
                logit, trial = _best_shape(logit, line, choices, deadline), None
    return logit


def ill_suited(logit: Logit, choices: Choices) -> list[int]:
    """The numbers whose few values would predict far better with a worth each, as codes do."""
    found = []
    curves = [block for block in logit.design.blocks if isinstance(block, Curve)]
    trial = Trial(logit, choices) if curves else None
    for x, _, _ in curves:
        sample = logit.design.basis.measures[x].sample
        if trial and 2 < len(np.unique(sample)) <= MOST_LISTED:
            free = Curve(x, _inner_cuts(sample, _PARTS))
            if trial.gain(free) > max(needed_gain(len(curves)), -0.01 * logit.log_likelihood):
                found.append(x)
    return found


def _inner_cuts(numbers: Floats, parts: int) -> tuple[Decimal, ...]:
    """Each has some of the numbers on both sides."""
    distinct = np.unique(numbers)
    if len(distinct) <= parts + 1:
        cuts = [tidy(number, float(np.ptp(numbers))) for number in distinct[1:-1].tolist()]
    else:
        cuts = even_cuts(numbers, parts)
    return tuple(sorted({cut for cut in cuts if distinct[0] < cut < distinct[-1]}))


def _best_shape(logit: Logit, line: Curve, choices: Choices, deadline: Deadline) -> Logit:
    sample = logit.design.basis.measures[line.variable].sample
    shapes = [line._replace(knots=_inner_cuts(sample, _STRETCHES))]
    for centre in _peaks(logit, line, choices, deadline):
        peaked = line._replace(centre=centre)
        shapes.append(peaked._replace(knots=_inner_cuts(peaked.keys(sample), _STRETCHES - 1)))
    fits = (_one_way(logit, line, shape, choices, deadline) for shape in shapes)
    return max([logit, *filter(None, fits)], key=_merit)


def _peaks(logit: Logit, line: Curve, choices: Choices, deadline: Deadline) -> list[Decimal]:
    """Where a free curve is highest, if that is not at an end, and halfway to the next knots."""
    measure = logit.design.basis.measures[line.variable]
    free = line._replace(knots=_inner_cuts(measure.sample, _PARTS))
    fit = _with(logit, line, free, choices, deadline)
    spots = np.array([measure.sample.min(), *free.knots, measure.sample.max()], dtype=float)
    top = int((free.units(spots) @ fit.coefficients[fit.design.columns[free]]).argmax())
    if top in (0, len(spots) - 1):
        return []
    around = ((spots[top] + spots[other]) / 2 for other in (top - 1, top, top + 1))
    return [tidy(spot, 10 * float(np.ptp(spots))) for spot in around]


def _one_way(
    logit: Logit, line: Curve, shape: Curve, choices: Choices, deadline: Deadline
) -> Logit | None:
    """Join stretches until all slopes have one sign. Around a peak, they must fall."""
    while not deadline.passed:
        fit = _with(logit, line, shape, choices, deadline)
        slopes = fit.coefficients[fit.design.columns[shape]]
        rises = shape.centre is None and logit.coefficients[logit.design.columns[line]][0] > 0
        along = slopes if rises else -slopes
        if (along > 0).all():
            return fit
        if not shape.knots:
            return None
        worst = min(int(along.argmin()), len(shape.knots) - 1)
        shape = shape._replace(knots=shape.knots[:worst] + shape.knots[worst + 1 :])
    return None


def _with(logit: Logit, old: Curve, new: Curve, choices: Choices, deadline: Deadline) -> Logit:
    blocks = [new if block == old else block for block in logit.design.blocks]
    return refit(logit, blocks, choices, deadline)


def _merit(logit: Logit) -> float:
    peaks = sum(isinstance(b, Curve) and b.centre is not None for b in logit.design.blocks)
    return logit.log_likelihood - _COST_OF_A_COEFFICIENT * (logit.design.width + peaks)
