"""Writes a picture as a Mermaid flowchart."""

import re
from collections.abc import Iterator, Sequence

from logicpref.views.drawing.parts import FILLS, STROKES, Edge, Legend, Node
from logicpref.views.text import escape_controls

# Mermaid's own defaults, which a diagram cannot raise.
_MOST_EDGES = 500
_MOST_CHARACTERS = 50_000


def mermaid_lines(
    nodes: Sequence[Node], edges: Sequence[Edge], legend: Legend, direction: str
) -> Iterator[str]:
    """Yield the lines of a flowchart.

    `direction` is "TD" for top-down or "LR" for left to right.
    """
    yield f"flowchart {direction}"
    for number, node in enumerate(nodes):
        label = "<br/>".join([f"<b>{_text(node.title)}</b>", *map(_text, node.lines)])
        yield f'  n{number}["{label}"]:::{node.shade}'
    for number, edge in enumerate(edges):
        stroke, label = STROKES[edge.link], "<br/>".join(map(_text, edge.label.splitlines()))
        label = label and f'|"{label}"|'
        yield f"  n{edge.tail} {stroke.mermaid}{label} n{edge.head}"
        if stroke.colour != STROKES["arrow"].colour:
            yield f"  linkStyle {number} stroke:{stroke.colour}"
    if legend:
        yield f'  legend["{"<br/>".join(_legend(legend))}"]'
        yield "  style legend fill:none,stroke:none,text-align:left"
    yield from (
        f"  classDef {name} fill:{fill},stroke:#888,color:#000" for name, fill in FILLS.items()
    )


def _legend(legend: Legend) -> Iterator[str]:
    samples = {shade: ("\u25a0", fill) for shade, fill in FILLS.items()} | {
        link: (stroke.sample, stroke.colour) for link, stroke in STROKES.items()
    }
    for look, meaning in legend.items():
        sample, colour = samples[look]
        yield f"<font color='{colour}'><b>{_text(sample)}</b></font> {_text(meaning)}"


def _text(text: str) -> str:
    """Escape a text for a label, with Mermaid's numeric character codes.

    Besides punctuation, two things need care: Mermaid drops a node that has the words `direction
    LR`, and it typesets `$$x$$` as mathematics.
    """
    coded = re.sub(
        r"[^\w .,=+-]|_|(?<=direction) ", lambda char: f"#{ord(char[0])};", escape_controls(text)
    )
    return re.sub("#36;(?=#36;)", "#36;<wbr/>", coded)


def past_mermaid_limits(text: str, edges: int) -> list[str]:
    """Return a note for each of Mermaid's default size limits that a diagram exceeds."""
    sizes = [
        (edges, _MOST_EDGES, "edges", "maxEdges"),
        (len(text), _MOST_CHARACTERS, "characters", "maxTextSize"),
    ]
    return [
        f"This has {size:,} {unit}, and Mermaid shows at most {most:,} unless its {setting} is "
        "raised. Graphviz has no such limit: write .svg or .pdf."
        for size, most, unit, setting in sizes
        if size > most
    ]
