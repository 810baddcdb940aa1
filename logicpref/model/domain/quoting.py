"""Spells a name as a `.cpn` file does: bare where that is possible, and otherwise in quotes."""

import re
from functools import lru_cache
from unicodedata import category

from logicpref.base.errors import CpnError
from logicpref.model.domain.numbers import Value, number_of, text_of

_ASCII_BARE = re.compile(r"[A-Za-z0-9_.+-]+")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)")
_ESCAPED = {'"': '"', "\\": "\\", "/": "/", "n": "\n", "r": "\r", "t": "\t"}
_ESCAPES = {char: "\\" + letter for letter, char in _ESCAPED.items() if char != "/"}


def is_bare(name: str) -> bool:
    if name.isascii():
        return _ASCII_BARE.fullmatch(name) is not None
    return all(char in "_.+-" or category(char).startswith(("L", "M", "Nd")) for char in name)


@lru_cache(maxsize=4096)
def quote(name: str) -> str:
    """Return the name as a file spells it. Control characters are escaped, so it can be shown."""
    return name if is_bare(name) else in_quotes(name)


def in_quotes(name: str) -> str:
    return '"' + "".join(map(_escape, name)) + '"'


def spelled_value(value: Value) -> str:
    return quote(value) if isinstance(value, str) else text_of(number_of(value))


def _escape(char: str) -> str:
    if char in _ESCAPES or char.isprintable():
        return _ESCAPES.get(char, char)
    return f"\\u{ord(char):04x}" if ord(char) < 0x10000 else f"\\U{ord(char):08x}"


def unquote(spelling: str) -> str:
    """Return the name that a spelling in quotes stands for."""
    return _ESCAPE.sub(_unescape, spelling[1:-1])


def _unescape(match: re.Match[str]) -> str:
    body = match[1]
    if body in _ESCAPED:
        return _ESCAPED[body]
    if len(body) > 1 and (code := int(body[1:], 16)) < 0x110000 and not 0xD800 <= code < 0xE000:
        return chr(code)
    raise CpnError(rf"\{body} is not an escape. Use \", \\, \n, \r, \t, \uXXXX or \UXXXXXXXX.")
