"""`ask`."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

import click

from logicpref.asking.interview import Interview
from logicpref.asking.results import Choice
from logicpref.cli import options
from logicpref.cli.columns import csv_options, load_data
from logicpref.cli.dialogues import Dialogue, WithPerson, WithProgram
from logicpref.cli.inputs import load_catalogue, load_model_and_items, note_if_inconsistent
from logicpref.cli.output import note
from logicpref.cli.status import Status
from logicpref.errors import InputError
from logicpref.formats import retain as retaining
from logicpref.formats.csv.layouts import Layout
from logicpref.formats.csv.reader import read_sheet
from logicpref.formats.files import extension, identity
from logicpref.formats.interviews import AnswerFile, case_statements
from logicpref.model.given import Given
from logicpref.model.model import Model
from logicpref.model.names import canonical
from logicpref.model.tables.catalogue import Catalogue
from logicpref.model.tables.variables import catalogue_alone
from logicpref.phrases import Advice, Option, count
from logicpref.views.rankings import set_aside_lines


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("-o", "--output", metavar="PATH", help="Keep the answers here, and go on from any.")
@click.option("--questions", type=click.IntRange(0), help="Ask so many.  [default: while it helps]")
@options.given
@click.option("--population", metavar="DATA", help="Start from what these others chose.")
@options.settings("--problem", "Start from the cases with features like these.")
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
    problem = settings["problem"]
    if output is None and problem is None:
        raise click.UsageError("Missing option '-o', the file to keep the answers in.")
    if output:
        options.check_output(output, layout.items, layout.people, population)
    saved = AnswerFile(output) if output else None
    sources = [file for file in files if not output or identity(file) != identity(output)]
    model, items = _model_and_items(sources, saved, cast(str, layout.items), settings["given"])
    case = _case_to_retain(files, model, problem, retain)
    interview = Interview(
        model,
        items,
        population=_population(population, layout, model),
        answers=saved.answers(model) if saved else (),
        **settings,
    )
    if saved:
        saved.refresh(interview)
    if interview.asked:
        note(f"Going on from {count(interview.asked, 'answer')} in {output}.")
    if not saved:
        note("Without -o, your answers are kept only if you retain the case at the end.")
    dialogue: Dialogue = WithProgram() if as_json else WithPerson(model)
    _converse(interview, dialogue, saved, questions)
    if saved:
        more = "with --questions N for more" if interview.settled else "to go on"
        note(
            f"The answers are in {output}." + f" Run this again {more}." * bool(interview.question)
        )
    has_feedback = any(reply.answer != "skip" for reply in interview.answers)
    if case and has_feedback and (retain or dialogue.agrees(f"Keep this as {case} in {files[0]}?")):
        retaining.retain(files[0], *case_statements(interview, case, problem))
        note(f"Added the case {case} to {files[0]}.")
    return Status.DONE


def _converse(
    interview: Interview, dialogue: Dialogue, saved: AnswerFile | None, questions: int | None
) -> None:
    last = None if questions is None else interview.asked + questions
    while interview.question and (
        not interview.settled if last is None else interview.asked < last
    ):
        command = dialogue.ask(interview)
        if command == "quit":
            break
        if command != "undo":
            interview.answer(cast(Choice, command))
            if saved:
                saved.add(interview)
        elif interview.asked:
            interview.undo()
            if saved:
                saved.take_back(interview)
        else:
            note("There is no answer to take back.")
    dialogue.end(interview)


def _model_and_items(
    files: Sequence[str], saved: AnswerFile | None, path: str | None, given: Given
) -> tuple[Model, Catalogue | None]:
    if files or not (saved and saved.has_a_model()):
        if not (files or path):
            raise InputError(Advice("give a model, or a catalogue with ", Option("items"), "."))
        stated, items = load_model_and_items(files, path, given) if files else _alone(path)
        model = saved.model(files, stated) if saved else stated
    else:
        model = saved.model((), None)
        items = load_catalogue(path, model, given) if path else None
    note_if_inconsistent(model)
    return model, items


def _alone(path: Any) -> tuple[Model, Catalogue]:
    model, items = catalogue_alone(read_sheet(path))
    note(*items.notes, *set_aside_lines(items.set_aside))
    return model, items


def _population(path: str | None, layout: Layout, model: Model) -> Model | None:
    if path is None and replace(layout, items=None) != Layout():
        raise InputError("the options that name columns are for --population.")
    return None if path is None else load_data([path], layout, like=model)


def _case_to_retain(
    files: Sequence[str], model: Model, problem: Mapping[str, str] | None, name: str | None
) -> str | None:
    """Its name, if the answers can become a case."""
    can_retain = problem is not None and len(files) == 1 and extension(files[0]) == ".cpn"
    if name and not can_retain:
        raise InputError("--retain needs --problem, and one .cpn file to add the case to.")
    if name and canonical(name) in model.cases.index:
        raise InputError(f"there is a case {name!r} already. Retain this one under another name.")
    numbered = (f"case{number}" for number in itertools.count(len(model.cases) + 1))
    unused = next(each for each in numbered if each not in model.cases.index)
    return (name or unused) if can_retain else None
