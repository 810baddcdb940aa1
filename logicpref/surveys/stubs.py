"""Finds the stub names of a table in wide format, which has a row for each task.

As in `pandas.wide_to_long`, the column `price_A` has the *stub* `price`, which is an attribute, and
the *suffix* `A`, which is an alternative. The user names neither. They are inferred from the column
of choices, whose cells are suffixes.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import product

from logicpref.tables.cells import normalized_id
from logicpref.tables.table import Column, Table, normalized

NO_CHOICE_WORDS = {"none", "none of these", "neither", "no", "nothing", "no choice", "opt out", "0"}
_SEPARATORS = "_.-: "
_TITLE = r"(?:(?:alternative|alt|option|opt|choice|concept|product|profile)[_.: -]?)?"
_TITLED = re.compile(_TITLE + r"(\w|[0-9]+)", re.IGNORECASE)

Stubs = dict[str, dict[str, Column]]
"""For each stub, its column for each suffix."""


def with_standard_names(table: Table, choice: Column) -> tuple[Table, Column]:
    """Rewrite `Option A` as `A`, and `A_price` or `altA.price` as `price_A`."""
    if not find_stubs(table, choice):
        bare = (found[1] if (found := _TITLED.fullmatch(each)) else each for each in choice.levels)
        table = replace(table, columns=[c for c in table.columns if c is not choice])
        choice = replace(choice, levels=list(bare))
        table.columns.append(choice)
    suffixes = {normalized_id(level) for level in choice.levels}
    starts: dict[str, dict[str, Column]] = defaultdict(dict)
    for column in table.columns:
        if parts := re.fullmatch(_TITLE + r"([^_.: -]+)[_.: -](.+)", column.name, re.IGNORECASE):
            starts[parts[2]][parts[1]] = column
    renamed = {
        column: replace(column, name=f"{stub}_{start}")
        for stub, own in starts.items()
        if len(suffixes.intersection(map(normalized, own))) > 1
        for start, column in own.items()
    }
    return replace(table, columns=[renamed.get(c, c) for c in table.columns]), choice


def find_stubs(table: Table, choice: Column) -> Stubs:
    """Return the stubs. There are none unless the choices are suffixes of other columns' names."""
    suffixes = {normalized_id(level) for level in choice.levels} - {""}
    names = {normalized(column.name): column for column in table.columns if column is not choice}
    prefixes = {name.removesuffix(e) for name in names for e in suffixes if name.endswith(e)} - {""}
    found: Stubs = {}
    # Of `pf` and `pf1`, the shorter is the stub of `pf11` if it has the other suffixes too.
    for prefix in sorted(prefixes, key=lambda each: (len(each), each)):
        own = {name[len(prefix) :]: c for name, c in names.items() if name.startswith(prefix)}
        if len(own) > 1 and 2 * len(own.keys() & suffixes) >= len(suffixes - NO_CHOICE_WORDS):
            found[prefix] = own
    known = _alternatives(found, suffixes)
    stubs: Stubs = {}
    for prefix, own in found.items():
        taken = [column for columns in stubs.values() for column in columns.values()]
        columns = {suffix: c for suffix, c in own.items() if suffix in known and c not in taken}
        if len(columns) > 1:
            stub = next(iter(columns.values())).name[: len(prefix)]
            stubs[stub.rstrip(_SEPARATORS) or stub] = columns
    return stubs | _alternative_specific_columns(names, stubs)


def _alternative_specific_columns(
    names: Mapping[str, Column], stubs: Mapping[str, Mapping[str, Column]]
) -> Stubs:
    """Return the stubs that only one named alternative has, such as `wait.bus`."""
    taken = [column for own in stubs.values() for column in own.values()]
    suffixes = dict.fromkeys(suffix for own in stubs.values() for suffix in own)
    found = {}
    for (name, column), suffix in product(names.items(), filter(is_word, suffixes)):
        stub = name.removesuffix(suffix)
        if stub != name and stub[1:].endswith(tuple(_SEPARATORS)) and column not in taken:
            found[column.name[: len(stub)].rstrip(_SEPARATORS)] = {suffix: column}
    return {stub: own for stub, own in found.items() if stub not in stubs}


def _alternatives(stubs: Mapping[str, Mapping[str, Column]], chosen: set[str]) -> set[str]:
    """Return the suffixes that are alternatives.

    A suffix that was never chosen counts if it is a letter or a number, or if every stub has it.
    """
    suffixes = [set(own) for own in stubs.values()]
    shared = set.intersection(*suffixes) if suffixes else set()
    return chosen | shared | {each for own in suffixes for each in own if not is_word(each)}


def is_word(suffix: str) -> bool:
    """Return whether a suffix is a name, such as `bus`, and not only a letter or a number."""
    return len(suffix) > 1 and not suffix.isdigit()
