"""Compares and looks up the names of variables, values, outcomes and cases."""

from collections import Counter
from collections.abc import Mapping, Sequence
from unicodedata import normalize

from logicpref.base.errors import InputError
from logicpref.base.phrases import suggest


def canonical(name: str) -> str:
    """Return the form in which names are compared, which is Unicode NFC."""
    if not isinstance(name, str):
        hint = " Write it in quotes; codes go in a numpy array." if isinstance(name, int) else ""
        raise InputError(f"names are text, and {name!r} is not.{hint}")
    return normalize("NFC", name)


def position(name: str, index: Mapping[str, int], lacking: str) -> int:
    """Look a name up, or raise an error that starts with `lacking` and suggests a near name."""
    found = index.get(canonical(name))
    if found is None:
        raise InputError(f"{lacking} {str(name)!r}. {suggest(name, index)}", code="unknown-name")
    return found


def index_of(names: Sequence[str]) -> dict[str, int]:
    """Return the position of each name. A name that occurs twice is an error."""
    index = {name: at for at, name in enumerate(names)}
    if len(index) < len(names):
        twice = Counter(names).most_common(1)[0][0]
        raise InputError(f"{twice!r} is listed twice.", code="duplicate")
    return index
