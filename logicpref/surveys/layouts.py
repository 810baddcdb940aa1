"""What the columns of a table of choices mean."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from logicpref.base.arguments import (
    require_choice,
    require_items,
    require_path,
    require_range,
    require_type,
)
from logicpref.base.files import PathLike
from logicpref.tables.frames import is_frame
from logicpref.tables.table import DECIMAL_MARKS, DecimalName, is_workbook, normalized

SIDE = re.compile(r"(better|worse)[_ .-](.+)", re.IGNORECASE)
WORST = {"-1", "-1.0", "-1,0", "\u22121", "worst"}
"""The cells that mark the worst alternative in a column of choices."""

_SINGLE_COLUMNS = (
    "choice",
    "rank",
    "better",
    "worse",
    "person",
    "weight",
    "count",
    "available",
    "none",
)


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Which columns of a table of choices mean what. docs/surveys.md has examples.

    A row per alternative (long format) needs `task`, and `choice` or `rank`. A row per task (wide
    format) needs only `choice`. Pairs of ids need `better` and `worse`, with `items` if a table
    describes them, or else a `choice` that names the winner or says "tie". Columns named `better_X`
    and `worse_X` need nothing. A row per case needs `solution`, as in docs/case-tables.md.
    Where several columns can be named, a single name may be given as a string.

    Attributes:
        choice: The column that marks the chosen row, or that names the chosen alternative.
        rank: The column of ranks, in which 1 is best.
        task: The columns that together identify a task.
        better: The column with the id of the preferred item.
        worse: The column with the id of the other item.
        items: The table, as a path or a data frame, that describes the items with those ids.
        person: The column that says who chose. Each person becomes a case.
        people: A table of the people's features, as a path or a data frame.
        solution: The columns of a known solution. Each row is then a case, and its `attributes`
            are its features.
        weight: The column of survey weights, whose scale plays no part.
        count: The column that says how many times a row was observed.
        attributes: The columns that describe an alternative. By default, all without another role.
        ignore: Columns to leave out.
        nominal: Columns to read as names, even if they hold numbers.
        one_hot: For each new variable, the dummy columns that it replaces.
        available: The column that says whether an alternative was on offer.
        none: The column that marks the no-choice alternative, "none of these". In a row per task,
            it may instead be the value that `choice` has for it.
        decimal: "point" or "comma": how to read `1.299` where its own column does not tell.
        sheet: The sheet of the workbook of choices; by default, its first. If the choices are in no
            workbook, it is for `items` if that is one, and else for `people`.
        items_sheet: The sheet of `items`, if that is a workbook.
        people_sheet: The sheet of `people`, if that is a workbook.

    Example:
        >>> import logicpref as lp
        >>> lp.Layout(choice="chosen", task="question", person="respondent").task
        ('question',)
    """

    choice: str | None = None
    rank: str | None = None
    task: Sequence[str] = ()
    better: str | None = None
    worse: str | None = None
    items: PathLike | None = None
    person: str | None = None
    people: PathLike | None = None
    solution: Sequence[str] = ()
    weight: str | None = None
    count: str | None = None
    attributes: Sequence[str] = ()
    ignore: Sequence[str] = ()
    nominal: Sequence[str] = ()
    one_hot: Mapping[str, Sequence[str]] = field(default_factory=dict)
    available: str | None = None
    none: str | None = None
    decimal: DecimalName | None = None
    sheet: str | None = None
    items_sheet: str | None = None
    people_sheet: str | None = None

    def __post_init__(self) -> None:
        if self.decimal is not None:
            require_choice("decimal mark", self.decimal, DECIMAL_MARKS)
        for name in _SINGLE_COLUMNS:
            require_type(name, getattr(self, name), str | None, "a column's name")
        for name in ("sheet", "items_sheet", "people_sheet"):
            require_type(name, getattr(self, name), str | None, "a sheet's name")
        for name in ("task", "solution", "attributes", "ignore", "nominal"):
            if isinstance(single := getattr(self, name), str):
                object.__setattr__(self, name, (single,))
            _require_names(name, getattr(self, name))
        for path in (self.items, self.people):
            if path is not None and not is_frame(path):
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


def names_columns(layout: Layout) -> bool:
    """Return whether a layout has any option that makes sense only for a table of choices."""
    return replace(layout, items=None, items_sheet=None, decimal=None) != Layout()


def with_sheet_assigned(layout: Layout, data: Iterable[object]) -> Layout:
    """Return the layout with its `sheet` passed on to another table, if no `data` is a workbook."""
    if layout.sheet is None or any(map(is_workbook, data)):
        return layout
    if is_workbook(layout.items) and layout.items_sheet is None:
        return replace(layout, sheet=None, items_sheet=layout.sheet)
    if is_workbook(layout.people) and layout.people_sheet is None:
        return replace(layout, sheet=None, people_sheet=layout.sheet)
    return layout


def in_header(layout: Layout, cell: str) -> bool:
    """Return whether a normalized cell is one that the header must have, and a title would not."""
    roles = [
        layout.choice,
        layout.rank,
        layout.better,
        layout.worse,
        *layout.task,
        *layout.solution,
    ]
    return bool(SIDE.fullmatch(cell)) or cell in [normalized(name) for name in roles if name]
