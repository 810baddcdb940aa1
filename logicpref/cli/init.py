"""The command `init`, which writes a starter model for a catalogue."""

import shlex
from pathlib import Path

import click

from logicpref.base import limits
from logicpref.base.errors import InputError
from logicpref.base.files import extension, write_atomically
from logicpref.base.phrases import count, listing
from logicpref.base.problems import Place
from logicpref.cli import options
from logicpref.cli.output import note, show, show_json
from logicpref.cli.status import Status
from logicpref.formats.io import NOT_CPN_EXTENSIONS
from logicpref.formats.starter import starter_model
from logicpref.tables.reader import read_table
from logicpref.tables.table import DecimalName

_NAMES_SHOWN = 12


@click.command()
@click.option("--items", metavar="TABLE", required=True, help="The catalogue to write a model for.")
@options.sheet
@options.decimal
@click.option("-o", "--output", metavar="PATH", help="A new .cpn file.  [default: print it]")
@options.as_json
def init(
    items: str, sheet: str | None, decimal: DecimalName | None, output: str | None, as_json: bool
) -> Status:
    """Write a starter model for a catalogue, with rules to choose from.

    \b
    Example:
      logicpref init --items examples/laptops.csv -o mine.cpn
    """
    if output:
        _check_new_model(output, items)
    table = read_table(items, decimal=decimal, sheet=sheet, most_rows=limits.CATALOGUE_ROWS)
    starter = starter_model(table)
    note(*starter.notes)
    if output:
        write_atomically(output, starter.text)
    if as_json:
        show_json({"output": output, "variables": starter.variables, "text": starter.text})
    elif output:
        variables = count(len(starter.variables), "variable")
        show([f"Wrote {output}, with {variables}: {listing(starter.variables, _NAMES_SHOWN)}."])
    else:
        show(starter.text.splitlines())
    command = ["logicpref", "rank", output or "MODEL.cpn", "--items", items]
    command += ["--sheet", sheet] if sheet is not None else []
    command += ["--decimal", decimal] if decimal else []
    step = "open it" if output else "save it as MODEL.cpn"
    note(
        f"Next, {step} and remove the # before each rule that you want. Then run:",
        f"  {shlex.join(command)} --top 5",
    )
    return Status.DONE


def _check_new_model(path: str, items: str) -> None:
    """Refuse a file that exists, since a model may hold hours of its author's edits."""
    options.check_output(path, items)
    if extension(path) in NOT_CPN_EXTENSIONS:
        raise InputError("a starter model is written as .cpn.", Place(path), "file")
    if Path(path).is_file():
        message = "this file exists already. Remove it, or write to another one."
        raise InputError(message, Place(path), "file")
