"""The boxes and arrows that a picture is made of, and how each kind looks."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

Shade = Literal["plain", "top", "out", "unsure", "bad", "priority"]
FILLS: dict[Shade, str] = {
    "plain": "#dcebf7",
    "top": "#cdeedd",
    "out": "#e8e8e8",
    "unsure": "#fdf0c2",
    "bad": "#fad7cf",
    "priority": "#fde3b8",
}

Link = Literal["arrow", "undecided", "equal", "trade", "outweighs", "cycle", "blocked"]


class Stroke(NamedTuple):
    """How one kind of edge looks in DOT and in Mermaid.

    `sample` stands for it in a legend, in characters that every font has.
    """

    sample: str
    dot: str
    mermaid: str
    colour: str = "#555555"


STROKES: dict[Link, Stroke] = {
    "arrow": Stroke("\u2192", "", "-->"),
    "undecided": Stroke("- - >", "style=dashed", "-.->"),
    "equal": Stroke("\u2014", "dir=none, minlen=0", "---"),
    "trade": Stroke("- - -", "style=dashed, dir=none", "-.-"),
    "outweighs": Stroke("\u21d2", "penwidth=2.2", "==>", "#d98200"),
    "cycle": Stroke("\u2192", "penwidth=1.6", "-->", "#c8371e"),
    "blocked": Stroke("- - |", "style=dashed, arrowhead=tee, arrowsize=1.3", "-.-x", "#c8371e"),
}

Legend = Mapping[Shade | Link, str]
"""What some of the shades and links mean."""


class Node(NamedTuple):
    """A box with a bold title, some lines of text, and a shade that sets its colour."""

    title: str
    lines: tuple[str, ...] = ()
    shade: Shade = "plain"


class Edge(NamedTuple):
    """An edge from `tail` to `head`, which are positions in the picture's nodes."""

    tail: int
    head: int
    label: str = ""
    link: Link = "arrow"


def legend_for(nodes: Iterable[Node], edges: Iterable[Edge], meanings: Legend) -> Legend:
    """Return the meanings of the shades and links that are used. Plain arrows alone need none."""
    used = {node.shade for node in nodes} | {edge.link for edge in edges}
    legend = {look: meaning for look, meaning in meanings.items() if look in used}
    return {} if set(legend) == {"arrow"} else legend
