"""Turns each layout of choices into pairs of a better and a worse alternative.

With a row per alternative, each row gets a rank within its task, and is paired with all the rows
that rank below it. The pairs that share a winner are one *choice*, so a ranking is a choice of its
first alternative, then of its second from the rest, and so on. Equal ranks give ties. In the other
layouts, each row is one pair already.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import inf
from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Bools, Floats, Ints, ramps
from logicpref.base.errors import CsvError, InputError
from logicpref.base.phrases import Advice, Option, count
from logicpref.base.problems import Place
from logicpref.surveys.bare_ids import BLANK, SECOND, TIE, IdPairs, remarks_on
from logicpref.surveys.hints import availability_hints
from logicpref.surveys.layouts import SIDE, WORST, Layout
from logicpref.surveys.suggestions import missing_options
from logicpref.tables.cells import factorize, flags, normalized_id
from logicpref.tables.columns import rows_by_id, split_ids
from logicpref.tables.decimals import floats, without_na
from logicpref.tables.reader import read_table
from logicpref.tables.table import Column, Table, normalized, shared_mark

_CHOSEN, _NEITHER, _LEAST = 0, 1, 2
"""The ranks that a column of choices gives: chosen, not marked, and marked as the worst."""


class AlternativePairs(NamedTuple):
    """The pairs of a table. The pairs of one choice follow each other.

    Attributes:
        alternatives: A table with a row for each alternative.
        better: Each pair's winner, as a row of `alternatives`.
        worse: Each pair's loser, likewise.
        tie: Whether the two are equally good.
        row: The row of the data that gives the pair its person, weight and line.
        choice: The number of the pair's choice.
        task: The number of the pair's task.
        notes: Notes for the user.
    """

    alternatives: Table
    better: Ints
    worse: Ints
    tie: Bools
    row: Ints
    choice: Ints
    task: Ints
    notes: list[str]


def read_pairs(table: Table, layout: Layout) -> AlternativePairs:
    """Return the pairs of a table in any layout but wide format."""
    by_id = layout.better or layout.worse
    if sum(map(bool, (layout.choice, layout.rank, by_id))) > 1:
        choice, rank, better_id, worse_id = map(Option, ("choice", "rank", "better", "worse"))
        options = choice, ", ", rank, " and ", better_id, " with ", worse_id
        raise InputError(Advice("give only one of ", *options, "."))
    if (layout.choice or layout.rank) and layout.task:
        return _by_alternative(table, layout)
    for name in filter(partial(getattr, layout), ("available", "none")):
        raise InputError(Advice(Option(name), " is for a row per alternative, or a row per task."))
    if layout.better and layout.worse and layout.items is not None:
        items = read_table(layout.items, decimal=layout.decimal, sheet=layout.items_sheet)
        ids, attributes = split_ids(items)
        better, worse = (_item_rows(table.column(c), ids) for c in (layout.better, layout.worse))
        pairs = _by_pair(table, layout, replace(items, columns=attributes), better, worse)
        return pairs._replace(notes=[*items.notes, *pairs.notes])
    if not (layout.choice or layout.rank or by_id) and (stacked := _stacked(table)):
        rows, alternatives = np.arange(len(table)), Table(table.file, stacked, stacked[0].lines)
        return _by_pair(table, layout, alternatives, rows, rows + len(table))
    raise CsvError(missing_options(table, layout), Place(table.file))


def pairs_of_ids(table: Table, layout: Layout, ids: IdPairs, variable: str) -> AlternativePairs:
    """Return the pairs of a table of bare ids, whose only attribute is called `variable`."""
    column = _on_top(variable, ids.first, ids.second)
    most = limits.VALUES._replace(unit="different ids", advice="Leave out the rarest items.")
    most.check(len(factorize(column)[0]), "this table", Place(table.file))
    notes, has_winner = list(remarks_on(ids, table, layout)), ids.winner != BLANK
    rows, size = np.arange(len(table)), len(table)
    better, worse = rows + size * (ids.winner == SECOND), rows + size * (ids.winner != SECOND)
    task = _tasks(table, layout) if layout.task else rows
    better, worse, task, rows = (each[has_winner] for each in (better, worse, task, rows))
    tie = ids.winner[rows] == TIE
    starts = (np.diff(task, prepend=-1) != 0) | tie | np.roll(tie, 1)
    starts |= np.diff(factorize(column)[1][better], prepend=-1) != 0
    alternatives = Table(table.file, [column], column.lines)
    return AlternativePairs(alternatives, better, worse, tie, rows, np.cumsum(starts), task, notes)


def _tasks(table: Table, layout: Layout) -> Ints:
    """Number each row's task, in order of appearance. Different people never share a task."""
    keys = np.zeros(len(table), dtype=np.int64)
    for name in [*filter(None, [layout.person]), *layout.task]:
        column = table.column(name)
        if column.missing.any():
            raise column.error(column.missing, "this cell is empty, so the row has no task.")
        names, codes = factorize(column)
        _, first, keys = np.unique(
            keys * len(names) + codes, return_index=True, return_inverse=True
        )
    return np.asarray(np.argsort(np.argsort(first))[keys])


