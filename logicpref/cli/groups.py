"""The command `agree`, by which several people make one choice."""

import click

from logicpref.cli import options
from logicpref.cli.inputs import note_if_inconsistent, note_set_aside
from logicpref.cli.output import note, show, show_json
from logicpref.cli.progress import progress_shown
from logicpref.cli.status import Status
from logicpref.formats.members import load_members
from logicpref.groups.agree import Agreement
from logicpref.groups.members import catalogues_for, require_same_units
from logicpref.groups.tally import ORDERS, Order, Tally
from logicpref.ranking.short_list import SHORT_LIST
from logicpref.solvers.deadline import Allowance
from logicpref.tables.table import DecimalName
from logicpref.views.agreements import agreement_lines, follow_up_lines
from logicpref.views.report.saving import require_ranking_name, save_agreement


@click.command()
@click.argument("shared", metavar="[SHARED]...", nargs=-1)
@click.option(
    "--member",
    "members",
    metavar="FILE",
    multiple=True,
    required=True,
    help="One member's own model. Give it once for each.",
)
@options.items("Choose from this catalogue, not the named outcomes.")
@options.sheet
@options.decimal
@click.option(
    "--by",
    type=click.Choice(ORDERS),
    default="fairness",
    help="Sort by an item's largest count, or by the sum of its counts.",
)
@click.option("--top", type=click.IntRange(1), help="Items to list.  [default: 5; in JSON, all]")
@click.option(
    "-o",
    "--output",
    metavar="PATH",
    help="Write all the items (.csv, .xlsx), or a report on the top items (.html, .md).",
)
@options.timeout()
@options.total_timeout
@options.as_json
def agree(
    shared: tuple[str, ...],
    members: tuple[str, ...],
    items: str | None,
    sheet: str | None,
    decimal: DecimalName | None,
    by: Order,
    top: int | None,
    output: str | None,
    timeout: float,
    total_timeout: float | None,
    as_json: bool,
) -> Status:
    """Find the fairest items for several people, who each have a model.

    \b
    Example:
      logicpref agree examples/venue.cpn --items examples/venues.csv -o venue.html --member examples/sales.cpn --member examples/finance.cpn
    """  # noqa: E501
    if output:
        options.check_output(output, *shared, *members, items)
        require_ranking_name(output)
    allowance = Allowance(timeout, total_timeout)
    catalogues = catalogues_for(load_members(shared, members), items, decimal, sheet)
    if shared:
        require_same_units(catalogues)
    note(*dict.fromkeys(each for own in catalogues.values() for each in own.notes))
    for name, catalogue in catalogues.items():
        note_if_inconsistent(catalogue.model, f"The model of {name}")
    with progress_shown() as progress:
        tally = Tally(catalogues, by, allowance, progress)
    note_set_aside(tally.set_aside)
    agreement = Agreement.of(tally)
    if output:
        save_agreement(output, agreement, top or SHORT_LIST)
    if as_json:
        for each in agreement[:top]:
            show_json(each.to_json())
    if not (as_json and len(tally.rows)):
        show(agreement_lines(tally, top or SHORT_LIST), err=as_json)
    if not as_json:
        flags = {"--items": items, "--sheet": sheet, "--decimal": decimal}
        table = [word for flag, value in flags.items() if value for word in (flag, value)]
        show(follow_up_lines(tally, shared, dict(zip(catalogues, members)), table))
    if output:
        note(f"Wrote {output}.")
    if tally.undecided.any():
        return Status.UNDECIDED
    return Status.DONE if len(tally.rows) else Status.FAILED
