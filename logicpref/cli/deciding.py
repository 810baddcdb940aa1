"""`best`, `rank` and `diff`."""

from typing import Any

import click

from logicpref.cli import options
from logicpref.cli.inputs import load_model, note_if_inconsistent
from logicpref.cli.output import show, show_json
from logicpref.cli.progress import progress_shown
from logicpref.cli.status import Status
from logicpref.deciding import best as finding
from logicpref.deciding import diff as comparing
from logicpref.deciding import rank as ranking
from logicpref.errors import InfeasibleError
from logicpref.formats.csv.catalogue import load_items
from logicpref.views.deciding import front_line, optimum_lines, ranking_lines
from logicpref.views.differences import difference_lines


@click.command()
@options.files
@options.given
@click.option("--top", default=10, help="Outcomes to list.")
@options.timeout()
@options.as_json
def best(
    files: tuple[str, ...], given: dict[str, str] | None, top: int, timeout: float, as_json: bool
) -> Status:
    """List the feasible outcomes that no feasible outcome dominates.

    \b
    Example:
      logicpref best examples/dinner.cpn --given 'wine=white'
    """
    model = load_model(files)
    note_if_inconsistent(model)
    found: list[finding.Optimum] = []

    def report(optimum: finding.Optimum) -> None:
        found.append(optimum)
        if as_json:
            show_json(optimum.to_json())
        else:
            show(optimum_lines(len(found), optimum, found[0]))

    try:
        front = finding.best(model, given=given, top=top, timeout=timeout, on_found=report)
    except InfeasibleError as error:
        if as_json:
            show_json(error.to_json())
        raise
    if as_json:
        show_json(front.to_json())
    else:
        show([front_line(front)])
    return Status.UNDECIDED if front.timed_out else Status.DONE


@click.command()
@options.files
@click.option("--items", metavar="CSV", help="Rank this catalogue, not the named outcomes.")
@options.given
@options.timeout()
@options.total_timeout
@options.jobs
@options.as_json
def rank(files: tuple[str, ...], items: str | None, as_json: bool, **settings: Any) -> Status:
    """Sort named outcomes, or a catalogue, into layers of dominance.

    \b
    Example:
      logicpref rank examples/bike.cpn --items examples/bikes.csv
    """
    model = load_model(files)
    note_if_inconsistent(model)
    catalogue = load_items(items, model) if items else None
    with progress_shown() as progress:
        ranked = ranking.rank(model, catalogue, progress=progress, **settings)
    if as_json:
        for each in ranked:
            show_json(each.to_json())
    else:
        show(ranking_lines(ranked))
    return Status.UNDECIDED if any(each.undecided for each in ranked) else Status.DONE


@click.command()
@click.argument("old_file", metavar="OLD")
@click.argument("new_file", metavar="NEW")
@click.option("--verify", is_flag=True, help="Have clingo check each example.")
@options.timeout()
@options.as_json
def diff(old_file: str, new_file: str, verify: bool, timeout: float, as_json: bool) -> Status:
    """Tell what an edit changed in meaning, with example pairs gained and lost.

    \b
    Example:
      logicpref generate --variables 6 --comparisons 30 -o pairs.cpn --target net.cpn
      logicpref learn pairs.cpn -o learned.cpn
      logicpref diff net.cpn learned.cpn
    """
    old, new = load_model([old_file]), load_model([new_file])
    note_if_inconsistent(old, old_file)
    note_if_inconsistent(new, new_file)
    difference = comparing.diff(old, new, timeout=timeout, verify=verify)
    if as_json:
        show_json(difference.to_json())
    else:
        show(difference_lines(old, new, difference))
    return Status.UNDECIDED if difference.relation == "unknown" else Status.DONE
