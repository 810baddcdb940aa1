"""The command `options`, which tells what is still open in a product after some choices."""

import sys

import click

from logicpref.base.errors import InfeasibleError, UndecidedError
from logicpref.cli import options as shared
from logicpref.cli.inputs import load_model
from logicpref.cli.output import note, show, show_json
from logicpref.cli.status import Status
from logicpref.configuring.configurator import Configurator
from logicpref.configuring.reasons import clash_json
from logicpref.formats.cpn.reader import read_given
from logicpref.model.transform.given import Given, features_in
from logicpref.tables.table import DecimalName
from logicpref.views.options import count_line, options_lines
from logicpref.views.text import Toned


@click.command()
@shared.files
@shared.given
@click.option("--history", metavar="SALES", help="A table of past choices, to suggest from.")
@shared.sheet
@shared.decimal
@click.option(
    "--why-not", metavar="'CONDITION, ...'", help="Tell why this further choice cannot be had."
)
@click.option("--all", "in_full", is_flag=True, help="Do not cut long lists short.")
@shared.timeout()
@shared.as_json
def options(
    files: tuple[str, ...],
    given: Given,
    history: str | None,
    sheet: str | None,
    decimal: DecimalName | None,
    why_not: str | None,
    in_full: bool,
    timeout: float,
    as_json: bool,
) -> Status:
    """Tell which values are still possible after some choices, or why one is not.

    \b
    Example:
      logicpref options examples/van.cpn --given 'engine=electric' --history examples/van_sales.csv
      logicpref options examples/van.cpn --given 'engine=electric' --why-not 'towbar=yes'
    """
    if history is None and (sheet is not None or decimal is not None):
        raise click.UsageError("--sheet and --decimal go only with --history.")
    asked = None if why_not is None else read_given(why_not, "--why-not")
    model = load_model(files)
    shop = Configurator(model, history, sheet=sheet, decimal=decimal, timeout=timeout)
    note(*shop.notes)
    if asked is not None:
        reason = shop.why_not(asked, given, timeout=timeout)
        if as_json:
            show_json(reason.to_json())
        else:
            show(reason.message.split("\n"))
        return Status.DONE
    try:
        now = shop.options(given, timeout=timeout)
    except InfeasibleError as error:
        if as_json:
            show_json({"feasible": False, "count": 0, "totals": {}} | clash_json(error))
        raise
    if as_json:
        for record in now.records():
            show_json(record)
    else:
        at_first = shop.options(features_in(model, given), timeout=timeout)
        show(options_lines(model, given, now, at_first, in_full))
    try:
        totals = now.totals
    except UndecidedError as error:
        totals = None
        note(Toned(error.args[0], "unsure"))
    if as_json:
        sys.set_int_max_str_digits(0)  # a count may have more than Python's 4,300 digits
        show_json({"feasible": True, "count": now.count, "totals": totals})
    else:
        show([count_line(now.count, totals or {})])
    return Status.UNDECIDED if totals is None else Status.DONE
