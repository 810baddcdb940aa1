"""Finds the grammar and the encodings: inside an installed package, or beside a checkout's."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


@cache
def resource(name: str) -> str:
    """The text of a file such as `grammar/cpn.lark`."""
    root = _PACKAGE if (_PACKAGE / name).exists() else _PACKAGE.parent
    return (root / name).read_text(encoding="utf-8")
