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
    """A graph from `draw_net`, `draw_order` or `draw_proof`, ready to be saved or shown.

    A notebook shows it as SVG, or as a list of its boxes if Graphviz is not installed.

    Attributes:
        nodes: The boxes, each with a `title`, `lines` of text and a `shade`.
        edges: The arrows, each with the positions of its `tail` and `head` in `nodes`, a `label`,
            and its kind as `link`.
        sideways: Whether it is laid out from left to right, and not from top to bottom.
        undecided: In a drawn order, the number of pairs on which the search gave up.
        legend: What the shades and the kinds of arrow in it mean.

    Example:
        >>> import logicpref as lp
        >>> picture = lp.draw_net(lp.loads("var wine: red, white"))
        >>> picture.nodes[0].title
        'wine'
        >>> picture.mermaid().splitlines()[0]
        'flowchart TD'
    """

    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    sideways: bool = False
    undecided: int = 0
    legend: Legend = field(default_factory=dict, hash=False)

    def dot(self) -> str:
        """Return the picture as text in DOT, the language of Graphviz."""
        return self._dot()

    def _dot(self, *settings: str) -> str:
        direction = "rankdir=LR; nodesep=0.12" if self.sideways else "rankdir=TB"
        lines = dot_lines(self.nodes, self.edges, self.legend, [direction, *settings])
        return "\n".join([*lines, ""])

    def mermaid(self) -> str:
        """Return the picture as the text of a Mermaid flowchart."""
        direction = "LR" if self.sideways else "TD"
        return "\n".join([*mermaid_lines(self.nodes, self.edges, self.legend, direction), ""])

    def render(self, kind: str, *, dpi: float | None = None) -> bytes:
        """Lay the picture out with the program Graphviz, and return the image.

        Args:
            kind: The format, such as "svg", "png" or "pdf".
            dpi: The dots per inch of a PNG image. The default is 96.

        Raises:
            InputError: If an argument is not valid, or Graphviz is missing or fails.
        """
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
        """Write the picture in the format of the file's extension.

        Args:
            path: The file. It ends in .dot or .mmd, or with Graphviz in .svg, .png or .pdf.
            dpi: The dots per inch of a PNG file. The default is 96.

        Returns:
            Notes on anything that will not show, such as a character that no font has.

        Raises:
            InputError: If the extension is unknown, Graphviz is needed but missing, or the file
                cannot be written.
        """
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
