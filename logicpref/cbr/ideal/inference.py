"""`ideal`: the maximum-likelihood ideal solution, and what the data leaves open about it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np

from logicpref.base.arguments import require_choice, require_flags
from logicpref.base.errors import CrossCheckError, InputError, LimitError
from logicpref.base.limits import DEFAULT_TIMEOUT
from logicpref.cbr.distances import DistanceLike, Hamming, distance_for
from logicpref.cbr.ideal import branch_and_bound
from logicpref.cbr.ideal.exact import by_branching, by_cpsat, by_enumeration, exact
from logicpref.cbr.ideal.searches import Found, can_enumerate, hill
from logicpref.cbr.likelihood import MAX_BETA, Likelihood, require_beta, slack
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.solving import require_some
from logicpref.model.model import Model, require_model
from logicpref.model.parts.feedback import from_comparisons, from_solutions, joined
from logicpref.model.transform.binning import with_solutions_listed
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
_TIES_SHOWN = 5
_AGREEMENT = 1e-8  # of a log-likelihood; each is right to about ten digits
_QUICK_TO_ENUMERATE = 2**17  # outcomes: about half a second


@dataclass(frozen=True)
class Ideal:
    """`status` is `optimal` only when proved; no solution's log-likelihood is above `bound`.

    Each `undetermined` variable could have another value that is just as likely. `ties` holds a few
    equally likely solutions that differ in what the comparisons do separate.
    """

    search: str
    outcome: Mapping[str, str]
    beta: float
    log_likelihood: float
    bound: float | None
    status: Literal["optimal", "feasible"]
    seconds: float
    beta_at_cap: bool
    undetermined: tuple[str, ...]
    ties: tuple[Mapping[str, str], ...]

    def to_json(self) -> dict[str, Any]:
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
    """The feasible solution that makes one case's feedback, or all feedback, likeliest.

    This is section 3.3 of Hüllermeier and Schlegel. `exact` takes the quickest of the searches that
    prove their result, and is never worse than `hill`, the paper's search. `distance` is a name or
    a function of two `{variable: value}` outcomes.
    """
    require_model(model)
    require_choice("search", search, SEARCHES)
    return run_search(search, *_problem(model, case, distance, max_beta), timeout)


def compare_searches(
    model: Model,
    *,
    case: str | None = None,
    distance: DistanceLike = None,
    max_beta: float = MAX_BETA,
    timeout: Timeout = DEFAULT_TIMEOUT,
    every: bool = False,
) -> tuple[Ideal, ...]:
    """`ideal` by hill, exact and, on a small problem, enumerate, with `timeout` seconds for each.

    With `every`, convex and cpsat follow where they suit the problem.
    `CrossCheckError` is raised if one finds what another has proved impossible.
    """
    require_model(model)
    require_flags(every=every)
    return run_all(*_problem(model, case, distance, max_beta), timeout, every=every)


def _problem(
    model: Model, case: str | None, distance: DistanceLike, max_beta: float
) -> tuple[Likelihood, Feasibility]:
    model = with_solutions_listed(model)
    chosen = None if case is None else model.cases.find(case)
    problem = model.cases.problem({}) if chosen is None else model.cases.values[chosen]
    binding = [constraint for constraint in model.constraints if constraint.applies_to(problem)]
    feasible = Feasibility.of(model).with_constraints(binding)
    cases = None if chosen is None else {chosen: 1.0}
    return likelihood_of(model, cases, distance, max_beta), feasible


def likelihood_of(
    model: Model, cases: Mapping[int, float] | None, distance: DistanceLike, max_beta: float
) -> Likelihood:
    """The likelihood of some cases' feedback, or of all.

    `cases` gives the share of its feedback that each case contributes. That is under 1 where
    a case counts only in part among the k nearest.
    """
    require_beta(max_beta)
    data, solutions = model.comparisons, model.cases.solutions
    if cases is not None:
        data = data[np.isin(data.case, list(cases))]
        data = replace(data, weight=data.weight * [cases[case] for case in data.case.tolist()])
        solutions = tuple(
            each._replace(weight=each.weight * cases[each.case])
            for each in solutions
            if each.case in cases
        )
    feedback = joined([from_comparisons(data), *from_solutions(model.space, solutions)])
    if not len(feedback.weights):
        raise InputError("there is no feedback to go on. Add 'compare' or 'solution' statements.")
    return Likelihood(feedback, distance_for(model, distance), max_beta)


def run_all(
    likelihood: Likelihood, feasible: Feasibility, timeout: Timeout, *, every: bool = True
) -> tuple[Ideal, ...]:
    """Under other distances than Hamming, `exact` is itself an enumeration."""
    quick = likelihood.space.size <= _QUICK_TO_ENUMERATE and can_enumerate(likelihood)
    searches = ["hill", "exact", "enumerate"] if quick else ["hill", "exact"]
    if every and branch_and_bound.suits(likelihood):
        searches.append("convex")
    results = [run_search(search, likelihood, feasible, timeout) for search in searches]
    if every and isinstance(likelihood.distance, Hamming):
        with suppress(LimitError):
            results.append(run_search("cpsat", likelihood, feasible, timeout))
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


def run_search(
    search: str, likelihood: Likelihood, feasible: Feasibility, timeout: Timeout
) -> Ideal:
    if feasible.tests_totals or search == "cpsat":
        cpsat.library()  # loading it is not part of the search's time
    deadline = deadline_for(timeout)
    with or_undecided("a feasible solution was found"):
        require_some(feasible, deadline.with_grace())
        found = _RUN[search](likelihood, feasible, deadline)
    seconds = deadline.elapsed
    undetermined, ties = _open_questions(found, likelihood, feasible)
    return Ideal(
        search,
        likelihood.space.decode(found.best.point),
        found.best.beta,
        -found.best.loss,
        None if found.floor is None else 0.0 - found.floor,
        "optimal" if found.proved else "feasible",
        seconds,
        found.best.beta == likelihood.max_beta,
        undetermined,
        ties,
    )


def _open_questions(
    found: Found, likelihood: Likelihood, feasible: Feasibility
) -> tuple[tuple[str, ...], tuple[Mapping[str, str], ...]]:
    space, best = likelihood.space, found.best
    others = np.vstack([space.neighbours(best.point), space.stack(found.rivals)])
    others = others[feasible.allowed(others)]
    tied = np.unique(others[likelihood.score(others)[0] <= best.loss + slack(best.loss)], axis=0)
    changes = tied != best.point
    separated = (likelihood.feedback.winners != likelihood.feedback.losers).any(axis=0)
    alone = changes[changes.sum(axis=1) == 1].any(axis=0)
    real = changes[:, separated].any(axis=1) & ~changes[:, alone & ~separated].any(axis=1)
    return (
        tuple(space.names[x] for x in np.flatnonzero(alone)),
        tuple(map(space.decode, tied[real][:_TIES_SHOWN].tolist())),
    )
