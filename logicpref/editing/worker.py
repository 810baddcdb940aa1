"""Runs slow work in a thread beside an asyncio event loop.

Starting a job makes the previous one stale and cancels its deadline, which the solvers watch.
Results are delivered in the event loop, and staleness is tested there, so an old result can never
replace a newer one.
"""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import ParamSpec
from weakref import WeakSet

from logicpref.base.errors import OutOfTimeError
from logicpref.solvers.deadline import Deadline

P = ParamSpec("P")

_workers: WeakSet["Worker"] = WeakSet()


def drop_all_work() -> None:
    """Cancel every job. Call this before the process ends.

    The process waits for these threads, since a solver must not be freed while it is in use.
    """
    for worker in list(_workers):
        worker.drop()


class Job:
    """What a piece of work is given: the `deadline` that ends it, and a way to report."""

    def __init__(self) -> None:
        self.deadline = Deadline()
        self.is_stale = False
        self._loop = asyncio.get_running_loop()

    def report(self, receive: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> None:
        """Call a function in the event loop, unless the job is stale by then."""

        def deliver() -> None:
            if not self.is_stale:
                receive(*args, **kwargs)

        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(deliver)


class Worker:
    """Runs one job at a time in a thread.

    `on_busy` gets True at its start, and False at its end.
    """

    def __init__(self, on_busy: Callable[[bool], object] = lambda _: None) -> None:
        self._on_busy = on_busy
        self._job: Job | None = None
        self._running = threading.Lock()
        _workers.add(self)

    def start(self, work: Callable[[Job], object], delay: float = 0) -> None:
        """Replace any earlier job with this one, which starts after `delay` seconds.

        A job that is replaced during its delay does no work at all.
        """
        self.drop()
        self._job = Job()
        self._on_busy(True)
        thread = threading.Thread(target=self._run, args=(work, self._job))
        asyncio.get_running_loop().call_later(delay, thread.start)

    def stop(self) -> None:
        """End the job as if its time were up. It still reports what it has found."""
        if self._job:
            self._job.deadline.cancel()

    def drop(self) -> None:
        """End the job, and discard anything that it still reports."""
        self.stop()
        if self._job:
            self._job.is_stale = True

    def _run(self, work: Callable[[Job], object], job: Job) -> None:
        with self._running, suppress(OutOfTimeError):
            try:
                if not job.is_stale:
                    work(job)
            finally:
                job.report(self._on_busy, False)
