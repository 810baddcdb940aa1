"""The three layouts of choices. Each gives alternatives, and pairs of a better and a worse one."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from logicpref import limits
from logicpref.arguments import require_items, require_path, require_range, require_type
from logicpref.errors import CsvError, InputError
from logicpref.formats.csv.hints import missing_options
from logicpref.formats.csv.reader import read_sheet
from logicpref.formats.files import PathLike
from logicpref.model.arrays import Bools, Ints
from logicpref.model.tables.cells import flags, fold_id, folded, numbers
from logicpref.model.tables.columns import rows_by_id
from logicpref.model.tables.sheet import Column, Sheet, fold
from logicpref.phrases import Advice, Option, count
from logicpref.problems import Place

_SIDE = re.compile(r"(better|worse)[_ .-](.+)", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Which columns of a CSV file of choices mean what; docs/surveys.md has examples.

    A row per alternative needs `choice` or `rank`, and `task`. Pairs of ids need `better`, `worse`
    and `items`. Columns named `better_X` and `worse_X` need nothing.
    """

    choice: str | None = None
    rank: str | None = None
    task: Sequence[str] = ()
    better: str | None = None
    worse: str | None = None
    items: PathLike | None = None
    person: str | None = None
    people: PathLike | None = None
    weight: str | None = None
    attributes: Sequence[str] = ()
    ignore: Sequence[str] = ()
    nominal: Sequence[str] = ()
    one_hot: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in ("choice", "rank", "better", "worse", "person", "weight"):
            require_type(name, getattr(self, name), str | None, "a column's name")
        for name in ("task", "attributes", "ignore", "nominal"):
            if isinstance(single := getattr(self, name), str):
                object.__setattr__(self, name, (single,))
            _require_names(name, getattr(self, name))
        for path in (self.items, self.people):
            if path is not None:
                require_path(path)
        require_type("one_hot", self.one_hot, Mapping, "a dict of each variable's columns")
        _require_names("one_hot", self.one_hot)
        for name, columns in self.one_hot.items():
            _require_names(f"the columns of {name}", columns)
            require_range(f"the number of columns of {name}", len(list(columns)), 1)


def _require_names(what: str, names: Iterable[str]) -> None:
    require_items(what, names)
    for name in names:
        require_type(f"each of {what}", name, str, "a name")


def in_header(layout: Layout, cell: str) -> bool:
    """Whether a cell is one that the header must have, and a title would not."""
    roles = [layout.choice, layout.rank, layout.better, layout.worse, *layout.task]
    return bool(_SIDE.fullmatch(cell)) or cell in [fold(name) for name in roles if name]


class Pairs(NamedTuple):
    """`better` and `worse` are rows of `alternatives`; `row` is the pair's row of the data file."""

    alternatives: Sheet
    better: Ints
    worse: Ints
    tie: Bools
    row: Ints
    task: Ints
    notes: list[str]


def read_pairs(sheet: Sheet, layout: Layout) -> Pairs:
    by_id = layout.better or layout.worse
    if sum(map(bool, (layout.choice, layout.rank, by_id))) > 1:
        choice, rank, better_id, worse_id = map(Option, ("choice", "rank", "better", "worse"))
        raise InputError(
            Advice(
                "give only one of ", choice, ", ", rank, " and ", better_id, " with ", worse_id, "."
            )
        )
    if (layout.choice or layout.rank) and layout.task:
        return _by_alternative(sheet, layout)
    if layout.better and layout.worse and layout.items:
        items = read_sheet(layout.items)
        better, worse = (_item_rows(sheet.column(c), items) for c in (layout.better, layout.worse))
        return _by_pair(sheet, layout, replace(items, columns=items.columns[1:]), better, worse)
    if not (layout.choice or layout.rank or by_id) and (stacked := _stacked(sheet)):
        rows = np.arange(len(sheet))
        return _by_pair(
            sheet, layout, Sheet(sheet.file, stacked, stacked[0].lines), rows, rows + len(sheet)
        )
    raise CsvError(missing_options(sheet), Place(sheet.file))


