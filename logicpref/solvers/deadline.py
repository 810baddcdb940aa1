"""Time limits, which every long piece of work is given and passes down.

A public function turns its `timeout` into a `Deadline` with `deadline_for`, or into an `Allowance`
if it runs many searches. Loops call `Deadline.check`, which raises the internal `OutOfTimeError`.
The public function then returns a partial result, or uses `or_undecided` if it has none.
"""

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
    """A moment by which work must end. Any thread can `cancel` it sooner.

    Pass it as a `timeout`, to let several calls share one limit or to stop them at will.

    Args:
        seconds: The time from now until it passes, or None for never.

    Raises:
        InputError: `seconds` is negative, or is not a number.

    Example:
        >>> import logicpref as lp
        >>> deadline = lp.Deadline(60)
        >>> deadline.passed
        False
        >>> deadline.cancel()
        >>> deadline.passed
        True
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
        """Seconds since it was made."""
        return now() - self._start

    def check(self) -> None:
        """Raise the internal `OutOfTimeError` if it has passed."""
        if self.passed:
            raise OutOfTimeError

    def within(self, timeout: "Timeout") -> "Deadline":
        """Return a deadline that starts now, and passes when this one or the timeout does."""
        inner = deadline_for(timeout)
        inner._end = min(inner._end, self._end)
        inner._made_from += (self, *self._made_from)
        return inner

    def share(self, fraction: float) -> "Deadline":
        """Return a deadline with this fraction of the remaining time, for a first attempt."""
        return self.within(self.remaining * fraction)

    def with_grace(self) -> "Deadline":
        """Return a deadline that leaves at least one second, unless this one is cancelled.

        It is for a step that is nearly always quick, and without which there is no result at all.
        """
        longer = self.within(None)
        longer._end = max(self._end, now() + _GRACE_SECONDS)
        return longer

    def shorten(self, seconds: float) -> None:
        """End no later than so many seconds from now."""
        self._end = min(self._end, now() + seconds)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle it as a time of day, since another process has another clock."""
        return _at_time_of_day, (time.time() + self.remaining,)


def _at_time_of_day(end: float) -> Deadline:
    return Deadline(max(0.0, end - time.time()))


Timeout = float | Deadline | None
"""What public functions take: seconds from the call, a deadline, or no limit."""

_GRACE_SECONDS = 1.0  # the overrun that docs/limits.md allows


def deadline_for(timeout: Timeout) -> Deadline:
    """Return the deadline of one public call. Changing it never affects the caller's own."""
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
        """Return the deadline of a search that starts now."""
        return self.total.within(self._each)


@contextmanager
def or_undecided(before: str) -> Iterator[None]:
    """Turn running out of time into `UndecidedError`, for work that has no partial result."""
    try:
        yield
    except OutOfTimeError:
        raise UndecidedError(f"time ran out before {before}. Allow more time.") from None
