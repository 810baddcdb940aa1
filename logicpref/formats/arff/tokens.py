"""Splits one line of ARFF into words. The patterns never backtrack, so the time is linear."""

import re
from collections.abc import Iterator
from typing import cast

from logicpref.base.errors import ArffError
from logicpref.base.problems import Place

_TOKEN = re.compile(
    r"""[\s,]*+(?:(?P<brace>[{}])|(?P<bare>[^\s,{}%'"][^\s,{}%]*+)"""
    r"""|'(?P<single>(?:[^'\\]|\\.)*+)'|"(?P<double>(?:[^"\\]|\\.)*+)"|(?P<end>%|\Z))"""
)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_SPECIAL_CHARACTER = re.compile("""[{}%'"]""")


class Quoted(str):
    """A word that was in quotes, and so is never a brace, a keyword or a missing value."""


def words_of(line: str) -> list[str]:
    """Return a line's words. Commas and white space separate them, and `%` starts a comment.

    An error has only a column. The caller adds the file and the line.
    """
    if not _SPECIAL_CHARACTER.search(line):
        return line.replace(",", " ").split()
    return [word for word, _, _ in spans_of(line)]


def spans_of(line: str) -> Iterator[tuple[str, int, int]]:
    """Yield each word of a line with its start and end."""
    at = 0
    while (found := _TOKEN.match(line, at)) and found.lastgroup != "end":
        kind, at = cast(str, found.lastgroup), found.end()
        is_quoted = kind in ("single", "double")
        word = Quoted(_ESCAPE.sub(_unescaped, found[kind])) if is_quoted else found[kind]
        yield word, found.start(kind) - is_quoted, at
    if found is None:
        start = len(line) - len(line[at:].lstrip(" \t,"))
        raise ArffError("this quote is not closed on its line.", Place("", 0, start + 1))


def is_bare_word(word: str, text: str) -> bool:
    """Return whether a word is this keyword or brace: unquoted, and in any letter case."""
    return not isinstance(word, Quoted) and word.lower() == text


def _unescaped(match: re.Match[str]) -> str:
    body = match[1]
    if len(body) > 1 and not 0xD800 <= int(body[1:], 16) < 0xE000:
        return chr(int(body[1:], 16))
    return _ESCAPED.get(body, body)
