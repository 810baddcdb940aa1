"""Arguments and options that several commands share, so that one idea always has the same flag.

Each is a click decorator, or a function that makes one from its help text or its default.
"""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import click

from logicpref.base.arguments import require_dpi
from logicpref.base.errors import InputError
from logicpref.base.files import PathLike, identity
from logicpref.base.limits import DEFAULT_TIMEOUT
from logicpref.base.problems import Place
from logicpref.formats.cpn.reader import read_given, read_settings
from logicpref.model.transform.given import Given
from logicpref.solvers.cluster import on_cluster
from logicpref.tables.table import DECIMAL_MARKS
from logicpref.tables.writer import require_table_name

F = TypeVar("F", bound=Callable[..., Any])

# The start of a condition, and a name with a space or a bracket that stands before a comparison.
_NAME_WITH_SPACES = re.compile(r'(^\s*|,\s*)([^\s,"<>=!]+[ (\[][^,"<>=!]*[^\s,"<>=!])(?=\s*[<>=!])')


files = click.argument("files", metavar="FILE...", nargs=-1, required=True)
files_or_member = click.argument("files", metavar="FILE...", nargs=-1)
member = click.option(
    "--member", metavar="FILE", help="Read this member's model as agree does. The files are shared."
)
data = click.argument("files", metavar="DATA...", nargs=-1, required=True)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
seed = click.option("--seed", type=click.IntRange(0), default=0, help="Seed of all random choices.")
max_parents = click.option(
    "--max-parents", type=click.IntRange(0), default=3, help="Most parents of one variable."
)


def jobs(command: F) -> F:
    """Add `--jobs` and `--cluster`. The cluster stays connected until the command ends."""

    def connect(context: click.Context, _: click.Parameter, address: str | None) -> None:
        if address is not None:
            context.with_resource(on_cluster(address))

    processes = click.option(
        "--jobs", type=click.IntRange(1), default=1, help="Processes to run at once."
    )
    cluster = click.option(
        "--cluster",
        metavar="ADDRESS",
        callback=connect,
        expose_value=False,
        help="Run on the workers of this Dask scheduler.",
    )
    return processes(cluster(command))


def timeout(default: float = DEFAULT_TIMEOUT) -> Callable[[F], F]:
    help_text = "Time limit of each search; inf is none."
    return click.option("--timeout", type=float, default=default, metavar="SECONDS", help=help_text)


total_timeout = click.option(
    "--total-timeout",
    type=float,
    metavar="SECONDS",
    help="Time limit of all the searches together.  [default: none]",
)


def output(what: str, default: str | None = None) -> Callable[[F], F]:
    """Return the option `-o`, which is required unless it has a default."""
    if default is None:
        return click.option("-o", "--output", required=True, metavar="PATH", help=what)
    return click.option("-o", "--output", default=default, metavar="PATH", help=what)


def problem(what: str) -> Callable[[F], F]:
    """Return the option `--problem`, whose `name=value, ...` becomes a dict, or None if absent."""

    def read(_context: object, _option: object, text: str | None) -> dict[str, str] | None:
        return None if text is None else read_settings(text, "--problem")

    return click.option("--problem", metavar="'NAME=VALUE, ...'", callback=read, help=what)


def _conditions(_context: click.Context, _option: click.Parameter, texts: Sequence[str]) -> Given:
    text = ", ".join(filter(str.strip, texts))
    try:
        return read_given(text, "--given")
    except InputError as error:
        quoted = _NAME_WITH_SPACES.sub(r'\1"\2"', text)
        try:
            read_given(quoted, "--given")
        except InputError:
            raise error from None
        problem = error.problems[0]
        hint = f"Put such a name in quotes, as in '{quoted}'."
        raise InputError([replace(problem, message=f"{problem.message} {hint}")]) from None


given = click.option(
    "--given",
    metavar="'CONDITION, ...'",
    multiple=True,
    callback=_conditions,
    help="What is fixed or limited, as in 'use=video, price<1200'.",
)


def items(what: str) -> Callable[[F], F]:
    return click.option("--items", metavar="TABLE", help=what)


sheet = click.option(
    "--sheet", metavar="NAME", help="The sheet of a workbook.  [default: the first]"
)
decimal = click.option(
    "--decimal",
    type=click.Choice(list(DECIMAL_MARKS)),
    help="The decimal mark of a table, where a number such as 1.299 leaves it open.",
)


def _checked_dpi(_context: object, _option: object, dpi: float | None) -> float | None:
    require_dpi(dpi)
    return dpi


dpi = click.option(
    "--dpi",
    type=float,
    callback=_checked_dpi,
    help="Dots per inch of a PNG file.  [default: 96; in a plot, 120]",
)
no_scale = click.option(
    "--no-scale", is_flag=True, help="Compare features in their raw units, with equal weights."
)


def recovery_folder() -> Path:
    """Return the user's own folder for work that has no file yet."""
    return Path(click.get_app_dir("logicpref", roaming=False)) / "recovery"


def check_output(path: str, *inputs: PathLike | None) -> None:
    """Refuse, before any work is done, an output that cannot be written or would destroy input."""
    target = Path(os.path.realpath(path))
    if any(name and identity(name) == identity(path) for name in inputs):
        raise InputError("this file is in use as well. Write to another one.", Place(path), "file")
    if target.is_dir() or not target.parent.is_dir():
        raise InputError("this is not a file in a folder that exists.", Place(path), "file")


def check_table_output(path: str, *inputs: PathLike | None) -> None:
    """Do as `check_output` does, and also refuse an extension that promises another format."""
    check_output(path, *inputs)
    require_table_name(path)
