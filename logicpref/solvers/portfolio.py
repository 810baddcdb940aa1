"""An interleaved algorithm portfolio (Gomes and Selman 2001): several methods share one thread.

No search method is always the quickest, so the methods that apply take turns, and each gets an
equal share of the time. With k methods, the answer then takes about k times as long as the best of
them would alone. A method is a generator that yields at the end of each turn. It leaves its result
with the caller, who stops taking turns once there is an answer.
"""

from collections.abc import Callable, Generator, Iterator
from time import perf_counter
from typing import TypeVar

Work = Iterator[object]
"""A method, which takes one turn for each `next` and ends when it has nothing left to try."""

_Result = TypeVar("_Result")


def finished(work: Generator[None, None, _Result]) -> _Result:
    """Run one method to its end, and return its result."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: _Result = end.value
            return result


class Portfolio:
    """Gives the next turn to the method that has used the least time. The first added wins a tie.

    A portfolio is true for as long as some method can take a turn.
    """

    def __init__(self) -> None:
        self._spent: dict[Work, float] = {}
        self._conditions: dict[Work, Callable[[], bool]] = {}

    def __bool__(self) -> bool:
        return bool(self._ready())

    def add(
        self, work: Work, after: float = 0.0, *, only_if: Callable[[], bool] | None = None
    ) -> None:
        """Add a method, which starts once each of the others has had `after` seconds more.

        It is passed over while `only_if` returns False, and makes up for that time afterwards.
        """
        self._spent[work] = min(self._spent.values(), default=0.0) + after
        if only_if:
            self._conditions[work] = only_if

    def take_one(self) -> None:
        """Run one turn. The method that runs may add others."""
        work = min(self._ready(), key=self._spent.__getitem__)
        started = perf_counter()
        if next(work, self) is self:
            del self._spent[work]
        else:
            self._spent[work] += perf_counter() - started

    def _ready(self) -> list[Work]:
        conditions = self._conditions
        return [work for work in self._spent if work not in conditions or conditions[work]()]
