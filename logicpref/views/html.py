"""Renders lines and tables as HTML. All text is escaped, so a name cannot act as markup."""

from collections.abc import Iterable
from html import escape
from typing import Any

from logicpref.views.text import Line, TextTable, Toned, escape_controls, value_text


def lines_html(lines: Iterable[Line]) -> str:
    """Return the lines as HTML. Each tone becomes a CSS class of the same name."""
    html = ""
    for line in lines:
        if isinstance(line, TextTable):
            html += table_html(line.header, line.rows)
        else:
            text = "".join(map(_cell, line if isinstance(line, list) else [line]))
            html += f'<div style="white-space: pre-wrap; min-height: 0.5em">{text}</div>'
    return html


def _cell(cell: Any) -> str:
    if not isinstance(cell, Toned):
        is_small = isinstance(cell, float) and abs(cell) < 100
        return escape(escape_controls(f"{cell:.6g}" if is_small else value_text(cell)))
    tag = "small" if cell.tone == "faint" else "b"
    return f'<{tag} class="{cell.tone}">{escape(escape_controls(cell.text))}</{tag}>'


def table_html(header: Iterable[str], rows: Iterable[Iterable[Any]]) -> str:
    def row(cells: Iterable[Any], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{_cell(cell)}</{tag}>" for cell in cells) + "</tr>"

    return f"<table>{row(header, 'th')}{''.join(row(cells, 'td') for cells in rows)}</table>"
