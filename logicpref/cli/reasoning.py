"""The commands that reason about a model: `check`, `query` and `verify`."""

from collections.abc import Iterator

import click

from logicpref.base.errors import InputError
from logicpref.base.phrases import count
from logicpref.cli import options
from logicpref.cli.inputs import load_model, load_model_and_items, note_if_inconsistent
from logicpref.cli.output import note, show, show_json
from logicpref.cli.status import Status, worst
from logicpref.formats.answers import read_answers
from logicpref.formats.cpn.reader import read_query
from logicpref.model.model import Query
from logicpref.model.transform.given import Given
from logicpref.reasoning import verification
from logicpref.reasoning.consistency.consistency import consistency_within
from logicpref.reasoning.dominance.engines import ENGINES, Engine
from logicpref.reasoning.lint import check as checking
from logicpref.reasoning.proofs.answers import Answer
from logicpref.reasoning.queries import Asker
from logicpref.solvers.deadline import Allowance
from logicpref.tables.table import DecimalName
from logicpref.views.answers import AnswerView
from logicpref.views.check import report_lines
from logicpref.views.text import Toned


@click.command()
@options.files
@click.option("--strict", is_flag=True, help="Exit with status 1 if there is any warning.")
@options.timeout()
@options.as_json
def check(files: tuple[str, ...], strict: bool, timeout: float, as_json: bool) -> Status:
    """Summarise a model, and report errors, likely mistakes and cycles of moves.

    \b
    Example:
      logicpref check examples/dinner.cpn
    """
    report = checking.check(load_model(files), timeout=timeout)
    if as_json:
        show_json(report.to_json())
    else:
        show(report_lines(report))
    if strict and report.warnings:
        return Status.FAILED
    return Status.UNDECIDED if report.consistent is None else Status.DONE


@click.command()
@options.files
@click.option("-q", "--query", "asked", multiple=True, metavar="'A > B'", help="Ask this instead.")
@options.items("A catalogue, whose ids a query may use.")
@options.sheet
@options.decimal
@options.given
@click.option("--engine", type=click.Choice(ENGINES), default="auto", help="How to decide.")
@click.option("--verify", is_flag=True, help="Have clingo check each answer.")
@options.timeout()
@options.total_timeout
@options.jobs
@options.as_json
def query(
    files: tuple[str, ...],
    asked: tuple[str, ...],
    items: str | None,
    sheet: str | None,
    decimal: DecimalName | None,
    given: Given,
    engine: Engine,
    verify: bool,
    timeout: float,
    total_timeout: float | None,
    jobs: int,
    as_json: bool,
) -> Status:
    """Answer the files' queries, each with a proof.

    \b
    Examples:
      logicpref query examples/dinner.cpn --verify
      logicpref query examples/dinner.cpn -q 'usual > (fish, white, rice)'
    """
    if given and not items:
        raise InputError("in a query, --given only fills in what the catalogue of --items lacks.")
    model, catalogue = load_model_and_items(files, items, given, decimal, sheet)
    queries = [read_query(model, text, "-q", catalogue) for text in asked] or model.queries
    if not as_json:
        note_if_inconsistent(model)
    view = AnswerView(model)
    allowance = Allowance(timeout, total_timeout)
    statuses: list[Status] = []
    if model.asks_consistency and not asked:
        cycles = consistency_within(model, allowance, verify=verify)
        if as_json:
            show_json(cycles.to_json())
        else:
            show(view.consistency(cycles))
        statuses.append(Status.UNDECIDED if cycles.consistent is None else Status.DONE)
    elif not queries:
        raise InputError("there is nothing to ask. Add a query line, or pass -q 'A > B'.")
    # A person who reads 'not entailed' wants to know whether the reverse holds.
    answers = Asker(model, engine, allowance, verify).answers(
        queries, jobs, reverse_if_refuted=not as_json
    )
    for number, ((answer, reverse), question) in enumerate(zip(answers, queries)):
        if as_json:
            show_json(answer.to_json())
        else:
            show([*[""] * bool(number), *view.lines(answer, reverse, question.names)])
        statuses += _statuses_for(question, answer, verify)
    return worst(statuses)


def _statuses_for(question: Query, answer: Answer, verify: bool) -> Iterator[Status]:
    """Yield the exit statuses that an answer calls for, and report a failed check or `expect`."""
    if answer.verdict == "unknown":
        yield Status.UNDECIDED
        return
    if verify and not answer.verified:
        what = "repeat the walk of" if answer.method == "walk" else "finish its check of"
        note(Toned(f"clingo could not {what} this answer.", "unsure"))
        yield Status.UNDECIDED
    if unmet := question.unmet_by(answer.verdict):
        where = f"{unmet.place.file}:{unmet.place.line}: " if unmet.place else ""
        note(Toned(where + unmet.message, "bad"))
        yield Status.FAILED


@click.command()
@options.files
@click.argument("answers", metavar="ANSWERS.jsonl")
@options.timeout()
@options.total_timeout
@options.as_json
def verify(
    files: tuple[str, ...], answers: str, timeout: float, total_timeout: float | None, as_json: bool
) -> Status:
    """Have clingo check the proofs that `query --json` saved.

    \b
    Example:
      logicpref query examples/dinner.cpn --json > answers.jsonl
      logicpref verify examples/dinner.cpn answers.jsonl
    """
    model = load_model(files)
    allowance = Allowance(timeout, total_timeout)
    statuses = []
    for place, saved in read_answers(answers):
        try:
            result = verification.verify(model, saved, timeout=allowance.start())
        except InputError as error:
            raise error.at(place) from None
        status, word = {
            True: (Status.DONE, Toned("verified", "good")),
            False: (Status.FAILED, Toned("rejected", "bad")),
            None: (Status.UNDECIDED, Toned("not checked", "unsure")),
        }[result.verified]
        statuses.append(status)
        if as_json:
            show_json(result.to_json())
        else:
            show([[f"{place}: ", word, f": {result.reason}" if result.reason else ""]])
    if not as_json:
        show([f"{statuses.count(Status.DONE)} of {count(len(statuses), 'answer')} verified."])
    return worst(statuses)
