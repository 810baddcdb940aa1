"""The one way out to the terminal. Users' text cannot act as markup or as an escape sequence."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

import click

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

Tone = Literal["good", "bad", "unsure", "strong", "faint"]
_STYLES: dict[Tone, dict[str, Any]] = {
    "good": {"fg": "green", "bold": True},
    "bad": {"fg": "red", "bold": True},
    "unsure": {"fg": "yellow", "bold": True},
    "strong": {"bold": True},
    "faint": {"dim": True},
}


class Toned(NamedTuple):
    text: str
    tone: Tone


Line = str | Toned | list[str | Toned]


def inert(text: str) -> str:
    return _CONTROL.sub(lambda char: f"\\u{ord(char[0]):04x}", text)


def show(lines: Iterable[Line], *, err: bool = False) -> None:
    for line in lines:
        parts = line if isinstance(line, list) else [line]
        click.echo("".join(map(_styled, parts)), err=err)


def _styled(part: str | Toned) -> str:
    if isinstance(part, Toned):
        return click.style(inert(part.text), **_STYLES[part.tone])
    return inert(part)


def note(*lines: Line) -> None:
    """Progress and remarks go to standard error."""
    show(lines, err=True)


def show_json(record: Mapping[str, Any]) -> None:
    click.echo(json.dumps(record, allow_nan=False))


def clip(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 5]}...{text[-2:]}"