def _tasks(sheet: Sheet, layout: Layout) -> Ints:
    """Each row's task, numbered as they first appear. A task belongs to its person."""
    keys = np.zeros(len(sheet), dtype=np.int64)
    for name in [*filter(None, [layout.person]), *layout.task]:
        column = sheet.column(name)
        if column.missing.any():
            raise column.error(column.missing, "this cell is empty, so the row has no task.")
        names, codes = folded(column)
        _, first, keys = np.unique(
            keys * len(names) + codes, return_index=True, return_inverse=True
        )
    return np.asarray(np.argsort(np.argsort(first))[keys])


def _by_alternative(sheet: Sheet, layout: Layout) -> Pairs:
    task = _tasks(sheet, layout)
    if layout.choice:
        place = np.where(flags(sheet.column(layout.choice)) == 1, 0.0, 1.0)
        leading = np.flatnonzero(place == 0)
    else:
        place = numbers(sheet.column(layout.rank or ""))
        leading = np.arange(len(sheet))
    leading = leading[np.argsort(task[leading], kind="stable")]
    sizes = np.bincount(task)
    partners = sizes[task[leading]]
    cells = int(partners.sum()) * limits.pair_cells(0)
    limits.DATA_CELLS.check(cells, "the list of pairs within tasks", Place(sheet.file))
    better = np.repeat(leading, partners)
    within = np.arange(len(better)) - np.repeat(np.cumsum(partners) - partners, partners)
    worse = np.argsort(task, kind="stable")[(np.cumsum(sizes) - sizes)[task[better]] + within]
    tie = (place[better] == place[worse]) & (better < worse) & bool(layout.rank)
    kept = (place[better] < place[worse]) | tie
    better, worse = better[kept], worse[kept]
    notes = []
    if len(idle := np.flatnonzero(~np.isin(task, task[better]))):
        tasks = count(len(np.unique(task[idle])), "task")
        notes.append(
            f"Set aside: {tasks} with no choice, the first on line {sheet.lines[idle[0]]}."
        )
    if layout.choice and (several := int((np.bincount(task[leading]) > 1).sum())):
        remark = f"Several are chosen in {count(several, 'task')}; each beats all the rest."
        hint = " If task ids repeat from person to person, add ", Option("person"), "."
        notes.append(remark if layout.person else Advice(remark, *hint))
    if unranked := int(np.isnan(place).sum()):
        notes.append(f"Set aside: {count(unranked, 'alternative')} with no rank.")
    roles = [layout.choice, layout.rank, layout.person, layout.weight, *layout.task]
    taken = [sheet.column(name) for name in roles if name]
    alternatives = replace(sheet, columns=[c for c in sheet.columns if c not in taken])
    return Pairs(alternatives, better, worse, tie[kept], better, task[better], notes)


def _by_pair(sheet: Sheet, layout: Layout, alternatives: Sheet, better: Ints, worse: Ints) -> Pairs:
    task = _tasks(sheet, layout) if layout.task else np.arange(len(sheet))
    rows = np.flatnonzero((better >= 0) & (worse >= 0))
    blank = len(sheet) - len(rows)
    notes = [f"Set aside: {count(blank, 'pair')} with a missing id."] if blank else []
    ties = np.zeros(len(rows), dtype=bool)
    return Pairs(alternatives, better[rows], worse[rows], ties, rows, task[rows], notes)


def _item_rows(ids: Column, items: Sheet) -> Ints:
    known = rows_by_id(items.columns[0])
    rows = np.array([known.get(fold_id(level), -1) for level in ids.levels])[ids.codes]
    if (unknown := (rows < 0) & ~ids.missing).any():
        raise ids.error(unknown, f"there is no item {{}} in the first column of {items.file}.")
    return np.asarray(rows)


def _stacked(sheet: Sheet) -> list[Column]:
    """Each `better_X` column, with its `worse_X` below it."""
    sides: dict[str, dict[str, Column]] = {}
    for column in sheet.columns:
        if named := _SIDE.fullmatch(column.name):
            sides.setdefault(fold(named[2]), {})[named[1].lower()] = column
    lines = np.tile(sheet.lines, 2)
    stacked = []
    for both in sides.values():
        if len(both) < 2:
            (lone,) = both.values()
            message = f"the column {lone.name} has no partner: each better_X needs a worse_X."
            raise CsvError(message, Place(sheet.file))
        top, bottom = both["better"], both["worse"]
        codes = np.concatenate([top.codes, bottom.codes + len(top.levels)])
        name = top.name[len("better_") :].strip()
        stacked.append(Column(name, top.levels + bottom.levels, codes, sheet.file, lines))
    return stacked
