"""Learning a net alone: `exact` and `noisy`, on what the stated net leaves to learn."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Ints
from logicpref.learning.cpnet.correction_set import culprits
from logicpref.learning.cpnet.discretize import Tabling
from logicpref.learning.cpnet.evidence import Fit, Observed
from logicpref.learning.cpnet.exact import learn_exact
from logicpref.learning.cpnet.noisy import learn_noisy, tally
from logicpref.learning.cpnet.stated import completed
from logicpref.learning.utility.design import Basis, Curve
from logicpref.learning.utility.logit import SURE, fit_logit
from logicpref.learning.utility.tasks import Choices
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.variable import Direction
from logicpref.model.model import Model
from logicpref.model.parts.comparisons import Comparisons
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.jobs import Progress


class NetFit(NamedTuple):
    """Tables, and what they were learned from."""

    tabling: Tabling
    data: Observed
    fits: list[Fit]
    noise: float = 0.0
    complete: bool = True

    def model(self, deadline: Deadline, *, guess: bool) -> tuple[Model, list[int]]:
        """And the variables whose rules had to give way to what is stated."""
        model, rules = self.tabling.rules(self.fits, guess=guess)
        net, left_out = completed(model.net, rules, deadline)
        return replace(model, net=net), left_out

    def reversed_rows(self) -> Ints:
        supports, contradicts = tally(self.fits, len(self.data))
        return np.flatnonzero(contradicts > supports)

    def share_told_by_others(self) -> float:
        """The comparisons of which others tell every cell that is needed to entail them."""
        is_told = np.ones(len(self.data), dtype=bool)
        for cells, choice in self.fits:
            agrees = cells.agreement(choice)
            agrees[1] &= cells.cell[0] != cells.cell[1]
            voices = np.bincount(cells.cell[agrees], minlength=len(cells))
            is_told[cells.evidence.rows] &= (voices[cells.cell] > agrees.any(axis=0)).any(axis=0)
        return float(is_told.mean())


class NetLearner(NamedTuple):
    """`stated` has the statements that are kept, and no data."""

    stated: Model
    max_parents: int
    progress: Progress

    def tablings(self, data: Comparisons, known: Mapping[int, Direction]) -> Iterator[Tabling]:
        """First with a direction for each number, and then with any order where there are few."""
        yield (first := Tabling(self.stated, data, known))
        if first.few:
            yield Tabling(self.stated, data, known, any_order=True)

    def exact(self, data: Comparisons, deadline: Deadline) -> NetFit | None:
        for tabling in self.tablings(data, {}):
            observed = tabling.observed(data)
            fits = learn_exact(tabling.space, observed, self.max_parents, deadline, self.progress)
            if fits is not None:
                return NetFit(tabling, observed, fits)
        return None

    def noisy(self, data: Comparisons, deadline: Deadline, *, solve: bool = True) -> NetFit:
        tablings = list(self.tablings(data, masked_directions(self.stated.net, data, deadline)))
        scored = []
        for left, tabling in zip(range(len(tablings), 0, -1), tablings):
            observed, share = tabling.observed(data), deadline.share(1 / left)
            found = learn_noisy(
                tabling.space, observed, self.max_parents, share, self.progress, solve=solve
            )
            scored.append(
                (found.score, NetFit(tabling, observed, found.fits, found.noise, found.complete))
            )
        return max(scored, key=lambda each: each[0])[1]

    def culprits(self, data: Comparisons, deadline: Deadline) -> Ints:
        *_, tabling = self.tablings(data, {})
        return culprits(tabling.space, tabling.observed(data), self.max_parents, deadline)


def masked_directions(stated: Net, data: Comparisons, deadline: Deadline) -> dict[int, Direction]:
    """The numbers that mostly win one way, yet with all else equal are surely better the other.

    So it is with a price, if the dearer brands are the better liked. A count would get it wrong.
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
        if abs(slope) > SURE * errors[column] and slope * higher_leads <= 0:
            found[x] = Direction("higher" if slope > 0 else "lower")
    return found
