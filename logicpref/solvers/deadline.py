"""Time limits, and a way to wait for a solver that Ctrl-C and the clock can both break."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from math import inf
from time import perf_counter
from typing import TypeVar

from logicpref.errors import UndecidedError, require_range

T = TypeVar("T")

_POLL = 0.05
_GRACE = 0.5


class OutOfTimeError(Exception):
    """A deadline passed. Public functions turn this into `unknown` or a best-so-far result."""


def require_timeout(seconds: float | None) -> None:
    if seconds is not None:
        require_range("the timeout", seconds, 0)


class Deadline:
    """The moment `seconds` from now; None is never."""

    def __init__(self, seconds: float | None = None) -> None:
        require_timeout(seconds)
        self._start = perf_counter()
        self._end = inf if seconds is None else self._start + seconds

    @property
    def elapsed(self) -> float:
        return perf_counter() - self._start

    @property
    def remaining(self) -> float:
        return max(0.0, self._end - perf_counter())

    @property
    def passed(self) -> bool:
        return perf_counter() >= self._end

    def shorten(self, seconds: float) -> None:
        """End no later than so many seconds from now."""
        self._end = min(self._end, perf_counter() + seconds)

    def share(self, fraction: float) -> "Deadline":
        return Deadline(self.remaining * fraction)

    def at_least(self, seconds: float) -> "Deadline":
        """For a step without which there is no result at all, and which is nearly always quick."""
        return Deadline(max(self.remaining, seconds))

    def check(self) -> None:
        if perf_counter() >= self._end:
            raise OutOfTimeError


@contextmanager
def or_undecided(before: str) -> Iterator[None]:
    """For work that has no partial result: running out of time becomes a public error."""
    try:
        yield
    except OutOfTimeError:
        raise UndecidedError(
            f"time ran out before {before}. Allow more with the timeout."
        ) from None


def run_stoppable(work: Callable[[], T], stop: Callable[[], object], deadline: Deadline) -> T:
    """Run `work` in a thread, so that this one stays free to see the deadline and Ctrl-C.

    Either of them calls `stop`, and the result of stopped work is never returned.
    """
    deadline.check()
    pool = ThreadPoolExecutor(1, thread_name_prefix="solver")
    future = pool.submit(work)
    try:
        while not wait([future], min(_POLL, deadline.remaining)).done:
            deadline.check()
        return future.result()
    finally:
        # A solver that has not quite started misses a stop, so repeat it.
        grace = Deadline(_GRACE)
        while not (future.done() or grace.passed):
            stop()
            wait([future], _POLL)
        pool.shutdown(wait=False)
