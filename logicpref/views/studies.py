"""A study's tables as text and as CSV, and its plots as files."""

import csv
from collections.abc import Iterator, Mapping
from io import StringIO
from pathlib import Path

from logicpref.base.files import write_atomically
from logicpref.experiments.study import Record, Study
from logicpref.views.plots import Plot, save_plot
from logicpref.views.text import Line, TextTable, Toned


def save_study(
    folder: Path, name: str, study: Study, plots: Mapping[str, Plot], kind: str, dpi: float | None
) -> list[str]:
    """Write a study's tables and plots, and return the file names. `kind` is the plots' format."""
    tables = {f"{name}-{key}.csv": rows for key, rows in study.items() if rows}
    for file, rows in tables.items():
        write_atomically(folder / file, _csv(rows).encode("utf-8-sig"))  # Excel needs the BOM
    pictures = {f"{name}-{key}.{kind}": plot for key, plot in plots.items()}
    for file, plot in pictures.items():
        save_plot(plot, folder / file, dpi)
    return [*tables, *pictures]


def _csv(records: list[Record]) -> str:
    text = StringIO()
    writer = csv.DictWriter(text, list(records[0]), lineterminator="\n")
    writer.writeheader()
    for record in records:
        writer.writerow({k: round(v, 6) if isinstance(v, float) else v for k, v in record.items()})
    return text.getvalue()


def study_lines(study: Study, titles: Mapping[str, str]) -> Iterator[Line]:
    """Yield the tables that `titles` names, each under its title."""
    for key, title in titles.items():
        header = [name.replace("_", " ") for name in study[key][0]]
        yield Toned(title, "strong")
        yield TextTable(header, [list(map(_figure, record.values())) for record in study[key]])
        yield ""


def _figure(value: object) -> str:
    if value is None:
        return "-"
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3f}"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:,}" if isinstance(value, int) else str(value)
