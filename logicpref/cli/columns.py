"""The options that say how to read a table of choices or of cases, for each command."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import wraps
from typing import Any

import click

from logicpref.base.errors import InputError
from logicpref.base.files import extension
from logicpref.cli import options
from logicpref.cli.inputs import load_model
from logicpref.cli.output import note
from logicpref.formats.io import SPREADSHEET_EXTENSIONS
from logicpref.model.model import Model
from logicpref.model.transform.alignment import with_data
from logicpref.surveys.choices import load_choices
from logicpref.surveys.layouts import Layout, names_columns

_COLUMNS = "COL[,COL]"
_OPTIONS = {
    "--choice": ("COL", "marks the chosen alternative, or in a row per task or pair names it."),
    "--rank": ("COL", "ranks the alternatives of a task, 1 best."),
    "--task": (_COLUMNS, "identifies a task, within its person."),
    "--better": ("COL", "the id of the preferred item."),
    "--worse": ("COL", "the id of the other item."),
    "--items": ("TABLE", "a table of items, with their ids first."),
    "--items-sheet": ("NAME", "the sheet of that table, if it is a workbook."),
    "--person": ("COL", "who chose; each person is a case."),
    "--people": ("TABLE", "a table of the people's features."),
    "--people-sheet": ("NAME", "the sheet of that table, if it is a workbook."),
    "--solution": (_COLUMNS, "the known solution; each row is then a case."),
    "--weight": ("COL", "a survey weight; its scale plays no part."),
    "--count": ("COL", "how many times a row was observed."),
    "--available": ("COL", "whether an alternative was on offer."),
    "--none": ("COL", "marks the alternative 'none of these'."),
    "--attributes": (_COLUMNS, "the attributes, if not all other columns."),
    "--ignore": (_COLUMNS, "columns to leave out."),
    "--nominal": (_COLUMNS, "numbers that are only codes."),
    "--one-hot": ("NAME=COL,COL", "dummy columns that are one variable."),
}


def csv_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the CSV options to a command, and pass their values to it as one `layout`."""

    @wraps(command)
    def with_layout(**arguments: Any) -> Any:
        given = {field.name: arguments.pop(field.name) for field in fields(Layout)}
        texts = given.pop("one_hot")
        if len(groups := dict(map(_group, texts))) < len(texts):
            raise InputError("each --one-hot needs a name of its own.")
        given |= {name: _names(",".join(v)) for name, v in given.items() if isinstance(v, tuple)}
        layout = Layout(**given, one_hot=groups)
        return command(layout=layout, **arguments)

    with_layout = options.sheet(options.decimal(with_layout))
    for flag, (metavar, text) in reversed(_OPTIONS.items()):
        option = click.option(flag, metavar=metavar, multiple="," in metavar, help=f"CSV: {text}")
        with_layout = option(with_layout)
    return with_layout


def _names(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


def _group(text: str) -> tuple[str, tuple[str, ...]]:
    """Parse the NAME=COL,COL of one `--one-hot` option."""
    name, _, columns = text.partition("=")
    if not (name.strip() and _names(columns)):
        raise InputError(f"--one-hot takes NAME=COL,COL, not {text!r}.")
    return name.strip(), _names(columns)


def load_data(files: Sequence[str], layout: Layout, like: Model | None = None) -> Model:
    """Load comparisons or cases from model files, or from one table.

    A table may come with `.cpn` files, whose statements about its columns are then kept. If
    `like` is given, the table is read with that model's variables.
    """
    tables = [file for file in files if extension(file) in SPREADSHEET_EXTENSIONS]
    if not tables:
        if names_columns(layout):
            raise InputError(
                "the options that name columns are for a .csv or .tsv file, or a workbook."
            )
        return load_model(files)
    if len(tables) > 1:
        raise InputError("only one table is read at a time. To join two, convert them to .cpn.")
    if len(files) > 1 and like is None:
        stated = load_model([file for file in files if file not in tables])
        model = with_data(stated, load_choices(tables[0], layout, like=stated))
    else:
        model = load_choices(tables[0], layout, like=like)
    note(*model.notes)
    return model
