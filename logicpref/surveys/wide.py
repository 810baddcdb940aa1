"""Reshapes wide format (a row for each task) into long format (a row for each alternative).

`stubs.py` finds the columns of each attribute. They are stacked into one column, and the result
gets a column that marks the chosen row and a column that numbers the tasks. Columns that describe
the task or the person are left out with a note, unless the layout gives them a role.
"""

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
from logicpref.surveys.stubs import NO_CHOICE_WORDS, Stubs, find_stubs, is_word, with_standard_names
from logicpref.tables.cells import is_flag, normalized_id
from logicpref.tables.column_types import column_type
from logicpref.tables.decimals import without_na
from logicpref.tables.table import Column, Table, normalized, shared_mark

_TASK = "\0task"  # no header can have this name
_ALTERNATIVE = "alternative"
_MISSPELLING_CUTOFF = 0.8  # the similarity of two names that differ in one letter of five


class LongTable(NamedTuple):
    """The table in long format, the layout that reads it, and notes for the user."""

    table: Table
    layout: Layout
    notes: list[str]


def wide_to_long(table: Table, layout: Layout) -> LongTable | None:
    """Return the table in long format, or None if it is not in wide format."""
    if not layout.choice or (layout.task and is_flag(without_na(table.column(layout.choice)))):
        return None
    table, choice = with_standard_names(table, table.column(layout.choice))
    if not (stubs := find_stubs(table, choice)):
        return None
    spellings = {e: c.name[-len(e) :] for columns in stubs.values() for e, c in columns.items()}
    used = [choice, *(column for own in stubs.values() for column in own.values())]
    others = [column for column in table.columns if column not in used]
    ignored = set(map(normalized, layout.ignore))
    _require_no_misspelling(
        stubs, spellings, [c for c in others if normalized(c.name) not in ignored]
    )
    layout, no_choice_value = _with_stubs_checked(layout, stubs, choice)
    picked = _picked(without_na(choice), list(spellings), no_choice_value)

    width = len(spellings) + bool((picked == len(spellings)).any())
    task, alternative = np.divmod(np.arange(len(table) * width), width)
    long = _LongRows(table, task, alternative)
    columns, is_blank = long.attributes(stubs, spellings, layout.available)
    is_chosen = alternative == picked[task]
    roles = {normalized(name) for name in (layout.person, layout.weight, layout.count) if name}
    kept = (column for column in others if normalized(column.name) in roles)
    columns += [replace(c, codes=c.codes[task], lines=c.lines[task]) for c in kept]
    columns.append(long.column(choice.name, ["0", "1"], is_chosen.astype(int)))
    columns.append(long.column(_TASK, list(map(str, range(len(table)))), task))
    # A blank alternative that is never chosen is one that a task did not have.
    is_absent = is_blank & ~np.isin(alternative, alternative[is_blank & is_chosen])
    long_table = Table(table.file, columns, table.lines[task]).rows(~is_absent)

    accounted_for = roles.union(map(normalized, [*layout.ignore, *layout.task]))
    left_out = [
        column.name
        for column in others
        if column.name and normalized(column.name) not in accounted_for
    ]
    attributes = {
        stub: own
        for stub, own in stubs.items()
        if normalized(stub) != normalized(layout.available or "")
    }
    notes = list(_remarks(attributes, spellings, left_out))
    return LongTable(long_table, replace(layout, task=[_TASK]), notes)


def _require_no_misspelling(
    stubs: Stubs, spellings: Mapping[str, str], others: list[Column]
) -> None:
    """Refuse a table in which a stub lacks a column, and an unused column has nearly that name."""
    for (stub, own), suffix in product(stubs.items(), spellings):
        names = {normalized(c.name): c for c in others if normalized(c.name).endswith(suffix)}
        alike = get_close_matches(f"{normalized(stub)}_{suffix}", names, 1, _MISSPELLING_CUTOFF)
        if suffix not in own and alike:
            column, usual = names[alike[0]], listing(c.name for c in own.values())
            message = f"{stub} has no column for {spellings[suffix]}. If that is {column.name}, "
            advice = f"name it like {usual}. If not, add ", Option("ignore", column.name), "."
            raise CsvError(Advice(message, *advice), Place(column.file))


def _with_stubs_checked(layout: Layout, stubs: Stubs, choice: Column) -> tuple[Layout, str | None]:
    """Check that the layout's options name stubs, and return it with the no-choice value.

    The option `none` may be a value of the column of choices instead of a stub. It is then taken
    out of the layout, and returned.
    """
    no_choice_value = None
    if layout.none and normalized_id(layout.none) in map(normalized_id, choice.levels):
        no_choice_value = normalized_id(layout.none)
        layout = replace(layout, none=None)
    for name in filter(None, [layout.available, layout.none, *layout.attributes]):
        if normalized(name) not in map(normalized, [*stubs, _ALTERNATIVE]):
            message = (
                f"no columns are {name!r} with an alternative's ending. {suggest(name, stubs)}"
            )
            raise CsvError(message, Place(choice.file))
    return layout, no_choice_value


