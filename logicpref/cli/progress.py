"""Progress on standard error: a bar in a terminal, an occasional line elsewhere."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import Any

from logicpref.cli.output import note
from logicpref.solvers.jobs import Progress

_QUIET_SECONDS = 1.0
_LINE_SECONDS = 5.0


@contextmanager
def progress_shown() -> Iterator[Progress]:
    """Yield a callback that shows progress. It shows nothing during the first second."""
    due = monotonic() + _QUIET_SECONDS
    bar: Any = None

    def report(stage: str, done: int, total: int) -> None:
        nonlocal due, bar
        if monotonic() < due:
            return
        if not sys.stderr.isatty():
            note(f"{stage}: {done:,} of {total:,}")
            due = monotonic() + _LINE_SECONDS
            return
        if bar is None:
            from rich import console, progress

            shown = progress.Progress(console=console.Console(stderr=True), transient=True)
            bar = stack.enter_context(shown)
            bar.add_task(stage)
        bar.update(bar.task_ids[0], description=stage, completed=done, total=total)

    with ExitStack() as stack:
        yield report
