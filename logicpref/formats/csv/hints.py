"""Guesses at what a CSV file's columns mean. They are only ever suggested, never acted on."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from logicpref.formats.csv.layouts import Layout
from logicpref.formats.csv.stems import in_usual_form, stems_for
from logicpref.model.arrays import Bools
from logicpref.model.tables.cells import flags, is_flag
from logicpref.model.tables.sheet import Column, Sheet, fold
from logicpref.phrases import Advice, Option, listing

_MOST_ALTERNATIVES = 50  # a column with more different cells is hardly one of choices
_TOO_OFTEN = 30  # rows: so many that were never picked are no coincidence
_ROLES = {
    "choice": r"chos|choice|select|pick|prefer|won|bought",
    "rank": r"rank|place|position",
    "available": r"avail|offer|stock|shown|^av\b|^av_",
    "task": r"task|obs|contest|question|set\b|trial|round|race|heat|trip|scenario|situation",
    "person": r"person|respond|resp\b|user|subject|participant|customer|case|^id$",
    "item": r"item|better|worse|winner|loser|left|right|first|second",
}


def missing_options(sheet: Sheet, layout: Layout) -> str:
    """Lists the columns, and suggests the options that would read them."""

    choice, rank, task = map(Option, ("choice", "rank", "task"))
    better, worse, items = map(Option, ("better", "worse", "items"))
    if layout.choice and not _holds_choices(column := sheet.column(layout.choice)):
        return (
            f"the column {column.name} neither marks the chosen row, nor names alternatives that "
            f"other columns end in, as A would price_A. It has {listing(column.levels)}."
        )
    return Advice(
        f"say which columns hold the choices. The columns are: {listing(sheet.names, 60)}.\n",
        *("  A row per alternative needs ", choice, " (or ", rank, ") and ", task, "."),
        *(" Pairs of ids need\n  ", better, ", ", worse, " and ", items, "."),
        " A row per pair has columns better_X and worse_X.\n  A row per task needs ",
        *(choice, ", whose values end other columns' names.\n  Try adding:"),
        *(part for option in _guessed_options(sheet) for part in (" ", option)),
    )


def _guessed_options(sheet: Sheet) -> list[Option]:
    def named(role: str, columns: Sequence[Column] = sheet.columns) -> list[str]:
        return [column.name for column in columns if re.search(_ROLES[role], fold(column.name))]

    def first(option: str, names: list[str]) -> Option:
        return Option(option, names[0] if names else "COLUMN")

    choices = named("choice", list(filter(_holds_choices, sheet.columns)))
    likeliest_first = sorted(sheet.columns, key=lambda column: column.name not in named("choice"))
    wide = [
        c.name
        for c in likeliest_first
        if len(c.levels) <= _MOST_ALTERNATIVES and stems_for(*in_usual_form(sheet, c))
    ]
    ids = named("item")
    if wide and (not choices or not named("task")):
        guess = [Option("choice", wide[0])]
    elif len(ids) >= 2 and not choices:
        guess = [Option("better", ids[0]), Option("worse", ids[1]), Option("items", "ITEMS.csv")]
    elif named("rank") and not choices:
        guess = [first("rank", named("rank")), first("task", named("task"))]
    else:
        guess = [first("choice", choices), first("task", named("task"))]
    return guess + [Option("person", name) for name in named("person")[:1]]


def _holds_choices(column: Column) -> bool:
    return is_flag(replace(column, levels=[level.removeprefix("-") for level in column.levels]))


def availability_hints(
    columns: Sequence[Column], layout: Layout, is_picked: Bools
) -> Iterator[str]:
    """A column of yes and no that is never no for what was picked, by its name or too often."""
    dummies = (part for parts in layout.one_hot.values() for part in parts)
    has_a_role = set(map(fold, ["", layout.none or "", *layout.attributes, *dummies]))
    for column in (c for c in columns if fold(c.name) not in has_a_role and is_flag(c)):
        states = flags(column)
        is_off = states == 0
        is_likely = re.search(_ROLES["available"], fold(column.name)) or is_off.sum() >= _TOO_OFTEN
        if is_likely and is_off.any() and (states[is_picked] == 1).all():
            remark = (
                f"Nothing was ever picked where {column.name} is off. If it was not on offer, add "
            )
            yield Advice(remark, Option("available", column.name), ".")


def one_hot_hints(columns: Sequence[Column]) -> Iterator[str]:
    """Three or more yes-or-no columns in a row, of which at most one is ever yes."""
    run: list[str] = []
    taken = np.False_
    for column in [*columns, None]:
        on = flags(column) == 1 if column and is_flag(column) else None
        if on is None or (on & taken).any():
            if len(run) >= 3:
                option = Option("one_hot", {"NAME": run})
                yield Advice("Some columns look like one variable. If so, add: ", option)
            run, taken = [], np.False_
        if column and on is not None and on.any():
            run.append(column.name)
            taken = taken | on
