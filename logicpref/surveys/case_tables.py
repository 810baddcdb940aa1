"""Reads a table with a row per case, and columns of known solutions, as a case base.

The solution's columns become the variables (`solutions.py`), and the other columns name the cases
and give them features (`features.py`). As in an ARFF file, a row without a whole solution stays as
a case without one, and a row of weight 0 is left out.
"""

from dataclasses import replace

import numpy as np

from logicpref.base.arrays import Bools
from logicpref.base.errors import CsvError, InputError
from logicpref.base.phrases import Advice, Option, count, listing
from logicpref.base.problems import Place
from logicpref.model.cpnet.net import Net
from logicpref.model.model import Model
from logicpref.model.parts.cases import KnownSolution
from logicpref.surveys.attributes import with_one_hots
from logicpref.surveys.features import described_cases
from logicpref.surveys.layouts import Layout
from logicpref.surveys.solutions import read_solutions
from logicpref.surveys.weights import row_weights
from logicpref.tables.table import Column, Table, normalized
from logicpref.tables.unit_columns import with_unit_columns

_FOR_CHOICES = (
    *("choice", "rank", "task", "better", "worse"),
    *("person", "people", "people_sheet", "available", "none"),
)


def require_no_choice_options(layout: Layout) -> None:
    """Refuse the options that have no meaning in a table of cases."""
    for name in _FOR_CHOICES:
        value = getattr(layout, name)
        if value is not None and (name != "task" or value):  # a data frame has no truth value
            reason = " is for a table of choices, and does not go with "
            raise InputError(Advice(Option(name), reason, Option("solution"), "."))


def case_base(table: Table, layout: Layout, like: Model | None) -> Model:
    """Return a model with a case for each row. It has the variables and features of `like`."""
    stated = like.cases.features if like else ()
    named = [*layout.solution, *layout.attributes, *(feature.name for feature in stated)]
    table = replace(table, columns=with_one_hots(table, layout).columns)
    table = with_unit_columns(table, set(map(normalized, named)))
    layout = replace(layout, nominal=[*layout.nominal, *layout.one_hot])
    columns = _solution_columns(table, layout)
    weights = row_weights(table, layout)
    is_kept = (weights.weights > 0) & (weights.counts > 0)
    space, is_solved, points, notes = read_solutions(table, columns, is_kept, layout, like)
    taken = [*columns, *(table.column(name) for name in (layout.weight, layout.count) if name)]
    cases, remarks = described_cases(table, taken, is_kept, layout, stated)
    rows = np.flatnonzero(is_solved)
    solutions = map(
        KnownSolution,
        (np.cumsum(is_kept) - 1)[rows].tolist(),
        map(tuple, points.tolist()),
        weights.of_pairs(rows, np.arange(len(rows))).tolist(),
    )
    notes += _counted("Kept without a solution, as it is missing", is_kept & ~is_solved, table)
    notes += _counted("Left out, for a weight of 0", ~is_kept, table)
    return replace(
        Model.of(Net(space)),
        cases=replace(cases, solutions=tuple(solutions)),
        notes=(*table.notes, *weights.notes, *notes, *remarks),
    )


def _solution_columns(table: Table, layout: Layout) -> list[Column]:
    columns = list(dict.fromkeys(map(table.column, layout.solution)))
    roles = {
        "attributes": layout.attributes,
        "ignore": layout.ignore,
        "weight": [layout.weight],
        "count": [layout.count],
    }
    for option, names in roles.items():
        if shared := [name for name in names if name and table.get(name) in columns]:
            both = f"{listing(shared)} is named by both ", Option("solution"), " and "
            raise CsvError(Advice(*both, Option(option), ". Keep one."), Place(table.file))
    return columns


def _counted(what: str, rows: Bools, table: Table) -> list[str]:
    """Return a note with the lines of these rows, if there are any."""
    if not (lines := table.lines[rows].tolist()):
        return []
    return [
        f"{what}: {count(len(lines), 'row')}, on line{'s' * (len(lines) > 1)} {listing(lines)}."
    ]
