"""Checks the arguments of public functions. Each check raises `InputError`.

`what` is how the message refers to the argument.
"""

import os
import reprlib
from collections.abc import Iterable
from math import inf
from numbers import Integral, Real
from types import UnionType
from typing import TypeVar

import numpy as np

from logicpref.base.errors import InputError
from logicpref.base.phrases import suggest

T = TypeVar("T")


def require_type(what: str, value: object, kind: type | UnionType, wanted: str) -> None:
    if not isinstance(value, kind):
        raise InputError(f"{what} must be {wanted}, not {reprlib.repr(value)}.")


def require_choice(what: str, value: object, choices: Iterable[str]) -> None:
    known = list(choices)
    if not (isinstance(value, str) and value in known):
        raise InputError(f"there is no {what} {reprlib.repr(value)}. {suggest(str(value), known)}")


def require_range(what: str, value: float, low: float, high: float = inf) -> None:
    """Require a number from `low` to `high`. NaN is in no range."""
    if not isinstance(value, float):  # the usual case, and ten times as quick to tell
        require_type(what, value, Real, "a number")
    if not low <= value <= high:
        span = f"at least {low:g}" if high == inf else f"between {low:g} and {high:g}"
        raise InputError(f"{what} must be {span}, not {value}.")


def require_whole(what: str, value: int, low: float, high: float = inf) -> None:
    require_type(what, value, Integral, "a whole number")
    require_range(what, value, low, high)


def require_flags(**flags: object) -> None:
    """Require booleans. Any text is true in Python, so `verify="no"` would otherwise mean yes."""
    for name, value in flags.items():
        if value is not None and not isinstance(value, bool):
            require_type(name, value, Integral | np.bool_, "True or False")


def require_function(what: str, value: object) -> None:
    if not callable(value):
        raise InputError(f"{what} must be a function, not {reprlib.repr(value)}.")


def require_path(value: object) -> None:
    require_type("a path", value, str | os.PathLike, "a str or a Path")
    if "\0" in str(value):
        raise InputError("a path cannot hold a null character.")


def require_items(what: str, value: object) -> None:
    """Require a collection. A string is refused, as its letters are hardly ever what was meant."""
    if isinstance(value, (str, bytes)) or not isinstance(value, Iterable):
        raise InputError(f"{what} must be a list or a tuple, not {reprlib.repr(value)}.")


def kept_items(what: str, items: Iterable[T]) -> Iterable[T]:
    """Return the items in a form that can be gone through twice."""
    require_items(what, items)
    return items if isinstance(items, np.ndarray) else list(items)


def require_dpi(dpi: float | None) -> None:
    """Require a usable resolution. Below it no letter can be read, and no printer is finer."""
    if dpi is not None:
        require_range("dpi", dpi, 30, 1200)
