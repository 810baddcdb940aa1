"""Constraints by names, as a program gives them to `build`."""

import reprlib
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from logicpref.base.arguments import require_items, require_type
from logicpref.base.errors import InputError
from logicpref.base.masks import full, mask_of
from logicpref.base.names import canonical, index_of, position
from logicpref.base.phrases import count, listing
from logicpref.formats.cpn.constraints import Constraints
from logicpref.formats.cpn.declarations import Declarations
from logicpref.formats.cpn.source import Source
from logicpref.formats.cpn.syntax import WordError, parse
from logicpref.model.constraints.allow import AllowTable, listed_variable
from logicpref.model.constraints.protocol import Constraint
from logicpref.model.domain.space import Space
from logicpref.model.domain.variable import LABEL_VALUES, Variable
from logicpref.model.transform.build import NamedConstraint
from logicpref.tables.frames import is_frame


@dataclass(frozen=True)
class Allow(NamedConstraint):
    """An `allow` statement: the only combinations that some listed variables may have.

    Attributes:
        variables: The names of the variables.
        rows: The combinations, each with a cell for each variable in turn, or a data frame that has
            a column for each. A cell is a value, a list of values, or `"*"` for any value.

    Example:
        >>> import logicpref as lp
        >>> variables = {"engine": ["petrol", "electric"], "gearbox": ["manual", "auto"]}
        >>> table = lp.Allow(["engine", "gearbox"], [("petrol", "*"), ("electric", "auto")])
        >>> lp.best(lp.build(variables, [table]), given={"engine": "electric"}).optima[0].outcome
        {'engine': 'electric', 'gearbox': 'auto'}
    """

    variables: Sequence[str]
    rows: Any

    def __post_init__(self) -> None:
        require_items("the variables of a table", self.variables)
        require_items("the rows of a table", self.rows)
        if isinstance(self.variables, Set):
            raise InputError("the variables of a table must be in order, so give them as a list.")
        # An iterator would be used up by the first model that is built.
        object.__setattr__(self, "variables", tuple(map(canonical, self.variables)))
        if not is_frame(self.rows):
            object.__setattr__(self, "rows", tuple(self.rows))
        if not (index_of(self.variables) and len(self.rows)):
            raise InputError("a table needs at least one variable and one row.", code="no-data")

    def coded(self, space: Space, totals: Sequence[str]) -> list[Constraint]:
        variables = [listed_variable(space, name) for name in self.variables]
        columns = {x: _sets(space[x], cells) for x, cells in zip(variables, self._columns())}
        return [AllowTable.of(space, columns)]

    def _columns(self) -> Iterable[Sequence[Any]]:
        if not is_frame(self.rows):
            return zip(*map(self._cells, self.rows))
        columns = index_of([canonical(str(name)) for name in self.rows.columns])
        own = (position(name, columns, "the data frame has no column") for name in self.variables)
        return [self.rows.iloc[:, at].tolist() for at in own]

    def _cells(self, row: Any) -> Sequence[Any]:
        if isinstance(row, Mapping) and row.keys() == set(self.variables):
            return [row[name] for name in self.variables]
        is_listed = isinstance(row, Sequence | np.ndarray) and not isinstance(row, str)
        if not is_listed or len(row) != len(self.variables):
            wanted = f"{count(len(self.variables), 'cell')}, for {listing(self.variables)}"
            raise InputError(f"a row of this table has {wanted}, and {reprlib.repr(row)} does not.")
        return list(row)


@dataclass(frozen=True)
class Require(NamedConstraint):
    """A `require` statement: a formula that every feasible outcome must satisfy.

    Attributes:
        text: What follows the word `require` in a `.cpn` file.

    Example:
        >>> import logicpref as lp
        >>> rules = [lp.Require("at most 1 of (hdmi, vga)"), lp.Require("hdmi or vga if beamer")]
        >>> model = lp.build(rules=rules, labels=["beamer", "hdmi", "vga"])
        >>> lp.best(model, given={"beamer": "yes", "hdmi": "no"}).optima[0].outcome
        {'beamer': 'yes', 'hdmi': 'no', 'vga': 'yes'}
    """

    text: str

    def __post_init__(self) -> None:
        require_type("a formula", self.text, str, "a str")

    def coded(self, space: Space, totals: Sequence[str]) -> list[Constraint]:
        source, declared = Source("the formula", 1, self.text), Declarations()
        declared.totals = dict.fromkeys(totals, source.place())
        reader = Constraints(space, declared)
        needs, tests = parse(source, "requirement")
        try:
            reader.require(source.place(), needs, tests)
        except WordError as error:
            raise error.within(source) from None
        return [replace(constraint, place=None) for constraint in reader.constraints]


def _sets(variable: Variable, cells: Iterable[Any]) -> list[int]:
    """Return the set of values that each cell stands for."""
    codes = cache(variable.codes)

    def values(cell: Any) -> int:
        if isinstance(cell, str) and cell == "*" and cell not in variable.index:
            return full(len(variable.values))
        several = cell if isinstance(cell, Iterable) and not isinstance(cell, str) else [cell]
        if found := mask_of(code for value in several for code in codes(_text(variable, value))):
            return found
        raise InputError(f"a cell of {variable.name} has no values. Write '*' for any value.")

    return list(map(values, cells))


def _text(variable: Variable, value: Any) -> str:
    if isinstance(value, bool | np.bool_) and variable.label:
        return LABEL_VALUES[int(value)]
    if value is None or (not isinstance(value, str) and str(value) in ("nan", "<NA>")):
        raise InputError(f"a cell of {variable.name} is blank. Write '*' for any value.")
    return str(value)
