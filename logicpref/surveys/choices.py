"""Reads a survey, or a log of choices, as a model that holds comparisons.

A row per task is first turned into a row per alternative (`wide.py`). Each layout then gives pairs
of a better and a worse alternative (`pairs.py`). Pairs that say nothing are set aside and counted.
The rest give the variables their values (`alternatives.py`), and are weighted (`weights.py`).
"""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arguments import require_type
from logicpref.base.arrays import Bools, Ints
from logicpref.base.errors import CsvError, InputError
from logicpref.base.files import PathLike
from logicpref.base.phrases import Advice, Option, count, listing, suggest
from logicpref.base.problems import Place
from logicpref.model.cpnet.net import Net
from logicpref.model.model import Model, require_model
from logicpref.model.parts.cases import Cases
from logicpref.model.parts.comparisons import NO_CASE, Comparisons
from logicpref.surveys.alternatives import Alternatives
from logicpref.surveys.attributes import with_one_hots
from logicpref.surveys.headers import without_extra_headers
from logicpref.surveys.layouts import Layout, in_header
from logicpref.surveys.pairs import AlternativePairs, read_pairs
from logicpref.surveys.people import cases_of
from logicpref.surveys.weights import row_weights
from logicpref.surveys.wide import lengthened
from logicpref.tables.cells import factorize
from logicpref.tables.frames import categorical_columns
from logicpref.tables.reader import read_table
from logicpref.tables.table import Table, normalized


def load_choices(
    path: PathLike, layout: Layout | None = None, *, like: Model | None = None
) -> Model:
    """Read a CSV file of choices, or a pandas data frame. The model's `notes` count whatever was
    set aside.

    With `like`, the attributes are that model's variables, and numbers fall into any bins it has.
    """
    layout = Layout() if layout is None else layout
    if like is not None:
        require_model(like)
    require_type("the layout", layout, Layout, "a Layout")
    if layout.people is not None and not layout.person:
        needs = Option("people"), " needs ", Option("person")
        raise InputError(Advice(*needs, ", the column that says who chose."))
    layout = replace(layout, nominal=[*layout.nominal, *categorical_columns(path)])
    read = partial(read_table, decimal=layout.decimal)
    sheet, notes = without_extra_headers(read(path, partial(in_header, layout)))
    as_written, notes = sheet, [*sheet.notes, *notes]
    if wide := lengthened(sheet, layout):
        sheet, layout, notes = wide.sheet, wide.layout, notes + wide.notes
    pairs = read_pairs(sheet, layout)
    is_person = {normalized(layout.person or "")}.__contains__
    people = None if layout.people is None else read(layout.people, is_person)
    named = [name for name in (*layout.ignore, *layout.nominal) if name not in layout.one_hot]
    _require_columns(named, [as_written, pairs.alternatives, people])
    cases, case_of, remarks = Cases(), np.full(len(sheet), NO_CASE), list[str]()
    if layout.person:
        names, found = factorize(sheet.column(layout.person))
        case_of = np.maximum(found, NO_CASE)
        cases, remarks = cases_of(names, people, layout)
    alternatives = Alternatives(with_one_hots(pairs.alternatives, layout), layout, like)
    cells = len(pairs.better) * limits.pair_cells(len(alternatives.columns))
    limits.DATA_CELLS.check(cells, "the list of comparisons", Place(sheet.file))
    weights = row_weights(sheet, layout)
    is_weightless = ((weights.weights == 0) | (weights.counts == 0))[pairs.row]
    usable = _usable(pairs, alternatives, is_weightless, sheet.lines[pairs.row])
    notes += [*pairs.notes, *remarks, *weights.notes, *usable.notes]
    if not usable.rows.any():
        why = (part for note in notes for part in (" ", note))
        raise InputError(Advice("no comparison is left.", *why), Place(sheet.file), "no-data")
    better, worse, row, choice = (
        a[usable.rows] for a in (pairs.better, pairs.worse, pairs.row, pairs.choice)
    )
    space, codes, hints = alternatives.coded(better, worse)
    if shared := [name for name in space.names if name in cases.feature_index]:
        raise CsvError(f"{listing(shared)} is both an attribute and a feature. Rename a column.")
    data = Comparisons.of(
        codes[better],
        codes[worse],
        weight=weights.of_pairs(row, pairs.task[usable.rows]),
        tie=pairs.tie[usable.rows],
        case=case_of[row],
        twins=np.bincount(pairs.choice, usable.twins)[choice],
        choice=choice,
        task=pairs.task[usable.rows],
        line=sheet.lines[row],
        files=(sheet.file,),
    )
    steady = np.flatnonzero((data.better == data.worse).all(axis=0))
    if len(steady) and not like:
        remark = f"Never different within a pair: {listing(space.names[x] for x in steady)}."
        hints.append(
            Advice(remark, " To leave such a column out, name it in ", Option("ignore"), ".")
        )
    return Model(Net(space), data, cases=cases, notes=(*notes, *hints)).with_choices(data)


def _require_columns(names: list[str], sheets: list[Table | None]) -> None:
    known = [name for sheet in sheets if sheet for name in sheet.names]
    for name in names:
        if normalized(name) not in map(normalized, known):
            raise CsvError(f"there is no column {name!r}. {suggest(name, known)}")


class _Usable(NamedTuple):
    """The `rows` of the pairs that say something, and of those whose loser is the winner's twin."""

    rows: Bools
    twins: Bools
    notes: list[str]


def _usable(
    pairs: AlternativePairs, alternatives: Alternatives, is_weightless: Bools, lines: Ints
) -> _Usable:
    incomplete = alternatives.incomplete[pairs.better] | alternatives.incomplete[pairs.worse]
    identical = ~incomplete & alternatives.are_alike(pairs.better, pairs.worse, among=~incomplete)
    faults = {
        "with a missing cell": incomplete,
        "of identical outcomes": identical,
        "of weight 0": is_weightless,
    }
    kept = np.ones(len(lines), dtype=bool)
    notes = []
    for fault, rows in faults.items():
        if len(own := lines[rows & kept]):
            notes.append(
                f"Set aside: {count(len(own), 'pair')} {fault}, the first on line {own[0]}."
            )
        kept &= ~rows
    return _Usable(kept, identical & ~pairs.tie, notes)
