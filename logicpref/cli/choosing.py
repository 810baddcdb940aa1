"""The commands that help to choose, `best`, `rank` and `why`, and `diff` to compare models."""

from typing import Any

import click

from logicpref.base.errors import InfeasibleError, InputError
from logicpref.base.phrases import count
from logicpref.cli import options
from logicpref.cli.inputs import (
    load_model,
    load_model_and_items,
    note_if_inconsistent,
    note_set_aside,
)
from logicpref.cli.output import note, show, show_json
from logicpref.cli.progress import progress_shown
from logicpref.cli.status import Status
from logicpref.differences import diff as comparing
from logicpref.explain import why as explaining
from logicpref.formats.cpn.reader import read_outcome
from logicpref.model.transform.given import Given
from logicpref.optimize import best as finding
from logicpref.ranking.rank import ranked_rows
from logicpref.ranking.short_list import SHORT_LIST
from logicpref.solvers.deadline import Allowance
from logicpref.tables.table import DecimalName
from logicpref.views.best import front_line, optimum_lines
from logicpref.views.differences import difference_lines
from logicpref.views.explanations import ExplanationView
from logicpref.views.rankings import ranking_lines, tie_break_lines
from logicpref.views.report.saving import is_report, require_ranking_name, save_ranking
from logicpref.views.text import Toned

_MOST_LISTED = 1_000  # items; of more, the first would scroll out of most terminals' history
_FIRST_FEW = 10  # are listed in their place, and beside a file


@click.command()
@options.files
@options.given
@click.option("--least", metavar="TOTAL", help="Only outcomes with the least of this total.")
@click.option("--most", metavar="TOTAL", help="Only outcomes with the most of this total.")
@click.option("--top", default=10, help="Outcomes to list.")
@options.timeout()
@options.as_json
def best(files: tuple[str, ...], as_json: bool, **settings: Any) -> Status:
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
            show(optimum_lines(len(found), optimum, found[0], model.space))

    try:
        front = finding.best(model, on_found=report, **settings)
    except InfeasibleError as error:
        if as_json:
            show_json(error.to_json())
        raise
    if as_json:
        show_json({key: value for key, value in front.to_json().items() if key != "optima"})
    else:
        show([front_line(front)])
    return Status.UNDECIDED if front.timed_out else Status.DONE


@click.command()
@options.files_or_member
@options.member
@options.items("Rank this catalogue, not the named outcomes.")
@options.sheet
@options.decimal
@options.given
@click.option(
    "--top",
    type=click.IntRange(1),
    help="Items to list.  [default: all, 10 of very many, or 5 in a report]",
)
@click.option(
    "-o",
    "--output",
    metavar="PATH",
    help="Write the whole ranking (.csv, .xlsx), or a report on the top items (.html, .md).",
)
@options.timeout()
@options.total_timeout
@options.jobs
@options.as_json
def rank(
    files: tuple[str, ...],
    member: str | None,
    items: str | None,
    sheet: str | None,
    decimal: DecimalName | None,
    given: Given,
    top: int | None,
    output: str | None,
    timeout: float,
    total_timeout: float | None,
    jobs: int,
    as_json: bool,
) -> Status:
    """Sort named outcomes, or a catalogue, into layers of dominance.

    \b
    Example:
      logicpref rank examples/laptops.cpn --items examples/laptops.csv --top 5 -o ranking.csv
      logicpref rank examples/laptops.cpn --items examples/laptops.csv -o short.html
    """
    if output:
        options.check_output(output, *files, member, items)
        require_ranking_name(output)
        top = top or (SHORT_LIST if is_report(output) else None)
    writes_table = output and not is_report(output)
    model, catalogue = load_model_and_items(files, items, given, decimal, sheet, member)
    note_if_inconsistent(model)
    is_long = bool(output) or (catalogue is not None and len(catalogue) > _MOST_LISTED)
    top = top or (_FIRST_FEW if is_long and not as_json else None)
    allowance = Allowance(timeout, total_timeout)
    with progress_shown() as progress:
        ranked = ranked_rows(
            model, catalogue, given, None if writes_table else top, allowance, jobs, progress
        )
    note_set_aside(ranked.screening.in_doubt)
    if output:
        save_ranking(output, ranked)
    if as_json:
        for each in ranked.items(ranked.short_list(top) if top else ranked.listed):
            show_json(each.to_json())
        note(*tie_break_lines(ranked.crowding))
    else:
        show(ranking_lines(ranked, top))
    if output:
        what = count(len(ranked.listed), "item") if writes_table else "the report"
        note(f"Wrote {what} to {output}.")
    return Status.UNDECIDED if ranked.undecided else Status.DONE


@click.command()
@options.files_or_member
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@options.member
@options.items("A catalogue, whose ids A and B may be.")
@options.sheet
@options.decimal
@options.given
@click.option("--verify", is_flag=True, help="Have clingo check both directions.")
@options.timeout()
@options.as_json
def why(
    files: tuple[str, ...],
    first: str,
    second: str,
    member: str | None,
    items: str | None,
    sheet: str | None,
    decimal: DecimalName | None,
    given: Given,
    as_json: bool,
    **settings: Any,
) -> Status:
    """Set two items or outcomes side by side, and tell what would settle a doubt.

    \b
    Example:
      logicpref why examples/laptops.cpn 'Kestrel 14' 'Osprey Air' --items examples/laptops.csv
    """
    model, catalogue = load_model_and_items(files, items, given, decimal, sheet, member)
    note_if_inconsistent(model)
    if not (items or model.named or "(" in first + second or "{" in first + second):
        raise InputError(
            "the model names no outcomes. To use ids, give the catalogue with --items."
        )
    one, other = (read_outcome(model, text, catalogue) for text in (first, second))
    explanation = explaining.why(model, one, other, items=catalogue, given=given, **settings)
    if as_json:
        show_json(explanation.to_json())
    else:
        show(ExplanationView(explanation).lines())
    checks = (explanation.forward.verified, explanation.backward.verified)
    if settings["verify"] and explanation.relation != "unknown" and not all(checks):
        note(Toned("clingo could not finish its check of this answer.", "unsure"))
        return Status.UNDECIDED
    return Status.UNDECIDED if explanation.relation == "unknown" else Status.DONE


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
