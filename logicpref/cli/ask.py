"""The command `ask`, which interviews the user to find their best choice (preference elicitation).

`elicitation.Interview` chooses the questions. A `Dialogue` puts each to a person or a program.
Every answer is stored at once, in the file of `-o` or else in a recovery file, so that a killed run
loses nothing. With `--problem`, the answers can afterwards be retained as a new case.
"""

import itertools
import shlex
from collections.abc import Sequence
from typing import Any, cast

import click

from logicpref.base.errors import InputError
from logicpref.base.files import extension, identity
from logicpref.base.names import canonical
from logicpref.base.phrases import count
from logicpref.cli import options
from logicpref.cli.columns import csv_options, load_data
from logicpref.cli.dialogues import Dialogue, PersonDialogue, ProgramDialogue
from logicpref.cli.inputs import note_set_aside
from logicpref.cli.output import note
from logicpref.cli.resuming import (
    RecoverableAnswers,
    file_for_answers,
    model_and_items,
    occasion_of,
    resumed_occasion,
)
from logicpref.cli.status import Status
from logicpref.elicitation.interview import Interview
from logicpref.elicitation.results import Choice
from logicpref.formats import retain as retaining
from logicpref.formats.interviews import AnswerFile, case_statements
from logicpref.model.model import Model
from logicpref.model.transform.given import Given, declared_in, features_in
from logicpref.surveys.layouts import Layout, names_columns, with_sheet_assigned
from logicpref.tables.table import is_workbook


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("-o", "--output", metavar="PATH", help="Keep the answers here, and go on from any.")
@click.option("--questions", type=click.IntRange(0), help="Ask so many.  [default: while it helps]")
@options.given
@click.option("--population", metavar="DATA", help="Start from what these others chose.")
@options.problem("Start from the cases with features like these.")
@click.option("--retain", metavar="NAME", help="Add the answers to FILE as this case, unasked.")
@options.seed
@options.timeout()
@options.as_json
@csv_options
def ask(
    files: tuple[str, ...],
    output: str | None,
    questions: int | None,
    population: str | None,
    retain: str | None,
    layout: Layout,
    as_json: bool,
    **settings: Any,
) -> Status:
    """Find your best choice by answering a few questions, each with one key.

    It chooses from the catalogue in --items, or else from all that the model allows. The other CSV
    options say how to read --population.

    \b
    Example:
      logicpref ask --items examples/laptops.csv -o mine.cpn
    """
    if layout.solution:
        raise InputError("ask takes cases from a .cpn file. Write one with convert and --solution.")
    given, problem = settings["given"], settings["problem"]
    output = file_for_answers(files, output, has_problem=problem is not None)
    if output:
        options.check_output(output, layout.items, layout.people, population)
    saved = AnswerFile(output) if output else None
    sources = [file for file in files if not output or identity(file) != identity(output)]
    layout = with_sheet_assigned(layout, [] if is_workbook(layout.items) else [population])
    model, items = model_and_items(
        sources, saved, cast(str, layout.items), given, layout.decimal, layout.items_sheet
    )
    if problem is not None:
        problem = features_in(model, declared_in(model, given)) | problem
    case = _case_to_retain(files, model, problem, retain)
    occasion = occasion_of(sources, population, given, problem)
    if saved:
        occasion = resumed_occasion(saved.occasion(), occasion, output)
    store = saved or RecoverableAnswers([*files, layout.items, population], occasion)
    interview = Interview(
        model,
        items,
        population=_population(population, layout, model),
        answers=store.answers(model),
        **settings,
    )
    note_set_aside(interview.set_aside, items)
    if saved and (dropped := saved.begin(interview, model, given, occasion)):
        note(f"{output} keeps {count(dropped, 'line')} that the model does not have, as comments.")
    if interview.asked:
        source = f"in {output}" if output else "of an interview that was cut off"
        note(f"Going on from {count(interview.asked, 'answer')} {source}.")

    dialogue: Dialogue = ProgramDialogue() if as_json else PersonDialogue(model)
    is_retained = False
    try:
        _ask_questions(interview, dialogue, store, questions)
        if output:
            _tell_how_to_go_on(interview, output)
        offer = f"Keep this as {case} in {' '.join(files)}?"
        if case and _has_feedback(interview) and (retain or dialogue.agrees(offer)):
            retaining.retain(files[0], *case_statements(interview, case, problem))
            is_retained = True
            note(f"Added the case {case} to {files[0]}.")
    finally:
        if not (saved or is_retained) and _has_feedback(interview):
            statements = case_statements(interview, case or "new", problem)
            note("Your answers are not retained. To keep them, add these lines:", *statements)
    if isinstance(store, RecoverableAnswers):
        store.discard()
    return Status.DONE


def _has_feedback(interview: Interview) -> bool:
    return any(reply.answer != "skip" for reply in interview.answers)


def _tell_how_to_go_on(interview: Interview, output: str) -> None:
    more = "with --questions N for more" if interview.settled else "to go on"
    again = f" Run this again {more}." if interview.question else ""
    note(f"The answers are in {output}.{again}")
    if any(reply.answer in ("a", "b") for reply in interview.answers):
        command = shlex.join(
            ["logicpref", "learn", output, "--method", "priority", "-o", "rules.cpn"]
        )
        note(f"For rules that you can read and edit: {command}")


def _ask_questions(
    interview: Interview,
    dialogue: Dialogue,
    store: AnswerFile | RecoverableAnswers,
    questions: int | None,
) -> None:
    """Ask that many more questions, or if `questions` is None, until the interview is settled."""
    last = None if questions is None else interview.asked + questions
    while interview.question and (
        not interview.settled if last is None else interview.asked < last
    ):
        command = dialogue.ask(interview)
        if command == "quit":
            break
        if command != "undo":
            interview.answer(cast(Choice, command))
            store.add(interview)
        elif interview.asked:
            interview.undo()
            store.take_back(interview)
        else:
            note("There is no answer to take back.")
    dialogue.end(interview)


def _population(path: str | None, layout: Layout, model: Model) -> Model | None:
    """Load other people's choices, which give the interview its prior."""
    if path is None and names_columns(layout):
        raise InputError("the options that name columns are for --population.")
    return None if path is None else load_data([path], layout, like=model)


def _case_to_retain(
    files: Sequence[str], model: Model, problem: Given | None, name: str | None
) -> str | None:
    """Return the name under which the answers can become a case, or None if they cannot."""
    can_retain = problem is not None and len(files) == 1 and extension(files[0]) == ".cpn"
    if name and not can_retain:
        raise InputError("--retain needs --problem, and one .cpn file to add the case to.")
    if name and canonical(name) in model.cases.index:
        raise InputError(f"there is a case {name!r} already. Retain this one under another name.")
    numbered = (f"case{number}" for number in itertools.count(len(model.cases) + 1))
    unused = next(each for each in numbered if each not in model.cases.index)
    return (name or unused) if can_retain else None
