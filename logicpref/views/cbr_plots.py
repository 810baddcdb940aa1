"""The plots of the two case-based studies."""

from logicpref.experiments.study import Study
from logicpref.views.plots import BLUE, GREEN, GREY, ORANGE, RED, Plot, grouped, line, panels

_COLOURS = {"supervised": GREY, "hill": BLUE, "exact": ORANGE, "vote": GREEN, "ask": RED}


def learning_curves(study: Study) -> dict[str, Plot]:
    """Plot each agent's mean Hamming loss against episodes, with a panel for each setting."""
    by_pairs = grouped(study["curves"], "pairs")
    baselines = by_pairs.pop(None, [])
    settings = by_pairs or {None: []}
    axes = panels(len(settings))
    for panel, (pairs, records) in zip(axes, settings.items()):
        for agent, own in grouped(baselines + records, "agent").items():
            for style, (k, curve) in zip(("-", "--"), grouped(own, "k").items()):
                look = {"color": _COLOURS[agent], "ls": style, "marker": ""}
                line(
                    panel,
                    curve[1:] or curve,
                    "episodes",
                    "hamming_loss",
                    label=f"{agent}, k = {k}" if k else agent,
                    **look,
                )
        panel.axhline(study["summary"][0]["no_label_loss"], color="black", ls=":", label="no label")
        panel.set_title(f"{pairs} pairs, beta {records[0]['beta']:g}" if records else "")
        if panel is not axes[0]:
            panel.sharey(axes[0])
    axes[0].set_ylabel("mean Hamming loss so far")
    axes[0].legend(fontsize="small")
    return {"curves": axes}


def search_costs(study: Study) -> dict[str, Plot]:
    """Plot how often hill climbing misses the optimum, by how much, and both searches' times."""
    misses, gap, time = axes = panels(3)
    for at, (comparisons, rows) in enumerate(grouped(study["summary"], "comparisons").items()):
        look = {"color": f"C{at}", "label": f"{comparisons} comparisons"}
        line(misses, rows, "labels", "hill_misses", **look)
        line(gap, rows, "labels", "gap", **look)
        line(time, rows, "labels", "exact_seconds", **look)
        line(time, rows, "labels", "hill_seconds", color=f"C{at}", ls="--")
    misses.set_title("share of optima that hill misses")
    gap.set_title("mean log-likelihood lost")
    time.set(title="seconds: exact, and hill dashed", yscale="log")
    misses.legend(fontsize="small")
    return {"summary": axes}
