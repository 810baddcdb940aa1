"""Turns a table with a row for each task into one with a row for each alternative."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import product
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Ints
from logicpref.base.errors import CsvError
from logicpref.base.phrases import Advice, Option, listing, suggest
from logicpref.base.problems import Place
from logicpref.surveys.layouts import Layout
from logicpref.surveys.stubs import TAKING_NONE, Stems, in_usual_form, is_a_name, stems_for
from logicpref.tables.cells import is_flag, normalized_id
from logicpref.tables.column_types import column_type
from logicpref.tables.decimals import without_na
from logicpref.tables.table import Column, Table, normalized, shared_mark

_TASK = "\0task"  # no header can have this name
_ALTERNATIVE = "alternative"
_ALIKE = 0.8  # of two names: a slip of one letter in five


class Lengthened(NamedTuple):
    sheet: Table
    layout: Layout
    notes: list[str]


def lengthened(sheet: Table, layout: Layout) -> Lengthened | None:
    """None unless the sheet is wide."""
    if not layout.choice or (layout.task and is_flag(without_na(sheet.column(layout.choice)))):
        return None
    sheet, choice = in_usual_form(sheet, sheet.column(layout.choice))
    if not (stems := stems_for(sheet, choice)):
        return None
    spellings = {e: c.name[-len(e) :] for columns in stems.values() for e, c in columns.items()}
    used = [choice, *(column for own in stems.values() for column in own.values())]
    others = [column for column in sheet.columns if column not in used]
    ignored = set(map(normalized, layout.ignore))
    _require_no_misspelling(
        stems, spellings, [c for c in others if normalized(c.name) not in ignored]
    )
    layout, taking_none = _with_stems_checked(layout, stems, choice)
    picked = _picked(without_na(choice), list(spellings), taking_none)

    width = len(spellings) + bool((picked == len(spellings)).any())
    task, alternative = np.divmod(np.arange(len(sheet) * width), width)
    long = _Long(sheet, task, alternative)
    columns, is_blank = long.attributes(stems, spellings, layout.available)
    is_chosen = alternative == picked[task]
    roles = {normalized(name) for name in (layout.person, layout.weight, layout.count) if name}
    kept = (column for column in others if normalized(column.name) in roles)
    columns += [replace(c, codes=c.codes[task], lines=c.lines[task]) for c in kept]
    columns.append(long.column(choice.name, ["0", "1"], is_chosen.astype(int)))
    columns.append(long.column(_TASK, list(map(str, range(len(sheet)))), task))
    # A blank alternative that is never chosen is one that a task did not have.
    is_absent = is_blank & ~np.isin(alternative, alternative[is_blank & is_chosen])
    long_sheet = Table(sheet.file, columns, sheet.lines[task]).rows(~is_absent)

    told = roles.union(map(normalized, [*layout.ignore, *layout.task]))
    left_out = [
        column.name for column in others if column.name and normalized(column.name) not in told
    ]
    attributes = {
        stem: own
        for stem, own in stems.items()
        if normalized(stem) != normalized(layout.available or "")
    }
    notes = list(_remarks(attributes, spellings, left_out))
    return Lengthened(long_sheet, replace(layout, task=[_TASK]), notes)


def _require_no_misspelling(
    stems: Stems, spellings: Mapping[str, str], others: list[Column]
) -> None:
    for (stem, own), ending in product(stems.items(), spellings):
        names = {normalized(c.name): c for c in others if normalized(c.name).endswith(ending)}
        alike = get_close_matches(f"{normalized(stem)}_{ending}", names, 1, _ALIKE)
        if ending not in own and alike:
            column, usual = names[alike[0]], listing(c.name for c in own.values())
            message = f"{stem} has no column for {spellings[ending]}. If that is {column.name}, "
            advice = f"name it like {usual}. If not, add ", Option("ignore", column.name), "."
            raise CsvError(Advice(message, *advice), Place(column.file))


def _with_stems_checked(layout: Layout, stems: Stems, choice: Column) -> tuple[Layout, str | None]:
    """`none` may be a value of the column of choices instead, which is then returned."""
    taking_none = None
    if layout.none and normalized_id(layout.none) in map(normalized_id, choice.levels):
        taking_none = normalized_id(layout.none)
        layout = replace(layout, none=None)
    for name in filter(None, [layout.available, layout.none, *layout.attributes]):
        if normalized(name) not in map(normalized, [*stems, _ALTERNATIVE]):
            message = (
                f"no columns are {name!r} with an alternative's ending. {suggest(name, stems)}"
            )
            raise CsvError(message, Place(choice.file))
    return layout, taking_none


def _picked(choice: Column, endings: list[str], taking_none: str | None) -> Ints:
    """Each row's alternative. One past the last stands for none of these, and -1 for no answer."""
    number = {ending: at for at, ending in enumerate(endings)}
    number = dict.fromkeys([*TAKING_NONE, taking_none or ""], len(endings)) | number | {"": -1}
    found = np.array([number.get(normalized_id(level), -2) for level in choice.levels])[
        choice.codes
    ]
    place, chosen = Place(choice.file), set(map(normalized_id, choice.levels))
    if (found == -2).any():
        stray = choice[int((found == -2).argmax())]
        message = f"{choice.name} has {stray[:60]!r}, but the alternatives are {listing(endings)}."
        advice = ' If it means "none of these", add ', Option("none", stray), "."
        raise CsvError(
            Advice(message, *advice), place._replace(line=int(choice.lines[found.argmin()]))
        )
    if "0" in chosen - {*endings, taking_none} and endings[-1] not in chosen:
        message = f"{choice.name} has 0 and never {endings[-1]}."
        message += " If it counts from 0, add 1 to it." if endings[-1].isdigit() else ""
        raise CsvError(
            Advice(message, ' If 0 is "none of these", add ', Option("none", "0"), "."), place
        )
    return np.asarray(found)


