"""A model's cases, fitted once for many recommendations."""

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
from logicpref.cbr.vote.vote import Memory, Voter, usual_k
from logicpref.model.model import Model
from logicpref.model.parts.cases import Cases, KnownSolution
from logicpref.model.parts.comparisons import NO_CASE
from logicpref.model.parts.feedback import from_comparisons
from logicpref.solvers.deadline import Deadline

# The vote's prior and beta are so few numbers that an even sample of the cases is plenty.
_FITTED_CASES = 300
_FITTED_CELLS = 400_000  # comparisons times variables: about a second
_FIT_ROUNDS = 4  # each goes half of the way, so this leaves a sixteenth


class _Fit(NamedTuple):
    distance: DistanceLike
    max_beta: float
    voter: Voter


class CaseBase:
    """Which comparisons each case has, how features are scaled, and the vote's prior and beta."""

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
        self.useful = self.comparisons > 0
        self.useful[[case for case in self._solutions if case != NO_CASE]] = True
        if not self.useful.any():
            raise InputError(
                "no case has feedback. Add 'case' statements, and end comparisons with 'in CASE'.",
                code="no-data",
            )
        self.size = round(model.cases.counts[self.useful].sum())
        """The number of cases with feedback. A weighted one counts as that many repeats."""
        self._retrievers: dict[bool, Retriever] = {}
        self._last_fit: _Fit | None = None

    @classmethod
    def of(cls, model: Model) -> "CaseBase":
        """The same object for as long as the model lives."""
        if id(model) not in _fitted:
            _fitted[id(model)] = cls(model)
            weakref.finalize(model, _fitted.pop, id(model), None)
        return _fitted[id(model)]

    def distances(self, problem: Floats, *, scale: bool) -> Floats:
        """To every case. One with no feedback has nothing to teach, and is infinitely far."""
        if scale not in self._retrievers:
            self._retrievers[scale] = Retriever(self._model.cases, scale=scale)
        return np.where(self.useful, self._retrievers[scale].distances(problem), np.inf)

    def nearest(self, distances: Floats, k: int | None = None) -> Neighbours:
        """The nearest cases, until they count `k` times together."""
        k = usual_k(self.size) if k is None else k
        return nearest_by_count(distances, self._model.cases.counts, k)

    def rows(self, cases: Ints) -> Ints:
        """The comparisons of these cases, case by case."""
        return np.concatenate([self._by_case[self._starts[c] : self._starts[c + 1]] for c in cases])

    def memory(self, cases: Ints, counts: Floats) -> Memory:
        """If a case is listed several times, its solutions are repeated but not its comparisons."""
        first = np.sort(np.unique(cases, return_index=True)[1])
        data = self._model.comparisons[self.rows(cases[first])]
        renumbered = replace(data, case=np.repeat(first, self.comparisons[cases[first]]))
        known = [(at, s) for at, case in enumerate(cases) for s in self._solutions.get(case, [])]
        return Memory(
            counts,
            from_comparisons(renumbered),
            np.array([at for at, _ in known], dtype=int),
            self._model.space.stack([each.point for _, each in known]),
            np.array([each.weight / self._model.cases.weights[each.case] for _, each in known]),
        )

    def _sample(self) -> tuple[Ints, Floats]:
        """The cases that the vote is fitted to, and how many times each of them counts.

        They are taken at equal steps from a list in which each weighted case is repeated. A case
        that counts 2.5 times is in that list three times, and each repeat counts for 2.5 / 3.
        """
        cases = np.flatnonzero(self.useful)
        counts = self._model.cases.counts[cases]
        repeats = np.maximum(1, np.ceil(counts.round(9)))  # scaling may leave 1 as 1 + 2e-16
        ends = repeats.cumsum()
        cells = int(self.comparisons.sum()) * len(self._model.space)
        stride = 1 + max((ends[-1] - 1) // _FITTED_CASES, cells // _FITTED_CELLS)
        taken = np.searchsorted(ends[:-1], np.arange(0, ends[-1], stride), side="right")
        return cases[taken], (counts / repeats)[taken]

    def _neighbours(self, cases: Ints, counts: Floats) -> dict[int, Neighbours]:
        """Of each of these cases among the others, all by their positions here."""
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
        """The last one is kept, unless its distance is an object that says it may change."""
        last = self._last_fit
        if last and (last.distance, last.max_beta) == (distance, max_beta):
            return last.voter
        sample = self._sample()
        voter = Voter(distance_for(self._model, distance), max_beta)
        memory = self.memory(*sample)
        voter.fit(memory, _FIT_ROUNDS, deadline)
        voter.fit_neighbourhoods(memory, voter.odds(memory, deadline), self._neighbours(*sample))
        if isinstance(distance, Hashable):
            self._last_fit = _Fit(distance, max_beta, voter)
        return voter


_fitted: dict[int, CaseBase] = {}
