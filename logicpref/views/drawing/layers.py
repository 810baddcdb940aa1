"""Draws a ranking as one box for each layer, when it has too many items for a box each."""

from collections.abc import Sequence
from textwrap import wrap

import numpy as np

from logicpref.base.phrases import count, listing
from logicpref.ranking.ranked_rows import RankedRows
from logicpref.views.drawing.parts import Edge, Legend, Node, Shade, legend_for
from logicpref.views.drawing.pictures import Picture
from logicpref.views.text import NO_BREAK_SPACE, clip

SHADE_MEANINGS: Legend = {
    "top": "nothing feasible is better",
    "unsure": "something may be better",
    "out": "ruled out",
}
_LAYERS_SHOWN = 7  # with the rest in one more box, they fill a page
_NAMES_SHOWN = 30
_NAME_WIDTH = 40


def draw_layers(ranking: RankedRows) -> Picture:
    """Draw a chain of layers (Pareto fronts). All those past the first few share the last box."""
    nodes: list[Node] = []
    ids, layers = ranking.catalogue.ids, ranking.layer[ranking.placed]
    for layer in range(1, min(len(ranking.layer_sizes), _LAYERS_SHOWN + 1) + 1):
        last = layer if layer <= _LAYERS_SHOWN else len(ranking.layer_sizes)
        rows = ranking.placed[(layer <= layers) & (layers <= last)]
        title = f"layer {layer}" if last == layer else f"layers {layer} to {last:,}"
        top: Shade = "unsure" if np.isin(rows, list(ranking.undecided)).any() else "top"
        nodes.append(_names_box(title, ids.texts(rows), "plain" if nodes else top))
    edges = [Edge(at, at + 1) for at in range(len(nodes) - 1)]
    if ruled_out := ids.texts(ranking.screening.ruled_out):
        nodes.append(ruled_out_box(ruled_out))
    meanings: Legend = {"arrow": "each item below is beaten by one above", **SHADE_MEANINGS}
    undecided = sum(map(len, ranking.undecided.values()))
    legend = legend_for(nodes, edges, meanings)
    return Picture(tuple(nodes), tuple(edges), undecided=undecided, legend=legend)


def ruled_out_box(names: Sequence[str]) -> Node:
    return _names_box("ruled out", names, "out", width=30)


def _names_box(title: str, names: Sequence[str], shade: Shade, width: int = 70) -> Node:
    text = listing(
        (clip(name, _NAME_WIDTH).replace(" ", NO_BREAK_SPACE) for name in names), _NAMES_SHOWN
    )
    lines = wrap(text, width, break_long_words=False, break_on_hyphens=False)
    title = f"{title}: {count(len(names), 'item')}"
    return Node(title, tuple(line.replace(NO_BREAK_SPACE, " ") for line in lines), shade)
