"""Loads what `ask` starts from: its model, a catalogue, and the answers of an earlier run.

An `Occasion` records the files and the problem that an interview was about. It is stored with the
answers, so that they are never reused for a different problem.
"""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from logicpref.base import limits
from logicpref.base.errors import InputError
from logicpref.base.files import PathLike, identity
from logicpref.base.phrases import Advice, Option
from logicpref.catalogue.catalogue import Catalogue
from logicpref.catalogue.items import catalogue_for
from logicpref.catalogue.without_model import catalogue_alone
from logicpref.cli import options
from logicpref.cli.inputs import load_catalogue, load_model_and_items, note_if_inconsistent
from logicpref.cli.output import note
from logicpref.elicitation.interview import Interview
from logicpref.elicitation.results import Reply
from logicpref.formats.interviews import AnswerFile, Occasion, is_answer_file
from logicpref.formats.recovery import RecoveryFile
from logicpref.model.domain.condition_specs import tests_in
from logicpref.model.model import Model
from logicpref.model.transform.given import Given
from logicpref.tables.reader import read_table
from logicpref.tables.table import DecimalName
from logicpref.views.rankings import set_aside_lines


class RecoverableAnswers:
    """Keeps the answers of an interview that has no file of its own, until it ends in order.

    After a kill, the next interview with the same files and the same problem finds them.
    """

    def __init__(self, paths: Iterable[PathLike | None], occasion: Occasion) -> None:
        key = repr(("ask", [os.path.realpath(path) for path in paths if path], *occasion))
        self._file = RecoveryFile(options.recovery_folder(), key)
        self._has_warned = False

    def answers(self, model: Model) -> list[Reply]:
        """Return the answers that an interrupted run left behind."""

        def parse(state: Any) -> list[Reply]:
            return [Reply(model.outcome(a), model.outcome(b), answer) for a, b, answer in state]

        found = [reply for replies in self._file.recover(parse) for reply in replies]
        note(*self._file.problems)
        return found

    def add(self, interview: Interview) -> None:
        """Store all the answers so far. A failure to write is reported only once."""
        self._file.write(interview.answers_by_outcome or None)
        if self._file.write_error and not self._has_warned:
            note(self._file.write_error)
            self._has_warned = True

    take_back = add

    def discard(self) -> None:
        self._file.write(None)


def file_for_answers(files: Sequence[str], output: str | None, has_problem: bool) -> str | None:
    """Return the file to keep the answers in: that of `-o`, or an input that holds an interview.

    Such an input must not be read as an ordinary model. Its answers would then count twice, once as
    comparisons and once through the utility that was fitted to them.
    """
    for file in filter(is_answer_file, files):
        if output and identity(output) != identity(file):
            raise InputError(f"{file} holds an interview. To go on in {output}, copy it there.")
        output = file
    if output is None and not has_problem:
        raise click.UsageError("Missing option '-o', the file to keep the answers in.")
    if output and has_problem and set(map(identity, files)) <= {identity(output)}:
        raise InputError("--problem needs the file with the cases, and for -o, another file.")
    return output


def model_and_items(
    files: Sequence[str],
    saved: AnswerFile | None,
    path: str | None,
    given: Given,
    decimal: DecimalName | None,
    sheet: str | None,
) -> tuple[Model, Catalogue | None]:
    """Load the interview's model, and the catalogue at `path` if there is one.

    The model comes from `files`. Without any, it comes from the saved answer file if that holds
    one, and otherwise from the columns of the catalogue.
    """
    if files or not (saved and saved.has_a_model(beyond_variables=bool(path))):
        if not (files or path):
            raise InputError(Advice("give a model, or a catalogue with ", Option("items"), "."))
        if files:
            stated, items = load_model_and_items(files, path, given, decimal, sheet)
        else:
            stated, items = _model_from_catalogue(path, saved, decimal, sheet)
        model = saved.model(files, stated) if saved else stated
    else:
        model = saved.model((), None)
        items = load_catalogue(path, model, given, decimal, sheet) if path else None
    if items is not None:
        model = catalogue_for(model, items, given).model  # it is in the units of the items
    note_if_inconsistent(model)
    return model, items


def _model_from_catalogue(
    path: Any, saved: AnswerFile | None, decimal: DecimalName | None, sheet: str | None
) -> tuple[Model, Catalogue]:
    """Derive a model from a catalogue's columns, keeping the values of an earlier run."""
    declared = saved.declared() if saved else None
    earlier = {each.name: list(each.index) for each in declared.variables} if declared else {}
    table = read_table(path, decimal=decimal, sheet=sheet, most_rows=limits.CATALOGUE_ROWS)
    model, items = catalogue_alone(table, earlier, declared.units if declared else None)
    note(*items.notes, *set_aside_lines(items.set_aside))
    return model, items


def occasion_of(
    files: Sequence[str], population: str | None, given: Given, problem: Given | None
) -> Occasion:
    """Describe this run's sources and problem in a form that can be compared with a later run's."""
    sources = [Path(file).name for file in files]
    if population:
        sources.append(f"--population {Path(population).name}")
    if given:
        sources.append(f"--given {_conditions(given)}")
    texts = " ".join(sources), _conditions(problem or {})
    return Occasion._make(" ".join(text.split()) for text in texts)


def _conditions(given: Given) -> str:
    tests = ((name, test) for name in sorted(given) for test in tests_in(given[name]))
    return ", ".join(f"{name} {test.written()}" for name, test in tests)


def resumed_occasion(last: Occasion | None, now: Occasion, output: str | None) -> Occasion:
    """Return the occasion to store when an interview is resumed.

    Answers stay with the problem that they were given for, so a different problem is refused.
    Different sources only cause a note.
    """
    if last is None:
        return now
    if last.problem and now.problem not in ("", last.problem):
        raise InputError(
            f"the answers in {output} are about another problem ({last.problem}). "
            "Start a new file with -o."
        )
    if last.sources not in ("", now.sources):
        note(
            f"The last run started from {last.sources}. This one does not, so its pick may differ."
        )
    return now._replace(problem=now.problem or last.problem)
