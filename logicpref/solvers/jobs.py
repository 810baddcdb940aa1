"""Long tasks: running their pieces in parallel, and saying how far they are."""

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
"""Told the stage of a long task, how much of it is done, and out of what."""


def quietly(stage: str, done: int, total: int) -> None:
    """The `Progress` that shows nothing."""


def is_parallel(jobs: int) -> bool:
    """Whether work goes to other processes. On a cluster it does, whatever `jobs` says."""
    return jobs > 1 or cluster_cores() is not None


def run_jobs(
    function: Callable[..., T],
    calls: Sequence[tuple[Any, ...]],
    jobs: int,
    progress: Progress = quietly,
    stage: str = "running",
) -> Iterator[T]:
    """`function(*call)` for each call, in order."""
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
    """With -1 workers, all that there are."""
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
    """Workers that start in here never see Ctrl-C. This process sees it later, and ends them."""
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
    """`function(*shared, *call)` for each call, in order. `shared` is sent once for each batch."""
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
