"""Tables for the terminal."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import click

from logicpref.views.terminal import Toned, inert, show

Cell = str | Toned

_RICH = {"good": "green", "bad": "red", "unsure": "yellow", "strong": "bold", "faint": "dim"}


def show_table(header: Sequence[str], rows: Iterable[Sequence[Cell]], title: str = "") -> None:
    """Cells are plain text, never markup. Columns of numbers are set to the right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def text(cell: Cell) -> Text:
        if isinstance(cell, str):
            return Text(inert(cell))
        return Text(inert(cell.text), style=_RICH[cell.tone])

    cells = [[text(cell) for cell in row] for row in rows]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, name in enumerate(header):
        numeric = all(row[column].plain.lstrip("-+<>")[:1] in "0123456789" for row in cells)
        table.add_column(text(name), justify="right" if numeric else "left", overflow="fold")
    for row in cells:
        table.add_row(*row)
    console = Console(width=None if sys.stdout.isatty() else 160)
    with console.capture() as captured:
        console.print(table)
    lines = [line.rstrip() for line in captured.get().splitlines()]
    show([Toned(title, "strong")] if title else [])
    click.echo("\n".join(lines))


def figure(value: object) -> str:
    if value is None:
        return "-"
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3f}"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:,}" if isinstance(value, int) else str(value)


def show_records(records: Sequence[Mapping[str, Any]], title: str = "") -> None:
    header = [key.replace("_", " ") for key in records[0]]
    show_table(header, ([figure(value) for value in row.values()] for row in records), title)