def _ranks(column: Column, task: Ints) -> tuple[Floats, list[str]]:
    """Return each row's rank, with infinity for a blank, and notes.

    If the only number below 1 is negative or occurs twice in a task, it is probably a code for "not
    ranked". That is an error, since it would otherwise be read as the best rank.
    """
    ranks, notes = floats(without_na(column))
    ranks = np.nan_to_num(ranks, nan=inf)
    is_low = ranks < 1
    if len(np.unique(ranks[is_low])) == 1 and (
        ranks.min() < 0 or np.bincount(task[is_low]).max() > 1
    ):
        message = (
            "{} would rank above 1. If it means no rank, leave it blank; if not, count from 1."
        )
        raise column.error(is_low, message)
    return ranks, notes


def _places(table: Table, layout: Layout, task: Ints) -> tuple[Floats, list[str]]:
    """Return each row's rank from the column of ranks or of choices, and notes. Lower is better."""
    if layout.rank:
        return _ranks(table.column(layout.rank), task)
    column = table.column(layout.choice or "")
    is_worst = np.array([normalized(level) in WORST for level in column.levels])
    levels = [
        "0" if worst else "1" if normalized(v) == "best" else v
        for v, worst in zip(column.levels, is_worst)
    ]
    is_chosen = flags(without_na(replace(column, levels=levels))) == 1
    places = np.select([is_chosen, is_worst[column.codes]], [_CHOSEN, _LEAST], _NEITHER)
    return places.astype(float), []


def _on_offer(table: Table, layout: Layout, is_picked: Bools) -> Bools:
    """Return whether each row was available. A picked row that was not is an error."""
    if not layout.available:
        return np.ones(len(table), dtype=bool)
    column = table.column(layout.available)
    on_offer = np.asarray(flags(column) == 1)
    if (is_picked & ~on_offer).any():
        raise column.error(
            is_picked & ~on_offer, "{} says that this was not on offer, yet it was picked."
        )
    return on_offer


def _by_alternative(table: Table, layout: Layout) -> AlternativePairs:
    """Return the pairs of a table that has a row for each alternative."""
    task = _tasks(table, layout)
    place, notes = _places(table, layout, task)
    is_picked = place == _CHOSEN if layout.choice else np.isfinite(place)
    rows = np.flatnonzero(_on_offer(table, layout, is_picked))
    last = np.zeros(task.max() + 1) - inf
    np.maximum.at(last, task[rows], place[rows])
    is_leading = np.isfinite(place) if layout.rank else place < last[task]
    better, worse = _within_tasks(task, rows[is_leading[rows]], rows, Place(table.file))
    tie = (place[better] == place[worse]) & (better < worse) & bool(layout.rank)
    # An alternative is picked over all below it at once. Its ties come before that.
    kept = np.flatnonzero((place[better] < place[worse]) | tie)
    kept = kept[np.lexsort((~tie[kept], better[kept], place[better[kept]], task[better[kept]]))]
    better, worse, tie = better[kept], worse[kept], tie[kept]
    starts = (np.diff(better, prepend=-1) != 0) | tie | np.roll(tie, 1)
    roles = [
        layout.choice,
        layout.rank,
        layout.person,
        layout.weight,
        layout.count,
        layout.available,
        *layout.task,
    ]
    taken = [table.column(name) for name in roles if name]
    alternatives = replace(table, columns=[c for c in table.columns if c not in taken])
    notes += _remarks(table, layout, task, place, task[better])
    if not layout.available:
        notes += availability_hints(alternatives.columns, layout, is_picked)
    return AlternativePairs(
        alternatives, better, worse, tie, better, np.cumsum(starts), task[better], notes
    )


