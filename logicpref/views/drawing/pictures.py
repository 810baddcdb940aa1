"""`Picture`: a graph to be drawn, as DOT, as Mermaid, or through Graphviz."""

from dataclasses import dataclass, field
from html import escape

from logicpref.base.arguments import require_choice, require_dpi
from logicpref.base.errors import InputError
from logicpref.base.files import PathLike, extension, write_atomically
from logicpref.base.problems import Place
from logicpref.views.drawing.dot import dot_lines
from logicpref.views.drawing.mermaid import mermaid_lines, past_mermaid_limits
from logicpref.views.drawing.parts import Edge, Legend, Node
from logicpref.views.fonts import fonts_for


@dataclass(frozen=True, repr=False)
class Picture:
    """A drawing. A notebook shows it; `save` writes it in the format of the file's extension.

    `undecided` counts the pairs of a drawn order on which the search gave up.
    """

    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    sideways: bool = False
    undecided: int = 0
    legend: Legend = field(default_factory=dict, hash=False)

    def dot(self) -> str:
        return self._dot()

    def _dot(self, *settings: str) -> str:
        direction = "rankdir=LR; nodesep=0.12" if self.sideways else "rankdir=TB"
        lines = dot_lines(self.nodes, self.edges, self.legend, [direction, *settings])
        return "\n".join([*lines, ""])

    def mermaid(self) -> str:
        direction = "LR" if self.sideways else "TD"
        return "\n".join([*mermaid_lines(self.nodes, self.edges, self.legend, direction), ""])

    def render(self, kind: str, *, dpi: float | None = None) -> bytes:
        """`svg`, `png` or `pdf`, by Graphviz. `dpi` is for PNG, and 96 by default."""
        import graphviz

        require_choice("kind of picture", kind, graphviz.FORMATS)
        require_dpi(dpi)
        source = self._dot(f"dpi={dpi:g}") if dpi and kind == "png" else self._dot()
        try:
            return bytes(graphviz.pipe("dot", kind, source.encode(), quiet=True))
        except graphviz.ExecutableNotFound:
            hint = "Install it, or write .dot or .mmd, which need nothing."
            raise InputError(f"{kind.upper()} needs the program Graphviz. {hint}") from None
        except graphviz.CalledProcessError as error:
            raise InputError(f"Graphviz failed: {error.stderr.decode(errors='replace')}") from None

    def save(self, path: PathLike, *, dpi: float | None = None) -> tuple[str, ...]:
        """Returns notes on anything that will not show."""
        kind = extension(path)
        if kind in (".svg", ".png", ".pdf"):
            write_atomically(path, self.render(kind[1:], dpi=dpi))
            return () if kind == ".svg" else fonts_for(self._words()).notes
        if kind in (".mmd", ".mermaid"):
            text = self.mermaid()
            write_atomically(path, text)
            return tuple(past_mermaid_limits(text, len(self.edges)))
        if kind in (".dot", ".gv"):
            write_atomically(path, self.dot())
            return ()
        raise InputError("a picture ends in .dot, .mmd, .svg, .png or .pdf.", Place(str(path)))

    def _words(self) -> list[str]:
        in_boxes = (text for node in self.nodes for text in (node.title, *node.lines))
        return [*in_boxes, *(edge.label for edge in self.edges)]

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
