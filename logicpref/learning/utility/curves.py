"""Bends a number's straight line where held-out people favour a curve.

A curve only rises, only falls, or has one peak. Those shapes go on sensibly past the numbers in the
data. Its peak is a centre, as `near` has, only if the two sides are alike.
"""

import math
from collections.abc import Collection, Iterator
from decimal import Decimal
from itertools import pairwise, product, starmap

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.learning.utility.design import Curve, Tie
from logicpref.learning.utility.held_out import Trial, needed_gain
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
    """The variables that are to stay `straight` do."""
    measures = logit.design.basis.measures
    lines = [b for b in logit.design.blocks if isinstance(b, Curve) and b.variable not in straight]
    trial = None
    for line in lines:
        knots = _inner_cuts(measures[line.variable].sample, _FEW_PARTS)
        if knots and not deadline.passed:
            trial = trial or Trial(logit, choices)
            if trial.gain(line._replace(knots=knots)) > needed_gain(len(lines)):
                logit, trial = _Shaper(logit, line, choices, deadline).best(), None
    return logit


def ill_suited(logit: Logit, choices: Choices) -> list[int]:
    """The numbers whose few values would predict far better with a worth each, as codes do."""
    found = []
    curves = [block for block in logit.design.blocks if isinstance(block, Curve)]
    trial = Trial(logit, choices) if curves else None
    for x in (curve.variable for curve in curves):
        sample = logit.design.basis.measures[x].sample
        if trial and 2 < len(np.unique(sample)) <= MOST_LISTED:
            free = Curve(x, _inner_cuts(sample, MOST_LISTED))
            if trial.gain(free) > max(needed_gain(len(curves)), -0.01 * logit.log_likelihood):
                found.append(x)
    return found


def _inner_cuts(numbers: Floats, parts: int) -> tuple[Decimal, ...]:
    """Each has some of the numbers on both sides."""
    distinct = np.unique(numbers)
    if len(distinct) <= parts + 1:
        gap = float(np.diff(distinct).min(initial=np.ptp(numbers)))
        cuts = [tidy(number, gap) for number in distinct[1:-1].tolist()]
    else:
        cuts = even_cuts(numbers, parts)
    return tuple(sorted({cut for cut in cuts if distinct[0] < cut < distinct[-1]}))


