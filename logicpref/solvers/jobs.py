"""Runs the pieces of a long task in parallel with joblib, and reports progress.

Results come back in the order of the calls. With one job and no cluster, everything runs in this
process, and joblib is not imported.
"""

import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import starmap
from typing import Any, TypeVar
from warnings import catch_warnings

from logicpref.base.arguments import require_whole
from logicpref.solvers.cluster import cluster_cores

T = TypeVar("T")

_BATCHES_PER_JOB = 3  # enough to even out the load, and few enough that sending a model is cheap

Progress = Callable[[str, int, int], None]
"""A callback that gets the stage of a long task, the units of work done, and their total."""


def quietly(stage: str, done: int, total: int) -> None:
    """The `Progress` that shows nothing."""


def is_parallel(jobs: int) -> bool:
    """Return whether work goes to other processes. On a cluster it always does."""
    return jobs > 1 or cluster_cores() is not None


def run_jobs(
    function: Callable[..., T],
    calls: Sequence[tuple[Any, ...]],
    jobs: int,
    progress: Progress = quietly,
    stage: str = "running",
) -> Iterator[T]:
    """Yield `function(*call)` for each call, in order, from up to `jobs` processes."""
    require_whole("the number of jobs", jobs, 1)
    workers = -1 if cluster_cores() else min(jobs, len(calls), os.cpu_count() or 1)
    is_alone = workers == 1 or not calls
    results = starmap(function, calls) if is_alone else _in_workers(function, calls, workers)
    for done, result in enumerate(results, 1):
        progress(stage, done, len(calls))
        yield result


def _in_workers(
    function: Callable[..., T], calls: Sequence[tuple[Any, ...]], workers: int
) -> Iterator[T]:
    """Yield the results from joblib. With `workers` at -1, it uses all that it has."""
    from joblib import Parallel, delayed

    with _ctrl_c_held_back():
        results = Parallel(workers, return_as="generator")(delayed(function)(*c) for c in calls)
    try:
        for result in results:  # noqa: UP028 - `yield from` would close it with a warning
            yield result
    finally:
        with catch_warnings(action="ignore"):
            results.close()


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Block Ctrl-C while workers start, so that only this process ever handles it."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    # Starting this helper process lets signals through again, so it must not start in between.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def run_batches(
    function: Callable[..., T], shared: tuple[Any, ...], calls: Sequence[tuple[Any, ...]], jobs: int
) -> Iterator[T]:
    """Yield `function(*shared, *call)` for each call, sending `shared` once for each batch."""
    require_whole("the number of jobs", jobs, 1)
    workers = cluster_cores() or jobs
    size = 1 + len(calls) // (_BATCHES_PER_JOB * workers) if is_parallel(jobs) else 1
    batches = [(function, shared, calls[at : at + size]) for at in range(0, len(calls), size)]
    for results in run_jobs(_run_batch, batches, jobs):
        yield from results


def _run_batch(
    function: Callable[..., T], shared: tuple[Any, ...], calls: Sequence[tuple[Any, ...]]
) -> list[T]:
    return [function(*shared, *call) for call in calls]
