"""Dates, whose format is a pattern of Java's `SimpleDateFormat`."""

import re
from datetime import UTC, datetime
from typing import cast

ISO_8601 = "yyyy-MM-dd'T'HH:mm:ss"
_FIELD = re.compile(r"'[^']*'|([A-Za-z])\1*|.", re.DOTALL)
_DIRECTIVES = {
    **{"yy": "%y", "y": "%Y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "D": "%j"},
    **{"H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p"},
    **{"EEEE": "%A", "E": "%a", "Z": "%z", "X": "%z"},
}


def python_format(pattern: str) -> str | None:
    """None if it has a field that Python cannot read, or has one twice."""
    parts = []
    for field in _FIELD.finditer(pattern):
        if field[1] is None:
            parts.append((field[0].strip("'") or "'").replace("%", "%%"))
        elif (directive := _DIRECTIVES.get(field[0], _DIRECTIVES.get(field[1]))) not in (
            None,
            *parts,
        ):
            parts.append(cast(str, directive))
        else:
            return None
    return "".join(parts)


def seconds_at(text: str, python: str) -> float:
    """Since 1970, in UTC unless the text has a zone. Raises `ValueError` if it does not fit."""
    moment = datetime.strptime(text, python)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
