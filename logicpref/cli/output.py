"""The one way out to the terminal. Users' text cannot act as markup or as an escape sequence."""

import json
import os
import shlex
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import click

from logicpref.base.phrases import Option, spelled
from logicpref.views.text import Cell, Line, TextTable, Tone, Toned, cell_text, inert

_STYLES: dict[Tone, dict[str, Any]] = {
    "good": {"fg": "green", "bold": True},
    "bad": {"fg": "red", "bold": True},
    "unsure": {"fg": "yellow", "bold": True},
    "strong": {"bold": True},
    "faint": {"dim": True},
}
_TABLE_STYLES = {
    "good": "green",
    "bad": "red",
    "unsure": "yellow",
    "strong": "bold",
    "faint": "dim",
}
_ROWS_FITTED = 200  # to the width of the screen; that takes about a millisecond a row
_PIPED_WIDTH = 160  # a file has no width, and a folded cell is hard to search for


def show(lines: Iterable[Line], *, err: bool = False) -> None:
    for line in lines:
        if isinstance(line, TextTable) and len(line.rows) > _ROWS_FITTED:
            show(_plain(line), err=err)
        elif isinstance(line, TextTable):
            click.echo(_drawn(line), err=err)
        else:
            cells = line if isinstance(line, list) else [line]
            click.echo("".join(map(_styled, cells)), err=err)


def note(*lines: Line) -> None:
    """Progress and remarks go to standard error."""
    show(lines, err=True)


def show_json(record: Mapping[str, Any]) -> None:
    worded = {"notes": list(map(with_flags, record["notes"]))} if "notes" in record else {}
    click.echo(json.dumps({**record, **worded}, allow_nan=False))


def drop_output() -> None:
    """After a failed write: what is left in the buffer would fail again as Python exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def with_flags(message: str) -> str:
    """A message of the library's, with each option that it points to spelled as a flag."""
    return spelled(message, _flag)


def _flag(option: Option) -> str:
    flag = "--" + option.name.replace("_", "-")
    if option.value is None:
        return flag
    if isinstance(option.value, str):
        return f"{flag} {shlex.quote(option.value)}"
    groups = (f"{name}={','.join(columns)}" for name, columns in option.value.items())
    return " ".join(f"{flag} {shlex.quote(group)}" for group in groups)


def _styled(cell: Cell) -> str:
    if isinstance(cell, Toned):
        return click.style(_styled(cell.text), **_STYLES[cell.tone])
    return inert(with_flags(cell))


def _is_numeric(table: TextTable, column: int) -> bool:
    """Columns of numbers are set to the right."""
    return all(cell_text(row[column]).lstrip("-+<>")[:1] in "0123456789" for row in table.rows)


def _plain(table: TextTable) -> Iterator[str]:
    """A long table, with no cell folded."""
    from rich.cells import cell_len

    columns = []
    for at, name in enumerate(table.header):
        texts = [inert(name), *(cell_text(row[at]) for row in table.rows)]
        width, is_numeric = max(map(cell_len, texts)), _is_numeric(table, at)
        padded = ((text, " " * (width - cell_len(text))) for text in texts)
        columns.append([gap + text if is_numeric else text + gap for text, gap in padded])
    header, *rows = map("   ".join, zip(*columns))
    yield "\n".join(line.rstrip() for line in (header, "─" * cell_len(header), *rows))


def _drawn(table: TextTable) -> str:
    import rich.box
    import rich.console
    import rich.table
    from rich.text import Text

    def text(cell: Cell) -> Text:
        if isinstance(cell, str):
            return Text(inert(cell))
        return Text(inert(cell.text), style=_TABLE_STYLES[cell.tone])

    rows = [list(map(text, row)) for row in table.rows]
    grid = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, name in enumerate(table.header):
        is_numeric = _is_numeric(table, column)
        grid.add_column(text(name), justify="right" if is_numeric else "left", overflow="fold")
    for row in rows:
        grid.add_row(*row)
    console = rich.console.Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH)
    with console.capture() as captured:
        console.print(grid)
    return "\n".join(line.rstrip() for line in captured.get().splitlines())
