"""Suggests the options that would read a table of choices, when the user gave too few.

A suggestion must work when it is followed, so the data has to bear it out. A column of choices
marks one row of each task, a column of ranks counts from 1 in each, and two columns of item ids
share their values. Names only decide between the readings that fit. Options that the user gave are
kept, and what the data does not show is left as `COLUMN`. Nothing here is ever acted on.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Floats, Ints, ramps
from logicpref.base.errors import InputError
from logicpref.base.phrases import Advice, Option, listing
from logicpref.model.domain.numbers import readings
from logicpref.surveys.bare_ids import FIRST, SECOND, find_id_pairs
from logicpref.surveys.layouts import Layout
from logicpref.surveys.stubs import NO_CHOICE_WORDS, find_stubs, with_standard_names
from logicpref.tables.cells import TRUTH, factorize, is_flag, normalized_id
from logicpref.tables.decimals import without_na
from logicpref.tables.table import Column, Table, normalized

_MOST_ALTERNATIVES = 50  # a column with more different cells is hardly one of choices
_MOST_KEY_COLUMNS = 8  # every pair of them is tried as the key of a task
_MIN_FIT = 0.7  # a share of the rows: half of all pairs fit by chance, and people skip some tasks
_WORDS_OF_BEST_WORST = {"best": "1", "worst": "0", "-1": "0", "-1.0": "0", "\u22121": "0"}
_NAMES = {
    "choice": r"chos|choice|select|pick|prefer|won|winner|bought",
    "none": r"none|neither|opt.?out|outside|(\b|_)not?[ _.-]?(cho|buy|purchase)",
    "rank": r"rank|place|position",
    "task": r"task|obs|contest|question|set\b|trial|round|race|heat|trip|scenario|situation|chid",
    "person": r"person|respon|resp(\b|_|id)|user|subject|participant|customer|case|who|^id$",
    "item": r"item|better|worse|winner|loser|left|right|first|second",
    "worse": r"worse|loser",
}


class _Names(str):
    """Several columns as one option's value: `a,b` on the command line, and a list in Python."""

    def __repr__(self) -> str:
        return repr(self.split(",") if "," in self else str(self))


def missing_options(table: Table, layout: Layout) -> str:
    """Return the message for a layout that says too little: the columns, and options to add."""
    choice, rank, task = map(Option, ("choice", "rank", "task"))
    better, worse, items, ignore = map(Option, ("better", "worse", "items", "ignore"))
    if layout.choice and _marked(column := table.column(layout.choice)) is None:
        return Advice(
            f"the column {column.name} neither marks the chosen row, nor names alternatives that "
            f"other columns end in, as A would price_A. It has {listing(column.levels)}.\n",
            *("  For pairs of ids, it names the winner of two columns. Name others in ", ignore),
            *(".\n  If it holds the winners and another the losers, use ", better, " and ", worse),
            ".",
        )
    new = [option for option in _suggested(table, layout) if not _is_given(option, layout)]
    return Advice(
        f"say which columns hold the choices. The columns are: {listing(table.names, 60)}.\n",
        *("  A row per alternative needs ", choice, " (or ", rank, ") and ", task, "."),
        *(" Pairs of ids need\n  ", better, " and ", worse, ", with ", items),
        *(" if a table describes them, or a ", choice, " that names the winner."),
        "\n  A row per pair has columns better_X and worse_X.\n  A row per task needs ",
        *(choice, ", whose values end other columns' names.\n  A row per case needs "),
        *(Option("solution"), ", the column to recommend.\n  Try adding:"),
        *(part for option in new for part in (" ", option)),
    )


def _is_given(option: Option, layout: Layout) -> bool:
    return option.name != "ignore" and bool(getattr(layout, option.name))


def _is_named(role: str, column: Column) -> bool:
    return re.search(_NAMES[role], normalized(column.name)) is not None


