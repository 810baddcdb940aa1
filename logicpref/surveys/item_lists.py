"""Splits cells that are lists, such as `tomato; basil`, `a|b` or `{a, b}`, into their items.

A semicolon or a bar always separates items, and so does a comma between brackets. Any other comma
may be part of a name, as in `Portland, OR`. The parts of such names keep their places, while the
items of lists move about. So those commas separate only if some item is found in two places: alone
and in a pair, say, or first in one pair and second in another.
"""

import re
from collections.abc import Iterable, Sequence

from logicpref.tables.table import normalized

_BRACKETED = re.compile(r"\{(.*)\}|\[(.*)\]|set\(\)", re.DOTALL)
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")
_SEPARATOR = re.compile(r"[;|]")


def item_lists(cells: Sequence[str]) -> list[list[str]] | None:
    """Return the items of each cell, or None if the cells are not lists. `none` has no items."""
    plain = [cell for cell in cells if not _BRACKETED.fullmatch(cell)]
    at_commas = _commas_separate(part for cell in plain for part in _SEPARATOR.split(cell))
    if len(plain) == len(cells) and not at_commas and not any(map(_SEPARATOR.search, plain)):
        return None
    return [_items(cell, at_commas=at_commas) for cell in cells]


def _commas_separate(texts: Iterable[str]) -> bool:
    places: dict[str, tuple[int, int]] = {}
    for text in texts:
        items = list(map(normalized, _trimmed(text.split(","))))
        for at, item in enumerate(items):
            first = places.setdefault(item, (at, len(items)))
            if first != (at, len(items)) and items.count(item) == 1:  # not New York, New York
                return True
    return False


def _items(cell: str, *, at_commas: bool) -> list[str]:
    if normalized(cell) == "none":
        return []
    if bracketed := _BRACKETED.fullmatch(cell):
        cell = bracketed[1] or bracketed[2] or ""
        if not _QUOTED.sub("", cell).strip(", \n"):  # as Python and JSON write a list of strings
            return _trimmed(single or double for single, double in _QUOTED.findall(cell))
        at_commas = at_commas or not _SEPARATOR.search(cell)
    return _trimmed(_SEPARATOR.split(cell.replace(",", ";") if at_commas else cell))


def _trimmed(items: Iterable[str]) -> list[str]:
    """Drop padding, and the full stop with which a list may end."""
    return list(filter(None, (item.strip().removesuffix(".") for item in items)))
