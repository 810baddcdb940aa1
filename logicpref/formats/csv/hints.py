"""Guesses at what a CSV file's columns mean. They are only ever suggested, never acted on."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from logicpref.model.tables.cells import TRUTH, flags
from logicpref.model.tables.sheet import Column, Sheet, fold
from logicpref.phrases import Advice, Option, listing

_ROLES = {
    "choice": r"chos|choice|select|pick|prefer|won|bought",
    "rank": r"rank",
    "task": r"task|obs|contest|question|set\b|trial|round|scenario|situation",
    "person": r"person|respond|resp\b|user|subject|participant|customer|case|^id$",
    "item": r"item|better|worse|winner|loser|left|right|first|second",
}


def _is_flag(column: Column) -> bool:
    return all(fold(level) in TRUTH for level in column.levels if level)


def missing_options(sheet: Sheet) -> str:
    """Lists the columns, and suggests the options that would read them."""

    choice, rank, task = map(Option, ("choice", "rank", "task"))
    better, worse, items = map(Option, ("better", "worse", "items"))
    return Advice(
        f"say which columns hold the choices. The columns are: {listing(sheet.names, 60)}.\n",
        *("  A row per alternative needs ", choice, " (or ", rank, ") and ", task, "."),
        *(" Pairs of ids need\n  ", better, ", ", worse, " and ", items, "."),
        " A row per pair has columns better_X and worse_X.\n  Try adding:",
        *(part for option in _guessed_options(sheet) for part in (" ", option)),
    )


def _guessed_options(sheet: Sheet) -> list[Option]:
    def named(role: str, columns: Sequence[Column] = sheet.columns) -> list[str]:
        return [column.name for column in columns if re.search(_ROLES[role], fold(column.name))]

    def first(option: str, names: list[str]) -> Option:
        return Option(option, names[0] if names else "COLUMN")

    choices = named("choice", list(filter(_is_flag, sheet.columns)))
    ids = named("item")
    if len(ids) >= 2 and not choices:
        guess = [Option("better", ids[0]), Option("worse", ids[1]), Option("items", "ITEMS.csv")]
    elif named("rank") and not choices:
        guess = [first("rank", named("rank")), first("task", named("task"))]
    else:
        guess = [first("choice", choices), first("task", named("task"))]
    return guess + [Option("person", name) for name in named("person")[:1]]


def one_hot_hints(columns: Sequence[Column]) -> Iterator[str]:
    """Three or more yes-or-no columns in a row, of which at most one is ever yes."""
    run: list[str] = []
    taken = np.False_
    for column in [*columns, None]:
        on = flags(column) == 1 if column and _is_flag(column) else None
        if on is None or (on & taken).any():
            if len(run) >= 3:
                option = Option("one_hot", {"NAME": run})
                yield Advice("Some columns look like one variable. If so, add: ", option)
            run, taken = [], np.False_
        if column and on is not None and on.any():
            run.append(column.name)
            taken = taken | on