class _Long(NamedTuple):
    """The `task` and the `alternative` of each new row."""

    sheet: Table
    task: Ints
    alternative: Ints

    def column(self, name: str, levels: list[str], codes: Ints) -> Column:
        return Column(name, levels, codes, self.sheet.file, self.sheet.lines[self.task])

    def attributes(
        self, stems: Stems, spellings: Mapping[str, str], available: str | None
    ) -> tuple[list[Column], Bools]:
        """A column for each stem, and the rows that are blank. What has no column is on offer."""
        columns, offers = [], []
        for stem, own in stems.items():
            column = self._stacked(stem, [own.get(ending) for ending in spellings])
            if normalized(stem) == normalized(available or ""):
                offers.append(replace(column, levels=["1", "1", *column.levels[2:]]))
            else:
                columns.append(column)
        is_blank = self.alternative == len(spellings)
        if columns:
            is_blank = np.logical_and.reduce([column.missing for column in columns])
        if any(map(is_a_name, spellings)):
            codes = np.where(is_blank, len(spellings), self.alternative)
            columns.insert(0, self.column(_ALTERNATIVE, [*spellings.values(), ""], codes))
        return columns + offers, is_blank

    def _stacked(self, name: str, columns: Sequence[Column | None]) -> Column:
        """An alternative that has no such column has none of it, as a car has no waiting time."""
        parts = list(filter(None, columns))
        is_numeric = len(parts) < len(columns) and all(column_type(c).is_numeric for c in parts)
        levels = ["", "0" if is_numeric else "none"]
        codes = np.zeros((len(self.sheet), len(columns) + 1), dtype=np.int32)
        for at, column in enumerate(columns):
            codes[:, at] = 1 if column is None else column.codes + len(levels)
            levels += column.levels if column else []
        stacked = self.column(name, levels, codes[self.task, self.alternative])
        return replace(stacked, notation=parts[0].notation, decimal_mark=shared_mark(parts))


def _remarks(
    stems: Mapping[str, Mapping[str, Column]], spellings: Mapping[str, str], others: list[str]
) -> Iterator[str]:
    yield f"Read as a row per task, with the alternatives {listing(spellings.values())}."
    for stem, own in stems.items():
        if lacking := [name for ending, name in spellings.items() if ending not in own]:
            yield f"There is no column of {stem} for {listing(lacking)}, so that counts as none."
    if others:
        yield f"Left out, as they describe the task or the person: {listing(others)}."
