"""The plot of the cross-validation study on choice data."""

from logicpref.experiments.study import Study
from logicpref.views.plots import BLUE, GREEN, ORANGE, Plot, grouped, panels


def validation(study: Study) -> dict[str, Plot]:
    """Plot each learning method's held-out results as bars, with a panel for each kind of split."""
    splits = grouped(study["summary"], "split")
    axes = panels(len(splits), size=(5.4, 3.6))
    bars = {"accuracy": BLUE, "decided": ORANGE, "decided_right": GREEN}
    for panel, (split, rows) in zip(axes, splits.items()):
        rows = [row for row in rows if row["accuracy"] is not None]
        for at, (key, colour) in enumerate(bars.items()):
            spots = [number + 0.27 * (at - 1) for number in range(len(rows))]
            heights = [row[key] or 0 for row in rows]
            panel.bar(spots, heights, 0.27, color=colour, label=key.replace("_", " "))
        panel.set_xticks(range(len(rows)), [row["method"] for row in rows])
        panel.set(title=split, ylim=(0, 1))
    axes[0].figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return {"summary": axes}
