"""Reads saved answers to queries, in JSON Lines format: one JSON object on each line."""

import json
from collections.abc import Iterator
from typing import Any

from logicpref.base.errors import InputError
from logicpref.base.files import PathLike, read_text
from logicpref.base.problems import Place


def read_answers(path: PathLike) -> Iterator[tuple[Place, Any]]:
    """Yield each answer with its place. The caller checks what the answers hold."""
    lines = [(n, line) for n, line in enumerate(read_text(path).split("\n"), 1) if line.strip()]
    if not lines:
        message = "there are no answers here. Save some, each as a line of JSON."
        raise InputError(message, Place(str(path)), "no-data")
    for number, line in lines:
        try:
            yield Place(str(path), number), json.loads(line)
        except (ValueError, RecursionError) as error:
            place = Place(str(path), number, getattr(error, "colno", 1), text=line)
            raise InputError("expected one JSON answer on each line.", place, "bad-proof") from None
