"""Guesses at what a CSV file's columns mean. They are only ever suggested, never acted on."""

import re
import shlex
from collections.abc import Iterator, Sequence

import numpy as np

from logicpref.errors import listing
from logicpref.formats.csv.cells import TRUTH, flags
from logicpref.formats.csv.sheet import Column, Sheet, fold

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

    def named(role: str, columns: Sequence[Column] = sheet.columns) -> list[str]:
        return [shlex.quote(c.name) for c in columns if re.search(_ROLES[role], fold(c.name))]

    choice = named("choice", list(filter(_is_flag, sheet.columns)))
    if len(ids := named("item")) >= 2 and not choice:
        guess = f"--better {ids[0]} --worse {ids[1]} --items ITEMS.csv"
    elif not choice and (rank := named("rank")):
        guess = f"--rank {rank[0]} --task {[*named('task'), 'COLUMN'][0]}"
    else:
        guess = f"--choice {[*choice, 'COLUMN'][0]} --task {[*named('task'), 'COLUMN'][0]}"
    guess += "".join(f" --person {name}" for name in named("person")[:1])
    return (
        f"say which columns hold the choices. The columns are: {listing(sheet.names, 60)}.\n"
        "  A row per alternative needs --choice (or --rank) and --task. Pairs of ids need\n"
        "  --better, --worse and --items. A row per pair has columns better_X and worse_X.\n"
        f"  Try adding: {guess}"
    )


def one_hot_hints(columns: Sequence[Column]) -> Iterator[str]:
    """Three or more yes-or-no columns in a row, of which at most one is ever yes."""
    run: list[str] = []
    taken = np.False_
    for column in [*columns, None]:
        on = flags(column) == 1 if column and _is_flag(column) else None
        if on is None or (on & taken).any():
            if len(run) >= 3:
                option = shlex.quote(f"NAME={','.join(run)}")
                yield f"Some columns look like one variable. If so, add: --one-hot {option}"
            run, taken = [], np.False_
        if column and on is not None and on.any():
            run.append(column.name)
            taken = taken | on
