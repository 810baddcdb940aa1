"""`ideal`: the maximum-likelihood ideal solution, and what the data leaves open about it.

`likelihood_of` gathers the feedback. `run_search` checks that some solution is feasible, runs one
search, and then looks for equally likely solutions. `run_all` runs several searches and checks each
one's bound against the others' solutions. The searches minimise a loss, and this module negates it,
since users see log-likelihoods and upper bounds.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np

from logicpref.base.arguments import require_choice, require_flags, require_function
from logicpref.base.errors import CrossCheckError, InputError, LimitError
from logicpref.base.limits import DEFAULT_TIMEOUT
from logicpref.cbr.distances import DistanceLike, Hamming, distance_for, is_hamming
from logicpref.cbr.grid import search_grid, within_ranges
from logicpref.cbr.ideal import branch_and_bound
from logicpref.cbr.ideal.exact import by_branching, by_cpsat, by_enumeration, exact
from logicpref.cbr.ideal.reporting import undetermined_and_ties, with_round_numbers
from logicpref.cbr.ideal.searches import can_enumerate, hill
from logicpref.cbr.likelihood import MAX_BETA, Likelihood, require_beta
from logicpref.cbr.solutions import SolutionSpace
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.solving import require_some
from logicpref.model.domain.space import Outcome
from logicpref.model.model import Model, require_model
from logicpref.model.transform.finite import statements_of
from logicpref.model.transform.given import binding_in
from logicpref.solvers import cpsat
from logicpref.solvers.deadline import Timeout, deadline_for, or_undecided

Search = Literal["hill", "exact", "enumerate", "convex", "cpsat"]
SEARCHES = get_args(Search)

_RUN = {
    "hill": hill,
    "exact": exact,
    "enumerate": by_enumeration,
    "convex": by_branching,
    "cpsat": by_cpsat,
}
_AGREEMENT = 1e-8  # the relative error allowed; a log-likelihood is right to about ten digits
_QUICK_TO_ENUMERATE = 2**17  # outcomes: about half a second


@dataclass(frozen=True)
class Ideal:
    """The result of one search for the ideal solution.

    Attributes:
        search: the name of the search that was asked for.
        outcome: the likeliest solution that was found, as a value for each variable. A
            `numbers` variable has a number.
        beta: the estimated precision. At 0, comparisons are coin flips. The higher it is, the more
            reliably the solution that is nearer to the ideal one wins.
        log_likelihood: the log-likelihood of the feedback at `outcome` and `beta`.
        bound: a proved upper bound on every feasible solution's log-likelihood. Hill climbing
            proves none, and gives None. So does any search for numbers under a distance other
            than Hamming.
        status: "optimal" if `outcome` is proved to be the likeliest, to within 0.001 in
            log-likelihood (more if the weights sum to over 100,000), and otherwise "feasible".
        seconds: the time that the search took.
        beta_at_cap: whether `beta` is `max_beta`, as it is when no comparison contradicts
            `outcome`.
        undetermined: the variables that could each take another value with no loss of likelihood.
        ties: up to five equally likely solutions. Each differs from `outcome` in a variable in
            which some compared pair differs.

    Example:
        >>> import logicpref as lp
        >>> result = lp.ideal(lp.loads("labels basil, mint\\ncompare {basil} > {}"))
        >>> result.outcome["basil"], result.status
        ('yes', 'optimal')
        >>> result.undetermined, result.beta_at_cap
        (('mint',), True)
    """

    search: str
    outcome: Outcome
    beta: float
    log_likelihood: float
    bound: float | None
    status: Literal["optimal", "feasible"]
    seconds: float
    beta_at_cap: bool
    undetermined: tuple[str, ...]
    ties: tuple[Outcome, ...]

    def to_json(self) -> dict[str, Any]:
        """Return the fields as a record, as the command's JSON output has them."""
        lists = {"undetermined": list(self.undetermined), "ties": list(self.ties)}
        return vars(self) | lists | {"seconds": round(self.seconds, 6)}


