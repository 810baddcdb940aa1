"""`AllowTable`: the only combinations that some listed variables may have (a table constraint).

The rows stay a table. A cell is a set of values, so that `*` and `{a, b}` need no more rows.
Outcomes are tested with a bit set of rows for each value, as in the Compact-Table algorithm, and
solvers get the table as a decision diagram, from `diagram`.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import chain
from operator import and_, getitem, or_
from typing import Self

import numpy as np

from logicpref.base.arrays import Bools, Codes, Ints, distinct_rows
from logicpref.base.errors import InputError
from logicpref.base.masks import full, members, pack, unpack
from logicpref.base.problems import Place
from logicpref.model.constraints.diagram import Layer, edges_of, encode_no_path, encode_path
from logicpref.model.constraints.protocol import Clause, Constraint, Encoder
from logicpref.model.constraints.spelling import ConstraintSpelling
from logicpref.model.cpnet.spelling import braced
from logicpref.model.domain.conditions import Condition, Conditions
from logicpref.model.domain.quoting import quote
from logicpref.model.domain.space import Point, Space
from logicpref.model.parts.totals import Total


def listed_variable(space: Space, name: str) -> int:
    """Return the position of a variable that may be a column of a table."""
    x = space.find(name)
    if x in space.numeric_domains:
        raise InputError(
            f"a table needs listed values, but {name} can be any number. List its values with "
            f"'var {quote(name)}: ...', or limit it with 'require'.",
            code="bad-statement",
        )
    return x


@dataclass(frozen=True)
class AllowTable(Constraint):
    """An outcome obeys it if some row has its value of each of the `variables`. Make one with `of`.

    Attributes:
        variables: The variable of each column.
        sizes: How many values each of those has.
        sets: For each column, the distinct sets of values in its cells.
        packed: The bytes of `cells`. Unlike an array, they can be compared and hashed.
    """

    variables: tuple[int, ...]
    sizes: tuple[int, ...]
    sets: tuple[tuple[int, ...], ...]
    packed: bytes = field(repr=False)

    @classmethod
    def of(
        cls, space: Space, columns: Mapping[int, Sequence[int]], place: Place | None = None
    ) -> Self:
        """Return the table that has these cells, each a set of values, under each variable."""
        sets = tuple(tuple(sorted(set(column))) for column in columns.values())
        cells = [
            list(map({values: at for at, values in enumerate(own)}.__getitem__, column))
            for own, column in zip(sets, columns.values())
        ]
        sizes = tuple(space.sizes[x] for x in columns)
        return cls(tuple(columns), sizes, sets, np.array(cells, np.int32).T.tobytes(), place=place)

    @property
    def cells(self) -> Ints:
        """The rows as they were written. A cell is a position in its column's `sets`."""
        return np.frombuffer(self.packed, np.int32).reshape(-1, len(self.variables))

    def expanded(self, most: int) -> Codes | None:
        """Return the distinct allowed rows as plain codes, with a column for each of `variables`.

        Return None if spelling out the sets would take more than `most` rows.
        """
        rows = self.cells
        for column, sets in enumerate(self.sets):
            counts = np.array([values.bit_count() for values in sets])
            repeats = counts[rows[:, column]]
            if repeats.sum() > most:
                return None
            codes = np.array([code for values in sets for code in members(values)])
            shifts = (np.cumsum(counts) - counts)[rows[:, column]] - (np.cumsum(repeats) - repeats)
            rows = np.repeat(rows, repeats, axis=0)
            rows[:, column] = codes[np.repeat(shifts, repeats) + np.arange(len(rows))]
        return rows[distinct_rows(rows)[0]].astype(np.int16)

    @cached_property
    def _supports(self) -> list[list[int]]:
        """For each column and each of its values, the set of the rows that have it."""
        supports = []
        for size, sets, cells in zip(self.sizes, self.sets, self.cells.T):
            in_set = np.array([unpack(values, size) for values in sets])
            supports.append([pack(own[cells]) for own in in_set.T])
        return supports

    @cached_property
    def _layers(self) -> list[Layer]:
        return list(map(Layer, self.variables, self.sizes, edges_of(self.cells, self.sets)))

    def value_sets(self) -> Iterable[Condition]:
        return [Condition(x, values) for x, own in zip(self.variables, self.sets) for values in own]

    def scope(self, totals: Sequence[Total]) -> set[int]:
        return set(self.variables)

    def violated_by(self, point: Point, totals: Sequence[Total], units: Sequence[int]) -> bool:
        return not reduce(and_, [own[point[x]] for x, own in zip(self.variables, self._supports)])

    def violated_by_rows(self, outcomes: Codes, totals: Sequence[Total]) -> Bools:
        return self.violated_by_partial(outcomes, set(self.variables), totals)

    def violated_by_partial(
        self, outcomes: Codes, assigned: set[int], totals: Sequence[Total]
    ) -> Bools:
        """This is exact: it finds every row that no completion can save."""
        return ~self._in_some_row(outcomes, assigned, -1)

    def obeyed_by_partial(
        self, outcomes: Codes, assigned: set[int], totals: Sequence[Total]
    ) -> Bools:
        """It takes a row that has `*` for each of the other variables."""
        others = (own for x, own in zip(self.variables, self._supports) if x not in assigned)
        return self._in_some_row(outcomes, assigned, reduce(and_, chain(*others), -1))

    def _in_some_row(self, outcomes: Codes, assigned: set[int], among: int) -> Bools:
        """Return which outcomes have their assigned values in one of a set of rows, or -1: all."""
        known = {x: own for x, own in zip(self.variables, self._supports) if x in assigned}
        values, supports = outcomes[:, list(known)], list(known.values())
        firsts, which = distinct_rows(values)
        rows = (reduce(and_, map(getitem, supports, own), among) for own in values[firsts].tolist())
        return np.array(list(map(bool, rows)), dtype=bool)[which]

    def encode(self, encoder: Encoder) -> list[Clause]:
        return encode_path(self._layers, encoder)

    def encode_violation(self, encoder: Encoder, changes: Mapping[int, int]) -> Clause:
        return encode_no_path(self._layers, encoder, changes)

    def recoded(self, recode: Callable[[Conditions], Conditions]) -> Self:
        """The codes of listed values never change."""
        return self

    def quotation(self, spelling: ConstraintSpelling) -> str:
        """It is the statement up to its colon."""
        return f"allow ({', '.join(spelling.names[x] for x in self.variables)})"

    def text(self, spelling: ConstraintSpelling) -> str:
        words = [
            [_cell_text(spelling.values[x], values) for values in own]
            for x, own in zip(self.variables, self.sets)
        ]
        rows = (f"  ({', '.join(map(getitem, words, row))})" for row in self.cells.tolist())
        return f"{self.quotation(spelling)}:\n" + ",\n".join(rows)

    def allowed_rows(self, most: int) -> tuple[Sequence[int], Codes] | None:
        rows = self.expanded(most)
        return None if rows is None else (self.variables, rows)

    def forbidden_values(self) -> Condition | None:
        if len(self.variables) > 1:
            return None
        return Condition(self.variables[0], full(self.sizes[0]) ^ reduce(or_, self.sets[0]))

    def signature(self, space: Space, spelling: ConstraintSpelling) -> Hashable:
        """The order of the rows, the columns and the declarations plays no part."""
        cells = [
            [(space.names[x], frozenset(space[x].values[v] for v in members(s))) for s in own]
            for x, own in zip(self.variables, self.sets)
        ]
        return frozenset(frozenset(map(getitem, cells, row)) for row in self.cells.tolist())


def _cell_text(words: Sequence[str], values: int) -> str:
    own = [words[value] for value in members(values)]
    if len(own) == 1:
        return own[0]
    return "*" if len(own) == len(words) else braced(own)
