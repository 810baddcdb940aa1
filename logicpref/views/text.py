"""The values that text views yield: styled lines and tables.

A `Line` is a string, a `Toned` string, a list of those that is shown as one line, or a whole
`TextTable`. A tone says what a text means, and each front end decides how that looks.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from logicpref.model.domain.numbers import number_of, text_of
from logicpref.model.domain.units import with_unit

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BARE_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_NAME_OF_MONEY = re.compile(r"(?<![a-z])(price|cost|fee|rent|preis|prix)s?(?![a-z])", re.IGNORECASE)

NO_BREAK_SPACE = "\xa0"  # a space at which no line is broken

Tone = Literal["good", "bad", "unsure", "strong", "faint"]


class Toned(NamedTuple):
    """A piece of text with a tone, such as "good", that a front end shows as a colour or weight."""

    text: str
    tone: Tone


Cell = str | Toned


class TextTable(NamedTuple):
    """A table of text. The front end chooses the widths and the alignment.

    If it has `keys`, it may be cut into several narrower tables, which each repeat so many of its
    first columns.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    keys: int = 0


Line = Cell | list[Cell] | TextTable


def escape_controls(text: str) -> str:
    """Replace control, bidirectional and surrogate characters with visible escapes.

    A name from a user's file then cannot drive a terminal or reorder text. Line feeds are kept.
    """
    return _CONTROL.sub(lambda char: f"\\u{ord(char[0]):04x}", text)


def cell_text(cell: Cell) -> str:
    """Return a cell's text, escaped and without its tone."""
    return escape_controls(cell if isinstance(cell, str) else cell.text)


def value_text(value: Any, unit: str | None = None) -> str:
    """Return a value as unquoted text for a table or a sentence. None becomes the empty string.

    A bare number gets the `unit`, as in `1.5 kg` or `$799`. So does a listed value that spells one.
    """
    if value is None:
        return ""
    text = value if isinstance(value, str) else text_of(number_of(value))
    return with_unit(text, unit) if unit and _BARE_NUMBER.fullmatch(text) else text


def named_value_text(name: str, value: Any, units: Mapping[str, str]) -> str:
    """Do as `value_text` does, and give a price both its decimals even if it has no currency."""
    text = value_text(value, units.get(name))
    lacks_a_zero = name not in units and text[-2:-1] == "." and _BARE_NUMBER.fullmatch(text)
    return text + "0" if lacks_a_zero and _NAME_OF_MONEY.search(name) else text


def value_texts(values: Mapping[str, Any], units: Mapping[str, str]) -> dict[str, str]:
    """Return the `value_text` of each of an outcome's values, given the units by name."""
    return {name: named_value_text(name, value, units) for name, value in values.items()}


def clip(text: str, width: int) -> str:
    """Shorten a text to `width`. Its last two characters are kept, to show a closing bracket."""
    return text if len(text) <= width else f"{text[: width - 5]}...{text[-2:]}"


def clipped_apart(one: str, other: str, width: int) -> tuple[str, str]:
    """Shorten two names to `width`, and keep the part in which they first differ."""
    start = next(
        (at for at, (a, b) in enumerate(zip(one, other)) if a != b), min(len(one), len(other))
    )
    start = one.rfind(" ", max(0, start - width // 4), start) + 1 or start
    if max(len(one), len(other)) > width and start > width // 2:
        one, other = (f"{name[: width // 4]}...{name[start:]}" for name in (one, other))
    return clip(one, width), clip(other, width)


def plain_text(lines: Sequence[Line], most: int) -> str:
    """Join the first `most` lines into one text without tones. They must not include a table."""
    texts = []
    for line in lines[:most]:
        assert not isinstance(line, TextTable)
        cells = line if isinstance(line, list) else [line]
        texts.append("".join(map(cell_text, cells)))
    if len(lines) > most:
        texts.append(f"... and {len(lines) - most:,} more lines")
    return "\n".join(texts)
