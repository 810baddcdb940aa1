"""`best` and `rank`."""

import click

from logicpref.cli import options
from logicpref.cli.inputs import load_model
from logicpref.cli.status import Status
from logicpref.errors import InfeasibleError
from logicpref.formats.csv.catalogue import load_items
from logicpref.reasoning.deciding import best as finding
from logicpref.reasoning.deciding import rank as ranking
from logicpref.views.deciding import front_line, optimum_lines, show_ranking
from logicpref.views.progress import progress_shown
from logicpref.views.terminal import show, show_json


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
            show_json({"complete": True, "clash": [f"{p.file}:{p.line}" for p in error.places]})
        raise
    if as_json:
        show_json({"complete": front.complete})
    else:
        show([front_line(front)])
    return Status.UNDECIDED if front.timed_out else Status.DONE


@click.command()
@options.files
@click.option("--items", metavar="CSV", help="Rank this catalogue, not the named outcomes.")
@options.given
@options.timeout()
@options.jobs
@options.as_json
def rank(
    files: tuple[str, ...],
    items: str | None,
    given: dict[str, str] | None,
    timeout: float,
    jobs: int,
    as_json: bool,
) -> Status:
    """Sort named outcomes, or a catalogue, into layers of dominance.

    \b
    Example:
      logicpref rank examples/bike.cpn --items examples/bikes.csv
    """
    model = load_model(files)
    catalogue = load_items(items, model) if items else None
    with progress_shown() as progress:
        ranked = ranking.rank(
            model, catalogue, given=given, timeout=timeout, jobs=jobs, progress=progress
        )
    if as_json:
        for each in ranked:
            show_json(each.to_json())
    else:
        show_ranking(ranked)
    return Status.UNDECIDED if any(each.undecided for each in ranked) else Status.DONE