def ideal(
    model: Model,
    *,
    case: str | None = None,
    search: Search = "exact",
    distance: DistanceLike = None,
    max_beta: float = MAX_BETA,
    timeout: Timeout = DEFAULT_TIMEOUT,
) -> Ideal:
    """Find the feasible solution that makes the feedback likeliest.

    The model is that of Hüllermeier and Schlegel (2011), section 3.3: of two solutions, the one
    that is nearer to an unknown ideal solution tends to win. A search that runs out of time returns
    the best solution so far, with the status "feasible".

    Args:
        model: a model with comparisons or known solutions.
        case: the name of the case whose feedback to use. By default, all feedback is pooled.
        search: "hill" is the paper's hill climbing, which may stop at a local optimum. "enumerate"
            (brute force), "convex" (branch and bound) and "cpsat" prove their result, and are never
            worse than "hill". "exact" chooses among those three.
        distance: "hamming", "weighted", "jaccard", or a function of two `{variable: value}`
            outcomes. The default is Hamming, with the model's `distance` weights if it has any.
            "convex" and "cpsat" need "hamming" or "weighted".
        max_beta: the cap on the precision beta.
        timeout: the time limit in seconds, or None for no limit.

    Returns:
        An `Ideal` with the solution, its beta, and whether it is proved optimal.

    Raises:
        InputError: an argument is wrong, there is no feedback, or the search needs another
            distance.
        LimitError: the problem is too large for this search.
        InfeasibleError: no outcome meets the constraints.
        UndecidedError: time ran out before any feasible solution was found.

    Example:
        >>> import logicpref as lp
        >>> model = lp.loads('''
        ... labels basil, cream
        ... compare {basil} > {basil, cream} > {cream}
        ... ''')
        >>> lp.ideal(model).outcome
        {'basil': 'yes', 'cream': 'no'}
    """
    require_model(model)
    require_choice("search", search, SEARCHES)
    return run_search(search, _of_case(model, case, distance, max_beta), timeout)


def compare_searches(
    model: Model,
    *,
    case: str | None = None,
    distance: DistanceLike = None,
    max_beta: float = MAX_BETA,
    timeout: Timeout = DEFAULT_TIMEOUT,
    every: bool = False,
    on_found: Callable[[Ideal], object] | None = None,
) -> tuple[Ideal, ...]:
    """Run several searches for the ideal solution, and check them against each other.

    Args:
        model: a model with comparisons or known solutions.
        case: the name of the case whose feedback to use. By default, all feedback is pooled.
        distance: the distance between solutions, as for `ideal`.
        max_beta: the cap on the precision beta.
        timeout: the time limit in seconds for each search, or None for no limit.
        every: whether to run "convex" and "cpsat" as well, where they apply.
        on_found: a function that gets the results of "hill" and "exact", as each one ends.

    Returns:
        An `Ideal` for each search, in this order: "hill", "exact", "enumerate" if there are at most
            2^17 outcomes, and then those that `every` adds.

    Raises:
        InputError: an argument is wrong, or there is no feedback.
        LimitError: the problem is too large for "exact".
        InfeasibleError: no outcome meets the constraints.
        UndecidedError: time ran out before any feasible solution was found.
        CrossCheckError: one search found what another proved impossible, which is a bug.

    Example:
        >>> import logicpref as lp
        >>> model = lp.loads("labels basil, cream\\ncompare {basil} > {cream}")
        >>> [(result.search, result.status) for result in lp.compare_searches(model)]
        [('hill', 'feasible'), ('exact', 'optimal'), ('enumerate', 'optimal')]
    """
    require_model(model)
    require_flags(every=every)
    if on_found is not None:
        require_function("on_found", on_found)
    return run_all(
        _of_case(model, case, distance, max_beta), timeout, every=every, on_found=on_found
    )


def _of_case(model: Model, case: str | None, distance: DistanceLike, max_beta: float) -> Likelihood:
    """Return the likelihood of a case's feedback, under the constraints that apply to that case."""
    chosen = None if case is None else model.cases.find(case)
    problem = model.cases.problem({}) if chosen is None else model.cases.values[chosen]
    statements = statements_of(model)
    stated = statements.with_constraints(binding_in(problem, statements.constraints))
    cases = None if chosen is None else {chosen: 1.0}
    return likelihood_of(
        model, SolutionSpace(model), within_ranges(stated), cases, distance, max_beta
    )


