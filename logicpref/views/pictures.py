"""A graph to be drawn, as DOT, as Mermaid, or through Graphviz."""

import re
from dataclasses import dataclass
from html import escape
from typing import Literal, NamedTuple

from logicpref.arguments import require_choice
from logicpref.errors import InputError
from logicpref.formats.files import PathLike, extension, write_atomically
from logicpref.problems import Place
from logicpref.views.text import inert

Shade = Literal["plain", "top", "out", "unsure"]
_FILLS: dict[Shade, str] = {
    "plain": "#dcebf7",
    "top": "#cdeedd",
    "out": "#e8e8e8",
    "unsure": "#fdf0c2",
}


_MERMAID_LINKS = {
    (False, False): "-->",
    (False, True): "---",
    (True, False): "-.->",
    (True, True): "-.-",
}


class Node(NamedTuple):
    title: str
    lines: tuple[str, ...] = ()
    shade: Shade = "plain"


class Edge(NamedTuple):
    tail: int
    head: int
    label: str = ""
    dashed: bool = False
    level: bool = False
    """It puts neither end above the other, and so has no arrowhead."""


@dataclass(frozen=True, repr=False)
class Picture:
    """A drawing. A notebook shows it; `save` writes it in the format of the file's extension.

    `undecided` counts the pairs of a drawn order on which the search gave up.
    """

    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    sideways: bool = False
    undecided: int = 0

    def dot(self) -> str:
        lines = [
            "digraph {",
            f"  rankdir={'LR' if self.sideways else 'TB'}",
            '  node [shape=plain, fontname="Helvetica", fontsize=11]',
            '  edge [fontname="Helvetica", fontsize=10, color="#555555", arrowsize=0.7]',
        ]
        for number, node in enumerate(self.nodes):
            rows = f'<tr><td bgcolor="{_FILLS[node.shade]}"><b>{_dot(node.title)}</b></td></tr>'
            if node.lines:
                body = "".join(f'{_dot(line)}<br align="left"/>' for line in node.lines)
                rows += f'<tr><td align="left">{body}</td></tr>'
            table = 'border="0" cellborder="1" cellspacing="0" cellpadding="5" color="#888888"'
            lines.append(f"  n{number} [label=<<table {table}>{rows}</table>>]")
        for edge in self.edges:
            looks = [f"label=<  {_dot(edge.label)}>"] if edge.label else []
            if edge.dashed:
                looks.append("style=dashed")
            if edge.level:
                looks.append("dir=none" if edge.dashed else "dir=none, minlen=0")
            arrow = f"  n{edge.tail} -> n{edge.head}"
            lines.append(f"{arrow} [{', '.join(looks)}]" if looks else arrow)
        return "\n".join([*lines, "}", ""])

    def mermaid(self) -> str:
        lines = [f"flowchart {'LR' if self.sideways else 'TD'}"]
        for number, node in enumerate(self.nodes):
            label = "<br/>".join([f"<b>{_mermaid(node.title)}</b>", *map(_mermaid, node.lines)])
            lines.append(f'  n{number}["{label}"]:::{node.shade}')
        for edge in self.edges:
            label = f'|"{_mermaid(edge.label)}"|' if edge.label else ""
            link = _MERMAID_LINKS[edge.dashed, edge.level]
            lines.append(f"  n{edge.tail} {link}{label} n{edge.head}")
        lines += [
            f"  classDef {name} fill:{fill},stroke:#888,color:#000" for name, fill in _FILLS.items()
        ]
        return "\n".join([*lines, ""])

    def render(self, kind: str) -> bytes:
        """`svg`, `png` or `pdf`, by Graphviz."""
        import graphviz

        require_choice("kind of picture", kind, graphviz.FORMATS)
        try:
            return bytes(graphviz.pipe("dot", kind, self.dot().encode(), quiet=True))
        except graphviz.ExecutableNotFound:
            hint = "Install it, or write .dot or .mmd, which need nothing."
            raise InputError(f"{kind.upper()} needs the program Graphviz. {hint}") from None
        except graphviz.CalledProcessError as error:
            raise InputError(f"Graphviz failed: {error.stderr.decode(errors='replace')}") from None

    def save(self, path: PathLike) -> None:
        kind = extension(path)
        if kind in (".svg", ".png", ".pdf"):
            write_atomically(path, self.render(kind[1:]))
        elif kind in (".dot", ".gv", ".mmd", ".mermaid"):
            write_atomically(path, self.mermaid() if kind.startswith(".m") else self.dot())
        else:
            raise InputError("a picture ends in .dot, .mmd, .svg, .png or .pdf.", Place(str(path)))

    def _repr_html_(self) -> str:
        try:
            svg = self.render("svg").decode()
        except InputError:
            items = (
                "<br>".join([f"<b>{escape(n.title)}</b>", *map(escape, n.lines)])
                for n in self.nodes
            )
            return "".join(f"<p>{item}</p>" for item in items)
        return svg[svg.index("<svg") :]

    def __repr__(self) -> str:
        return f"<Picture: {len(self.nodes)} nodes, {len(self.edges)} edges>"


def _dot(text: str) -> str:
    """Graphviz reads a backslash as an escape even in an HTML label, and refuses an empty one."""
    return escape(inert(text.replace("\n", " "))).replace("\\", "\\\\").replace("]", "&#93;") or " "


def _mermaid(text: str) -> str:
    return re.sub(r"[^\w .,=+-]|_", lambda char: f"#{ord(char[0])};", inert(text))
