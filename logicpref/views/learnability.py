"""The plots of the learnability study."""

from itertools import product

from logicpref.experiments.study import Record, Study
from logicpref.model import graph
from logicpref.views.plots import BLUE, GREEN, GREY, ORANGE, RED, grouped, image, line, panels

_PREDICTIONS = {"right": BLUE, "wrong": RED, "neither": GREEN}
_METHODS = {"reason": ("Algorithm 1", "-"), "ordering": ("ordering query", "--")}


def plots(study: Study) -> dict[str, bytes]:
    drawers = {"curves": _curves, "graphs": _graphs, "flips": _flips, "noise": _noise}
    return {name: draw(study[name]) for name, draw in drawers.items()}


def _curves(records: list[Record]) -> bytes:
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
    return image(axes)


def _graphs(records: list[Record]) -> bytes:
    nets = grouped(records, "net")
    spots = _layout(nets["target"])
    axes = panels(len(nets), columns=4, size=(3.6, 4.2))
    for panel, (title, edges) in zip(axes, nets.items()):
        for edge in (edge for edge in edges if edge["parent"] is not None):
            colour, width = (GREY, 1) if edge["in_target"] else (RED, 2)
            arrow = {"arrowstyle": "-|>", "color": colour, "lw": width, "shrinkA": 9, "shrinkB": 9}
            arrow["connectionstyle"] = "arc3,rad=0.12"
            panel.annotate("", spots[edge["child"]], spots[edge["parent"]], arrowprops=arrow)
        for node, spot in spots.items():
            circle = {"boxstyle": "circle", "fc": "white", "ec": BLUE}
            panel.text(*spot, node, ha="center", va="center", bbox=circle)
        panel.set(title=title, xlim=(0, 1), ylim=(min(y for _, y in spots.values()) - 0.5, 0.5))
        panel.axis("off")
    axes[0].figure.supxlabel("Red edges are not in the target.", fontsize="medium")
    return image(axes)


def _layout(edges: list[Record]) -> dict[int, tuple[float, float]]:
    """Each variable one level below its lowest parent."""
    parents = {
        child: [edge["parent"] for edge in own if edge["parent"] is not None]
        for child, own in grouped(edges, "child").items()
    }
    depth: dict[int, int] = {}
    for node in graph.postorder(parents):
        depth[node] = max((depth[parent] + 1 for parent in parents[node]), default=0)
    spots: dict[int, tuple[float, float]] = {}
    for level in set(depth.values()):
        row = [node for node in parents if depth[node] == level]
        shift = 0.35 if level % 2 else 0.65
        spots |= {node: ((at + shift) / len(row), -float(level)) for at, node in enumerate(row)}
    return spots


def _flips(records: list[Record]) -> bytes:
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
    return image(axes)


def _noise(records: list[Record]) -> bytes:
    fit, estimate = axes = panels(2)
    line(fit, records, "noise", "entailed", color=BLUE, label="entailed")
    line(fit, records, "noise", "contradicted", color=RED, label="contradicted")
    fit.set_title("share of clean test pairs")
    line(estimate, records, "noise", "noise", color=GREY, ls=":", marker="", label="true")
    line(estimate, records, "noise", "estimated_noise", color=BLUE, label="estimated")
    estimate.set_title("noise rate")
    for panel in axes:
        panel.legend()
    return image(axes)
