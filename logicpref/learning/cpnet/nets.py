"""`NetLearner`: runs the exact or the noisy learner on what the input's statements leave open.

It tries each discretisation of the numeric variables, and keeps the first that fits exactly or the
one with the best score. The resulting `NetFit` can write its CPTs as a model.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Ints
from logicpref.learning.cpnet.correction_set import correction_set
from logicpref.learning.cpnet.discretize import Discretization
from logicpref.learning.cpnet.evidence import FittedCpt, Observed
from logicpref.learning.cpnet.exact import learn_exact
from logicpref.learning.cpnet.noisy import learn_noisy, tally
from logicpref.learning.stated import merge_with_stated
from logicpref.learning.utility.design import Basis, Curve
from logicpref.learning.utility.logit import Z_95, fit_logit
from logicpref.learning.utility.tasks import Choices
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.variable import Direction
from logicpref.model.model import Model
from logicpref.model.parts.comparisons import Comparisons
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.jobs import Progress


class NetFit(NamedTuple):
    """Learned CPTs, with the discretisation and the data that they were learned from.

    `noise` is the estimated share of reversed comparisons, and `complete` is False if the search
    was cut short.
    """

    discretization: Discretization
    data: Observed
    fits: list[FittedCpt]
    noise: float = 0.0
    complete: bool = True

    def model(self, deadline: Deadline, *, guess: bool) -> tuple[Model, list[int]]:
        """Return the model, and the variables whose learned rules gave way to stated ones."""
        model, rules = self.discretization.rules(self.fits, guess=guess)
        net, left_out = merge_with_stated(model.net, rules, deadline)
        return replace(model, net=net), left_out

    def reversed_rows(self) -> Ints:
        """Return the comparisons that contradict more CPTs than they support."""
        supports, contradicts = tally(self.fits, len(self.data))
        return np.flatnonzero(contradicts > supports)

    def leave_one_out_share(self) -> float:
        """Return the share of comparisons that would be entailed by what the others support.

        For each variable that differs, some other comparison must support a cell that this one
        needs. That estimates held-out accuracy without learning again.
        """
        is_predicted = np.ones(len(self.data), dtype=bool)
        for cells, choice in self.fits:
            agrees = cells.agreement(choice)
            agrees[1] &= cells.cell[0] != cells.cell[1]
            supporters = np.bincount(cells.cell[agrees], minlength=len(cells))
            is_predicted[cells.evidence.rows] &= (supporters[cells.cell] > agrees.any(axis=0)).any(
                axis=0
            )
        return float(is_predicted.mean())


class NetLearner(NamedTuple):
    """Learns a CP-net around the model `stated`, which has the statements to keep and no data."""

    stated: Model
    max_parents: int
    progress: Progress

    def discretizations(
        self, data: Comparisons, known: Mapping[int, Direction]
    ) -> Iterator[Discretization]:
        """Yield one with a direction for each number, then one with any order of few numbers."""
        yield (first := Discretization(self.stated, data, known))
        if first.few_valued:
            yield Discretization(self.stated, data, known, any_order=True)

    def exact(self, data: Comparisons, deadline: Deadline) -> NetFit | None:
        """Return a net that entails all the data transparently, or None if there is none."""
        for discretization in self.discretizations(data, {}):
            observed = discretization.observed(data)
            fits = learn_exact(
                discretization.space, observed, self.max_parents, deadline, self.progress
            )
            if fits is not None:
                return NetFit(discretization, observed, fits)
        return None

    def noisy(self, data: Comparisons, deadline: Deadline, *, solve: bool = True) -> NetFit:
        """Return the best-scoring net. Without `solve`, CPTs come from quick majority votes."""
        discretizations = list(
            self.discretizations(data, confounded_directions(self.stated.net, data, deadline))
        )
        scored = []
        for left, discretization in zip(range(len(discretizations), 0, -1), discretizations):
            observed, share = discretization.observed(data), deadline.share(1 / left)
            found = learn_noisy(
                discretization.space, observed, self.max_parents, share, self.progress, solve=solve
            )
            scored.append(
                (
                    found.score,
                    NetFit(discretization, observed, found.fits, found.noise, found.complete),
                )
            )
        return max(scored, key=lambda each: each[0])[1]

    def correction_set(self, data: Comparisons, deadline: Deadline) -> Ints:
        """Return rows of the data without which `exact` finds a net."""
        *_, discretization = self.discretizations(data, {})
        return correction_set(
            discretization.space, discretization.observed(data), self.max_parents, deadline
        )


def confounded_directions(
    stated: Net, data: Comparisons, deadline: Deadline
) -> dict[int, Direction]:
    """Return the true direction of each numeric variable whose raw win count points the wrong way.

    Higher prices mostly win if the dearer brands are the better liked, although a lower price is
    better with all else equal. A logit separates the two effects, so its slope is used where it is
    significant and disagrees with the count.
    """
    if not (stated.space.numeric_domains and len(data)):
        return {}
    design, choices = Basis(stated, data).main_effects(), Choices.of(data)
    logit = fit_logit(design, choices, deadline)
    errors = np.sqrt(np.diag(np.linalg.inv(logit.precision)))
    found = {}
    for x in (x for x in stated.space.numeric_domains if Curve(x) in design.columns):
        column = design.columns[Curve(x)].start
        higher_leads = data.weight @ np.sign(data.better[:, x] - data.worse[:, x])
        slope = logit.coefficients[column]
        if abs(slope) > Z_95 * errors[column] and slope * higher_leads <= 0:
            found[x] = Direction("higher" if slope > 0 else "lower")
    return found
