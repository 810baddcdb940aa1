"""The case base: a model's cases, indexed and fitted once for many recommendations.

`CaseBase.of` caches one object for each model. A caller asks it for the `distances` from a problem
to all cases, selects the `nearest` cases, and gets their `forecast`. The feature weights and the
vote's parameters are fitted to a sample of the cases when they are first needed, and cached too.
"""

import weakref
from collections import defaultdict
from collections.abc import Hashable
from copy import copy
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, Ints
from logicpref.base.errors import InputError, OutOfTimeError
from logicpref.cbr.distances import Distance, DistanceLike, distance_for, is_hamming
from logicpref.cbr.feature_weights import can_learn_weights, with_learned_weights
from logicpref.cbr.fitting import left_out_of, targets_of
from logicpref.cbr.grid import ranking_grid, vote_grid
from logicpref.cbr.likelihood import MAX_BETA
from logicpref.cbr.retrieval import Neighbours, Retriever, nearest_by_count
from logicpref.cbr.solutions import SolutionSpace
from logicpref.cbr.vote.neighbourhoods import usual_k
from logicpref.cbr.vote.vote import CaseFeedback, Evidence, Forecast, Voter
from logicpref.feasibility.feasibility import Feasibility
from logicpref.model.model import Model
from logicpref.model.parts.cases import KnownSolution
from logicpref.model.parts.comparisons import NO_CASE
from logicpref.model.transform.finite import statements_of
from logicpref.solvers.deadline import Deadline


class _SampleSize(NamedTuple):
    """The most `cases` in a sample, and the most `cells`, which are comparisons times values."""

    cases: int
    cells: int


# The vote's prior and beta are so few numbers that a small sample is plenty: about a second.
_FOR_THE_PRIOR = _SampleSize(300, 800_000)
# The weights and the neighbourhoods need the cases to lie close together: about two seconds.
_FOR_NEIGHBOURS = _SampleSize(2_500, 4_000_000)
_MOST_SHARES = 250_000  # cases times values in that sample; their likelihoods take 60 MB
_FIT_ROUNDS = 4  # each round halves the distance to the best fit, so a sixteenth is left


class _Sample(NamedTuple):
    """A voter whose priors are fitted, and the cases from which neighbourhoods are learned."""

    voter: Voter
    cases: Ints
    data: CaseFeedback
    evidence: Evidence


