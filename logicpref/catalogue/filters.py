"""Lets a given condition test a column of a catalogue that the model does not declare.

Each such column becomes a variable of a model that has only constraints. So it filters just as a
declared variable does, blanks included, and plays no part in dominance.
"""

from dataclasses import replace

import numpy as np

from logicpref.base.errors import InputError
from logicpref.base.phrases import suggest
from logicpref.catalogue.catalogue import Catalogue
from logicpref.catalogue.from_table import read_columns
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.condition_specs import ConditionSpec, Tests, tests_in
from logicpref.model.domain.intervals import COMPARATORS
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.space import Space
from logicpref.model.domain.variable import Variable
from logicpref.model.model import Model
from logicpref.model.parts.cases import Cases
from logicpref.model.transform.given import Given, declared_in
from logicpref.model.transform.units import in_units
from logicpref.tables.cells import TRUTH, factorize, is_flag, normalized_id
from logicpref.tables.column_types import column_type
from logicpref.tables.decimals import is_number
from logicpref.tables.table import Column, Table, normalized

_OTHER = "\0"  # stands for all the values that a condition does not name; no cell is trimmed to it


def with_filters(catalogue: Catalogue, given: Given | None) -> tuple[Catalogue, Given]:
    """Return the catalogue with a variable for each undeclared column that is tested.

    Its model then keeps only what constraints need. The conditions are returned too, in terms of
    those variables.
    """
    model = catalogue.model
    conditions = dict(declared_in(model, given))
    undeclared = {name: spec for name, spec in (given or {}).items() if name not in conditions}
    if not undeclared:
        return catalogue, conditions
    table = Table(
        catalogue.ids.file, [catalogue.ids, *catalogue.other_columns], catalogue.ids.lines
    )
    variables, columns = [], {}
    for name, spec in undeclared.items():
        column = table.get(name) if isinstance(name, str) and name else None
        if column is None:
            names = [*model.space.names, *(each.name for each in model.totals)]
            names += [*model.cases.feature_index, *filter(None, table.names)]
            kind = "variable or column" if catalogue.has_lines else "variable"
            message = f"there is no {kind} {name!r}. {suggest(str(name), names)}"
            raise InputError(message, code="unknown-name")
        variable, columns[name], conditions[name] = _filter(name, column, spec)
        variables.append(variable)
    read = read_columns(variables, columns, {}, len(table))
    width = len(model.space)
    wider = replace(
        Model.of(Net(Space((*model.space.variables, *variables)))),
        constraints=model.constraints,
        totals=model.totals,
        cases=Cases(features=model.cases.features),
    )
    return replace(
        catalogue,
        model=in_units(wider, {width + x: own for x, own in read.read_in.items()}),
        cells=np.hstack([catalogue.cells, read.cells]),
        numbers={**catalogue.numbers, **{width + x: own for x, own in read.numbers.items()}},
        sources={**catalogue.sources, **{width + x: own for x, own in read.sources.items()}},
        notes=tuple(read.notes),
    ), conditions


def _filter(name: str, column: Column, spec: ConditionSpec) -> tuple[Variable, Column, Tests]:
    """Return a variable for a column, the column to read for it, and the tests in its terms.

    A column of names keeps only the values that the tests name, since it may have any number.
    """
    tests = tests_in(spec, column.levels if isinstance(spec, str) else ())
    named = [str(value) for test in tests for value in test.values]
    is_compared = any(test.relation in COMPARATORS for test in tests)
    if column_type(column).is_numeric and (is_compared or all(map(is_number, named))):
        return Variable(name, NumericDomain()), column, Tests(tests)
    values, codes = factorize(column)
    if is_compared:
        word = next((value for value in values if not is_number(value)), "")
        message = f"the given {name} cannot be compared with a number, as its column has {word!r}."
        raise InputError(message, code="bad-number")
    key = _truth if is_flag(column) else normalized_id
    spelling = {key(value): value for value in values}
    for value in named:
        if key(value) not in spelling:
            message = f"no item has {name} = {value!r}. {suggest(value, values)}"
            raise InputError(message, code="unknown-name")
    kept = {key(value): spelling[key(value)] for value in named}
    levels = [*(kept.get(key(value), _OTHER) for value in values), ""]
    column = replace(column, levels=levels, codes=np.where(codes < 0, len(values), codes))
    own = (test._replace(values=tuple(kept[key(str(v))] for v in test.values)) for test in tests)
    others = [_OTHER] if _OTHER in levels else []
    return Variable(name, (*kept.values(), *others)), column, Tests(own)


def _truth(text: str) -> str:
    """Return the same key for all the ways to write yes, and for all the ways to write no."""
    return str(TRUTH.get(normalized(text), text))
