"""Long tasks: running their pieces in parallel, and saying how far they are."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from logicpref.errors import require_range

T = TypeVar("T")

_BATCHES_PER_JOB = 3

Progress = Callable[[str, int, int], None]
"""Told the stage of a long task, how much of it is done, and out of what."""


def quietly(stage: str, done: int, total: int) -> None:
    """The `Progress` that shows nothing."""


def run_jobs(
    function: Callable[..., T],
    calls: Sequence[tuple[Any, ...]],
    jobs: int,
    progress: Progress = quietly,
    stage: str = "running",
) -> Iterator[T]:
    """`function(*call)` for each call, in order."""
    require_range("the number of jobs", jobs, 1)
    if min(jobs, len(calls)) > 1:
        from joblib import Parallel, delayed

        pool = Parallel(min(jobs, len(calls)), return_as="generator")
        results = pool(delayed(function)(*call) for call in calls)
    else:
        results = (function(*call) for call in calls)
    for done, result in enumerate(results, 1):
        progress(stage, done, len(calls))
        yield result


def run_batches(
    function: Callable[..., T], shared: tuple[Any, ...], calls: Sequence[tuple[Any, ...]], jobs: int
) -> Iterator[T]:
    """`function(*shared, *call)` for each call, in order. `shared` is sent once for each batch."""
    size = 1 + len(calls) // (_BATCHES_PER_JOB * jobs) if jobs > 1 else 1
    batches = [(function, shared, calls[at : at + size]) for at in range(0, len(calls), size)]
    for results in run_jobs(_run_batch, batches, jobs):
        yield from results


def _run_batch(
    function: Callable[..., T], shared: tuple[Any, ...], calls: Sequence[tuple[Any, ...]]
) -> list[T]:
    return [function(*shared, *call) for call in calls]
