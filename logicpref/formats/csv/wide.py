"""Turns a table with a row for each task into one with a row for each alternative.

Its columns are a *stem* and an ending, as in `price_A`, and the column of choices holds endings.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from logicpref.formats.csv.layouts import Layout
from logicpref.model.arrays import Ints
from logicpref.model.tables.cells import fold_id, is_flag, ways_to_read, without_na
from logicpref.model.tables.sheet import Column, Sheet, fold
from logicpref.phrases import listing

_SEPARATORS = "_.-: "
_TASK = "\0task"  # no header can have this name
_ALTERNATIVE = "alternative"
_TAKING_NONE = {"none", "none of these", "neither", "no", "nothing", "no choice", "opt out", "0"}


class Lengthened(NamedTuple):
    sheet: Sheet
    layout: Layout
    notes: list[str]


def stems_for(sheet: Sheet, choice: Column) -> dict[str, dict[str, Column]]:
    """For each stem, its column for each ending. Empty unless the choices are such endings."""
    endings = {fold_id(level) for level in choice.levels} - {""}
    names = {fold(column.name): column for column in sheet.columns if column is not choice}
    prefixes = {name.removesuffix(e) for name in names for e in endings if name.endswith(e)} - {""}
    found: dict[str, dict[str, Column]] = {}
    # Of `pf` and `pf1`, the shorter is the stem of `pf11` if it has the other endings too.
    for prefix in sorted(prefixes, key=lambda each: (len(each), each)):
        own = {name[len(prefix) :]: c for name, c in names.items() if name.startswith(prefix)}
        if len(own) > 1 and 2 * len(own.keys() & endings) >= len(endings - _TAKING_NONE):
            found[prefix] = own
    known = _alternatives(found, endings)
    stems: dict[str, dict[str, Column]] = {}
    for prefix, own in found.items():
        taken = [column for columns in stems.values() for column in columns.values()]
        columns = {ending: c for ending, c in own.items() if ending in known and c not in taken}
        if len(columns) > 1:
            stem = next(iter(columns.values())).name[: len(prefix)]
            stems[stem.rstrip(_SEPARATORS) or stem] = columns
    return stems | _lone_columns(names, stems)


def _lone_columns(
    names: Mapping[str, Column], stems: Mapping[str, Mapping[str, Column]]
) -> dict[str, dict[str, Column]]:
    """What only one named alternative has, such as `wait.bus`."""
    taken = [column for own in stems.values() for column in own.values()]
    endings = dict.fromkeys(ending for own in stems.values() for ending in own)
    found = {}
    for (name, column), ending in product(names.items(), filter(_is_a_name, endings)):
        stem = name.removesuffix(ending)
        if stem != name and stem[1:].endswith(tuple(_SEPARATORS)) and column not in taken:
            found[column.name[: len(stem)].rstrip(_SEPARATORS)] = {ending: column}
    return {stem: own for stem, own in found.items() if stem not in stems}


def _alternatives(stems: Mapping[str, Mapping[str, Column]], chosen: set[str]) -> set[str]:
    """One that was never chosen is known by its ending: a short one, or one that all stems have."""
    endings = [set(own) for own in stems.values()]
    shared = set.intersection(*endings) if endings else set()
    return chosen | shared | {each for own in endings for each in own if not _is_a_name(each)}


def _is_a_name(ending: str) -> bool:
    return len(ending) > 1 and not ending.isdigit()


def lengthened(sheet: Sheet, layout: Layout) -> Lengthened | None:
    """None unless the sheet is wide."""
    if not layout.choice:
        return None
    choice = without_na(sheet.column(layout.choice))
    if (layout.task and is_flag(choice)) or not (
        stems := stems_for(sheet, sheet.column(layout.choice))
    ):
        return None
    spellings = {e: c.name[-len(e) :] for columns in stems.values() for e, c in columns.items()}
    picked = _picked(choice, list(spellings))
    width = len(spellings) + bool((picked == len(spellings)).any())
    task, alternative = np.divmod(np.arange(len(sheet) * width), width)
    long = _Long(sheet, task, alternative)
    columns = [long.stacked(stem, [own.get(e) for e in spellings]) for stem, own in stems.items()]
    is_blank = np.logical_and.reduce([column.missing for column in columns])
    is_chosen = alternative == picked[task]
    if any(map(_is_a_name, spellings)):
        names = [*spellings.values(), ""]
        columns.insert(
            0, long.column(_ALTERNATIVE, names, np.where(is_blank, len(names) - 1, alternative))
        )
    used = [choice.name, *(column.name for own in stems.values() for column in own.values())]
    others = [column for column in sheet.columns if column.name not in used]
    roles = {fold(name) for name in (layout.person, layout.weight) if name}
    columns += [
        long.column(c.name, c.levels, c.codes[task]) for c in others if fold(c.name) in roles
    ]
    columns.append(long.column(choice.name, ["0", "1"], is_chosen.astype(int)))
    columns.append(long.column(_TASK, list(map(str, range(len(sheet)))), task))
    # A blank alternative that is never chosen is one that a task did not have.
    is_absent = is_blank & ~np.isin(alternative, alternative[is_blank & is_chosen])
    told = roles.union(map(fold, [*layout.ignore, *layout.task]))
    notes = list(
        _remarks(stems, spellings, [c.name for c in others if c.name and fold(c.name) not in told])
    )
    long_sheet = Sheet(sheet.file, columns, sheet.lines[task]).rows(~is_absent)
    return Lengthened(long_sheet, replace(layout, task=[_TASK]), notes)


def _picked(choice: Column, endings: list[str]) -> Ints:
    """Each row's alternative. One past the last stands for none of these, and -1 for no answer."""
    number = {ending: at for at, ending in enumerate(endings)}
    number = dict.fromkeys(_TAKING_NONE, len(endings)) | number | {"": -1}
    found = np.array([number.get(fold_id(level), -2) for level in choice.levels])[choice.codes]
    if (found == -2).any():
        message = f"no column ends in {{}}. The alternatives are {listing(endings)}, and 'none'."
        raise choice.error(found == -2, message)
    return np.asarray(found)


class _Long(NamedTuple):
    """The `task` and the `alternative` of each new row."""

    sheet: Sheet
    task: Ints
    alternative: Ints

    def column(self, name: str, levels: list[str], codes: Ints) -> Column:
        return Column(name, levels, codes, self.sheet.file, self.sheet.lines[self.task])

    def stacked(self, name: str, columns: Sequence[Column | None]) -> Column:
        """An alternative that has no such column has none of it, as a car has no waiting time."""
        present_levels = [level for column in columns if column for level in column.levels]
        levels = ["", "0" if ways_to_read(present_levels) else "none"]
        codes = np.zeros((len(self.sheet), len(columns) + 1), dtype=np.int32)
        for at, column in enumerate(columns):
            codes[:, at] = 1 if column is None else column.codes + len(levels)
            levels += column.levels if column else []
        mark = next((column.decimal_mark for column in columns if column), None)
        return replace(
            self.column(name, levels, codes[self.task, self.alternative]), decimal_mark=mark
        )


def _remarks(
    stems: Mapping[str, Mapping[str, Column]], spellings: Mapping[str, str], others: list[str]
) -> Iterator[str]:
    yield f"Read as a row per task, with the alternatives {listing(spellings.values())}."
    for stem, own in stems.items():
        if lacking := [name for ending, name in spellings.items() if ending not in own]:
            yield f"There is no column of {stem} for {listing(lacking)}, so that counts as none."
    if others:
        yield f"Left out, as they describe the task or the person: {listing(others)}."
