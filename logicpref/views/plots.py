"""What all plots share. matplotlib is imported only when one is drawn."""

from collections import defaultdict
from collections.abc import Iterable
from io import BytesIO
from typing import Any
from warnings import catch_warnings, filterwarnings

from logicpref.base import limits
from logicpref.base.files import PathLike, extension, write_atomically
from logicpref.experiments.study import Record
from logicpref.views.fonts import fonts_for

Plot = list[Any]
"""The axes of one figure."""

PLOT_FORMATS = ("png", "svg", "pdf")
_USUAL_DPI = 120
BLUE, ORANGE, GREEN, RED, GREY = "#0072b2", "#e69f00", "#009e73", "#d55e00", "#777777"


def panels(number: int, columns: int = 3, size: tuple[float, float] = (4.4, 3.4)) -> Plot:
    """Make a figure with `number` axes in a grid. `size` is that of each, in inches."""
    from matplotlib.figure import Figure

    columns = min(columns, number)
    rows = -(-number // columns)
    figure = Figure(figsize=(size[0] * columns, size[1] * rows), layout="constrained")
    axes = [figure.add_subplot(rows, columns, at + 1) for at in range(number)]
    for each in axes:
        each.spines[["top", "right"]].set_visible(False)
        each.grid(alpha=0.25)
    return axes


def save_plot(plot: Plot, path: PathLike, dpi: float | None = None) -> tuple[str, ...]:
    """Save a plot in the format of the file's extension, and return notes on missing glyphs."""
    from matplotlib.text import Text

    figure, buffer = plot[0].figure, BytesIO()
    dpi = dpi or _USUAL_DPI
    limits.PIXELS.check(figure.get_figwidth() * figure.get_figheight() * dpi**2, "this plot")
    texts = figure.findobj(Text)
    fonts = fonts_for(text.get_text() for text in texts)
    for text in texts:
        text.set_fontfamily(fonts.families)
    with catch_warnings():
        filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(buffer, format=extension(path)[1:], dpi=dpi)
    write_atomically(path, buffer.getvalue())
    return fonts.notes


def diverging() -> Any:
    """Return a colour map from orange for negative values to blue for positive ones."""
    from matplotlib.colors import LinearSegmentedColormap

    return LinearSegmentedColormap.from_list("signed", [ORANGE, "white", BLUE])


def grouped(records: Iterable[Record], key: str) -> dict[Any, list[Record]]:
    """Group records by their value of `key`, in the order of first appearance."""
    groups = defaultdict(list)
    for record in records:
        groups[record[key]].append(record)
    return groups


def line(axes: Any, records: list[Record], x: str, y: str, **style: Any) -> None:
    """Plot the field `y` of the records against their field `x`, skipping missing values."""
    known = [record for record in records if record[y] is not None]
    axes.plot([r[x] for r in known], [r[y] for r in known], **({"marker": "o", "ms": 3} | style))
    axes.set_xlabel(x.replace("_", " "))
