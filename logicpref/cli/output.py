"""Prints the lines and tables of `logicpref.views`, and JSON, to the terminal.

Names from users' files are escaped, so that they cannot act as markup or as an escape sequence.
Where a library message mentions a Python parameter, it is reworded to name the flag.
"""

import json
import os
import shlex
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import click

from logicpref.base.phrases import Option, spelled
from logicpref.views.text import Cell, Line, TextTable, Tone, Toned, cell_text, escape_controls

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
_ROWS_FITTED = 200  # fitting a table to the screen's width takes about a millisecond a row
_GAP = "   "
_NARROWEST_WRAPPED = 28  # for a column of phrases, which then take two or three lines
_PIPED_WIDTH = 160  # a file has no width, and a folded cell is hard to search for


def show(lines: Iterable[Line], *, err: bool = False) -> None:
    """Print lines and tables on standard output, or with `err` on standard error."""
    for line in lines:
        if isinstance(line, TextTable) and line.keys:
            show(_in_panels(line), err=err)
        elif isinstance(line, TextTable) and len(line.rows) > _ROWS_FITTED:
            show(_padded_table(line), err=err)
        elif isinstance(line, TextTable):
            click.echo(_rich_table(line), err=err)
        else:
            cells = line if isinstance(line, list) else [line]
            click.echo("".join(map(_styled, cells)), err=err)


def note(*lines: Line) -> None:
    """Print remarks or progress on standard error."""
    show(lines, err=True)


def show_json(record: Mapping[str, Any]) -> None:
    """Print a record as one line of JSON on standard output."""
    worded = {"notes": list(map(with_flags, record["notes"]))} if "notes" in record else {}
    click.echo(json.dumps({**record, **worded}, allow_nan=False))


def drop_output() -> None:
    """Send standard output to the null device, after a write to it has failed.

    Otherwise what is left in the buffer would fail again as Python exits.
    """
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def with_flags(message: str) -> str:
    """Return a library message with each option that it mentions spelled as a flag."""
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
    return escape_controls(with_flags(cell))


def _is_terminal() -> bool:
    return sys.stdout.isatty()


def _is_numeric(table: TextTable, column: int) -> bool:
    """Return whether a column holds only numbers, and so is aligned to the right."""
    texts = (cell_text(row[column]).lstrip("-+<>$€£¥") for row in table.rows)
    return all(text[:1] in "0123456789?" for text in texts)


def _in_panels(table: TextTable) -> Iterator[Line]:
    """Cut a table into panels that each fit the terminal, so that no value has to be folded.

    Only the last column may be wrapped. In a file or a pipe, each row stays one whole line.
    """
    from rich.cells import cell_len

    if not _is_terminal():
        yield from _padded_table(table)
        return
    columns = [[name, *cells] for name, *cells in zip(table.header, *table.rows)]
    widths = [max(cell_len(cell_text(cell)) for cell in own) + len(_GAP) for own in columns]
    widths[-1] = min(widths[-1], _NARROWEST_WRAPPED)
    room = shutil.get_terminal_size().columns + len(_GAP) - sum(widths[: table.keys])
    panels: list[list[int]] = [[]]
    for at in range(table.keys, len(columns)):
        if panels[-1] and sum(widths[each] for each in (*panels[-1], at)) > room:
            panels.append([])
        panels[-1].append(at)
    for panel in panels:
        kept = [*range(table.keys), *panel]
        yield from [""] * (panel is not panels[0])
        yield TextTable(
            [table.header[at] for at in kept], [[row[at] for at in kept] for row in table.rows]
        )


def _padded_table(table: TextTable) -> Iterator[str]:
    """Lay out a long table by padding alone, which is much faster than rich and wraps no cell."""
    from rich.cells import cell_len

    columns = []
    for at, name in enumerate(table.header):
        texts = [escape_controls(name), *(cell_text(row[at]) for row in table.rows)]
        width, is_numeric = max(map(cell_len, texts)), _is_numeric(table, at)
        padded = ((text, " " * (width - cell_len(text))) for text in texts)
        columns.append([gap + text if is_numeric else text + gap for text, gap in padded])
    header, *rows = map(_GAP.join, zip(*columns))
    yield "\n".join(line.rstrip() for line in (header, "─" * cell_len(header), *rows))


def _rich_table(table: TextTable) -> str:
    """Lay out a table with rich, which wraps cells to fit the terminal."""
    import rich.box
    import rich.console
    import rich.table
    from rich.text import Text

    def text(cell: Cell) -> Text:
        if isinstance(cell, str):
            return Text(escape_controls(cell))
        return Text(escape_controls(cell.text), style=_TABLE_STYLES[cell.tone])

    rows = [list(map(text, row)) for row in table.rows]
    grid = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, name in enumerate(table.header):
        is_numeric = _is_numeric(table, column)
        grid.add_column(text(name), justify="right" if is_numeric else "left", overflow="fold")
    for row in rows:
        grid.add_row(*row)
    console = rich.console.Console(width=None if _is_terminal() else _PIPED_WIDTH)
    with console.capture() as captured:
        console.print(grid)
    return "\n".join(line.rstrip() for line in captured.get().splitlines())
