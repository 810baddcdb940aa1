"""An error or a warning, and the place in a file that it points to.

Readers and `check` collect `Problem` objects. The command line prints them with an excerpt, and the
editors underline their spans.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple
from unicodedata import combining, east_asian_width

from logicpref.base.phrases import listing

Code = Literal[
    # Errors
    "syntax",
    "unknown-name",
    "duplicate",
    "bad-number",
    "bad-outcome",
    "bad-statement",
    "rule-cycle",
    "limit",
    "file",
    "bad-csv",
    "bad-xml",
    "bad-arff",
    "bad-uvl",
    "bad-dimacs",
    "bad-proof",
    "no-data",
    "bad-argument",
    # Warnings
    "unordered-variable",
    "missing-rule",
    "dead-rule",
    "idle-parent",
    "idle-priority",
    "split-priority",
    "dead-constraint",
    "dead-value",
    "spelled-alike",
    "infeasible",
    "against-utility",
    "self-comparison",
    "contradicted-comparison",
    "inconsistent",
    "unchecked",
    "failed-expectation",
]
"""The kind of a problem. Messages may be reworded; these stay. docs/problems.md explains each."""

FOR_SEVERAL_PEOPLE = (
    "If several people disagree, give each one's wishes to 'agree' as a member, and leave them out "
    "of any shared file."
)
"""Advice for files that contradict each other."""

_EXCERPT = 100  # characters of a long line that are shown
_AFTER_CARET = 20  # and how many of them at least follow the caret


class Span(NamedTuple):
    """From one character up to, but not including, another. Lines and columns count from 1."""

    line: int
    column: int
    end_line: int
    end_column: int


class Place(NamedTuple):
    """A spot in a file. Lines and columns count from 1; 0 means not known."""

    file: str
    line: int = 0
    column: int = 0
    width: int = 1
    text: str = ""

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)

    @property
    def span(self) -> Span | None:
        """The characters that it covers: the whole line if no column is known, or else None."""
        if not self.line:
            return None
        if not self.column:
            return Span(self.line, 1, self.line + 1, 1)
        return Span(self.line, self.column, self.line, self.column + self.width)

    def excerpt(self) -> list[str]:
        """Return the line around the place, and a line with carets under the place itself."""
        if not (self.text and self.column):
            return []
        text = "".join(char if char.isprintable() else " " for char in self.text)
        at = self.column - 1
        start = at - _EXCERPT // 2 if at > _EXCERPT - _AFTER_CARET else 0
        end = start + _EXCERPT
        before = ("..." if start else "") + text[start:at]
        shown = before + text[at:end] + ("..." if len(text) > end else "")
        marked = text[at : min(at + self.width, end)]
        return [shown.rstrip(), " " * _cells(before) + "^" * max(1, _cells(marked))]


def lines_of(places: Iterable[Place], seen_from: Iterable[Place | None] = ()) -> str:
    """Return words such as 'lines 3, 7', with the files' names if several files are involved.

    `seen_from` has any other places whose files the reader may have in mind, such as the place of
    the message itself.
    """
    lines = sorted({(place.file, place.line) for place in places})
    if len({file for file, _ in lines} | {place.file for place in seen_from if place}) > 1:
        return listing(f"{file}:{line}" for file, line in lines)
    return f"line{'s' * (len(lines) > 1)} {listing(line for _, line in lines)}"


def _cells(text: str) -> int:
    """Return how many columns the text takes in a terminal."""
    return sum(2 if east_asian_width(char) in "WF" else not combining(char) for char in text)


@dataclass(frozen=True)
class Problem:
    """One error or warning: what is wrong and how to mend it, where, and of what kind."""

    message: str
    place: Place | None = None
    code: Code = "bad-argument"

    @property
    def span(self) -> Span | None:
        return self.place.span if self.place else None

    def __str__(self) -> str:
        if self.place is None:
            return str(self.message)
        return "\n  ".join([f"{self.place}: {self.message}", *self.place.excerpt()])

    def to_json(self) -> dict[str, Any]:
        return {
            "message": self.message,
            "file": self.place.file if self.place else None,
            "line": self.place.line if self.place else None,
            "code": self.code,
            "span": self.span._asdict() if self.span else None,
        }
