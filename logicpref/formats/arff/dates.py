"""Reads ARFF's dates, whose format is a pattern of Java's `SimpleDateFormat`."""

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
    """Translate a pattern for `strptime`. Return None if a field is unsupported or repeated."""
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
    """Return a date as seconds since 1970. It is in UTC unless the text has a time zone.

    Raise `ValueError` if the text does not fit the format.
    """
    moment = datetime.strptime(text, python)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
