"""Finds the columns of a row per task: a *stem* and an ending, as in `price_A`.

The column of choices holds endings.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import product

from logicpref.tables.cells import normalized_id
from logicpref.tables.table import Column, Table, normalized

TAKING_NONE = {"none", "none of these", "neither", "no", "nothing", "no choice", "opt out", "0"}
_SEPARATORS = "_.-: "
_TITLE = r"(?:(?:alternative|alt|option|opt|choice|concept|product|profile)[_.: -]?)?"
_TITLED = re.compile(_TITLE + r"(\w|[0-9]+)", re.IGNORECASE)

Stems = dict[str, dict[str, Column]]
"""For each stem, its column for each ending."""


def in_usual_form(sheet: Table, choice: Column) -> tuple[Table, Column]:
    """With `A` for the choice `Option A`, and `price_A` for `A_price` and `altA.price`."""
    if not stems_for(sheet, choice):
        bare = (found[1] if (found := _TITLED.fullmatch(each)) else each for each in choice.levels)
        sheet = replace(sheet, columns=[c for c in sheet.columns if c is not choice])
        choice = replace(choice, levels=list(bare))
        sheet.columns.append(choice)
    endings = {normalized_id(level) for level in choice.levels}
    starts: dict[str, dict[str, Column]] = defaultdict(dict)
    for column in sheet.columns:
        if parts := re.fullmatch(_TITLE + r"([^_.: -]+)[_.: -](.+)", column.name, re.IGNORECASE):
            starts[parts[2]][parts[1]] = column
    renamed = {
        column: replace(column, name=f"{stem}_{start}")
        for stem, own in starts.items()
        if len(endings.intersection(map(normalized, own))) > 1
        for start, column in own.items()
    }
    return replace(sheet, columns=[renamed.get(c, c) for c in sheet.columns]), choice


def stems_for(sheet: Table, choice: Column) -> Stems:
    """Empty unless the choices are such endings."""
    endings = {normalized_id(level) for level in choice.levels} - {""}
    names = {normalized(column.name): column for column in sheet.columns if column is not choice}
    prefixes = {name.removesuffix(e) for name in names for e in endings if name.endswith(e)} - {""}
    found: Stems = {}
    # Of `pf` and `pf1`, the shorter is the stem of `pf11` if it has the other endings too.
    for prefix in sorted(prefixes, key=lambda each: (len(each), each)):
        own = {name[len(prefix) :]: c for name, c in names.items() if name.startswith(prefix)}
        if len(own) > 1 and 2 * len(own.keys() & endings) >= len(endings - TAKING_NONE):
            found[prefix] = own
    known = _alternatives(found, endings)
    stems: Stems = {}
    for prefix, own in found.items():
        taken = [column for columns in stems.values() for column in columns.values()]
        columns = {ending: c for ending, c in own.items() if ending in known and c not in taken}
        if len(columns) > 1:
            stem = next(iter(columns.values())).name[: len(prefix)]
            stems[stem.rstrip(_SEPARATORS) or stem] = columns
    return stems | _lone_columns(names, stems)


def _lone_columns(names: Mapping[str, Column], stems: Mapping[str, Mapping[str, Column]]) -> Stems:
    """What only one named alternative has, such as `wait.bus`."""
    taken = [column for own in stems.values() for column in own.values()]
    endings = dict.fromkeys(ending for own in stems.values() for ending in own)
    found = {}
    for (name, column), ending in product(names.items(), filter(is_a_name, endings)):
        stem = name.removesuffix(ending)
        if stem != name and stem[1:].endswith(tuple(_SEPARATORS)) and column not in taken:
            found[column.name[: len(stem)].rstrip(_SEPARATORS)] = {ending: column}
    return {stem: own for stem, own in found.items() if stem not in stems}


def _alternatives(stems: Mapping[str, Mapping[str, Column]], chosen: set[str]) -> set[str]:
    """One that was never chosen is known by its ending: a short one, or one that all stems have."""
    endings = [set(own) for own in stems.values()]
    shared = set.intersection(*endings) if endings else set()
    return chosen | shared | {each for own in endings for each in own if not is_a_name(each)}


def is_a_name(ending: str) -> bool:
    return len(ending) > 1 and not ending.isdigit()
