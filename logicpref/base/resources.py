"""Finds the grammar, encodings, examples and manual: in the package, or beside a checkout's."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent


def resource_path(name: str) -> Path:
    """Where a file such as `grammar/cpn.lark` is."""
    root = _PACKAGE if (_PACKAGE / name).exists() else _PACKAGE.parent
    return root / name


@cache
def resource(name: str) -> str:
    return resource_path(name).read_text(encoding="utf-8")
