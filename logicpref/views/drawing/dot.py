"""Writes a picture in DOT, the language of Graphviz."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from logicpref.views.drawing.parts import FILLS, STROKES, Edge, Legend, Node
from logicpref.views.text import escape_controls


def dot_lines(
    nodes: Sequence[Node], edges: Sequence[Edge], legend: Legend, settings: Iterable[str]
) -> Iterator[str]:
    """Yield the lines of a DOT graph. `settings` are graph attributes, such as "rankdir=TB"."""
    yield "digraph {"
    yield from (f"  {setting}" for setting in settings)
    yield '  graph [fontname="Helvetica", fontsize=10, pad=0.15]'
    yield '  node [shape=plain, fontname="Helvetica", fontsize=11]'
    yield '  edge [fontname="Helvetica", fontsize=10, arrowsize=0.7]'
    if legend:
        yield f"  label=<{_legend(legend)}>"
    yield from (f"  n{number} [label=<{_box(node)}>]" for number, node in enumerate(nodes))
    yield from map(_arrow, edges)
    yield from _first_and_last(nodes, edges)
    yield "}"


def _first_and_last(nodes: Sequence[Node], edges: Sequence[Edge]) -> Iterator[str]:
    """Pin undominated boxes to the first rank, and unconnected ruled-out ones to the last.

    Otherwise Graphviz moves a box that nothing beats down to just above those that it beats.
    """
    heads, tails = {edge.head for edge in edges}, {edge.tail for edge in edges}
    for number, node in enumerate(nodes):
        if node.shade == "top" and number not in heads:
            yield f"  {{rank=min; n{number}}}"
        elif node.shade == "out" and number not in heads and number not in tails:
            yield f"  {{rank=max; n{number}}}"


def _box(node: Node) -> str:
    rows = f'<tr><td bgcolor="{FILLS[node.shade]}"><b>{_text(node.title)}</b></td></tr>'
    if node.lines:
        body = "".join(f'{_text(line)}<br align="left"/>' for line in node.lines)
        rows += f'<tr><td align="left">{body}</td></tr>'
    look = 'border="0" cellborder="1" cellspacing="0" cellpadding="5" color="#888888"'
    return f"<table {look}>{rows}</table>"


def _arrow(edge: Edge) -> str:
    stroke = STROKES[edge.link]
    lines = "".join(f'  {_text(line)}  <br align="left"/>' for line in edge.label.splitlines())
    looks = [f'color="{stroke.colour}"', stroke.dot, lines and f"label=<{lines}>"]
    return f"  n{edge.tail} -> n{edge.head} [{', '.join(filter(None, looks))}]"


def _legend(legend: Legend) -> str:
    samples = {
        shade: f'<td bgcolor="{fill}" width="22"> </td>' for shade, fill in FILLS.items()
    } | {
        link: f'<td><font color="{stroke.colour}"><b>{_text(stroke.sample)}</b></font></td>'
        for link, stroke in STROKES.items()
    }
    rows = (
        f'<tr>{samples[look]}<td align="left">{_text(meaning)}</td></tr>'
        for look, meaning in legend.items()
    )
    return f'<table border="0" cellspacing="3"><tr><td> </td></tr>{"".join(rows)}</table>'


def _text(text: str) -> str:
    """Escape a text for an HTML label.

    Graphviz reads a backslash as an escape even there, and it refuses an empty label.
    """
    return (
        escape(escape_controls(text.replace("\n", " "))).replace("\\", "\\\\").replace("]", "&#93;")
        or " "
    )
