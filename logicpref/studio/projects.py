"""What a studio works on: the files that it was given, or one of the examples."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from logicpref.asking.results import Reply
from logicpref.errors import InputError
from logicpref.formats.csv.reader import read_sheet
from logicpref.formats.files import extension, identity
from logicpref.formats.io import TABLE_EXTENSIONS, dumps, load
from logicpref.model.tables.variables import catalogue_alone
from logicpref.problems import Place
from logicpref.resources import resource, resource_path
from logicpref.studio.files import OpenFile


@dataclass
class Project:
    """It outlives any page, so a reload keeps what was `given` and the interview's `answers`."""

    files: list[OpenFile]
    items: str | None = None
    given: list[str] = field(default_factory=list)
    answers: list[Reply] = field(default_factory=list)


class Example(NamedTuple):
    title: str
    about: str
    first_tab: str
    has_items: bool = False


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
    "bike": Example("Bicycle", "A configurator with many parts that depend on each other.", "best"),
    "recipes": Example(
        "Recipes", "Noisy comparisons of pasta sauces: exact search beside hill climbing.", "search"
    ),
    "paper": Example(
        "The paper's net", "The running example of Michael and Papageorgiou (2013).", "net"
    ),
}


def example_project(name: str) -> Project:
    file = OpenFile(f"{name}.cpn", text=resource(f"examples/{name}.cpn"))
    items = str(resource_path(f"examples/{name}.csv")) if EXAMPLES[name].has_items else None
    return Project([file], items)


def project_of(files: Sequence[str], items: str | None) -> Project:
    """With only a catalogue, the model starts as the declarations of its columns."""
    sheet = read_sheet(items) if items else None
    if sheet and not files:
        text = dumps(catalogue_alone(sheet, {})[0])
        return Project([OpenFile(f"{Path(str(items)).stem}.cpn", text=text)], items)
    distinct = {identity(file): file for file in files}.values()
    return Project(list(map(_opened, distinct)), items)


def _opened(file: str) -> OpenFile:
    """Another format is shown as `.cpn` text. A file that is not there yet starts empty."""
    path = Path(file)
    if extension(file) in (".xml", *TABLE_EXTENSIONS):
        return OpenFile(f"{file}.cpn", text=dumps(load(file)))
    if not path.absolute().parent.is_dir():
        raise InputError("this is not a file in a folder that exists.", Place(file), "file")
    return OpenFile(file, path.absolute())
