"""The learner of Dimopoulos, Michael and Athienitou (2009), as studied in the 2013 paper.

A variable is placed once it has a table over placed variables, so the net is acyclic. No variable
gets k + 1 parents while another can be placed with k.
"""

from itertools import islice

from logicpref.learning.conflicts import conflicts, hitting_sets
from logicpref.learning.evidence import Evidence, Fit, Observed
from logicpref.learning.formulas import fitting_table
from logicpref.model.comparisons import Comparisons
from logicpref.model.space import Space
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.jobs import Progress, quietly

_RIVALS = 12  # with little data many sets fit, and the first is seldom the best supported


def learn_exact(
    space: Space,
    data: Comparisons,
    max_parents: int,
    deadline: Deadline,
    progress: Progress = quietly,
) -> list[Fit] | None:
    """A table for each variable that together entail all the data transparently, if there are."""
    data = Observed.as_they_are(data)
    if data.hopeless.any():
        return None
    waiting = {x: _Search(Evidence(space, data, x), deadline) for x in range(len(space))}
    fits: dict[int, Fit] = {}
    placed = size = 0
    while waiting:
        if size > min(max_parents, len(fits)):
            return None
        progress("placing variables", len(fits), len(space))
        for x, search in waiting.items():
            if fit := search.fit(placed, size):
                fits[x] = fit
                placed |= 1 << x
                del waiting[x]
                size = 0
                break
        else:
            size += 1
    return [fits[x] for x in range(len(space))]


class _Search:
    """One variable's search for parents. It never looks at the same set twice."""

    def __init__(self, evidence: Evidence, deadline: Deadline) -> None:
        deadline.check()
        self._evidence = evidence
        self._deadline = deadline
        self._conflicts = conflicts(evidence)
        self._tried: dict[int, int] = {}

    def fit(self, placed: int, size: int) -> Fit | None:
        """Of the first few sets of this size that fit, the one with the most support."""
        if size == 0 and 0 in self._tried:
            return None
        masks = self._conflicts
        if size in self._tried:
            masks = [placed & ~self._tried[size], *masks]
        self._tried[size] = placed
        candidates = hitting_sets(masks, placed, size, self._deadline)
        fits = filter(None, map(self._table, candidates))
        return max(islice(fits, _RIVALS), key=self._support, default=None)

    def _table(self, parents: tuple[int, ...]) -> Fit | None:
        cells = self._evidence.cells(tuple(sorted(parents)))
        choice = fitting_table(cells, self._deadline)
        return None if choice is None else (cells, choice)

    def _support(self, fit: Fit) -> float:
        return float(fit[0].verdicts(fit[1]) @ self._evidence.weight)