def _within_tasks(task: Ints, leading: Ints, rows: Ints, file: Place) -> tuple[Ints, Ints]:
    """Pair each of the `leading` rows with each of the `rows` of its task, itself included."""
    sizes = np.bincount(task[rows], minlength=task.max() + 1)
    partners = sizes[task[leading]]
    cells = int(partners.sum()) * limits.pair_cells(0)
    limits.DATA_CELLS.check(cells, "the list of pairs within tasks", file)
    first = np.repeat(leading, partners)
    by_task = rows[np.argsort(task[rows], kind="stable")]
    return first, by_task[(np.cumsum(sizes) - sizes)[task[first]] + ramps(partners)]


def _remarks(table: Table, layout: Layout, task: Ints, place: Floats, used: Ints) -> Iterator[str]:
    if len(idle := np.flatnonzero(~np.isin(task, used))):
        tasks = count(len(np.unique(task[idle])), "task")
        yield f"Set aside: {tasks} with no choice, the first on line {table.lines[idle[0]]}."
    if layout.choice and (several := int((np.bincount(task[place == _CHOSEN]) > 1).sum())):
        remark = f"Several are chosen in {count(several, 'task')}; each beats all the rest."
        hint = " If task ids repeat from person to person, add ", Option("person"), "."
        yield remark if layout.person else Advice(remark, *hint)
    if layout.rank and place.min() < 1:
        yield f"The best rank is taken to be {place.min():g}. If that means no rank, blank it."
    if unranked := int(np.isinf(place).sum()):
        yield f"Put below all that are ranked: {count(unranked, 'alternative')} with no rank."


def _by_pair(
    table: Table, layout: Layout, alternatives: Table, better: Ints, worse: Ints
) -> AlternativePairs:
    """Return the pairs of a table that has a row for each pair.

    Consecutive pairs with the same task and the same winner are one choice.
    """
    task = _tasks(table, layout) if layout.task else np.arange(len(table))
    rows = np.flatnonzero((better >= 0) & (worse >= 0))
    blank = len(table) - len(rows)
    notes = [f"Set aside: {count(blank, 'pair')} with a missing id."] if blank else []
    better, worse, task = better[rows], worse[rows], task[rows]
    starts = np.diff(task, prepend=-1) != 0
    for column in alternatives.columns if layout.task else ():
        starts |= np.diff(column.codes[better], prepend=-1) != 0
    ties = np.zeros(len(rows), dtype=bool)
    return AlternativePairs(alternatives, better, worse, ties, rows, np.cumsum(starts), task, notes)


def _item_rows(ids: Column, item_ids: Column) -> Ints:
    """Return the row of the items that each id names, or -1 for a blank id."""
    known = rows_by_id(item_ids)
    rows = np.array([known.get(normalized_id(level), -1) for level in ids.levels])[ids.codes]
    if (unknown := (rows < 0) & ~ids.missing).any():
        raise ids.error(unknown, f"there is no item {{}} in the first column of {item_ids.file}.")
    return np.asarray(rows)


def _stacked(table: Table) -> list[Column]:
    """Return a column X for each `better_X`, with the cells of `worse_X` below its own."""
    sides: dict[str, dict[str, Column]] = {}
    for column in table.columns:
        if named := SIDE.fullmatch(column.name):
            sides.setdefault(normalized(named[2]), {})[named[1].lower()] = column
    stacked = []
    for both in sides.values():
        if len(both) < 2:
            (lone,) = both.values()
            message = f"the column {lone.name} has no partner: each better_X needs a worse_X."
            raise CsvError(message, Place(table.file))
        name = both["better"].name[len("better_") :].strip()
        stacked.append(_on_top(name, both["better"], both["worse"]))
    return stacked


def _on_top(name: str, top: Column, bottom: Column) -> Column:
    codes = np.concatenate([top.codes, bottom.codes + len(top.levels)])
    levels, mark = [*top.levels, *bottom.levels], shared_mark([top, bottom])
    return Column(name, levels, codes, top.file, np.tile(top.lines, 2), top.notation, mark)
