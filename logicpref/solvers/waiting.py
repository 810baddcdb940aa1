"""Runs a solver in a thread, so that both the deadline and Ctrl-C can stop it.

Python cannot handle a signal while the main thread is inside a solver's native code. So the solver
runs in another thread, while the main one polls the deadline and calls the solver's `stop`.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import TypeVar

from logicpref.base.errors import OutOfTimeError
from logicpref.solvers import interrupts
from logicpref.solvers.deadline import Deadline

T = TypeVar("T")


_POLL_SECONDS = 0.05  # too short for a person to notice, and too long to cost anything
_POLLS_TO_STOP = 10  # clingo cannot be stopped while it grounds, and is left behind after these


def run_stoppable(work: Callable[[], T], stop: Callable[[], object], deadline: Deadline) -> T:
    """Return the result of `work`, or raise `OutOfTimeError` if it had to be stopped."""
    with _running(work, stop, deadline) as future:
        if not future.done():
            raise OutOfTimeError
    return future.result()


def run_anytime(work: Callable[[], T], stop: Callable[[], object], deadline: Deadline) -> T:
    """Return the result of `work`, for a solver that returns what it knows when stopped."""
    with _running(work, stop, deadline) as future:
        pass
    if not future.done():
        raise OutOfTimeError
    return future.result()


@contextmanager
def _running(
    work: Callable[[], T], stop: Callable[[], object], deadline: Deadline
) -> Iterator[Future[T]]:
    """Run `work` in a thread until it is done or time is up, and stop it on the way out."""
    interrupts.watch()
    deadline.check()
    pool = ThreadPoolExecutor(1, thread_name_prefix=interrupts.SOLVER_THREAD)
    future = pool.submit(work)
    try:
        while not (future.done() or deadline.passed):
            wait([future], min(_POLL_SECONDS, deadline.remaining))
        yield future
    finally:
        # A solver that has not quite started misses a stop, so repeat it.
        for _ in range(_POLLS_TO_STOP):
            if future.done():
                break
            stop()
            wait([future], _POLL_SECONDS)
        pool.shutdown(wait=False)
