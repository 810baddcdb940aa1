"""The searches that prove their result, and the choice among them. Each starts from `hill`."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import count

from logicpref.base.errors import InputError, LimitError, OutOfTimeError
from logicpref.cbr.distances import Hamming
from logicpref.cbr.ideal import branch_and_bound
from logicpref.cbr.ideal.by_cpsat import BetaSearch
from logicpref.cbr.ideal.searches import Found, enumerate_all, hill
from logicpref.cbr.likelihood import Likelihood
from logicpref.feasibility.feasibility import Feasibility
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.portfolio import Portfolio, Work

Prover = branch_and_bound.BranchAndBound | BetaSearch

_QUICKER_TO_ENUMERATE = 2**13  # outcomes
_MOST_PAIRS_FOR_CPSAT = 300  # past this it proves next to nothing, unless constraints help it
_FIRST_TURN = 1.0  # seconds; loading CP-SAT takes half of that


def exact(likelihood: Likelihood, feasible: Feasibility, deadline: Deadline) -> Found:
    """The quickest search that applies. Where either of two may be, they take turns."""
    is_small = likelihood.space.size <= _QUICKER_TO_ENUMERATE
    if is_small or not isinstance(likelihood.distance, Hamming):
        return by_enumeration(likelihood, feasible, deadline)
    # With no more pairs than variables, some blend fits them all, and so floors say nothing.
    if len(likelihood.weights) <= len(likelihood.space) or not branch_and_bound.suits(likelihood):
        return by_cpsat(likelihood, feasible, deadline)
    if feasible.constraints or len(likelihood.weights) <= _MOST_PAIRS_FOR_CPSAT:
        return _proved(
            [branch_and_bound.BranchAndBound, BetaSearch], likelihood, feasible, deadline
        )
    return by_branching(likelihood, feasible, deadline)


def by_branching(likelihood: Likelihood, feasible: Feasibility, deadline: Deadline) -> Found:
    return _proved([branch_and_bound.BranchAndBound], likelihood, feasible, deadline)


def by_cpsat(likelihood: Likelihood, feasible: Feasibility, deadline: Deadline) -> Found:
    return _proved([BetaSearch], likelihood, feasible, deadline)


def by_enumeration(likelihood: Likelihood, feasible: Feasibility, deadline: Deadline) -> Found:
    """If time runs out, the relaxation still gives a floor."""
    found = enumerate_all(likelihood, feasible, deadline)
    if found.proved or not branch_and_bound.suits(likelihood):
        return found
    bounds = branch_and_bound.Bounds(likelihood, found.best)
    return found._replace(floor=bounds.floor(0, likelihood.max_beta, deadline.with_grace()))


def _proved(
    kinds: Sequence[type[Prover]], likelihood: Likelihood, feasible: Feasibility, deadline: Deadline
) -> Found:
    if not isinstance(likelihood.distance, Hamming):
        raise InputError("this search needs a Hamming distance. Use exact, enumerate or hill.")
    start = hill(likelihood, feasible, deadline).best
    if start.beta == 0:
        # The climb began at the greatest sum of margins. If no beta helps there, none can.
        return Found(start, start.loss, True)
    found = Found(start, 0.0)

    def turns_of(kind: type[Prover]) -> Work:
        """Run one search, a turn at a time, each from the best solution that any has found.

        CP-SAT cannot resume a solve that the end of a turn cuts short, so turns double in length.
        Then every solve fits into some turn, and the turns lost before it add up to less than that.
        """
        nonlocal found
        try:
            search = kind(likelihood, feasible, found.best, deadline)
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


def _joined(old: Found, new: Found, tolerance: float) -> Found:
    floor = min(new.best.loss, max(old.floor or 0.0, new.floor or 0.0))
    return Found(new.best, floor, floor >= new.best.loss - tolerance, old.rivals + new.rivals)