def _suggested(table: Table, layout: Layout) -> list[Option]:
    """Return the options for the likeliest layout.

    A reading whose column is also named for its role comes before any other that fits.
    """
    columns = [column for column in table.columns if column.name]
    people = [Option("person", c.name) for c in columns if _names_people(c)][:1]
    if layout.better or layout.worse:
        return _item_options(columns, layout) + people
    is_open = not (layout.choice or layout.rank)
    fits = sorted(_long_fits(table, columns, layout), key=_Fit.merit, reverse=True)
    wide = _wide_choice(table, columns) if is_open else None
    named = [fit for fit in fits if _is_named(fit.role, fit.column)]
    if wide and (_is_named("choice", wide) or not named):
        return [Option("choice", wide.name), *people]
    if is_open and not named and (winner := _winner_of_ids(table, columns, layout)):
        return [Option("choice", winner.name), *people]
    if is_open and not named and _item_columns(columns):
        return _item_options(columns, layout) + people
    if fits:
        return list(_long_options(fits[0], columns, layout))
    return [*([Option("choice", "COLUMN")] if is_open else []), Option("task", "COLUMN")]


def _names_people(column: Column) -> bool:
    return _is_named("person", column) and 1 < len(column.levels) < len(column.codes)


def _wide_choice(table: Table, columns: Sequence[Column]) -> Column | None:
    """Return the column of choices of a wide table: its values end other columns' names."""
    found = []
    for column in (column for column in columns if len(column.levels) <= _MOST_ALTERNATIVES):
        usual, choice = with_standard_names(table, column)
        suffixes = {suffix for own in find_stubs(usual, choice).values() for suffix in own}
        values = set(map(normalized_id, without_na(choice).levels)) - {""}
        if suffixes and (values <= suffixes | NO_CHOICE_WORDS or _is_named("choice", column)):
            found.append((_is_named("choice", column), len(values & suffixes), column))
    return max(found, key=lambda each: each[:2])[2] if found else None


def _winner_of_ids(table: Table, columns: Sequence[Column], layout: Layout) -> Column | None:
    """Return the column that names the winner of two columns of ids."""
    likeliest = sorted(columns, key=lambda column: not _is_named("choice", column))
    for column in likeliest[:_MOST_KEY_COLUMNS]:
        with suppress(InputError):
            ids = find_id_pairs(table, replace(layout, choice=column.name))
            # A column that only repeats another fits too, so each side must win.
            if ids and {FIRST, SECOND} <= set(ids.winner.tolist()):
                return column
    return None


def _item_columns(columns: Sequence[Column]) -> tuple[Column, Column] | None:
    """Return two columns of ids from one list, the better first.

    Return None if there is no single such pair, or if a third column seems to say which one won.
    """
    ids = {c: set(map(normalized_id, c.levels)) - {""} for c in columns if _is_named("item", c)}
    pairs = [(first, second) for first, second in combinations(ids, 2) if ids[first] & ids[second]]
    if not pairs and sum(_is_named("worse", column) for column in ids) == 1:
        pairs = list(combinations(ids, 2))  # in one round of matches, no winner has lost
    if len(pairs) != 1 or any(c not in pairs[0] and _is_named("choice", c) for c in columns):
        return None
    ((first, second),) = pairs
    return (second, first) if _is_named("worse", first) else (first, second)


def _item_options(columns: Sequence[Column], layout: Layout) -> list[Option]:
    given = normalized(layout.better or layout.worse or "")
    names = [column.name for column in _item_columns(columns) or ()]
    if given:  # whichever side is missing gets the other column of the pair
        others = [name for name in names if normalized(name) != given]
        names = others * 2 if len(others) == 1 else []
    better, worse = names or ["COLUMN"] * 2
    return [Option("better", better), Option("worse", worse)]


