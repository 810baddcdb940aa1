"""A model's cases, prepared once for many recommendations."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from logicpref.cbr.distances import DistanceLike, distance_for
from logicpref.cbr.feedback import from_comparisons
from logicpref.cbr.retrieval import Retriever
from logicpref.cbr.vote import Memory, Voter
from logicpref.errors import InputError
from logicpref.model.arrays import Floats, Ints
from logicpref.model.document import Model
from logicpref.model.space import Point

_FITTED_CASES = 300
_FITTED_CELLS = 400_000
_FIT_ROUNDS = 4


class CaseBase:
    def __init__(self, model: Model) -> None:
        self._model = model
        case_of = model.comparisons.case
        self._by_case = np.argsort(case_of, kind="stable")
        self._starts = np.searchsorted(case_of[self._by_case], np.arange(len(model.cases) + 1))
        self._solutions: dict[int, list[Point]] = defaultdict(list)
        for case, point in model.cases.solutions:
            self._solutions[case].append(point)
        self.comparisons = np.diff(self._starts)
        self.useful = self.comparisons > 0
        self.useful[[case for case in self._solutions if case >= 0]] = True
        if not self.useful.any():
            raise InputError(
                "no case has feedback. Add 'case' statements, and end comparisons with 'in CASE'."
            )

    @classmethod
    def of(cls, model: Model) -> "CaseBase":
        return model.derived("case base", lambda: cls(model))

    def distances(self, problem: Floats, *, scale: bool) -> Floats:
        """To every case. One with no feedback has nothing to teach, and is infinitely far."""
        model = self._model
        retriever = model.derived(("retriever", scale), lambda: Retriever(model.cases, scale=scale))
        return np.where(self.useful, retriever.distances(problem), np.inf)

    def rows(self, cases: Ints) -> Ints:
        """The comparisons of these cases, case by case."""
        return np.concatenate([self._by_case[self._starts[c] : self._starts[c + 1]] for c in cases])

    def memory(self, cases: Ints) -> Memory:
        data = self._model.comparisons[self.rows(cases)]
        renumbered = replace(data, case=np.repeat(np.arange(len(cases)), self.comparisons[cases]))
        known = [(at, p) for at, case in enumerate(cases) for p in self._solutions.get(case, [])]
        return Memory(
            len(cases),
            from_comparisons(renumbered),
            np.array([at for at, _ in known], dtype=int),
            self._model.space.stack([point for _, point in known]),
        )

    def voter(self, distance: DistanceLike, max_beta: float) -> Voter:
        """Its prior and beta are so few numbers that an even sample of the cases is plenty."""

        def fitted() -> Voter:
            cases = np.flatnonzero(self.useful)
            cells = int(self.comparisons.sum()) * len(self._model.space)
            stride = 1 + max((len(cases) - 1) // _FITTED_CASES, cells // _FITTED_CELLS)
            voter = Voter(distance_for(self._model, distance), max_beta)
            voter.fit(self.memory(cases[::stride]), _FIT_ROUNDS)
            return voter

        return self._model.derived(("voter", distance, max_beta), fitted)
