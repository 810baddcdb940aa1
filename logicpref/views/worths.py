"""Plots the part-worths of an additive utility, with one panel for each variable or pair.

A variable with listed values gets bars, a numeric variable a curve, and an interaction of two
listed variables a heat map. Other terms are not drawn. All panels share one scale of utility.
"""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arguments import require_dpi
from logicpref.base.arrays import Floats
from logicpref.base.errors import InputError
from logicpref.base.files import PathLike, extension
from logicpref.base.masks import unpack
from logicpref.base.phrases import Advice, Option
from logicpref.base.problems import Place
from logicpref.learning.utility.logit import Z_95
from logicpref.model.domain.variable import Variable
from logicpref.model.model import Model, require_model
from logicpref.model.parts.utility import Term, local_utility
from logicpref.views.plots import BLUE, GREY, ORANGE, PLOT_FORMATS, diverging, panels, save_plot
from logicpref.views.text import clip, escape_controls

_CURVE_POINTS = 200
_MOST_BARS = 40  # bars that a panel grows to make room for


def plot_utility(model: Model, path: PathLike, *, dpi: float | None = None) -> tuple[str, ...]:
    """Plot the part-worths of a model's utility, with 95% intervals if they were learned.

    A part-worth is the amount that one value adds to an outcome's utility. Graphviz is not needed.

    Args:
        model: A model with `utility` statements, written by hand or learned.
        path: The file to write. It ends in .png, .svg or .pdf, which sets the format.
        dpi: The dots per inch of a PNG file. The default is 120.

    Returns:
        Notes on any characters that no installed font can show. There are usually none.

    Raises:
        InputError: If the model has no utility, the extension or `dpi` is not valid, the plot would
            be too large, or the file cannot be written.

    Example:
        >>> import logicpref as lp
        >>> model = lp.loads('''
        ... var wine: red, white
        ... utility wine = red: 0.8
        ... ''')
        >>> lp.plot_utility(model, "worths.svg")
        ()
    """
    require_model(model)
    require_dpi(dpi)
    if extension(path)[1:] not in PLOT_FORMATS:
        raise InputError("a plot ends in .png, .svg or .pdf.", Place(str(path)))
    space = model.space
    groups: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for at, term in enumerate(model.utility):
        variables = tuple(sorted(x for x, _ in term.conditions))
        if len(variables) == 1 or (
            len(variables) == 2 and space.numeric_domains.keys().isdisjoint(variables)
        ):
            groups[variables].append(at)
    for slope in model.slopes:
        groups.setdefault((slope.variable,), [])
    if not groups:
        advice = "Learn one with ", Option("method", "tradeoff"), "."
        raise InputError(Advice("this model has no utility to plot. ", *advice), code="no-data")
    limits.PLOTTED.check(len(groups), "this plot")
    blocks = sorted(groups, key=lambda block: (len(block), block))
    parts = [
        _curve(model, block[0], groups[block])
        if block[0] in space.numeric_domains
        else _table(model, block, groups[block])
        for block in blocks
    ]
    axis_limit = max(float((abs(part.worths) + part.margins).max()) for part in parts) * 1.1 or 1
    bars = max(
        1 if block[0] in space.numeric_domains else space.sizes[block[0]] for block in blocks
    )
    axes = panels(len(blocks), size=(4.4, 1.2 + 0.26 * min(_MOST_BARS, max(4, bars))))
    for panel, block, part in zip(axes, blocks, parts):
        if part.numbers is not None:
            _draw_curve(panel, part, axis_limit)
        elif len(block) == 1:
            _draw_bars(panel, space[block[0]], part, axis_limit)
        else:
            _draw_grid(panel, space[block[0]], space[block[1]], part, axis_limit)
        panel.set_title(
            escape_controls(" with ".join(space.names[x] for x in block)), parse_math=False
        )
    return save_plot(axes, path, dpi)


