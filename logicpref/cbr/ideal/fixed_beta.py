"""The least loss at one beta, as a CP-SAT model. It needs a Hamming distance.

A pair's margin, times the distance's total weight, is then an integer that is linear in the
solution's one-hot values. The pair's loss is a convex function of that integer, so the chords
between consecutive possible margins describe it exactly (a piecewise-linear epigraph):

    minimise the sum of loss[t] over the terms t
    subject to loss[t] >= slope * margin[t] + intercept, for each chord of t

CP-SAT needs integers, so losses are scaled up and each line is rounded to lie below the true
losses. The solver's bound is therefore a valid lower bound, and short of the true minimum by only a
part of the tolerance.

The gains of graded variables are fractions. They are scaled and rounded up, and only some chords
are kept. The bound stays valid, but may then fall short of the solution's true loss by more.
"""

from collections.abc import Sequence
from functools import reduce
from math import ceil, lcm
from operator import or_
from typing import Any, NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Floats, Ints, logistic, softplus, totals
from logicpref.base.masks import members
from logicpref.cbr.distances import Hamming
from logicpref.cbr.likelihood import Likelihood
from logicpref.feasibility.sums import SumSearch
from logicpref.model.domain.space import Point
from logicpref.solvers import cpsat
from logicpref.solvers.deadline import Deadline

_UNITS_PER_TERM = 8  # the tolerance is this many units of the integer loss for each term
# The next two only trade the size of a solve against the number of solves, and never exactness.
_MOST_UNITS = 60  # exact for up to seven ordered values, and finer than the cells of a number
_GRADED_CHORDS = 24  # they miss a pair's loss by about 0.002
_GAIN_ROUNDING = 1e-11  # so that a third, times 60, is not rounded up to 21


class Term(NamedTuple):
    """The merged loss of all pairs that have the same gains, or exactly the opposite ones.

    Attributes:
        gains: what each value adds to the integer margin.
        levels: the possible integer margins, in increasing order.
        forward: the total weight of the pairs with these gains.
        backward: the total weight of the pairs with the opposite gains.
    """

    gains: Ints
    levels: Ints
    forward: float
    backward: float

    def losses(self, scaled: Floats) -> Floats:
        """Return the term's loss at each of these values of beta times the margin."""
        return self.forward * softplus(-scaled) + self.backward * softplus(scaled)


