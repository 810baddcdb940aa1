"""Lets a given condition test a column of a catalogue that the model does not declare.

Each such column becomes a variable of a model that has only constraints. So it filters just as a
declared variable does, blanks included, and plays no part in dominance.
"""

import operator
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from logicpref.base.errors import InputError
from logicpref.base.phrases import suggest
from logicpref.catalogue.catalogue import Catalogue
from logicpref.catalogue.from_table import read_columns
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.condition_specs import ConditionSpec, Tests, tests_in
from logicpref.model.domain.intervals import COMPARATORS, ValueTest
from logicpref.model.domain.numbers import INFINITY
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.space import Space
from logicpref.model.domain.variable import Variable
from logicpref.model.model import Model
from logicpref.model.parts.cases import Cases
from logicpref.model.transform.given import Given, declared_in
from logicpref.model.transform.units import in_units
from logicpref.tables.cells import TRUTH, factorize, is_date, is_flag, is_yes_or_no, normalized_id
from logicpref.tables.column_types import type_in_catalogue
from logicpref.tables.decimals import is_number, is_unfilled
from logicpref.tables.sorted_numbers import SortedNumbers
from logicpref.tables.table import Column, Table, normalized

_OTHER = "\0"  # stands for all the values that a condition does not name; no cell is trimmed to it
_TIME_TESTS = {
    "<": ("before", operator.lt),
    "<=": ("on or before", operator.le),
    ">": ("after", operator.gt),
    ">=": ("on or after", operator.ge),
}


def notes_under(catalogue: Catalogue, given: Given | None) -> list[str]:
    """Return the notes on how a catalogue was read, and the other columns that `given` tests."""
    return list(dict.fromkeys([*catalogue.notes, *with_filters(catalogue, given)[0].notes]))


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
    ids = catalogue.id_cells or catalogue.ids
    table = Table(ids.file, [ids, *catalogue.other_columns], ids.lines)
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
    for x, own in read.numbers.items():
        if len(own) == 1:  # one number is no range, so a blank may be any number
            read.numbers[x] = SortedNumbers([-INFINITY, *own, INFINITY])
            read.cells[read.cells[:, x] == 0, x] = 1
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
    if type_in_catalogue(column).is_numeric and (is_compared or all(map(is_number, named))):
        return Variable(name, NumericDomain()), column, Tests(tests)
    # A word such as NA is a blank, unless a test shows that it is meant as a value.
    meant = set(map(normalized, named))
    levels = ["" if is_unfilled(c) and normalized(c) not in meant else c for c in column.levels]
    column = replace(column, levels=levels)
    values, codes = factorize(column)
    if is_compared:
        period, levels = _in_period(name, values, tests)
        listed, own = [period], [ValueTest("in", (period,))]
    else:
        key = _truth if is_flag(column) else normalized_id
        spelling = {key(value): value for value in values}
        for value in named:
            if key(value) not in spelling:
                message = f"no item has {name} = {value!r}. {suggest(value, values)}"
                raise InputError(message, code="unknown-name")
        kept = {key(value): spelling[key(value)] for value in named}
        listed, levels = list(kept.values()), [kept.get(key(value), _OTHER) for value in values]
        own = [t._replace(values=tuple(kept[key(str(v))] for v in t.values)) for t in tests]
    column = replace(column, levels=[*levels, ""], codes=np.where(codes < 0, len(values), codes))
    # A blank may hold a value that no other cell has, unless both yes and no are listed.
    variable = Variable(name, tuple(listed))
    if _OTHER in levels or not is_yes_or_no(variable):
        variable = Variable(name, (*listed, _OTHER))
    return variable, column, Tests(own)


def _in_period(name: str, values: list[str], tests: Sequence[ValueTest]) -> tuple[str, list[str]]:
    """Return words for the period that the tests allow, and for each date, those or `_OTHER`."""
    bounds = [(test.relation, str(test.values[0])) for test in tests]
    texts = [*values, *(bound for _, bound in bounds)]
    if not all(map(is_date, texts)) or any(each not in _TIME_TESTS for each, _ in bounds):
        odd = next((text for text in texts if not (is_date(text) or is_number(text))), None)
        raise InputError(
            f"the given {name} cannot be compared, because of {odd or texts[-1]!r}. Either its "
            "cells and its limits must all be numbers, or all be dates such as 2024-03-01.",
            code="bad-number",
        )
    period = " and ".join(f"{_TIME_TESTS[relation][0]} {bound}" for relation, bound in bounds)

    def is_inside(date: str) -> bool:
        return all(_TIME_TESTS[each][1](date[: len(bound)], bound) for each, bound in bounds)

    return period, [period if is_inside(date) else _OTHER for date in values]


def _truth(text: str) -> str:
    """Return the same key for all the ways to write yes, and for all the ways to write no."""
    return str(TRUTH.get(normalized(text), text))
