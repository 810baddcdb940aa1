"""The learner of Dimopoulos, Michael and Athienitou (2009), as studied in the 2013 paper.

A variable is placed once it has a table over placed variables, so the net is acyclic. No variable
gets k + 1 parents while another can be placed with k.
"""

from collections.abc import Iterator
from itertools import islice

from logicpref.base.masks import full, mask_of
from logicpref.learning.cpnet.candidate_parents import hunch
from logicpref.learning.cpnet.conflicts import conflicts, hitting_sets
from logicpref.learning.cpnet.evidence import Evidence, Fit, Observed
from logicpref.learning.cpnet.formulas import fitting_table
from logicpref.model.domain.space import Space
from logicpref.model.parts.comparisons import Comparisons
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.jobs import Progress, quietly

_RIVALS = 12  # with little data many sets fit, and the first is seldom the best supported
_COSTLY_SIZE = 3  # smaller sets are all tried in time linear in the variables
_MANY_VARIABLES = 50  # among fewer, trying every set is as quick as a hunch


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
        if fit := next(filter(None, _attempts(list(waiting.values()), placed, size)), None):
            x = fit[0].evidence.variable
            fits[x] = fit
            placed |= 1 << x
            del waiting[x]
            size = 0
        else:
            size += 1
    return [fits[x] for x in range(len(space))]


def _attempts(waiting: list["_Search"], placed: int, size: int) -> Iterator[Fit | None]:
    """Every way to place a variable with this many parents, the most promising first."""
    if size >= _COSTLY_SIZE and placed.bit_count() + len(waiting) >= _MANY_VARIABLES:
        for search in waiting:
            yield search.fit_hunch(placed, size)
        # One with a hunch most likely waits for a parent, and the search for others is in vain.
        waiting = sorted(waiting, key=lambda search: search.hunch(size) is not None)
    for search in waiting:
        if size >= search.fewest:
            yield search.fit(placed, size)


class _Search:
    """One variable's search for parents. It never looks at the same set twice."""

    def __init__(self, evidence: Evidence, deadline: Deadline) -> None:
        deadline.check()
        self._evidence = evidence
        self._deadline = deadline
        self._conflicts = conflicts(evidence)
        self._tried: dict[int, int] = {}
        self._hunches: dict[int, tuple[int, ...] | None] = {}
        self.fewest = next(filter(self._is_enough, range(_COSTLY_SIZE)), _COSTLY_SIZE)
        """No smaller set can fit, whichever variables are placed."""

    def _is_enough(self, size: int) -> bool:
        others = full(len(self._evidence.space)) ^ 1 << self._evidence.variable
        return next(hitting_sets(self._conflicts, others, size, self._deadline), None) is not None

    def hunch(self, size: int) -> tuple[int, ...] | None:
        if size not in self._hunches:
            self._hunches[size] = hunch(self._evidence, self._conflicts, size, self._deadline)
        return self._hunches[size]

    def fit_hunch(self, placed: int, size: int) -> Fit | None:
        parents = self.hunch(size)
        if parents is None or mask_of(parents) & ~placed:
            return None
        self._hunches[size] = None  # if it does not fit, it is not tried again
        return self._table(parents)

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
