"""Replaces a number's straight line by a linear spline, where that predicts held-out people better.

The spline is shape-constrained: it only rises, only falls, or has one peak. Those shapes extend
sensibly past the numbers in the data. A peak is a centre, as in the rule `near`, only if its two
sides are symmetric.

The search is a heuristic. It fits a few candidate shapes, and enforces each one's signs by pooling
neighbouring segments, much as isotonic regression does. It then merges segments whose slopes hardly
differ, and keeps the shape with the best penalised likelihood.
"""

import math
from collections.abc import Collection, Iterator
from decimal import Decimal
from itertools import pairwise, product, starmap

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.learning.utility.design import Curve, SharedCoefficient
from logicpref.learning.utility.held_out import HeldOutTest, needed_gain
from logicpref.learning.utility.logit import Logit, errors_of, refit
from logicpref.learning.utility.tasks import Choices
from logicpref.model.domain.numbers import EXACT, INFINITY, is_within_limits, mirrored
from logicpref.model.transform.binning import MOST_LISTED, even_cuts, tidy
from logicpref.solvers.deadline import Deadline

_FEW_PARTS, _MANY_PARTS = 4, 8  # of the data, whose cuts are tried as knots and as peaks
_COST_OF_A_COEFFICIENT = 2.0  # in log-likelihood; twice Akaike's, since knots and peaks are sought
_NEARLY_FLAT = 0.01  # of the slope beside it: a plateau still keeps to the curve's direction


def with_curves(
    logit: Logit, choices: Choices, straight: Collection[int], deadline: Deadline
) -> Logit:
    """Return the logit with a spline for each number that needs one, except the `straight`."""
    scales = logit.design.basis.scales
    lines = [b for b in logit.design.blocks if isinstance(b, Curve) and b.variable not in straight]
    test = None
    for line in lines:
        knots = _inner_cuts(scales[line.variable].sample, _FEW_PARTS)
        if knots and not deadline.passed:
            test = test or HeldOutTest(logit, choices)
            if test.gain(line._replace(knots=knots)) > needed_gain(len(lines)):
                logit, test = _ShapeSearch(logit, line, choices, deadline).best(), None
    return logit


def ill_suited(logit: Logit, choices: Choices) -> list[int]:
    """Return the numeric variables that look like codes.

    Those have few values, and would predict far better with a free part-worth for each.
    """
    found = []
    curves = [block for block in logit.design.blocks if isinstance(block, Curve)]
    test = HeldOutTest(logit, choices) if curves else None
    for x in (curve.variable for curve in curves):
        sample = logit.design.basis.scales[x].sample
        if test and 2 < len(np.unique(sample)) <= MOST_LISTED:
            free = Curve(x, _inner_cuts(sample, MOST_LISTED))
            if test.gain(free) > max(needed_gain(len(curves)), -0.01 * logit.log_likelihood):
                found.append(x)
    return found


def _inner_cuts(numbers: Floats, parts: int) -> tuple[Decimal, ...]:
    """Return round numbers that cut the sample into parts, each with some of it on both sides."""
    distinct = np.unique(numbers)
    if len(distinct) <= parts + 1:
        spacing = float(np.diff(distinct).min(initial=np.ptp(numbers)))
        cuts = [tidy(number, spacing) for number in distinct[1:-1].tolist()]
    else:
        cuts = even_cuts(numbers, parts)
    return tuple(sorted({cut for cut in cuts if distinct[0] < cut < distinct[-1]}))


