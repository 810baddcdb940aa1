"""Reads a survey, or a log of choices, as a model that holds comparisons.

A row per task is first turned into a row per alternative (`wide.py`). Each layout then gives pairs
of a better and a worse alternative (`pairs.py`). Pairs that say nothing are set aside and counted.
The rest give the variables their values (`alternatives.py`), and are weighted (`weights.py`).
A table with a row per case has no pairs, and is passed on to `case_tables.py`.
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
from logicpref.surveys.attributes import chosen_columns, with_one_hots
from logicpref.surveys.bare_ids import ID_NAMES, IdPairs, find_id_pairs, with_named_items
from logicpref.surveys.case_tables import case_base, require_no_choice_options
from logicpref.surveys.headers import without_extra_headers
from logicpref.surveys.layouts import Layout, in_header, with_sheet_assigned
from logicpref.surveys.pairs import AlternativePairs, pairs_of_ids, read_pairs
from logicpref.surveys.people import cases_of
from logicpref.surveys.weights import row_weights
from logicpref.surveys.wide import wide_to_long
from logicpref.tables.cells import factorize
from logicpref.tables.frames import categorical_columns
from logicpref.tables.reader import read_table
from logicpref.tables.table import Table, normalized


def load_choices(
    path: PathLike, layout: Layout | None = None, *, like: Model | None = None
) -> Model:
    r"""Read a survey, or a log of choices, as a model that holds comparisons.

    docs/surveys.md describes the layouts, and docs/tables.md how the file is parsed.
    If the layout names a `solution`, each row is read as a case instead: see docs/case-tables.md.

    Args:
        path: A CSV file, a workbook, or a pandas data frame.
        layout: What the columns mean. It may be left out if each row is a pair, in columns named
            `better_X` and `worse_X`.
        like: A model whose variables are to be the attributes, so that it can be evaluated on this
            data. Numbers fall into any bins that it has.

    Returns:
        A model with the variables, the comparisons and a case for each person, but no rules. Its
        `notes` count whatever was set aside, and tell of anything that had to be interpreted.

    Raises:
        InputError: If the table cannot be read, does not fit the layout, or leaves no comparison.
            If the layout says too little, the message suggests options.

    Example:
        >>> import logicpref as lp
        >>> from pathlib import Path
        >>> _ = Path("survey.csv").write_text("task,chosen,roast\n1,1,dark\n1,0,light\n")
        >>> data = lp.load_choices("survey.csv", lp.Layout(choice="chosen", task="task"))
        >>> lp.dumps(data).splitlines()
        ['var roast: dark, light', '', 'compare (dark) > (light)']
    """
    layout = Layout() if layout is None else layout
    if like is not None:
        require_model(like)
    require_type("the layout", layout, Layout, "a Layout")
    if layout.solution:
        require_no_choice_options(layout)
    if layout.people is not None and not layout.person:
        needs = Option("people"), " needs ", Option("person")
        raise InputError(Advice(*needs, ", the column that says who chose."))
    layout = replace(layout, nominal=[*layout.nominal, *categorical_columns(path)])
    layout = with_sheet_assigned(layout, [path])
    read = partial(read_table, decimal=layout.decimal)
    table, notes = without_extra_headers(read(path, partial(in_header, layout), sheet=layout.sheet))
    as_written, notes = table, [*table.notes, *notes]
    if layout.solution:
        _require_columns(layout, [table])
        return case_base(replace(table, notes=tuple(notes)), layout, like)
    if ids := find_id_pairs(table, layout):
        pairs = pairs_of_ids(table, layout, ids, _variable_of_ids(ids, layout, like))
        ignored = [name for name in layout.ignore if normalized(name) not in ids.other_stubs]
        layout = replace(layout, ignore=ignored)
    else:
        if wide := wide_to_long(table, layout):
            table, layout, notes = wide.table, wide.layout, notes + wide.notes
        pairs = read_pairs(table, layout)
    is_person = {normalized(layout.person or "")}.__contains__
    people = None
    if layout.people is not None:
        people = read(layout.people, is_person, sheet=layout.people_sheet)
    _require_columns(layout, [as_written, pairs.alternatives, people])
    cases, case_of, remarks = Cases(), np.full(len(table), NO_CASE), list[str]()
    if layout.person:
        names, found = factorize(table.column(layout.person))
        case_of = np.maximum(found, NO_CASE)
        cases, remarks = cases_of(names, people, layout)
    alternatives = _alternatives(pairs.alternatives, layout, like, are_ids=bool(ids))
    cells = len(pairs.better) * limits.pair_cells(len(alternatives.columns))
    limits.DATA_CELLS.check(cells, "the list of comparisons", Place(table.file))
    weights = row_weights(table, layout)
    is_weightless = ((weights.weights == 0) | (weights.counts == 0))[pairs.row]
    usable = _usable(pairs, alternatives, is_weightless, table.lines[pairs.row])
    notes += [*pairs.notes, *remarks, *weights.notes, *usable.notes]
    if not usable.rows.any():
        why = (part for note in notes for part in (" ", note))
        raise InputError(Advice("no comparison is left.", *why), Place(table.file), "no-data")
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
        line=table.lines[row],
        files=(table.file,),
    )
    constant = np.flatnonzero((data.better == data.worse).all(axis=0))
    if len(constant) and not like:
        remark = f"Never different within a pair: {listing(space.names[x] for x in constant)}."
        hints.append(
            Advice(remark, " To leave such a column out, name it in ", Option("ignore"), ".")
        )
    model = Model(Net(space), data, cases=cases, notes=(*notes, *hints)).with_choices(data)
    return with_named_items(model) if ids and not space.numeric_domains else model


def _alternatives(
    table: Table, layout: Layout, like: Model | None, *, are_ids: bool
) -> Alternatives:
    """Return the alternatives. Ids are names, even if they look like numbers."""
    if are_ids:
        return Alternatives(table, Layout(nominal=table.names), like)
    table = with_one_hots(table, layout)
    if like:
        _require_variables_kept(like, layout)
    names = [] if like else [column.name for column in chosen_columns(table, layout)]
    if len(names) == 1 and normalized(names[0]) in ID_NAMES:
        layout = replace(layout, nominal=names)
    return Alternatives(table, layout, like)


def _require_variables_kept(like: Model, layout: Layout) -> None:
    """Refuse a layout that leaves out a variable of the model, since the model decides those."""
    ignored, wanted = (set(map(normalized, own)) for own in (layout.ignore, layout.attributes))
    for name in like.space.names:
        is_wanted = not wanted or normalized(name) in wanted.union(map(normalized, layout.one_hot))
        if normalized(name) in ignored or not is_wanted:
            option = Option("ignore" if is_wanted else "attributes")
            remedy = f" cannot leave it out. Remove {name} from the model, or drop that option."
            raise InputError(Advice(f"{name} is a variable of the model, so ", option, remedy))


def _variable_of_ids(ids: IdPairs, layout: Layout, like: Model | None) -> str:
    """Return the name of the one variable that bare ids make: the model's, if there is one."""
    if like and len(like.space) == 1 and not like.space.numeric_domains:
        return like.space.names[0]
    has_attributes = {*map(normalized, layout.attributes)} - {normalized(ids.variable)}
    if has_attributes or layout.one_hot or (like and not layout.choice):
        advice = Option("better"), " and ", Option("worse"), " take them from ", Option("items")
        raise InputError(
            Advice("bare ids have no attributes. ", *advice, ", a table of the items."),
            Place(ids.first.file),
        )
    return ids.variable


def _require_columns(layout: Layout, tables: list[Table | None]) -> None:
    known = [name for table in tables if table for name in table.names]
    for name in (*layout.ignore, *layout.nominal):
        if name not in layout.one_hot and normalized(name) not in map(normalized, known):
            raise CsvError(f"there is no column {name!r}. {suggest(name, known)}")


class _Usable(NamedTuple):
    """Which pairs can be used.

    Attributes:
        rows: Whether each pair is kept.
        twins: Whether each pair's loser is identical to its winner. Such a pair is not kept, but
            it is counted, because the loser was still one of the alternatives of that choice.
        notes: A count of the pairs that were set aside, for each reason.
    """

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
