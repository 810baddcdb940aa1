"""Makes a column's cells into ids, which name one row each, and finds the row that an id names."""

import re
from collections.abc import Sequence
from dataclasses import replace
from string import ascii_letters, digits

import numpy as np

from logicpref.base.arrays import Ints
from logicpref.base.phrases import count
from logicpref.tables.cells import normalized_id
from logicpref.tables.levels import FileLevels, take
from logicpref.tables.table import Column, normalized

_ZERO_DECIMALS = re.compile(r"[.,]0+(?=\0)")
# For each byte of a plain id: its lower case, or 0 to skip it. Any other byte, such as a quote or a
# decimal mark, has -1.
_PLAIN = (ascii_letters + digits + "-_/#():+&").encode()
_PLAIN_KEYS = np.full(256, -1, dtype=np.int8)
_PLAIN_KEYS[list(_PLAIN)] = list(_PLAIN.lower())
_PLAIN_KEYS[list(b"\0 ")] = 0
_LONGEST_PLAIN = 64  # bytes; longer ids are hashed as quickly as strings
_HASH_BASE = 1_000_003  # any large prime; ids with equal hashes are compared in full


def unique_ids(column: Column) -> tuple[Column, list[str]]:
    """Return the column with an id of its own in each row, and a note if any were changed.

    Every row of a repeated id gets its number from 1, as in `Galaxy 10 (row 6)`, and a blank id
    becomes `row 17`. An id that is unique as it stands is never changed.
    """
    classes = _classes(column.levels)[column.codes]
    is_repeated = (np.bincount(classes)[classes] > 1) & ~column.missing
    rows = np.flatnonzero(is_repeated | column.missing)
    if not len(rows):
        return column, []
    is_kept = ~is_repeated & ~column.missing
    kept = column.texts(np.flatnonzero(is_kept))
    # New ids end in different numbers, so one can only clash with a kept id that has this word.
    taken = {normalized_id(id_) for id_, key in zip(kept, _rough_keys(kept)) if "row" in key}
    made = []
    for row, cell in zip((rows + 1).tolist(), column.texts(rows)):
        name = f"{cell} (row {row})" if cell else f"row {row}"
        while taken and normalized_id(name) in taken:
            name += f" (row {row})"
        made.append(name)
    codes = np.where(is_kept, np.cumsum(is_kept), len(kept) + np.cumsum(~is_kept)) - 1
    ids = replace(column, levels=kept + made, codes=codes.astype(np.int32))
    faults = [
        f"{fault} in {count(int(flags.sum()), 'row')}"
        for fault, flags in (("repeated", is_repeated), ("blank", column.missing))
        if flags.any()
    ]
    note = f"The id is {' and '.join(faults)}, so the row number is added, as in {made[0][-80:]!r}."
    return ids, [note]


def row_of_id(ids: Column, name: str) -> int | None:
    """Return the row that has this id, or None. An exact match beats a normalized one."""
    codes = [code for code, level in enumerate(ids.levels) if level == name]
    if not codes:
        (rough,), wanted = _rough_keys([name]), normalized_id(name)
        alike = (code for code, key in enumerate(_rough_keys(ids.levels)) if key == rough)
        codes = [code for code in alike if normalized_id(ids.levels[code]) == wanted]
    rows = np.flatnonzero(np.isin(ids.codes, codes))
    return int(rows[0]) if len(rows) else None


def _classes(levels: Sequence[str]) -> Ints:
    """Return for each level the first level that is the same id."""
    hashes = _hashes_of_plain(levels) if isinstance(levels, FileLevels) else None
    if hashes is None:
        hashes = np.fromiter(map(hash, _rough_keys(levels)), dtype=np.int64, count=len(levels))
    ordered = np.sort(hashes)
    suspects = np.flatnonzero(np.isin(hashes, ordered[1:][ordered[1:] == ordered[:-1]]))
    classes = np.arange(len(levels))
    first: dict[str, int] = {}
    keys = map(normalized_id, take(levels, suspects))
    classes[suspects] = list(map(first.setdefault, keys, suspects.tolist()))
    return classes


def _hashes_of_plain(levels: FileLevels) -> Ints | None:
    """Hash the rough keys from a file's bytes, or return None unless all the ids are plain.

    That is ten times as fast as to make a string of each.
    """
    spans = levels.spans
    if (spans.ends - spans.starts).max(initial=0) > _LONGEST_PLAIN:
        return None
    hashes = np.zeros(len(levels), dtype=np.int64)
    for word in spans.words(_LONGEST_PLAIN):
        for characters in _PLAIN_KEYS[word.view(np.uint8).reshape(-1, 8).T]:
            if characters.min() < 0:
                return None
            hashes = np.where(characters, hashes * _HASH_BASE + characters, hashes)
    return hashes


def _rough_keys(ids: Sequence[str]) -> list[str]:
    """Return keys that are equal wherever `normalized_id` is, and seldom elsewhere.

    All the ids are normalized as one text, which is several times as fast as one by one.
    """
    text = "\0".join([*ids, ""])
    if text.count("\0") > len(ids):
        return _rough_keys([each.replace("\0", "?") for each in ids])
    return _ZERO_DECIMALS.sub("", normalized(text).replace(" ", "")).split("\0")[:-1]
