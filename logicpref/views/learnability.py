"""The plots of the learnability study."""

import cmath
from itertools import product
from typing import Any

from logicpref.base import graph
from logicpref.base.phrases import count
from logicpref.experiments.study import Record, Study
from logicpref.views.plots import BLUE, GREEN, GREY, ORANGE, RED, Plot, grouped, line, panels

_PREDICTIONS = {"right": BLUE, "wrong": RED, "neither": GREEN}
_METHODS = {"reason": ("Algorithm 1", "-"), "ordering": ("ordering query", "--")}
_EDGES: dict[str, dict[str, Any]] = {
    "in the target": {"color": "#444444", "lw": 1},
    "not in the target": {"color": RED, "lw": 1.6},
    "missed": {"color": BLUE, "lw": 1, "ls": "--"},
    "in the target, but changes nothing": {"color": "#bbbbbb", "lw": 1, "ls": ":"},
}
# As shares of the ring's radius: just inside a variable's circle, and well clear of its neighbours.
_EDGE_ENDS_AT = 0.92
_EDGE_BENDS_TO = 0.45


def plots(study: Study) -> dict[str, Plot]:
    """Return the study's plots, each under the name of the table that it shows."""
    drawers = {"curves": _curves, "graphs": _graphs, "flips": _flips, "noise": _noise}
    drawers["priorities"] = _priorities
    return {name: draw(study[name]) for name, draw in drawers.items()}


def _curves(records: list[Record]) -> Plot:
    settings = grouped(records, "setting")
    axes = panels(len(settings))
    for panel, (name, rows) in zip(axes, settings.items()):
        for method, prediction in product(_METHODS, _PREDICTIONS):
            title, style = _METHODS[method]
            look = {
                "color": _PREDICTIONS[prediction],
                "ls": style,
                "label": f"{title}: {prediction}",
            }
            line(panel, rows, "examples", f"{method}_{prediction}", **look)
        panel.set(title=name, xscale="log", ylabel="share of test pairs")
    axes[0].legend(fontsize="small")
    return axes


def _graphs(records: list[Record]) -> Plot:
    """Draw the target's parent graph beside the learned ones.

    Variables stand in a ring and edges bend inward, so that no edge passes through a variable.
    """
    from matplotlib.lines import Line2D

    nets = grouped(records, "net")
    spots = _ring(nets["target"])
    needed = {_ends(edge) for edge in nets["target"] if edge["matters"]}
    axes = panels(len(nets), columns=4, size=(3.8, 4.2))
    for panel, (title, own) in zip(axes, nets.items()):
        edges = [edge for edge in own if edge["parent"] is not None]
        kinds = dict.fromkeys(needed, "missed") | {_ends(e): _kind_of(e) for e in edges}
        for (parent, child), kind in kinds.items():
            _draw_edge(panel, spots[parent], spots[child], _EDGES[kind])
        for node, spot in spots.items():
            circle = {"boxstyle": "circle,pad=0.2", "fc": "white", "ec": BLUE}
            panel.text(spot.real, spot.imag, node, ha="center", va="center", size=8, bbox=circle)
        missed = sum(kind == "missed" for kind in kinds.values())
        panel.set_title(title if title == "target" else f"{title}\n{count(missed, 'edge')} missed")
        panel.set(xlim=(-1.12, 1.12), ylim=(-1.12, 1.12), aspect="equal")
        panel.axis("off")
    samples = [Line2D([], [], label=kind, **look) for kind, look in _EDGES.items()]
    axes[0].figure.legend(handles=samples, loc="outside lower center", ncols=len(samples))
    return axes


def _ends(edge: Record) -> tuple[int, int]:
    return edge["parent"], edge["child"]


def _kind_of(edge: Record) -> str:
    if not edge["in_target"]:
        return "not in the target"
    return "in the target" if edge["matters"] else "in the target, but changes nothing"


def _ring(edges: list[Record]) -> dict[int, complex]:
    """Place the variables on the unit circle, clockwise from the top, parents before children."""
    parents = {
        child: [edge["parent"] for edge in own if edge["parent"] is not None]
        for child, own in grouped(edges, "child").items()
    }
    turn = cmath.exp(-2j * cmath.pi / len(parents))
    return {node: 1j * turn**at for at, node in enumerate(graph.postorder(parents))}


def _draw_edge(panel: Any, start: complex, end: complex, look: dict[str, Any]) -> None:
    from matplotlib.patches import FancyArrowPatch
    from matplotlib.path import Path

    points = [start * _EDGE_ENDS_AT, (start + end) / 2 * _EDGE_BENDS_TO, end * _EDGE_ENDS_AT]
    curve = Path(
        [(each.real, each.imag) for each in points], [Path.MOVETO, Path.CURVE3, Path.CURVE3]
    )
    panel.add_patch(FancyArrowPatch(path=curve, arrowstyle="-|>", mutation_scale=10, **look))


def _flips(records: list[Record]) -> Plot:
    titles = {
        "transparent": "share that is transparent",
        "discarded": "discarded outcomes per comparison",
        "attempts": "attempts per flip",
    }
    axes = panels(len(titles))
    for panel, (key, title) in zip(axes, titles.items()):
        for colour, (variables, rows) in zip((BLUE, ORANGE), grouped(records, "variables").items()):
            line(panel, rows, "flips", key, color=colour, label=f"{variables} variables")
        panel.set_title(title)
    axes[0].legend()
    return axes


def _noise(records: list[Record]) -> Plot:
    fit, estimate = axes = panels(2)
    line(fit, records, "noise", "entailed", color=BLUE, label="entailed")
    line(fit, records, "noise", "contradicted", color=RED, label="contradicted")
    fit.set_title("share of clean test pairs")
    line(estimate, records, "noise", "noise", color=GREY, ls=":", marker="", label="true")
    line(estimate, records, "noise", "estimated_noise", color=BLUE, label="estimated")
    estimate.set_title("noise rate")
    for panel in axes:
        panel.legend()
    return axes


def _priorities(records: list[Record]) -> Plot:
    (panel,) = axes = panels(1)
    names = {"plain": "no noise", "noisy": "10% reversed", "conditional": "conditional priorities"}
    for colour, (kind, rows) in zip((BLUE, ORANGE, GREEN), grouped(records, "chooser").items()):
        reached = [row for row in rows if row["pairs"]]
        line(panel, reached, "variables", "pairs", color=colour, label=names[kind])
    panel.set(title="pairs until 95% of new ones are entailed")
    panel.set_ylim(bottom=0)
    panel.legend()
    return axes