class CaseBase:
    """An index of each case's feedback, with cached retrievers and a cached fit of the vote.

    Attributes:
        comparisons: the number of comparisons of each case.
        has_feedback: whether each case has a comparison or a known solution.
        solutions: the solution space.
        statements: the model without its feedback, which is quick to add conditions to.
    """

    def __init__(self, model: Model) -> None:
        # A copy, so that `_fitted` does not keep the model itself alive.
        self._model = replace(model)
        case_of = model.comparisons.case
        self._by_case = np.argsort(case_of, kind="stable")
        self._starts = np.searchsorted(case_of[self._by_case], np.arange(len(model.cases) + 1))
        self._solutions: dict[int, list[KnownSolution]] = defaultdict(list)
        for solution in model.cases.solutions:
            self._solutions[solution.case].append(solution)
        self.comparisons = np.diff(self._starts)
        self.has_feedback = self.comparisons > 0
        self.has_feedback[[case for case in self._solutions if case != NO_CASE]] = True
        if not self.has_feedback.any():
            raise InputError(
                "no case has feedback. Add 'case' statements, and end comparisons with 'in CASE'.",
                code="no-data",
            )
        self.size = round(model.cases.counts[self.has_feedback].sum())
        """The number of cases with feedback. A weighted one counts as that many repeats."""
        self.solutions, self.statements = SolutionSpace(model), statements_of(model)
        self._retrievers: dict[bool, Retriever] = {}
        self._last_voter: tuple[tuple[Retriever, DistanceLike, float], Voter] | None = None
        self._default_sample: _Sample | None = None

    @classmethod
    def of(cls, model: Model) -> "CaseBase":
        """Return the model's case base, which is built once and kept while the model lives."""
        if id(model) not in _fitted:
            _fitted[id(model)] = cls(model)
            weakref.finalize(model, _fitted.pop, id(model), None)
        return _fitted[id(model)]

    def retriever(self, deadline: Deadline, *, scale: bool = True) -> Retriever:
        """Return the retriever. With `scale` it has learned weights, where those predict better.

        Learning gets half of the time. If that runs out, the weights are equal for this call.
        """
        if scale in self._retrievers:
            return self._retrievers[scale]
        found = Retriever(self._model.cases, scale=scale)
        if scale and can_learn_weights(len(found.weights), int(self.has_feedback.sum())):
            try:
                deadline = deadline.share(1 / 2)
                voter, cases, data, evidence = self._sampled(None, MAX_BETA, deadline)
                targets = targets_of(voter, evidence)
                found = with_learned_weights(found, cases, targets, data.counts, deadline)
            except OutOfTimeError:
                return found
        return self._retrievers.setdefault(scale, found)

    def distances(self, problem: Floats, retriever: Retriever) -> Floats:
        """Return the distance from a coded problem to every case.

        A case with no feedback is infinitely far, so that it is never a neighbour.
        """
        return np.where(self.has_feedback, retriever.distances(problem), np.inf)

    def nearest(self, distances: Floats, k: int | None = None) -> Neighbours:
        """Return the nearest cases, as many as it takes for their counts to sum to `k`.

        Tables are often sorted by their numbers, so there the earlier of equally near cases would
        be the cheapest or the dearest. With numbers, such cases share the last places.
        """
        k = usual_k(self.size) if k is None else k
        return nearest_by_count(
            distances, self._model.cases.counts, k, share_ties=bool(self.solutions.ranges)
        )

    def rows(self, cases: Ints) -> Ints:
        """Return the row numbers of these cases' comparisons, case by case."""
        return np.concatenate([self._by_case[self._starts[c] : self._starts[c + 1]] for c in cases])

    def feedback_of(self, cases: Ints, counts: Floats) -> CaseFeedback:
        """Return the feedback of these cases, which are renumbered by their position in `cases`.

        If a case is listed several times, its solutions are repeated but not its comparisons.
        """
        first = np.sort(np.unique(cases, return_index=True)[1])
        data = self._model.comparisons[self.rows(cases[first])]
        renumbered = replace(data, case=np.repeat(first, self.comparisons[cases[first]]))
        known = [(at, s) for at, case in enumerate(cases) for s in self._solutions.get(case, [])]
        return CaseFeedback(
            counts,
            self.solutions.feedback(renumbered),
            np.array([at for at, _ in known], dtype=int),
            self.solutions.rows(self._model.space.stack([each.point for _, each in known])),
            np.array([each.weight / self._model.cases.weights[each.case] for _, each in known]),
        )

    def _sample(self, size: _SampleSize, values: int) -> tuple[Ints, Floats]:
        """Return a sample of the cases, and how many times each of them counts.

        They are taken at equal steps from a list in which each weighted case is repeated. A case
        that counts 2.5 times is in that list three times, and each repeat counts for 2.5 / 3.
        """
        cases = np.flatnonzero(self.has_feedback)
        counts = self._model.cases.counts[cases]
        repeats = np.maximum(1, np.ceil(counts.round(9)))  # scaling may leave 1 as 1 + 2e-16
        ends = repeats.cumsum()
        most = min(size.cases, max(1, _MOST_SHARES // values))
        stride = 1 + max((ends[-1] - 1) // most, int(self.comparisons.sum()) * values // size.cells)
        taken = np.searchsorted(ends[:-1], np.arange(0, ends[-1], stride), side="right")
        return cases[taken], (counts / repeats)[taken]

    def _sampled(self, distance: DistanceLike, max_beta: float, deadline: Deadline) -> _Sample:
        is_default = distance in (None, "weighted") and max_beta == MAX_BETA
        if is_default and self._default_sample:
            return self._default_sample
        grid = vote_grid(self.solutions, is_hamming=is_hamming(distance))
        voter = Voter(distance_for(grid, self._model.distance_weights, distance), max_beta)
        values = len(grid.extended.owners)
        voter.fit(self.feedback_of(*self._sample(_FOR_THE_PRIOR, values)), _FIT_ROUNDS, deadline)
        # Other distances are slow, and their limits are those of the smaller sample.
        size = _FOR_NEIGHBOURS if is_hamming(distance) else _FOR_THE_PRIOR
        cases, counts = self._sample(size, values)
        data = self.feedback_of(cases, counts)
        sample = _Sample(voter, cases, data, voter.evidence(data, deadline))
        self._default_sample = sample if is_default else self._default_sample
        return sample

    def voter(
        self, retriever: Retriever, distance: DistanceLike, max_beta: float, deadline: Deadline
    ) -> Voter:
        """Return a `Voter` that is fitted to this case base, as this retriever sees it.

        The last fit is reused if the arguments are the same. A distance that cannot be hashed may
        have changed since the last call, so its fit is never cached.
        """
        key = retriever, distance, max_beta
        if self._last_voter and self._last_voter[0] == key:
            return self._last_voter[1]
        voter, cases, data, evidence = self._sampled(distance, max_beta, deadline)
        voter = copy(voter)
        left_out = left_out_of(retriever, cases, data.counts, deadline)
        voter.fit_neighbourhoods(data, evidence, left_out)
        if isinstance(distance, Hashable):
            self._last_voter = key, voter
        return voter

    def forecast(
        self, voter: Voter, near: Neighbours, lacking: float, deadline: Deadline
    ) -> Forecast:
        """Return the vote of these neighbours, for a problem `lacking` a share of the features."""
        evidence = voter.evidence(self.feedback_of(near.cases, near.counts), deadline)
        return voter.pool(evidence, near, lacking)

    def ranking_distance(
        self, numbers: Floats, stated: Feasibility, distance: DistanceLike
    ) -> Distance:
        """Return the distance on the grid of what may be recommended, near these ideal numbers."""
        grid = ranking_grid(self.solutions, stated, numbers, is_hamming=is_hamming(distance))
        return distance_for(grid, self._model.distance_weights, distance)


_fitted: dict[int, CaseBase] = {}
