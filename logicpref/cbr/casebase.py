"""The case base: a model's cases, indexed and fitted once for many recommendations.

`CaseBase.of` caches one object for each model. A caller asks it for the `distances` from a problem
to all cases, selects the `nearest` cases, and fetches their feedback with `feedback_of`. `voter`
fits the vote's parameters to a sample of the cases, and caches the result too.
"""

import weakref
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Floats, Ints
from logicpref.base.errors import InputError
from logicpref.cbr.distances import DistanceLike, distance_for
from logicpref.cbr.retrieval import Neighbours, Retriever, nearest, nearest_by_count
from logicpref.cbr.vote.vote import CaseFeedback, Voter, usual_k
from logicpref.model.model import Model
from logicpref.model.parts.cases import Cases, KnownSolution
from logicpref.model.parts.comparisons import NO_CASE
from logicpref.model.parts.feedback import from_comparisons
from logicpref.solvers.deadline import Deadline

# The vote's prior and beta are so few numbers that an even sample of the cases is plenty.
_FITTED_CASES = 300
_FITTED_CELLS = 400_000  # comparisons times variables: about a second
_FIT_ROUNDS = 4  # each round halves the distance to the best fit, so a sixteenth is left


class _Fit(NamedTuple):
    distance: DistanceLike
    max_beta: float
    voter: Voter


class CaseBase:
    """An index of each case's feedback, with cached retrievers and a cached fit of the vote.

    Attributes:
        comparisons: the number of comparisons of each case.
        has_feedback: whether each case has a comparison or a known solution.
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
        self._retrievers: dict[bool, Retriever] = {}
        self._last_fit: _Fit | None = None

    @classmethod
    def of(cls, model: Model) -> "CaseBase":
        """Return the model's case base, which is built once and kept while the model lives."""
        if id(model) not in _fitted:
            _fitted[id(model)] = cls(model)
            weakref.finalize(model, _fitted.pop, id(model), None)
        return _fitted[id(model)]

    def distances(self, problem: Floats, *, scale: bool) -> Floats:
        """Return the distance from a coded problem to every case.

        A case with no feedback is infinitely far, so that it is never a neighbour.
        """
        if scale not in self._retrievers:
            self._retrievers[scale] = Retriever(self._model.cases, scale=scale)
        return np.where(self.has_feedback, self._retrievers[scale].distances(problem), np.inf)

    def nearest(self, distances: Floats, k: int | None = None) -> Neighbours:
        """Return the nearest cases, as many as it takes for their counts to sum to `k`."""
        k = usual_k(self.size) if k is None else k
        return nearest_by_count(distances, self._model.cases.counts, k)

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
            from_comparisons(renumbered),
            np.array([at for at, _ in known], dtype=int),
            self._model.space.stack([each.point for _, each in known]),
            np.array([each.weight / self._model.cases.weights[each.case] for _, each in known]),
        )

    def _sample(self) -> tuple[Ints, Floats]:
        """Return the cases that the vote is fitted to, and how many times each of them counts.

        They are taken at equal steps from a list in which each weighted case is repeated. A case
        that counts 2.5 times is in that list three times, and each repeat counts for 2.5 / 3.
        """
        cases = np.flatnonzero(self.has_feedback)
        counts = self._model.cases.counts[cases]
        repeats = np.maximum(1, np.ceil(counts.round(9)))  # scaling may leave 1 as 1 + 2e-16
        ends = repeats.cumsum()
        cells = int(self.comparisons.sum()) * len(self._model.space)
        stride = 1 + max((ends[-1] - 1) // _FITTED_CASES, cells // _FITTED_CELLS)
        taken = np.searchsorted(ends[:-1], np.arange(0, ends[-1], stride), side="right")
        return cases[taken], (counts / repeats)[taken]

    def _neighbours(self, cases: Ints, counts: Floats) -> dict[int, Neighbours]:
        """Return each of these cases' neighbours among the others, as positions in `cases`."""
        every = self._model.cases
        some = Cases(
            every.features, tuple(every.names[case] for case in cases), every.values[cases]
        )
        retriever, found = Retriever(some), {}
        for at, problem in enumerate(some.values):
            distances = retriever.distances(problem)
            distances[at] = np.inf
            near = nearest(distances, usual_k(len(cases)))
            found[at] = Neighbours(near, distances[near], counts[near])
        return found

    def voter(self, distance: DistanceLike, max_beta: float, deadline: Deadline) -> Voter:
        """Return a `Voter` that is fitted to this case base.

        The last fit is reused if the arguments are the same. A distance that cannot be hashed may
        have changed since the last call, so its fit is never cached.
        """
        last = self._last_fit
        if last and (last.distance, last.max_beta) == (distance, max_beta):
            return last.voter
        sample = self._sample()
        voter = Voter(distance_for(self._model, distance), max_beta)
        data = self.feedback_of(*sample)
        voter.fit(data, _FIT_ROUNDS, deadline)
        voter.fit_neighbourhoods(data, voter.likelihoods(data, deadline), self._neighbours(*sample))
        if isinstance(distance, Hashable):
            self._last_fit = _Fit(distance, max_beta, voter)
        return voter


_fitted: dict[int, CaseBase] = {}
