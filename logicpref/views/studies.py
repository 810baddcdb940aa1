"""Saves a study's tables as CSV and its plots as PNG."""

import csv
from collections.abc import Mapping
from io import StringIO
from pathlib import Path

from logicpref.experiments.study import Record, Study
from logicpref.formats.files import write_atomically


def save_study(folder: Path, name: str, study: Study, plots: Mapping[str, bytes]) -> list[str]:
    """Returns the names of the files written."""
    files: dict[str, str | bytes] = {f"{name}-{key}.csv": _csv(rows) for key, rows in study.items()}
    files |= {f"{name}-{key}.png": picture for key, picture in plots.items()}
    for file, content in files.items():
        write_atomically(folder / file, content)
    return list(files)


def _csv(records: list[Record]) -> str:
    text = StringIO()
    writer = csv.DictWriter(text, list(records[0]), lineterminator="\n")
    writer.writeheader()
    for record in records:
        writer.writerow({k: round(v, 6) if isinstance(v, float) else v for k, v in record.items()})
    return text.getvalue()