class _Shaper:
    """Tries curves in the place of one line. Each tie's factor has the sign that its slope must."""

    def __init__(self, logit: Logit, line: Curve, choices: Choices, deadline: Deadline) -> None:
        self._logit, self._line, self._choices, self._deadline = logit, line, choices, deadline
        self._measure = logit.design.basis.measures[line.variable]

    def best(self) -> Logit:
        fits = [(self._logit, self._line), *filter(None, map(self._kept_to, self._shapes()))]
        return max(starmap(self._simplified, fits), key=lambda fit: _merit(*fit))[0]

    def _simplified(self, fit: Logit, curve: Curve) -> tuple[Logit, Curve]:
        """Join the two neighbours whose slopes differ the least surely, while that has merit."""
        while not self._deadline.passed:
            columns = fit.design.columns[curve]
            slopes = curve.blend() / self._measure.spreads(curve)
            covariance = np.linalg.inv(fit.precision)[columns, columns]
            steps = np.diff(slopes, axis=0)
            sureness = abs(steps @ fit.coefficients[columns]) / (
                errors_of(steps, covariance) + 1e-300
            )
            joins = [
                (own, one.coefficient, other.coefficient)
                for own, (one, other) in zip(sureness, pairwise(curve.ties))
                if one.factor * other.factor == 1 and one != other
            ]
            if not joins:
                break
            simpler = self._kept_to(_tied(curve, *min(joins)[1:], share=1))
            if simpler is None or _merit(*simpler) <= _merit(fit, curve):
                break
            fit, curve = simpler
        return fit, curve

    def _shapes(self) -> Iterator[Curve]:
        sample = self._measure.sample
        few, many = (_inner_cuts(sample, parts) for parts in (_FEW_PARTS, _MANY_PARTS))
        free = self._line._replace(knots=many)
        fit = self._fit(free)
        spots = np.array([sample.min(), *many, sample.max()], dtype=float)
        slopes = fit.coefficients[fit.design.columns[free]] / self._measure.spreads(free)
        worths = free.units(spots) @ slopes
        top = int(worths.argmax())
        for knots in dict.fromkeys([few, many]):
            yield self._rising(knots, until=INFINITY if worths[-1] > worths[0] else -INFINITY)
        if 0 < top <= len(many):
            yield self._rising(many, until=many[top - 1])
            for other in (top - 1, top, top + 1):
                yield self._around(tidy((spots[top] + spots[other]) / 2, 10 * float(np.ptp(spots))))

    def _rising(self, knots: tuple[Decimal, ...], until: Decimal) -> Curve:
        """And falling from there on."""
        curve = self._line._replace(knots=knots)
        signs = (1 if stretch.low < until else -1 for stretch in curve.stretches())
        return curve._replace(ties=tuple(starmap(Tie, enumerate(signs))))

    def _around(self, centre: Decimal) -> Curve:
        distances = _inner_cuts(np.abs(self._measure.sample - float(centre)), _FEW_PARTS - 1)
        # Each distance gives a knot on both sides, and the model must be able to name both.
        usable = (d for d in distances if is_within_limits(EXACT.add(centre.copy_abs(), d)))
        above = [EXACT.add(centre, distance) for distance in usable]
        knots = (*(mirrored(knot, centre) for knot in reversed(above)), centre, *above)
        outward = range(len(above) + 1)
        ties = (*(Tie(at, 1) for at in reversed(outward)), *(Tie(at, -1) for at in outward))
        return Curve(self._line.variable, knots, ties, centre)

    def _fit(self, curve: Curve) -> Logit:
        blocks = [curve if block == self._line else block for block in self._logit.design.blocks]
        return refit(self._logit, blocks, self._choices, self._deadline)

    def _kept_to(self, curve: Curve) -> tuple[Logit, Curve] | None:
        """Tie each stretch whose slope has the wrong sign to one beside it, the worst first."""
        fit = self._fit(curve)
        while (own := fit.coefficients[fit.design.columns[curve]]).min() <= 0:
            worst = sorted({tie.coefficient for tie in curve.ties})[int(own.argmin())]
            fits = [(self._fit(each), each) for each in _without(curve, worst)]
            if not fits or self._deadline.passed:
                return None
            fit, curve = max(fits, key=lambda each: _merit(*each))
        return fit, curve


def _without(curve: Curve, coefficient: int) -> Iterator[Curve]:
    """With its stretches as steep as a neighbour's that run the same way, or nearly flat."""
    neighbours = {
        other.coefficient
        for pair in pairwise(curve.ties)
        for one, other in (pair, pair[::-1])
        if one.coefficient == coefficient != other.coefficient and one.factor * other.factor > 0
    }
    for neighbour, share in product(sorted(neighbours), (1, _NEARLY_FLAT)):
        yield _tied(curve, coefficient, neighbour, share)


def _tied(curve: Curve, coefficient: int, other: int, share: float) -> Curve:
    """With this share of the other coefficient in the place of the one."""
    ties = (
        Tie(other, math.copysign(min(share, abs(tie.factor)), tie.factor))
        if tie.coefficient == coefficient
        else tie
        for tie in curve.ties
    )
    return curve._replace(ties=tuple(ties))


def _merit(logit: Logit, curve: Curve) -> float:
    """A peak and a plateau each cost as much as a coefficient."""
    has_peak = len({tie.factor > 0 for tie in curve.ties}) > 1
    parameters = logit.design.width + has_peak + bool(curve.plateaus())
    return logit.log_likelihood - _COST_OF_A_COEFFICIENT * parameters
