"""What a studio works on: the files that it was given, a model of the shelf, or an example.

A `Project` is the one state that all tabs share. Opening it takes up any unsaved work that an
earlier run left in the folder of recovery files. Typing is found again by the path of its file,
and givens and answers by the paths of all the files together.
"""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from logicpref.base import limits
from logicpref.base.errors import InputError
from logicpref.base.files import extension, identity
from logicpref.base.phrases import count
from logicpref.base.problems import Place
from logicpref.base.resources import resource, resource_path
from logicpref.catalogue.catalogue import Catalogue
from logicpref.catalogue.files import catalogue_in
from logicpref.catalogue.without_model import catalogue_alone
from logicpref.formats.io import NOT_CPN_EXTENSIONS, dumps, load
from logicpref.formats.recovery import RecoveryFile
from logicpref.model.model import Model
from logicpref.model.transform.given import Given
from logicpref.studio.elicitation import Elicitation
from logicpref.studio.files import OpenFile
from logicpref.tables.reader import read_table
from logicpref.tables.table import DecimalName


class ItemsFile(NamedTuple):
    """The file of a catalogue, with its decimal mark and sheet if the user has stated them."""

    path: str
    decimal: DecimalName | None = None
    sheet: str | None = None

    def load(self, model: Model, given: Given | None = None) -> Catalogue:
        return catalogue_in(self.path, model, given, self.decimal, self.sheet)


@dataclass(frozen=True)
class Project:
    """The open files, the catalogue if there is one, and the user's givens and answers."""

    files: list[OpenFile]
    items: ItemsFile | None
    elicitation: Elicitation
    history: str | None = None
    """The file of past outcomes, from which the tab Configure makes its suggestions."""

    @property
    def recovery_problems(self) -> list[str]:
        recoveries = [*(file.recovery for file in self.files), self.elicitation.recovery]
        return [problem for each in recoveries for problem in each.problems]

    def notes_on_unsaved_work(self) -> Iterator[str]:
        """What to tell the user when the studio ends."""
        for file in self.files:
            if file.is_unsaved:
                yield f"{file.name} has unsaved typing. {_recovery_note(file.recovery)}"
        if answers := self.elicitation.current.answers:
            number = count(len(answers), "unsaved answer")
            yield f"The interview has {number}. {_recovery_note(self.elicitation.recovery)}"


def _recovery_note(recovery: RecoveryFile) -> str:
    if recovery.write_error:
        return "This work could not be kept on disk. Copy what the browser still shows."
    return "This work is kept, and comes back when you open the same model in the studio."


class Example(NamedTuple):
    """An example that the welcome page offers, and the tab that it opens on."""

    title: str
    about: str
    first_tab: str
    has_items: bool = False
    history: str | None = None


EXAMPLES = {
    "dinner": Example(
        "Dinner",
        "The wine follows the main course. Three queries, with proofs to step through.",
        "net",
    ),
    "laptops": Example(
        "Laptops",
        "Forty laptops in layers, why one beats another, and an interview.",
        "catalogue",
        True,
    ),
    "desktop": Example("Desktop", "A computer that is built to order, within a budget.", "best"),
    "van": Example(
        "Camper van",
        "Options that rule each other out, with suggestions from past sales.",
        "configure",
        history="van_sales.csv",
    ),
    "bike": Example("Bicycle", "A configurator with many parts that depend on each other.", "best"),
    "recipes": Example(
        "Recipes", "Noisy comparisons of pasta sauces: exact search beside hill climbing.", "search"
    ),
    "paper": Example(
        "The paper's net", "The running example of Michael and Papageorgiou (2013).", "net"
    ),
}


def example_project(name: str, recovery_folder: Path) -> Project:
    """Open one of the `EXAMPLES` as text that has no file."""
    template = resource(f"examples/{name}.cpn")
    file = OpenFile(f"{name}.cpn", f"example {name}", template, recovery_folder)
    has_items = EXAMPLES[name].has_items
    items = ItemsFile(str(resource_path(f"examples/{name}.csv"))) if has_items else None
    history = EXAMPLES[name].history and str(resource_path(f"examples/{EXAMPLES[name].history}"))
    return replace(project_with([file], items, recovery_folder), history=history)


def project_of(
    files: Sequence[str],
    items: str | None,
    recovery_folder: Path,
    decimal: DecimalName | None = None,
    sheet: str | None = None,
) -> Project:
    """Open these files.

    With only a catalogue, the model starts as the declarations of its columns.
    """
    table = (
        read_table(items, decimal=decimal, sheet=sheet, most_rows=limits.CATALOGUE_ROWS)
        if items
        else None
    )
    if items and table and not files:
        template, key = dumps(catalogue_alone(table, {})[0]), f"columns of {key_of(items)}"
        opened = [OpenFile(f"{Path(items).stem}.cpn", key, template, recovery_folder)]
    else:
        distinct = {identity(file): file for file in files}.values()
        opened = [_opened(file, recovery_folder) for file in distinct]
    return project_with(
        opened, ItemsFile(items, decimal, sheet) if items else None, recovery_folder
    )


def project_with(files: list[OpenFile], items: ItemsFile | None, recovery_folder: Path) -> Project:
    """Return the project of some open files, with the givens and answers that they had."""
    key = f"responses to {sorted(file.key for file in files)}"
    return Project(files, items, Elicitation(RecoveryFile(recovery_folder, key)))


def _opened(file: str, recovery_folder: Path) -> OpenFile:
    """Another format is shown as `.cpn` text. A file that is not there yet starts empty."""
    path, key = Path(file).absolute(), key_of(file)
    if extension(file) in NOT_CPN_EXTENSIONS:
        return OpenFile(f"{file}.cpn", key, dumps(load(file)), recovery_folder)
    if not path.parent.is_dir():
        raise InputError("this is not a file in a folder that exists.", Place(file), "file")
    return OpenFile(file, key, path, recovery_folder)


def key_of(path: str) -> str:
    """Return a key for a file that is the same from any working folder.

    An inode would not do, since each save makes a new one.
    """
    return os.path.normcase(os.path.realpath(path))
