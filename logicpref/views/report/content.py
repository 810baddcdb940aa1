"""What a report says, as plain text. The templates add only markup, headings and a key."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

NOT_KNOWN = "not known"


class Point(NamedTuple):
    """One line of a list. Its `lead` is stressed, and its `rest` follows with no space added."""

    lead: str
    rest: str
    details: Sequence[str] = ()


class Section(NamedTuple):
    """A list under a heading, with a sentence on how to read it."""

    heading: str
    key: str
    points: Sequence[Point]


class Entry(NamedTuple):
    """One item of the list.

    Attributes:
        name: What it is called.
        reason: What it is there for.
        remarks: Sentences on anything else that the reader should know, such as a blank.
        gives_up: Where other items of the list are better.
        texts: Its cells that are too long for a table, such as a link.
    """

    name: str
    reason: str
    remarks: Sequence[str]
    gives_up: Sequence[Point]
    texts: Sequence[Point]


class Value(NamedTuple):
    """One cell of the table. Its `text` is None if it is not known."""

    text: str | None
    is_best: bool = False


class Row(NamedTuple):
    """A row of the table, with a value for each entry."""

    name: str
    values: Sequence[Value]

    @property
    def longest_word(self) -> int:
        """The most characters that should stay together on one line."""
        words = (word for value in self.values for word in (value.text or "").split())
        return max(map(len, words), default=1)


@dataclass(frozen=True)
class Report:
    """A whole report. Any of its lists may be empty, and is then not shown.

    Attributes:
        title: Its heading.
        summary: Sentences that say what it is.
        entries: The items of the list, in order.
        rows: What they were compared by.
        other_rows: What else is known of them.
        table_notes: Sentences on what the table leaves out.
        wishes: What was asked for.
        left_out: How many items are not on the list, and why.
        findings: What else was found. It is shown before the wishes.
    """

    title: str
    summary: Sequence[str]
    entries: Sequence[Entry]
    rows: Sequence[Row]
    other_rows: Sequence[Row]
    table_notes: Sequence[str]
    wishes: Sequence[Section]
    left_out: Section
    findings: Sequence[Section] = ()