class _PanelData(NamedTuple):
    """The data of one panel.

    `margins` are the half-widths of the 95% intervals. For a curve, `numbers` are its x values.
    """

    worths: Floats
    margins: Floats
    numbers: Floats | None = None


def _table(model: Model, block: tuple[int, ...], positions: list[int]) -> _PanelData:
    """Sum the terms at `positions` into an array with an axis for each variable of `block`."""
    terms = [model.utility[at] for at in positions]
    errors = [Term(model.utility[at].conditions, model.term_errors.get(at, 0)) for at in positions]
    worths, margins = (local_utility(model.space, each, block) for each in (terms, errors))
    return _PanelData(worths, Z_95 * margins)


def _curve(model: Model, x: int, positions: list[int]) -> _PanelData:
    """Sample the utility of numeric variable x over its range.

    Slopes are measured from the middle of the range. Those that depend on other variables are left
    out.
    """
    domain = model.space.numeric_domains[x]
    low, high = model.ranges.get(x) or (
        min(domain.breakpoints, default=Decimal(0)),
        max(domain.breakpoints, default=Decimal(0)),
    )
    numbers = np.linspace(
        float(low), float(high) if high > low else float(low) + 1, _CURVE_POINTS + 1
    )
    breakpoints = np.array(domain.breakpoints, dtype=float)
    codes = np.searchsorted(breakpoints, numbers) + np.searchsorted(
        breakpoints, numbers, side="right"
    )
    worths, margins = np.zeros((2, len(numbers)))
    for at in positions:
        worths += (
            model.utility[at].amount
            * unpack(model.utility[at].conditions[0].values, len(domain))[codes]
        )
    for slope in model.slopes:
        if slope.variable == x and not slope.conditions:
            units = slope.units(numbers) - slope.units(numbers)[_CURVE_POINTS // 2]
            worths += slope.amount * units
            margins += Z_95 * (slope.error or 0) * abs(units)
    return _PanelData(worths, margins, numbers)


def _draw_bars(panel: Any, variable: Variable, part: _PanelData, axis_limit: float) -> None:
    colours = [BLUE if worth > 0 else ORANGE for worth in part.worths]
    margins = part.margins if part.margins.any() else None
    panel.barh(
        range(len(colours)), part.worths, xerr=margins, color=colours, ecolor="#333333", capsize=3
    )
    panel.axvline(0, color=GREY, lw=0.8)
    panel.locator_params(axis="x", nbins=5)
    panel.set(xlim=(-axis_limit, axis_limit), ylim=(len(colours) - 0.4, -0.6), xlabel="utility")
    _ticks(panel.set_yticks, variable.values)


def _draw_curve(panel: Any, part: _PanelData, axis_limit: float) -> None:
    panel.plot(part.numbers, part.worths, color=BLUE)
    panel.fill_between(
        part.numbers,
        part.worths - part.margins,
        part.worths + part.margins,
        color=BLUE,
        alpha=0.2,
        lw=0,
    )
    panel.axhline(0, color=GREY, lw=0.8)
    panel.locator_params(axis="x", nbins=5)
    panel.set(ylim=(-axis_limit, axis_limit), ylabel="utility")


def _draw_grid(
    panel: Any, first: Variable, second: Variable, part: _PanelData, axis_limit: float
) -> None:
    heat_map = panel.imshow(
        part.worths, cmap=diverging(), vmin=-axis_limit, vmax=axis_limit, aspect="auto"
    )
    panel.figure.colorbar(heat_map, ax=panel, label="added utility")
    panel.grid(visible=False)
    _ticks(panel.set_xticks, second.values, rotation=30, ha="right")
    _ticks(panel.set_yticks, first.values)


def _ticks(setter: Any, values: Sequence[str], **look: Any) -> None:
    labels = [clip(escape_controls(value), 30) for value in values]
    setter(range(len(values)), labels, parse_math=False, **look)
