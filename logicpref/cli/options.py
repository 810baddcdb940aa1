"""Arguments that several commands share, so that one idea has one flag. And the exit statuses."""

from collections.abc import Iterable
from enum import IntEnum

import click

from logicpref.limits import DEFAULT_TIMEOUT


class Status(IntEnum):
    DONE = 0
    FAILED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    INTERRUPTED = 130
    PIPE_CLOSED = 141


def worst(statuses: Iterable[Status]) -> Status:
    """A failure outranks something undecided."""
    return min((status for status in statuses if status), default=Status.DONE)


files = click.argument("files", metavar="FILE...", nargs=-1, required=True)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
timeout = click.option(
    "--timeout",
    type=float,
    default=DEFAULT_TIMEOUT,
    metavar="SECONDS",
    help="Time limit of each search; inf is none.",
)
