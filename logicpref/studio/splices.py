"""Changes to a text, in the form in which the browser and the server exchange them.

Offsets count UTF-16 code units, as JavaScript does, so a character outside the Basic Multilingual
Plane counts as two.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_UTF_16 = ("utf-16-le", "surrogatepass")


class Splice(NamedTuple):
    """Replace the part of a text from `start` up to `end` with `insert`."""

    start: int
    end: int
    insert: str


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """Apply splices that are in order and do not overlap. All offsets refer to the old text."""
    old, parts, done = text.encode(*_UTF_16), [], 0
    for start, end, insert in splices:
        parts += [old[2 * done : 2 * start], insert.encode(*_UTF_16)]
        done = end
    return b"".join([*parts, old[2 * done :]]).decode(*_UTF_16)


def difference(old: str, new: str) -> Splice:
    """The one splice that turns `old` into `new`.

    It leaves out what they share at both ends, so that a cursor in those parts stays where it is.
    """
    head = _shared_length(old, new)
    tail = _shared_length(old[head:][::-1], new[head:][::-1])
    return Splice(_units(old[:head]), _units(old[: len(old) - tail]), new[head : len(new) - tail])


def _shared_length(one: str, other: str) -> int:
    differences = (at for at, (a, b) in enumerate(zip(one, other)) if a != b)
    return next(differences, min(len(one), len(other)))


def appending(text: str, insert: str) -> Splice:
    end = _units(text)
    return Splice(end, end, insert)


def well_formed(text: str) -> str:
    """Half of a surrogate pair can be pasted but not saved, so it becomes U+FFFD."""
    return _LONE_SURROGATE.sub("\ufffd", text)


def _units(text: str) -> int:
    return len(text.encode(*_UTF_16)) // 2
