"""`recommend`: retrieve the nearest cases, infer the ideal solution, and rank solutions by it.

These are the retrieve and reuse steps of the CBR cycle. The vote and the maximum-likelihood
searches both end in a `Belief` about the ideal solution, so the ranking is the same code for both.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from logicpref.base.arguments import require_choice, require_flags, require_type, require_whole
from logicpref.base.limits import DEFAULT_TIMEOUT
from logicpref.catalogue.items import Items, catalogue_for
from logicpref.cbr.casebase import CaseBase
from logicpref.cbr.distances import DistanceLike
from logicpref.cbr.grid import within_ranges
from logicpref.cbr.ideal.inference import Ideal, likelihood_of, run_all, run_search
from logicpref.cbr.likelihood import MAX_BETA, require_beta
from logicpref.cbr.retrieval import Neighbours, as_near
from logicpref.cbr.suggestions import Suggestion, best_items, best_solutions, intervals_of
from logicpref.cbr.vote.belief import Belief
from logicpref.cbr.vote.vote import Forecast
from logicpref.feasibility.screening import Screening
from logicpref.model.domain.numbers import Value
from logicpref.model.model import Model, require_model
from logicpref.model.transform.given import Given, conditioned_on, declared_in, fixed_by
from logicpref.solvers.deadline import Timeout, deadline_for, or_undecided
from logicpref.tables.results import Columns, Tabular, columns_of, if_any

Predictor = Literal["vote", "hill", "exact", "enumerate", "convex", "cpsat", "compare"]
PREDICTORS = get_args(Predictor)

_MOST_SOLUTIONS = 10_000


@dataclass(frozen=True)
class Neighbour:
    """A past case that a recommendation used.

    Attributes:
        case: the case's name.
        distance: the distance from its features to the problem's.
        comparisons: how many comparisons it has.
        count: how many of the `k` nearest cases it stands for: 1, unless cases have weights.
    """

    case: str
    distance: float
    comparisons: int
    count: float = 1.0


@dataclass(frozen=True)
class Recommendation(Tabular):
    """The result of `recommend`: ranked solutions, and the cases that they come from.

    Attributes:
        search: the name of the method that was used.
        solutions: the solutions, best first. Each has a `name` (None unless items were given), an
            `outcome`, its (expected) `distance` to the ideal solution, and a `confidence`, which
            gives for each variable the probability that the ideal solution has this value.
            For a number, it is the probability that the ideal one is within 5% of the range.
        neighbours: the cases that were used, nearest first. Each has its name in `case`, its
            `distance` from the problem, its number of `comparisons`, and a `count` of the `k`
            places that it fills.
        searches: an `Ideal` for each maximum-likelihood search that ran. The vote has none.
        forbidden: the names of the given items that a constraint rules out.
        equally_near: how many cases were left out although they are as near as the last neighbour.
        set_aside: the id of each given item that has a blank or unknown value, with the reason.
        intervals: for each `numbers` variable, the least and the greatest number of a range that
            holds this problem's ideal number four times in five.
        weights: how much each feature counted in retrieval. They have a mean of 1, and are all 1
            unless learned weights predict the cases better.

    Example:
        >>> import logicpref as lp
        >>> model = lp.loads('''
        ... labels calm, loud
        ... case evening
        ... solution {calm} in evening
        ... ''')
        >>> result = lp.recommend(model, items={"anthem": {"loud"}, "lullaby": {"calm"}})
        >>> [solution.name for solution in result.solutions]
        ['lullaby', 'anthem']
        >>> result.neighbours[0].case
        'evening'
    """

    search: str
    solutions: tuple[Suggestion, ...]
    neighbours: tuple[Neighbour, ...]
    searches: tuple[Ideal, ...]
    forbidden: tuple[str, ...]
    equally_near: int
    set_aside: Mapping[str, str]
    intervals: Mapping[str, tuple[Value, Value]]
    weights: Mapping[str, float]

    def to_json(self) -> list[dict[str, Any]]:
        """Return one record for each solution, as the command's JSON output has them."""
        shared = {
            "search": self.search,
            "neighbours": [vars(neighbour) for neighbour in self.neighbours],
            "searches": [result.to_json() for result in self.searches],
            "intervals": {name: list(ends) for name, ends in self.intervals.items()},
            "weights": dict(self.weights),
        }
        return [{"rank": at} | vars(each) | shared for at, each in enumerate(self.solutions, 1)]

    def _columns(self) -> Columns:
        return [
            *if_any("name", [each.name for each in self.solutions]),
            ("distance", [each.distance for each in self.solutions]),
            *columns_of([each.outcome for each in self.solutions]),
        ]


