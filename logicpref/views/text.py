"""What views return: lines of toned text, and tables. A front end decides how they look."""

import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from logicpref.model.domain.numbers import number_of, text_of

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

GLUE = "\xa0"  # a space at which no line is broken

Tone = Literal["good", "bad", "unsure", "strong", "faint"]


class Toned(NamedTuple):
    text: str
    tone: Tone


Cell = str | Toned


class TextTable(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]


Line = Cell | list[Cell] | TextTable


def inert(text: str) -> str:
    """The text with nothing left in it that could act as an escape sequence."""
    return _CONTROL.sub(lambda char: f"\\u{ord(char[0]):04x}", text)


def cell_text(cell: Cell) -> str:
    return inert(cell if isinstance(cell, str) else cell.text)


def shown(value: Any) -> str:
    """A value in a table or a sentence, where it needs no quotes."""
    if value is None or isinstance(value, str):
        return value or ""
    return text_of(number_of(value))


def clip(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 5]}...{text[-2:]}"


def plain_text(lines: Sequence[Line], most: int) -> str:
    """The first few of some lines that hold no table, without their tones."""
    texts = []
    for line in lines[:most]:
        assert not isinstance(line, TextTable)
        cells = line if isinstance(line, list) else [line]
        texts.append("".join(map(cell_text, cells)))
    if len(lines) > most:
        texts.append(f"... and {len(lines) - most:,} more lines")
    return "\n".join(texts)