def likelihood_of(
    model: Model,
    solutions: SolutionSpace,
    stated: Feasibility,
    cases: Mapping[int, float] | None,
    distance: DistanceLike,
    max_beta: float,
) -> Likelihood:
    """Return the likelihood of some cases' feedback, or of all feedback if `cases` is None.

    `cases` gives the share of its feedback that each case contributes. That is under 1 where
    a case counts only in part among the k nearest. `stated` has the constraints that apply.
    """
    require_beta(max_beta)
    data, known = model.comparisons, model.cases.solutions
    if cases is not None:
        data = data[np.isin(data.case, list(cases))]
        data = replace(data, weight=data.weight * [cases[case] for case in data.case.tolist()])
        known = tuple(
            each._replace(weight=each.weight * cases[each.case])
            for each in known
            if each.case in cases
        )
    feedback = solutions.feedback(data, known, in_range=not is_hamming(distance))
    if not len(feedback.weights):
        raise InputError("there is no feedback to go on. Add 'compare' or 'solution' statements.")
    grid = search_grid(solutions, stated, feedback)
    return Likelihood(feedback, distance_for(grid, model.distance_weights, distance), max_beta)


def run_all(
    likelihood: Likelihood,
    timeout: Timeout,
    *,
    every: bool = True,
    on_found: Callable[[Ideal], object] | None = None,
) -> tuple[Ideal, ...]:
    """Run the searches that apply, and raise `CrossCheckError` if their results conflict.

    Under a distance other than Hamming, "exact" is itself an enumeration, so the check is not an
    independent one.
    """
    quick = likelihood.space.size <= _QUICK_TO_ENUMERATE and can_enumerate(likelihood)
    searches = ["hill", "exact", "enumerate"] if quick else ["hill", "exact"]
    if every and branch_and_bound.is_applicable(likelihood):
        searches.append("convex")
    results = []
    for search in searches:
        results.append(run_search(search, likelihood, timeout))
        if on_found and search in ("hill", "exact"):
            on_found(results[-1])
    if every and isinstance(likelihood.distance, Hamming):
        with suppress(LimitError):
            results.append(run_search("cpsat", likelihood, timeout))
    _require_agreement(results)
    return tuple(results)


def _require_agreement(results: Sequence[Ideal]) -> None:
    best = max(results, key=lambda result: result.log_likelihood)
    rounding = _AGREEMENT * (1 - best.log_likelihood)
    for other in results:
        if other.bound is not None and other.bound < best.log_likelihood - rounding:
            raise CrossCheckError(
                f"the searches disagree: {best.search} found a log-likelihood of "
                f"{best.log_likelihood:.6f}, above the bound {other.bound:.6f} of {other.search}. "
                "It is a bug in logicpref: please report it with the model."
            )


def run_search(search: str, likelihood: Likelihood, timeout: Timeout) -> Ideal:
    """Run the search of this name, and return its result in the user's terms."""
    grid = likelihood.grid
    if grid.stated.needs_sums or search == "cpsat":
        cpsat.library()  # loading it is not part of the search's time
    deadline = deadline_for(timeout)
    with or_undecided("a feasible solution was found"):
        require_some(grid.stated, deadline.with_grace())
        found = _RUN[search](likelihood, deadline)
    seconds = deadline.elapsed
    best, numbers = with_round_numbers(likelihood, found.best)
    undetermined, ties = undetermined_and_ties(likelihood, found)
    is_proved = found.proved and best.loss <= found.best.loss + likelihood.rounding_room
    return Ideal(
        search,
        grid.space.decode(best.point) | numbers,
        best.beta,
        -best.loss,
        None if found.lower_bound is None else 0.0 - min(found.lower_bound, best.loss),
        "optimal" if is_proved else "feasible",
        seconds,
        best.beta == likelihood.max_beta,
        undetermined,
        tuple(grid.space.decode(tie) | numbers for tie in ties),
    )
