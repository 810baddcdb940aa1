"""Exit statuses."""

from collections.abc import Iterable
from enum import IntEnum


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