class _Tasks(NamedTuple):
    """A grouping of the rows into tasks.

    Attributes:
        key: The columns that identify a task.
        of_row: Each row's task.
        position: Each row's position within its task, from 0.
        sizes: Each task's number of rows.
    """

    key: tuple[Column, ...]
    of_row: Ints
    position: Ints
    sizes: Ints

    @classmethod
    def by(cls, key: tuple[Column, ...], codes: Iterable[Ints]) -> "_Tasks":
        task = np.zeros(len(key[0].codes), dtype=np.int64)
        for own in codes:
            task = np.unique(task * (own.max() + 1) + own, return_inverse=True)[1]
        sizes, position = np.bincount(task), np.empty(len(task), dtype=int)
        position[np.argsort(task, kind="stable")] = ramps(sizes)
        return cls(key, task, position, sizes)

    def share_with_one(self, marked: Bools) -> float:
        """Return the share of the rows whose task has several rows, exactly one of them marked."""
        has_one = (np.bincount(self.of_row, marked) == 1) & (self.sizes > 1)
        return float(has_one[self.of_row].mean())

    def keep_constant(self, column: Column) -> bool:
        """Return whether a column is constant within each task."""
        _, codes = factorize(column)
        of_task = np.empty(len(self.sizes), dtype=codes.dtype)
        of_task[self.of_row] = codes
        return bool((of_task[self.of_row] == codes).all())


class _Fit(NamedTuple):
    """A row per alternative, with a `column` in the `role` of choice or rank.

    The `marked` rows are the chosen or the first, and `share` is that of the rows whose task fits.
    """

    role: str
    column: Column
    tasks: _Tasks
    marked: Bools
    share: float

    def merit(self) -> tuple[float, ...]:
        """Return the key by which readings are sorted. The greatest is the likeliest.

        A column that always marks the same position is part of the survey's design, as a marker of
        the no-choice alternative is. Some files put the chosen row first, so the first position
        counts less against a column.
        """
        positions = set(self.tasks.position[self.marked].tolist())
        is_fixed = len(positions) == 1 and len(self.tasks.sizes) > 1
        key = self.tasks.key
        return (
            not (is_fixed and 0 not in positions) and not _is_named("none", self.column),
            _is_named(self.role, self.column),
            not is_fixed,
            self.share,
            -len(key),
            sum(_is_named("task", column) or _is_named("person", column) for column in key),
            self.role == "choice",
        )


def _long_fits(table: Table, columns: Sequence[Column], layout: Layout) -> Iterator[_Fit]:
    """Yield each way to read the table as a row per alternative that the data bears out."""
    given = layout.choice or layout.rank
    candidates = [table.column(given)] if given else columns
    marks = {c: _marked(c) for c in (() if layout.rank else candidates)}
    ranks = {c: _ranks(c) for c in (() if layout.choice else candidates)}
    for tasks in _possible_tasks(table, columns, layout):
        for column, marked in marks.items():
            if marked is not None and (share := tasks.share_with_one(marked)) >= _MIN_FIT:
                yield _Fit("choice", column, tasks, marked, share)
        for column, own in ranks.items():
            if own is None or (own > tasks.sizes[tasks.of_row]).any():
                continue
            # A column that only numbers the alternatives fits too, so it must be named as ranks.
            is_likely = given or _is_named("rank", column) or (own != tasks.position + 1).any()
            if is_likely and (share := tasks.share_with_one(own == 1)) >= _MIN_FIT:
                yield _Fit("rank", column, tasks, own == 1, share)


def _marked(column: Column) -> Bools | None:
    """Return the rows that a column marks as chosen, or None if it cannot hold choices."""
    levels = [
        _WORDS_OF_BEST_WORST.get(normalized(each), each) for each in without_na(column).levels
    ]
    if not is_flag(replace(column, levels=levels)):
        return None
    return np.array([TRUTH.get(normalized(level)) == 1 for level in levels])[column.codes]