def _picked(choice: Column, suffixes: list[str], no_choice_value: str | None) -> Ints:
    """Return each row's chosen alternative: one past the last for no choice, -1 for no answer."""
    number = {suffix: at for at, suffix in enumerate(suffixes)}
    number = (
        dict.fromkeys([*NO_CHOICE_WORDS, no_choice_value or ""], len(suffixes)) | number | {"": -1}
    )
    found = np.array([number.get(normalized_id(level), -2) for level in choice.levels])[
        choice.codes
    ]
    place, chosen = Place(choice.file), set(map(normalized_id, choice.levels))
    if (found == -2).any():
        stray = choice[int((found == -2).argmax())]
        message = f"{choice.name} has {stray[:60]!r}, but the alternatives are {listing(suffixes)}."
        advice = ' If it means "none of these", add ', Option("none", stray), "."
        raise CsvError(
            Advice(message, *advice), place._replace(line=int(choice.lines[found.argmin()]))
        )
    if "0" in chosen - {*suffixes, no_choice_value} and suffixes[-1] not in chosen:
        message = f"{choice.name} has 0 and never {suffixes[-1]}."
        message += " If it counts from 0, add 1 to it." if suffixes[-1].isdigit() else ""
        raise CsvError(
            Advice(message, ' If 0 is "none of these", add ', Option("none", "0"), "."), place
        )
    return np.asarray(found)


class _LongRows(NamedTuple):
    """The `task` and the `alternative` of each row of the long format of a wide `table`."""

    table: Table
    task: Ints
    alternative: Ints

    def column(self, name: str, levels: list[str], codes: Ints) -> Column:
        return Column(name, levels, codes, self.table.file, self.table.lines[self.task])

    def attributes(
        self, stubs: Stubs, spellings: Mapping[str, str], available: str | None
    ) -> tuple[list[Column], Bools]:
        """Return a column for each stub, and which rows are blank in all attributes.

        An alternative that has no column of availability is always on offer.
        """
        columns, offers = [], []
        for stub, own in stubs.items():
            column = self._stacked(stub, [own.get(suffix) for suffix in spellings])
            if normalized(stub) == normalized(available or ""):
                offers.append(replace(column, levels=["1", "1", *column.levels[2:]]))
            else:
                columns.append(column)
        is_blank = self.alternative == len(spellings)
        if columns:
            is_blank = np.logical_and.reduce([column.missing for column in columns])
        if any(map(is_word, spellings)):
            codes = np.where(is_blank, len(spellings), self.alternative)
            columns.insert(0, self.column(_ALTERNATIVE, [*spellings.values(), ""], codes))
        return columns + offers, is_blank

    def _stacked(self, name: str, columns: Sequence[Column | None]) -> Column:
        """Stack the columns of one stub, which are given in the order of the alternatives.

        An alternative without such a column gets 0 or `none`, as a car has no waiting time.
        """
        parts = list(filter(None, columns))
        is_numeric = len(parts) < len(columns) and all(column_type(c).is_numeric for c in parts)
        levels = ["", "0" if is_numeric else "none"]
        codes = np.zeros((len(self.table), len(columns) + 1), dtype=np.int32)
        for at, column in enumerate(columns):
            codes[:, at] = 1 if column is None else column.codes + len(levels)
            levels += column.levels if column else []
        stacked = self.column(name, levels, codes[self.task, self.alternative])
        return replace(stacked, notation=parts[0].notation, decimal_mark=shared_mark(parts))


def _remarks(
    stubs: Mapping[str, Mapping[str, Column]], spellings: Mapping[str, str], others: list[str]
) -> Iterator[str]:
    yield f"Read as a row per task, with the alternatives {listing(spellings.values())}."
    for stub, own in stubs.items():
        if lacking := [name for suffix, name in spellings.items() if suffix not in own]:
            yield f"There is no column of {stub} for {listing(lacking)}, so that counts as none."
    if len(stubs) == 1 and len(spellings) == 2:
        ((stub, own),) = stubs.items()
        if all(cell.isdigit() for column in own.values() for cell in column.levels):
            yield Advice(f"If the numbers of {stub} are ids, add ", Option("nominal", stub), ".")
    if others:
        yield f"Left out, as they describe the task or the person: {listing(others)}."
