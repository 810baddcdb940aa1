"""Reads a survey, or a log of choices, as a model that holds comparisons."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from logicpref import limits
from logicpref.arguments import require_type
from logicpref.errors import CsvError, InputError
from logicpref.formats.csv.attributes import (
    chosen_columns,
    variable_like,
    variable_of,
    with_one_hots,
)
from logicpref.formats.csv.hints import one_hot_hints
from logicpref.formats.csv.layouts import Layout, in_header, read_pairs
from logicpref.formats.csv.people import cases_of
from logicpref.formats.csv.reader import read_sheet
from logicpref.formats.files import PathLike
from logicpref.model.arrays import Codes, Floats
from logicpref.model.cases import Cases
from logicpref.model.comparisons import NO_CASE, Comparisons
from logicpref.model.model import Model, require_model
from logicpref.model.net import Net
from logicpref.model.space import Space
from logicpref.model.tables.cells import folded, numbers, ways_to_read
from logicpref.model.tables.columns import columns_for
from logicpref.model.tables.sheet import Column, Sheet, fold
from logicpref.model.variable import Variable
from logicpref.phrases import Advice, Option, count, listing, suggest
from logicpref.problems import Place


def load_choices(
    path: PathLike, layout: Layout | None = None, *, like: Model | None = None
) -> Model:
    """Read a CSV file of choices. The model's `notes` count whatever was set aside.

    With `like`, the attributes are that model's variables, and numbers fall into its bins.
    """
    layout = Layout() if layout is None else layout
    if like is not None:
        require_model(like)
    require_type("the layout", layout, Layout, "a Layout")
    if layout.people and not layout.person:
        needs = Option("people"), " needs ", Option("person")
        raise InputError(Advice(*needs, ", the column that says who chose."))
    sheet = read_sheet(path, partial(in_header, layout))
    pairs = read_pairs(sheet, layout)
    people = read_sheet(layout.people) if layout.people else None
    _require_columns([*layout.ignore, *layout.nominal], [sheet, pairs.alternatives, people])
    space, codes, hints = _alternatives(with_one_hots(pairs.alternatives, layout), layout, like)
    cases, case_of, remarks = Cases(), np.full(len(sheet), NO_CASE), list[str]()
    if layout.person:
        names, found = folded(sheet.column(layout.person))
        case_of = np.maximum(found, NO_CASE)
        cases, remarks = cases_of(names, people, layout)
    if shared := [name for name in space.names if name in cases.feature_index]:
        raise CsvError(f"{listing(shared)} is both an attribute and a feature. Rename a column.")

    cells = len(pairs.better) * limits.pair_cells(len(space))
    limits.DATA_CELLS.check(cells, "the list of comparisons", Place(sheet.file))
    weights = _weights(sheet, layout)[pairs.row]
    data = Comparisons.of(
        codes[pairs.better],
        codes[pairs.worse],
        weight=np.where(weights > 0, weights, 1),
        tie=pairs.tie,
        case=case_of[pairs.row],
        task=pairs.task,
        line=sheet.lines[pairs.row],
        files=(sheet.file,),
    )
    data, faults = _usable(data, weights)
    notes = [*pairs.notes, *remarks, *faults]
    if not len(data):
        why = (part for note in notes for part in (" ", note))
        raise InputError(Advice("no comparison is left.", *why), Place(sheet.file), "no-data")
    steady = np.flatnonzero((data.better == data.worse).all(axis=0))
    if len(steady) and not like:
        constant = listing(space.names[x] for x in steady)
        remark = f"Never different within a pair: {constant}."
        hints.append(Advice(remark, " See ", Option("ignore"), "."))
    return Model(Net(space), data, cases=cases, notes=(*notes, *hints))


def _require_columns(names: list[str], sheets: list[Sheet | None]) -> None:
    known = [name for sheet in sheets if sheet for name in sheet.names]
    for name in names:
        if fold(name) not in map(fold, known):
            raise CsvError(f"there is no column {name!r}. {suggest(name, known)}")


def _usable(data: Comparisons, weights: Floats) -> tuple[Comparisons, list[str]]:
    """The pairs that say something, and a note on each kind that does not."""
    faults = {
        "with a missing cell": ((data.better < 0) | (data.worse < 0)).any(axis=1),
        "of identical outcomes": (data.better == data.worse).all(axis=1),
        "of weight 0": weights == 0,
    }
    kept = np.ones(len(data), dtype=bool)
    notes = []
    for fault, rows in faults.items():
        if len(lines := data.line[rows & kept]):
            notes.append(
                f"Set aside: {count(len(lines), 'pair')} {fault}, the first on line {lines[0]}."
            )
        kept &= ~rows
    return data[kept], notes


def _alternatives(
    sheet: Sheet, layout: Layout, like: Model | None
) -> tuple[Space, Codes, list[str]]:
    nominal = set(map(fold, layout.nominal))
    if like:
        columns = columns_for(sheet, like.space)
        coded = list(map(variable_like, columns, like.space.variables))
        notes = [
            f"New to the model: {variable.name} = {listing(variable.values[len(old.values) :])}."
            for (variable, _), old in zip(coded, like.space.variables)
            if variable != old and not old.line
        ]
    else:
        columns = chosen_columns(sheet, layout)
        blank = [column for column in columns if column.missing.all()]
        columns = [column for column in columns if column not in blank]
        if not columns:
            raise CsvError("no column is left to describe the alternatives.", Place(sheet.file))
        coded = [variable_of(column, nominal=fold(column.name) in nominal) for column in columns]
        notes = [f"Left out, as it is empty: the column {column.name}." for column in blank]
        notes += [
            f"{v.name} has many numbers, and is cut into {len(v.values)} bins."
            for v, _ in coded
            if v.bins
        ]
        notes += [
            *one_hot_hints(columns),
            *_lookalikes(variable for variable, _ in coded),
            *_mixed([c for c in columns if fold(c.name) not in nominal]),
        ]
    codes = np.stack([own.astype(np.int16) for _, own in coded], axis=1)
    return Space(tuple(variable for variable, _ in coded)), codes, notes


def _lookalikes(variables: Iterable[Variable]) -> Iterator[str]:
    for variable in variables:
        plain = {value: fold(value).strip(".,;:!\"' ") for value in variable.values}
        times = Counter(plain.values())
        if alike := [repr(value) for value, key in plain.items() if times[key] > 1]:
            yield f"Kept apart, though they look alike: {listing(alike)} in {variable.name}."


def _mixed(columns: list[Column]) -> Iterator[str]:
    """A stray `NA` turns a column of numbers into one of names, which should not pass unseen."""
    for column in columns:
        levels = set(column.levels) - {""}
        words = sorted(level for level in levels if not ways_to_read([level]))
        if words and 3 * len(words) <= len(levels) - len(words):
            yield (
                f"{column.name} is read as names because of {listing(map(repr, words))}. "
                "Only an empty cell is missing."
            )


def _weights(sheet: Sheet, layout: Layout) -> Floats:
    if not layout.weight:
        return np.ones(len(sheet))
    column = sheet.column(layout.weight)
    weights = numbers(column)
    if (wrong := ~((weights >= 0) & (weights <= 1e12))).any():
        raise column.error(wrong, "{} is not a weight from 0 to 1e12.")
    return weights
