"""The commands `lsp` and `studio`, which import their servers only when they are run."""

import sys
import threading
from dataclasses import replace
from importlib.util import find_spec

import click

from logicpref.base.errors import InputError
from logicpref.cli import options
from logicpref.cli.output import note, show
from logicpref.cli.status import Status
from logicpref.tables.table import DecimalName


@click.command()
@options.timeout()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors add it
def lsp(timeout: float) -> Status:
    """Serve an editor with errors, completion and verdicts as you type.

    This is a language server on standard input. The editor starts it; docs/editors.md has the lines
    for Neovim and Helix.

    \b
    Example:
      logicpref lsp
    """
    from logicpref.lsp.server import serve

    return Status.DONE if serve(timeout, sys.stdin.buffer, sys.stdout.buffer) else Status.FAILED


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
@options.items("A catalogue to rank, and to ask about.")
@click.option("--history", metavar="SALES", help="Past outcomes, for suggestions in Configure.")
@options.sheet
@options.decimal
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="0 takes a free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@options.timeout()
def studio(
    files: tuple[str, ...],
    items: str | None,
    history: str | None,
    sheet: str | None,
    decimal: DecimalName | None,
    port: int,
    no_browser: bool,
    timeout: float,
) -> Status:
    """Write a model in the browser, with its picture and answers kept up to date.

    Without a file, it offers a new model, an upload and examples. Ctrl-C ends it. Unsaved typing
    and interview answers are kept, and come back at the next start.

    \b
    Example:
      logicpref studio examples/laptops.cpn --items examples/laptops.csv
    """
    if find_spec("nicegui") is None:
        raise InputError(
            "the studio needs NiceGUI. In the project's folder, run: pip install '.[studio]'. "
            "Or add it to this installation: pip install 'nicegui>=4.2,<5'."
        )
    from logicpref.studio.projects import project_of
    from logicpref.studio.server import serve

    def announce(address: str) -> None:
        show([address])
        note("The studio is at this address, for this machine alone. Ctrl-C ends it.")
        if not no_browser:
            # Some ways to open a browser return only once it is closed.
            threading.Thread(target=click.launch, args=[address], daemon=True).start()

    recovery_folder = options.recovery_folder()
    project = project_of(files, items, recovery_folder, decimal, sheet) if files or items else None
    if history and not project:
        raise InputError("a history needs the model of its product. Give that file too.")
    project = project and replace(project, history=history)
    for opened in serve(project, recovery_folder, port, timeout, announce):
        for line in opened.notes_on_unsaved_work():
            note(line)
    return Status.DONE