class _ShapeSearch:
    """Tries splines in the place of one straight line.

    Each segment's factor carries the sign that its slope must have. So a fit has the intended shape
    just when all of the curve's coefficients are positive.
    """

    def __init__(self, logit: Logit, line: Curve, choices: Choices, deadline: Deadline) -> None:
        self._logit, self._line, self._choices, self._deadline = logit, line, choices, deadline
        self._scale = logit.design.basis.scales[line.variable]

    def best(self) -> Logit:
        """Return the fit with the best penalised likelihood, which may be the straight line."""
        fits = [(self._logit, self._line), *filter(None, map(self._fit_with_signs, self._shapes()))]
        return max(starmap(self._simplified, fits), key=lambda fit: _penalised_likelihood(*fit))[0]

    def _simplified(self, fit: Logit, curve: Curve) -> tuple[Logit, Curve]:
        """Merge the neighbours whose slopes differ least significantly, while the score rises."""
        while not self._deadline.passed:
            columns = fit.design.columns[curve]
            slopes = curve.slope_matrix() / self._scale.spreads(curve)
            covariance = np.linalg.inv(fit.precision)[columns, columns]
            steps = np.diff(slopes, axis=0)
            z_scores = abs(steps @ fit.coefficients[columns]) / (
                errors_of(steps, covariance) + 1e-300
            )
            joins = [
                (own, one.coefficient, other.coefficient)
                for own, (one, other) in zip(z_scores, pairwise(curve.sharing))
                if one.factor * other.factor == 1 and one != other
            ]
            if not joins:
                break
            simpler = self._fit_with_signs(_with_shared(curve, *min(joins)[1:], share=1))
            if simpler is None or _penalised_likelihood(*simpler) <= _penalised_likelihood(
                fit, curve
            ):
                break
            fit, curve = simpler
        return fit, curve

    def _shapes(self) -> Iterator[Curve]:
        """Yield monotone shapes, and peaked ones if an unconstrained spline has an inner peak."""
        sample = self._scale.sample
        few, many = (_inner_cuts(sample, parts) for parts in (_FEW_PARTS, _MANY_PARTS))
        free = self._line._replace(knots=many)
        fit = self._fit(free)
        spots = np.array([sample.min(), *many, sample.max()], dtype=float)
        slopes = fit.coefficients[fit.design.columns[free]] / self._scale.spreads(free)
        worths = free.units(spots) @ slopes
        top = int(worths.argmax())
        for knots in dict.fromkeys([few, many]):
            yield self._rising(knots, until=INFINITY if worths[-1] > worths[0] else -INFINITY)
        if 0 < top <= len(many):
            yield self._rising(many, until=many[top - 1])
            for other in (top - 1, top, top + 1):
                yield self._symmetric_peak(
                    tidy((spots[top] + spots[other]) / 2, 10 * float(np.ptp(spots)))
                )

    def _rising(self, knots: tuple[Decimal, ...], until: Decimal) -> Curve:
        """Return a curve that rises up to `until`, and falls from there on."""
        curve = self._line._replace(knots=knots)
        signs = (1 if segment.low < until else -1 for segment in curve.segments())
        return curve._replace(sharing=tuple(starmap(SharedCoefficient, enumerate(signs))))

    def _symmetric_peak(self, centre: Decimal) -> Curve:
        """Return a curve that falls alike on both sides of `centre`."""
        distances = _inner_cuts(np.abs(self._scale.sample - float(centre)), _FEW_PARTS - 1)
        # Each distance gives a knot on both sides, and the model must be able to name both.
        usable = (d for d in distances if is_within_limits(EXACT.add(centre.copy_abs(), d)))
        above = [EXACT.add(centre, distance) for distance in usable]
        knots = (*(mirrored(knot, centre) for knot in reversed(above)), centre, *above)
        outward = range(len(above) + 1)
        sharing = (
            *(SharedCoefficient(at, 1) for at in reversed(outward)),
            *(SharedCoefficient(at, -1) for at in outward),
        )
        return Curve(self._line.variable, knots, sharing, centre)

    def _fit(self, curve: Curve) -> Logit:
        blocks = [curve if block == self._line else block for block in self._logit.design.blocks]
        return refit(self._logit, blocks, self._choices, self._deadline)

    def _fit_with_signs(self, curve: Curve) -> tuple[Logit, Curve] | None:
        """Fit a curve, pooling each segment of the wrong sign with a neighbour, the worst first.

        Return None if the shape cannot be kept, or if time runs out.
        """
        fit = self._fit(curve)
        while (own := fit.coefficients[fit.design.columns[curve]]).min() <= 0:
            worst = sorted({shared.coefficient for shared in curve.sharing})[int(own.argmin())]
            fits = [(self._fit(each), each) for each in _without(curve, worst)]
            if not fits or self._deadline.passed:
                return None
            fit, curve = max(fits, key=lambda each: _penalised_likelihood(*each))
        return fit, curve


def _without(curve: Curve, coefficient: int) -> Iterator[Curve]:
    """Yield curves without this coefficient: its segments copy a neighbour, or are nearly flat."""
    neighbours = {
        other.coefficient
        for pair in pairwise(curve.sharing)
        for one, other in (pair, pair[::-1])
        if one.coefficient == coefficient != other.coefficient and one.factor * other.factor > 0
    }
    for neighbour, share in product(sorted(neighbours), (1, _NEARLY_FLAT)):
        yield _with_shared(curve, coefficient, neighbour, share)


def _with_shared(curve: Curve, coefficient: int, other: int, share: float) -> Curve:
    """Return the curve with `share` of the coefficient `other` in the place of `coefficient`."""
    sharing = (
        SharedCoefficient(other, math.copysign(min(share, abs(shared.factor)), shared.factor))
        if shared.coefficient == coefficient
        else shared
        for shared in curve.sharing
    )
    return curve._replace(sharing=tuple(sharing))


def _penalised_likelihood(logit: Logit, curve: Curve) -> float:
    """Return an AIC-like score, in which a peak and a plateau each count as a coefficient."""
    has_peak = len({shared.factor > 0 for shared in curve.sharing}) > 1
    parameters = logit.design.width + has_peak + bool(curve.plateaus())
    return logit.log_likelihood - _COST_OF_A_COEFFICIENT * parameters
