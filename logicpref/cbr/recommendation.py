"""`recommend`: retrieve the nearest cases, infer the ideal solution, and rank solutions by it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from logicpref.cbr.belief import Belief
from logicpref.cbr.casebase import CaseBase
from logicpref.cbr.distances import DistanceLike, distance_for
from logicpref.cbr.inference import Ideal, likelihood_of, run_all, run_search
from logicpref.cbr.likelihood import MAX_BETA, require_beta
from logicpref.cbr.retrieval import as_near, nearest
from logicpref.cbr.vote import usual_k
from logicpref.errors import (
    InfeasibleError,
    InputError,
    require_choice,
    require_type,
    require_whole,
)
from logicpref.limits import DEFAULT_TIMEOUT
from logicpref.model.document import Items, Model, require_model
from logicpref.reasoning.feasibility import Feasibility
from logicpref.solvers.deadline import Deadline, or_undecided

Predictor = Literal["vote", "hill", "exact", "enumerate", "compare"]
PREDICTORS = get_args(Predictor)

_MOST_SOLUTIONS = 10_000


@dataclass(frozen=True)
class Suggestion:
    """`distance` is to the ideal solution; for the vote, what that is expected to be.

    `confidence` gives, for each variable, the chance that the ideal solution has this value.
    """

    name: str | None
    outcome: Mapping[str, str]
    distance: float
    confidence: Mapping[str, float]


@dataclass(frozen=True)
class Neighbour:
    case: str
    distance: float
    comparisons: int


@dataclass(frozen=True)
class Recommendation:
    """`solutions` are best first. `searches` holds the results of the paper's searches, if any ran.

    `forbidden` names the given items that a constraint rules out, and `equally_near` counts the
    cases that were left out although they are as near as the last neighbour.
    """

    search: str
    solutions: tuple[Suggestion, ...]
    neighbours: tuple[Neighbour, ...]
    searches: tuple[Ideal, ...]
    forbidden: tuple[str, ...]
    equally_near: int

    def to_json(self) -> list[dict[str, Any]]:
        shared = {
            "search": self.search,
            "neighbours": [vars(neighbour) for neighbour in self.neighbours],
            "searches": [result.to_json() for result in self.searches],
        }
        return [{"rank": at} | vars(each) | shared for at, each in enumerate(self.solutions, 1)]


def recommend(
    model: Model,
    problem: Mapping[str, str | float] | None = None,
    *,
    k: int | None = None,
    top: int = 5,
    search: Predictor = "vote",
    items: Items | None = None,
    given: Mapping[str, str] | None = None,
    distance: DistanceLike = None,
    max_beta: float = MAX_BETA,
    scale: bool = True,
    timeout: float | None = DEFAULT_TIMEOUT,
) -> Recommendation:
    """The `top` feasible solutions, or `items`, for a problem, from its `k` nearest cases.

    `problem` gives features, and `given` fixes variables. `compare` runs all of the paper's
    searches and ranks by the likeliest result. Without `scale`, features keep their raw units.
    By default `k` is a quarter of the cases, from 3 to 15.
    """
    require_model(model)
    require_choice("search", search, PREDICTORS)
    require_whole("top", top, 1, _MOST_SOLUTIONS if items is None else np.inf)
    require_beta(max_beta)
    require_type("given", given or {}, Mapping, "a dict of values")
    space, base, measure = model.space, CaseBase.of(model), distance_for(model, distance)
    distances = base.distances(model.cases.problem(problem or {}), scale=scale)
    k = usual_k(int(base.useful.sum())) if k is None else k
    require_whole("k", k, 1)
    cases = nearest(distances, k)
    feasible = Feasibility.of(model, {**(problem or {}), **(given or {})})
    searches: tuple[Ideal, ...] = ()
    if search == "vote":
        voter = base.voter(distance, max_beta)
        belief = Belief.voted(voter.pool(voter.odds(base.memory(cases)), distances[cases]), measure)
    else:
        likelihood = likelihood_of(model, cases, distance, max_beta)
        if search == "compare":
            searches = run_all(likelihood, feasible, timeout)
        else:
            searches = (run_search(search, likelihood, feasible, timeout),)
        found = max(searches, key=lambda result: result.log_likelihood)
        belief = Belief.searched(space.point(found.outcome), found.beta, likelihood)

    names: list[str | None]
    forbidden: list[str] = []
    if items is None:
        with or_undecided("the solutions were ranked"):
            outcomes = space.stack(belief.best(feasible, top, Deadline(timeout)))
        names = [None] * len(outcomes)
    else:
        listed, outcomes = model.catalogue(items)
        if not listed:
            raise InputError("there are no items to rank.")
        allowed = feasible.allowed(outcomes)
        forbidden = [name for name, ok in zip(listed, allowed) if not ok]
        names, outcomes = [name for name, ok in zip(listed, allowed) if ok], outcomes[allowed]
        if not names:
            raise InfeasibleError("a constraint or a given value rules out every item.")
    costs = belief.cost(outcomes)
    solutions = [
        Suggestion(
            names[at],
            space.decode(outcomes[at]),
            float(costs[at]),
            dict(zip(space.names, belief.chances[space.offsets + outcomes[at]].tolist())),
        )
        for at in np.argsort(costs.round(12), kind="stable")[:top]
    ]
    neighbours = [
        Neighbour(model.cases.names[case], float(distances[case]), int(base.comparisons[case]))
        for case in cases
    ]
    left_out = as_near(distances, cases) - len(cases)
    return Recommendation(
        search, tuple(solutions), tuple(neighbours), searches, tuple(forbidden), left_out
    )
