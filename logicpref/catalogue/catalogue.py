"""`Catalogue`: items held as columns of integers, so that it can have millions of rows.

A listed value is held as its code. A number is held as its position among the distinct numbers of
its column, and not as a code of the model, which has room for only some thousands. Statements treat
all the numbers between two breakpoints alike, so `codes` can still put items in the model's space.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Codes, Floats, Ints, distinct_rows, present
from logicpref.base.errors import InputError
from logicpref.base.masks import full
from logicpref.base.phrases import listing, suggest
from logicpref.model.domain.conditions import rows_meeting
from logicpref.model.domain.numbers import plain
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.quoting import quote
from logicpref.model.domain.space import Outcome, Space
from logicpref.model.domain.variable import Variable
from logicpref.model.model import Model
from logicpref.model.parts.utility import Slope, Term, utilities
from logicpref.model.transform.alignment import UNSEEN
from logicpref.model.transform.units import ColumnUnit
from logicpref.tables.cells import MISSING
from logicpref.tables.decimals import is_number
from logicpref.tables.ids import row_of_id
from logicpref.tables.results import Columns
from logicpref.tables.sorted_numbers import SortedNumbers
from logicpref.tables.table import Column

_FAULTS_SHOWN = 3  # for one item; more would bury the first
_MOST_SUGGESTIONS = 200  # for different unknown values, each of which takes up to 10 ms


class CodedItems(NamedTuple):
    """Some items as `codes`, in a `model` that has a code for each of their numbers."""

    model: Model
    names: list[str]
    codes: Codes


@dataclass(frozen=True, eq=False, repr=False)
class Catalogue(Mapping[str, dict[str, Any]]):
    """Every row that was read. As a mapping, it has the outcome of each id that is not set aside.

    Attributes:
        model: The model that it was read for. A variable without a `unit` statement is in the unit
            of its column here, so its numbers may differ from those of the model that was given.
        ids: The id of each row.
        cells: A row for each item and a column for each variable, with the code of a listed value
            or the position of a number. A blank is `MISSING`, and an unknown value is `UNSEEN`.
        numbers: For each `numbers` variable, the distinct numbers of its column.
        sources: The column that a variable was read from, if it has an unknown value.
        other_columns: The columns that are neither the ids nor a variable.
        notes: Notes on anything in the table that had to be interpreted.
        has_lines: Whether the rows come from a table, so that a message can name their lines.
        read_in: The unit in which each variable's column was read.
        id_cells: The column that the ids were made from, without the row numbers that were added.
        own_keys: The caller's own key for each id, where a dict has keys that are not text.
    """

    model: Model
    ids: Column
    cells: Ints
    numbers: Mapping[int, SortedNumbers]
    sources: Mapping[int, Column] = field(default_factory=dict)
    other_columns: Sequence[Column] = ()
    notes: tuple[str, ...] = ()
    has_lines: bool = False
    read_in: Mapping[int, ColumnUnit] = field(default_factory=dict)
    id_cells: Column | None = None
    own_keys: Mapping[str, Any] = field(default_factory=dict)

    @property
    def space(self) -> Space:
        return self.model.space

    # Which items can be used

    @cached_property
    def indifferent(self) -> list[int]:
        """The variables whose values are all equally good, so that no cell there matters."""
        sizes = self.space.sizes
        classes = self.model.net.classes
        stated = {each.variable for each in self.model.net.indifferences}
        return [x for x in stated if classes.of(x, 0) == full(sizes[x])]

    @cached_property
    def variables_that_count(self) -> list[int]:
        """The variables that are not `indifferent`, or that the utility uses all the same."""
        used = self.model.utility_variables
        return sorted(set(range(len(self.space))).difference(self.indifferent) | used)

    @cached_property
    def is_usable(self) -> Bools:
        """For each row, whether it has no unknown value that matters."""
        usable = np.ones(len(self.cells), dtype=bool)
        for x in self.sources.keys() - self.indifferent:
            usable &= self.cells[:, x] != UNSEEN
        return usable

    @cached_property
    def is_empty(self) -> Bools:
        """For each row, whether it is blank in every variable, as a heading or a remark is.

        If all the rows are, none counts as empty, since nothing sets one apart from the others.
        """
        is_empty = np.asarray((self.cells == MISSING).all(axis=1))
        return np.asarray(is_empty & ~is_empty.all())

    @cached_property
    def set_aside(self) -> dict[str, str]:
        """The id of each item that has an unknown value, with the reason."""
        rows = np.flatnonzero(~self.is_usable)
        at_fault = self.cells[rows] == UNSEEN
        at_fault[:, self.indifferent] = False
        return self.reasons(rows, at_fault)

    def reasons(self, rows: Ints, at_fault: Bools, consequence: str = "") -> dict[str, str]:
        """Return why each of these rows is left out, given which of its cells are at fault.

        The `consequence` is a clause that says why a blank matters.
        """
        known: dict[tuple[int, str], str] = {}

        def fault(row: int, x: int) -> str:
            key = x, self.sources[x][row] if self.cells[row, x] == UNSEEN else ""
            if key not in known:
                known[key] = _fault(self.space[x], key[1], consequence, len(known))
            return known[key]

        faults: list[list[str]] = [[] for _ in rows]
        for at, x in np.argwhere(at_fault).tolist():
            faults[at].append(fault(rows[at], x))
        return {
            name: f"on line {line}, " * self.has_lines + " Also, ".join(own[:_FAULTS_SHOWN])
            for name, line, own in zip(self.ids.texts(rows), self.ids.lines[rows].tolist(), faults)
        }

    # Items by name

    def __len__(self) -> int:
        return int(np.count_nonzero(self.is_usable))

    def __iter__(self) -> Iterator[str]:
        return iter(self.ids.texts(np.flatnonzero(self.is_usable)))

    def __getitem__(self, name: str) -> dict[str, Any]:
        if name not in self._rows_by_id:
            raise KeyError(name)
        return self.outcomes(np.array([self._rows_by_id[name]]))[0]

    def __repr__(self) -> str:
        return f"<Catalogue: {len(self):,} items>"

    @cached_property
    def _rows_by_id(self) -> dict[str, int]:
        return dict(zip(self, np.flatnonzero(self.is_usable).tolist()))

    def row_of(self, name: str) -> int | None:
        """Return the row that a name stands for, or None. Case and spacing are ignored.

        The id of an item that was set aside is an error, which gives the reason.
        """
        row = row_of_id(self.ids, name)
        if row is not None and not self.is_usable[row]:
            own = self.ids[row]
            raise InputError(f"{own} was set aside: {self.set_aside[own]}", code="bad-outcome")
        return row

    def key_of(self, name: str | None) -> Any:
        """Return an id as the caller gave it, such as the number 7 for "7"."""
        return name and self.own_keys.get(name, name)

    def taken(self, rows: Ints) -> "Catalogue":
        """Return a catalogue of these rows. A blank number keeps the range that it has here."""
        cells, numbers = self.cells[rows], {}
        for x, own in self.numbers.items():
            is_filled = cells[:, x] >= 0
            ends = [0, len(own) - 1] if own else []
            used = np.union1d(cells[is_filled, x], ends).astype(int)
            numbers[x] = SortedNumbers(own[at] for at in used.tolist())
            cells[is_filled, x] = np.searchsorted(used, cells[is_filled, x])
        sources = {x: column.rows(rows) for x, column in self.sources.items()}
        return Catalogue(self.model, self.ids.rows(rows), cells, numbers, sources)

    # Items as values

    def column(self, x: int, rows: Ints) -> list[Any]:
        """Return a variable in these rows, with None for a blank, and unknown values as text."""
        cells = self.cells[rows, x]
        distinct, which = np.unique(cells.clip(-1), return_inverse=True)
        filled = distinct[distinct >= 0]
        values: list[Any] = [None] * (len(distinct) - len(filled))
        if x in self.numbers:
            values += self.numbers[x].values(filled)
        else:
            values += map(self.space[x].values.__getitem__, filled.tolist())
        found = list(map(values.__getitem__, which.tolist()))
        for at in np.flatnonzero(cells == UNSEEN).tolist():
            found[at] = self.sources[x][rows[at]]
        return found

    def outcomes(self, rows: Ints) -> list[dict[str, Any]]:
        """Return the outcomes of these rows, with the values that `column` gives."""
        columns = [self.column(x, rows) for x in range(len(self.space))]
        return [dict(zip(self.space.names, values)) for values in zip(*columns)]

    def outcome_to_compare(self, row: int, replaced: Container[str] = ()) -> Outcome:
        """Return a row's outcome, for a caller that needs a value in every variable.

        A blank that cannot matter, or that will be `replaced`, gets an arbitrary value. Any other
        is an error.
        """
        rows = np.array([row])
        blanks = self.blanks_that_count(rows) & [name not in replaced for name in self.space.names]
        if blanks.any():
            ((name, reason),) = self.reasons(rows, blanks).items()
            raise InputError(f"{name} cannot be used here: {reason}", code="bad-outcome")
        model, _, codes = self.coded(self.model, rows)
        return model.space.decode(codes[0])

    def blanks(self, rows: Ints) -> list[tuple[str, ...]]:
        """Return the names of the variables that are blank in each of these rows."""
        is_blank = self.cells[rows] == MISSING
        firsts, which = distinct_rows(is_blank)
        names = [tuple(compress(self.space.names, own)) for own in is_blank[firsts].tolist()]
        return list(map(names.__getitem__, which.tolist()))

    def totals(self, rows: Ints) -> Columns:
        """Return each total in these rows, with None where it depends on a cell without a value."""
        if not self.model.totals:
            return []
        found: Columns = []
        codes = self.codes(self.space, rows)
        for total in self.model.totals:
            units, which = np.unique(total.units_of_rows(codes.clip(0)), return_inverse=True)
            tested = list({x for part in total.parts for x, _ in part.conditions})
            which[(codes[:, tested] < 0).any(axis=1)] = -1
            amounts = [*(plain(total.amount(each)) for each in units.tolist()), None]
            found.append((total.name, list(map(amounts.__getitem__, which.tolist()))))
        return found

    def floats(self, x: int, rows: Ints) -> Floats:
        """Return a `numbers` variable in these rows, with NaN where a cell has no number."""
        floats = np.append(self.numbers[x].floats, np.nan)
        return np.asarray(floats[self.cells[rows, x].clip(-1)])

    # Items as codes

    def codes(self, space: Space, rows: Ints | slice = slice(None)) -> Codes:
        """Return these rows in a space of the same variables, with -1 for each cell with no value.

        A number that is no breakpoint there gets the code of the open interval that it lies in.
        """
        cells = self.cells[rows]
        codes = cells.clip(-1).astype(np.int16, order="F")
        for x, domain in space.numeric_domains.items():
            of_numbers = np.append(interval_codes(self.numbers[x], domain.breakpoints), -1)
            codes[:, x] = of_numbers[cells[:, x].clip(-1)]
        return codes

    def possible_codes(self, space: Space, x: int) -> range:
        """Return the codes that a blank may stand for: any, or those of its column's range."""
        if not self.numbers.get(x):
            return range(space.sizes[x])
        codes = interval_codes(self.numbers[x], space.numeric_domains[x].breakpoints)
        return range(codes[0], codes[-1] + 1)

    def coded(self, model: Model, rows: Ints) -> CodedItems:
        """Return these rows with a code for each of their numbers, which must be few enough.

        A cell with no value gets an arbitrary one, so it must not matter to the caller.
        """
        cells = self.cells[rows].clip(0)
        used = {x: present(cells[:, x]) for x in self.numbers}
        numbers = {
            x: [own[at] if own else Decimal(0) for at in used[x]] for x, own in self.numbers.items()
        }
        domains = {
            x: NumericDomain.through([*domain.breakpoints, *numbers[x]])
            for x, domain in model.space.numeric_domains.items()
        }
        model = model.in_space(model.space.with_numeric_domains(domains))
        for x, domain in domains.items():
            codes = np.array(list(map(domain.code, numbers[x])), dtype=int)
            cells[:, x] = codes[np.searchsorted(used[x], cells[:, x])]
        return CodedItems(model, self.ids.texts(rows), cells.astype(np.int16, order="C"))

    def blanks_that_count(self, rows: Ints) -> Bools:
        """Return which cells of these rows have no value, apart from those that cannot matter."""
        counts = np.isin(np.arange(len(self.space)), self.variables_that_count)
        return np.asarray((self.cells[rows] < 0) & counts)

    def utilities(self, rows: Ints) -> Floats:
        """Return the model's utility of these rows, which is NaN where a blank counts."""
        codes = self.codes(self.space, rows).clip(0)
        found = utilities(self.model.utility, codes)
        for slope in self.model.slopes:
            found += self.worths(slope, rows, codes)
        found[self.blanks_that_count(rows).any(axis=1)] = np.nan
        return found

    def worths(self, part: Term | Slope, rows: Ints, codes: Codes) -> Floats:
        """Return what one term or slope adds to these rows, which have these codes."""
        units = part.units(self.floats(part.variable, rows)) if isinstance(part, Slope) else 1
        return np.asarray(part.amount * units * rows_meeting(codes, part.conditions))


