"""The exact searches for the ideal solution, and the choice among them.

Enumeration is the quickest in a small space, and the only choice under a distance other than
Hamming. Branch and bound is quick where its relaxation is tight: with many more pairs than
variables, or under a tight budget. CP-SAT is the alternative for few pairs or for other
constraints. Where either of the last two may be quicker, they run as an interleaved portfolio and
share their best solution.

Each search starts from the result of `hill`, so it is never worse. If time runs out, it returns the
best solution so far and a valid lower bound on the loss.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import count

from logicpref.base.errors import InputError, LimitError, OutOfTimeError
from logicpref.cbr.distances import Hamming
from logicpref.cbr.ideal import branch_and_bound
from logicpref.cbr.ideal.budgets import has_budgets
from logicpref.cbr.ideal.by_cpsat import BetaSearch
from logicpref.cbr.ideal.searches import SearchResult, enumerate_all, hill
from logicpref.cbr.likelihood import Likelihood
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.portfolio import Portfolio, Work

Prover = branch_and_bound.BranchAndBound | BetaSearch

_QUICKER_TO_ENUMERATE = 2**13  # outcomes
_MOST_PAIRS_FOR_CPSAT = 300  # past this it proves next to nothing, unless constraints help it
_FIRST_TURN = 1.0  # seconds; loading CP-SAT takes half of that


def exact(likelihood: Likelihood, deadline: Deadline) -> SearchResult:
    """Run the search that is expected to be quickest, or interleave two if that is unclear."""
    is_small = likelihood.space.size <= _QUICKER_TO_ENUMERATE
    if is_small or not isinstance(likelihood.distance, Hamming):
        return by_enumeration(likelihood, deadline)
    # With no more pairs than variables, the relaxation can usually fit them all, so its lower
    # bounds are too weak to prune. A budget can keep it from doing so.
    has_few_pairs = len(likelihood.weights) <= len(likelihood.space)
    is_too_loose = has_few_pairs and not has_budgets(likelihood.grid.linked)
    if is_too_loose or not branch_and_bound.is_applicable(likelihood):
        return by_cpsat(likelihood, deadline)
    if likelihood.grid.linked.constraints or len(likelihood.weights) <= _MOST_PAIRS_FOR_CPSAT:
        return _proved([branch_and_bound.BranchAndBound, BetaSearch], likelihood, deadline)
    return by_branching(likelihood, deadline)


def by_branching(likelihood: Likelihood, deadline: Deadline) -> SearchResult:
    """Run branch and bound alone. This is the search "convex"."""
    return _proved([branch_and_bound.BranchAndBound], likelihood, deadline)


def by_cpsat(likelihood: Likelihood, deadline: Deadline) -> SearchResult:
    """Run the CP-SAT search alone. This is the search "cpsat"."""
    return _proved([BetaSearch], likelihood, deadline)


def by_enumeration(likelihood: Likelihood, deadline: Deadline) -> SearchResult:
    """Score every outcome. If time runs out, take a lower bound from the convex relaxation."""
    found = enumerate_all(likelihood, deadline)
    if found.proved or not branch_and_bound.is_applicable(likelihood):
        return found
    relaxation = branch_and_bound.RelaxationSolver(likelihood, found.best)
    return found._replace(
        lower_bound=relaxation.lower_bound(0, likelihood.max_beta, deadline.with_grace())
    )


def _proved(
    kinds: Sequence[type[Prover]], likelihood: Likelihood, deadline: Deadline
) -> SearchResult:
    """Run these searches in turns, until the best solution is proved optimal or time is up."""
    if not isinstance(likelihood.distance, Hamming):
        raise InputError("this search needs a Hamming distance. Use exact, enumerate or hill.")
    start = hill(likelihood, deadline).best
    if start.beta == 0:
        # Hill climbing began at the median, which has the greatest weighted sum of margins. The
        # best beta is 0 only if that sum is not positive, and then it is 0 for every solution.
        return SearchResult(start, start.loss, True)
    found = SearchResult(start, 0.0)

    def turns_of(kind: type[Prover]) -> Work:
        """Run one search, a turn at a time, each from the best solution that any has found.

        CP-SAT cannot resume a solve that the end of a turn cuts short, so turns double in length.
        Then every solve fits into some turn, and the turns lost before it add up to less than that.
        """
        nonlocal found
        try:
            search = kind(likelihood, found.best, deadline)
        except LimitError:
            if kind is kinds[0]:  # Only the first search must fit. The others are a second chance.
                raise
            return
        for number in count():
            search.best = found.best
            with suppress(OutOfTimeError):
                search.run(deadline.within(_FIRST_TURN * 2**number if kinds[1:] else None))
            found = _joined(found, search.found(), likelihood.tolerance)
            yield None

    portfolio = Portfolio()
    for kind in kinds:
        portfolio.add(turns_of(kind))
    while True:
        portfolio.take_one()
        if found.proved or deadline.passed:
            return found


def _joined(old: SearchResult, new: SearchResult, tolerance: float) -> SearchResult:
    """Combine two results. `new` started from the solution of `old`, so its own is no worse."""
    lower_bound = min(new.best.loss, max(old.lower_bound or 0.0, new.lower_bound or 0.0))
    return SearchResult(
        new.best,
        lower_bound,
        lower_bound >= new.best.loss - tolerance,
        old.tie_candidates + new.tie_candidates,
    )
