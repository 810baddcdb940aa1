"""The deadline that every long piece of work is given, and passes down."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from typing import Any

from logicpref.base.arguments import require_range
from logicpref.base.errors import OutOfTimeError, UndecidedError
from logicpref.solvers import interrupts

now = time.perf_counter
"""The one clock that deadlines read. Tests put their own here."""


class Deadline:
    """The moment `seconds` from now, or never. Any thread can `cancel` it sooner.

    Give it wherever a timeout goes, to let several calls share one limit or to stop them at will.
    """

    def __init__(self, seconds: float | None = None) -> None:
        if seconds is not None:
            require_range("the timeout", seconds, 0)
        self._start = now()
        self._end = inf if seconds is None else self._start + seconds
        self._cancelled = False
        self._made_from: tuple[Deadline, ...] = ()

    def cancel(self) -> None:
        """Make it pass now. Work then ends as it does when time runs out."""
        self._cancelled = True

    @property
    def remaining(self) -> float:
        """Seconds until it passes."""
        for deadline in (self, *self._made_from):
            if deadline._cancelled:
                return 0.0
        return max(0.0, self._end - now())

    @property
    def passed(self) -> bool:
        """Whether time is up, or it was cancelled."""
        interrupts.raise_if_lost()
        return not self.remaining

    @property
    def elapsed(self) -> float:
        return now() - self._start

    def check(self) -> None:
        if self.passed:
            raise OutOfTimeError

    def within(self, timeout: "Timeout") -> "Deadline":
        """A deadline that starts now, and passes when this one or the timeout does."""
        inner = deadline_for(timeout)
        inner._end = min(inner._end, self._end)
        inner._made_from += (self, *self._made_from)
        return inner

    def share(self, fraction: float) -> "Deadline":
        """For a first attempt, which must leave time for the next."""
        return self.within(self.remaining * fraction)

    def with_grace(self) -> "Deadline":
        """For a step without which there is no result at all, and which is nearly always quick."""
        longer = self.within(None)
        longer._end = max(self._end, now() + _GRACE_SECONDS)
        return longer

    def shorten(self, seconds: float) -> None:
        """End no later than so many seconds from now."""
        self._end = min(self._end, now() + seconds)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process has another clock, so a deadline travels as a time of day."""
        return _at_time_of_day, (time.time() + self.remaining,)


def _at_time_of_day(end: float) -> Deadline:
    return Deadline(max(0.0, end - time.time()))


Timeout = float | Deadline | None
"""What public functions take: seconds from the call, a deadline, or no limit."""

_GRACE_SECONDS = 1.0  # the overrun that docs/limits.md allows


def deadline_for(timeout: Timeout) -> Deadline:
    """The deadline of one public call. Nothing that is done to it changes the caller's own."""
    return timeout.within(None) if isinstance(timeout, Deadline) else Deadline(timeout)


class Allowance:
    """The time for a job of many searches: `timeout` for each, and `total_timeout` for them all."""

    def __init__(self, timeout: Timeout, total_timeout: Timeout = None) -> None:
        self.total = deadline_for(total_timeout)
        self._each = timeout
        if isinstance(timeout, Deadline):
            self.total = self.total.within(timeout)
        elif timeout is not None:
            require_range("the timeout", timeout, 0)

    def start(self) -> Deadline:
        """The deadline of a search that starts now."""
        return self.total.within(self._each)


@contextmanager
def or_undecided(before: str) -> Iterator[None]:
    """For work that has no partial result: running out of time becomes a public error."""
    try:
        yield
    except OutOfTimeError:
        raise UndecidedError(f"time ran out before {before}. Allow more time.") from None
