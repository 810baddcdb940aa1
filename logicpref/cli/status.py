"""Exit statuses."""

from collections.abc import Iterable
from enum import IntEnum


class Status(IntEnum):
    """The exit status of a command. docs/commands.md says when each is used."""

    DONE = 0
    FAILED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    INTERRUPTED = 130
    PIPE_CLOSED = 141


def worst(statuses: Iterable[Status]) -> Status:
    """Return the most serious status. A failure is more serious than an undecided result."""
    return min((status for status in statuses if status), default=Status.DONE)
