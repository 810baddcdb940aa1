"""Splits text into statements, each of which knows its file and line."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from logicpref.base.problems import Place

LINE_BREAK = re.compile(r"\r\n?|\n")
# A quote right after a digit is an inch mark.
_NOT_CODE = re.compile(r'(?<![0-9])"(?:[^"\\]|\\.)*+"?|(?<!\S)#.*')
KEYWORDS = (
    *("var", "default", "labels", "numbers", "unit", "range", "bins", "distance", "feature"),
    *("prefer", "priority", "indifferent", "total", "forbid", "require", "allow", "utility"),
    *("outcome", "query", "compare", "choose", "case", "solution", "kind", "spread"),
)
# A line may go on with an outcome called unit, as in `unit weight 2`, so that word needs a colon.
# So do kind and spread. Likewise, allow needs its bracket, and default its var.
_OPENING = re.compile(
    rf"\s*+(?!(?:unit|kind|spread)\b[^:]*$|allow\s*+[^(]|default\s++(?!var\b))"
    rf"(?:{'|'.join(KEYWORDS)})\s++"
    r"(?![,:=)}!<>]|in\s*\{|not\s+in\b|(?:and|or|if)\s++[^\s:=])",
    re.IGNORECASE,
)
TABLE = re.compile(r"\s*allow\b", re.IGNORECASE)


class Source(NamedTuple):
    """The text of one statement, and the line on which it starts."""

    file: str
    line: int
    text: str

    def place(self, start: int | None = None, end: int | None = None) -> Place:
        """Return the place of `text[start:end]`, or by default of the statement's first line."""
        if start is None:
            start = len(self.text) - len(self.text.lstrip())
        starts = _line_starts(self.text)
        at = bisect_right(starts, start, hi=len(starts) - 1) - 1
        first, line = starts[at], self.text[starts[at] : starts[at + 1] - 1]
        width = len(line.rstrip()) - (start - first) if end is None else end - start
        return Place(self.file, self.line + at, start - first + 1, max(1, width), line)

    def offsets(self, lines: range) -> range:
        """Return the positions in `text` that lie on these lines of the file."""
        starts = _line_starts(self.text)
        ends = (
            min(max(0, line - self.line), len(starts) - 1) for line in (lines.start, lines.stop)
        )
        return range(*(starts[at] for at in ends))


@lru_cache(1)  # the words of one long statement ask for their places in turn
def _line_starts(text: str) -> list[int]:
    """Return where each line starts, and where one more would."""
    return list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))


def code_of(line: str) -> str:
    """Return a line of the same length, with spaces for its comment and x's for quoted names."""
    if "#" not in line and '"' not in line:
        return line
    return _NOT_CODE.sub(lambda found: ("x" if found[0][0] == '"' else " ") * len(found[0]), line)


def comment_start(line: str) -> int | None:
    """Return the position at which a line's comment starts, or None if it has none."""
    return next((found.start() for found in _NOT_CODE.finditer(line) if found[0][0] == "#"), None)


def split(text: str, file: str) -> Iterator[Source]:
    """Yield the statements: one a line, continued inside brackets or after a trailing comma.

    The head of a table is continued after its colon too.

    A keyword followed by another name can only start a statement. Such a line is never taken as a
    continuation, so an unclosed bracket spoils one statement and not the rest of the file.
    """
    pending: list[str] = []
    first = depth = 0
    for number, line in enumerate(LINE_BREAK.split(text.removeprefix("\ufeff")), 1):
        code = code_of(line).rstrip()
        if pending and _OPENING.match(code):
            yield Source(file, first, "\n".join(pending))
            pending = []
        if not pending:
            first, depth = number, 0
        if code or pending:
            pending.append(line)
            depth += code.count("(") + code.count("{") - code.count(")") - code.count("}")
        if code and depth <= 0 and code[-1] != ",":
            if code[-1] == ":" and TABLE.match(pending[0]):
                continue
            yield Source(file, first, "\n".join(pending))
            pending = []
    if pending:
        yield Source(file, first, "\n".join(pending))
