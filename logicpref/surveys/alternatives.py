"""Encodes the alternatives of a table of choices as outcomes.

Only the alternatives of pairs that are kept give values to the variables, so that a row of totals,
say, adds none. That is why encoding is a second step, after the pairs have been filtered.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from logicpref.base.arrays import Bools, Codes, Ints
from logicpref.base.errors import CsvError
from logicpref.base.phrases import count, listing
from logicpref.base.problems import Place
from logicpref.model.domain.space import Space
from logicpref.model.domain.variable import Variable
from logicpref.model.model import Model
from logicpref.model.parts.comparisons import NONE_OF_THESE
from logicpref.surveys.attributes import Attribute, chosen_columns, variable_like, variable_of
from logicpref.surveys.hints import one_hot_hints
from logicpref.surveys.layouts import Layout
from logicpref.surveys.no_choice import find_no_choice_rows
from logicpref.tables.column_types import column_type, notes_on_names, with_missing_blanked
from logicpref.tables.columns import columns_for
from logicpref.tables.decimals import is_na
from logicpref.tables.table import Column, Table, normalized


class Coded(NamedTuple):
    """The variables, a row of `codes` for each alternative, and notes for the user."""

    space: Space
    codes: Codes
    notes: list[str]


class Alternatives:
    """The attribute columns of a table that has a row for each alternative.

    Attributes:
        columns: The attribute columns, with a blank for each missing value.
        incomplete: Whether each alternative lacks a value. A no-choice alternative never does.
    """

    def __init__(self, table: Table, layout: Layout, like: Model | None) -> None:
        self._like = like
        self._nominal = set(map(normalized, layout.nominal))
        self._notes: list[str] = []
        marker = table.column(layout.none) if layout.none else None
        columns = (
            columns_for(table, like.space) if like else self._filled(chosen_columns(table, layout))
        )
        self._is_none = np.zeros(len(table), dtype=bool)
        if columns and (layout.choice or layout.rank):
            self._is_none, markers = find_no_choice_rows(columns, marker)
            columns = columns if like else [column for column in columns if column not in markers]
        if not columns:
            raise CsvError("no column is left to describe the alternatives.", Place(table.file))
        if self._is_none.any():
            self._notes.append(
                f'Read as "none of these": {count(int(self._is_none.sum()), "alternative")}.'
            )
        self.columns = [self._with_missing_blanked(x, column) for x, column in enumerate(columns)]
        self.incomplete = np.logical_or.reduce([c.missing for c in self.columns]) & ~self._is_none

    def _with_missing_blanked(self, x: int, column: Column) -> Column:
        """Blank the cells of attribute x that stand for a missing value, and note any strays."""
        if normalized(column.name) in self._nominal:
            return column
        found = column_type(column.only(~self._is_none))
        if self._like:
            known = self._like.space[x]
            words = (*found.strays, *filter(is_na, column.levels))
            if any(word in known.index for word in words):
                return column  # the model lists such a word as a value
        column, notes = with_missing_blanked(column, found)
        self._notes += notes
        return column

    def _filled(self, columns: list[Column]) -> list[Column]:
        """Return the columns that are not empty, and note the others."""
        blank = [column for column in columns if column.missing.all()]
        self._notes += [f"Left out, as it is empty: the column {column.name}." for column in blank]
        return [column for column in columns if column not in blank]

    def are_alike(self, first: Ints, second: Ints, among: Bools) -> Bools:
        """Return whether each pair has equal values. Pairs outside the mask `among` get False."""
        alike = among.copy()
        if among.any():
            for _, codes, _ in self._variables(first[among], second[among]):
                alike &= codes[first] == codes[second]
        return alike

    def coded(self, *used: Ints) -> Coded:
        """Encode the alternatives, with variables whose values come from the `used` rows."""
        variables, columns, notes = [], [], list(self._notes)
        for variable, codes, own_notes in self._variables(*used):
            variables.append(variable)
            columns.append(codes.astype(np.int16))
            notes += own_notes
        notes += self._remarks(variables)
        return Coded(Space(tuple(variables)), np.stack(columns, axis=1), notes)

    def _variables(self, *used: Ints) -> Iterator[Attribute]:
        is_used = np.zeros(len(self._is_none), dtype=bool)
        for rows in used:
            is_used[rows] = True
        is_used &= ~self._is_none
        if not is_used.any():
            raise CsvError('every alternative is "none of these".', Place(self.columns[0].file))
        for x, whole in enumerate(self.columns):
            column = whole.only(is_used)
            if self._like:
                found = variable_like(column, self._like.space[x])
            else:
                found = variable_of(column, nominal=normalized(column.name) in self._nominal)
            yield found._replace(codes=np.where(self._is_none, NONE_OF_THESE, found.codes))

    def _remarks(self, variables: list[Variable]) -> Iterator[str]:
        if self._like:
            for variable, old in zip(variables, self._like.space.variables):
                if variable != old and not old.numeric_domain:
                    new = listing(variable.values[len(old.values) :])
                    yield f"New to the model: {variable.name} = {new}."
            return
        yield from one_hot_hints(self.columns)
        for column, variable in zip(self.columns, variables):
            if not variable.numeric_domain:
                yield from _lookalikes(variable)
                yield from (
                    ()
                    if normalized(column.name) in self._nominal
                    else notes_on_names(variable.name, variable.values)
                )


def _lookalikes(variable: Variable) -> Iterator[str]:
    """Yield a note if some values differ only in punctuation."""
    bare = {value: normalized(value).strip(".,;:!\"' ") for value in variable.values}
    times = Counter(bare.values())
    if alike := [repr(value) for value, key in bare.items() if times[key] > 1]:
        yield f"Kept apart, though they look alike: {listing(alike)} in {variable.name}."
