"""Sets a few items side by side, and finds what each gives up against the others."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from logicpref.base.arrays import Ints
from logicpref.base.phrases import count
from logicpref.model.domain.numbers import EXACT, readings
from logicpref.ranking.better_values import better_values
from logicpref.ranking.ranked_rows import Ranked, RankedRows
from logicpref.ranking.reasons import called
from logicpref.views.report.content import Entry, Point, Row, Value
from logicpref.views.report.plain_words import PlainWords, agreeing, series
from logicpref.views.text import clip

_FEW_ROWS = 12  # in a longer table, the rows that are the same for all would hide the differences
_LONGEST_NAME = 40  # characters; a sentence refers to an item with a longer name by its number
_MOST_LOSSES = 6  # spelled out for one item; the rest are only named
_MOST_OTHER_COLUMNS = 12  # more would outweigh what the items were compared by
_WIDEST_CELL = 28  # characters; on a phone, a longer cell takes over four lines of its column
_LONGEST_TEXT = 400  # characters, which nearly any link fits
_NAMING_COLUMNS = 2  # such as a maker and a model, for an item whose id is a bare number


class Comparison:
    """The items in some `rows` of a ranking, which come in the order of the list."""

    def __init__(self, ranking: RankedRows, rows: Ints) -> None:
        self._catalogue, self._words = ranking.catalogue, PlainWords(ranking.catalogue.space)
        self._items = list(ranking.items(rows))
        self._is_better = better_values(ranking.catalogue, rows)
        columns = {
            name: cells
            for name in self._items[0].other_columns
            if any(cells := [item.other_columns[name] for item in self._items])
        }
        self._columns = dict(list(columns.items())[:_MOST_OTHER_COLUMNS])
        self._columns_left_out = list(columns)[_MOST_OTHER_COLUMNS:]
        self._long = [n for n, own in self._columns.items() if max(map(len, own)) > _WIDEST_CELL]

    # The table

    def table(self) -> tuple[list[Row], list[Row], list[str]]:
        """Return what the items were compared by, their other columns, and notes on those rows."""
        rows, notes = list(self._rows()), []
        other_rows = [
            Row(name, [Value(cell or None) for cell in cells])
            for name, cells in self._columns.items()
            if name not in self._long
        ]
        if any(len({value for value in row.values if value.is_best}) > 1 for row in rows):
            notes.append("Where different values are marked, neither is known to be the better.")
        shared = [row for row in rows if row.values[0].text and len(set(row.values)) == 1]
        if len(rows) > _FEW_ROWS and 0 < len(shared) < len(rows):
            rows = [row for row in rows if row not in shared]
            values = "; ".join(f"{row.name}: {row.values[0].text}" for row in shared)
            notes.append(f"The same for all of them — {values}.")
        if names := self._columns_left_out:
            verb = agreeing(len(names), "is", "are")
            notes.append(f"{count(len(names), 'more detail')} {verb} not shown: {series(names)}.")
        return rows, other_rows, notes

    def _rows(self) -> Iterator[Row]:
        """Yield the variables, the totals and the score."""
        items, model = self._items, self._catalogue.model
        for x, name in enumerate(model.space.names):
            is_better = self._is_better[x]
            is_best = is_better.any(axis=1) & ~is_better.any(axis=0)
            texts = (self._text(name, item.outcome[name]) for item in items)
            yield Row(name, list(map(Value, texts, is_best.tolist())))
        for name in items[0].totals:
            yield Row(name, [Value(self._text(name, item.totals[name])) for item in items])
        if model.has_utility:
            known = {item.utility for item in items if item.utility is not None}
            best = max(known) if len(known) > 1 else None
            scores = (item.utility for item in items)
            yield Row(
                "score",
                [Value(None) if u is None else Value(f"{u:z.2f}", u == best) for u in scores],
            )

    def _text(self, name: str, value: Any) -> str | None:
        return None if value is None else self._words.value(name, value)

    # The entries

    def entries(self) -> Iterator[Entry]:
        for at, item in enumerate(self._items):
            cells = ((name, item.other_columns[name]) for name in self._long)
            texts = [Point(name, f": {clip(cell, _LONGEST_TEXT)}") for name, cell in cells if cell]
            losses = self._losses(at)
            remarks = list(self._remarks(item))
            if not losses and len(self._items) > 1:
                remarks.append("No other item here is known to do better on any one wish.")
            yield Entry(self._heading(item), self._reason(item), remarks, losses, texts)

    def _called(self, name: str) -> str:
        """Return how a sentence refers to an item."""
        names = [item.name for item in self._items]
        is_long = len(name) > _LONGEST_NAME and name in names
        return f"no. {names.index(name) + 1}" if is_long else called(name)

    def _reason(self, item: Ranked) -> str:
        """Return an item's reason. If that names another item, it ends with the name."""
        reason = item.reason or ""
        named = (each.name for each in self._items if reason.endswith(f" {each.name}"))
        name = max(named, key=len, default="")
        return reason[: -len(name)] + self._called(name) if len(name) > _LONGEST_NAME else reason

    def _heading(self, item: Ranked) -> str:
        """Return an item's id. A bare number says nothing, so its first names follow it."""
        if not readings(item.name):
            return item.name
        cells = (item.other_columns[name] for name in self._columns if name not in self._long)
        names = [cell for cell in cells if cell and not readings(cell)][:_NAMING_COLUMNS]
        return f"Item {item.name}" + (f" ({', '.join(names)})" if names else "")

    def _remarks(self, item: Ranked) -> Iterator[str]:
        if item.beaten_by is not None:
            yield f"By what was asked for, {self._called(item.beaten_by)} is the better choice."
        if item.undecided:
            rivals = series(map(self._called, item.undecided), "or")
            yield f"It could not be settled in the time allowed whether {rivals} is better."
        names = self._catalogue.space.names
        counting = {names[x] for x in self._catalogue.variables_that_count}
        if blank := [name for name in item.blank if name in counting]:
            yield f"Its {series(blank)} {agreeing(len(blank), 'is', 'are')} not known."

    def _losses(self, at: int) -> list[Point]:
        """Return where other items are better. Of many, those where the most are get a line."""
        ahead = self._is_better[:, :, at].sum(axis=1)
        variables = np.argsort(-ahead, kind="stable")[: np.count_nonzero(ahead)].tolist()
        shown = len(variables) if len(variables) <= _MOST_LOSSES + 1 else _MOST_LOSSES
        losses = [self._loss(x, at) for x in sorted(variables[:shown])]
        if rest := sorted(variables[shown:]):
            losses.append(Point("", f"It is also behind in {self._words.names(rest)}."))
        return losses

    def _loss(self, x: int, at: int) -> Point:
        """Compare an item with the first of those that are furthest ahead of it in a variable."""
        variable, is_better = self._catalogue.space[x], self._is_better[x]
        ahead = np.flatnonzero(is_better[:, at])
        rival = self._items[ahead[is_better[np.ix_(ahead, ahead)].sum(axis=0).argmin()]]
        name, words = variable.name, self._words
        values = self._items[at].outcome[name], rival.outcome[name]
        own, theirs = (words.value(name, value) for value in values)
        if not self._has_differences(x):
            return Point(name, f": {own}, where {self._called(rival.name)} has {theirs}")
        gap = EXACT.subtract(*map(variable.number, values))
        amount = f"{words.value(name, gap.copy_abs())} {'more' if gap > 0 else 'less'}"
        scale = "" if variable.unit else f" ({own} against {theirs})"
        return Point(name, f": {amount} than {self._called(rival.name)}{scale}")

    def _has_differences(self, x: int) -> bool:
        """Return whether "so much more" can be said of a variable, and shows what is lost."""
        variable, rules = self._catalogue.space[x], self._catalogue.model.net.rules_of[x]
        return (
            variable.is_numeric
            and variable.unit == variable.measured_in
            and variable.unit != "%"  # "5% more" would read as a ratio
            and all(rule.direction and rule.direction.centre is None for rule in rules)
        )
