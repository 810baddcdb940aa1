"""Every error that logicpref raises, and the places in a file that they point to."""

import reprlib
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from numbers import Integral, Real
from types import UnionType
from typing import NamedTuple
from unicodedata import combining, east_asian_width

_EXCERPT = 100


class Place(NamedTuple):
    """A spot in a file. Lines and columns count from 1; 0 means not known."""

    file: str
    line: int = 0
    column: int = 0
    width: int = 1
    text: str = ""

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)

    def excerpt(self) -> list[str]:
        """The line around the spot, and a caret under it."""
        if not (self.text and self.column):
            return []
        text = "".join(char if char.isprintable() else " " for char in self.text)
        at = self.column - 1
        start = max(0, at - _EXCERPT // 2) if at > _EXCERPT - 20 else 0
        end = start + _EXCERPT
        before = ("..." if start else "") + text[start:at]
        shown = before + text[at:end] + ("..." if len(text) > end else "")
        marked = text[at : min(at + self.width, end)]
        return [shown.rstrip(), " " * _cells(before) + "^" * max(1, _cells(marked))]


def _cells(text: str) -> int:
    return sum(2 if east_asian_width(char) in "WF" else not combining(char) for char in text)


@dataclass(frozen=True)
class Problem:
    """One error or warning: what is wrong, how to mend it, and where."""

    message: str
    place: Place | None = None

    def __str__(self) -> str:
        if self.place is None:
            return self.message
        return "\n  ".join([f"{self.place}: {self.message}", *self.place.excerpt()])


class LogicprefError(Exception):
    """The root of every error that logicpref raises."""


class InputError(LogicprefError, ValueError):
    """A file or an argument is wrong. `problems` lists each fault that was found."""

    def __init__(self, what: str | Iterable[Problem], place: Place | None = None) -> None:
        self.problems = (Problem(what, place),) if isinstance(what, str) else tuple(what)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))

    def at(self, place: Place) -> "InputError":
        """The same error, with `place` for each problem that has none."""
        return type(self)(Problem(p.message, p.place or place) for p in self.problems)


class LimitError(InputError):
    """The input is past one of the stated limits."""


class UndecidedError(LogicprefError):
    """A result that is neither yes nor no was used as a bool, or time ran out with none."""


class NoFitError(LogicprefError):
    """No net entails all the comparisons. One does without those numbered in `rows`, from 0."""

    def __init__(self, message: str, rows: tuple[int, ...] = ()) -> None:
        super().__init__(message)
        self.rows = rows


class InfeasibleError(LogicprefError):
    """The constraints leave no outcome. `places` holds a minimal set of them that clash."""

    def __init__(self, message: str, places: tuple[Place, ...] = ()) -> None:
        super().__init__(message)
        self.places = places


class CrossCheckError(LogicprefError):
    """clingo disagrees with another engine. This is a bug in logicpref."""


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else lists a few."""
    folded = {choice.casefold(): choice for choice in islice(known, 5000)}
    if close := get_close_matches(name[:100].casefold(), folded, n=1):
        return f"Did you mean {folded[close[0]]!r}?"
    return f"Choose from {listing(map(repr, folded.values()))}." if folded else "There is none."


def listing(items: Iterable[object], most: int = 8) -> str:
    """The items with commas between them, cut short after `most`."""
    words = [str(item) for item in items]
    more = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + more


def count(number: int, noun: str) -> str:
    """'1 rule', '2 rules'."""
    plural = {"query": "queries", "person": "people"}.get(noun, noun + "s")
    return f"{number:,} {noun if number == 1 else plural}"


def require_choice(what: str, value: str, choices: Iterable[str]) -> None:
    """Refuse an argument that is not one of its choices."""
    known = list(choices)
    if value not in known:
        raise InputError(f"there is no {what} {value!r}. {suggest(str(value), known)}")


def require_range(what: str, value: float, low: float, high: float = float("inf")) -> None:
    """Refuse a number outside `low..high`, and NaN."""
    require_type(what, value, Real, "a number")
    if not low <= value <= high:
        span = f"at least {low:g}" if high == float("inf") else f"between {low:g} and {high:g}"
        raise InputError(f"{what} must be {span}, not {value}.")


def require_whole(what: str, value: int, low: float, high: float = float("inf")) -> None:
    require_type(what, value, Integral, "a whole number")
    require_range(what, value, low, high)


def require_type(what: str, value: object, kind: type | UnionType, wanted: str) -> None:
    if not isinstance(value, kind):
        raise InputError(f"{what} must be {wanted}, not {reprlib.repr(value)}.")