class FixedBeta:
    """Holds the terms of one problem, and builds a new CP-SAT model for each beta."""

    def __init__(self, likelihood: Likelihood) -> None:
        distance, self._grid = likelihood.distance, likelihood.grid
        assert isinstance(distance, Hamming)
        self._feasible, self._space = self._grid.linked, self._grid.extended
        self._is_graded, units = distance.is_graded, _units_per_weight(distance)
        self._total = distance.total * units
        gains = np.ceil(likelihood.gains * units - _GAIN_ROUNDING).astype(np.int64)
        sign = np.sign(np.take_along_axis(gains, (gains != 0).argmax(axis=1)[:, None], axis=1))
        distinct, which = np.unique(gains * sign, axis=0, return_inverse=True)
        chords = np.abs(distinct).sum(axis=1) // 2
        chords = chords.clip(max=_GRADED_CHORDS) if self._is_graded else chords
        limits.EXACT_CHORDS.check(int(chords.sum()), "this search")
        forward, backward = (
            totals(which, likelihood.weights * side, len(distinct))
            for side in (sign[:, 0] >= 0, sign[:, 0] < 0)
        )
        self._terms = [
            Term(g, self._levels(g), f, b) for g, f, b in zip(distinct, forward, backward)
        ]
        self._separated = likelihood.separated.tolist()
        # Rounding costs each term under two units, so in all it takes a quarter of the tolerance.
        self._scale = _UNITS_PER_TERM * len(self._terms) / likelihood.tolerance

    def _levels(self, gains: Ints) -> Ints:
        """Return the possible integer margins, by a subset-sum recurrence on a bit mask."""
        sums, lowest = 1, 0
        for x in np.unique(self._space.owners[gains != 0]).tolist():
            own = set(gains[self._grid.block(x)].tolist())
            lowest += min(own)
            sums = reduce(or_, (sums << gain - min(own) for gain in own))
        return np.array([lowest + level for level in members(sums)])

    def curvature(self, beta: float) -> float:
        """Return an upper bound on any loss's second derivative, at this beta or a larger one."""
        found = 0.0
        for term in self._terms:
            margins = term.levels / self._total
            curvatures = margins**2 * logistic(beta * margins) * logistic(-beta * margins)
            found += (term.forward + term.backward) * float(curvatures.max())
        return found

    def lower_bound(self, low: float, high: float) -> float:
        """Return a lower bound in which each term picks its own solution and beta in the range."""
        found = 0.0
        for term in self._terms:
            margins = term.levels / self._total
            balance = np.log(max(term.forward, 1e-300)) - np.log(max(term.backward, 1e-300))
            ends = np.sort([low * margins, high * margins], axis=0)
            found += float(term.losses(np.clip(balance, *ends)).min())
        return found

    def least(
        self, beta: float, cutoff: float, excluded: Sequence[Point], deadline: Deadline
    ) -> tuple[Point | None, float]:
        """Return the best solution under the cutoff that is not excluded, and a lower bound.

        The solution is None if none was found. The bound holds for every solution that is not
        excluded. Excluding a solution also excludes those that differ from it only where no pair
        differs, since they have the same loss.
        """
        search = SumSearch(self._feasible, deadline)
        model, literal, bits = search.solver.model, search.solver.literal, self._feasible.bits
        booleans = [literal(number) for number in range(1, self._feasible.width + 1)]
        values = [literal(own.equals(value)) for own in bits for value in range(own.size)]
        search.add_all(search.encode(self._feasible.constraints))
        points = self._grid.extend(self._grid.space.stack(excluded)).tolist()
        search.add_all([-bits[x].equals(point[x]) for x in self._separated] for point in points)
        ceiling = ceil(cutoff * self._scale)
        loss = sum(self._loss(model, term, values, beta, ceiling, deadline) for term in self._terms)
        model.add(loss <= ceiling)
        model.minimize(loss)
        found, bound = cpsat.minimise(model, booleans, deadline)
        point = found and self._feasible.read([at if on else -at for at, on in enumerate(found, 1)])
        return point[: len(self._grid.space)] if point else None, min(cutoff, bound / self._scale)

    def _loss(
        self,
        model: Any,
        term: Term,
        values: list[Any],
        beta: float,
        ceiling: int,
        deadline: Deadline,
    ) -> Any:
        """Add and return a variable that lies above the term's chords, each rounded down."""
        deadline.check()
        table = term.losses(beta * term.levels / self._total) * self._scale
        loss = model.new_int_var(
            *(min(int(end), ceiling + 1) for end in (table.min(), table.max())), ""
        )
        if len(term.levels) > 1:
            spacing = int(np.gcd.reduce(np.diff(term.levels)))
            steps = (term.levels - term.levels[0]) // spacing
            step = model.new_int_var(0, int(steps[-1]), "")
            margin = sum(int(term.gains[at]) * values[at] for at in np.flatnonzero(term.gains))
            model.add(margin == int(term.levels[0]) + spacing * step)
            slopes = np.unique(np.rint(np.diff(table) / np.diff(steps)))
            for slope in (_thinned(slopes) if self._is_graded else slopes).tolist():
                model.add(loss >= int(slope) * step + int(np.floor((table - slope * steps).min())))
        return loss


def _units_per_weight(distance: Hamming) -> int:
    """Return how many integer steps a difference of 1 has. If it can, it makes all gains whole."""
    exact = lcm(*(int(steps.max()) for steps in distance.steps.values()))
    return _MOST_UNITS if distance.grid.cells else min(exact, _MOST_UNITS)


def _thinned(slopes: Floats) -> Floats:
    """Return a few of a term's slopes, spread so that their lines miss its loss about equally."""
    if len(slopes) <= _GRADED_CHORDS:
        return slopes
    angles = np.arcsin(np.sqrt((slopes - slopes[0]) / (slopes[-1] - slopes[0])))
    _, firsts = np.unique(np.rint(angles / angles[-1] * (_GRADED_CHORDS - 1)), return_index=True)
    return np.asarray(slopes[np.append(firsts[:-1], -1)])
