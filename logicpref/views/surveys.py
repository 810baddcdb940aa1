"""Plots for choice data: a utility's part-worths, and the cross-validation study."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from logicpref import limits
from logicpref.errors import InputError
from logicpref.experiments.study import Study
from logicpref.formats.files import PathLike, extension, write_atomically
from logicpref.model.conditions import conjoin
from logicpref.model.line import NumberLine
from logicpref.model.model import Model, require_model
from logicpref.model.net import Net
from logicpref.model.recoding import Recoding
from logicpref.model.utility import Term, local_utility
from logicpref.phrases import Advice, Option
from logicpref.problems import Place
from logicpref.views.plots import BLUE, GREEN, GREY, ORANGE, diverging, grouped, image, panels
from logicpref.views.text import clip, inert


def plot_utility(model: Model, path: PathLike) -> None:
    """Plot each value's part-worth, and each interaction of two variables, as PNG, SVG or PDF."""
    require_model(model)
    if extension(path) not in (".png", ".svg", ".pdf"):
        raise InputError("a plot ends in .png, .svg or .pdf.", Place(str(path)))
    model = _with_listed_numbers(model)
    groups: dict[tuple[int, ...], list[Term]] = {}
    for term in model.utility:
        if len(term.conditions) <= 2:
            groups.setdefault(tuple(sorted(x for x, _ in term.conditions)), []).append(term)
    if not groups:
        advice = "Learn one with ", Option("method", "tradeoff"), "."
        raise InputError(Advice("this model has no utility to plot. ", *advice), code="no-data")
    limits.PLOTTED.check(len(groups), "this plot")
    space = model.space
    worths = {block: local_utility(space, terms, block) for block, terms in groups.items()}
    reach = max(float(abs(worth).max()) for worth in worths.values()) * 1.1 or 1
    tallest = min(40, max(space.sizes[block[0]] for block in worths))
    axes = panels(len(worths), size=(4.4, 1.2 + 0.26 * tallest))
    for panel, (block, worth) in zip(axes, worths.items()):
        first, *second = (space[x] for x in block)
        if second:
            shown = panel.imshow(worth, cmap=diverging(), vmin=-reach, vmax=reach, aspect="auto")
            panel.figure.colorbar(shown, ax=panel, label="added utility")
            panel.grid(visible=False)
            _ticks(panel.set_xticks, second[0].values, rotation=30, ha="right")
        else:
            panel.barh(range(len(worth)), worth, color=[BLUE if w > 0 else ORANGE for w in worth])
            panel.axvline(0, color=GREY, lw=0.8)
            panel.set(xlim=(-reach, reach), ylim=(len(worth) - 0.4, -0.6), xlabel="utility")
        _ticks(panel.set_yticks, first.values)
        panel.set_title(inert(" with ".join(space.names[x] for x in block)), parse_math=False)
    write_atomically(path, image(axes, extension(path)[1:]))


def _with_listed_numbers(model: Model) -> Model:
    """For a plot, each `numbers` variable gets a few values: those that are named, and others."""
    if not model.space.lines:
        return model
    numbers = {x: set[Decimal]() for x in model.space.lines}
    for x, values in (c for term in model.utility + model.slopes for c in term.conditions):
        if x in numbers:
            numbers[x].update(e for i in model.space.lines[x].intervals(values) for e in i.ends())
    lines = {
        x: NumberLine.through(numbers[x] or line.marks[:1] + line.marks[-1:], samples=2)
        for x, line in model.space.lines.items()
    }
    recoding = Recoding(model.space, model.space.with_lines(lines))
    terms = [Term(recoding.conditions(where), amount) for where, amount in model.utility]
    for x, amount, where in model.slopes:
        for code, number in enumerate(recoding.new[x].numbers):
            conditions = conjoin([(x, 1 << code), *recoding.conditions(where)])
            terms.append(Term(conditions, amount * float(number)))
    return replace(Model.of(Net(recoding.new)), utility=tuple(terms))


def _ticks(setter: Any, values: Sequence[str], **look: Any) -> None:
    setter(
        range(len(values)), [clip(inert(value), 30) for value in values], parse_math=False, **look
    )


def validation(study: Study) -> dict[str, bytes]:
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
    return {"summary": image(axes)}
