"""Several ways to one answer, which share the time because none is always the quickest."""

from collections.abc import Iterator
from time import perf_counter

Work = Iterator[object]
"""It does a few milliseconds of work for each `next`, and ends when it has nothing left to try."""


class Portfolio:
    """The work that has had the least time goes next."""

    def __init__(self) -> None:
        self._spent: dict[Work, float] = {}

    def __bool__(self) -> bool:
        return bool(self._spent)

    def add(self, work: Work, after: float = 0.0) -> None:
        """It starts once each of the others has had so many seconds more."""
        self._spent[work] = min(self._spent.values(), default=0.0) + after

    def take_one(self) -> None:
        work = min(self._spent, key=self._spent.__getitem__)
        started = perf_counter()
        if next(work, self) is self:
            del self._spent[work]
        else:
            self._spent[work] += perf_counter() - started