def _ranks(column: Column) -> Floats | None:
    """Return each row's rank or NaN, or None unless the column has only whole numbers from 1."""
    cells = list(map(normalized_id, without_na(column).levels))
    if not all(re.fullmatch(r"([1-9][0-9]{0,5})?", cell) for cell in cells):
        return None
    return np.array([float(cell or "nan") for cell in cells])[column.codes]


def _possible_tasks(table: Table, columns: Sequence[Column], layout: Layout) -> Iterator[_Tasks]:
    """Yield groupings into tasks: by each column, and by pairs of the likeliest columns.

    The likeliest are those that are named like a task or a person, or that change least often.
    """
    person = (table.column(layout.person),) if layout.person else ()
    codes = {c: factorize(c)[1] for c in dict.fromkeys([*columns, *person]) if not c.missing.any()}
    if not all(column in codes for column in person):
        return

    def likeliest_first(column: Column) -> tuple[bool, int]:
        is_named = _is_named("task", column) or _is_named("person", column)
        return not is_named, int(np.count_nonzero(np.diff(codes[column])))

    free = [column for column in codes if column not in person]
    likeliest = sorted(free, key=likeliest_first)[:_MOST_KEY_COLUMNS]
    keys = [*combinations(free, 1), *combinations(filter(likeliest.__contains__, free), 2)]
    if layout.task:
        stated = tuple(map(table.column, layout.task))
        keys = [stated, *((c, *stated) for c in free if c not in stated and _names_people(c))]
    for key in (key for key in keys if all(column in codes for column in key)):
        tasks = _Tasks.by(key, (codes[column] for column in (*person, *key)))
        if len(tasks.sizes) < len(table):
            yield tasks


def _long_options(fit: _Fit, columns: Sequence[Column], layout: Layout) -> Iterator[Option]:
    """Yield the options for a reading, with those that keep bookkeeping out of the attributes."""
    tasks = fit.tasks
    roles = [layout.person, layout.weight, layout.count, layout.available, layout.none]
    accounted_for = {
        normalized(name) for name in (*roles, *layout.ignore, *layout.attributes) if name
    }
    rest = [c for c in columns if c is not fit.column and normalized(c.name) not in accounted_for]
    constant = [column for column in rest if tasks.keep_constant(column)]
    people = [c for c in constant if _is_named("person", c) and not c.missing.any()]
    people = [] if layout.person else [c for c in people if (c,) != tasks.key]
    person = min(people, key=lambda column: column not in tasks.key, default=None)
    key = [column.name for column in tasks.key if column is not person]
    yield Option(fit.role, fit.column.name)
    yield Option("task", _Names(",".join(key)))
    if person:
        yield Option("person", person.name)
    numbering = [column for column in rest if _numbers_the_alternatives(column, tasks)]
    attributes = [column for column in rest if column not in (*constant, *numbering)]
    if none := next((c for c in attributes if _marks_opt_outs(c, attributes)), None):
        yield Option("none", none.name)
    idle = [c for c in rest if c not in (*attributes, *tasks.key, person) and "," not in c.name]
    if idle and attributes and not layout.attributes:
        yield Option("ignore", _Names(",".join([*layout.ignore, *(c.name for c in idle)])))


def _numbers_the_alternatives(column: Column, tasks: _Tasks) -> bool:
    """Return whether a column counts the rows of each task, or of the whole table."""
    own = _ranks(column)
    counts = tasks.position + 1, np.arange(len(tasks.position)) + 1
    return own is not None and any(np.array_equal(own, each) for each in counts)


def _marks_opt_outs(column: Column, attributes: Sequence[Column]) -> bool:
    """Return whether a column is named for no choice, and marks rows of only zeros or blanks."""
    if not (_is_named("none", column) and is_flag(column)):
        return False
    marked = np.asarray(_marked(column))
    cells = (without_na(c).rows(marked).levels for c in attributes if c is not column)
    is_empty = (not cell or readings(cell).get(".") == 0 for own in cells for cell in own)
    return bool(marked.any()) and all(is_empty)
