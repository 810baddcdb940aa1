"""The small pieces that messages are made of: suggestions, lists, counts and option names."""

import re
from ast import literal_eval
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import NamedTuple, Self

_NAMES_SEARCHED = 5_000  # difflib compares about this many names in a tenth of a second
_NAME_COMPARED = 100  # and its time grows with the square of a name's length
_SUGGESTION = re.compile(r"""Did you mean ('(?:[^'\\]|\\.)*'|"[^"]*")\?$""")
_PLURALS = {"query": "queries", "person": "people", "priority": "priorities"}


def suggest(name: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the nearest known name, or else lists a few."""
    folded = {choice.casefold(): choice for choice in islice(known, _NAMES_SEARCHED)}
    if close := get_close_matches(name[:_NAME_COMPARED].casefold(), folded, n=1):
        return f"Did you mean {folded[close[0]]!r}?"
    return f"Choose from {listing(map(repr, folded.values()))}." if folded else "There is none."


def suggestion_in(message: str) -> str | None:
    """Return the name that `suggest` has offered at the end of a message, if any."""
    found = _SUGGESTION.search(message)
    return literal_eval(found[1]) if found else None


def listing(items: Iterable[object], most: int = 8) -> str:
    """Return the items with commas between them, cut short after `most`."""
    words = [str(item) for item in items]
    more = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + more


def count(number: int, noun: str) -> str:
    """Return a number with its noun, as in '1 rule' and '2 rules'."""
    plural = _PLURALS.get(noun, noun + "s")
    return f"{number:,} {noun if number == 1 else plural}"


class Option(NamedTuple):
    """A keyword argument that a message points to, and perhaps a value to give it."""

    name: str
    value: str | Mapping[str, Sequence[str]] | None = None

    def __str__(self) -> str:
        return f"`{self.name}`" if self.value is None else f"`{self.name}={self.value!r}`"


class Advice(str):
    """A message that points to options. As text, it spells them as Python does.

    A front end that has other names for them, as the command line has, uses `spelled`.
    """

    parts: tuple[str | Option, ...]

    def __new__(cls, *parts: str | Option) -> Self:
        advice = super().__new__(cls, "".join(map(str, parts)))
        advice.parts = parts
        return advice


def spelled(message: str, spell: Callable[[Option], str]) -> str:
    """Return a message in which `spell` has worded each option."""
    if not isinstance(message, Advice):
        return message
    return "".join(
        spell(part) if isinstance(part, Option) else spelled(part, spell) for part in message.parts
    )
