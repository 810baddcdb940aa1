"""The exact CP-net learner of Dimopoulos, Michael and Athienitou (2009).

It is the learner that Michael and Papageorgiou (2013) study. It builds the net from the roots down.
A variable is *placed* once it has a CPT whose parents are all placed, so the net is acyclic. No
variable gets k + 1 parents while another can be placed with k.

It is sound and complete for transparent entailment: it returns a net just when some acyclic net
with at most `max_parents` parents for each variable entails every comparison transparently. Placing
a variable only gives the others more candidates, so no choice has to be undone.
"""

from collections.abc import Iterator
from itertools import islice

from logicpref.base.masks import full, mask_of
from logicpref.learning.cpnet.candidate_parents import guess_parents
from logicpref.learning.cpnet.conflicts import conflicts, hitting_sets
from logicpref.learning.cpnet.evidence import Evidence, FittedCpt, Observed
from logicpref.learning.cpnet.formulas import fitting_table
from logicpref.model.domain.space import Space
from logicpref.model.parts.comparisons import Comparisons
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.jobs import Progress, quietly

_SETS_COMPARED = 12  # with little data many sets fit, and the first is seldom the best supported
_COSTLY_SIZE = 3  # smaller sets are all tried in time linear in the variables
_MANY_VARIABLES = 50  # among fewer, trying every set is as quick as guessing


def learn_exact(
    space: Space,
    data: Comparisons,
    max_parents: int,
    deadline: Deadline,
    progress: Progress = quietly,
) -> list[FittedCpt] | None:
    """Return a CPT for each variable, or None if no net entails all the data transparently."""
    data = Observed.from_comparisons(data)
    if data.is_equivalent.any():
        return None
    waiting = {x: _ParentSearch(Evidence(space, data, x), deadline) for x in range(len(space))}
    fits: dict[int, FittedCpt] = {}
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


def _attempts(waiting: list["_ParentSearch"], placed: int, size: int) -> Iterator[FittedCpt | None]:
    """Yield the result of each try to place a variable with `size` parents, likeliest first."""
    if size >= _COSTLY_SIZE and placed.bit_count() + len(waiting) >= _MANY_VARIABLES:
        for search in waiting:
            yield search.fit_guess(placed, size)
        # A variable with a guess is most likely waiting for a parent to be placed, so it goes last.
        waiting = sorted(waiting, key=lambda search: search.guess_parents(size) is not None)
    for search in waiting:
        if size >= search.fewest:
            yield search.fit(placed, size)


class _ParentSearch:
    """One variable's search for parents. It remembers what it has tried, so as not to repeat it."""

    def __init__(self, evidence: Evidence, deadline: Deadline) -> None:
        deadline.check()
        self._evidence = evidence
        self._deadline = deadline
        self._conflicts = conflicts(evidence)
        self._tried: dict[int, int] = {}  # for each size, what was placed at the last try
        self._guesses: dict[int, tuple[int, ...] | None] = {}
        self.fewest = next(filter(self._is_enough, range(_COSTLY_SIZE)), _COSTLY_SIZE)
        """No smaller set can fit, whichever variables are placed."""

    def _is_enough(self, size: int) -> bool:
        others = full(len(self._evidence.space)) ^ 1 << self._evidence.variable
        return next(hitting_sets(self._conflicts, others, size, self._deadline), None) is not None

    def guess_parents(self, size: int) -> tuple[int, ...] | None:
        if size not in self._guesses:
            self._guesses[size] = guess_parents(
                self._evidence, self._conflicts, size, self._deadline
            )
        return self._guesses[size]

    def fit_guess(self, placed: int, size: int) -> FittedCpt | None:
        """Return a CPT over the guessed parents, if they are all placed and one fits."""
        parents = self.guess_parents(size)
        if parents is None or mask_of(parents) & ~placed:
            return None
        self._guesses[size] = None  # if it does not fit, it is not tried again
        return self._table(parents)

    def fit(self, placed: int, size: int) -> FittedCpt | None:
        """Return the best supported CPT among the first few sets of this size that fit."""
        if size == 0 and 0 in self._tried:
            return None
        masks = self._conflicts
        if size in self._tried:  # a new set must have a variable that was placed since then
            masks = [placed & ~self._tried[size], *masks]
        self._tried[size] = placed
        candidates = hitting_sets(masks, placed, size, self._deadline)
        fits = filter(None, map(self._table, candidates))
        return max(islice(fits, _SETS_COMPARED), key=self._support, default=None)

    def _table(self, parents: tuple[int, ...]) -> FittedCpt | None:
        cells = self._evidence.cells(tuple(sorted(parents)))
        choice = fitting_table(cells, self._deadline)
        return None if choice is None else (cells, choice)

    def _support(self, fit: FittedCpt) -> float:
        return float(fit[0].verdicts(fit[1]) @ self._evidence.weight)
