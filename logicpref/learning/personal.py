"""One person's utility: the population's, plus a change to each worth, shrunk toward zero."""

from dataclasses import replace

import numpy as np

from logicpref.learning.logit import Design, Logit, fit_logit
from logicpref.model.arrays import Floats, totals
from logicpref.model.comparisons import NO_CASE, Comparisons
from logicpref.model.feedback import Feedback, from_comparisons
from logicpref.solvers.deadline import Deadline

_PEOPLE = 300  # one spread for each variable is known well enough from so many
_ROUNDS = 5  # the update settles in three or four
_VARIANCES = (0.01, 25.0)  # from tastes that hardly differ, to choices that are all but certain


class Population:
    """How far people stray from the population is learned for each variable, from a sample of them.

    That is MacKay's evidence update: the squared changes over the number of them that data settled.
    """

    def __init__(self, logit: Logit, data: Comparisons, deadline: Deadline) -> None:
        self._logit, self._deadline = logit, deadline
        space = logit.design.space
        self._design = Design.main_effects(space)
        self._ridge: Floats = np.ones(self._design.width)
        cases = np.unique(data.case[data.case != NO_CASE])
        people = [
            from_comparisons(data[data.case == c]) for c in cases[:: 1 + len(cases) // _PEOPLE]
        ]
        for _ in range(_ROUNDS):
            squares, settled = np.zeros((2, self._design.width))
            for pairs in people:
                if deadline.passed:
                    return
                change = self._change(pairs)
                squares += change.coefficients**2
                settled += 1 - self._ridge * np.diag(np.linalg.inv(change.precision))
            spread, evidence = (totals(space.owners, a, len(space)) + 1 for a in (squares, settled))
            self._ridge = 1 / np.clip(spread / evidence, *_VARIANCES)[space.owners]

    def _change(self, pairs: Feedback) -> Logit:
        return fit_logit(
            self._design, pairs, self._ridge, self._deadline, offset=self._logit.margins(pairs)
        )

    def personal(self, own: Comparisons) -> Logit:
        change = self._change(from_comparisons(own)).coefficients
        padded = np.pad(change, (0, self._logit.design.width - len(change)))
        return replace(self._logit, coefficients=self._logit.coefficients + padded)