def interval_codes(numbers: SortedNumbers, breakpoints: Sequence[Decimal]) -> Codes:
    """Return the code of each number in a `NumericDomain` that has these breakpoints."""
    ends = [side(numbers, each) for each in breakpoints for side in (bisect_left, bisect_right)]
    sizes = np.diff([0, *ends, len(numbers)])
    return np.repeat(np.arange(len(sizes), dtype=np.int16), sizes)


def _fault(variable: Variable, cell: str, consequence: str, earlier_faults: int) -> str:
    """Say why a cell gives its variable no value, and what to do about it."""
    name = variable.name
    if not cell:
        return f"its {name} is blank{consequence}. Fill it in."
    if variable.numeric_domain or variable.bins:
        return f"its {name} is {cell[:60]!r}, which is not a number. Write one number there."
    if codes := variable.value_kinds.get(cell):
        members = listing(variable.values[code] for code in codes)
        return f"its {name} is {cell[:60]!r}, which is a kind. Write one of its values: {members}."
    hint = ""
    if is_number(cell) and variable.is_numeric:
        hint = f"Add it to the values of {name}, or replace them with 'numbers {quote(name)}'."
    elif earlier_faults < _MOST_SUGGESTIONS:
        hint = suggest(cell, variable.values)
    return f"its {name} is {cell[:60]!r}, which the model does not have. {hint}".rstrip()