def recommend(
    model: Model,
    problem: Mapping[str, str | float] | None = None,
    *,
    k: int | None = None,
    top: int = 5,
    search: Predictor = "vote",
    items: Items | None = None,
    given: Given | None = None,
    distance: DistanceLike = None,
    max_beta: float = MAX_BETA,
    scale: bool = True,
    timeout: Timeout = DEFAULT_TIMEOUT,
) -> Recommendation:
    """Rank solutions for a new problem, from the feedback of its nearest past cases.

    Args:
        model: a model with cases that have comparisons or known solutions.
        problem: the new problem's features, by name. A feature that is left out is ignored.
        k: how many nearest cases to use. The default is a quarter of the cases with feedback, from
            3 to 15. The vote takes up to 120 where that predicts the cases clearly better. A case
            whose solution has a weight counts as that many cases.
        top: the most solutions to return. Without `items`, each has other listed values, with the
            best numbers that those allow.
        search: "vote" pools a separate posterior for each neighbour. "hill", "exact", "enumerate",
            "convex" and "cpsat" fit one ideal solution to all the neighbours, as `ideal` does.
            "compare" runs all of those that apply, and ranks by the likeliest result.
        items: outcomes to rank in place of all feasible ones: by name, as a list or as a data
            frame.
        given: conditions that every solution must meet, such as `{"wine": "red"}`.
        distance: the distance between solutions, as for `ideal`.
        max_beta: the cap on beta, which is how reliably the nearer of two solutions wins.
        scale: whether features are measured in standard deviations and have learned weights, or
            else count alike in their raw units.
        timeout: the time limit in seconds, or None for no limit. With "compare", each search has
            this long.

    Returns:
        A `Recommendation` with the feasible solutions that are nearest to the ideal one.

    Raises:
        InputError: an argument is wrong, or no case has feedback.
        LimitError: the problem is too large for this search and distance.
        InfeasibleError: no outcome meets the constraints and `given`.
        UndecidedError: time ran out before there was an answer.
        CrossCheckError: the searches of "compare" contradict each other, which is a bug.

    Example:
        >>> import logicpref as lp
        >>> model = lp.loads('''
        ... labels calm, loud
        ... feature tempo: number
        ... case ballad (tempo = 60)
        ... case march (tempo = 140)
        ... compare {calm} > {} > {loud} in ballad
        ... compare {loud} > {} > {calm} in march
        ... ''')
        >>> lp.recommend(model, {"tempo": 70}, k=1).solutions[0].outcome
        {'calm': 'yes', 'loud': 'no'}
    """
    require_model(model)
    require_choice("search", search, PREDICTORS)
    require_whole("top", top, 1, _MOST_SOLUTIONS if items is None else np.inf)
    require_beta(max_beta)
    require_flags(scale=scale)
    problem = {} if problem is None else problem
    given = {} if given is None else given
    require_type("given", given, Mapping, "a dict of values")
    if k is not None:
        require_whole("k", k, 1)
    deadline = deadline_for(timeout)
    catalogue = None if items is None else catalogue_for(model, items, given)
    if catalogue is not None and catalogue.model.units != model.units:
        model = catalogue.model
    base = CaseBase.of(model)
    coded = model.cases.problem(problem)
    conditions = {**problem, **(given if items is None else declared_in(model, given))}
    stated = within_ranges(
        conditioned_on(base.statements, conditions), fixed_by(base.statements, conditions)
    )
    retriever = base.retriever(deadline.with_grace(), scale=scale)
    distances = base.distances(coded, retriever)

    def voted(distance: DistanceLike) -> tuple[Neighbours, Forecast]:
        with or_undecided("the vote was done"):
            voting = deadline.with_grace()
            voter = base.voter(retriever, distance, max_beta, voting)
            near = base.nearest(distances, k or voter.k)
            return near, base.forecast(voter, near, retriever.share_lacking(coded), voting)

    searches: tuple[Ideal, ...] = ()
    if search == "vote":
        near, forecast = voted(distance)
        belief = Belief.from_vote(
            forecast, base.ranking_distance(forecast.quantiles, stated, distance)
        )
    else:
        # A search finds one number, so the interval around it is the vote's.
        quantiles = voted(None)[1].quantiles if base.solutions.ranges else np.empty((1, 0))
        near = base.nearest(distances, k)
        shares = dict(zip(near.cases.tolist(), near.counts / model.cases.counts[near.cases]))
        likelihood = likelihood_of(model, base.solutions, stated, shares, distance, max_beta)
        if search == "compare":
            searches = run_all(likelihood, timeout)
        else:
            searches = (run_search(search, likelihood, deadline),)
        found = max(searches, key=lambda result: result.log_likelihood)
        centre = base.solutions.encode(found.outcome)
        measure = base.ranking_distance(centre[:, base.solutions.numeric], stated, distance)
        belief = Belief.from_search(centre, found.beta, likelihood, quantiles, measure)

    forbidden: list[str] = []
    set_aside: Mapping[str, str] = {}
    if catalogue is None:
        with or_undecided("the solutions were ranked"):
            solutions = best_solutions(belief, top, deadline.with_grace())
    else:
        screening = Screening(catalogue, {**problem, **given})
        solutions = best_items(belief, catalogue, screening.require_complete(), top)
        forbidden = catalogue.ids.texts(screening.ruled_out)
        set_aside = screening.incomplete
    neighbours = [
        Neighbour(model.cases.names[case], float(far), int(base.comparisons[case]), float(count))
        for case, far, count in zip(*near)
    ]
    return Recommendation(
        search,
        tuple(solutions),
        tuple(neighbours),
        searches,
        tuple(forbidden),
        as_near(distances, near.cases) - len(near.cases),
        set_aside,
        intervals_of(belief),
        dict(zip(model.cases.feature_index, retriever.weights.tolist())),
    )
